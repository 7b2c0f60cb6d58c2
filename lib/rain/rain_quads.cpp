// A drop flies straight for one loop and then returns to its start, faded out and at a moment of its own. So the loop
// closes while every drop keeps its true speed and the true wind.
#include <riffle/rainfall.hpp>

#include "core/fail.hpp"
#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rain/rain_quads.cpp"
#include <hwy/foreach_target.h>

#include "rain/simd_vector.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

constexpr float life_fade = 0.02F;   // of the loop
constexpr float edge_fade = 0.2F;    // of the way to the volume's edge
constexpr float cover_fade = 0.02F;  // m

struct Scene {
  RainVolume volume;
  RainCamera camera;
  RainCover cover;
};

HWY_INLINE Floats clearance(const RainCover& cover, const Vectors& point) {
  const auto cell = [&](Floats at, int cells) {
    return to_ints(clamp(at * splat(1 / cover.cell_size), 0, static_cast<float>(cells - 1)));
  };
  const Ints index = hn::Mul(cell(point.y, cover.height), splat_int(static_cast<int>(cover.stride)));
  return point.z - gather(cover.heights, index + cell(point.x, cover.width));
}

/// One vector's worth of drops, eight floats each, to sixteen floats each.
HWY_INLINE void expand_lanes(const Scene& scene, const float* drops, float* vertices) {
  const FloatTag tag;
  // A record is two groups of four, so each of these holds two fields by turns.
  std::array<std::array<float, 4 * lanes>, 4> mixed;
  for (int half = 0; half < 2; ++half) {
    Floats x, y, z, w;
    hn::LoadInterleaved4(tag, drops + 4 * lanes * half, x, y, z, w);
    store(x, &mixed[0][half * lanes]);
    store(y, &mixed[1][half * lanes]);
    store(z, &mixed[2][half * lanes]);
    store(w, &mixed[3][half * lanes]);
  }
  Vectors start, velocity;
  Floats diameter, phase;
  hn::LoadInterleaved2(tag, mixed[0].data(), start.x, velocity.x);
  hn::LoadInterleaved2(tag, mixed[1].data(), start.y, velocity.y);
  hn::LoadInterleaved2(tag, mixed[2].data(), start.z, velocity.z);
  hn::LoadInterleaved2(tag, mixed[3].data(), diameter, phase);

  const auto& [volume, camera, cover] = scene;
  const Vectors eye = splat3(camera.eye);
  const Floats life = wrap_unit(phase + splat(camera.phase));
  const Vectors free = along(start - eye, velocity, life * splat(volume.loop_seconds));
  const auto wound = [](Floats at, float size) {
    return hn::NegMulAdd(hn::Round(at * splat(1 / size)), splat(size), at);
  };
  const Vectors offset{wound(free.x, 2 * volume.clip_radius), wound(free.y, 2 * volume.clip_radius),
                       wound(free.z, volume.height)};
  const Vectors trail = (splat3(camera.velocity) - velocity) * splat(camera.exposure);
  const Vectors head = eye + offset;
  const Vectors tail = head + trail;

  const Floats distance = length(offset);
  const Floats width = hn::Max(diameter, distance * splat(camera.pixel_angle));
  const Vectors across = cross(offset, trail);
  const Vectors side = across * (width * splat(0.5F) / (length(across) + splat(1e-12F)));

  const Floats outward =
      hn::Max(distance * splat(1 / volume.clip_radius), hn::Abs(offset.z) * splat(2 / volume.height));
  Floats shown =
      hn::Min(hn::Min(life, splat(1) - life) * splat(1 / life_fade), (splat(1) - outward) * splat(1 / edge_fade));
  shown = clamp(hn::Min(shown, distance * splat(1 / volume.near_clip) - splat(1)), 0, 1);
  if (cover.heights != nullptr)
    shown = shown * clamp(hn::Min(clearance(cover, head), clearance(cover, tail)) * splat(1 / cover_fade), 0, 1);
  // The drop's own area, smeared over the quad's.
  const Floats opacity = shown * diameter * diameter / (width * (length(trail) + diameter));

  const auto corners = [&](Floats front, Floats back, Floats aside, int axis) {
    hn::StoreInterleaved4(front - aside, front + aside, back - aside, back + aside, tag, mixed[axis].data());
  };
  corners(head.x, tail.x, side.x, 0);
  corners(head.y, tail.y, side.y, 1);
  corners(head.z, tail.z, side.z, 2);
  corners(opacity, opacity, zeros(), 3);
  for (int at = 0; at < 4 * lanes; at += lanes) {
    hn::StoreInterleaved4(load(&mixed[0][at]), load(&mixed[1][at]), load(&mixed[2][at]), load(&mixed[3][at]), tag,
                          vertices + 4 * at);
  }
}

void expand_drops(std::span<const RainDrop> drops, const RainVolume& volume, const RainCamera& camera,
                  const RainCover& cover, RainVertex* vertices) {
  const Scene scene{volume, camera, cover};
  std::array<RainDrop, lanes> last_drops{};
  std::array<RainVertex, 4 * lanes> last_vertices;
  for (std::size_t first = 0; first < drops.size(); first += lanes) {
    const std::size_t left = drops.size() - first;
    const bool is_whole = left >= lanes;
    if (!is_whole) std::copy_n(&drops[first], left, last_drops.begin());
    expand_lanes(scene, reinterpret_cast<const float*>(is_whole ? &drops[first] : last_drops.data()),
                 reinterpret_cast<float*>(is_whole ? vertices + 4 * first : last_vertices.data()));
    if (!is_whole) std::copy_n(last_vertices.begin(), 4 * left, vertices + 4 * first);
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(expand_drops);

void expand_rain(std::span<const RainDrop> drops, const RainVolume& volume, const RainCamera& camera,
                 const RainCover& cover, std::span<RainVertex> vertices) {
  if (vertices.size() != 4 * drops.size())
    fail_input("{} drops make {} vertices, and there is room for {}", drops.size(), 4 * drops.size(), vertices.size());
  constexpr std::size_t batch = 8192;
  parallel_for(static_cast<int>((drops.size() + batch - 1) / batch), [&](int index) {
    const std::size_t first = index * batch;
    HWY_DYNAMIC_DISPATCH(expand_drops)
    (drops.subspan(first, std::min(batch, drops.size() - first)), volume, camera, cover, &vertices[4 * first]);
  });
}
}  // namespace riffle
#endif
