// A drop is a block with dry friction: the contact line holds it with up to H (Furmidge), and viscosity resists with
// D·v. With a push F and the volume V for a mass, one implicit step is
//   p = V·v + F·dt,   v' = p · max(0, 1 − H·dt/|p|) / (V + D·dt),
// so a drop at rest starts exactly when |F| > H. Flaws and wet glass scale H, and turn F without changing its size.
// The turn is a share of H over |F|: it is sharpest in a drop that barely slides.
#include "core/parallel.hpp"
#include "glass/motion.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "glass/motion_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

constexpr float flaw_steering = 3.5F;
constexpr float wet_steering = 2.5F;
constexpr float creeping_speed = 0.001F;  // m/s, below which the sink weakens
constexpr float shape_seconds = 0.07F;
constexpr float gather_seconds = 0.25F;
constexpr float tail_friction = 0.002F;  // lost in each step, so that a drop at rest stops changing

struct Pair {
  Floats x, y;
};

HWY_INLINE Floats norm(Pair a) { return hn::Sqrt(hn::MulAdd(a.x, a.x, a.y * a.y)); }

/// Two smooth noises within ±1: how much harder the surface holds, and to which side it steers.
HWY_INLINE Pair flaw_at(const glass::Physics& physics, Floats u, Floats v) {
  const hn::RebindToUnsigned<FloatTag> bits;
  const auto word = [&](std::uint32_t value) HWY_ATTR { return hn::Set(bits, value); };
  const Floats columns = splat(static_cast<float>(physics.flaw_cells[0]));
  const Floats rows = splat(static_cast<float>(physics.flaw_cells[1]));
  const Pair at{u * columns, v * rows};
  const Pair cell{hn::Floor(at.x), hn::Floor(at.y)};
  const auto corner = [&](float east, float north) HWY_ATTR {
    const auto index = [&](Floats whole, Floats count) HWY_ATTR {
      return hn::BitCast(bits, to_ints(whole - hn::IfThenElseZero(whole >= count, count)));
    };
    // Random::bits(x, y), by lanes.
    auto hash = hn::Xor(word(physics.flaw_key), hn::Mul(index(cell.x + splat(east), columns), word(0x9e3779b9U)) +
                                                    hn::Mul(index(cell.y + splat(north), rows), word(0x85ebca6bU)));
    hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<16>(hash)), word(0x7feb352dU));
    hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<15>(hash)), word(0x846ca68bU));
    hash = hn::Xor(hash, hn::ShiftRight<16>(hash));
    const auto value = [](auto half) HWY_ATTR {
      return hn::MulAdd(to_floats(hn::BitCast(IntTag(), half)), splat(0x1p-15F), splat(-1));
    };
    return Pair{value(hn::And(hash, word(0xffffU))), value(hn::ShiftRight<16>(hash))};
  };
  const auto between = [](Pair a, Pair b, Floats t) HWY_ATTR {
    const Floats eased = t * t * hn::NegMulAdd(splat(2), t, splat(3));
    return Pair{blend(a.x, b.x, eased), blend(a.y, b.y, eased)};
  };
  return between(between(corner(0, 0), corner(1, 0), at.x - cell.x), between(corner(0, 1), corner(1, 1), at.x - cell.x),
                 at.y - cell.y);
}

HWY_INLINE Pair next_velocity(const glass::Physics& physics, const glass::Surroundings& around, Pair position,
                              Pair velocity, Floats volume, Floats radius) {
  const Floats area = radius * radius;
  const Pair push{hn::MulAdd(volume, splat(physics.weight.x), area * splat(physics.wind_push.x)),
                  hn::MulAdd(volume, splat(physics.weight.y), area * splat(physics.wind_push.y))};
  const Floats strength = norm(push) + splat(1e-18F);
  const Floats plain_hold = radius * splat(physics.hold);
  const Floats weakest = splat(0.999F * (1 - physics.flaws) * (1 - physics.wet_preference));
  if (!any(hn::Or(strength > plain_hold * weakest, hn::Abs(velocity.x) + hn::Abs(velocity.y) > zeros())))
    return {zeros(), zeros()};

  const Pair ahead{push.x / strength, push.y / strength};
  const Pair per_metre{splat(1 / physics.torus.period.x), splat(1 / physics.torus.period.y)};
  // Felt ahead of the drop and to one side, clear of the film that it lays itself.
  const auto wetness = [&](float side) HWY_ATTR {
    const Floats forward = radius + splat(0.001F);
    const Floats across = radius * splat(side);
    const Floats x = position.x + ahead.x * forward - ahead.y * across;
    const Floats y = position.y + ahead.y * forward + ahead.x * across;
    const Floats age = splat(around.now) - Taps::tiling(around.wetted, x * per_metre.x, y * per_metre.y)(around.wetted);
    return clamp(splat(1) - age * splat(0.5F / physics.film_lifetime), 0, 1) * splat(physics.wet_preference);
  };
  const Floats left = wetness(1);
  const Floats right = wetness(-1);
  const Pair flaw = flaw_at(physics, position.x * per_metre.x, position.y * per_metre.y);
  const Floats hold = plain_hold * hn::MulAdd(flaw.x, splat(physics.flaws), splat(1)) *
                      hn::NegMulAdd(left + right, splat(0.5F), splat(1));
  const Floats turn = hn::MulAdd(flaw.y, splat(flaw_steering * physics.flaws), (left - right) * splat(wet_steering)) *
                      hn::Min(plain_hold / strength, splat(1));

  const Floats per_volume = splat(physics.step) / volume;
  const Floats gain = per_volume / norm({splat(1), turn});
  const Pair free{hn::MulAdd(hn::NegMulAdd(push.y, turn, push.x), gain, velocity.x),
                  hn::MulAdd(hn::MulAdd(push.x, turn, push.y), gain, velocity.y)};
  const Floats kept = hn::Max(splat(1) - hold * per_volume / (norm(free) + splat(1e-18F)), zeros()) /
                      hn::MulAdd(radius * splat(physics.drag), per_volume, splat(1));
  // Adding zero turns −0 into 0, as the early return gives it.
  return {free.x * kept + zeros(), free.y * kept + zeros()};
}

