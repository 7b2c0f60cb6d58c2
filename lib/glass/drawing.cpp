#include "glass/drawing.hpp"

#include <bit>

#include "core/parallel.hpp"

namespace riffle::glass {
namespace {

constexpr float sag = 0.14F;  // the tail of a drop that is about to slide

/// Of all that lies within `reach` of the line from the origin to `tip`.
Extent around(Vec2 tip, float reach) {
  return {{std::min(tip.x, 0.0F) - reach, std::min(tip.y, 0.0F) - reach},
          {std::max(tip.x, 0.0F) + reach, std::max(tip.y, 0.0F) + reach}};
}

Blob make_blob(const Drop& drop, const Physics& physics, const Cap& cap, float texel) {
  const Vec2 load = physics.load(drop.radius);
  const Vec2 hanging = load * (-sag / std::max(1.0F, length(load)));
  const Vec2 tail = drop.tail + hanging * (1 - std::min(1.0F, length(drop.tail)));
  const float stretch = length(tail);

  Blob blob{};
  blob.centre = drop.position;
  blob.back = stretch > 1e-6F ? tail * (1 / stretch) : Vec2{0, 1};
  blob.radius = drop.radius;
  blob.length = 1 + 2.2F * stretch;
  blob.taper = 0.9F * stretch;
  // The rear half's volume grows with its length, and falls with the mean of its narrowing.
  blob.scale = drop.radius * 2 / (1 + blob.length / (1 + 0.145F * blob.taper));

  // Flaws snag the edge of a large drop more than that of a small one, and a running drop shakes free of them.
  const Random own = Random(physics.flaw_key).stream(drop.id);
  const float snag = physics.flaws / (physics.flaws + 0.5F) * drop.radius / (drop.radius + 0.0006F) *
                     (1 - 0.7F * std::min(1.0F, stretch));
  blob.oval = Vec2{own.between(0, -1, 1), own.between(1, -1, 1)} * (0.55F * snag);
  blob.lobes = Vec2{own.between(2, -1, 1), own.between(3, -1, 1)} * (0.42F * snag);

  // Cover is a ramp one texel wide: a cone cut off at 1. This gives it the volume π·radius².
  const float texels = drop.radius / texel;
  const float foot =
      square(texels) < 1.0F / 3 ? std::cbrt(3 * square(texels)) : std::sqrt(square(texels) - 1.0F / 12) + 0.5F;
  blob.inset = (texels + 0.5F - foot) * texel * cap.rim_slope;
  blob.skirt = 1 + hem + std::max(neck_blend, 1.6F / texels * drop.radius / blob.scale);
  return blob;
}

/// In the order of drawing: the largest first.
std::vector<Blob> make_blobs(const std::vector<Drop>& drops, const Physics& physics, const Window& window) {
  // A positive float's bits rise with it, so one integer sorts by radius and then by place.
  std::vector<std::uint64_t> order(drops.size());
  for (std::size_t index = 0; index < drops.size(); ++index)
    order[index] = std::uint64_t{~std::bit_cast<std::uint32_t>(drops[index].radius)} << 32U | index;
  std::ranges::sort(order);
  const Cap cap(physics.contact_angle);
  std::vector<Blob> blobs;
  blobs.reserve(drops.size());
  for (const std::uint64_t key : order)
    blobs.push_back(make_blob(drops[key & 0xffffffffU], physics, cap, window.texel().x));
  return blobs;
}

/// Calls `add(shift, first band, last band)` for each copy of something at `at` that can touch the window.
template <class Add>
void each_copy(Vec2 at, Extent extent, const Torus& torus, const Window& window, const Add& add) {
  const Vec2 texel = window.texel();
  const Vec2 low = at + extent.low - window.origin - texel;
  const Vec2 high = at + extent.high - window.origin + texel;
  const Vec2 period = torus.period;
  const int last_band = (window.height - 1) / band_rows;
  for (int j = -floor_to_int(high.y / period.y); j <= floor_to_int((window.size.y - low.y) / period.y); ++j) {
    const float up = static_cast<float>(j) * period.y;
    const auto band = [&](float y) { return std::clamp(floor_to_int((y + up) / texel.y) / band_rows, 0, last_band); };
    for (int i = -floor_to_int(high.x / period.x); i <= floor_to_int((window.size.x - low.x) / period.x); ++i)
      add(Vec2{static_cast<float>(i) * period.x, up} - window.origin, band(low.y), band(high.y));
  }
}

}  // namespace

Cap::Cap(float contact_angle)
    : sphere(1 / std::sin(contact_angle)),
      sunk(1 / std::tan(contact_angle)),
      rim_slope(std::min(std::tan(contact_angle), 3.0F)) {}

Extent extent_of(const Blob& blob) {
  const float snagged = 1 / std::sqrt(1 - length(blob.oval) - length(blob.lobes));
  const float side = blob.radius * blob.skirt * snagged;
  return around(blob.back * (side * (blob.length - 1)), side);
}

Extent extent_of(const FilmPiece& piece) {
  return around(piece.stroke.travel, std::max(piece.stroke.half_width, piece.end_half_width));
}

std::vector<Band> sort_into_bands(const Scene& scene, const Physics& physics, const Window& window) {
  std::vector<Band> bands;
  for (int row = 0; row < window.height; row += band_rows)
    bands.push_back({row, std::min(window.height, row + band_rows), {}, {}});
  for (const Blob& blob : make_blobs(scene.drops, physics, window)) {
    each_copy(blob.centre, extent_of(blob), physics.torus, window, [&](Vec2 shift, int first, int last) {
      for (int band = first; band <= last; ++band) bands[band].blobs.emplace_back(blob).centre = blob.centre + shift;
    });
  }
  for (const FilmPiece& piece : scene.film) {
    const Vec2 from = piece.stroke.from;
    each_copy(from, extent_of(piece), physics.torus, window, [&](Vec2 shift, int first, int last) {
      for (int band = first; band <= last; ++band) bands[band].film.emplace_back(piece).stroke.from = from + shift;
    });
  }
  return bands;
}

Image draw(const Scene& scene, const Physics& physics, const Window& window) {
  const std::vector<Band> bands = sort_into_bands(scene, physics, window);
  Image maps = make_image(window.width, window.height, map_channels);
  parallel_for(static_cast<int>(bands.size()), [&](int band) { draw_band(bands[band], physics, window, maps); });
  return maps;
}

}  // namespace riffle::glass
