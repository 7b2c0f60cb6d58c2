#include "bake/waves/job.hpp"

#include <nlohmann/json.hpp>

#include "bake/cusp_output.hpp"
#include "bake/keyed_interactions.hpp"
#include "bake/patch_output.hpp"
#include "bake/preview_output.hpp"
#include "bake/waves/preview.hpp"
#include "bake/waves/sea_motion.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "gpu/surface_stages.hpp"

namespace riffle {
namespace {

constexpr std::array<OutputName, 9> wave_outputs{{
    {"displacement", true, true, "East, north and up, from each texel's place at rest."},
    {"normal", true, true, "Of the displaced surface."},
    {"strain", false, true, "0 at rest, and 1 or more at a fold."},
    {"foam", true, true, "The share of the surface under foam."},
    {"refraction", false, true, "How far a ray from straight above is shifted at `refraction.depth`."},
    {"motion", false, true, "The displacement less that of the frame before."},
    {"cusps", false, false, "The sharpest crests of each frame as points, for spawning spray."},
    {"patches", false, false, "The CDLOD quadtree of a square of open water, as JSON and binary."},
    {"preview", true, false, "A lit picture and a looping animation."},
}};

struct RefractionSettings {
  double depth = 1;
  bool per_layer = false;

  void describe(Fields& fields) {
    fields.add("depth", depth, "Of what is seen through the water. The offsets scale with it.")
        .unit("m")
        .within(1e-3, 1000);
    fields.add("per_layer", per_layer, "One set of offsets for each layer, in place of one for their sum.");
  }
};

class WavesJob final : public Job {
 public:
  WavesJob() : Job({"waves", wave_outputs, 256}) {}

  Plan prepare() override {
    if (draft) common.resolution = draft_resolution();
    const int side = common.resolution;
    const int sets = refraction_.per_layer ? static_cast<int>(settings_.layers.size()) : 1;
    under_key("resolution", [&] {
      require_memory(square(1.0 * side) * (120 + 8 * sets + 16 * static_cast<double>(settings_.layers.size())),
                     fmt::format("{0} × {0}", side), "lower it");
    });
    const double seconds = common.loop.seconds.value_or(suitable_seconds(settings_));
    sea_ = fit_sea(settings_, {settings_.size, side, seconds}, Random(common.seed));
    notes = sea_.notes;
    choose_frames();
    frames_stand_alone = std::ranges::none_of(std::array{"foam", "motion", "cusps", "patches"},
                                              [&](const char* output) { return common.wants(output); });

    const auto tile = [&](const char* name, std::vector<std::string> channels, const char* unit, Values values,
                          int layers = 1) {
      return ImageOutput{name,
                         std::move(channels),
                         unit,
                         values,
                         side,
                         side,
                         Point{settings_.size, settings_.size},
                         Border::wrap,
                         loop_,
                         layers};
    };
    const std::vector<std::string> vector{"east", "north", "up"};
    Plan plan{
        {tile("displacement", vector, "m", Values::signed_about_zero), tile("normal", vector, "1", Values::unit_vector),
         tile("strain", {"strain"}, "1", Values::signed_about_zero), tile("foam", {"foam"}, "1", Values::zero_to_one),
         tile("refraction", {"east", "north"}, "m", Values::signed_about_zero, sets),
         tile("motion", vector, "m/frame", Values::signed_about_zero)},
        {plan_cusps(cusps_, loop_), plan_patches(open_water()), plan_preview()},
        grid()};
    plan_interactions(plan, interactions_, loop_, true);
    return plan;
  }

  void run(Context& context) override {
    report(context.details["report"]);
    if (context.sink.wants_any(
            {"displacement", "normal", "strain", "foam", "refraction", "motion", "cusps", "patches"}))
      write_surface(context);
    if (context.sink.wants("preview")) write_sea_preview(context, sea_, foam_, preview_);
  }

 protected:
  void describe_own(Fields& fields) override {
    settings_.describe(fields);
    fields.add("foam", foam_, "How foam builds and fades.");
    fields.add("refraction", refraction_, "The offsets for screen distortion.");
    fields.add("cusps", cusps_, "Which crests are listed.");
    fields.add("patches", patches_, "The CDLOD quadtree.");
    fields
        .add("patch_levels", patch_levels_,
             "Levels of that tree, whose root a game repeats. By default it spans the tile, and has at least 7.")
        .within(1, 10);
    fields.add("interactions", interactions_, "Keyframed splashes, bodies and boats, which repeat with the tile.");
    fields.add("preview", preview_, "The preview's camera and light.");
  }

 private:
  /// The coarsest that holds each wave that the recipe asks for by name.
  [[nodiscard]] int draft_resolution() const {
    const double seconds = common.loop.seconds.value_or(suitable_seconds(settings_));
    for (int side = 128; side < common.resolution; side *= 2) {
      try {
        fit_sea(settings_, {settings_.size, side, seconds}, Random(common.seed));
        return side;
      } catch (const Error&) {
        continue;
      }
    }
    return common.resolution;
  }

  [[nodiscard]] Placement grid() const { return {{0, 0}, sea_.tile.cell_size(), common.resolution, common.resolution}; }

  [[nodiscard]] Placement open_water() const {
    const int spanning = std::bit_width(static_cast<unsigned>(common.resolution - 1) / surface::patch_cells) + 1;
    const int cells = surface::patch_cells << (patch_levels_.value_or(std::max(spanning, 7)) - 1);
    return {{0, 0}, sea_.tile.cell_size(), cells, cells};
  }

