#pragma once

#include <riffle/surface.hpp>
#include <vector>

#include "core/grid.hpp"
#include "core/vector.hpp"
#include "surface/patch_tree.hpp"

// Interactions in floats about a bake's origin. The three structs are those of riffle_interaction.h.
namespace riffle::surface {

struct LocalEffect {
  Vec2 centre;
  float radius, amplitude, ring, sharpness;
};

struct LocalCapsule {
  Vec3 from, to;
  float radius;
  Vec2 velocity;
};

struct LocalHull {
  Vec3 keel;
  Vec2 forward;
  Vec2 slope;  // of the bottom, toward the bow and to port
  float length, beam, bow, rise, margin;
};

/// A hull's outline is a rectangle whose front corners are rounded by arcs. Where those cross, the bow is pointed.
struct BowArc {
  float radius;
  Vec2 centre;  // of the port arc, ahead and to port of the keel

  explicit BowArc(const LocalHull& hull);
};

inline constexpr float capsule_reach = 2;      // in radii
inline constexpr float capsule_swell = 0.15F;  // the ring's height at rest, in radii
inline constexpr float capsule_surge = 0.5F;   // the most that speed adds to it
inline constexpr float hull_skirt = 0.25F;     // in beams: the width over which a hull lets go of the water
inline constexpr int offset_fade = 4;          // texels, at the buffer's edges

/// A finest triangle's longest edge, with room for waves to stretch it.
constexpr double least_hull_margin(double cell_size) { return 1.5 * std::numbers::sqrt2 * cell_size; }

struct OffsetBuffer {
  Vec2 origin;
  float texel = 0;
  int width = 0;  // 0 when there are no effects
  int height = 0;
  float range = 0;  // 0 until `draw_effects` fits it
  float reach = 0;  // no offset is larger
  // These only grow, so they may be larger than the buffer.
  Image sums;                  // east, north and up, before rounding
  Grid<std::uint32_t> texels;  // R11G11B10
};

/// Fills `sums`, `texels` and `reach`, and `range` if that is 0.
void draw_effects(std::span<const LocalEffect> effects, OffsetBuffer& buffer);

/// Some of the deformers. Where a list is absent, all of its kind act.
struct Touching {
  bool effects = true;
  std::optional<std::span<const std::uint32_t>> capsules = {};
  std::optional<std::span<const std::uint32_t>> hulls = {};
};

/// What `Deformers::grow` found. It appends to the lists.
struct Touches {
  bool effects = false;
  std::vector<std::uint32_t> capsules;
  std::vector<std::uint32_t> hulls;
};

class Deformers {
 public:
  /// Refuses values that are not finite or make no shape.
  void set(const Interactions& interactions, const Vector3& origin, double cell_size);

  [[nodiscard]] bool empty() const { return effects.empty() && capsules.empty() && hulls.empty(); }

  /// A box that holds whatever was in `box`, once deformed.
  Box grow(Box box, Touches* touches = nullptr) const;

  std::vector<LocalEffect> effects;
  OffsetBuffer offsets;
  std::vector<LocalCapsule> capsules;
  std::vector<LocalHull> hulls;
  // What each can reach.
  std::vector<Box> capsule_boxes;
  std::vector<Box> hull_boxes;
  Box footprint_of_all{};

 private:
  void place_offsets(const std::optional<OffsetArea>& area, const Vector3& origin, float cell_size);
};

/// Adds the deformers to a displacement whose texels rest at their centres, at the height of `base` or at 0.
void deform(Image& displacement, const Plane* base, float cell_size, const Deformers& deformers);

}  // namespace riffle::surface
