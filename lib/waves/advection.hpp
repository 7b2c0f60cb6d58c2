#pragma once

#include <span>

#include "core/grid.hpp"

namespace riffle::waves {

/// A tile carried along a flow map in two phases (Vlachos 2010).
struct AdvectedLayer {
  const Image* tile;    // up to three channels, each with a mean of 0
  const Plane* weight;  // at each point
  float gain;
  float size;    // of the tile, m
  float scroll;  // its speed over the flow's; at 0 it stands, in one phase
  float period;  // s, of a phase
  float cycle;   // how far through its period the first phase is, from 0 to 1
};

/// The points to evaluate, and the maps there.
struct AdvectionPoints {
  const Image* position;  // east and north of the tiles' corner, m; null for the centres of cells of `cell_size`
  float cell_size;
  const Image* flow;        // m/s
  const Image* modulation;  // sharpness, which scales all channels but the last; and phase noise
};

/// The weighted sum of the layers, which has their tiles' channels.
Image advect(const AdvectionPoints& points, std::span<const AdvectedLayer> layers);

}  // namespace riffle::waves
