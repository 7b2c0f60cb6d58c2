#include "bake/river/job.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bake/river/line_up.hpp"
#include "bake/river/paint.hpp"
#include "bake/river/preview.hpp"
#include "bake/river/site.hpp"
#include "bake/river/volume_output.hpp"
#include "bake/river/wave_outputs.hpp"
#include "bake/target.hpp"
#include "core/fail.hpp"
#include "gpu/river_stages.hpp"
#include "river/conserve.hpp"
#include "river/control_maps.hpp"
#include "river/steering.hpp"

namespace riffle {
namespace {

constexpr auto river_outputs = std::to_array<OutputName>({
    {"flow", true, true, "The velocity east and north, carried on under the banks."},
    {"height", true, true, "The elevation of the surface without waves, carried on under the banks."},
    {"depth", true, true, "0 where dry."},
    {"foam", true, true, "The share of the surface under foam."},
    {"mask", true, true, "1 in the water, ½ at the shoreline and 0 on land."},
    {"amplitude", true, true, "Each octave's weight, one to a channel."},
    {"modulation", true, true, "The local share of sharpness, and the phase noise."},
    {"waves", true, true, "The looping tile of each octave, for advection at run time."},
    {"displacement", false, true, "The advected sum of the octaves above `height`: east, north, up."},
    {"normal", false, true, "Of the displaced surface."},
    {"strain", false, true, "0 at rest, and 1 or more at a fold."},
    {"terrain", false, true,
     "The elevation of the ground, without obstacles. Splines carve it, and write it by default."},
    {"bed", false, true, "The same with the obstacles that stand on it."},
    {"cusps", false, false, "The sharpest crests of each frame as points, for spawning spray."},
    {"patches", true, false, "The sparse CDLOD quadtree, as JSON and binary."},
    {"mesh", false, false, "The surface at rest as one glTF mesh with UVs and flow, for engines without CDLOD."},
    {"volume", false, false, "The water at rest as an OpenVDB level set and velocity grid."},
    {"preview", true, false, "A lit picture, a looping animation and a map of flow lines."},
});

enum Stream { particle_stream, foam_stream, phase_stream };

void require_real_speeds(const river::Sheet& sheet) {
  constexpr float fastest = 1000;  // m/s
  for (const Plane& plane : sheet.flow) {
    const auto [low, high] = range_of(plane);
    if (std::max(-low, high) <= fastest) continue;
    fail_input(
        "the flow reaches {:.3g} m/s, and the limit is {}; check discharges against widths, and the range of any paint",
        std::max(-low, high), fastest);
  }
}

class RiverJob final : public Job {
 public:
  RiverJob() : Job({"river", river_outputs, 64}) {}

  Plan prepare() override {
    site_.emplace(site_settings_, boundary_, draft, inputs, notes);
    paint_ = Paint(layers_, site_->full_map_grid(), site_->datum(), inputs);
    model_.loop = common.loop.resolve(4, draft ? 4 : 16);
    common.loop = {model_.loop.seconds, model_.loop.frames};
    model_.octaves = make_octaves(waves_, site_->discharge(), model_.loop.seconds, random(particle_stream));
    frames_stand_alone = true;
    const Placement& grid = site_->map_grid();
    const bool is_precomposed = common.wants("displacement") || common.wants("normal") || common.wants("strain");
    if (const river::RiverOctave& coarsest = model_.octaves.front();
        is_precomposed && coarsest.wave.band_limit(grid.cell_size) < 1) {
      notes.push_back(
          fmt::format("map cells of {:.3g} m are too coarse for waves {:.3g} m long, so the displacement holds little; "
                      "lower map_cell_size",
                      grid.cell_size, coarsest.wave.wavelength()));
    }

    const auto map = [&](const char* name, std::vector<std::string> channels, const char* unit, Values values,
                         std::optional<Loop> loop = {}) {
      return ImageOutput{name,
                         std::move(channels),
                         unit,
                         values,
                         grid.width,
                         grid.height,
                         Point{grid.width * grid.cell_size, grid.height * grid.cell_size},
                         Border::clamp,
                         loop,
                         1,
                         values == Values::elevation ? site_->datum() : 0};
    };
    const std::vector<std::string> vector{"east", "north", "up"};
    Plan plan{{map("flow", {"east", "north"}, "m/s", Values::signed_about_zero),
               map("height", {"height"}, "m", Values::elevation),
               map("depth", {"depth"}, "m", Values::from_zero),
               map("foam", {"foam"}, "1", Values::zero_to_one),
               map("mask", {"mask"}, "1", Values::zero_to_one),
               map("amplitude", {"octave0", "octave1", "octave2", "octave3"}, "1", Values::zero_to_one),
               map("modulation", {"sharpness", "phase"}, "1", Values::zero_to_one),
               {"waves", vector, "m", Values::signed_about_zero, common.resolution, common.resolution, std::nullopt,
                Border::wrap, model_.loop, static_cast<int>(model_.octaves.size())},
               map("displacement", vector, "m", Values::signed_about_zero, model_.loop),
               map("normal", vector, "1", Values::unit_vector, model_.loop),
               map("terrain", {"height"}, "m", Values::elevation),
               map("bed", {"height"}, "m", Values::elevation),
               map("strain", {"strain"}, "1", Values::signed_about_zero, model_.loop)},
              {plan_volume(volume_, grid), plan_river_preview()},
              grid};
    plan_wave_outputs(plan, wave_outputs_, model_.loop);
    return plan;
  }

