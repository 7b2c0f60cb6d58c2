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
    Vec2 unused = {};  // so that a texel is two vectors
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
  /// How the eye meets the water at a point.
  struct Glance {
    Vec3 normal, sight, reflected;
    float facing;
    float unseen;  // the tilt of waves too small to see
  };

  [[nodiscard]] float roughness() const { return surroundings_ == Surroundings::wooded ? 0.2F : 0.6F; }
  [[nodiscard]] Colour environment(Vec3 direction) const;
  [[nodiscard]] Vec2 ripples_at(const SeaSurface& surface, Vec2 at, float level) const;
  [[nodiscard]] Glance glance_at(const SeaSurface::Texel& here, Vec2 position, float level) const;
  [[nodiscard]] Spot shade(const SeaSurface::Texel& here, const Glance& glance, Vec2 position, float level) const;
  void shade_row(const SeaSurface& surface, const View& view, int row, Spot* spots) const;

  Surroundings surroundings_;
  Colour water_;
  float size_;
  float crest_;
  Camera camera_;
  Daylight daylight_;
  Plane lace_;
};

}  // namespace riffle::preview
