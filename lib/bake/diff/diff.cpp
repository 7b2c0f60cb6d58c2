#include <fmt/ranges.h>

#include <mutex>

#include "bake/diff/measure.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "recipe/reader.hpp"

namespace riffle {
namespace {

namespace fs = std::filesystem;
using differ::Part;

constexpr const char* manifest_output = "manifest";

/// Each name of either list, with its item of each, or null.
template <class Item>
std::vector<std::tuple<std::string, const Item*, const Item*>> pair_up(const std::vector<Item>& a,
                                                                       const std::vector<Item>& b) {
  std::map<std::string_view, const Item*> unpaired;
  for (const Item& item : b) unpaired[item.name] = &item;
  std::vector<std::tuple<std::string, const Item*, const Item*>> pairs;
  for (const Item& item : a) {
    const auto other = unpaired.extract(item.name);
    pairs.emplace_back(item.name, &item, other ? other.mapped() : nullptr);
  }
  for (const auto& [name, item] : unpaired) pairs.emplace_back(name, nullptr, item);
  return pairs;
}

const char* only_in(const void* a) { return a != nullptr ? "missing from B" : "only in B"; }

/// Numbers may differ by the share `slack` of themselves, or of 100 where they are larger, as map coordinates are.
void compare_facts(const Json& a, const Json& b, const std::string& key, double slack,
                   std::vector<std::string>& faults) {
  const auto inner = [&](const std::string& name) { return key.empty() ? name : key + "." + name; };
  if (a.is_object() && b.is_object()) {
    Json both = a;
    both.update(b);
    for (const auto& item : both.items()) {
      compare_facts(a.value(item.key(), Json()), b.value(item.key(), Json()), inner(item.key()),
                    item.key() == "grid" ? 0 : slack, faults);
    }
  } else if (a.is_array() && b.is_array() && a.size() == b.size()) {
    for (std::size_t index = 0; index < a.size(); ++index)
      compare_facts(a[index], b[index], inner(std::to_string(index)), slack, faults);
  } else if (a.is_number() && b.is_number()
                 ? std::abs(a.get<double>() - b.get<double>()) > slack * std::min(100.0, std::abs(a.get<double>()))
                 : a != b) {
    faults.push_back(key == "list_hash" ? "its list of items, or its text, has changed"
                                        : fmt::format("{} is {} in A and {} in B", key, excerpt(a), excerpt(b)));
  }
}

/// Matches `output` and `job/output` against the user's names, and notes which were met.
class Names {
 public:
  template <class Named>
  std::optional<std::string> find(const Named& named, const std::string& job, const std::string& output) {
    const std::lock_guard lock(mutex_);
    const std::string full = job.empty() ? output : job + "/" + output;
    met_.insert(output);
    if (named.contains(full)) met_.insert(full);
    if (named.contains(full) || named.contains(output)) return named.contains(full) ? full : output;
    return std::nullopt;
  }

  void require_met(const std::string& name) const {
    if (met_.contains(name)) return;
    const std::vector<std::string_view> known(met_.begin(), met_.end());
    fail_input("--tolerance: there is no output {}; {}", excerpt(name), suggest(name, known));
  }

