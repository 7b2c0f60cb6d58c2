#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/grid.hpp"
#include "core/placement.hpp"

// The steady-flow problem on one grid. Elevations are metres above a datum that the caller keeps.
namespace riffle::river {

/// The bed of a cell that water cannot enter: nodata, and everything off the map.
inline constexpr float wall_bed = 1e9F;

constexpr bool is_wall(float bed) { return bed >= wall_bed; }

/// A level as a float on a lattice of 2⁻¹⁶ m. Differences are then exact, so a lake feels no force at all, and a
/// terrain gives the same bits at any altitude.
inline float to_level(double above_datum) { return static_cast<float>(std::nearbyint(above_datum * 0x1p16) * 0x1p-16); }

enum class Side : std::uint8_t { west, east, south, north };
inline constexpr std::array sides{Side::west, Side::east, Side::south, Side::north};
inline constexpr std::array<std::string_view, 4> side_names{"west", "east", "south", "north"};

struct Cell {
  int x = 0;
  int y = 0;
  bool operator==(const Cell&) const = default;
};

constexpr Cell operator+(Cell a, Cell b) { return {a.x + b.x, a.y + b.y}; }
constexpr Cell operator*(Cell a, int times) { return {a.x * times, a.y * times}; }

constexpr bool runs_north(Side side) { return side == Side::west || side == Side::east; }
/// +1 where leaving through `side` is along an axis, −1 where it is against it.
constexpr int outward_sign(Side side) { return side == Side::east || side == Side::north ? 1 : -1; }
constexpr Cell outward(Side side) {
  return runs_north(side) ? Cell{outward_sign(side), 0} : Cell{0, outward_sign(side)};
}
/// The cell that stores the face on `side` of `cell`: each cell holds its east and north faces.
constexpr Cell face_owner(Cell cell, Side side) { return outward_sign(side) > 0 ? cell : cell + outward(side); }

/// A cell face through which water enters or leaves the map.
struct Opening {
  enum class Type : std::uint8_t {
    inlet,         // `value` is the discharge in, m²/s; `depth` is its stated depth, or 0
    level,         // `value` is the level outside
    normal_depth,  // `value` is the bed's fall outward; the river's trend lies `depth` below this cell's bed
    overfall,      // critical flow into a hole
  };

  Cell cell;
  Side side = Side::west;
  Type type = Type::inlet;
  float value = 0;
  float depth = 0;
};

/// Water added to a cell.
struct Spring {
  Cell cell;
  float rise = 0;  // m/s
};

struct Problem {
  Placement place;
  Plane bed;                      // with a halo of walls
  Plane roughness;                // Manning's n, with a halo
  std::vector<Opening> openings;  // by row
  std::vector<Spring> springs;    // by row
  std::optional<float> initial_level;

  /// All walls and no friction, to be filled in.
  explicit Problem(const Placement& placement);

  [[nodiscard]] float cell_size() const { return static_cast<float>(place.cell_size); }
  [[nodiscard]] float bed_at(Cell cell) const { return bed(cell.x, cell.y); }
  /// From springs and inlets, m³/s.
  [[nodiscard]] double supplied() const;
  /// The cells where supplied water enters.
  [[nodiscard]] std::vector<Cell> entries() const;
  void sort_by_row();
};

/// The size of a natural river that carries a discharge (Leopold and Maddock's regime laws, rounded). It sets the
/// scales of searches and grids, never a result.
struct Regime {
  float width;
  float depth;
  explicit Regime(double discharge)
      : width(static_cast<float>(4 * std::sqrt(discharge))),
        depth(static_cast<float>(std::max(0.02, 0.3 * std::cbrt(discharge)))) {}
};

/// Depths at cell centres, and discharges per unit width (m²/s) through each cell's east and north faces. The halo
/// holds the west and south edges' faces.
struct Flow {
  Plane depth;
  Plane east;
  Plane north;

  Flow() = default;
  Flow(int width, int height) : depth(width, height, 2), east(width, height, 2), north(width, height, 2) {}

  /// Out of `cell` through its face on `side`, m²/s.
  [[nodiscard]] float leaving(Cell cell, Side side) const {
    const Cell owner = face_owner(cell, side);
    return static_cast<float>(outward_sign(side)) * (runs_north(side) ? east : north)(owner.x, owner.y);
  }
};

}  // namespace riffle::river
