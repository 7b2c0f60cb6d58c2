#include "bake/preview_output.hpp"
#include "bake/rain/details.hpp"
#include "bake/rain/kinds.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "gpu/rain_playback.hpp"
#include "preview/rain/splash_billboard.hpp"
#include "preview/rain/wet_street.hpp"
#include "rain/rings.hpp"

namespace riffle {
namespace {

constexpr std::array<OutputName, 4> splash_outputs{{
    {"opacity", true, true, "The flipbook of each variant, one to a layer."},
    {"normal", true, true, "Right, up and towards the camera."},
    {"motion", true, true, "How far the water moves by the next frame, right and down, in shares of the frame."},
    {"preview", true, false, "The variants on a lit street, still and in slow motion."},
}};

class SplashesJob final : public Job {
 public:
  SplashesJob() : Job({"splashes", splash_outputs, 128}) { common.layout = Layout::atlas; }

  Plan prepare() override {
    frames_stand_alone = true;
    diameter_ = diameter_.value_or(rounded(
        rain::DropSizes::landing(weather_.rain_rate, rain::noticeable_diameter(weather_.rain_rate)).diameter(0.5), 3));
    speed_ = speed_.value_or(rounded(rain::terminal_speed(*diameter_), 3));
    for (int variant = 0; variant < variants_; ++variant)
      splashes_.emplace_back(strike(), Random(common.seed).stream(variant));
    const rain::Splash& first = splashes_[0];
    size_ = size_.value_or(rounded(fitting_size(first), 3));
    if (*size_ < first.crown_radius()) {
      fail_key("size", "{} m would not show a crown {:.3g} m wide; {:.3g} m holds the whole splash", *size_,
               2 * first.crown_radius(), fitting_size(first));
    }
    loop_ = {common.loop.seconds.value_or(std::max(0.01, rounded(first.seconds(), 3))),
             common.loop.frames.value_or(32)};
    common.loop = {loop_.seconds, loop_.frames};
    const int side = common.resolution;
    require_memory(200.0 * side * side * variants_, fmt::format("{} variants of {} × {} texels", variants_, side, side),
                   "lower resolution or variants");
    const auto flipbook = [&](const char* name, std::vector<std::string> channels, Values values) {
      return ImageOutput{.name = name,
                         .channels = std::move(channels),
                         .unit = "1",
                         .values = values,
                         .width = side,
                         .height = side,
                         .loop = loop_,
                         .layers = variants_,
                         .plays_once = true};
    };
    return {{flipbook("opacity", {"opacity"}, Values::zero_to_one),
             flipbook("normal", {"right", "up", "facing"}, Values::unit_vector),
             flipbook("motion", {"right", "down"}, Values::signed_about_zero)},
            {plan_preview()},
            {{}, *size_ / side, side, side}};
  }

  void run(Context& context) override {
    const rain::Splash& first = splashes_[0];
    add_details(context, "sprite", {{"size", *size_}, {"anchor", std::vector<double>{0.5, 1 - rain::Framing::anchor}}});
    add_details(context, "report",
                {{"crown_height", first.crown_height()},
                 {"crown_radius", first.crown_radius()},
                 {"crown_seconds", first.crown_seconds()},
                 {"jet_height", first.jet_height()},
                 {"splash_number", strike().splash_number()},
                 {"droplets", first.droplets()}});
    context.sink.write_frames({"opacity", "normal", "motion"}, [&](int frame) {
      std::vector<Image> sprites(variants_);
      parallel_for(variants_, [&](int variant) { sprites[variant] = draw(variant, frame); });
      if (context.compute.mode() == Compute::Mode::compare)
        gpu::compare_sprite_blend(context.compute, sprites[0], draw(0, (frame + 1) % loop_.frames));
      std::vector<Image> outputs(3);
      for (Image& sprite : sprites) {
        for (int channel = 0; channel < rain::sprite::channels; ++channel)
          outputs[std::array{0, 1, 1, 1, 2, 2}[channel]].push_back(std::move(sprite[channel]));
      }
      return outputs;
    });
    if (context.sink.wants("preview")) write_preview(context);
  }

