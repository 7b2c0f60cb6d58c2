#pragma once

#include <array>

#include "rain/rain_model.hpp"

namespace riffle::glass {

struct PaneSettings {
  std::array<double, 2> size{0.2, 0.2};
  double tilt = 90;
  bool tile = false;
  double advancing_angle = 62;
  double receding_angle = 44;
  double flaws = 0.35;
  double flaw_size = 0.005;
  double drag = 200;

  void describe(Fields& fields);
};

struct MistSettings {
  double rate = 1.5;
  double diameter = 0.00035;

  void describe(Fields& fields);
};

struct MergeSettings {
  double attract_distance = 1.12;
  double merge_distance = 0.9;
  double absorb_ratio = 6;
  double seconds = 0.08;

  void describe(Fields& fields);
};

struct TrailSettings {
  double thickness = 4e-5;
  double lifetime = 2;
  double preference = 0.3;
  double beads = 0.65;
  double bead_spacing = 0.002;

  void describe(Fields& fields);
};

/// Its keys stand at the top level of a recipe.
struct Settings {
  PaneSettings pane;
  rain::Weather weather{25, {4, 88}};
  MistSettings mist;
  double humidity = 0.9;
  double soak = 45;
  MergeSettings merging;
  TrailSettings trails;

  void describe(Fields& fields);
};

}  // namespace riffle::glass
