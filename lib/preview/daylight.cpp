#include "preview/daylight.hpp"

#include "core/noise.hpp"
#include "core/parallel.hpp"

namespace riffle::preview {

Daylight::Daylight(Vec3 towards_sun) : sun_(towards_sun) {
  sky_ = generate(sky_size, sky_size, [&](int x, int y) {
    const Vec2 flat{2.0F * static_cast<float>(x) / sky_size - 1, 2.0F * static_cast<float>(y) / sky_size - 1};
    const float spread = 2 / (1 + dot(flat, flat));
    const Vec3 direction{flat.x * spread, flat.y * spread, std::max(spread - 1, 0.0F)};
    const float lowness = square(square(1 - direction.z));
    const float glow = square(square(square(std::max(dot(direction, sun_), 0.0F))));
    const Colour clear = mix(Colour{0.13F, 0.27F, 0.62F}, haze, lowness) + sun_colour * (0.5F * glow);
    const Vec2 overhead = Vec2{direction.x, direction.y} * (1.1F / (direction.z + 0.16F));
    const float cloud = smoothstep(0.0F, 0.8F, fractal_noise(Random(7), overhead.x, overhead.y, 4)) *
                        smoothstep(0.01F, 0.16F, direction.z);
    return mix(clear, Colour{1.25F, 1.22F, 1.2F} * (1 + glow), 0.85F * cloud);
  });
}

}  // namespace riffle::preview
