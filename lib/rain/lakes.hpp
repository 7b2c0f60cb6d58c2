#pragma once

#include <limits>
#include <span>

#include "rain/basins.hpp"

// The hierarchy of hollows: each basin holds a lake, and two lakes that fill to the saddle between them go on as a
// third. Volumes are in metres × cells.
namespace riffle::rain {

/// A cell that goes under when its lake holds `volume`.
struct Shore {
  int x;
  int y;
  float height;
  double volume;
};

struct Lake {
  float spill = std::numeric_limits<float>::infinity();  // the level at which it is full
  int outlet = 0;                                        // the basin that it then runs into
  int parent = -1;
  int sibling = -1;

  // Where it begins, with both of its children full.
  float floor = 0;
  int floor_cells = 0;
  double floor_volume = 0;

  double capacity = 0;
  std::span<Shore> shores;  // those between its floor and its spill level, lowest first

  [[nodiscard]] float level(double volume) const;
};

/// The first lakes are those of the basins, by label; a parent comes after its children.
struct Lakes {
  std::vector<Lake> all;
  std::vector<Shore> shores;
};

/// On a tile, a lake that meets its own copy is a channel without end, and runs off at that level.
Lakes find_lakes(const Catchment& ground, const Basins& basins);

}  // namespace riffle::rain
