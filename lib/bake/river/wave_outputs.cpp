#include "bake/river/wave_outputs.hpp"

#include <nlohmann/json.hpp>

#include "bake/target.hpp"
#include "core/parallel.hpp"
#include "gpu/river_stages.hpp"
#include "gpu/surface_stages.hpp"
#include "gpu/wave_stages.hpp"

namespace riffle {
namespace {

using surface::patch_cells;

std::vector<Image> make_tiles(Compute& compute, const river::Model& model, int resolution, int frame) {
  std::vector<Image> tiles(model.octaves.size());
  parallel_for(static_cast<int>(tiles.size()), [&](int index) {
    tiles[index] = gpu::splat_particles(compute, {&model.octaves[index].tile, 1}, resolution, model.loop.phase(frame));
  });
  return tiles;
}

/// The most that one octave can move a vertex at full weight, in any frame.
struct Reach {
  Range up{0, 0};
  float sideways = 0;
};

std::vector<Reach> measure_reach(const river::Model& model, int resolution) {
  std::vector<Reach> reach(model.octaves.size());
  for (int frame = 0; frame < model.loop.frames; ++frame) {
    const std::vector<Image> tiles = model.tiles(resolution, model.loop.phase(frame));
    for (std::size_t index = 0; index < tiles.size(); ++index) {
      // Two phases at equal weight, both at a peak, add up to √2 of it. The rest is room for rounding in the files.
      const float blend = 1.02F * (model.octaves[index].scroll == 0 ? 1 : std::numbers::sqrt2_v<float>);
      const Range up = range_of(tiles[index][2]);
      const float sideways = range_of(tiles[index][0]).with(range_of(tiles[index][1])).magnitude();
      reach[index] = {reach[index].up.with({blend * up.low, blend * up.high}),
                      std::max(reach[index].sideways, blend * sideways)};
    }
  }
  return reach;
}

/// A vertex lies between texels, so the ring of texels around the leaf counts too.
surface::LeafBounds bound_leaf(const river::Model& model, const std::vector<Reach>& reach, int leaf_x, int leaf_y) {
  const Placement& place = model.water.place;
  surface::LeafBounds bounds{false, 3e38F, -3e38F, 0};
  for (int y = std::max(leaf_y * patch_cells - 1, 0); y < std::min((leaf_y + 1) * patch_cells + 1, place.height); ++y) {
    for (int x = std::max(leaf_x * patch_cells - 1, 0); x < std::min((leaf_x + 1) * patch_cells + 1, place.width);
         ++x) {
      constexpr float height_rounding = 1e-3F;
      float lowest = model.water.height(x, y) - height_rounding;
      float highest = model.water.height(x, y) + height_rounding;
      float sideways = 0;
      for (std::size_t index = 0; model.water.depth(x, y) > 0 && index < reach.size(); ++index) {
        lowest += model.amplitude[index](x, y) * reach[index].up.low;
        highest += model.amplitude[index](x, y) * reach[index].up.high;
        sideways += model.amplitude[index](x, y) * reach[index].sideways;
      }
      const bool is_own = x / patch_cells == leaf_x && y / patch_cells == leaf_y;
      bounds = {bounds.has_water || (is_own && model.mask(x, y) > 0), std::min(bounds.lowest, lowest),
                std::max(bounds.highest, highest), std::max(bounds.sideways, sideways)};
    }
  }
  return bounds;
}

}  // namespace

void WaveOutputSettings::describe(Fields& fields) {
  fields.add("cusps", cusps, "Which crests are listed.");
  fields.add("patches", patches, "The CDLOD quadtree.");
  fields.add("mesh", mesh, "The static mesh.");
  fields.add("interactions", interactions, "Keyframed splashes, bodies and boats.");
}

void plan_wave_outputs(Plan& plan, const WaveOutputSettings& settings, const Loop& loop) {
  plan.files.insert(plan.files.begin(),
                    {plan_cusps(settings.cusps, loop), plan_patches(plan.grid), plan_mesh(settings.mesh, plan.grid)});
  plan_interactions(plan, settings.interactions, loop, false);
}

void write_wave_outputs(Context& context, const river::Model& model, const CommonSettings& common,
                        const WaveOutputSettings& settings, double datum) {
  Sink& sink = context.sink;
  const int resolution = common.resolution;
  const double cell_size = model.water.place.cell_size;
  for (const river::RiverOctave& octave : model.octaves) {
    context.details["octaves"].push_back({{"size", octave.wave.size},
                                          {"wavelength", rounded(octave.wave.wavelength())},
                                          {"amplitude", rounded(octave.wave.amplitude)},
                                          {"speed", rounded(octave.wave.speed)},
                                          {"sharpness", octave.wave.sharpness},
                                          {"scroll", octave.scroll},
                                          {"period", model.loop.seconds / octave.cycles},
                                          {"band_limit", rounded(octave.wave.band_limit(cell_size))}});
  }

  sink.write_frames({"waves"}, [&](int frame) {
    Image layers;
    for (Image& tile : make_tiles(context.compute, model, resolution, frame))
      std::ranges::move(tile, std::back_inserter(layers));
    return Sink::frame_of(std::move(layers));
  });

  gpu::RiverSurface surface(context.compute, model);
  const auto displace = [&](int frame) {
    return surface.displace(make_tiles(context.compute, model, resolution, frame), frame);
  };
  const KeyedInteractions interactions(settings.interactions, model.water.place, &model.water.height, datum,
                                       model.loop);
  CuspList cusps(settings.cusps, model.water.place, datum, model.loop);
  cusps.write_with(sink, {"displacement", "normal", "strain"}, [&](int frame) {
    Image displacement = interactions.disturb(context.compute, displace(frame), frame);
    waves::Derivatives slopes;
    if (sink.wants_any({"normal", "strain", "cusps"})) {
      slopes = gpu::differentiate(context.compute, displacement, &model.water.height, static_cast<float>(cell_size),
                                  Border::clamp);
    }
    if (sink.wants("cusps")) cusps.add(frame, displacement, &model.water.height, slopes.strain, Border::clamp);
    return Sink::frame_of(std::move(displacement), std::move(slopes.normal), image_of(std::move(slopes.strain)));
  });

  if (sink.wants("patches")) {
    const std::vector<Reach> reach = measure_reach(model, resolution);
    const Placement& place = model.water.place;
    Grid<surface::LeafBounds> leaves =
        generate(divide_up(place.width, patch_cells), divide_up(place.height, patch_cells),
                 [&](int x, int y) { return bound_leaf(model, reach, x, y); });
    interactions.widen(leaves);
    const surface::PatchTree tree =
        write_patches(sink, settings.patches, place, datum, [&](int x, int y) { return leaves(x, y); });
    interactions.write_lists(sink, tree);
    if (context.compute.mode() == Compute::Mode::compare)
      gpu::compare_surface(context.compute, tree, displace(0), &model.water.height);
  }
  if (sink.wants("mesh")) write_mesh(sink, settings.mesh, model, datum, rules_of(common.target).space);
}

}  // namespace riffle
