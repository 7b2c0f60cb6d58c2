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

/// A step reads 7 floats and writes 5, and every fourth one updates 3 means.
constexpr double bytes_per_update = 54;

const Enrol solver("solver", Scope::both, [](const Session& session) {
  const bool on_gpu = session.compute.mode() == Compute::Mode::gpu;
  const bool on_card = on_gpu && session.compute.device().info().is_hardware;
  for (const int side : {256, on_card ? 8192 : on_gpu ? 512 : 4096}) {
    auto [problem, state] = wet_square(side);
    const auto stepper = on_gpu ? gpu::make_stepper(session.compute.device(), problem, state)
                                : make_cpu_stepper(problem, std::move(state));
    const double updates = on_card ? 1e11 : on_gpu ? 4e6 : 3e8;
    const int steps = round_up(static_cast<int>(std::clamp(updates / square(1.0 * side), 16.0, 2000.0)), 4);
    // The cost of more steps, so that reading the average back does not count.
    river::Flow mean(side, side);
    const double few = best_seconds([&] { stepper->advance(4, mean); }, 2);
    const double step = (best_seconds([&] { stepper->advance(4 + steps, mean); }, 2) - few) / steps;
    const double cells = square(1.0 * side);
    Row row{fmt::format("a shallow-water step, {}² wet cells", side), step,
            fmt::format("{:.3g} G updates/s, {:.0f} GB/s", cells / step / 1e9, bytes_per_update * cells / step / 1e9)};
    row.peak_bytes = peak_memory();
    if (!on_gpu)
      std::tie(row.baseline, row.baseline_seconds) =
          std::pair("a memcpy of its traffic", copy_seconds(bytes_per_update * cells / 2));
    session.record(row);
  }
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

const Enrol particles("particles", Scope::cpu, [](const Session& session) {
  const std::vector<waves::Bump> bumps = waves::ParticleTile({10, 0.1, 1, 1, 0, 300}, 10, 4, Random(1)).bumps(0.3F, 1);
  for (const int side : {64, 256, 1024}) {
    Image image = make_image(side, side, 3);
    const double ours = best_seconds([&] { splat_bumps(bumps, 1, 0, image); });
    const double plain = best_seconds([&] { scalar_splat(bumps, image); });
    session.record({fmt::format("300 wave particles, {}²", side), ours, "", "a scalar splat", plain});
  }
});

void time_advection(const Session& session, int side) {
  const auto field = [&](int seed) {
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
  session.record({fmt::format("advecting 4 octaves, {}²", side), seconds,
                  fmt::format("{:.0f} M texels/s", square(side) / seconds / 1e6)});
}

const Enrol advection("advection", Scope::cpu, [](const Session& session) {
  for (const int side : {256, 2048}) time_advection(session, side);
});

}  // namespace
}  // namespace riffle::bench
