#pragma once

#include "river/water.hpp"

namespace riffle::river {

/// A body of water with no open cell, and the net discharge that fixed cells send into it.
struct ClosedWater {
  std::vector<Cell> cells;
  double inflow;  // m³/s
};

/// Changes the flow as little as it can so that no cell makes or loses water and none crosses a shore. Cells on the
/// map's border are open, unless they are fixed. Returns the closed waters, over each of which its inflow is spread.
std::vector<ClosedWater> conserve(Sheet& sheet);

/// Adds `change` to the flow, less whatever would alter the discharge through any section of the river. Where
/// `firmness` is 1 the change is kept nearly whole, and the water around makes way for it.
void add_conserved(Sheet& sheet, Image change, const Plane& firmness);

/// Opens the cells where the flow runs squarely across the water's outline, as it does at the ends of a reach.
void open_ends(Sheet& sheet);

}  // namespace riffle::river
