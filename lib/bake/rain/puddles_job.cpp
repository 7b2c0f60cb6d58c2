#include "bake/page_layout.hpp"
#include "bake/pictures.hpp"
#include "bake/preview_output.hpp"
#include "bake/rain/details.hpp"
#include "bake/rain/kinds.hpp"
#include "bake/rain/material.hpp"
#include "bake/rain/scene.hpp"
#include "core/parallel.hpp"
#include "gpu/rain_stages.hpp"
#include "preview/rain/wet_street.hpp"

namespace riffle {
namespace {

using rain::Catchment;

constexpr std::array<OutputName, 8> puddle_outputs{{
    {"flood", true, true, "The one map from which a shader gets any flood level and any stage of drying."},
    {"wetness", true, true, "How soaked and how submerged the ground is, looping from dry through the shower to dry."},
    {"depth", false, true, "The water's exact depth through the same loop."},
    {"albedo", true, true,
     "The wet material's colour. Without a `material`, this and the next three are written only when named."},
    {"normal", true, true, "Its normal, flat under water."},
    {"roughness", true, true, "Its roughness."},
    {"reflectance", true, true, "Its reflectance seen head on: 0.04, or 0.02 under water."},
    {"preview", true, false, "A wet road, and the same road flooding and drying."},
}};

struct MomentSettings {
  double flood = 1;
  std::optional<double> evaporated;

  void describe(Fields& fields) {
    fields.add("flood", flood, "The share of the shower that has fallen.").within(0, 1);
    fields.add("evaporated", evaporated, "Since it ended. By default a quarter of `film`, as the shine starts to go.")
        .unit("mm")
        .within(0, 1e6);
  }
};

class PuddlesJob final : public Job {
 public:
  PuddlesJob() : Job({"puddles", puddle_outputs, 512}) {}

  Plan prepare() override {
    if (draft) common.resolution = std::min(common.resolution, 128);
    frames_stand_alone = true;
    loop_ = common.loop.resolve(8, 8);
    common.loop = {loop_.seconds, loop_.frames};
    tiles_ = tiles_.value_or(!scene_settings_.terrain);
    moment_.evaporated = moment_.evaporated.value_or(settings_.film / 4);
    const int side = common.resolution;
    scene_ = read_scene(scene_settings_, {{}, noise_.size / side, side, side}, false, inputs, notes);
    if (material_) {
      dry_ = read_material(*material_, inputs);
    } else {
      leave_out_by_default(common, {"albedo", "normal", "roughness", "reflectance"});
    }

    const Placement& grid = scene_.place;
    const auto map = [&](const char* name, std::vector<std::string> channels, const char* unit, Values values,
                         std::optional<Loop> loop = {}) {
      const Point extent{grid.width * grid.cell_size, grid.height * grid.cell_size};
      return ImageOutput{name, std::move(channels), unit, values, grid.width, grid.height, extent, border(), loop};
    };
    const auto surface = [&](const char* name, std::vector<std::string> channels, Values values) {
      ImageOutput output = map(name, std::move(channels), "1", values);
      output.width = material_ ? dry_[0].width() : side;
      output.height = material_ ? dry_[0].height() : side;
      // A user's material need not tile, even on ground that does.
      if (material_) output.border = Border::clamp;
      return output;
    };
    albedo_ = surface("albedo", {"red", "green", "blue"}, Values::zero_to_one);
    albedo_.unit = is_integer(codec_of(albedo_, common).sample) ? "sRGB" : "linear";
    return {{map("flood", {"onset", "depth", "damp", "open"}, "1", Values::zero_to_one),
             map("wetness", {"soaked", "submerged"}, "1", Values::zero_to_one, loop_),
             map("depth", {"depth"}, "m", Values::from_zero, loop_), albedo_,
             surface("normal", {"east", "north", "up"}, Values::unit_vector),
             surface("roughness", {"roughness"}, Values::zero_to_one),
             surface("reflectance", {"reflectance"}, Values::zero_to_one)},
            {plan_preview()},
            grid};
  }

  void run(Context& context) override {
    Sink& sink = context.sink;
    const Catchment ground = make_catchment();
    const double rain = settings_.rain(weather_);
    const rain::Flood flood(ground, rain);
    map_ = make_flood_map(ground, flood, rain, scene_.place.cell_size, settings_);
    report(context, flood);
    sink.write_still("flood", map_.planes);
    sink.write_frames({"wetness"}, [&](int frame) {
      return Sink::frame_of(gpu::wetness(context.compute, map_, moment_at(map_, loop_.phase(frame))));
    });
    sink.write_frames({"depth"}, [&](int frame) {
      const rain::Moment moment = moment_at(map_, loop_.phase(frame));
      Plane depth = flood.depth(rain * moment.flood);
      for_each_cell(depth.width(), depth.height(),
                    [&](int x, int y) { depth(x, y) = std::max(depth(x, y) - moment.evaporated, 0.0F); });
      return Sink::frame_of(image_of(std::move(depth)));
    });
    if (sink.wants_any({"albedo", "normal", "roughness", "reflectance"})) write_material(context);
    if (sink.wants("preview")) write_preview(context);
  }