void move_range(glass::Drops& drops, const glass::Physics& physics, const glass::Surroundings& around, int first,
                int last) {
  const Floats step = splat(physics.step);
  const auto radius_of = [&](Floats volume) HWY_ATTR {
    const Floats cube = volume * splat(1 / physics.cap_volume);
    const Floats inverse = inverse_cube_root(cube);
    return cube * inverse * inverse;
  };
  for (int at = first; at < last; at += lanes) {
    const Floats before = hn::Max(load(&drops.volume[at]), splat(glass::least_volume));
    const Floats radius = radius_of(before);
    const Pair position{load(&drops.x[at]), load(&drops.y[at])};
    const Pair velocity = next_velocity(physics, around, position,
                                        {load(&drops.velocity_x[at]), load(&drops.velocity_y[at])}, before, radius);
    const Floats speed = norm(velocity);
    const auto advance = [&](Floats from, Floats by, float period) HWY_ATTR {
      const Floats to = hn::MulAdd(by, step, from);
      return hn::NegMulAdd(hn::Floor(to / splat(period)), splat(period), to);
    };
    store(advance(position.x, velocity.x, physics.torus.period.x), &drops.x[at]);
    store(advance(position.y, velocity.y, physics.torus.period.y), &drops.y[at]);
    store(velocity.x, &drops.velocity_x[at]);
    store(velocity.y, &drops.velocity_y[at]);

    const Floats backward = splat(-1) / (speed + splat(glass::teardrop_speed));
    const Floats relax = splat(physics.step / (physics.step + shape_seconds));
    const Pair tail{blend(load(&drops.tail_x[at]), velocity.x * backward, relax),
                    blend(load(&drops.tail_y[at]), velocity.y * backward, relax)};
    const Floats kept = splat(1) - splat(tail_friction) / hn::Max(norm(tail), splat(tail_friction));
    store(tail.x * kept + zeros(), &drops.tail_x[at]);
    store(tail.y * kept + zeros(), &drops.tail_y[at]);

    // Each loss is stored as the difference that it really made, so rounding cannot leak from the ledger.
    const Floats film = hn::MulAdd(speed, splat(1 / glass::film_doubling_speed), splat(1)) *
                        splat(2 * physics.film_thickness) * radius * speed * step;
    const Floats after_film = before - hn::Min(film, before * splat(0.5F));
    const Floats vapour =
        hn::MulAdd(radius, splat(physics.evaporation),
                   before * splat(around.sink) * hn::Min(speed * splat(1 / creeping_speed), splat(1)));
    const Floats after_drying = hn::Max(hn::NegMulAdd(vapour, step, after_film), zeros());
    store(before - after_film, &drops.shed[at]);
    store(after_film - after_drying, &drops.dried[at]);

    const Floats owed = load(&drops.owed[at]);
    const Floats still_owed = hn::IfThenElseZero(owed > before * splat(0.02F),
                                                 owed * splat(gather_seconds / (physics.step + gather_seconds)));
    const Floats volume = after_drying + (owed - still_owed);
    store(still_owed, &drops.owed[at]);
    store(volume, &drops.volume[at]);
    store(radius_of(hn::Max(volume, splat(glass::least_volume))), &drops.radius[at]);
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(move_range);

void glass::move_drops(Drops& drops, const Physics& physics, const Surroundings& surroundings) {
  constexpr int chunk = 4096;
  for_each_chunk(drops.size(), chunk, [&](int first, int end) {
    HWY_DYNAMIC_DISPATCH(move_range)(drops, physics, surroundings, first, end);
  });
}
}  // namespace riffle
#endif
