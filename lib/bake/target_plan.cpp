#include "bake/target_plan.hpp"

#include <fmt/ranges.h>

#include <map>

#include "bake/engines/material.hpp"
#include "bake/page_layout.hpp"
#include "bake/target.hpp"

namespace riffle {

void fit_to_target(Plan& plan, const CommonSettings& common, std::vector<std::string>& notes) {
  std::map<Format, std::vector<std::string>> unread;
  std::vector<std::string> resampled;
  for (const ImageOutput& output : plan.images) {
    const PageLayout layout = lay_out(output, common);
    const Codec codec = codec_of(output, common);
    if (!rules_of(common.target).reads(codec.format)) unread[codec.format].push_back(output.name);
    if (!export_of(output, common).resolution && (layout.width != output.width || layout.height != output.height))
      resampled.push_back(output.name);
  }
  for (const auto& [format, outputs] : unread) {
    notes.push_back(
        fmt::format("{} does not import {} files, or not at their full precision; choose another format for {}",
                    name_of(common.target), name_of(format), fmt::join(outputs, ", ")));
  }
  if (!resampled.empty()) {
    notes.push_back(fmt::format("BC4 and BC5 need sides that are multiples of 4, so these are resampled: {}",
                                fmt::join(resampled, ", ")));
  }
  plan_material(plan, common, notes);
}

}  // namespace riffle
