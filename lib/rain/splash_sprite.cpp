#include "rain/splash_sprite.hpp"

#include <utility>

#include "core/parallel.hpp"
#include "rain/splash_wall.hpp"

namespace riffle::rain {
namespace {

constexpr float wall_density = 0.3F;   // optical depth, face on
constexpr float motion_margin = 1.5F;  // texels

struct BeadTexel {
  float cover;
  float nearest;
  Vec3 normal;
};

/// To texels right and up, with centres at whole numbers, and towards the camera.
struct Projection {
  explicit Projection(const Framing& framing)
      : side(static_cast<float>(framing.resolution)),
        scale(side / framing.size),
        up{0, std::sin(framing.elevation), std::cos(framing.elevation)},
        facing{0, -up.z, up.y} {}

  Vec3 operator()(Vec3 point) const {
    return Vec3{point.x, dot(point, up), dot(point, facing)} * scale +
           Vec3{side / 2 - 0.5F, side * Framing::anchor - 0.5F, 0};
  }

  float side;
  float scale;  // texels to a metre
  Vec3 up;
  Vec3 facing;
};

class Canvas {
 public:
  explicit Canvas(const Framing& framing)
      : wall_(framing.resolution, framing.resolution, 1),
        beads_(framing.resolution, framing.resolution),
        place_(framing) {}

  void draw_wall(const Splash& splash, float time, float next_time) {
    const int ribs = 8 + static_cast<int>(14 * splash.crown_radius() * place_.scale);
    const int rows = 4 + static_cast<int>(2 * (splash.crown_height() + splash.crown_radius() / 2) * place_.scale);
    const Rib start = splash.rib(0, time);
    if (start.top.z <= 0) return;
    const auto share = [&](int row) { return static_cast<float>(row) / static_cast<float>(rows); };
    std::vector<float> densities(rows);
    for (int row = 0; row < rows; ++row)
      densities[row] =
          wall_density * saturate(4 * start.top.z / splash.crown_height()) * smoothstep(0, 0.15F, share(row));
    RibPoints previous(rows + 1);
    RibPoints rib(rows + 1);
    RibPoints later(rows + 1);
    trace(start, rows, rib);
    for (int index = 1; index <= ribs; ++index) {
      const float turn = static_cast<float>(index) / static_cast<float>(ribs);
      std::swap(previous, rib);
      trace(splash.rib(turn, time), rows, rib);
      if (next_time > time) trace(splash.rib(turn, next_time), rows, later);
      draw_wall_strip(previous, rib, next_time > time ? later : rib, densities, wall_);
    }
  }

  void draw_bead(const Bead& bead) {
    if (bead.radius <= 0) return;
    const Vec3 centre = place_(bead.centre);
    // One too small for a texel is drawn larger and fainter.
    const float radius = std::max(bead.radius * place_.scale, 0.6F);
    const float strength = square(bead.radius * place_.scale / radius);
    within(centre, centre, radius + 0.5F, [&](int x, int y, Vec2 offset) {
      const Vec2 flat = offset * (1 / std::max(radius, length(offset)));
      const Vec3 normal{flat.x, flat.y, std::sqrt(std::max(1 - dot(flat, flat), 0.02F))};
      const float above_water =
          bead.centre.z * place_.scale + radius * (normal.y * place_.up.z + normal.z * place_.facing.z);
      const float cover = strength * saturate(radius + 0.5F - length(offset)) * saturate(above_water);
      if (cover <= 0) return;
      // Beads nearly as near as the nearest share in the normal, so that a string of them is one smooth thread.
      BeadTexel& texel = beads_(x, y);
      const float depth = centre.z + radius * normal.z;
      const float nearest = texel.cover > 0 ? std::max(texel.nearest, depth) : depth;
      const auto share = [&](float own) { return own < nearest ? std::exp(4 * (own - nearest) / radius) : 1; };
      texel.normal = texel.normal * share(texel.nearest) + normal * (cover * share(depth));
      texel.nearest = nearest;
      texel.cover = std::max(texel.cover, cover);
    });
  }

