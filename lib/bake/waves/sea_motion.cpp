#include "bake/waves/sea_motion.hpp"

#include "bake/keyed_interactions.hpp"
#include "core/parallel.hpp"

namespace riffle {

SeaMotion::SeaMotion(Compute& compute, std::span<const waves::FittedLayer> layers, const waves::Tile& tile,
                     const Loop& loop, const KeyedInteractions* interactions)
    : compute_(compute), layers_(layers), tile_(tile), loop_(loop), interactions_(interactions) {
  std::vector<waves::Mode> modes;
  for (const waves::FittedLayer& layer : layers) {
    if (layer.modes.empty()) continue;
    modes.insert(modes.end(), layer.modes.begin(), layer.modes.end());
    if (stage_name_.find(layer.type) == std::string::npos) stage_name_ += (stage_name_.empty() ? "" : "+") + layer.type;
  }
  if (!modes.empty()) synthesis_.emplace(std::move(modes), tile.resolution);
}

Image SeaMotion::displacement(int frame) const {
  const int side = tile_.resolution;
  Image sum;
  if (synthesis_) sum = gpu::synthesise(compute_, stage_name_, *synthesis_, side, loop_, frame);
  for (const waves::FittedLayer& layer : layers_) {
    if (!layer.particles.empty())
      waves::accumulate(sum, gpu::splat_particles(compute_, layer.particles, side, loop_.phase(frame)));
    if (!layer.rings.empty()) waves::accumulate(sum, gpu::draw_rings(compute_, layer.rings, side, loop_, frame));
  }
  if (sum.empty()) sum = make_image(side, side, 3);
  return interactions_ != nullptr ? interactions_->disturb(compute_, std::move(sum), frame) : std::move(sum);
}

waves::Derivatives SeaMotion::slopes(const Image& displacement) const {
  return gpu::differentiate(compute_, displacement, nullptr, static_cast<float>(tile_.cell_size()), Border::wrap);
}

Whitecaps::Whitecaps(Compute& compute, const SeaMotion& motion, const waves::WhitecapSettings& settings)
    : compute_(compute), motion_(motion), step_(settings, motion.loop().seconds / motion.loop().frames) {}

/// One pass from nothing leaves F. The loops before it add F·d, F·d², …, where d is the decay over a loop. In a long
/// loop the early frames have faded below what the foam keeps, and are left out.
void Whitecaps::lead_in() {
  const int frames = motion_.loop().frames;
  const int side = motion_.resolution();
  const double fading = -std::log(step_.decay);
  Plane gathered(side, side);
  for (int frame = frames - static_cast<int>(std::min(1.0 * frames, 12 / fading + 1)); frame < frames; ++frame) {
    gathered = std::move(
        gpu::step_whitecaps(compute_, step_, motion_.slopes(motion_.displacement(frame)).strain, gathered)[0]);
  }
  const auto all_loops = static_cast<float>(-1 / std::expm1(-std::max(fading, 1e-9) * frames));
  before_first_ = generate(side, side, [&](int x, int y) { return gathered(x, y) * all_loops; });
}

Plane Whitecaps::next(int frame, const Plane& strain) {
  if (before_first_.empty()) compute_.without_comparing([&] { lead_in(); });
  Image after = gpu::step_whitecaps(compute_, step_, strain, frame == 0 ? before_first_ : gathered_);
  gathered_ = std::move(after[0]);
  return std::move(after[1]);
}

}  // namespace riffle