 private:
  std::mutex mutex_;
  std::set<std::string> met_;
};

void compare_output(const differ::Output& a, const differ::Output& b, const differ::Criteria& criteria,
                    OutputDiff& result) {
  std::vector<Part> parts_a;
  std::vector<Part> parts_b;
  for_each_run(2, true, [&](int side, int /*end*/) { side == 0 ? parts_a = a.parts() : parts_b = b.parts(); });
  // The part that is furthest past its tolerance stands for the output.
  const auto rank = [](const Deviation& one) {
    return std::pair(one.max_error / std::max(one.tolerance, 1e-300), !one.is_identical);
  };
  for (const auto& [name, first, second] : pair_up(parts_a, parts_b)) {
    std::vector<std::string> faults;
    if (first == nullptr || second == nullptr) {
      faults.emplace_back(only_in(first));
    } else {
      compare_facts(first->outline(), second->outline(), "", 1e-9, faults);
    }
    for (const std::string& fault : faults)
      result.faults.push_back(name.empty() ? fault : fmt::format("{}: {}", name, fault));
    // Once a list has changed, its columns no longer line up.
    if (!faults.empty()) return;
    if (first->channels.empty()) continue;
    Deviation deviation =
        (first->open && second->open ? differ::compare_values : differ::compare_summaries)(*first, *second, criteria);
    deviation.part = name;
    deviation.unit = first->unit;
    if (!result.deviation || rank(deviation) > rank(*result.deviation)) result.deviation = std::move(deviation);
  }
}

std::vector<OutputDiff> compare_job(const std::string& job, const differ::Job* a, const differ::Job* b,
                                    const DiffOptions& options, Names& names) {
  OutputDiff manifest{job, manifest_output, {}, {}};
  differ::Subject first;
  differ::Subject second;
  const std::optional<std::string> fault = fault_in([&] {
    if (a == nullptr || b == nullptr) fail_input("the {} is {}", job.empty() ? "bake" : "job", only_in(a));
    first = a->open();
    second = b->open();
  });
  if (fault) return {{job, manifest_output, {*fault}, {}}};

  std::set<std::string> ignored = options.ignored;
  ignored.merge(first.ignored);
  ignored.merge(second.ignored);
  std::vector<OutputDiff> results;
  const auto tolerance_of = [&](const std::string& output) {
    const std::optional<std::string> name = names.find(options.tolerances, job, output);
    return name ? std::optional(options.tolerances.at(*name)) : std::nullopt;
  };
  if (const double slack = tolerance_of(manifest_output).value_or(0.01); !names.find(ignored, job, manifest_output)) {
    compare_facts(first.facts, second.facts, "", slack, manifest.faults);
    results.push_back(std::move(manifest));
  }
  const auto pairs = pair_up(first.outputs, second.outputs);
  std::vector<std::optional<OutputDiff>> compared(pairs.size());
  parallel_for(static_cast<int>(pairs.size()), [&](int index) {
    const differ::Output* from_a = std::get<1>(pairs[index]);
    const differ::Output* from_b = std::get<2>(pairs[index]);
    OutputDiff result{job, std::get<0>(pairs[index]), {}, {}};
    const differ::Criteria criteria{tolerance_of(result.output), options.pictures};
    if (names.find(ignored, job, result.output)) return;
    const std::optional<std::string> failure = fault_in([&] {
      if (from_a == nullptr || from_b == nullptr) fail_input("{}", only_in(from_a));
      compare_output(*from_a, *from_b, criteria, result);
    });
    if (failure) result.faults.push_back(*failure);
    compared[index] = std::move(result);
  });
  for (std::optional<OutputDiff>& result : compared) {
    if (result) results.push_back(std::move(*result));
  }
  return results;
}

/// With a line for each part, so that a change shows in version control as the outputs that it touches.
std::string fingerprint_job(const differ::Job& job, const FingerprintOptions& options, Names& names) {
  const differ::Subject subject = job.open();
  std::vector<std::string> outputs(subject.outputs.size());
  parallel_for(static_cast<int>(outputs.size()), [&](int index) {
    const differ::Output& output = subject.outputs[index];
    if (names.find(options.ignored, job.name, output.name)) return;
    std::vector<std::string> lines;
    const std::optional<std::string> fault = fault_in([&] {
      for (const Part& part : output.parts()) lines.push_back(differ::summarise(part, options.blocks).dump());
    });
    if (fault) fail_input("{}: {}; bake it again", OutputDiff{job.name, output.name, {}, {}}.name(), *fault);
    outputs[index] = fmt::format("{}: [{}]", Json(output.name).dump(), fmt::join(lines, ",\n  "));
  });
  std::erase(outputs, "");
  return fmt::format("{{\"name\": {}, \"manifest\": {}, \"outputs\": {{\n {}\n}}}}", Json(job.name).dump(),
                     subject.facts.dump(), fmt::join(outputs, ",\n "));
}

}  // namespace

int Diff::failures() const { return static_cast<int>(std::ranges::count(outputs, false, &OutputDiff::passed)); }

Diff diff(const fs::path& a, const fs::path& b, const DiffOptions& options) {
  const std::vector<differ::Job> jobs_a = differ::read_jobs(a);
  const std::vector<differ::Job> jobs_b = differ::read_jobs(b);
  const auto pairs = pair_up(jobs_a, jobs_b);
  std::vector<std::vector<OutputDiff>> results(pairs.size());
  Names names;
  with_threads(options.threads, [&] {
    parallel_for(static_cast<int>(pairs.size()), [&](int index) {
      const auto& [name, first, second] = pairs[index];
      results[index] = compare_job(name, first, second, options, names);
    });
  });
  Diff all{a.string(), b.string(), {}};
  for (std::vector<OutputDiff>& job : results) std::ranges::move(job, std::back_inserter(all.outputs));
  // A job that could not be opened may have had the output that a name stands for.
  if (std::ranges::all_of(results, [](const auto& job) { return job.size() != 1; })) {
    for (const auto& [name, tolerance] : options.tolerances) names.require_met(name);
  }
  return all;
}

std::string fingerprint(const fs::path& folder, const FingerprintOptions& options) {
  if (!fs::is_directory(folder)) fail_input("{} is not a bake's folder", folder.string());
  const std::vector<differ::Job> jobs = differ::read_jobs(folder);
  std::vector<std::string> bakes(jobs.size());
  Names names;
  with_threads(options.threads, [&] {
    parallel_for(static_cast<int>(jobs.size()), [&](int index) {
      if (const auto fault = fault_in([&] { bakes[index] = fingerprint_job(jobs[index], options, names); }))
        throw Error(Cause::input, *fault);
    });
  });
  return fmt::format("{{\"fingerprint\": {}, \"ignored\": {}, \"bakes\": [\n{}\n]}}\n", differ::fingerprint_format,
                     Json(options.ignored).dump(), fmt::join(bakes, ",\n"));
}

}  // namespace riffle