 protected:
  void describe_own(Fields& fields) override {
    weather_.describe(fields);
    settings_.describe(fields);
    scene_settings_.describe(fields);
    fields.add("noise", noise_, "The tiling ground that is used where there is no `terrain`.");
    fields.add("tiles", tiles_, "Whether water crosses the edges, or leaves over them. By default only noise tiles.");
    fields.add("material", material_, "The dry material. By default asphalt.");
    fields.add("moment", moment_, "When the wet material and the preview's still are taken.");
  }

 private:
  [[nodiscard]] Border border() const { return *tiles_ ? Border::wrap : Border::clamp; }
  [[nodiscard]] rain::Moment moment() const {
    return {static_cast<float>(moment_.flood), static_cast<float>(*moment_.evaporated * 1e-3)};
  }

  [[nodiscard]] Catchment make_catchment() {
    const auto& terrain = scene_settings_.terrain;
    Catchment ground{terrain ? std::move(scene_.ground) : noise_.heights(scene_.place.width, Random(common.seed)),
                     *tiles_};
    const float nodata = terrain && terrain->nodata == Nodata::drain ? Catchment::drain : Catchment::wall;
    for_each_cell(scene_.place.width, scene_.place.height, [&](int x, int y) {
      float& height = ground.height(x, y);
      if (river::is_wall(height)) {
        height = nodata;
      } else if (scene_.roofs(x, y) > height) {
        height = Catchment::wall;
      }
    });
    return ground;
  }

  void report(Context& context, const rain::Flood& flood) const {
    const double rain = settings_.rain(weather_);
    const double area = square(scene_.place.cell_size);
    std::vector<double> levels;
    std::vector<double> evaporated;
    std::vector<double> seconds;
    std::vector<double> run_off;
    for (int frame = 0; frame < loop_.frames; ++frame) {
      const rain::Moment moment = moment_at(map_, loop_.phase(frame));
      levels.push_back(moment.flood);
      evaporated.push_back(moment.evaporated);
      seconds.push_back(moment.flood * settings_.duration + moment.evaporated / settings_.drying_speed(weather_));
      run_off.push_back(flood.run_off(rain * moment.flood) * area);
    }
    add_details(context, "puddles", {{"deepest", map_.deepest}, {"film", map_.film}, {"rain", rain}});
    add_details(context, "timeline",
                {{"seconds", seconds}, {"flood", levels}, {"evaporated", evaporated}, {"run_off", run_off}});
    add_details(context, "report",
                {{"rain_volume", flood.fallen(rain) * area},
                 {"run_off_volume", flood.run_off(rain) * area},
                 {"drying_seconds", map_.deepest / settings_.drying_speed(weather_)}});
  }

  void write_material(Context& context) {
    using namespace rain::material;
    const Image stock = material_ ? Image() : preview::make_asphalt(common.resolution);
    const Image& dry = material_ ? dry_ : stock;
    rain::FloodMap fitted{{}, map_.deepest, map_.film};
    for (const Plane& plane : map_.planes)
      fitted.planes.push_back(resize(plane, dry[0].width(), dry[0].height(), border()));
    Image wet = gpu::wet_material(context.compute, dry, gpu::wetness(context.compute, fitted, moment()));

    // Any resampling comes before the sRGB curve, in linear light.
    const PageLayout stored = lay_out(albedo_, common);
    Image albedo;
    for (const Channel colour : {red, green, blue}) {
      Plane& plane = albedo.emplace_back(resize(wet[colour], stored.width, stored.height, albedo_.border));
      if (albedo_.unit != "sRGB") continue;
      for_each_cell(stored.width, stored.height, [&](int x, int y) { plane(x, y) = to_srgb(plane(x, y)); });
    }
    context.sink.write_still("albedo", albedo);
    context.sink.write_still("normal", image_of(std::move(wet[east]), std::move(wet[north]), std::move(wet[up])));
    context.sink.write_still("roughness", wet[roughness]);
    context.sink.write_still("reflectance", wet[reflectance]);
  }

  void write_preview(Context& context) const {
    // Ground of any size is shown at one that suits the alley.
    const auto size = static_cast<float>(std::clamp(scene_.place.width * scene_.place.cell_size, 2.0, 8.0));
    const Image stock = material_ ? Image() : preview::make_asphalt(512);
    const preview::Paving paving{material_ ? dry_ : stock, material_ ? size : preview::asphalt_size, map_, size};
    const preview::Alley alley;
    const auto street = [&](PictureSize picture) {
      return preview::WetStreet(alley, {{0, -1.5F, 1.3F}, -13, 60, picture.width, picture.height}, paving);
    };
    write_preview_still(context.sink, street(still_size(context)).draw(moment()));
    const preview::WetStreet small = street(animation_size);
    const Loop loop{5, 48};
    write_preview_animation(context, loop, [&](int frame) { return small.draw(moment_at(map_, loop.phase(frame))); });
  }

  rain::Weather weather_;
  rain::PuddleSettings settings_;
  SceneSettings scene_settings_;
  rain::NoiseGround noise_;
  std::optional<bool> tiles_;
  std::optional<MaterialSettings> material_;
  MomentSettings moment_;

  Loop loop_;
  RainScene scene_;
  Image dry_;
  ImageOutput albedo_;
  rain::FloodMap map_;
};

}  // namespace

Kind puddles_kind() {
  return {"puddles", []() -> std::unique_ptr<Job> { return std::make_unique<PuddlesJob>(); }, nullptr};
}

}  // namespace riffle