  void run(Context& context) override {
    Sink& sink = context.sink;
    if (sink.wants("terrain")) sink.write_still("terrain", without_nodata(site_->ground_on(site_->map_grid())));
    make_water(context);
    const river::Water& water = model_.water;
    const auto paint = [&](PaintedMap map, std::span<Plane> planes) { paint_.apply(map, water.place, planes); };
    const Space space = rules_of(common.target).space;
    context.details["line_up"] = line_up(site_settings_.terrain, space, water.place);
    if (sink.wants("volume")) write_volume(sink, volume_, water, site_->datum(), space);
    if (sink.wants("bed")) sink.write_still("bed", without_nodata(water.bed.clone()));
    sink.mark_water([&] { return painted_mask(); }, {"flow", "height", "depth", "foam", "mask", "amplitude",
                                                     "modulation", "displacement", "normal", "strain"});
    sink.write_still("flow", water.flow);
    sink.write_still("height", water.height);
    sink.write_still("depth", water.depth);
    if (sink.wants_any({"mask", "patches", "mesh"})) model_.mask = painted_mask();
    sink.write_still("mask", model_.mask);

    const bool has_surface = sink.wants_any({"displacement", "normal", "strain", "cusps", "patches", "preview"});
    if (has_surface || sink.wants_any({"foam", "amplitude", "mesh"})) {
      const Plane births = foam_births(water, foam_, random(foam_stream));
      model_.foam = river::foam_cover(gpu::carry_foam(context.compute, river::FoamTransport(water, births, foam_)));
      paint(PaintedMap::foam, {&model_.foam, 1});
    }
    if (has_surface || sink.wants("amplitude")) {
      model_.amplitude = make_amplitude(water, model_.foam, model_.octaves);
      paint(PaintedMap::amplitude, model_.amplitude);
    }
    if (has_surface || sink.wants("modulation")) {
      model_.modulation = make_modulation(water, model_.octaves, random(phase_stream));
      paint(PaintedMap::modulation, model_.modulation);
    }
    sink.write_still("foam", model_.foam);
    sink.write_still("amplitude", model_.amplitude);
    sink.write_still("modulation", model_.modulation);

    write_wave_outputs(context, model_, common, wave_outputs_, site_->datum());
    if (sink.wants("preview")) write_river_preview(context, *site_, model_, preview_);
  }

 protected:
  void describe_own(Fields& fields) override {
    site_settings_.describe(fields);
    boundary_.describe(fields);
    fields
        .add("step_limit", step_limit_,
             "Steps after which a solve that has not settled is an error. By default it suits the grid.")
        .within(1, 1e9);
    fields.add("paint", layers_, "Images that change the maps, in order.").at_most(100);
    steering_.describe(fields);
    fields.add("conserve", conserves_,
               "Whether a painted flow or a base mesh's is made to conserve water and to go round rocks.");
    fields.add("feather", feather_, "The width of the mask's soft edge.")
        .unit("map cells")
        .within(1, 2 * river::shore_reach);
    fields.add("foam", foam_, "How foam is born and fades.");
    fields.add("waves", waves_, "The wave-particle octaves. By default their size suits the discharge.");
    wave_outputs_.describe(fields);
    fields.add("volume", volume_, "The level set and velocity grids.");
    fields.add("preview", preview_, "The preview's camera.");
  }

