#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <riffle/diff.hpp>

#include "formats/markup.hpp"
#include "recipe/json.hpp"

namespace riffle {
namespace {

std::string amount(double value, const Deviation& deviation) {
  return fmt::format("{:.3g}{}", value, deviation.unit.empty() || deviation.unit == "1" ? "" : " " + deviation.unit);
}

std::string describe(const Deviation& deviation) {
  if (deviation.is_identical && deviation.max_error == 0) return "identical";
  if (deviation.max_error == 0) return "changed, by less than the fingerprint shows";
  return fmt::format("{}off by {}{} (tolerance {}) in {}: {:.7g} in A, {:.7g} in B",
                     deviation.part.empty() ? "" : deviation.part + " is ", deviation.is_estimate ? "at least " : "",
                     amount(deviation.max_error, deviation), amount(deviation.tolerance, deviation), deviation.place,
                     deviation.a, deviation.b);
}

std::string describe(const OutputDiff& output) {
  constexpr std::size_t most_shown = 8;
  std::vector<std::string> lines(output.faults.begin(),
                                 output.faults.begin() + std::min(output.faults.size(), most_shown));
  if (output.faults.size() > most_shown) lines.push_back(fmt::format("and {} more", output.faults.size() - most_shown));
  if (lines.empty()) lines.push_back(output.deviation ? describe(*output.deviation) : "the same");
  return fmt::format("{}", fmt::join(lines, "; "));
}

std::string verdict(const Diff& diff) {
  const int failures = diff.failures();
  return failures == 0 ? fmt::format("All {} outputs agree", diff.outputs.size())
                       : fmt::format("{} of {} outputs differ", failures, diff.outputs.size());
}

bool has_changed(const OutputDiff& output) {
  return !output.passed() || (output.deviation && !output.deviation->is_identical);
}

}  // namespace

std::string text_report(const Diff& diff) {
  std::size_t width = 0;
  for (const OutputDiff& output : diff.outputs) width = std::max(width, has_changed(output) ? output.name().size() : 0);
  std::string text;
  for (const OutputDiff& output : diff.outputs) {
    if (has_changed(output))
      text += fmt::format("{:<7}  {:<{}}  {}\n", output.passed() ? "ok" : "DIFFERS", output.name(), width,
                          describe(output));
  }
  return fmt::format("{}{}: A is {}, B is {}\n", text, verdict(diff), diff.a, diff.b);
}

std::string json_report(const Diff& diff) {
  Json outputs = Json::array();
  for (const OutputDiff& output : diff.outputs) {
    Json entry{{"name", output.name()}, {"passed", output.passed()}, {"faults", output.faults}};
    if (const std::optional<Deviation>& deviation = output.deviation) {
      entry.update({{"identical", deviation->is_identical},
                    {"max_error", rounded(deviation->max_error)},
                    {"rms_error", rounded(deviation->rms_error)},
                    {"tolerance", deviation->tolerance},
                    {"unit", deviation->unit},
                    {"from_fingerprint", deviation->is_estimate}});
      if (deviation->max_error > 0) {
        entry["worst"] = {{"part", deviation->part},
                          {"place", deviation->place},
                          {"a", rounded(deviation->a, 10)},
                          {"b", rounded(deviation->b, 10)}};
      }
    }
    outputs.push_back(std::move(entry));
  }
  return format_json({{"a", diff.a}, {"b", diff.b}, {"passed", diff.failures() == 0}, {"outputs", outputs}});
}

std::string junit_report(const Diff& diff) {
  std::string xml =
      fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{0}" failures="{1}">
<testsuite name="{2}" tests="{0}" failures="{1}" errors="0">
)",
                  diff.outputs.size(), diff.failures(), escape_markup("riffle diff " + diff.a + " " + diff.b));
  for (const OutputDiff& output : diff.outputs) {
    const std::string message = escape_markup(describe(output));
    xml += fmt::format("<testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                       output.job.empty() ? "bake" : escape_markup(output.job), escape_markup(output.output),
                       output.passed() ? fmt::format("<system-out>{}</system-out>", message)
                                       : fmt::format(R"(<failure message="{0}">{0}</failure>)", message));
  }
  return xml + "</testsuite>\n</testsuites>\n";
}

std::string html_report(const Diff& diff) {
  constexpr int most_pictured = 100;
  std::vector<const OutputDiff*> outputs(diff.outputs.size());
  std::ranges::transform(diff.outputs, outputs.begin(), [](const OutputDiff& output) { return &output; });
  std::ranges::stable_sort(outputs, {},
                           [](const OutputDiff* output) { return std::pair(output->passed(), !has_changed(*output)); });

  std::string rows;
  std::string sections;
  for (int pictured = 0; const OutputDiff* output : outputs) {
    std::string name = escape_markup(output->name());
    const std::string message = escape_markup(describe(*output));
    if (output->deviation && !output->deviation->pictures.empty() && ++pictured <= most_pictured) {
      sections += fmt::format("<h2 id=\"o{}\">{}</h2>\n<p>{}</p>\n<section>\n", pictured, name, message);
      for (int index = 0; const std::string& png : output->deviation->pictures) {
        sections += fmt::format("<figure><img alt=\"{0}\" src=\"{1}\"><figcaption>{0}</figcaption></figure>\n",
                                std::array{"A", "B", "Heat map"}[index++], data_url_of(png));
      }
      sections += "</section>\n";
      name = fmt::format(R"(<a href="#o{}">{}</a>)", pictured, name);
    }
    rows +=
        fmt::format("<tr><td class=\"{0}\">{0}<td>{1}<td>{2}\n", output->passed() ? "ok" : "differs", name, message);
  }
  if (!sections.empty()) {
    sections.insert(0,
                    "<p>Each output is shown at its worst frame. In a heat map black is equal, blue is within the "
                    "tolerance, yellow is just past it, and red is 30 times it or more.</p>\n");
  }
  return html_page(
      verdict(diff),
      "table{border-collapse:collapse}td{padding:3px 18px 3px 0;vertical-align:top;border-top:1px solid #2a2f36}"
      ".ok{color:#7ccf8f}.differs{color:#ff8177;font-weight:600}h2{font-size:17px;margin:28px 0 0}"
      "section{display:grid;grid-template-columns:repeat(3,minmax(0,512px));gap:10px}figure{margin:0}"
      "img{width:100%;image-rendering:pixelated;outline:1px solid #2a2f36}p,figcaption{color:#9aa3ad}",
      fmt::format("<p>A is {}<br>B is {}</p>\n<table>\n{}</table>\n{}", escape_markup(diff.a), escape_markup(diff.b),
                  rows, sections));
}

}  // namespace riffle
