#pragma once

#include "preview/daylight.hpp"
#include "preview/view.hpp"
#include "recipe/fields.hpp"

namespace riffle::preview {

enum class Surroundings { open, overcast, wooded };
constexpr std::array<std::string_view, 3> names(Surroundings /*surroundings*/) {
  return {"open", "overcast", "wooded"};
}

struct SeaViewSettings {
  std::optional<double> eye_height;
  double pitch = 11;
  double direction = 155;
  Surroundings surroundings = Surroundings::open;
  std::array<double, 3> colour{0.003, 0.022, 0.042};

  void describe(Fields& fields);
};

/// One frame of a tile, with ever coarser copies for the distance.
class SeaSurface {
 public:
  struct Texel {
    Vec3 displacement;
    Vec2 slope;
    float foam;
  };

  SeaSurface(const Image& displacement, const Image& normal, const Plane& foam);

  /// At `at` tiles, averaged over about `level` doublings of a texel.
  [[nodiscard]] Texel sample(Vec2 at, float level) const;
  [[nodiscard]] int side() const { return levels_[0].width(); }

 private:
  std::vector<Grid<Texel>> levels_;
};

/// A tile repeated out to the horizon.
class SeaScene {
 public:
  /// `crest` is the height of the highest wave, m.
  SeaScene(const SeaViewSettings& settings, double tile_size, float crest);

  [[nodiscard]] Picture render(const SeaSurface& surface, int width, int height) const;

 private:
  [[nodiscard]] Colour environment(Vec3 direction) const;
  [[nodiscard]] Spot shade(const SeaSurface& surface, const View& view, Vec2 position, float level) const;

  Surroundings surroundings_;
  Colour water_;
  float size_;
  float crest_;
  Camera camera_;
  Daylight daylight_;
  Plane lace_;
};

}  // namespace riffle::preview
