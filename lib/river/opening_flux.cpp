#include "river/opening_flux.hpp"

#include "river/stepper.hpp"

namespace riffle::river {
namespace {

Outflow inlet(const Opening& opening, const Inside& inside) {
  const float critical_depth = std::cbrt(square(opening.value) / gravity);
  const float depth = opening.depth > 0 ? opening.depth : std::max(inside.depth, critical_depth);
  return {-opening.value / depth, -opening.value};
}

/// Water that the outside does not hold back leaves at the critical speed, or faster if it arrives faster.
Outflow unhindered(const Inside& inside) {
  const float velocity = std::max(std::sqrt(gravity * inside.depth), inside.approach);
  return {velocity, velocity * inside.depth};
}

Outflow level(const Opening& opening, const Inside& inside, float& settled, float relaxation) {
  const float outside = std::max(opening.value - inside.bed, 0.0F);
  const float deeper = std::max(outside, inside.depth);
  if (deeper <= scheme::dry_depth) return {};

  // A tailwater below the conjugate depth cannot hold a jump, so fast water sweeps through.
  const float conjugate =
      0.5F * (std::sqrt(square(inside.depth) + 8 * square(inside.approach) * inside.depth / gravity) - inside.depth);
  if (inside.approach > 0 && conjugate > deeper) {
    settled = inside.approach;
    return unhindered(inside);
  }

  // The outgoing characteristic about the settled flow: it reflects no wave, and rests only at the stated level.
  const float celerity = std::sqrt(gravity * deeper);
  const float velocity =
      std::clamp(settled + celerity * (inside.depth - outside) / deeper, -celerity, std::sqrt(gravity * inside.depth));
  settled += relaxation * (velocity - settled);
  return {velocity, velocity * (velocity > 0 ? inside.depth : outside)};
}

/// Friction balances gravity across the edge: u·√(u² + v²) = S·h^(4/3)/n², which is solved for u.
Outflow normal_depth(const Opening& opening, const Inside& inside) {
  float depth = inside.depth + opening.depth;
  if (inside.depth <= scheme::dry_depth || depth <= scheme::dry_depth) return {};
  // Over a bump the water is faster and its surface lower. The river beyond has that head back. A dip
  // recovers only a little of it.
  const float velocity_head = std::min(square(inside.approach) / gravity, std::min(inside.depth, depth)) / 2;
  depth += velocity_head * (1 - std::min(square(inside.depth / depth), 1.3F));
  const float drive = opening.value * depth * std::cbrt(depth) / square(std::max(inside.roughness, 1e-4F));
  const float sideways = 0.5F * square(inside.sideways);
  const float discharge = depth * drive / std::sqrt(sideways + std::sqrt(square(sideways) + square(drive)) + 1e-20F);
  if (square(discharge) > gravity * inside.depth * square(inside.depth)) return unhindered(inside);
  return {discharge / inside.depth, discharge};
}

}  // namespace

Outflow flux_through(const Opening& opening, const Inside& inside, float& settled, float relaxation) {
  switch (opening.type) {
    case Opening::Type::inlet:
      return inlet(opening, inside);
    case Opening::Type::level:
      return level(opening, inside, settled, relaxation);
    case Opening::Type::normal_depth:
      return normal_depth(opening, inside);
    case Opening::Type::overfall:
      break;
  }
  return inside.depth > scheme::dry_depth ? unhindered(inside) : Outflow{};
}

}  // namespace riffle::river
