#pragma once

#include "glass/drops.hpp"
#include "glass/physics.hpp"

namespace riffle::glass {

/// Film along a straight piece of a drop's path.
struct Stroke {
  Vec2 from;
  Vec2 travel;
  float half_width;
  float thickness;  // the mean across it
};

/// The film that `drop` left in its last step, when it shed `volume`.
Stroke stroke_behind(const Drop& drop, float volume, const Physics& physics);

/// Over the torus: when each cell last lay under a moving drop.
Plane make_wetted(const Physics& physics);
/// Threads may mark one moment at once.
void mark_wetted(Plane& wetted, const Stroke& stroke, float now, const Torus& torus);

/// Beads in the film just behind a stroke. Each is tiny, and owed the rest of its water. `runs` decides where on the
/// pane they gather.
std::vector<Drop> seed_beads(const Stroke& stroke, Random runs, Random chance, const TrailSettings& settings);

}  // namespace riffle::glass