  /// Four frames to the shortest period, in whole rows of an atlas.
  void choose_frames() {
    double highest = 0;
    for (const waves::FittedLayer& layer : sea_.layers) highest = std::max(highest, layer.highest_frequency);
    const int needed = static_cast<int>(std::min(std::ceil(4 * highest * sea_.tile.seconds - 1e-6), 1e6));
    loop_ = {sea_.tile.seconds, common.loop.frames.value_or(std::max(round_up(needed, 8), 32))};
    if (loop_.frames > 2048 && !common.loop.frames) {
      fail_key("loop.frames",
               "the quickest waves need {} frames in a loop of {:.4g} s; state the frames to go ahead, or shorten "
               "loop.seconds",
               needed, loop_.seconds);
    }
    if (loop_.frames < needed)
      notes.push_back(fmt::format("with {} frames the quickest waves flicker in playback; {} would carry them",
                                  loop_.frames, needed));
    common.loop = {loop_.seconds, loop_.frames};
  }

  void report(Json& json) const {
    double variance = 0;
    for (const waves::FittedLayer& layer : sea_.layers) variance += layer.variance;
    json["significant_height"] = rounded(4 * std::sqrt(variance), 4);
    for (const waves::FittedLayer& layer : sea_.layers) {
      const auto share = [](double snap) { return std::round(snap * 1e4) / 1e4; };
      json["layers"].push_back({{"type", layer.type},
                                {"significant_height", rounded(4 * std::sqrt(layer.variance), 4)},
                                {"wave_vector_snap", share(layer.vector_snap)},
                                {"frequency_snap", share(layer.frequency_snap)}});
    }
  }

  void write_surface(Context& context) const {
    Sink& sink = context.sink;
    const KeyedInteractions interactions(interactions_, grid(), nullptr, 0, loop_);
    const SeaMotion motion(context.compute, sea_.layers, sea_.tile, loop_, &interactions);
    std::vector<SeaMotion> each_layer;
    for (std::size_t index = 0; refraction_.per_layer && sink.wants("refraction") && index < sea_.layers.size();
         ++index) {
      each_layer.emplace_back(context.compute, std::span(sea_.layers).subspan(index, 1), sea_.tile, loop_);
    }
    Whitecaps whitecaps(context.compute, motion, foam_);
    CuspList cusps(cusps_, grid(), 0, loop_);
    Image previous;
    Range up;
    Range sideways;
    int frames_bounded = 0;
    const auto bound = [&](const Image& displacement) {
      up = up.with(range_of(displacement[2]));
      sideways = sideways.with(range_of(displacement[0])).with(range_of(displacement[1]));
      ++frames_bounded;
    };

    cusps.write_with(sink, {"displacement", "normal", "strain", "foam", "refraction", "motion"}, [&](int frame) {
      Image displacement = motion.displacement(frame);
      waves::Derivatives slopes;
      if (sink.wants_any({"normal", "strain", "foam", "refraction", "cusps"})) slopes = motion.slopes(displacement);
      Plane foam = sink.wants("foam") ? whitecaps.next(frame, slopes.strain) : Plane();
      Image offsets;
      const auto refract = [&](const Image& normal) {
        std::ranges::move(gpu::refract(context.compute, normal, static_cast<float>(refraction_.depth)),
                          std::back_inserter(offsets));
      };
      for (const SeaMotion& layer : each_layer) refract(layer.slopes(layer.displacement(frame)).normal);
      if (sink.wants("refraction") && each_layer.empty()) refract(slopes.normal);
      Image change;
      if (sink.wants("motion")) {
        if (frame == 0) previous = motion.displacement(loop_.frames - 1);
        change = waves::difference(displacement, previous);
        previous = clone(displacement);
      }
      if (sink.wants("cusps")) cusps.add(frame, displacement, nullptr, slopes.strain, Border::wrap);
      if (sink.wants("patches") && frame == frames_bounded) bound(displacement);
      return Sink::frame_of(std::move(displacement), std::move(slopes.normal), image_of(std::move(slopes.strain)),
                            image_of(std::move(foam)), std::move(offsets), std::move(change));
    });

    if (!sink.wants("patches")) return;
    while (frames_bounded < loop_.frames) bound(motion.displacement(frames_bounded));
    // Every box holds the whole loop's extremes, so the tree is right wherever it is put. The margin is for 8-bit
    // files.
    const float margin = 0.005F * up.with(sideways).magnitude();
    const surface::LeafBounds bounds{true, up.low - margin, up.high + margin, sideways.magnitude() + margin};
    const surface::PatchTree tree =
        write_patches(sink, patches_, open_water(), 0, [&](int /*x*/, int /*y*/) { return bounds; });
    interactions.write_lists(sink, tree);
    if (context.compute.mode() == Compute::Mode::compare)
      gpu::compare_surface(context.compute, tree, motion.displacement(0), nullptr);
  }

  waves::SeaSettings settings_;
  waves::WhitecapSettings foam_;
  RefractionSettings refraction_;
  waves::CuspSettings cusps_;
  PatchSettings patches_;
  std::optional<int> patch_levels_;
  surface::Keyframes interactions_;
  preview::SeaViewSettings preview_;

  waves::Sea sea_;
  Loop loop_;
};

}  // namespace

Kind waves_kind() {
  return {"waves", []() -> std::unique_ptr<Job> { return std::make_unique<WavesJob>(); }, nullptr};
}

}  // namespace riffle
