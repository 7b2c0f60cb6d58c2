#include "glass/trails.hpp"

#include <atomic>

#include "core/noise.hpp"

namespace riffle::glass {
namespace {

constexpr float wetted_cell = 0.0015F;  // m
constexpr float run_length = 0.015F;    // m, of a run of beads or of the gap after it
constexpr float first_share = 0.02F;    // of a bead's water, with which it starts

}  // namespace

Stroke stroke_behind(const Drop& drop, float volume, const Physics& physics) {
  const Vec2 travel = drop.velocity * physics.step;
  return {drop.position - travel, travel, drop.radius, volume / (2 * drop.radius * length(travel) + 1e-20F)};
}

Plane make_wetted(const Physics& physics) {
  const auto cells = [](float period) { return static_cast<int>(std::ceil(period / wetted_cell)); };
  Plane wetted(cells(physics.torus.period.x), cells(physics.torus.period.y));
  wetted.fill(-2 * physics.film_lifetime);
  return wetted;
}

void mark_wetted(Plane& wetted, const Stroke& stroke, float now, const Torus& torus) {
  const Vec2 per_metre{static_cast<float>(wetted.width()) / torus.period.x,
                       static_cast<float>(wetted.height()) / torus.period.y};
  // Squares that fit inside the drop, so that it does not feel its own film ahead.
  const float half = 0.7F * stroke.half_width;
  const int squares = static_cast<int>(length(stroke.travel) / (2 * half + wetted_cell / 2)) + 1;
  for (int square = 0; square < squares; ++square) {
    const Vec2 centre = stroke.from + stroke.travel * (static_cast<float>(square) / static_cast<float>(squares));
    const auto cells = [&](float at, float scale, int count) {
      const int first = floor_to_int((at - half) * scale + 0.5F);
      return std::pair(wrap(first, count), std::min(floor_to_int((at + half) * scale + 0.5F) - first, count));
    };
    const auto [west, across] = cells(centre.x, per_metre.x, wetted.width());
    const auto [south, up] = cells(centre.y, per_metre.y, wetted.height());
    for (int y = south; y < south + up; ++y) {
      float* row = wetted.row(y < wetted.height() ? y : y - wetted.height());
      for (int x = west; x < west + across; ++x)
        std::atomic_ref(row[x < wetted.width() ? x : x - wetted.width()]).store(now, std::memory_order_relaxed);
    }
  }
}

std::vector<Drop> seed_beads(const Stroke& stroke, Random runs, Random chance, const TrailSettings& settings) {
  const float distance = length(stroke.travel);
  const auto spacing = static_cast<float>(settings.bead_spacing);
  const auto count = static_cast<int>(distance / spacing + chance.uniform(-1));
  std::vector<Drop> beads;
  if (count == 0) return beads;
  // The noise is spread about like a logistic variable, which this maps to a uniform one.
  const float run = noise(runs, stroke.from.x / run_length, stroke.from.y / run_length);
  if (1 / (1 + std::exp(-5 * run)) >= settings.beads) return beads;

  const float film = 2 * stroke.half_width * stroke.thickness * spacing;
  const Vec2 ahead = stroke.travel * (1 / distance);
  for (int index = 0; index < count; ++index) {
    const Random own = chance.stream(index);
    const float water = film * mix(0.04F, 0.9F, square(own.uniform(0)));
    const float back =
        1.6F * stroke.half_width + distance * (static_cast<float>(index) + own.uniform(1)) / static_cast<float>(count);
    Drop bead;
    bead.position =
        stroke.from - ahead * back + Vec2{-ahead.y, ahead.x} * (stroke.half_width * own.between(2, -0.3F, 0.3F));
    bead.volume = first_share * water;
    bead.owed = water - bead.volume;
    if (bead.volume > least_volume) beads.push_back(bead);
  }
  return beads;
}

}  // namespace riffle::glass
