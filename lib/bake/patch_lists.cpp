#include "bake/patch_lists.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace riffle {
namespace {

double tidy(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }

template <std::size_t count>
std::array<double, count> tidy(std::array<double, count> values) {
  for (double& value : values) value = tidy(value);
  return values;
}

}  // namespace

Json list_patches(std::span<const surface::Patch> patches) {
  Json list = Json::array();
  for (const surface::Patch& patch : patches) {
    Json entry{{"level", patch.level},
               {"x", patch.x},
               {"y", patch.y},
               {"quadrants", patch.quadrants},
               {"corner", tidy(patch.corner)},
               {"size", patch.size},
               {"morph_start", tidy(patch.morph_start)},
               {"morph_end", tidy(patch.morph_end)},
               {"min", tidy(patch.low)},
               {"max", tidy(patch.high)}};
    if (patch.has_effects) entry["effects"] = true;
    for (const std::uint32_t index : patch.capsules) entry["capsules"].push_back(index);
    for (const std::uint32_t index : patch.hulls) entry["hulls"].push_back(index);
    list.push_back(std::move(entry));
  }
  return list;
}

Json list_interactions(const surface::Interactions& interactions) {
  Json lists{{"effects", Json::array()}, {"capsules", Json::array()}, {"hulls", Json::array()}};
  for (const auto& [centre, radius, amplitude, ring, sharpness] : interactions.effects) {
    lists["effects"].push_back({{"centre", tidy(centre)},
                                {"radius", tidy(radius)},
                                {"amplitude", tidy(amplitude)},
                                {"ring", tidy(ring)},
                                {"sharpness", sharpness}});
  }
  for (const auto& [from, to, radius, velocity] : interactions.capsules) {
    lists["capsules"].push_back(
        {{"from", tidy(from)}, {"to", tidy(to)}, {"radius", radius}, {"velocity", tidy(velocity)}});
  }
  for (const surface::Hull& hull : interactions.hulls) {
    lists["hulls"].push_back({{"keel", tidy(hull.keel)},
                              {"heading", tidy(hull.heading)},
                              {"pitch", tidy(hull.pitch)},
                              {"roll", tidy(hull.roll)},
                              {"length", hull.length},
                              {"beam", hull.beam},
                              {"bow", tidy(hull.bow)},
                              {"rise", hull.rise},
                              {"margin", tidy(hull.margin)}});
  }
  return lists;
}

}  // namespace riffle
