#include "gpu/rain_playback.hpp"

#include "core/parallel.hpp"
#include "rain/splash_sprite.hpp"

namespace riffle::gpu {
namespace {

constexpr Stage position_stage{"rain_positions", "m", 2e-5,
                               "a drop's path is several boxes long before it is wound into one"};
constexpr Stage shape_stage{"rain_quads", "m", 2e-3,
                            "a quad's edges are centimetres long between positions metres away"};
constexpr Stage opacity_stage{"rain_opacity", "1", 2e-3, "a drop fades within 2 cm of a roof, and is placed to 1e-5 m"};
constexpr Stage streak_stage{"streak_lookup", "1", 2e-3, "Vulkan allows atan an error of 4096 units in the last place"};
constexpr Stage splash_stage{"splash_blend", "1", 2e-3,
                             "at a sprite's edge the normal turns on an opacity of 0.01, which is filtered to 1e-5"};

struct QuadImages {
  Image positions, shapes, opacity;
};

/// A hidden quad may lie at either side of the box, so only those that show on the CPU have a place to compare.
QuadImages as_images(const std::vector<RainVertex>& vertices, const std::vector<RainVertex>& from_cpu, Vec3 eye) {
  const auto count = static_cast<int>(vertices.size() / 4);
  const int width = std::min(count, 512);
  const int height = divide_up(count, width);
  QuadImages images{make_image(width, height, 3), make_image(width, height, 9), make_image(width, height, 1)};
  for (int drop = 0; drop < count; ++drop) {
    const RainVertex* quad = &vertices[4 * drop];
    const auto put = [&](Plane& plane, float value) { plane(drop % width, drop / width) = value; };
    put(images.opacity[0], quad[0].opacity);
    for (int axis = 0; axis < 3 && from_cpu[4 * drop].opacity > 1e-7F; ++axis) {
      put(images.positions[axis], quad[0].position[axis] - std::array{eye.x, eye.y, eye.z}[axis]);
      for (int corner = 1; corner < 4; ++corner)
        put(images.shapes[3 * (corner - 1) + axis], quad[corner].position[axis] - quad[0].position[axis]);
    }
  }
  return images;
}

struct Sighting {
  Vec3 fall, to_eye;
  std::array<Vec3, 3> to_lights;
};

Vec3 any_direction(Random random) {
  return normalized({random.between(0, -1, 1), random.between(1, -1, 1), random.between(2, -1, 1)});
}

}  // namespace

void compare_quads(Compute& compute, const std::vector<RainDrop>& drops, const RainVolume& volume, const Plane& cover,
                   double cell_size) {
  Device& device = compute.device();
  const RainCover map = rain::cover_of(cover, cell_size);
  // Near the map's corner, where floats are finest; the box then also reaches past its edges.
  const int column = std::min(cover.width() / 2, static_cast<int>(volume.clip_radius / 2 / cell_size));
  const int row = std::min(cover.height() / 2, static_cast<int>(volume.clip_radius / 2 / cell_size));
  const Vec3 eye{static_cast<float>(column) * map.cell_size, static_cast<float>(row) * map.cell_size,
                 cover(column, row) + volume.height / 8};
  // A place rounds with the length of the path to it, which in a long loop is far more than the box.
  Stage positions = position_stage;
  const auto [east, north, up] = drops.front().velocity;
  positions.least_peak = length(Vec3{east, north, up}) * volume.loop_seconds / 20;
  const std::vector buffers{device.upload(drops), device.upload_image(cover),
                            device.allocate(4 * drops.size() * sizeof(RainVertex))};
  for (const float phase : {0.0F, 0.4F, 0.99F}) {
    const struct {
      RainVolume volume;
      RainCamera camera;
      int width, height;
      float cell_size;
      int count;
    } constants{volume,        {{eye.x, eye.y, eye.z}, {3 * phase, -1, 0}, phase},
                map.width,     map.height,
                map.cell_size, static_cast<int>(drops.size())};
    std::vector<RainVertex> vertices(4 * drops.size());
    expand_rain(drops, volume, constants.camera, map, vertices);
    device.run("rain_quads", buffers, constants, {constants.count});
    const QuadImages from_cpu = as_images(vertices, vertices, eye);
    const QuadImages from_gpu = as_images(device.download<RainVertex>(buffers[2], vertices.size()), vertices, eye);
    compute.compare(positions, from_cpu.positions, from_gpu.positions);
    compute.compare(shape_stage, from_cpu.shapes, from_gpu.shapes);
    compute.compare(opacity_stage, from_cpu.opacity, from_gpu.opacity);
  }
}

void compare_streaks(Compute& compute, const rain::StreakLibrary& library) {
  const struct {
    rain::StreakIndex index;
    Extent cell;
    int count;
  } constants{library.index, {library.lit[0].width(), library.lit[0].height()}, 64};
  const Extent cell = constants.cell;
  std::vector<Sighting> sightings(constants.count);
  Plane picture(cell.width * constants.count, cell.height);
  parallel_for(constants.count, [&](int streak) {
    const auto way = [&](int which) { return any_direction(Random(streak).stream(which)); };
    const Sighting& seen = sightings[streak] = {way(0), way(1), {way(2), way(3), way(4)}};
    for (const std::optional<Vec3> light :
         {std::optional<Vec3>(), {seen.to_lights[0]}, {seen.to_lights[1]}, {seen.to_lights[2]}}) {
      const rain::StreakBlend blend(library, streak % library.index.variants, seen.fall, seen.to_eye, light);
      for (int y = 0; y < cell.height; ++y) {
        for (int x = 0; x < cell.width; ++x) {
          picture(streak * cell.width + x, y) +=
              blend((static_cast<float>(x) + 0.25F) / static_cast<float>(cell.width),
                    (static_cast<float>(y) + 0.25F) / static_cast<float>(cell.height));
        }
      }
    }
  });
  Device& device = compute.device();
  const Extent size{picture.width(), picture.height()};
  const Buffer drawn = device.allocate_image(size.width, size.height, 1);
  device.run("streak_lookup",
             {device.upload_image(library.lit), device.upload_image(library.ambient), device.upload(sightings), drawn},
             constants, size);
  compute.compare(streak_stage, image_of(std::move(picture)), device.download_image(drawn, size.width, size.height, 1));
}

void compare_sprite_blend(Compute& compute, const Image& first, const Image& second) {
  const struct {
    int side;
    float blend;
  } constants{first[0].width(), 0.4F};
  const int side = constants.side;
  Device& device = compute.device();
  const Buffer blended = device.allocate_image(side, side, 4);
  device.run("splash_blend", {device.upload_image(first), device.upload_image(second), blended}, constants,
             {side, side});
  compute.compare(splash_stage, rain::blend_sprites(first, second, constants.blend),
                  device.download_image(blended, side, side, 4));
}

}  // namespace riffle::gpu
