#include "bake/glass/job.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "bake/glass/drop_table.hpp"
#include "bake/glass/preview.hpp"
#include "bake/preview_output.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "gpu/glass_stages.hpp"

namespace riffle {
namespace {

constexpr std::array<OutputName, 7> glass_outputs{{
    {"normal", true, true, "Of the water's surface: right, up, and out of the glass."},
    {"thickness", true, true, "Of drops and film."},
    {"mask", true, true, "The share of a texel that drops cover."},
    {"trail", true, true, "1 in fresh film, fading to 0 on dry glass."},
    {"refraction", true, true, "The sines by which a ray through the pane is turned, right and up."},
    {"drops", true, false, "A CSV table of the drops in each frame."},
    {"preview", true, false, "A picture through the pane, and a looping animation."},
}};

enum Stream { pane_stream, closing_stream };

std::vector<Image> split_maps(Image planes) {
  std::vector<Image> maps;
  auto next = std::make_move_iterator(planes.begin());
  for (const int end :
       {glass::thickness_map, glass::mask_map, glass::trail_map, glass::refraction_map, glass::map_channels}) {
    const auto last = std::make_move_iterator(planes.begin() + end);
    maps.emplace_back(std::exchange(next, last), last);
  }
  return maps;
}

/// RiffleGlass of the shader library.
Json describe_physics(const glass::Physics& physics) {
  const auto pair = [](Vec2 vector) { return Json{rounded(vector.x), rounded(vector.y)}; };
  Json json{{"period", pair(physics.torus.period)},
            {"weight", pair(physics.weight)},
            {"wind_push", pair(physics.wind_push)},
            {"flaw_cells", physics.flaw_cells},
            {"flaw_key", physics.flaw_key}};
  for (const auto& [name, member] : glass::physics_numbers) json[std::string(name)] = rounded(physics.*member);
  return json;
}

class GlassJob final : public Job {
 public:
  GlassJob() : Job({"glass", glass_outputs, 512}) {}

  Plan prepare() override {
    if (draft) common.resolution = std::min(common.resolution, 128);
    frames_stand_alone = true;
    loop_ = common.loop.resolve(5, 20);
    common.loop = {loop_.seconds, loop_.frames};
    if (loop_.seconds < 1)
      fail_key("loop.seconds", "{} is too short for a drop to come and go; give 1 or more", loop_.seconds);
    const double most_drops = require_affordable(settings_, loop_.seconds);
    if (glass::Arrivals(settings_, Random(0)).drops_per_second() < 1e-6)
      fail_key("wind", "no rain strikes the pane: turn the wind toward north, lower pane.tilt, or add mist");
    if (preview_.background) {
      inputs.push_back(*preview_.background);
      background_ = read_background(*preview_.background);
    }

    const double width = settings_.pane.size[0];
    const double height = settings_.pane.size[1];
    const double texel = std::max(width, height) / common.resolution;
    const auto texels = [&](double side) { return std::max(1, static_cast<int>(std::lround(side / texel))); };
    window_ = {{}, {static_cast<float>(width), static_cast<float>(height)}, texels(width), texels(height)};
    require_memory(2 * 8 * 4.0 * window_.width * window_.height, "a frame's maps", "lower resolution");
    const auto map = [&](const char* name, std::vector<std::string> channels, const char* unit, Values values) {
      return ImageOutput{name,
                         std::move(channels),
                         unit,
                         values,
                         window_.width,
                         window_.height,
                         Point{width, height},
                         settings_.pane.tile ? Border::wrap : Border::clamp,
                         loop_};
    };
    return {{map("normal", {"east", "north", "up"}, "1", Values::unit_vector),
             map("thickness", {"thickness"}, "m", Values::from_zero), map("mask", {"mask"}, "1", Values::zero_to_one),
             map("trail", {"trail"}, "1", Values::zero_to_one),
             map("refraction", {"east", "north"}, "1", Values::signed_about_zero)},
            {plan_drop_tables(loop_.frames, most_drops), plan_preview()},
            {{}, texel, window_.width, window_.height}};
  }

  void run(Context& context) override {
    const Random random(common.seed);
    glass::History history = glass::record(settings_, loop_.seconds, random.stream(pane_stream), context.progress,
                                           gpu::watch_pane(context.compute));
    close_loop(history, random.stream(closing_stream));
    report(history, context.details["report"]);
    context.details["physics"] = describe_physics(history.physics);

    context.sink.write_frames({"normal", "thickness", "mask", "trail", "refraction"}, [&](int frame) {
      const glass::Scene scene = scene_at(history, static_cast<double>(frame) / loop_.frames);
      return split_maps(gpu::draw_glass(context.compute, scene, history.physics, window_));
    });
    if (context.sink.wants("drops")) write_drop_tables(context.sink, history, loop_.frames);
    if (context.sink.wants("preview")) write_glass_preview(context, history, loop_.seconds, background_, preview_);
  }

 protected:
  void describe_own(Fields& fields) override {
    settings_.describe(fields);
    fields.add("preview", preview_, "What the preview sees through the pane.");
  }

 private:
  void report(const glass::History& history, Json& report) {
    const auto runs = std::ranges::count_if(history.lives, [](const glass::Life& life) { return life.last_run >= 0; });
    if (runs == 0) notes.emplace_back("no drop grows large enough to run; raise rain_rate, soak or pane.tilt");
    const glass::LoopLedger& water = history.ledger;
    constexpr int digits = 8;
    report = {{"drops", scene_at(history, 0).drops.size()},
              {"runs", runs},
              {"crossings", history.crossings},
              {"water",
               {{"landed", rounded(water.landed, digits)},
                {"restored", rounded(water.restored, digits)},
                {"evaporated", rounded(water.evaporated, digits)},
                {"run_off", rounded(water.run_off, digits)},
                {"sunk", rounded(water.sunk, digits)}}}};
  }

  glass::Settings settings_;
  GlassPreviewSettings preview_;

  Loop loop_;
  glass::Window window_{};
  preview::Picture background_;
};

}  // namespace

Kind glass_kind() {
  return {"glass", []() -> std::unique_ptr<Job> { return std::make_unique<GlassJob>(); }, nullptr};
}

}  // namespace riffle
