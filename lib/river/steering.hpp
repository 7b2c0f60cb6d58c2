#pragma once

#include "recipe/fields.hpp"
#include "river/water.hpp"

namespace riffle::river {

struct Guide {
  std::vector<Point> points;
  double radius = 2;
  std::optional<double> speed;
  double strength = 1;

  void describe(Fields& fields);
};

struct Vortex {
  Point position{};
  double radius = 2;
  double speed = 1;

  void describe(Fields& fields);
};

struct Steering {
  std::vector<Guide> guides;
  std::vector<Vortex> vortices;

  void describe(Fields& fields);
  /// Steers the flow, and leaves its discharge as it was. `notes` gains those that touch no water.
  void apply(Sheet& sheet, std::vector<std::string>& notes) const;
};

}  // namespace riffle::river
