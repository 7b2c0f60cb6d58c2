#include "bake/river/job.hpp"

#include <nlohmann/json.hpp>

#include "bake/river/preview.hpp"
#include "bake/river/site.hpp"
#include "bake/river/wave_outputs.hpp"
#include "core/fail.hpp"
#include "gpu/river_stages.hpp"
#include "river/control_maps.hpp"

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
    {"terrain", false, true, "The elevation of the ground, as splines carved it, without obstacles."},
    {"bed", false, true, "The same with the obstacles that stand on it."},
    {"cusps", false, false, "The sharpest crests of each frame as points, for spawning spray."},
    {"patches", true, false, "The sparse CDLOD quadtree, as JSON and binary."},
    {"mesh", false, false, "The surface at rest as one glTF mesh with UVs and flow, for engines without CDLOD."},
    {"preview", true, false, "A lit picture, a looping animation and a map of flow lines."},
});

enum Stream { particle_stream, foam_stream, phase_stream };

class RiverJob final : public Job {
 public:
  RiverJob() : Job({"river", river_outputs, 64}) {}

  Plan prepare() override {
    site_.emplace(site_settings_, boundary_, inputs, notes);
    require_water();
    model_.loop = common.loop.resolve(4, 16);
    common.loop = {model_.loop.seconds, model_.loop.frames};
    model_.octaves = make_octaves(waves_, boundary_.discharge(), model_.loop.seconds, random(particle_stream));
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
              {plan_river_preview()},
              grid};
    plan_wave_outputs(plan, wave_outputs_, model_.loop);
    return plan;
  }

  void run(Context& context) override {
    Sink& sink = context.sink;
    if (sink.wants("terrain")) sink.write_still("terrain", without_nodata(site_->ground_on(site_->map_grid())));
    solve(context);
    const river::Water& water = model_.water;
    if (sink.wants("bed")) sink.write_still("bed", without_nodata(water.bed.clone()));
    sink.mark_water([&] { return make_mask(water, feather_); }, {"flow", "height", "depth", "foam", "mask", "amplitude",
                                                                 "modulation", "displacement", "normal", "strain"});
    sink.write_still("flow", water.flow);
    sink.write_still("height", water.height);
    sink.write_still("depth", water.depth);
    if (sink.wants_any({"mask", "patches", "mesh"})) model_.mask = make_mask(water, feather_);
    sink.write_still("mask", model_.mask);

    const bool has_surface = sink.wants_any({"displacement", "normal", "strain", "cusps", "patches", "preview"});
    if (has_surface || sink.wants_any({"foam", "amplitude", "mesh"})) {
      const Plane births = foam_births(water, foam_, random(foam_stream));
      model_.foam = river::foam_cover(gpu::carry_foam(context.compute, river::FoamTransport(water, births, foam_)));
    }
    if (has_surface || sink.wants("amplitude")) model_.amplitude = make_amplitude(water, model_.foam, model_.octaves);
    if (has_surface || sink.wants("modulation"))
      model_.modulation = make_modulation(water, model_.octaves, random(phase_stream));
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
    fields.add("feather", feather_, "The width of the mask's soft edge.")
        .unit("map cells")
        .within(1, 2 * river::shore_reach);
    fields.add("foam", foam_, "How foam is born and fades.");
    fields.add("waves", waves_, "The wave-particle octaves. By default their size suits the discharge.");
    wave_outputs_.describe(fields);
    fields.add("preview", preview_, "The preview's camera.");
  }

 private:
  [[nodiscard]] Random random(Stream stream) const { return Random(common.seed).stream(stream); }

  void require_water() const {
    const river::Problem& problem = site_->problem();
    const auto floods = [&](const river::Opening& opening) {
      return opening.type == river::Opening::Type::level && opening.value > problem.bed_at(opening.cell);
    };
    if (problem.supplied() > 0 || std::ranges::any_of(problem.openings, floods)) return;
    const float lowest = range_of(problem.bed).low;
    if (problem.initial_level.value_or(lowest) > lowest) return;
    fail_key("sources",
             "there is no water: add a source, an edge with a discharge, or a level above the lowest ground, which is "
             "at {:.6g} m",
             site_->datum() + lowest);
  }

  void solve(Context& context) {
    river::SettleOptions options;
    options.step_limit = step_limit_;
    options.progress = context.progress;
    const river::Solution solution = site_->solve(context.compute, options);
    model_.water = map_water(site_->problem(), solution.flow, site_->map_grid(), site_->bed_on(site_->map_grid()));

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
                   {"simulated_seconds", rounded(solution.seconds, 4)},
                   {"obstacles_too_small", site_->too_small()}});
  }

  SiteSettings site_settings_;
  river::Boundary boundary_;
  std::optional<int> step_limit_;
  double feather_ = 3;
  river::FoamSettings foam_;
  river::WaveSettings waves_;
  WaveOutputSettings wave_outputs_;
  preview::RiverCameraSettings preview_;

  std::optional<Site> site_;
  river::Model model_;
};

/// Another terrain has no use for what the preset placed on its own.
void drop_placed(const Json& own, Json& preset) {
  const Json terrain = own.value("terrain", Json());
  if (!terrain.contains("path") &&
      !(terrain.contains("builtin") && terrain["builtin"] != preset.value("/terrain/builtin"_json_pointer, Json())))
    return;
  for (const char* key : {"terrain", "region", "cell_size", "map_cell_size", "sources", "edges", "initial_level",
                          "obstacles", "preview"}) {
    preset.erase(key);
  }
}

}  // namespace

Kind river_kind() {
  return {"river", []() -> std::unique_ptr<Job> { return std::make_unique<RiverJob>(); }, drop_placed};
}

}  // namespace riffle