 protected:
  void describe_own(Fields& fields) override {
    weather_.describe(fields);
    fields.add("surface", surface_, "What the drop lands on. Hard `ground` gives a low, wide crown and no jet.");
    fields.add("diameter", diameter_, "Of the drop. By default the median of the rain's noticeable drops.")
        .unit("mm")
        .within(0.5, rain::largest_drop);
    fields.add("speed", speed_, "At impact. By default the drop's terminal speed.").unit("m/s").within(0.5, 15);
    fields.add("variants", variants_, "Different splashes of the same drop.").within(1, 64);
    fields.add("view_angle", view_angle_, "The camera's elevation. It looks north.").unit("°").within(0, 45);
    fields.add("size", size_, "The width and height of a frame. By default it fits the crown and the jet.")
        .unit("m")
        .within(0.001, 1);
  }

 private:
  [[nodiscard]] rain::Strike strike() const { return {*diameter_, *speed_, surface_, weather_.wind.velocity()}; }
  [[nodiscard]] rain::Framing framing() const {
    return {common.resolution, static_cast<float>(*size_), static_cast<float>(radians(view_angle_)),
            static_cast<float>(loop_.seconds)};
  }
  [[nodiscard]] Image draw(int variant, int frame) const {
    const rain::Framing frames = framing();
    return draw_splash(splashes_[variant], frames, frames.seconds * loop_.phase(frame),
                       frames.seconds * loop_.phase(frame + 1));
  }

  void write_preview(Context& context) const {
    struct Placed {
      Vec2 place;  // in frame sizes
      int frame;
    };
    constexpr int frames = 32;
    constexpr std::array<Placed, 5> far_to_near{
        {{{-1.5F, 5.6F}, 8}, {{0.6F, 5.0F}, 25}, {{0.85F, 3.4F}, 15}, {{-0.7F, 3.1F}, 26}, {{0.1F, 2.6F}, 29}}};
    const rain::Framing sprite = framing();
    const float unit = sprite.size;
    const float tile = std::max(8 * unit, 0.25F);  // wide enough for the rings, however small the splash
    std::vector<rain::Landing> landings;
    landings.reserve(far_to_near.size());
    for (const Placed& placed : far_to_near)
      landings.push_back({placed.place * unit + Vec2{tile / 2, 0}, placed.frame, 0});
    const bool is_puddle = surface_ == rain::Surface::puddle;
    // The rings' loop is long enough to bound their table, however short the splash is.
    const rain::RingField rings({tile, 512, {std::max(loop_.seconds, 0.1), frames}, 0.3, 0.7F},
                                {rain::crater_radius(*diameter_, *speed_)}, landings);
    const preview::Alley alley;
    const preview::StockPaving ground(2);
    // Hard ground has a film of water, through which its grain shows.
    const rain::Moment moment{1, is_puddle ? 0 : preview::StockPaving::deepest - 3.7e-4F};
    const auto scene = [&](PictureSize size) {
      const preview::Pinhole camera({0, 0, 0.95F * unit}, -14, 42, size.width, size.height);
      const auto street = std::make_shared<preview::WetStreet>(alley, camera, ground.paving());
      return [&, camera, street](int frame) {
        preview::Picture picture = street->draw(moment, is_puddle ? rings.normal(rings.height(frame)) : Image(), tile);
        std::vector<preview::Billboard> billboards;
        for (int variant = 0; const Placed& placed : far_to_near) {
          const float time = sprite.seconds * static_cast<float>(wrap(frame - placed.frame, frames)) / frames;
          billboards.push_back(
              {&splashes_[variant++ % variants_], {placed.place.x * unit, placed.place.y * unit, 0}, time});
        }
        draw_billboards(alley, camera, billboards, sprite, picture);
        return picture;
      };
    };
    write_preview_still(context.sink, scene(still_size(context))(0));
    write_preview_animation(context, {2, frames}, scene(animation_size));
  }

  rain::Weather weather_;
  rain::Surface surface_ = rain::Surface::puddle;
  std::optional<double> diameter_;
  std::optional<double> speed_;
  int variants_ = 4;
  double view_angle_ = 15;
  std::optional<double> size_;

  Loop loop_;
  std::vector<rain::Splash> splashes_;
};

}  // namespace

Kind splashes_kind() {
  return {"splashes", []() -> std::unique_ptr<Job> { return std::make_unique<SplashesJob>(); }, nullptr};
}

}  // namespace riffle
