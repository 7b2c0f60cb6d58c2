#pragma once

#include "surface/deformers.hpp"
#include "waves/advection.hpp"

namespace riffle::surface {

inline constexpr std::size_t most_octaves = 4;
inline constexpr int most_search_steps = 32;
inline constexpr float search_tolerance = 1e-3F;  // in cells

/// Two frames of a displacement, and how far the time is from the first to the second.
struct Blend {
  const Image* first = nullptr;
  const Image* second = nullptr;
  float share = 0;
};

/// The surface at one time. Whatever is null is flat or still. Each map may have its own size.
struct Shape {
  Vector3 origin{};
  Vec2 extent;
  float cell_size = 1;
  bool repeats = false;

  const Plane* height = nullptr;
  const Plane* depth = nullptr;
  const Image* flow = nullptr;
  float open_depth = 0;

  // A river's octaves. Each layer's `tile` is its blend's first frame.
  const Image* modulation = nullptr;
  std::size_t octaves = 0;
  std::array<waves::AdvectedLayer, most_octaves> layers{};
  std::array<Blend, most_octaves> tiles{};

  // Or a finished displacement; in open water, half a frame earlier and later too.
  Blend displacement;
  Blend earlier;
  Blend later;
  float frames_per_second = 0;

  const Deformers* deformers = nullptr;  // never null in use
};

void place_vertices(const Shape& shape, const Patch& patch, Vec3 eye, std::span<Vertex, patch_vertices> result);

/// `points` are finite. `rests`, unless empty, gets the places at rest of the water that was found, from the origin.
void probe_points(const Shape& shape, std::span<const Vector2> points, std::span<Reading> result,
                  std::span<Vec2> rests = {});

}  // namespace riffle::surface
