#include "bake/diff/measure.hpp"
#include "bake/swatch.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/vector.hpp"
#include "formats/image_file.hpp"

namespace riffle::differ {
namespace {

struct CellError {
  Range range;  // of the first side
  double squares = 0;
  float largest = 0;
  int x = 0;
  int y = 0;
  int channel = 0;
  float a = 0;
  float b = 0;
};

CellError measure(const Image& a, const Image& b) {
  CellError error;
  for (int channel = 0; channel < std::ssize(a); ++channel) {
    error.range = error.range.with(range_of(a[channel]));
    const int width = a[channel].width();
    for (int y = 0; y < a[channel].height(); ++y) {
      const float* first = a[channel].row(y);
      const float* second = b[channel].row(y);
      if (std::memcmp(first, second, width * sizeof(float)) == 0) continue;
      for (int x = 0; x < width; ++x) {
        const float gap = std::abs(first[x] - second[x]);
        error.squares += square<double>(gap);
        if (gap > error.largest) error = {error.range, error.squares, gap, x, y, channel, first[x], second[x]};
      }
    }
  }
  return error;
}

/// Black is equal, blues are within the tolerance, and yellow to red is up to 30 times it and beyond.
Vec3 heat_of(float error, double tolerance) {
  if (error == 0) return {};
  const auto ratio = static_cast<float>(error / std::max(tolerance, 1e-30));
  if (ratio <= 1) return mix(Vec3{0.05F, 0.08F, 0.22F}, Vec3{0.15F, 0.4F, 0.85F}, ratio);
  return mix(Vec3{1, 0.9F, 0.25F}, Vec3{0.95F, 0.1F, 0.1F}, saturate(std::log(ratio) / std::log(30.0F)));
}

std::string png_of(const Image& swatch) {
  Texture page(swatch[0].width(), swatch[0].height(), 3, Sample::uint8);
  paste(swatch, 0, 0, page);
  return encode_png(page);
}

}  // namespace

void require_finite(const Image& values, const Part& part, int cell, const char* side) {
  for (int channel = 0; channel < std::ssize(values); ++channel) {
    const int count = count_not_finite(values[channel]);
    if (count == 0) continue;
    fail_input("{} holds values that are not finite (NaN or infinite): {} in {}", side, count,
               place_of(part, cell / part.layers, cell % part.layers * static_cast<int>(values.size()) + channel));
  }
}

std::string place_of(const Part& part, std::optional<int> frame, int plane) {
  const int channels = static_cast<int>(part.channels.size());
  return (frame && part.frames > 1 ? fmt::format("frame {}, ", *frame) : "") +
         (part.layers > 1 ? fmt::format("layer {}, ", plane / channels) : "") + part.channels[plane % channels];
}

std::vector<std::string> draw_difference(const Image& a, const Image& b, const Plane& errors, double tolerance) {
  constexpr int largest_side = 512;
  const int shrink = divide_up(std::max(errors.width(), errors.height()), largest_side);
  const int width = divide_up(errors.width(), shrink);
  const int height = divide_up(errors.height(), shrink);
  // Each pixel shows its worst texel, so that a single one is not averaged away.
  Image heat = make_image(width, height, 3);
  for_each_cell(width, height, [&](int x, int y) {
    float worst = 0;
    for (int texel = 0; texel < shrink * shrink; ++texel)
      worst = std::max(worst, errors.clamped(x * shrink + texel % shrink, y * shrink + texel / shrink));
    const Vec3 colour = heat_of(worst, tolerance);
    heat[0](x, y) = colour.x, heat[1](x, y) = colour.y, heat[2](x, y) = colour.z;
  });
  const Range range = finite_range(a).with(finite_range(b));
  const auto draw = [&](const Image& values) {
    const Image swatch = false_colour(values, range);
    return shrink == 1 ? png_of(swatch) : png_of(fitted(swatch, width, height));
  };
  return {draw(a), draw(b), png_of(heat)};
}

Deviation compare_values(const Part& a, const Part& b, const Criteria& criteria) {
  std::vector<CellError> cells(static_cast<std::size_t>(a.frames) * a.layers);
  for_each_run(a.frames, a.reads_in_parallel && b.reads_in_parallel, [&](int first, int end) {
    const CellReader read_a = a.open();
    const CellReader read_b = b.open();
    for (int cell = first * a.layers; cell < end * a.layers; ++cell) {
      const Image from_a = read_a(cell, a.datum);
      const Image from_b = read_b(cell, a.datum);
      require_finite(from_a, a, cell, "A");
      require_finite(from_b, b, cell, "B");
      cells[cell] = measure(from_a, from_b);
    }
  });

  Range range;
  double squares = 0;
  for (const CellError& cell : cells) range = range.with(cell.range), squares += cell.squares;
  const auto worst = std::ranges::max_element(cells, {}, &CellError::largest);
  const int cell = static_cast<int>(worst - cells.begin());
  Deviation deviation;
  deviation.max_error = worst->largest;
  deviation.rms_error = std::sqrt(squares / a.width / a.height / a.frames / a.planes());
  deviation.tolerance = criteria.tolerance.value_or(rounded(a.default_tolerance(range), 3));
  deviation.is_identical = worst->largest == 0;
  if (deviation.is_identical) return deviation;

  const int plane = cell % a.layers * static_cast<int>(a.channels.size()) + worst->channel;
  deviation.place = place_of(a, cell / a.layers, plane) +
                    (a.unit.empty() ? fmt::format(", item {}", worst->x)
                                    : fmt::format(", column {}, row {}", worst->x, a.height - 1 - worst->y));
  deviation.a = a.datum + worst->a;
  deviation.b = a.datum + worst->b;
  if (criteria.pictures && a.height > 1) {
    const Image from_a = a.open()(cell, a.datum);
    const Image from_b = b.open()(cell, a.datum);
    const Plane errors = generate(a.width, a.height, [&](int x, int y) {
      float error = 0;
      for (std::size_t channel = 0; channel < from_a.size(); ++channel)
        error = std::max(error, std::abs(from_a[channel](x, y) - from_b[channel](x, y)));
      return error;
    });
    deviation.pictures = draw_difference(from_a, from_b, errors, deviation.tolerance);
  }
  return deviation;
}

}  // namespace riffle::differ
