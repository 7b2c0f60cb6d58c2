#include "gpu/wave_stages.hpp"

namespace riffle::gpu {
namespace {

constexpr Stage particle_stage{"particles", "m", 2e-4,
                               "a particle is placed to 1e-7 of a tile, and the finest are 1/200 of one across"};
constexpr Stage ring_stage{"circular", "m", 1e-4, "a ring dozens of wavelengths out is placed to 1e-5 of one"};
constexpr Stage derivative_stage{"normal_and_strain", "1", 2e-5, "rounding in differences of neighbouring texels"};
constexpr Stage whitecap_stage{"whitecaps", "1", 2e-5, "the CPU drops foam below 1e-5", 1};
constexpr Stage refraction_stage{"refraction", "m", 1e-4, "near a level surface, two terms close to 1 cancel"};

}  // namespace

Image splat_particles(Compute& compute, std::span<const waves::ParticleTile> tiles, int resolution, float phase) {
  const auto on_cpu = [&] {
    Image sum = make_image(resolution, resolution, 3);
    for (const waves::ParticleTile& tile : tiles) tile.add_to(sum, phase);
    return sum;
  };
  const auto on_gpu = [&](Device& device) {
    const Buffer sum = device.allocate_image(resolution, resolution, 3);
    for (const waves::ParticleTile& tile : tiles) {
      const struct {
        int side, count;
        float phase, sharpness;
        waves::ParticleTile::Levelling levelling;
      } constants{resolution, static_cast<int>(tile.particles().size()), phase, tile.sharpness(),
                  tile.levelling(phase)};
      device.run("particles", {device.upload(tile.particles()), sum}, constants, {resolution, resolution});
    }
    return device.download_image(sum, resolution, resolution, 3);
  };
  return compute.run(particle_stage, on_cpu, on_gpu);
}

Image synthesise(Compute& compute, std::string_view name, const waves::Synthesis& synthesis, int resolution,
                 const Loop& loop, int frame) {
  const Stage stage{name, "m", 2e-5, "a GPU's sine is good to 5e-7, and thousands of them add up"};
  const auto on_gpu = [&](Device& device) {
    const struct { int side, rows, frame, frames; } constants{resolution, synthesis.rows(), frame, loop.frames};
    const Buffer rows = device.allocate_image(resolution, synthesis.rows(), 6);
    const Buffer sum = device.allocate_image(resolution, resolution, 3);
    device.run("mode_rows", {device.upload(synthesis.modes()), device.upload(synthesis.row_starts()), rows}, constants,
               {resolution, synthesis.rows()});
    device.run("mode_columns", {rows, sum}, constants, {resolution, resolution});
    return device.download_image(sum, resolution, resolution, 3);
  };
  return compute.run(
      stage, [&] { return synthesis.frame(loop, frame); }, on_gpu);
}

Image draw_rings(Compute& compute, const std::vector<waves::Rings>& rings, int resolution, const Loop& loop,
                 int frame) {
  const auto on_cpu = [&] {
    Image sum = make_image(resolution, resolution, 3);
    add_rings(rings, loop, frame, sum);
    return sum;
  };
  const auto on_gpu = [&](Device& device) {
    const std::array constants{resolution, static_cast<int>(rings.size()), frame, loop.frames};
    const Buffer sum = device.allocate_image(resolution, resolution, 3);
    device.run("circular", {device.upload(rings), sum}, constants, {resolution, resolution});
    return device.download_image(sum, resolution, resolution, 3);
  };
  return compute.run(ring_stage, on_cpu, on_gpu);
}

waves::Derivatives differentiate(Compute& compute, const Image& displacement, const Plane* base, float cell_size,
                                 Border border) {
  const auto on_cpu = [&] {
    waves::Derivatives slopes = waves::differentiate(displacement, base, cell_size, border);
    slopes.normal.push_back(std::move(slopes.strain));
    return std::move(slopes.normal);
  };
  const auto on_gpu = [&](Device& device) {
    const Extent size{displacement[0].width(), displacement[0].height()};
    struct {
      Extent size;
      float cell_size;
      int is_tile;
      std::array<float, 5> weights;
    } constants{size, cell_size, border == Border::wrap ? 1 : 0, {}};
    std::ranges::copy(waves::difference_weights(border), constants.weights.begin());
    const Buffer result = device.allocate_image(size.width, size.height, 4);
    const Buffer level =
        base != nullptr ? device.upload_image(*base) : device.allocate_image(size.width, size.height, 1);
    device.run("derivatives", {device.upload_image(displacement), level, result}, constants, size);
    return device.download_image(result, size.width, size.height, 4);
  };
  Image both = compute.run(derivative_stage, on_cpu, on_gpu);
  Plane strain = std::move(both.back());
  both.pop_back();
  return {std::move(both), std::move(strain)};
}

Image step_whitecaps(Compute& compute, const waves::WhitecapStep& step, const Plane& strain, const Plane& gathered) {
  const auto on_gpu = [&](Device& device) {
    const struct {
      Extent size;
      waves::WhitecapStep step;
    } constants{{strain.width(), strain.height()}, step};
    const Buffer after = device.allocate_image(strain.width(), strain.height(), 2);
    device.run("whitecaps", {device.upload_image(strain), device.upload_image(gathered), after}, constants,
               constants.size);
    return device.download_image(after, strain.width(), strain.height(), 2);
  };
  return compute.run(
      whitecap_stage, [&] { return waves::step_whitecaps(step, strain, gathered); }, on_gpu);
}

Image refract(Compute& compute, const Image& normal, float depth) {
  const auto on_gpu = [&](Device& device) {
    const struct {
      Extent size;
      float depth;
    } constants{{normal[0].width(), normal[0].height()}, depth};
    const Buffer offset = device.allocate_image(constants.size.width, constants.size.height, 2);
    device.run("refraction", {device.upload_image(normal), offset}, constants, constants.size);
    return device.download_image(offset, constants.size.width, constants.size.height, 2);
  };
  return compute.run(
      refraction_stage, [&] { return waves::refract(normal, depth); }, on_gpu);
}

}  // namespace riffle::gpu
