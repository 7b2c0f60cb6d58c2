#include "bake/preview_output.hpp"
#include "bake/rain/details.hpp"
#include "bake/rain/kinds.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "gpu/rain_stages.hpp"
#include "preview/rain/wet_street.hpp"

namespace riffle {
namespace {

constexpr std::array<OutputName, 4> ripple_outputs{{
    {"spots", true, true,
     "The tile that a shader animates: closeness to a spot's centre, direction from it, and start time."},
    {"normal", true, true, "The rippling surface, as a looping tile."},
    {"height", true, true, "Of the same surface. Only the `rings` model has it."},
    {"preview", true, false, "Rings on a lit puddle, still and moving."},
}};

enum class Model { spots, rings };
constexpr std::array<std::string_view, 2> names(Model /*model*/) { return {"spots", "rings"}; }

class RipplesJob final : public Job {
 public:
  RipplesJob() : Job({"ripples", ripple_outputs, 256}) {}

  Plan prepare() override {
    if (draft) common.resolution = std::min(common.resolution, std::max(128, 8 * spots_across_.value_or(0)));
    frames_stand_alone = true;
    loop_ = model_ == Model::spots ? common.loop.resolve(6, 32) : common.loop.resolve(2, 60);
    common.loop = {loop_.seconds, loop_.frames};
    const int side = common.resolution;
    require_memory(100.0 * side * side, fmt::format("a tile of {0} × {0} texels", side), "lower resolution");
    spots_across_ = spots_across_.value_or(std::min(5, side / 8));
    if (side < 8 * *spots_across_) {
      fail_key("spots_across", "{} spots leave each fewer than 8 of {} texels; use at most {}, or raise resolution",
               *spots_across_, side, side / 8);
    }
    const auto tile = [&](const char* name, std::vector<std::string> channels, const char* unit, Values values) {
      return ImageOutput{name, std::move(channels), unit, values, side, side, Point{size_, size_}, Border::wrap, loop_};
    };
    Plan plan{{tile("spots", {"closeness", "east", "north", "start"}, "1", Values::zero_to_one),
               tile("normal", {"east", "north", "up"}, "1", Values::unit_vector)},
              {plan_preview()},
              {{}, size_ / side, side, side}};
    plan.images[0].loop.reset();
    plan.images[0].format = Format::png;
    if (model_ == Model::rings) {
      prepare_rings();
      plan.images.push_back(tile("height", {"height"}, "m", Values::signed_about_zero));
    } else {
      prepare_spots();
    }
    return plan;
  }

  void run(Context& context) override {
    Sink& sink = context.sink;
    const bool has_rings = model_ == Model::rings;
    if (sink.wants("spots") || !has_rings) {
      spots_ = gpu::make_spots(context.compute,
                               {*spots_across_, static_cast<std::uint32_t>(common.seed), common.resolution});
      sink.write_still("spots", spots_);
    }
    const auto cycles = rain::ripple_cycles(loop_.seconds);
    add_details(context, "ripples",
                {{"intensity", intensity()}, {"cycles", std::vector(cycles.begin(), cycles.end())}});
    if (has_rings) {
      add_details(context, "report",
                  {{"rings", rain::count_landings(ring_tile(loop_), weather_, *rings_.smallest_drop)}});
    }
    if (sink.wants_any({"normal", "height"})) sink.write_frames({"normal", "height"}, surface(context.compute, loop_));
    if (sink.wants("preview")) write_preview(context);
  }

 protected:
  void describe_own(Fields& fields) override {
    weather_.describe(fields);
    fields.add("model", model_,
               "`spots` animates the spot map as the shader does. `rings` sums the true waves of every drop.");
    fields.add("size", size_, "The tile's width.").unit("m").within(0.05, 20);
    fields.add("strength", strength_, "Scales the slopes and heights.").within(0, 10);
    fields.add("spots_across", spots_across_, "The map holds the square of this many spots. By default 5.")
        .within(1, 512);
    fields
        .add("intensity", intensity_,
             "For the `spots` model, in place of what `rain_rate` gives. Each quarter adds a layer.")
        .within(0, 1);
    fields.add("rings", rings_, "For the `rings` model.");
    fields.demand(
        model_ == Model::rings || common.loop.seconds.value_or(0) <= 62.5,
        "loop.seconds may be 62.5 at most for the spots model, whose layers repeat by themselves in that time");
  }

