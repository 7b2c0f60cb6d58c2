// A fingerprint divides each plane into regions twice: into blocks over all frames, and into runs of whole frames. For
// each it keeps the least, the greatest, the mean, the standard deviation, one value as a probe, and the sharpest
// spike, which is half the most that a value stands off the mean of its four neighbours. None of these moves further
// than the values do, so what passes against a bake passes against its fingerprint.
#include <fmt/ranges.h>

#include <sstream>

#include "bake/diff/measure.hpp"
#include "core/fail.hpp"
#include "formats/file.hpp"

namespace riffle::differ {
namespace {

constexpr std::array statistic_names{"least value", "greatest value", "mean", "spread", "probe", "sharpest spike"};
enum Statistic { least, greatest, mean, spread, probe, spike };
using Statistics = std::array<double, statistic_names.size()>;

constexpr int most_blocks = 256;  // along a side
constexpr double steps_per_tolerance = 8;

struct Division {
  int columns;
  int rows;
  int runs;  // none for a still

  [[nodiscard]] int blocks() const { return columns * rows; }
  [[nodiscard]] int regions() const { return blocks() + runs; }
};

struct Summary {
  Division division;
  std::vector<Statistics> regions;  // plane by plane
  std::string hash;
  double tolerance = 0;
  double step = 0;  // that the statistics were rounded to
};

struct Sums {
  Range range;
  double count = 0;
  double sum = 0;
  double squares = 0;
  double probe = 0;
  float spike = 0;

