#include "rain/splash_sprite.hpp"

#include <utility>

#include "core/parallel.hpp"

namespace riffle::rain {
namespace {

constexpr float wall_density = 0.3F;   // optical depth, face on
constexpr float motion_margin = 1.5F;  // texels

struct Texel {
  float wall;  // optical depth
  Vec3 wall_normal;
  float cover;  // by beads
  float nearest;
  Vec3 bead_normal;
  Vec2 motion;
  float motion_weight;
};

class Canvas {
 public:
  explicit Canvas(const Framing& framing)
      : texels_(framing.resolution, framing.resolution),
        side_(static_cast<float>(framing.resolution)),
        scale_(side_ / framing.size),
        up_{0, std::sin(framing.elevation), std::cos(framing.elevation)},
        facing_{0, -up_.z, up_.y} {}

  /// Dense points whose weight is the wall's area, so that it thickens where it is seen edge on.
  void draw_wall(const Splash& splash, float time, float next_time) {
    const int ribs = 8 + static_cast<int>(14 * splash.crown_radius() * scale_);
    const int rows = 4 + static_cast<int>(2 * (splash.crown_height() + splash.crown_radius() / 2) * scale_);
    Rib rib = splash.rib(0, time);
    if (rib.top.z <= 0) return;
    const float standing = saturate(4 * rib.top.z / splash.crown_height());
    for (int index = 1; index <= ribs; ++index) {
      const float turn = static_cast<float>(index) / static_cast<float>(ribs);
      const Rib previous = std::exchange(rib, splash.rib(turn, time));
      const Rib later = splash.rib(turn, next_time);
      for (int row = 0; row < rows; ++row) {
        const float share = static_cast<float>(row) / static_cast<float>(rows);
        const Vec3 point = place(rib.at(share));
        Vec3 patch =
            cross(point - place(previous.at(share)), place(rib.at(share + 1 / static_cast<float>(rows))) - point);
        const float depth = wall_density * length(patch) * standing * smoothstep(0, 0.15F, share);
        // The near wall's shape shows more than the far one's.
        patch = patch * (patch.z > 0 ? 4.0F : -1.0F);
        const Vec3 motion = next_time > time ? place(later.at(share)) - point : Vec3{};
        Bilinear(texels_.width(), texels_.height(), point.x, point.y).each([&](int x, int y, float weight) {
          texels_(x, y).wall += depth * weight;
          texels_(x, y).wall_normal = texels_(x, y).wall_normal + patch * weight;
          add_motion(x, y, motion, depth * weight);
        });
      }
    }
  }

  void draw_bead(const Bead& bead) {
    if (bead.radius <= 0) return;
    const Vec3 centre = place(bead.centre);
    // One too small for a texel is drawn larger and fainter.
    const float radius = std::max(bead.radius * scale_, 0.6F);
    const float strength = square(bead.radius * scale_ / radius);
    within(centre, centre, radius + 0.5F, [&](int x, int y, Vec2 offset) {
      const Vec2 flat = offset * (1 / std::max(radius, length(offset)));
      const Vec3 normal{flat.x, flat.y, std::sqrt(std::max(1 - dot(flat, flat), 0.02F))};
      const float above_water = bead.centre.z * scale_ + radius * (normal.y * up_.z + normal.z * facing_.z);
      const float cover = strength * saturate(radius + 0.5F - length(offset)) * saturate(above_water);
      if (cover <= 0) return;
      // Beads nearly as near as the nearest share in the normal, so that a string of them is one smooth thread.
      Texel& texel = texels_(x, y);
      const float depth = centre.z + radius * normal.z;
      const float nearest = texel.cover > 0 ? std::max(texel.nearest, depth) : depth;
      const auto share = [&](float own) { return std::exp(4 * std::min(own - nearest, 0.0F) / radius); };
      texel.bead_normal = texel.bead_normal * share(texel.nearest) + normal * (cover * share(depth));
      texel.nearest = nearest;
      texel.cover = std::max(texel.cover, cover);
    });
  }

  /// Anywhere on its path, a shader then finds the bead in both frames.
  void draw_path(const Bead& from, const Bead& to) {
    const float radius = std::max(from.radius, to.radius) * scale_;
    if (radius <= 0 || std::max(from.centre.z, to.centre.z) < 0) return;
    const Vec3 start = place(from.centre);
    const Vec3 motion = place(to.centre) - start;
    const Vec2 way{motion.x, motion.y};
    within(start, start + motion, radius + motion_margin + 1, [&](int x, int y, Vec2 offset) {
      const float gap = length(offset - way * saturate(dot(offset, way) / (dot(way, way) + 1e-9F)));
      add_motion(x, y, motion, square(saturate((radius + motion_margin + 1 - gap) / 2)) * radius / (1 + length(way)));
    });
  }

