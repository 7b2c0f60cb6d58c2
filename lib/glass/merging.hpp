#pragma once

#include <optional>

#include "glass/drops.hpp"
#include "glass/neighbours.hpp"

namespace riffle::glass {

/// In order of urgency.
enum class Meeting : std::uint8_t { merge, absorb, attract };

struct Encounter {
  Meeting meeting;
  float closeness;  // the least distance during the step, in summed radii
};

/// Covers all that a drop can have met in the step that it has just made.
inline Disc swept_disc(const Drop& drop, bool is_awake, const Physics& physics) {
  const Vec2 half_step = drop.velocity * (physics.step / 2);
  return {physics.torus.wrapped(drop.position - half_step), drop.radius * physics.attract_distance + length(half_step),
          is_awake};
}

/// What two drops do to each other, judged along their whole paths in the last step.
std::optional<Encounter> encounter(const Drop& a, const Drop& b, const Physics& physics);

/// One drop with the volume and momentum of both, and the larger's id.
Drop merged(const Drop& a, const Drop& b, const Physics& physics);

/// A drop that has merged into another, by their ids.
struct Merger {
  int donor;
  int heir;
};

/// Settles the encounters among `pairs` in rounds. In each, a drop acts with its most urgent partner if it is that
/// partner's too, so the order of the drops does not matter. Rounds go on until no merge is left, or for `most_rounds`.
/// A donor stays in place with no water.
std::vector<Merger> merge_drops(Drops& drops, std::span<const IndexPair> pairs, const Physics& physics,
                                int most_rounds = 1 << 30);

}  // namespace riffle::glass