  void add(const Sums& other) {
    *this = {range.with(other.range),     count + other.count, sum + other.sum, squares + other.squares, probe,
             std::max(spike, other.spike)};
  }
};

int start_of(int index, int count, int length) { return static_cast<int>(std::int64_t{length} * index / count); }

/// A place below `count` that is fixed by `key`, and unlike that of the next key.
int scattered(int key, int count) { return static_cast<int>(((key + 1ULL) * 0x9e3779b97f4a7c15ULL >> 33) % count); }

Sums sum_block(const Plane& plane, const Division& division, int block) {
  const int column = block % division.columns;
  const int row = block / division.columns;
  const int left = start_of(column, division.columns, plane.width());
  const int width = start_of(column + 1, division.columns, plane.width()) - left;
  const int bottom = start_of(row, division.rows, plane.height());
  const int height = start_of(row + 1, division.rows, plane.height()) - bottom;
  Sums sums{{},
            1.0 * width * height,
            0,
            0,
            plane(left + scattered(2 * block, width), bottom + scattered(2 * block + 1, height))};
  for (int y = bottom; y < bottom + height; ++y) {
    const float* below = plane.row(std::max(y - 1, 0));
    const float* above = plane.row(std::min(y + 1, plane.height() - 1));
    for (int x = left; x < left + width; ++x) {
      const float value = plane(x, y);
      const float around =
          below[x] + above[x] + plane(std::max(x - 1, 0), y) + plane(std::min(x + 1, plane.width() - 1), y);
      sums.spike = std::max(sums.spike, std::abs(value - around / 4) / 2);
      sums.range = sums.range.with({value, value});
      sums.sum += value;
      sums.squares += square<double>(value);
    }
  }
  return sums;
}

std::string hash_of_values(const Image& values) {
  std::string hash;
  for (const Plane& plane : values) {
    for (int y = 0; y < plane.height(); ++y)
      hash += hash_of({reinterpret_cast<const char*>(plane.row(y)), plane.width() * sizeof(float)});
  }
  return hash_of(hash);
}

Summary take_summary(const Part& part, const Division& division, double datum, const char* side) {
  const std::size_t blocks = division.blocks();
  const std::size_t planes = part.planes();
  std::vector<Sums> sums(part.frames * planes * blocks);
  std::vector<std::string> hashes(static_cast<std::size_t>(part.frames) * part.layers);
  for_each_run(part.frames, part.reads_in_parallel, [&](int first, int end) {
    const CellReader read = part.open();
    for (int cell = first * part.layers; cell < end * part.layers; ++cell) {
      const Image values = read(cell, datum);
      require_finite(values, part, cell, side);
      hashes[cell] = hash_of_values(values);
      for (std::size_t at = 0; at < values.size() * blocks; ++at)
        sums[cell * values.size() * blocks + at] =
            sum_block(values[at / blocks], division, static_cast<int>(at % blocks));
    }
  });

  Summary summary{division, {}, hash_of(fmt::format("{}", fmt::join(hashes, "")))};
  Range range;
  for (std::size_t plane = 0; plane < planes; ++plane) {
    // The probe is that of one of the region's blocks, in one of its frames.
    const auto add_region = [&](int first_frame, int frames, int first_block, int count, int key) {
      const auto at = [&](int frame, int block) {
        return sums[((first_frame + frame) * planes + plane) * blocks + first_block + block];
      };
      Sums all{.range = {}, .probe = at(scattered(key, frames), scattered(key, count)).probe};
      for (int frame = 0; frame < frames; ++frame) {
        for (int block = 0; block < count; ++block) all.add(at(frame, block));
      }
      const double average = all.sum / all.count;
      summary.regions.push_back({all.range.low, all.range.high, average,
                                 std::sqrt(std::max(0.0, all.squares / all.count - square(average))), all.probe,
                                 all.spike});
      range = range.with(all.range);
    };
    for (int block = 0; block < division.blocks(); ++block) add_region(0, part.frames, block, 1, block);
    for (int run = 0; run < division.runs; ++run) {
      const int first = start_of(run, division.runs, part.frames);
      add_region(first, start_of(run + 1, division.runs, part.frames) - first, 0, division.blocks(), run);
    }
  }
  summary.tolerance = rounded(part.default_tolerance(range), 3);
  return summary;
}

/// A line for each plane. Its regions stand between commas, in whole steps; one number is a region of one value.
Json write_planes(const Summary& summary) {
  Json planes = Json::array();
  std::string line;
  for (std::size_t region = 0; region < summary.regions.size(); ++region) {
    std::array<std::int64_t, statistic_names.size()> steps{};
    std::ranges::transform(summary.regions[region], steps.begin(),
                           [&](double value) { return std::llround(value / summary.step); });
    const bool is_level = steps[least] == steps[greatest] && steps[spread] == 0 && steps[spike] == 0;
    line += (line.empty() ? "" : ",") +
            (is_level ? std::to_string(steps[least]) : fmt::format("{}", fmt::join(steps, " ")));
    if ((region + 1) % summary.division.regions() == 0) planes.push_back(std::exchange(line, ""));
  }
  return planes;
}

Summary read_summary(const Part& part) {
  const Json& json = part.summary;
  const std::array<int, 3> counts = json.at("regions");
  Summary summary{{counts[0], counts[1], counts[2]}, {}, json.at("hash"), json.at("tolerance"), json.at("step")};
  const auto require = [](bool holds) {
    if (!holds) fail_input("the fingerprint is damaged: its statistics do not fit its sizes");
  };
  require(counts[0] >= 1 && counts[0] <= std::min(part.width, most_blocks) && counts[1] >= 1 &&
          counts[1] <= std::min(part.height, most_blocks) && counts[2] >= 0 && counts[2] <= part.frames);
  for (const Json& plane : json.at("planes")) {
    std::istringstream line(plane.get<std::string>());
    for (std::string region; std::getline(line, region, ',');) {
      std::istringstream numbers(region);
      std::vector<double> values;
      for (std::int64_t steps = 0; numbers >> steps;) values.push_back(static_cast<double>(steps) * summary.step);
      if (values.size() == 1) values = {values[0], values[0], values[0], 0, values[0], 0};
      require(values.size() == statistic_names.size());
      std::ranges::copy(values, summary.regions.emplace_back().begin());
    }
  }
  require(std::ssize(summary.regions) == std::int64_t{part.planes()} * summary.division.regions());
  return summary;
}

std::string place_of_region(const Part& part, const Division& division, int plane, int region) {
  if (const int run = region - division.blocks(); run >= 0)
    return place_of(part, start_of(run, division.runs, part.frames), plane);
  const int x = start_of(region % division.columns, division.columns, part.width);
  const int top = part.height - start_of(region / division.columns + 1, division.rows, part.height);
  return place_of(part, {}, plane) + (part.unit.empty() ? fmt::format(", from item {}", x)
                                                        : fmt::format(", the block at column {}, row {}", x, top));
}

/// One statistic of each block, for the channels of one layer.
Image picture_of(const Summary& summary, const Part& part, int layer, Statistic statistic) {
  const Division& division = summary.division;
  Image image = make_image(division.columns, division.rows, part.channels.size());
  for (std::size_t channel = 0; channel < image.size(); ++channel) {
    for (int block = 0; block < division.blocks(); ++block) {
      image[channel](block % division.columns, block / division.columns) =
          static_cast<float>(summary.regions[(layer * image.size() + channel) * division.regions() + block][statistic]);
    }
  }
  return image;
}

}  // namespace

Json summarise(const Part& part, int blocks) {
  Json json = part.outline();
  json["summary"] = Json::object();
  if (part.channels.empty()) return json;
  const double along = part.frames > 1 ? divide_up(blocks, 2) : blocks;
  const auto count = [&](int side) {
    return std::clamp(static_cast<int>(std::lround(along * side / std::max(part.width, part.height))), 1, side);
  };
  const Division division{count(part.width), count(part.height),
                          part.frames > 1 ? std::min(part.frames, 4 * blocks) : 0};
  Summary summary = take_summary(part, division, part.datum, "it");
  summary.step = rounded(std::max(summary.tolerance, 1e-30) / steps_per_tolerance, 2);
  json["summary"] = {{"hash", summary.hash},
                     {"tolerance", summary.tolerance},
                     {"datum", part.datum},
                     {"step", summary.step},
                     {"regions", {division.columns, division.rows, division.runs}},
                     {"planes", write_planes(summary)}};
  return json;
}

Deviation compare_summaries(const Part& a, const Part& b, const Criteria& criteria) {
  const Part& stored = a.open ? b : a;
  const Summary known = read_summary(stored);
  const auto summary_of = [&](const Part& part, const char* side) {
    if (part.open) return take_summary(part, known.division, stored.datum, side);
    Summary summary = read_summary(part);
    if (part.summary["regions"] != stored.summary["regions"])
      fail_input("the two fingerprints were taken with different --blocks");
    for (Statistics& region : summary.regions) {
      for (const Statistic statistic : {least, greatest, mean, probe}) region[statistic] += part.datum - stored.datum;
    }
    return summary;
  };
  const Summary first = summary_of(a, "A");
  const Summary second = summary_of(b, "B");
  Deviation deviation;
  deviation.tolerance = criteria.tolerance.value_or(first.tolerance);
  deviation.is_estimate = true;
  deviation.is_identical = first.hash == second.hash;

  const Division& division = known.division;
  const double rounding = 0.501 * (first.step + second.step);
  Plane errors(division.columns, division.rows);
  int worst_plane = 0;
  for (std::size_t index = 0; index < first.regions.size(); ++index) {
    const int region = static_cast<int>(index % division.regions());
    for (const Statistic statistic : {least, greatest, mean, spread, probe, spike}) {
      const double error =
          std::max(0.0, std::abs(first.regions[index][statistic] - second.regions[index][statistic]) - rounding);
      deviation.rms_error += square(error);
      if (region < division.blocks()) {
        float& shown = errors(region % division.columns, region / division.columns);
        shown = std::max(shown, static_cast<float>(error));
      }
      if (error <= deviation.max_error) continue;
      worst_plane = static_cast<int>(index / division.regions());
      const double datum = statistic == spread || statistic == spike ? 0 : stored.datum;
      deviation.max_error = error;
      deviation.place =
          fmt::format("the {} of {}", statistic_names[statistic], place_of_region(a, division, worst_plane, region));
      deviation.a = datum + first.regions[index][statistic];
      deviation.b = datum + second.regions[index][statistic];
    }
  }
  deviation.rms_error =
      std::sqrt(deviation.rms_error / static_cast<double>(first.regions.size() * statistic_names.size()));
  if (!deviation.is_identical && deviation.tolerance < rounding && deviation.max_error <= deviation.tolerance)
    fail_input("it has changed, and the fingerprint cannot vouch for a tolerance below {:.2g}", rounding);
  if (criteria.pictures && a.height > 1 && deviation.max_error > 0) {
    // Over a loop, every block's mean is much the same.
    const Statistic shown = a.frames > 1 ? probe : mean;
    const int layer = worst_plane / static_cast<int>(a.channels.size());
    deviation.pictures = draw_difference(picture_of(first, a, layer, shown), picture_of(second, b, layer, shown),
                                         errors, deviation.tolerance);
  }
  return deviation;
}

}  // namespace riffle::differ
