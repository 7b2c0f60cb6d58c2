#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <riffle/surface.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/placement.hpp"

// The sparse quadtree for CDLOD (Strugar 2009). docs/formats.md gives its files.
namespace riffle::surface {

/// Metres from the tree's origin and datum.
struct Box {
  std::array<float, 3> low;
  std::array<float, 3> high;

  static constexpr Box nothing() { return {{3e38F, 3e38F, 3e38F}, {-3e38F, -3e38F, -3e38F}}; }

  [[nodiscard]] Box with(Box other) const {
    for (int axis = 0; axis < 3; ++axis) {
      other.low[axis] = std::min(low[axis], other.low[axis]);
      other.high[axis] = std::max(high[axis], other.high[axis]);
    }
    return other;
  }

  [[nodiscard]] bool meets(const Box& other) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (low[axis] > other.high[axis] || high[axis] < other.low[axis]) return false;
    }
    return true;
  }
};

struct PatchNode {
  std::uint16_t x;  // in nodes of its level
  std::uint16_t y;
  std::uint8_t level;     // 0 is finest
  std::uint8_t children;  // bit i: the child at x + (i & 1), y + (i >> 1) holds water
  std::uint16_t reserved;
  std::uint32_t first_child;  // the children that exist follow one another
  Box box;                    // holds every displaced vertex of the node's whole square
};

/// Distances from the eye, m.
struct PatchLevel {
  float range;
  float morph_start;
  float morph_end;
};

struct PatchTree {
  Point origin{};
  double datum = 0;
  double leaf_size = 0;
  std::vector<PatchLevel> levels;
  std::vector<PatchNode> nodes;  // the root first, then level by level; none where there is no water
};

/// What the surface can do over one leaf's square.
struct LeafBounds {
  bool has_water = false;
  float lowest = 0;
  float highest = 0;
  float sideways = 0;
};

/// A tree with a vertex at each cell corner of `grid`. `bounds(x, y)` is asked for each leaf that meets the grid;
/// a leaf beyond it has the bounds of the nearest one. Level 0 reaches at least `finest_range`.
PatchTree build_patch_tree(const Placement& grid, double datum, double finest_range,
                           const std::function<LeafBounds(int, int)>& bounds);

std::string encode_patch_tree(const PatchTree& tree);

/// Checks every count and index, so that a tree that loads is safe to walk. `name` opens any error message.
PatchTree decode_patch_tree(std::string_view bytes, std::string_view name);

}  // namespace riffle::surface
