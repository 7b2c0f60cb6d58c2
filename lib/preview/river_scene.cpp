#include "preview/river_scene.hpp"

#include "core/parallel.hpp"
#include "preview/patterns.hpp"

namespace riffle::preview {
namespace {

constexpr float dry = -1e9F;
constexpr int tile_texels = 128;
constexpr float detail_ratio = 2.6F;  // games add a finer copy of the last octave for shading, and so does this

/// exp(−x) for x ≥ 0, closely enough for a picture.
Colour transmitted(Colour x) {
  const auto part = [](float value) { return 1 / (1 + value * (1 + value * (0.48F + 0.235F * value))); };
  return {part(x.x), part(x.y), part(x.z)};
}

}  // namespace

RiverScene::RiverScene(const river::Model& model, const Land& land, const Daylight& daylight, const Plane& lace,
                       View view)
    : model_(model),
      daylight_(daylight),
      lace_(image_of(lace.clone())),
      view_(std::move(view)),
      still_(view_.columns(), view_.rows()),
      position_(make_image(view_.columns(), view_.rows(), 2)),
      flow_(make_image(view_.columns(), view_.rows(), 2)),
      modulation_(make_image(view_.columns(), view_.rows(), 2)),
      weights_(make_image(view_.columns(), view_.rows(), model.octaves.size() + 2)) {
  for_each_cell(view_.columns(), view_.rows(), [&](int column, int row) { sample_point(land, column, row); });
  find_skylines();
}

void RiverScene::sample_point(const Land& land, int column, int row) {
  const river::Water& water = model_.water;
  const Vec2 position = view_.position(column, row);
  const Vec2 cells = position * static_cast<float>(1 / water.place.cell_size) - Vec2{0.5F, 0.5F};
  const Bilinear here(water.place.width, water.place.height, cells.x, cells.y);
  const float blur = (view_.column_spacing(row) + view_.row_spacing(row)) / 2;
  const float shore = here(water.shore);
  const float level = here(water.height);
  const Land::Point point =
      land.at(position, level, smoothstep(-river::shore_reach, -0.4F * river::shore_reach, shore), blur);

  // The map's edge dissolves into haze.
  const float beyond = std::max({-cells.x, -cells.y, cells.x - static_cast<float>(water.place.width),
                                 cells.y - static_cast<float>(water.place.height)});
  const float eye_height = view_.camera().eye.z - view_.camera().floor;
  const float haze = std::max(smoothstep(0, 0.8F * eye_height, beyond * static_cast<float>(water.place.cell_size)),
                              std::min(0.0022F * square(view_.distance(row) / eye_height), 0.06F));
  const bool is_wet = shore > -1.5F * static_cast<float>(water.stencil);
  still_(column, row) = {
      point.colour, point.elevation, is_wet ? level : dry, here(model_.foam), point.sunlit, point.open, 0, haze};
  position_[0](column, row) = position.x;
  position_[1](column, row) = position.y;
  if (!is_wet) return;

  for (int channel = 0; channel < 2; ++channel) {
    flow_[channel](column, row) = here(water.flow[channel]);
    modulation_[channel](column, row) = here(model_.modulation[channel]);
  }
  const std::size_t count = model_.octaves.size();
  for (std::size_t index = 0; index <= count; ++index) {
    const std::size_t octave = std::min(index, count - 1);
    weights_[index](column, row) = here(model_.amplitude[octave]) *
                                   model_.octaves[octave].wave.band_limit(index < count ? blur : blur * detail_ratio);
  }
  weights_[count + 1](column, row) = 1;
}

void RiverScene::find_skylines() {
  const Plane ground = generate(view_.columns(), view_.rows(), [&](int x, int y) { return still_(x, y).ground; });
  parallel_for(view_.rows(), [&](int row) {
    const std::span stills(still_.row(row), view_.columns());
    std::vector<float> levels(stills.size());
    std::vector<float> skylines(stills.size());
    std::ranges::transform(stills, levels.begin(), &Still::level);
    for (int ahead = 2; row + ahead < view_.rows(); ahead += 1 + ahead / 5) {
      const float* far = ground.row(row + ahead);
      const float run = view_.distance(row + ahead) - view_.distance(row);
      for (std::size_t x = 0; x < stills.size(); ++x) skylines[x] = std::max(skylines[x], (far[x] - levels[x]) / run);
    }
    for (std::size_t x = 0; x < stills.size(); ++x) stills[x].skyline = skylines[x];
  });
}

RiverScene::Glance RiverScene::glance_at(const Image& waves, int column, int row) const {
  const Still& still = still_(column, row);
  const auto surface = [&](int i, int j) {
    i = std::clamp(i, 0, view_.columns() - 1);
    j = std::clamp(j, 0, view_.rows() - 1);
    const float level = still_(i, j).level == dry ? still.level : still_(i, j).level;
    return Vec3{position_[0](i, j) + waves[0](i, j), position_[1](i, j) + waves[1](i, j), level + waves[2](i, j)};
  };
  const Vec3 point = surface(column, row);
  Vec3 normal = normalized(
      cross(surface(column + 1, row) - surface(column - 1, row), surface(column, row + 1) - surface(column, row - 1)));
  normal.z = std::abs(normal.z);
  const Vec3 sight = normalized(point - view_.camera().eye);
  const float facing = std::max(-dot(sight, normal), 0.05F);
  return {normal, sight + normal * (2 * facing), facing, point.z};
}

Spot RiverScene::shade(const Image& waves, const Plane& lace, const Glance& glance, int column, int row) const {
  const Still& still = still_(column, row);
  const float depth = depth_at(waves, column, row);
  if (depth <= 0) return {mix(still.land, Daylight::haze, still.haze), still.ground, 0};
  const auto [normal, reflected, facing, elevation] = glance;

  // The bed, shifted by refraction, dappled by the waves above it, and fading into the water's own colour.
  const Vec2 bend = Vec2{normal.x, normal.y} * (-0.3F * std::min(depth, 1.5F));
  const Still& below =
      still_.clamped(column + static_cast<int>(dot(bend, view_.right()) / view_.column_spacing(row)),
                     row + static_cast<int>(dot(bend, view_.camera().forward) / view_.row_spacing(row)));
  const float pattern = lace(column, row);
  const float dapple = 1 + 0.2F * pattern * still.sunlit * smoothstep(0, 0.25F, depth);
  const Colour light = daylight_.diffuse({0, 0, 1}, 0.35F + 0.65F * still.sunlit, 1);
  const Colour clarity = transmitted(Colour{1.3F, 0.8F, 0.92F} * (depth * (1.3F + 0.9F / (facing + 0.5F))));
  const float bubbles = saturate(still.foam * (0.95F + 0.22F * pattern));
  Colour colour = (below.ground < below.level ? below.land : still.land) * clarity * dapple +
                  Colour{0.007F, 0.03F, 0.026F} * light * (grey(1) - clarity);
  colour = mix(colour, Colour{0.12F, 0.25F, 0.22F} * daylight_.diffuse(normal, 0.35F + 0.65F * still.sunlit, 1),
               0.8F * bubbles * smoothstep(0, 0.3F, depth));

  // Low in the sky stand the banks, and the trees that would grow on them.
  const float rise = reflected.z / (length(Vec2{reflected.x, reflected.y}) + 1e-3F);
  const float skyline = std::max(still.skyline, 0.2F);
  const float open_sky = smoothstep(skyline - 0.05F, skyline + 0.08F, rise);
  const Colour mirrored =
      mix(Colour{0.035F, 0.05F, 0.025F},
          daylight_.sky(reflected) * 1.45F + daylight_.glint(reflected, 0.06F) * (0.5F * still.sunlit), open_sky);
  colour = mix(colour, mirrored, fresnel(facing) * smoothstep(0, 0.02F, depth));

  if (const float white = whiteness(pattern, still.foam) * smoothstep(0, 0.03F, depth); white > 0) {
    const Colour froth = daylight_.diffuse(normalized(normal + Vec3{0, 0, 0.4F}), 0.15F + 0.85F * still.sunlit,
                                           0.7F + 0.5F * still.open);
    colour = mix(colour, froth * (0.74F + 0.1F * pattern), white);
  }
  return {mix(colour, Daylight::haze, still.haze), elevation,
          dot({waves[0](column, row), waves[1](column, row)}, view_.camera().forward)};
}

// In two steps, each short enough for the processor to overlap the points.
[[gnu::flatten]] void RiverScene::shade_row(const Image& waves, const Plane& lace, int row, Spot* spots) const {
  std::vector<Glance> glances(view_.columns());
  for (int column = 0; column < view_.columns(); ++column) {
    if (depth_at(waves, column, row) > 0) glances[column] = glance_at(waves, column, row);
  }
  for (int column = 0; column < view_.columns(); ++column)
    spots[column] = shade(waves, lace, glances[column], column, row);
}

Picture RiverScene::render(int frame, int frames) const {
  const Loop loop{model_.loop.seconds, frames};
  const std::vector<Image> tiles = model_.tiles(tile_texels, loop.phase(frame));
  const std::size_t count = tiles.size();
  std::vector<waves::AdvectedLayer> layers;
  for (std::size_t index = 0; index < count; ++index)
    layers.push_back(model_.octaves[index].layer(tiles[index], weights_[index], 1, loop, frame));
  waves::AdvectedLayer detail =
      model_.octaves.back().layer(tiles.back(), weights_[count], 0.8F / detail_ratio, loop, frame);
  detail.size /= detail_ratio;
  layers.push_back(detail);
  const waves::AdvectionPoints points{&position_, 0, &flow_, &modulation_};
  const Image waves = advect(points, layers);

  waves::AdvectedLayer coarse =
      model_.octaves[std::min<std::size_t>(2, count - 1)].layer(lace_, weights_[count + 1], 0.8F, loop, frame);
  coarse.scroll = 1;
  coarse.size = 1.8F * static_cast<float>(model_.octaves[0].wave.wavelength());
  waves::AdvectedLayer fine = coarse;
  fine.size *= 0.37F;
  fine.gain = 0.6F;
  fine.cycle += 0.25F;
  const Image lace = advect(points, std::array{coarse, fine});

  Grid<Spot> spots(view_.columns(), view_.rows(), 0, Start::unset);
  parallel_for(view_.rows(), [&](int row) { shade_row(waves, lace[0], row, spots.row(row)); });
  return view_.draw(spots, [](Vec3 /*sight*/) { return Daylight::haze; });
}

}  // namespace riffle::preview
