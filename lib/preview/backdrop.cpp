#include "preview/backdrop.hpp"

#include "core/noise.hpp"
#include "core/parallel.hpp"

namespace riffle::preview {
namespace {

constexpr Vec2 through_film = Backdrop::field * 1.1F;  // the directions that nearly flat water can show
constexpr Vec2 through_drops{1.3F, 1.1F};
constexpr float horizon = -0.07F;

/// Sky, a skyline and wet ground, without the lamps.
Colour dusk(Random random, Vec2 direction) {
  const float height = direction.y - horizon;
  const float cloud = 1 + 0.3F * noise(random, 3 * direction.x, 7 * direction.y);
  const Colour low =
      mix(Colour{0.10F, 0.17F, 0.23F}, Colour{0.26F, 0.21F, 0.19F}, smoothstep(0.1F, -0.5F, direction.x));
  const Colour sky = mix(low, Colour{0.075F, 0.15F, 0.235F}, smoothstep(0.05F, 0.3F, height)) * cloud +
                     Colour{0.5F, 0.64F, 0.78F} * smoothstep(0.27F, 0.6F, height);
  const int block = floor_to_int(direction.x * 13 + 0.4F * std::sin(17 * direction.x));
  const float roof =
      (0.05F + 0.45F * std::min(std::abs(direction.x + 0.08F), 0.5F)) * random.between(block, 0.5F, 1.5F);
  if (height > roof) return sky;
  const Colour walls = Colour{0.014F, 0.027F, 0.038F} * random.between(block + 100, 0.5F, 1.7F);
  const Colour street_glow = Colour{0.07F, 0.035F, 0.012F} * std::exp(-square(height / 0.05F));
  return (height > 0 ? walls : Colour{0.011F, 0.019F, 0.027F}) + street_glow;
}

struct Lamp {
  Vec2 direction;
  Colour colour;
  float size;  // of its disc, beside the usual
};

std::vector<Lamp> street_lamps(Random random) {
  constexpr std::array<Colour, 8> colours{{{1, 0.5F, 0.14F},
                                           {1, 0.5F, 0.14F},
                                           {1, 0.68F, 0.3F},
                                           {1, 0.68F, 0.3F},
                                           {1, 0.85F, 0.62F},
                                           {1, 0.09F, 0.04F},
                                           {1, 0.2F, 0.05F},
                                           {0.12F, 0.65F, 0.7F}}};
  std::vector<Lamp> lamps;
  for (int index = 0; index < 420; ++index) {
    const Random own = random.stream(index);
    const float x = own.between(0, -1.2F, 1.2F);
    const float spread = 0.09F + 0.3F * std::min(std::abs(x + 0.08F), 0.5F);
    const float y = horizon + spread * (own.uniform(1) + own.uniform(2) - 1);
    const float power = 0.015F + 0.9F * std::pow(own.uniform(3), 7.0F);
    lamps.push_back({{x, y}, colours[own.bits(4) % colours.size()] * power, own.between(5, 0.55F, 1.2F)});
  }
  return lamps;
}

}  // namespace

template <class Light>
Backdrop::Layer::Layer(Vec2 half_size, int width, float radius, int taps, const Light& light)
    : half(half_size), per_unit(static_cast<float>(width) / (2 * half.x)) {
  // A sunflower spiral fills the disc evenly.
  std::vector<Vec2> offsets;
  for (int tap = 0; tap < taps; ++tap) {
    const auto index = static_cast<float>(tap);
    offsets.push_back(Vec2{std::cos(2.39996F * index), std::sin(2.39996F * index)} *
                      (radius * std::sqrt((index + 0.5F) / static_cast<float>(taps))));
  }
  picture = generate(width, static_cast<int>(2 * half.y * per_unit) + 1, [&](int x, int y) {
    const Vec2 direction = Vec2{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} * (1 / per_unit) - half;
    Colour sum;
    for (const Vec2 offset : offsets) sum = sum + light(direction + offset);
    return sum * (1 / static_cast<float>(taps));
  });
}

void Backdrop::Layer::add_disc(Vec2 centre, float radius, Colour colour) {
  const Vec2 at = (centre + half) * per_unit - Vec2{0.5F, 0.5F};
  const float reach = radius * per_unit + 1;
  for (int y = floor_to_int(at.y - reach); y <= floor_to_int(at.y + reach); ++y) {
    for (int x = floor_to_int(at.x - reach); x <= floor_to_int(at.x + reach); ++x) {
      if (!picture.contains(x, y)) continue;
      // A lens leaves the rim of an unfocused point a little brighter.
      const float out = length(Vec2{static_cast<float>(x), static_cast<float>(y)} - at);
      const float level = smoothstep(reach, 0.8F * reach - 1.5F, out) * (0.85F + 0.25F * square(square(out / reach)));
      picture(x, y) = picture(x, y) + colour * level;
    }
  }
}

void Backdrop::spread_glow() {
  glow_ = Layer(through_film, 48, 0.1F, 256, [&](Vec2 direction) { return blurred(direction); });
}

Backdrop Backdrop::street(Random random, float blur) {
  const float radius = blur * field.x;
  Backdrop backdrop;
  backdrop.sharp_ = Layer(through_drops, 400, 0, 1, [&](Vec2 direction) { return dusk(random, direction); });
  backdrop.sharp_ = Layer(through_drops, 260, 0.025F, 12, [&](Vec2 direction) { return backdrop.sharp(direction); });
  const Layer town(through_film, 160, 1.3F * radius, 48, [&](Vec2 direction) { return backdrop.sharp(direction); });
  backdrop.blurred_ = Layer(through_film, 900, 0, 1, [&](Vec2 direction) { return town.at(direction); });
  for (const Lamp& lamp : street_lamps(random.stream(0))) {
    backdrop.blurred_.add_disc(lamp.direction, radius * lamp.size, lamp.colour);
    backdrop.sharp_.add_disc(lamp.direction, 0.022F, lamp.colour * 1.1F);
  }
  backdrop.spread_glow();
  // Wet air puts a halo round the lamps.
  backdrop.blurred_ = Layer(through_film, 900, 0, 1, [&](Vec2 direction) {
    return backdrop.blurred(direction) * 0.85F + backdrop.glow(direction) * 0.2F;
  });
  return backdrop;
}

Backdrop Backdrop::of_picture(const Picture& picture, float blur) {
  const Vec2 size{static_cast<float>(picture.width()), static_cast<float>(picture.height())};
  const float per_unit = std::min(size.x / (2 * field.x), size.y / (2 * field.y));
  const auto light = [&](Vec2 direction) {
    const auto mirrored = [&](float at, float span) {
      return span * std::abs(2 * fraction((at * per_unit / span - 0.5F) / 2) - 1) - 0.5F;
    };
    return sample(picture, mirrored(direction.x, size.x), mirrored(direction.y, size.y));
  };
  Backdrop backdrop;
  // A drop sees far more widely than the camera, so the picture is spread over its field, between a bright sky and dark
  // ground.
  backdrop.sharp_ = Layer(through_drops, 400, 0.012F, 8, [&](Vec2 direction) {
    return light(direction * 0.3F) * mix(0.08F, 1.9F, smoothstep(-0.55F, 0.6F, direction.y));
  });
  const float radius = blur * field.x;
  const int width = static_cast<int>(std::min(1408.0F, 20 / (blur + 1e-6F)));
  backdrop.blurred_ =
      Layer(through_film, width, radius, std::min(128, 1 + static_cast<int>(square(800 * blur))), light);
  backdrop.spread_glow();
  return backdrop;
}

}  // namespace riffle::preview
