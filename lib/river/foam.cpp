#include "river/foam.hpp"

#include "core/filters.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "core/vector.hpp"

namespace riffle::river {
namespace {

/// The flow around one wet cell, at the scale of the solve.
class Neighbourhood {
 public:
  Neighbourhood(const Water& water, int x, int y)
      : water_(water),
        here_{static_cast<float>(x), static_cast<float>(y)},
        reach_(static_cast<float>(water.stencil)),
        span_(2 * reach_ * static_cast<float>(water.place.cell_size)),
        depth_(water.depth(x, y)),
        speed_(length(Vec2{water.flow[0](x, y), water.flow[1](x, y)})),
        ahead_(Vec2{water.flow[0](x, y), water.flow[1](x, y)} * (1 / (speed_ + 1e-9F))) {}

  /// Water that was near or past the critical speed, and is slowed hard.
  [[nodiscard]] float jump() const {
    const Bilinear behind = at(ahead_ * -1);
    const float before = along(behind);
    const float froude = before / std::sqrt(gravity * (behind(water_.depth) + 0.02F));
    const float slowing = (before - along(at(ahead_))) / span_;
    return std::max(slowing - 0.1F, 0.0F) * smoothstep(0.6F, 1.3F, froude) * smoothstep(0.4F, 1.8F, before);
  }

  /// Fast water beside slow, as along a wake.
  [[nodiscard]] float shear() const {
    const float left = along(at({-ahead_.y, ahead_.x}));
    const float right = along(at({ahead_.y, -ahead_.x}));
    return std::max(std::abs(left - right) / span_ - 0.8F, 0.0F) * smoothstep(0.5F, 2.0F, std::max(left, right));
  }

  /// Water that runs against a face rising out of it.
  [[nodiscard]] float impact() const {
    const float before = along(at(ahead_ * -2));
    const float blocked = smoothstep(0.6F, 0.1F, at(ahead_ * 1.5F)(water_.depth) / depth_);
    return blocked * smoothstep(0.6F, 2.2F, before) * before / span_;
  }

  /// Water that plunges, and takes in air.
  [[nodiscard]] float fall() const {
    const float slope = (at(ahead_ * -1)(water_.height) - at(ahead_)(water_.height)) / span_;
    return smoothstep(0.2F, 0.7F, slope) * smoothstep(1, 3, speed_) * speed_;
  }

  /// A film holds no air.
  [[nodiscard]] float body() const { return smoothstep(0.005F, 0.08F, depth_); }

 private:
  [[nodiscard]] Bilinear at(Vec2 offset) const {
    const Vec2 point = here_ + offset * reach_;
    return {water_.place.width, water_.place.height, point.x, point.y};
  }
  [[nodiscard]] float along(const Bilinear& point) const {
    return dot({point(water_.flow[0]), point(water_.flow[1])}, ahead_);
  }

  const Water& water_;
  Vec2 here_;
  float reach_;  // cells
  float span_;   // m, from behind to ahead
  float depth_;
  float speed_;
  Vec2 ahead_;
};

}  // namespace

void FoamSettings::describe(Fields& fields) {
  fields.add("amount", amount, "Scales how much foam is born.").within(0, 100);
  fields.add("lifetime", lifetime, "The time in which foam falls to 37%.").unit("s").within(0.05, 600);
}

Plane foam_births(const Water& water, const FoamSettings& settings, Random random) {
  const auto [origin, cell_size, width, height] = water.place;
  // Uneven births draw the foam out into streaks.
  const auto per_cell = static_cast<float>(cell_size / std::max(0.6, 3 * cell_size));
  Plane births(width, height);
  // The border is left out: a streamline that ends there would gather it again and again.
  for_each_cell(width - 1, height - 1, [&](int x, int y) {
    if (x == 0 || y == 0 || water.depth(x, y) <= 0) return;
    const Neighbourhood around(water, x, y);
    const float born = 1.3F * around.jump() + 0.22F * around.shear() + 0.5F * around.impact() + 0.6F * around.fall() +
                       (water.churn.empty() ? 0 : water.churn(x, y));
    if (born <= 0) return;
    const float unevenness =
        1 + 0.9F * std::clamp(noise(random, static_cast<float>(x) * per_cell, static_cast<float>(y) * per_cell), -1.0F,
                              1.0F);
    births(x, y) = static_cast<float>(settings.amount) * born * around.body() * unevenness;
  });
  return births;
}

FoamTransport::FoamTransport(const Water& river, const Plane& born, const FoamSettings& settings)
    : water(&river), births(&born) {
  const double fastest = std::max(range_of(river.flow[0]).magnitude(), range_of(river.flow[1]).magnitude());
  const double total = 4 * settings.lifetime;
  doublings =
      static_cast<int>(std::clamp(std::ceil(std::log2(total * fastest / river.place.cell_size + 1)), 6.0, 20.0));
  seconds = static_cast<float>(std::ldexp(total, -doublings));
  decay = static_cast<float>(std::exp(-seconds / settings.lifetime));
}

Plane foam_cover(const Plane& gathered) {
  Plane cover(gathered.width(), gathered.height());
  for_each_cell(cover.width(), cover.height(), [&](int x, int y) {
    if (gathered(x, y) > 0) cover(x, y) = 1 - std::exp(-gathered(x, y));
  });
  return cover;
}

}  // namespace riffle::river
