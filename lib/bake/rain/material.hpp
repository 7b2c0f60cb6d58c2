#pragma once

#include "core/grid.hpp"
#include "recipe/fields.hpp"

namespace riffle {

enum class Green { up, down };
constexpr std::array<std::string_view, 2> names(Green /*green*/) { return {"up", "down"}; }

enum class Derived { from_roughness };
constexpr std::array<std::string_view, 1> names(Derived /*derived*/) { return {"from_roughness"}; }

/// A dry material that covers the whole of a `puddles` map.
struct MaterialSettings {
  struct Map {
    InputPath path;

    void describe(Fields& fields);
  };

  InputPath albedo;
  std::optional<InputPath> normal;
  Green green = Green::up;
  std::variant<double, Map> roughness = 0.7;
  std::variant<Derived, double, Map> porosity;
  std::variant<double, Map> metalness = 0.0;

  void describe(Fields& fields);
};

/// The planes of rain/wetting.hpp, at the albedo's size.
Image read_material(const MaterialSettings& settings, std::vector<InputPath>& inputs);

}  // namespace riffle
