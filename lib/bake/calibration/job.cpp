// A test card with a river's outputs. No mirror, turn or swap of axes maps it onto itself.
#include "bake/calibration/job.hpp"

#include <nlohmann/json.hpp>

#include "bake/preview_output.hpp"
#include "core/parallel.hpp"
#include "gpu/wave_stages.hpp"

namespace riffle {
namespace {

constexpr auto calibration_outputs = std::to_array<OutputName>({
    {"flow", true, true, "1 m/s along the arrow: east, then north. Still elsewhere."},
    {"foam", true, true, "The arrow, with an N at the north edge and an E at the east edge."},
    {"height", true, true, "A bump 1 m high, in the north-west."},
    {"displacement", true, true, "The same bump, whose top moves 0.5 m east, 0.25 m north and 1 m up."},
    {"normal", true, true, "Of the bump in `height`."},
    {"depth", true, true, "2 m, for the ready material."},
    {"mask", true, true, "1, for the ready material."},
    {"amplitude", true, true, "Ripples where it flows, for the ready material."},
    {"modulation", true, true, "Even, for the ready material."},
    {"waves", true, true, "A tile of ripples for each octave, for the ready material."},
    {"preview", true, false, "The card as it should look from above, with north at the top."},
});

constexpr float side = 16;  // m
constexpr int tile_texels = 32;
constexpr int octaves = 4;
constexpr Loop ripple_loop{4, 1};
constexpr float ripple_height = 0.004F;  // m

struct Stroke {
  Vec2 from;
  Vec2 to;

  [[nodiscard]] float distance(Vec2 point) const {
    const Vec2 along = to - from;
    return length(point - from - along * saturate(dot(point - from, along) / dot(along, along)));
  }
};

constexpr Stroke eastward{{2.5F, 3.5F}, {10.5F, 3.5F}};
constexpr Stroke northward{{10.5F, 3.5F}, {10.5F, 11.5F}};
constexpr auto arrow =
    std::to_array<Stroke>({eastward, northward, {{9, 9.7F}, northward.to}, {{12, 9.7F}, northward.to}});
constexpr auto letters = std::to_array<Stroke>({
    {{7.3F, 13.3F}, {7.3F, 15.2F}},  // N
    {{7.3F, 15.2F}, {8.7F, 13.3F}},
    {{8.7F, 13.3F}, {8.7F, 15.2F}},
    {{14, 7}, {14, 9}},  // E
    {{14, 9}, {15.2F, 9}},
    {{14, 8}, {15, 8}},
    {{14, 7}, {15.2F, 7}},
});

float distance_to(std::span<const Stroke> strokes, Vec2 point) {
  float least = side;
  for (const Stroke& stroke : strokes) least = std::min(least, stroke.distance(point));
  return least;
}

float bump(Vec2 point) { return smoothstep(3, 0.2F, length(point - Vec2{4.5F, 9.5F})); }
float speed(Vec2 point) { return smoothstep(1.8F, 1.2F, distance_to(arrow, point)); }

Vec2 flow(Vec2 point) {
  const float turned = smoothstep(-0.5F, 0.5F, eastward.distance(point) - northward.distance(point));
  const Vec2 heading{1 - turned, turned};
  return heading * (speed(point) / length(heading));
}

float foam(Vec2 point) {
  return std::max(0.7F * smoothstep(0.5F, 0.35F, distance_to(arrow, point)),
                  smoothstep(0.2F, 0.1F, distance_to(letters, point)));
}

/// Lit from the north-west, with stripes that run along the arrow as `phase` goes from 0 to 1.
preview::Picture draw_card(PictureSize size, float phase) {
  const float scale = 1.1F * side / static_cast<float>(size.height);
  return generate(size.width, size.height, [&](int x, int y) {
    const Vec2 point{side / 2 + scale * (static_cast<float>(x) - 0.5F * static_cast<float>(size.width)),
                     side / 2 + scale * (static_cast<float>(y) - 0.5F * static_cast<float>(size.height))};
    if (std::min(point.x, point.y) < 0 || std::max(point.x, point.y) > side) return preview::grey(0.02F);
    const float light = 1 + 10 * (bump(point) - bump(point + Vec2{-0.1F, 0.1F}));
    const float stripe = 0.75F + 0.25F * smoothstep(0.15F, 0.35F, std::abs(fraction(point.x + point.y - phase) - 0.5F));
    return mix(preview::Colour{0.02F, 0.12F, 0.18F} * light, preview::grey(speed(point) > 0 ? stripe : 1), foam(point));
  });
}

Image ripple_tiles() {
  Image tiles = make_image(tile_texels, tile_texels, 3UL * octaves);
  for_each_cell(tile_texels, tile_texels, [&](int x, int y) {
    // A triangle wave, rounded: it has the same bits with any maths library.
    const auto wave = [](int texels) {
      return smoothstep(0, 0.5F, std::abs(fraction(static_cast<float>(texels) / tile_texels) - 0.5F)) - 0.5F;
    };
    for (int octave = 0; octave < octaves; ++octave)
      tiles[3 * octave + 2](x, y) = ripple_height * (wave(2 * x + y) + wave(x - 2 * y));
  });
  return tiles;
}

class CalibrationJob final : public Job {
 public:
  CalibrationJob() : Job({"calibration", calibration_outputs, 256}) {}

