#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <riffle/error.hpp>
#include <span>

// The run-time half of a `river` or `waves` bake: which patches to draw, what disturbs them, and where things float.
// Positions are world metres east, north and up, whatever the bake's target; angles are degrees. Bad arguments and
// damaged bakes throw riffle::Error. docs/runtime.md is the manual.
namespace riffle::surface {

using Vector2 = std::array<double, 2>;
using Vector3 = std::array<double, 3>;

inline constexpr int patch_cells = 16;
inline constexpr std::size_t patch_vertices = std::size_t{patch_cells + 1} * (patch_cells + 1);

/// A particle of a splash, a wake or a blast: a bump, or with `ring` a circular ridge.
struct Effect {
  Vector2 centre{};
  double radius = 1;       // half the ridge's width
  double amplitude = 0.1;  // negative for a trough
  double ring = 0;         // from the centre to the crest
  double sharpness = 0.5;  // how strongly water is drawn toward the crest
};

/// A body or a vehicle. The water dips under it and swells around it, most on the side that it moves toward.
struct Capsule {
  Vector3 from{};
  Vector3 to{};
  double radius = 0.5;
  Vector2 velocity{};  // through the water
};

/// A boat with a pointed bow and a square stern. No water shows above its bottom.
struct Hull {
  Vector3 keel{};      // the bottom, amidships
  double heading = 0;  // counter-clockwise from east
  double pitch = 0;    // bow up
  double roll = 0;     // port side up
  double length = 4;
  double beam = 1.5;
  double bow = 1.5;   // the length over which the sides close
  double rise = 0.4;  // of the bottom, from the keel to the sides
  double margin = 0;  // see Water::hull_margin; it is never less than that at a distance of 0
};

/// Where the R11G11B10 offset buffer lies. A texel holds 1 + offset / `range`, so offsets stop at −`range`.
struct OffsetArea {
  Vector2 origin{};  // the south-west corner
  double texel = 0.1;
  int width = 256;
  int height = 256;
  double range = 1;
};

/// What disturbs the waves, in this order.
struct Interactions {
  std::span<const Effect> effects = {};
  std::span<const Capsule> capsules = {};
  std::span<const Hull> hulls = {};
  std::optional<OffsetArea> offset_area = {};  // by default it fits the effects
  std::optional<Vector3> eye = {};             // widens each hull to the Water::hull_margin of its distance from here
};

/// The points p with `normal` · p + `offset` ≥ 0.
struct HalfSpace {
  Vector3 normal{};
  double offset = 0;
};

struct Camera {
  Vector3 eye{};
  std::array<HalfSpace, 6> frustum{};  // one that is left at zero culls nothing
  /// By default a river is drawn at any distance, and open water to the range of its last level.
  std::optional<double> view_distance = {};

  /// Upright, with a vertical `field_of_view`, and an `aspect` of width over height.
  static Camera perspective(const Vector3& eye, const Vector3& look_at, double field_of_view, double aspect);
};

/// A square of 17 × 17 vertices.
struct Patch {
  int level;  // 0 is finest
  int x;      // in patches of its level, from the bake's origin
  int y;
  unsigned quadrants;  // those to draw: bit 0 is south-west, 1 south-east, 2 north-west and 3 north-east
  Vector2 corner;      // south-west
  double size;
  float morph_start;  // distances from the eye
  float morph_end;
  Vector3 low;  // a box around all that is drawn of it
  Vector3 high;
  bool has_effects;                         // whether it needs the offset buffer
  std::span<const std::uint32_t> capsules;  // those that touch it, as indices into Moment::interactions
  std::span<const std::uint32_t> hulls;
};

/// Relative to Water::origin.
struct Vertex {
  std::array<float, 3> position;
  std::array<float, 3> normal;
  std::array<float, 2> rest;  // after the morph and before any displacement; the maps are sampled here
};

/// The water above a point.
struct Reading {
  double height;  // the elevation of the displaced surface; on land, that of the water nearby
  std::array<float, 3> normal;
  float depth;                    // 0 on land and off the map; infinite in deep open water
  std::array<float, 3> velocity;  // a river's current, or the orbital motion of open water

  [[nodiscard]] bool is_wet() const { return depth > 0; }
};

enum class Loading {
  at_once,      // so that nothing later touches the disk
  on_demand,    // each frame when it is first needed, for tools
  patches_only  // just what selection needs
};

/// A loaded bake. Copies share it, and any number of threads may use it.
class Water {
 public:
  explicit Water(const std::filesystem::path& folder, Loading loading = Loading::at_once);

  /// The south-west corner of the maps, and the elevation that vertices are relative to.
  [[nodiscard]] Vector3 origin() const;
  /// Of the maps, or of open water's tile.
  [[nodiscard]] Vector2 extent() const;
  /// Open water goes on for ever.
  [[nodiscard]] bool repeats() const;
  /// 0 for a river that was baked without its waves, and so lies still.
  [[nodiscard]] double loop_seconds() const;
  /// How much wider than a boat the water must be pushed down, at this distance from the eye, so that no triangle
  /// cuts across the hull.
  [[nodiscard]] double hull_margin(double distance) const;

  struct Data;

 private:
  friend class Moment;
  std::shared_ptr<const Data> data_;
};

/// The water at one time. Keep one for each view and update it every frame: once its lists have grown to fit, it
/// allocates nothing. Any number of threads may call its const functions.
class Moment {
 public:
  explicit Moment(const Water& water, double time = 0, const Interactions& interactions = {});
  Moment(Moment&&) noexcept;
  Moment& operator=(Moment&&) noexcept;
  ~Moment();

  /// `interactions` are copied, and follow any that the recipe keyframed.
  void update(double time, const Interactions& interactions = {});

  /// All that act now, with each hull's margin and the offset buffer's area filled in.
  [[nodiscard]] Interactions interactions() const;

  /// One row of the offset buffer, counted from the south, as R11G11B10 floats: up, east and north.
  [[nodiscard]] std::span<const std::uint32_t> offset_row(int row) const;

  /// The patches that cover what the camera sees. They last until the next `select` or `update`.
  std::span<const Patch> select(const Camera& camera);

  /// A patch as it is drawn from `eye`: morphed, displaced and disturbed. Rows run from the south.
  void vertices(const Patch& patch, const Vector3& eye, std::span<Vertex, patch_vertices> result) const;

  /// Finds the water that the waves have carried over the point, so a float sits on the surface that is drawn.
  [[nodiscard]] Reading probe(const Vector2& point) const;
  /// The same bits as one by one, many times faster.
  void probe(std::span<const Vector2> points, std::span<Reading> result) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace riffle::surface
