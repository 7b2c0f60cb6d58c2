#pragma once

#include <optional>

#include "preview/view.hpp"
#include "recipe/fields.hpp"
#include "river/model.hpp"

namespace riffle::preview {

struct RiverCameraSettings {
  std::optional<Point> look_at;
  std::optional<double> direction;
  std::optional<double> distance;

  void describe(Fields& fields);
};

/// By default it looks upstream at the liveliest reach, from high enough to see over the ground between.
Camera place_river_camera(const river::Model& model, const RiverCameraSettings& settings);

}  // namespace riffle::preview
