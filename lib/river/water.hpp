#pragma once

#include "river/problem.hpp"

namespace riffle::river {

/// What a wet cell may do when the flow is made to conserve water.
enum class Role : std::uint8_t {
  inner,
  fixed,  // it keeps its flow, and so feeds a stated discharge
  open,   // water comes and goes freely
};

/// Steady water on one grid, whether it was solved, drawn or imported.
struct Sheet {
  Placement place;
  Plane depth;   // 0 where dry
  Plane height;  // of the surface
  Image flow;    // m/s east and north
  Grid<Role> roles;
  Plane churn;      // foam born each second from motion that the steady flow does not show; may be empty
  int stencil = 1;  // cells in one cell of the grid that the flow was made on

  Sheet() = default;
  /// All dry.
  explicit Sheet(const Placement& at)
      : place(at),
        depth(at.width, at.height),
        height(at.width, at.height),
        flow(make_image(at.width, at.height, 2)),
        roles(at.width, at.height) {}

  [[nodiscard]] bool is_wet(int x, int y) const { return depth.contains(x, y) && depth(x, y) > 0; }
  /// Gives dry cells the height and flow of the water near them.
  void extend_under_banks();
};

/// The river on the grid of the maps. Its height and flow go on under the banks, where the flow fades to 0.
struct Water : Sheet {
  Plane bed;
  Plane shore;
};

inline constexpr int shore_reach = 16;

/// Cells to the shoreline, positive in the water, up to `shore_reach` either way.
Plane shore_distance(const Plane& depth);

Sheet sheet_of(const Problem& problem, const Flow& flow);

/// To another grid, over the `bed` that lies there.
Sheet move_sheet(Sheet sheet, const Placement& place, const Plane& bed);

Water map_water(Sheet sheet, Plane bed);

}  // namespace riffle::river