  /// Anywhere on its path, a shader then finds the bead in both frames.
  void draw_path(const Bead& from, const Bead& to) {
    const float radius = std::max(from.radius, to.radius) * place_.scale;
    if (radius <= 0 || std::max(from.centre.z, to.centre.z) < 0) return;
    const Vec3 start = place_(from.centre);
    const Vec3 motion = place_(to.centre) - start;
    const Vec2 way{motion.x, motion.y};
    within(start, start + motion, radius + motion_margin + 1, [&](int x, int y, Vec2 offset) {
      const float gap = length(offset - way * saturate(dot(offset, way) / (dot(way, way) + 1e-9F)));
      const float weight = square(saturate((radius + motion_margin + 1 - gap) / 2)) * radius / (1 + length(way));
      wall_(x, y).motion = wall_(x, y).motion + way * weight;
      wall_(x, y).motion_weight += weight;
    });
  }

  [[nodiscard]] Image finish(float fade) const {
    const int side = wall_.width();
    Image image = make_image(side, side, sprite::channels);
    for (int y = 0; y < side; ++y) {
      std::fill_n(image[sprite::facing].row(y), side, 1.0F);
      for (int x = 0; x < side; ++x) {
        const WallTexel& texel = wall_(x, y);
        const BeadTexel& bead = beads_(x, y);
        if (bead.cover == 0 && texel.motion_weight == 0) continue;
        const int inset = std::min({x, y, side - 1 - x, side - 1 - y});
        const float wall = texel.depth > 0 ? (1 - std::exp(-texel.depth)) * (1 - bead.cover) : 0;
        const Vec3 normal =
            normalized(normalized(bead.normal) * bead.cover + normalized(texel.normal) * wall + Vec3{0, 0, 1e-3F});
        const Vec2 motion = texel.motion * (1 / (place_.side * (texel.motion_weight + 1e-4F)));
        const float opacity =
            (bead.cover + wall) * fade * smoothstep(0, 0.08F * place_.side, static_cast<float>(inset));
        for (int channel = 0; const float value : {opacity, normal.x, normal.y, normal.z, motion.x, -motion.y})
          image[channel++](x, y) = value;
      }
    }
    return image;
  }

 private:
  /// On copies, which cannot alias the columns, so that the compiler works on several rows at once.
  void trace(Rib rib, int rows, RibPoints& points) const {
    float* __restrict x = points.x.data();
    float* __restrict y = points.y.data();
    float* __restrict z = points.z.data();
    const Projection place = place_;
    for (int row = 0; row <= rows; ++row) {
      const Vec3 point = place(rib.at(static_cast<float>(row) / static_cast<float>(rows)));
      x[row] = point.x, y[row] = point.y, z[row] = point.z;
    }
  }

  /// Calls `visit(x, y, offset from a)` for the texels within `margin` of a line, and a few more.
  template <class Visit>
  void within(Vec3 a, Vec3 b, float margin, const Visit& visit) {
    const auto cell = [&](float at) { return static_cast<int>(std::clamp(at + 1, 0.0F, place_.side)); };
    for (int y = cell(std::min(a.y, b.y) - margin); y < cell(std::max(a.y, b.y) + margin); ++y) {
      const auto east_at = [&](float side) {
        return a.y == b.y ? (side < 0 ? a.x : b.x)
                          : mix(a.x, b.x, saturate((static_cast<float>(y) + side - a.y) / (b.y - a.y)));
      };
      const auto [west, east] = std::minmax({east_at(-margin), east_at(margin)});
      for (int x = cell(west - margin); x < cell(east + margin); ++x)
        visit(x, y, Vec2{static_cast<float>(x) - a.x, static_cast<float>(y) - a.y});
    }
  }

  Grid<WallTexel> wall_;
  Grid<BeadTexel> beads_;
  Projection place_;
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
