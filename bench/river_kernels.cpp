#include "bench.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "gpu/shallow_water.hpp"
#include "waves/advection.hpp"
#include "waves/particles.hpp"

namespace riffle::bench {
namespace {

/// Rough ground under a metre of water that sloshes.
std::pair<river::Problem, river::State> wet_square(int side) {
  river::Problem problem({{0, 0}, 1, side, side});
  problem.roughness.fill(0.03F);
  river::State state(side, side);
  for_each_cell(side, side, [&](int x, int y) {
    problem.bed(x, y) = 0.3F * noise(Random(1), static_cast<float>(x) / 20, static_cast<float>(y) / 20);
    state.flow.depth(x, y) = 1;
  });
  return {std::move(problem), std::move(state)};
}

/// The cost of `steps` more steps, so that reading the average back does not count.
double updates_per_second(river::Stepper& stepper, int side, int steps) {
  river::Flow mean(side, side);
  const double few = best_seconds([&] { stepper.advance(4, mean); }, 2);
  const double many = best_seconds([&] { stepper.advance(4 + steps, mean); }, 2);
  return square(1.0 * side) * steps / (many - few);
}

void time_cpu_solver(int side) {
  auto [problem, state] = wet_square(side);
  const auto stepper = make_cpu_stepper(problem, std::move(state));
  const int steps = std::clamp(round_up(static_cast<int>(3e8 / square(1.0 * side)), 4), 16, 2000);
  fmt::print("shallow water, {}² wet cells: {:.2f} G updates/s\n", side,
             updates_per_second(*stepper, side, steps) / 1e9);
}

const Benchmark small_solver("solver-small", [] { time_cpu_solver(256); });
const Benchmark large_solver("solver-large", [] { time_cpu_solver(4096); });

const Benchmark gpu_solver("gpu-shallow-water", [] {
  gpu::Device device({});
  const bool is_hardware = device.info().is_hardware;
  const int side = is_hardware ? 8192 : 512;
  const auto [problem, state] = wet_square(side);
  const double rate = updates_per_second(*gpu::make_stepper(device, problem, state), side, is_hardware ? 2000 : 16);
  // A step reads 7 floats and writes 5, and every fourth one updates 3 means.
  fmt::print("shallow water on {}, {}² wet cells: {:.2f} G updates/s, {:.0f} GB/s\n", device.info().name, side,
             rate / 1e9, 54 * rate / 1e9);
});

/// What one would write first: each thread loops over the particles for its rows, with the library's sine and cosine.
void scalar_splat(const std::vector<waves::Bump>& bumps, Image& image) {
  const int side = image[0].width();
  const auto size = static_cast<float>(side);
  const int bands = side <= 64 ? 1 : thread_count();
  parallel_for(bands, [&](int band) {
    for (const waves::Bump& bump : bumps) {
      const Vec2 centre = bump.centre * size - Vec2{0.5F, 0.5F};
      const float radius = bump.radius * size;
      for (int y = floor_to_int(centre.y - radius) + 1; y <= floor_to_int(centre.y + radius); ++y) {
        const int row = wrap(y, side);
        if (row * bands / side != band) continue;
        for (int x = floor_to_int(centre.x - radius) + 1; x <= floor_to_int(centre.x + radius); ++x) {
          const Vec2 offset = Vec2{static_cast<float>(x), static_cast<float>(y)} - centre;
          const float away = length(offset);
          if (away >= radius) continue;
          const float angle = static_cast<float>(pi) * away / radius;
          const float height = bump.height * 0.5F * (1 + std::cos(angle));
          const float pull = -std::sin(angle) * height / std::max(away, 1e-9F);
          const int column = x < 0 ? x + side : x >= side ? x - side : x;
          image[0](column, row) += pull * offset.x;
          image[1](column, row) += pull * offset.y;
          image[2](column, row) += height;
        }
      }
    }
  });
}

const Benchmark particles("particles", [] {
  const std::vector<waves::Bump> bumps = waves::ParticleTile({10, 0.1, 1, 1, 0, 300}, 10, 4, Random(1)).bumps(0.3F, 1);
  for (const int side : {64, 256, 1024}) {
    Image image = make_image(side, side, 3);
    const double ours = best_seconds([&] { splat_bumps(bumps, 1, 0, image); });
    const double plain = best_seconds([&] { scalar_splat(bumps, image); });
    fmt::print("300 particles, {}²: {:.3f} ms, {:.1f}× a scalar splat\n", side, 1e3 * ours, plain / ours);
  }
});

const Benchmark advection("advection", [] {
  constexpr int side = 2048;
  const auto field = [](int seed) {
    return generate(side, side, [&](int x, int y) {
      return 0.6F + 0.4F * noise(Random(seed), static_cast<float>(x) / 90, static_cast<float>(y) / 90);
    });
  };
  const Image maps = image_of(field(1), field(2));
  Image tile = make_image(64, 64, 3);
  waves::ParticleTile({10, 0.1, 1, 1, 0, 300}, 10, 4, Random(1)).add_to(tile, 0);
  std::vector<waves::AdvectedLayer> layers;
  for (const float size : {24.0F, 10.4F, 4.5F, 2.0F}) layers.push_back({&tile, maps.data(), 1, size, 1, 1, 0.3F});
  const double seconds = best_seconds([&] { advect({nullptr, 0.1F, &maps, &maps}, layers); });
  fmt::print("advection of 4 octaves, {}²: {:.0f} M texels/s\n", side, square(side) / seconds / 1e6);
});

}  // namespace
}  // namespace riffle::bench
