#include "bake/pictures.hpp"
#include "bake/preview_output.hpp"
#include "bake/rain/details.hpp"
#include "bake/rain/kinds.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "gpu/rain_playback.hpp"
#include "preview/rain/falling_rain.hpp"
#include "rain/sheets.hpp"

namespace riffle {
namespace {

constexpr std::array<OutputName, 4> streak_outputs{{
    {"streaks", true, true, "A streak for each camera elevation, variant, light elevation and light azimuth."},
    {"ambient", true, true, "A streak under an overcast sky for each camera elevation and variant."},
    {"sheets", true, true, "A looping tile of distant rain, rendered or taken from `footage`."},
    {"preview", true, false, "Streaks around a lamp, still and moving, and a chart of the library."},
}};

enum Stream { library_stream, sheet_stream, preview_stream };

class StreaksJob final : public Job {
 public:
  StreaksJob() : Job({"streaks", streak_outputs, 128}) {
    common.layout = Layout::atlas;
    common.gutter = 2;
  }

  Plan prepare() override {
    settings_.diameter = settings_.diameter.value_or(rounded(rain::noticeable_diameter(weather_.rain_rate), 3));
    const rain::StreakIndex& index = settings_.index;
    const int cells = index.drops() * index.lights();
    const double texels = 1.0 * cells * round_up(settings_.width, max_lanes) * common.resolution;
    if (cells > 10'000 || texels > 1e8) {
      fail_key("variants",
               "the library has {} streaks and {:.3g} texels, and the limits are 10000 and 10⁸; use fewer angles or "
               "variants, or a lower resolution",
               cells, texels);
    }
    require_memory(12 * texels, "the library", "use fewer angles or variants");
    const auto library = [&](const char* name, const char* unit, int layers) {
      return ImageOutput{name,
                         {"radiance"},
                         unit,
                         Values::from_zero,
                         settings_.width,
                         common.resolution,
                         std::nullopt,
                         Border::clamp,
                         Loop{settings_.exposure, 1},
                         layers};
    };
    const int side = sheet_settings_.resolution;
    ImageOutput sheets{"sheets", {"rain"}, "1", Values::from_zero, side, side, std::nullopt, Border::wrap};
    if (!footage_paths_.empty()) {
      read_footage();
      sheets.width = rain::tiling_side(footage_[0].width());
      sheets.height = rain::tiling_side(footage_[0].height());
    }
    sheets.loop = loop_ = common.loop.resolve(footage_.empty() ? 0.4 : static_cast<double>(footage_.size()) / 30, 30);
    common.loop = {loop_.seconds, loop_.frames};
    if (footage_.empty()) require_drawable_sheets();
    return {{library("streaks", "1/sr", cells), library("ambient", "1", index.drops()), sheets},
            {plan_preview({"preview_library.png"})},
            {{}, sheet_settings_.size / sheets.width, sheets.width, sheets.height}};
  }

  void run(Context& context) override {
    Sink& sink = context.sink;
    const rain::RenderedSheet rendered(sheet_settings_, weather_, settings_.exposure, random(sheet_stream));
    describe_library(context, rendered.scroll());
    if (!footage_.empty() && sink.wants_any({"sheets", "preview"})) footage_ = rain::extract_sheets(footage_);
    const auto sheet = [&](int frame) {
      return footage_.empty() ? rendered.frame(loop_, frame) : footage_[frame].clone();
    };
    sink.write_frames({"sheets"}, [&](int frame) { return Sink::frame_of(image_of(sheet(frame))); });

    if (!sink.wants_any({"streaks", "ambient", "preview"})) return;
    const rain::StreakLibrary library = render_streaks(settings_, weather_, common.resolution, random(library_stream));
    sink.write_still("streaks", library.lit);
    sink.write_still("ambient", library.ambient);
    if (context.compute.mode() == Compute::Mode::compare) gpu::compare_streaks(context.compute, library);
    if (sink.wants("preview")) write_preview(context, library, sheet);
  }

 protected:
  void describe_own(Fields& fields) override {
    weather_.describe(fields);
    settings_.describe(fields);
    fields.add("sheets", sheet_settings_, "The rendered sheets of distant rain.");
    fields.add("footage", footage_paths_, "Frames of rain from a still camera, to take the sheets from instead.")
        .at_most(1000);
    fields.demand(footage_paths_.empty() || footage_paths_.size() >= 3,
                  "footage needs at least 3 frames, for their median to be the background");
  }

 private:
  [[nodiscard]] Random random(Stream stream) const { return Random(common.seed).stream(stream); }