 private:
  [[nodiscard]] Random random(Stream stream) const { return Random(common.seed).stream(stream); }

  [[nodiscard]] Plane painted_mask() const {
    Plane mask = make_mask(model_.water, feather_);
    paint_.apply(PaintedMap::mask, model_.water.place, {&mask, 1});
    return mask;
  }

  void make_water(Context& context) {
    const Placement& grid = site_->map_grid();
    river::Sheet sheet = site_->is_solved() ? solve(context) : river::Sheet();
    Plane bed = site_->bed_on(grid);
    if (!site_->is_solved()) sheet = site_->take_water(bed);
    if (sheet.place != grid) sheet = move_sheet(std::move(sheet), grid, bed);
    paint_.apply(sheet, bed);
    if (conserves_ && (paint_.has(PaintedMap::flow) || site_settings_.base_mesh)) conserve(sheet);
    steering_.apply(sheet, notes);
    require_real_speeds(sheet);
    model_.water = map_water(std::move(sheet), std::move(bed));
    context.details["report"]["obstacles_too_small"] = site_->too_small();
  }

  river::Sheet solve(Context& context) {
    const river::Solution solution = site_->solve(context, step_limit_);
    const river::Balance& balance = solution.balance;
    Json& report = context.details["report"];
    report = {{"converged", true}, {"inflow", rounded(balance.inflow)}, {"outflow", rounded(balance.outflow)}};
    for (std::size_t side = 0; side < river::sides.size(); ++side) {
      report["edges"][std::string(river::side_names[side])] = rounded(balance.by_side[side]);
    }
    report.update({{"drained", rounded(balance.drained)},
                   {"residual", rounded(solution.residual, 2)},
                   {"grids", solution.grids},
                   {"steps", solution.steps},
                   {"simulated_seconds", rounded(solution.seconds, 4)}});
    return sheet_of(site_->problem(), solution.flow);
  }

  SiteSettings site_settings_;
  river::Boundary boundary_;
  std::optional<int> step_limit_;
  std::vector<PaintLayer> layers_;
  river::Steering steering_;
  bool conserves_ = true;
  double feather_ = 3;
  river::FoamSettings foam_;
  river::WaveSettings waves_;
  WaveOutputSettings wave_outputs_;
  VolumeSettings volume_;
  preview::RiverCameraSettings preview_;

  std::optional<Site> site_;
  Paint paint_;
  river::Model model_;
};

/// Another terrain, or other water, has no use for what the preset placed on its own.
void drop_placed(const Json& own, Json& preset) {
  const Json terrain = own.value("terrain", Json());
  const bool is_elsewhere =
      terrain.contains("path") || own.contains("flip") || own.contains("base_mesh") ||
      (terrain.contains("builtin") && terrain["builtin"] != preset.value("/terrain/builtin"_json_pointer, Json()));
  if (!is_elsewhere) return;
  for (const char* key : {"terrain", "region", "cell_size", "map_cell_size", "sources", "edges", "initial_level",
                          "obstacles", "splines", "guides", "vortices", "preview"}) {
    preset.erase(key);
  }
}

void adapt_preset(const Json& own, Json& preset) {
  drop_placed(own, preset);
  if (own.value("splines", Json()).empty() || own.value("carve", Json()) == false) return;
  Json& outputs = preset["outputs"];
  if (outputs.is_null()) outputs = RiverJob().common.outputs;
  if (std::find(outputs.begin(), outputs.end(), "terrain") == outputs.end()) outputs.push_back("terrain");
}

}  // namespace

Kind river_kind() {
  return {"river", []() -> std::unique_ptr<Job> { return std::make_unique<RiverJob>(); }, adapt_preset};
}

}  // namespace riffle
