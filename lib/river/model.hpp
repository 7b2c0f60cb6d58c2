#pragma once

#include "core/parallel.hpp"
#include "river/river_waves.hpp"

namespace riffle::river {

/// A solved river with all that moves its surface. Parts that no output needs stay empty.
struct Model {
  Water water;
  Plane foam;
  Plane mask;
  Image amplitude;
  Image modulation;
  std::vector<RiverOctave> octaves;
  Loop loop;

  /// Each octave's tile at `phase` of the loop.
  [[nodiscard]] std::vector<Image> tiles(int resolution, float phase) const {
    std::vector<Image> images(octaves.size());
    parallel_for(static_cast<int>(images.size()), [&](int index) {
      images[index] = make_image(resolution, resolution, 3);
      octaves[index].tile.add_to(images[index], phase);
    });
    return images;
  }
};

}  // namespace riffle::river
