#include "bake/preview_output.hpp"
#include "bake/rain/details.hpp"
#include "bake/rain/kinds.hpp"
#include "bake/rain/scene.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "formats/point_cloud.hpp"
#include "gpu/rain_playback.hpp"
#include "preview/rain/falling_rain.hpp"
#include "preview/rain/wet_street.hpp"
#include "rain/rings.hpp"

namespace riffle {
namespace {

constexpr std::array<OutputName, 4> rainfall_outputs{{
    {"drops", true, false, "The particles, as a raw buffer and as PLY."},
    {"cover", true, true, "The elevation of the highest surface over each cell. No drop shows below it."},
    {"impacts", true, false, "Where and when drops land on that surface, as a raw buffer and as PLY."},
    {"preview", true, false, "Rain against a lamp, still and moving, and a map of the cover with its impacts."},
}};

using Properties = std::array<std::string_view, 8>;
constexpr Properties drop_properties{"x", "y", "z", "diameter", "vx", "vy", "vz", "phase"};
constexpr Properties impact_properties{"x", "y", "z", "diameter", "vx", "vy", "vz", "time"};

enum Stream { drop_stream, impact_stream, preview_stream };

FileOutput plan_records(const std::string& name, int count) {
  return {name, {name + ".bin", name + ".ply"}, 1024 + 32.0 * count};
}

template <class Record>
void write_records(Context& context, const std::string& name, const Properties& properties,
                   const std::vector<Record>& records) {
  static_assert(sizeof(Record) == sizeof(float) * std::tuple_size_v<Properties>);
  const std::string_view bytes(reinterpret_cast<const char*>(records.data()), records.size() * sizeof(Record));
  add_details(context, name,
              {{"count", static_cast<int>(records.size())},
               {"fields", std::vector<std::string>(properties.begin(), properties.end())}});
  if (!context.sink.wants(name)) return;
  context.sink.write_file(name, name + ".bin", bytes);
  context.sink.write_file(name, name + ".ply", encode_ply(properties, bytes));
}

class RainfallJob final : public Job {
 public:
  RainfallJob() : Job({"rainfall", rainfall_outputs, 256}) {}

  Plan prepare() override {
    seconds_ = common.loop.seconds.value_or(4);
    common.loop.seconds = seconds_;
    require_memory(100.0 * (volume_.budget + impact_budget_), "the particles", "lower volume.budget or impact_budget");
    const int side = common.resolution;
    const double radius = volume_.clip_radius;
    scene_ = read_scene(scene_settings_, {{-radius, -radius}, 2 * radius / side, side, side}, true, inputs, notes);
    const Placement& grid = scene_.place;
    const Point extent{grid.width * grid.cell_size, grid.height * grid.cell_size};
    drops_ = select_drops(rain::DropSizes::in_air(weather_.rain_rate), volume_.cubic_metres(), volume_.budget);
    impacts_ =
        select_drops(rain::DropSizes::landing(weather_.rain_rate), extent[0] * extent[1] * seconds_, impact_budget_);
    return {{{"cover",
              {"height"},
              "m",
              Values::elevation,
              grid.width,
              grid.height,
              extent,
              Border::clamp,
              std::nullopt,
              1,
              scene_.datum}},
            {plan_records("drops", drops_.count), plan_records("impacts", impacts_.count),
             plan_preview({"preview_cover.png"})},
            grid};
  }