 private:
  [[nodiscard]] double intensity() const { return intensity_.value_or(rain::ripple_intensity(weather_.rain_rate)); }
  [[nodiscard]] rain::RingTile ring_tile(const Loop& loop) const {
    return {size_, common.resolution, loop, rings_.lifetime, static_cast<float>(strength_)};
  }

  void prepare_spots() {
    leave_out_by_default(common, {"height"});
    if (common.wants("height") && common.outputs.size() < ripple_outputs.size())
      fail_key("outputs", "the spots model has no height; set model to \"rings\"");
    std::erase(common.outputs, "height");
    auto cycles = rain::ripple_cycles(loop_.seconds);
    std::ranges::sort(cycles);
    if (common.wants("normal") && std::ranges::adjacent_find(cycles) != cycles.end()) {
      notes.push_back(fmt::format(
          "in a loop of {} s some layers share a rate, so their rings keep step; 6 s keeps all apart", loop_.seconds));
    }
  }

  void prepare_rings() {
    rings_.smallest_drop = rings_.smallest_drop.value_or(rounded(rain::noticeable_diameter(weather_.rain_rate), 3));
    if (loop_.frames > 1000 * loop_.seconds) {
      fail_key("loop", "{} frames in {} s is more than the 1000 a second that rings allow", loop_.frames,
               loop_.seconds);
    }
    if (const double count = rain::count_landings(ring_tile(loop_), weather_, *rings_.smallest_drop); count > 2e6) {
      fail_key("rings.smallest_drop",
               "{} mm makes {} rings in a loop, and the limit is 2000000; raise it, or lower size or loop.seconds",
               *rings_.smallest_drop, count);
    }
    if (const double texel = size_ / common.resolution; texel > 0.005) {
      notes.push_back(
          fmt::format("texels of {:.3g} mm are too coarse for rings, whose waves are 10 to 30 mm long; raise "
                      "resolution or lower size",
                      texel * 1e3));
    }
  }

  /// The normal and, for rings, the height.
  [[nodiscard]] FrameSource surface(Compute& compute, const Loop& loop) const {
    if (model_ == Model::spots) {
      const auto ripples =
          std::make_shared<rain::SpotRipples>(spots_, static_cast<float>(intensity()), static_cast<float>(strength_));
      return [&compute, loop, ripples](int frame) {
        return Sink::frame_of(gpu::ripple_normal(compute, *ripples, loop, frame), Image());
      };
    }
    const auto field = std::make_shared<rain::RingField>(
        rain::RingField::in_rain(ring_tile(loop), weather_, *rings_.smallest_drop, Random(common.seed)));
    return [&compute, field](int frame) {
      Plane height = gpu::ring_height(compute, *field, frame);
      Image normal = field->normal(height);
      return Sink::frame_of(std::move(normal), image_of(std::move(height)));
    };
  }

  void write_preview(Context& context) const {
    const Loop loop{1.25, 32};
    Compute on_cpu;
    const FrameSource source = surface(on_cpu, loop);
    const preview::Alley alley;
    const preview::StockPaving ground(0.55F);
    const auto street = [&](PictureSize size) {
      return preview::WetStreet(alley, {{0.35F, 0, 0.24F}, -20, 44, size.width, size.height}, ground.paving());
    };
    const auto draw = [&](const preview::WetStreet& view, int frame) {
      return view.draw({1, 0}, source(frame)[0], static_cast<float>(size_));
    };
    write_preview_still(context.sink, draw(street(still_size(context)), 0));
    const preview::WetStreet small = street(animation_size);
    write_preview_animation(context, loop, [&](int frame) { return draw(small, frame); });
  }

  rain::Weather weather_;
  Model model_ = Model::spots;
  double size_ = 0.6;
  double strength_ = 1;
  std::optional<int> spots_across_;
  std::optional<double> intensity_;
  rain::RingSettings rings_;

  Loop loop_;
  Image spots_;
};

}  // namespace

Kind ripples_kind() {
  return {"ripples", []() -> std::unique_ptr<Job> { return std::make_unique<RipplesJob>(); }, nullptr};
}

}  // namespace riffle