  [[nodiscard]] Image finish(float fade) const {
    Image image = make_image(texels_.width(), texels_.height(), sprite::channels);
    for_each_cell(texels_.width(), texels_.height(), [&](int x, int y) {
      const Texel& texel = texels_(x, y);
      if (texel.cover == 0 && texel.wall == 0 && texel.motion_weight == 0) {
        image[sprite::facing](x, y) = 1;
        return;
      }
      const int inset = std::min({x, y, texels_.width() - 1 - x, texels_.height() - 1 - y});
      const float wall = texel.wall > 0 ? (1 - std::exp(-texel.wall)) * (1 - texel.cover) : 0;
      const Vec3 normal = normalized(normalized(texel.bead_normal) * texel.cover +
                                     normalized(texel.wall_normal) * wall + Vec3{0, 0, 1e-3F});
      const Vec2 motion = texel.motion * (1 / (side_ * (texel.motion_weight + 1e-4F)));
      const float opacity = (texel.cover + wall) * fade * smoothstep(0, 0.08F * side_, static_cast<float>(inset));
      for (int channel = 0; const float value : {opacity, normal.x, normal.y, normal.z, motion.x, -motion.y})
        image[channel++](x, y) = value;
    });
    return image;
  }

 private:
  /// Texels right and up, with centres at whole numbers, and towards the camera.
  [[nodiscard]] Vec3 place(Vec3 point) const {
    return Vec3{point.x, dot(point, up_), dot(point, facing_)} * scale_ +
           Vec3{side_ / 2 - 0.5F, side_ * Framing::anchor - 0.5F, 0};
  }

  /// Calls `visit(x, y, offset from a)` for the texels in a box around two points.
  template <class Visit>
  void within(Vec3 a, Vec3 b, float margin, const Visit& visit) {
    const auto cell = [&](float at) { return static_cast<int>(std::clamp(at + 1, 0.0F, side_)); };
    for (int y = cell(std::min(a.y, b.y) - margin); y < cell(std::max(a.y, b.y) + margin); ++y) {
      for (int x = cell(std::min(a.x, b.x) - margin); x < cell(std::max(a.x, b.x) + margin); ++x)
        visit(x, y, Vec2{static_cast<float>(x) - a.x, static_cast<float>(y) - a.y});
    }
  }

  void add_motion(int x, int y, Vec3 motion, float weight) {
    texels_(x, y).motion = texels_(x, y).motion + Vec2{motion.x, motion.y} * weight;
    texels_(x, y).motion_weight += weight;
  }

  Grid<Texel> texels_;
  float side_;
  float scale_;  // texels to a metre
  Vec3 up_;
  Vec3 facing_;
};

}  // namespace

float fitting_size(const Splash& splash) {
  return std::max(4 * splash.crown_radius(), 1.7F * std::max(1.5F * splash.crown_height(), splash.jet_height()));
}

Image draw_splash(const Splash& splash, const Framing& framing, float time, float next_time) {
  Canvas canvas(framing);
  canvas.draw_wall(splash, time, next_time);
  const std::vector<Bead> beads = splash.beads(time);
  const std::vector<Bead> later = splash.beads(next_time);
  for (std::size_t index = 0; index < beads.size(); ++index) {
    canvas.draw_bead(beads[index]);
    if (next_time > time) canvas.draw_path(beads[index], later[index]);
  }
  return canvas.finish(smoothstep(1, 0.8F, time / framing.seconds));
}

Image blend_sprites(const Image& first, const Image& second, float blend) {
  const int side = first[0].width();
  Image image = make_image(side, side, sprite::motion_right);
  for_each_cell(side, side, [&](int x, int y) {
    const Vec2 motion =
        Vec2{first[sprite::motion_right](x, y), -first[sprite::motion_down](x, y)} * static_cast<float>(side);
    const auto moved = [&](float share) {
      return Bilinear(side, side, static_cast<float>(x) + motion.x * share, static_cast<float>(y) + motion.y * share);
    };
    const Bilinear before = moved(-blend);
    const Bilinear after = moved(1 - blend);
    const float early = before(first[sprite::opacity]) * (1 - blend);
    const float late = after(second[sprite::opacity]) * blend;
    const auto part = [&](int channel) { return before(first[channel]) * early + after(second[channel]) * late; };
    const Vec3 normal = normalized({part(sprite::right), part(sprite::up), part(sprite::facing) + 0.01F});
    for (int channel = 0; const float value : {early + late, normal.x, normal.y, normal.z})
      image[channel++](x, y) = value;
  });
  return image;
}

}  // namespace riffle::rain
