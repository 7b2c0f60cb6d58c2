#include "preview/picture.hpp"

#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"

namespace riffle::preview {
namespace {

constexpr float brightest = 4;
constexpr int curve_steps = 2048;

/// Display codes, indexed by the square root of the light so that the darks get their share of steps.
const std::array<float, curve_steps>& film_curve() {
  static const auto curve = [] {
    std::array<float, curve_steps> codes{};
    for (int step = 0; step < curve_steps; ++step) {
      const double light = brightest * square(step / (curve_steps - 1.0));
      const double shown = std::min(1.0, 1.02 * light * (light + 0.06) / (light * (light + 0.36) + 0.085) * 1.06);
      codes[step] = 255 * to_srgb(static_cast<float>(shown));
    }
    return codes;
  }();
  return curve;
}

}  // namespace

Texture develop(const Picture& picture, int width) {
  const int height = picture.height() * width / picture.width();
  const auto& curve = film_curve();
  Texture texture(width, height, 3, Sample::uint8);
  int channel = 0;
  for (float Colour::*const part : {&Colour::x, &Colour::y, &Colour::z}) {
    Plane codes = generate(picture.width(), picture.height(), [&](int x, int y) {
      return curve[static_cast<int>(std::sqrt(std::min(1.0F, std::max(0.0F, picture(x, y).*part / brightest))) *
                                    (curve_steps - 1))];
    });
    if (width != picture.width()) codes = resize(codes, width, height, Border::clamp);
    for (int y = 0; y < height; ++y)
      pack_samples(codes.row(height - 1 - y), width, 1, 0, Sample::uint8, texture.at(0, y, channel));
    ++channel;
  }
  return texture;
}

}  // namespace riffle::preview