  void require_drawable_sheets() const {
    const double length =
        std::hypot(rain::terminal_speed(rain::largest_drop), weather_.wind.speed) * settings_.exposure;
    const double texels = sheet_settings_.budget * length / sheet_settings_.size * sheet_settings_.resolution;
    if (texels > 5e6) {
      fail_key("sheets.budget",
               "{} streaks of {:.3g} m would cross {:.3g} texels of a frame, and the limit is 5e+06; lower it, "
               "exposure or sheets.resolution",
               sheet_settings_.budget, length, texels);
    }
  }

  void read_footage() {
    const auto count = static_cast<int>(footage_paths_.size());
    if (common.loop.frames.value_or(count) != count)
      fail_key("loop.frames", "the footage has {} frames, and so will the sheets; remove this key", count);
    common.loop.frames = count;
    for (const InputPath& path : footage_paths_) {
      const std::string key = fmt::format("footage.{}", footage_.size());
      const Image frame = read_picture(path, Content::colour, key);
      inputs.push_back(path);
      const int width = frame[0].width();
      const int height = frame[0].height();
      if (footage_.empty()) {
        require_memory(10.0 * width * height * count, "the footage", "use fewer or smaller frames");
      } else if (width != footage_[0].width() || height != footage_[0].height()) {
        fail_key(key, "{} is {} × {}, and the first frame {} × {}; all must be one size", path.shown, width, height,
                 footage_[0].width(), footage_[0].height());
      }
      footage_.push_back(generate(width, height, [&](int x, int y) {
        return frame.size() == 1 ? frame[0](x, y)
                                 : 0.2126F * frame[0](x, y) + 0.7152F * frame[1](x, y) + 0.0722F * frame[2](x, y);
      }));
    }
  }

  void describe_library(Context& context, Vec2 scroll) const {
    const rain::StreakIndex& index = settings_.index;
    const auto angles = [&](int count, auto angle) {
      std::vector<double> degrees(count);
      for (int step = 0; step < count; ++step) degrees[step] = (index.*angle)(step);
      return degrees;
    };
    add_details(context, "index",
                {{"order", std::vector<std::string>{"view", "variant", "elevation", "azimuth"}},
                 {"views", angles(index.views, &rain::StreakIndex::view)},
                 {"variants", index.variants},
                 {"elevations", angles(index.elevations, &rain::StreakIndex::elevation)},
                 {"azimuths", angles(index.azimuths, &rain::StreakIndex::azimuth)}});
    const double diameter = *settings_.diameter;
    add_details(context, "report",
                {{"length", std::hypot(rain::terminal_speed(diameter), weather_.wind.speed) * settings_.exposure},
                 {"frequencies",
                  std::vector{rain::oscillation_frequency(diameter, 2), rain::oscillation_frequency(diameter, 3)}}});
    if (footage_.empty()) add_details(context, "sheets", {{"scroll", std::vector<double>{scroll.x, scroll.y}}});
  }

  void write_preview(Context& context, const rain::StreakLibrary& library,
                     const std::function<Plane(int)>& sheet) const {
    const preview::Picture chart = preview::draw_streak_chart(library);
    context.sink.write_file("preview", "preview_library.png", encode_png(preview::develop(chart, chart.width())));

    const Loop loop{0.8, 24};
    const rain::VolumeSettings volume{4, 0.25, 3, static_cast<int>(7000 * std::log2(2 + weather_.rain_rate))};
    const std::vector<RainDrop> drops = make_drops(weather_, volume, random(preview_stream));
    const preview::FallingRain falling{drops, volume.looping_in(loop.seconds), library,
                                       static_cast<float>(settings_.exposure), 10};
    const auto scene = [&](PictureSize size) {
      const preview::Pinhole camera({1.15F, 5.3F, 2.55F}, 12, 52, size.width, size.height);
      const auto backdrop = std::make_shared<preview::Picture>(generate(size.width, size.height, [&](int x, int y) {
        const Vec3 way = normalized(camera.ray(x, y));
        // Exposed for the lamp, the street is nearly dark.
        return preview::Alley::through_air(preview::Alley::backdrop(camera.eye(), way) * 0.1F, camera.eye(), way, 90);
      }));
      return [&, camera, backdrop](int frame) {
        preview::Picture picture = backdrop->clone();
        preview::draw_sheet(sheet(frame % loop_.frames), 2, picture);
        falling.draw(camera, loop.phase(frame), picture);
        return picture;
      };
    };
    write_preview_still(context.sink, scene(still_size(context))(0));
    write_preview_animation(context, loop, scene(animation_size));
  }

  rain::Weather weather_;
  rain::StreakSettings settings_;
  rain::SheetSettings sheet_settings_;
  std::vector<InputPath> footage_paths_;

  Loop loop_;
  Image footage_;
};

}  // namespace

Kind streaks_kind() {
  return {"streaks", []() -> std::unique_ptr<Job> { return std::make_unique<StreaksJob>(); }, nullptr};
}

}  // namespace riffle
