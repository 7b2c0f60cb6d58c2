#include "preview/sea_scene.hpp"

#include <bit>

#include "core/parallel.hpp"
#include "preview/patterns.hpp"

namespace riffle::preview {
namespace {

using Texel = SeaSurface::Texel;

/// As plain floats, which the compiler blends as vectors.
constexpr auto blend = [](const Texel& a, const Texel& b, float t) {
  using Floats = std::array<float, sizeof(Texel) / sizeof(float)>;
  auto result = std::bit_cast<Floats>(a);
  const auto other = std::bit_cast<Floats>(b);
  for (std::size_t at = 0; at < result.size(); ++at) result[at] = mix(result[at], other[at], t);
  return std::bit_cast<Texel>(result);
};
constexpr auto blend_floats = [](float a, float b, float t) { return mix(a, b, t); };

/// Bilinear, at `at` tiles.
template <class T, class Blend>
T sample_tile(const Grid<T>& tile, Vec2 at, const Blend& between) {
  const int side = tile.width();
  const auto split = [&](float tiles) {
    const float texels = (tiles - static_cast<float>(floor_to_int(tiles))) * static_cast<float>(side) + 0.5F;
    const int high = static_cast<int>(texels);
    return std::tuple(high == 0 ? side - 1 : high - 1, high >= side ? 0 : high, texels - static_cast<float>(high));
  };
  const auto [west, east, across] = split(at.x);
  const auto [south, north, up] = split(at.y);
  return between(between(tile(west, south), tile(east, south), across),
                 between(tile(west, north), tile(east, north), across), up);
}

Camera place_camera(const SeaViewSettings& settings, float size, float crest) {
  const Vec2 forward{static_cast<float>(std::cos(radians(settings.direction))),
                     static_cast<float>(std::sin(radians(settings.direction)))};
  const auto height =
      static_cast<float>(std::max<double>(settings.eye_height.value_or(std::max(0.1F * size, 3 * crest)), 1.5 * crest));
  const auto dip = static_cast<float>(std::tan(radians(settings.pitch)));
  // The middle of the picture is the middle of a tile.
  const Vec2 eye = Vec2{0.5F, 0.5F} * size - forward * (height / dip);
  return {{eye.x, eye.y, height}, forward, dip, 0};
}

Vec3 sun_for(const Camera& camera) {
  const Vec2 level = camera.forward * 0.8F + Vec2{camera.forward.y, -camera.forward.x} * 0.42F;
  return normalized({level.x, level.y, 0.62F});
}

}  // namespace

void SeaViewSettings::describe(Fields& fields) {
  fields.add("eye_height", eye_height, "By default it suits the tile. It stays clear of the waves.")
      .unit("m")
      .within(0.01, 1e5);
  fields.add("pitch", pitch, "How far the camera looks down.").unit("°").within(3, 60);
  fields.add("direction", direction, "Where it faces, counter-clockwise from east.").unit("°").within(-360, 360);
  fields.add("surroundings", surroundings, "What the water mirrors.");
  fields.add("colour", colour, "Of the water's depths, in linear light.").within(0, 1);
}

SeaSurface::SeaSurface(const Image& displacement, const Image& normal, const Plane& foam) {
  levels_.push_back(generate(foam.width(), foam.height(), [&](int x, int y) {
    return Texel{{displacement[0](x, y), displacement[1](x, y), displacement[2](x, y)},
                 Vec2{normal[0](x, y), normal[1](x, y)} * (1 / std::max(normal[2](x, y), 0.3F)),
                 foam(x, y)};
  }));
  while (levels_.back().width() > 1) {
    const Grid<Texel>& fine = levels_.back();
    const int side = fine.width() / 2;
    Grid<Texel> coarse = generate(side, side, [&](int x, int y) {
      return sample_tile(
          fine, Vec2{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} * (1.0F / static_cast<float>(side)),
          blend);
    });
    levels_.push_back(std::move(coarse));
  }
}

Texel SeaSurface::sample(Vec2 at, float level) const {
  if (level <= 0) return sample_tile(levels_[0], at, blend);
  const auto finer = static_cast<std::size_t>(level);
  if (finer + 1 >= levels_.size()) return levels_.back()(0, 0);
  return blend(sample_tile(levels_[finer], at, blend), sample_tile(levels_[finer + 1], at, blend),
               level - static_cast<float>(finer));
}

SeaScene::SeaScene(const SeaViewSettings& settings, double tile_size, float crest)
    : surroundings_(settings.surroundings),
      water_{static_cast<float>(settings.colour[0]), static_cast<float>(settings.colour[1]),
             static_cast<float>(settings.colour[2])},
      size_(static_cast<float>(tile_size)),
      crest_(crest + 1e-6F),
      camera_(place_camera(settings, size_, crest)),
      daylight_(sun_for(camera_)),
      lace_(make_lace()) {}

Colour SeaScene::environment(Vec3 direction) const {
  const Colour sky = daylight_.sky(direction);
  if (surroundings_ == Surroundings::overcast)
    return Colour{0.82F, 0.92F, 1} *
           (0.42F / (0.75F + sky.x) * (1 - 0.5F * std::max(direction.z, 0.0F)) + 0.06F * sky.x);
  if (surroundings_ == Surroundings::open) return sky;
  // Trees stand on the far shore, low where the horizon is in view.
  const float bearing = direction.x * camera_.forward.y - direction.y * camera_.forward.x;
  const float tall = 0.03F + 0.85F * std::max(camera_.dip - 0.2F, 0.0F);
  const auto leaves = [&](float scale) {
    return sample_tile(lace_, Vec2{bearing, direction.z} * (scale / tall), blend_floats);
  };
  const float skyline = tall * (1 + 0.35F * std::sin(5 * bearing + 1) + 0.13F * leaves(0.1F));
  const Colour trees = mix(Colour{0.03F, 0.055F, 0.025F} * (1 + 0.3F * leaves(0.23F)), Daylight::haze, 0.005F / tall);
  return mix(trees, sky * 1.5F, smoothstep(0.94F * skyline, 1.06F * skyline, direction.z));
}

Vec2 SeaScene::ripples_at(const SeaSurface& surface, Vec2 at, float level) const {
  // Smaller, turned copies stand for the ripples that a game's next cascades would add.
  const auto ripples = [&](float scale, float doublings) {
    const float seen = smoothstep(3, 1, level + doublings);
    if (seen == 0) return Vec2{};
    return surface
               .sample(Vec2{0.8F * at.x - 0.6F * at.y, 0.6F * at.x + 0.8F * at.y} * scale,
                       std::round(level + doublings))
               .slope *
           seen;
  };
  const Vec2 small = ripples(3.7F, 1.9F) + ripples(11.3F, 3.5F) * 0.7F;
  return Vec2{0.8F * small.x + 0.6F * small.y, 0.8F * small.y - 0.6F * small.x} * roughness();
}

SeaScene::Glance SeaScene::glance_at(const Texel& here, Vec2 position, float level) const {
  const Vec3 normal = normalized({here.slope.x, here.slope.y, 1});
  const Vec3 sight = normalized(Vec3{position.x, position.y, here.displacement.z} - camera_.eye);
  // Waves too small to see still tilt towards the eye, and mirror higher sky than a flat sea would.
  const float unseen = roughness() * 0.035F * std::clamp(level + 1.5F, 0.0F, 7.0F);
  const float facing = std::max(-dot(sight, normal), 0.0F) + unseen;
  const Vec3 reflected = sight + normal * (2 * facing);
  return {normal, sight, normalized({reflected.x, reflected.y, std::abs(reflected.z)}), facing, unseen};
}

Spot SeaScene::shade(const Texel& here, const Glance& glance, Vec2 position, float level) const {
  const auto [normal, sight, reflected, facing, unseen] = glance;
  const float sunshine = surroundings_ == Surroundings::overcast ? 0 : 1;
  const float glitter = surroundings_ == Surroundings::open ? 0.22F : 0;
  const Colour mirrored = environment(reflected) + daylight_.glint(reflected, 0.03F + 0.5F * unseen) * glitter;

  const Colour light = daylight_.diffuse(normal, 0.25F + 0.6F * sunshine, 1);
  const float glow = square(saturate(0.25F + 0.75F * here.displacement.z / crest_)) *
                     saturate(0.4F - 3 * dot(here.slope, camera_.forward));
  const Colour body =
      (water_ + Colour{0.3F, 1.5F, 1.3F} * (water_.y * glow) + Colour{0.04F, 0.11F, 0.11F} * here.foam) * light * 1.5F;
  Colour colour = mix(body, mirrored, fresnel(facing));
  if (here.foam > 0.01F) {
    const auto lace = [&](float scale, float fades_at) {
      return sample_tile(lace_, position * (1 / size_) * scale, blend_floats) *
             smoothstep(fades_at + 2.5F, fades_at, level);
    };
    colour = mix(colour, light * (1.45F - 0.45F * sunshine),
                 whiteness(0.8F * lace(7, 0) + 0.6F * lace(19, -1.2F), 0.85F * here.foam));
  }
  const float away = length(position - Vec2{camera_.eye.x, camera_.eye.y}) / camera_.eye.z;
  const float haze = away / (away + (surroundings_ == Surroundings::overcast ? 90.0F : 900.0F));
  return {mix(colour, environment({sight.x, sight.y, 0.004F}), haze), here.displacement.z,
          dot(Vec2{here.displacement.x, here.displacement.y}, camera_.forward)};
}

// Each step waits for the one before, so a whole row takes it at once, and the processor overlaps the points.
[[gnu::flatten]] void SeaScene::shade_row(const SeaSurface& surface, const View& view, int row, Spot* spots) const {
  const float footprint = std::sqrt(view.column_spacing(row) * view.row_spacing(row));
  const float level = std::log2(footprint / size_ * static_cast<float>(surface.side()));
  const float coarser = std::ceil(level + 1);
  const auto for_each_point = [&](const auto& step) {
    for (int column = 0; column < view.columns(); ++column) step(column, view.position(column, row));
  };
  std::vector<Vec2> sources(view.columns());
  std::vector<Texel> texels(view.columns());
  std::vector<Glance> glances(view.columns());
  // The view keeps each point in its column, so the water that arrives there from the side is looked up.
  for_each_point([&](int at, Vec2 position) {
    const Vec3 first = surface.sample(position * (1 / size_), coarser).displacement;
    sources[at] = position * (1 / size_) - view.right() * (dot(Vec2{first.x, first.y}, view.right()) / size_);
  });
  for_each_point([&](int at, Vec2 /*position*/) { texels[at] = surface.sample(sources[at], level); });
  for_each_point([&](int at, Vec2 position) {
    texels[at].slope = texels[at].slope + ripples_at(surface, position * (1 / size_), level);
  });
  for_each_point([&](int at, Vec2 position) { glances[at] = glance_at(texels[at], position, level); });
  for_each_point([&](int at, Vec2 position) { spots[at] = shade(texels[at], glances[at], position, level); });
}

Picture SeaScene::render(const SeaSurface& surface, int width, int height) const {
  const View view(camera_, width, height);
  Grid<Spot> spots(view.columns(), view.rows(), 0, Start::unset);
  parallel_for(view.rows(), [&](int row) { shade_row(surface, view, row, spots.row(row)); });
  return view.draw(spots, [&](Vec3 sight) { return environment(sight); });
}

}  // namespace riffle::preview