  Plan prepare() override {
    const auto map = [&](const char* name, std::vector<std::string> channels, const char* unit, Values values) {
      return ImageOutput{
          name, std::move(channels), unit, values, common.resolution, common.resolution, Point{side, side}};
    };
    const std::vector<std::string> vector{"east", "north", "up"};
    return {{map("flow", {"east", "north"}, "m/s", Values::signed_about_zero),
             map("foam", {"foam"}, "1", Values::zero_to_one),
             map("height", {"height"}, "m", Values::elevation),
             map("displacement", vector, "m", Values::signed_about_zero),
             map("normal", vector, "1", Values::unit_vector),
             map("depth", {"depth"}, "m", Values::from_zero),
             map("mask", {"mask"}, "1", Values::zero_to_one),
             map("amplitude", {"octave0", "octave1", "octave2", "octave3"}, "1", Values::zero_to_one),
             map("modulation", {"sharpness", "phase"}, "1", Values::zero_to_one),
             {"waves", vector, "m", Values::signed_about_zero, tile_texels, tile_texels, std::nullopt, Border::wrap,
              ripple_loop, octaves}},
            {plan_preview()},
            {{0, 0}, cell_size(), common.resolution, common.resolution}};
  }

  void run(Context& context) override {
    Sink& sink = context.sink;
    const auto even = [&](float value) { return paint([&](Vec2 /*point*/) { return value; }); };
    const auto bump_of = [&](float height) { return paint([&](Vec2 point) { return height * bump(point); }); };
    sink.write_still("flow", image_of(paint([](Vec2 point) { return flow(point).x; }),
                                      paint([](Vec2 point) { return flow(point).y; })));
    sink.write_still("foam", paint(foam));
    sink.write_still("height", bump_of(1));
    sink.write_still("displacement", image_of(bump_of(0.5F), bump_of(0.25F), bump_of(1)));
    sink.write_frames({"normal"}, [&](int /*frame*/) {
      return Sink::frame_of(gpu::differentiate(context.compute, image_of(even(0), even(0), bump_of(1)), nullptr,
                                               static_cast<float>(cell_size()), Border::clamp)
                                .normal);
    });
    sink.write_still("depth", even(2));
    sink.write_still("mask", even(1));
    sink.write_still("amplitude", image_of(paint(speed), paint(speed), paint(speed), even(0)));
    sink.write_still("modulation", image_of(even(1), even(0)));
    sink.write_still("waves", ripple_tiles());
    for (const double size : {3.0, 1.9, 1.1, 0.7}) {
      context.details["octaves"].push_back(
          {{"size", size}, {"wavelength", size / 2}, {"scroll", 1.0}, {"period", ripple_loop.seconds / 2}});
    }

    if (!sink.wants("preview")) return;
    write_preview_still(sink, draw_card(still_size(context), 0));
    const Loop stripes{1, 12};
    write_preview_animation(context, stripes, [&](int frame) {
      return draw_card(animation_size, static_cast<float>(stripes.phase(frame)));
    });
  }

 protected:
  void describe_own(Fields& /*fields*/) override {}

 private:
  [[nodiscard]] double cell_size() const { return static_cast<double>(side) / common.resolution; }

  [[nodiscard]] Plane paint(const std::function<float(Vec2)>& value) const {
    const auto cell = static_cast<float>(cell_size());
    return generate(common.resolution, common.resolution, [&](int x, int y) {
      return value(Vec2{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} * cell);
    });
  }
};

}  // namespace

Kind calibration_kind() {
  return {"calibration", []() -> std::unique_ptr<Job> { return std::make_unique<CalibrationJob>(); }, nullptr};
}

}  // namespace riffle