  void run(Context& context) override {
    Sink& sink = context.sink;
    const double cell_size = scene_.place.cell_size;
    // Rain falls through cells without data as far as the lowest ground.
    const Plane cover = generate(scene_.place.width, scene_.place.height, [&](int x, int y) {
      return std::max(river::is_wall(scene_.ground(x, y)) ? 0 : scene_.ground(x, y), scene_.roofs(x, y));
    });
    sink.write_still("cover", cover);
    add_details(context, "volume",
                {{"clip_radius", volume_.clip_radius},
                 {"near_clip", volume_.near_clip},
                 {"height", volume_.height},
                 {"loop_seconds", seconds_}});
    add_exact_detail(context, "volume", "datum", scene_.datum);
    add_details(context, "report",
                {{"real_drops", drops_.real_count},
                 {"smallest_drop", drops_.smallest},
                 {"visible_share", rain::visible_share(weather_.rain_rate, drops_.smallest)},
                 {"real_impacts", impacts_.real_count},
                 {"smallest_impact", impacts_.smallest}});

    std::vector<RainDrop> drops;
    if (sink.wants_any({"drops", "preview"})) {
      drops = make_drops(weather_, volume_, random(drop_stream));
      write_records(context, "drops", drop_properties, drops);
    }
    if (context.compute.mode() == Compute::Mode::compare)
      gpu::compare_quads(context.compute, drops, volume_.looping_in(seconds_), cover, cell_size);
    if (!sink.wants_any({"impacts", "preview"})) return;
    const std::vector<rain::Impact> impacts =
        make_impacts(weather_, impacts_, rain::cover_of(cover, cell_size), seconds_, random(impact_stream));
    write_records(context, "impacts", impact_properties, impacts);
    if (!sink.wants("preview")) return;
    const preview::Picture map = preview::draw_cover(cover, static_cast<float>(cell_size), impacts);
    sink.write_file("preview", "preview_cover.png", encode_png(preview::develop(map, map.width())));
    write_preview(context, std::move(drops));
  }

 protected:
  void describe_own(Fields& fields) override {
    weather_.describe(fields);
    fields.add("volume", volume_, "The box of drops that wraps around the viewer.");
    fields
        .add("impact_budget", impact_budget_,
             "The most impacts to keep in a loop. Those of the largest drops are kept.")
        .within(1, 2e7);
    scene_settings_.describe(fields);
    fields.demand(
        common.loop.seconds.value_or(0) <= 60,
        "loop.seconds may be 60 at most; in a longer loop, floats cannot place a drop to a tenth of a millimetre");
    fields.demand(!common.loop.frames,
                  "rainfall has no frames, since its drops move continuously; give only loop.seconds");
  }

 private:
  [[nodiscard]] Random random(Stream stream) const { return Random(common.seed).stream(stream); }

  void write_preview(Context& context, std::vector<RainDrop> drops) const {
    const Loop loop{1, 24};
    drops.resize(std::min<std::size_t>(drops.size(), 300'000));
    rain::StreakSettings streaks;
    streaks.index.views = streaks.index.variants = 2;
    streaks.width = 8;
    const rain::StreakLibrary library = render_streaks(streaks, weather_, 48, random(preview_stream));
    const preview::FallingRain falling{drops, volume_.looping_in(loop.seconds), library, 1.0F / 40, 45};
    constexpr float ripple_size = 1;
    const auto rings = rain::RingField::in_rain({ripple_size, 256, loop, 0.6}, weather_,
                                                rain::noticeable_diameter(weather_.rain_rate), random(preview_stream));
    const preview::Alley alley;
    const preview::StockPaving ground(static_cast<float>(0.36 + 0.04 * std::log2(1 + weather_.rain_rate)));
    const auto camera = [](PictureSize size) {
      return preview::Pinhole({0.3F, 1, 1.2F}, 6, 68, size.width, size.height);
    };
    const auto draw = [&](const preview::WetStreet& street, PictureSize size, int frame) {
      preview::Picture picture = street.draw({1, 0}, rings.normal(rings.height(frame)), ripple_size);
      falling.draw(camera(size), loop.phase(frame), picture);
      return picture;
    };
    write_preview_still(context.sink,
                        draw({alley, camera(still_size(context)), ground.paving()}, still_size(context), 0));
    const preview::WetStreet small(alley, camera(animation_size), ground.paving());
    write_preview_animation(context, loop, [&](int frame) { return draw(small, animation_size, frame); });
  }

  rain::Weather weather_;
  rain::VolumeSettings volume_;
  int impact_budget_ = 20'000;
  SceneSettings scene_settings_;

  double seconds_ = 0;
  RainScene scene_;
  rain::Selection drops_{};
  rain::Selection impacts_{};
};

}  // namespace

Kind rainfall_kind() {
  return {"rainfall", []() -> std::unique_ptr<Job> { return std::make_unique<RainfallJob>(); }, nullptr};
}

}  // namespace riffle
