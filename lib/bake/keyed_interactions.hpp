#pragma once

#include "bake/output.hpp"
#include "surface/deformers.hpp"
#include "surface/keyframes.hpp"

namespace riffle {

class Compute;

/// Checks the keyframes against the plan's grid and loop. It adds their file to `patches`, and marks what they move
/// as playing once if they do not end as they began. Open water `repeats`.
void plan_interactions(Plan& plan, const surface::Keyframes& keyframes, const Loop& loop, bool repeats);

/// A recipe's keyframes, frame by frame.
class KeyedInteractions {
 public:
  /// `base` is a river's height above `datum`. In open water it is null, and whatever leaves the tile comes in again.
  KeyedInteractions(const surface::Keyframes& keyframes, const Placement& grid, const Plane* base, double datum,
                    const Loop& loop);

  [[nodiscard]] Image disturb(Compute& compute, Image displacement, int frame) const;

  /// Widens each leaf's bounds to hold every frame.
  void widen(Grid<surface::LeafBounds>& leaves) const;

  /// Each frame's interactions, and the leaves of `tree` that they touch.
  void write_lists(Sink& sink, const surface::PatchTree& tree) const;

 private:
  [[nodiscard]] surface::Poses poses(int frame) const;
  [[nodiscard]] surface::Deformers deformers(const surface::Poses& posed) const;

  const surface::Keyframes& keyframes_;
  Placement grid_;
  const Plane* base_;
  double datum_;
  Loop loop_;
  surface::Setting setting_;
};

}  // namespace riffle
