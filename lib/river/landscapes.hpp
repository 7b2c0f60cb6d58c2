#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "river/obstacles.hpp"

// The presets' valleys, which need no input file.
namespace riffle::river {

enum class Landscape { rapids, brook, meander, fork };
constexpr std::array<std::string_view, 4> names(Landscape /*landscape*/) {
  return {"rapids", "brook", "meander", "fork"};
}

struct Scenery {
  Placement place;
  Plane ground;
  std::vector<Mesh> shapes;
  std::vector<Solid> boulders;  // they point into `shapes`
};

/// Each river runs from the west edge to the east.
Scenery make_scenery(Landscape landscape);

}  // namespace riffle::river
