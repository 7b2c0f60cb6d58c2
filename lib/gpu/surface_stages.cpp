#include "gpu/surface_stages.hpp"

#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "surface/selection.hpp"
#include "surface/shape.hpp"

namespace riffle::gpu {
namespace {

using namespace surface;

constexpr const char* position_rounding = "a position thousands of cells from the origin rounds by 1e-4 of a cell";
constexpr Stage offset_stage{"offset_buffer", "m", 3e-4, position_rounding};
constexpr Stage interaction_stage{"interaction", "m", 3e-4, position_rounding};
constexpr Stage morph_stage{"morph", "m", 3e-4, position_rounding};
constexpr Stage probe_stage{"probe", "m", 3e-3, "each search stops within a thousandth of a cell"};

struct Area {
  Vec2 origin;
  float texel;
  int width, height;
  float range;

  explicit Area(const OffsetBuffer& buffer)
      : origin(buffer.origin), texel(buffer.texel), width(buffer.width), height(buffer.height), range(buffer.range) {}
};

/// Runs the passes that are built on passes/surface.glsl.
class DeviceSurface {
 public:
  DeviceSurface(Device& device, const Image& displacement, const Plane* base, float cell_size,
                const Deformers& deformers)
      : device_(device),
        constants_{{displacement[0].width(), displacement[0].height()},
                   cell_size,
                   base == nullptr ? 1 : 0,
                   Area(deformers.offsets),
                   static_cast<int>(deformers.capsules.size()),
                   static_cast<int>(deformers.hulls.size()),
                   {0},
                   {},
                   search_tolerance * cell_size} {
    const OffsetBuffer& offsets = deformers.offsets;
    std::vector<std::uint32_t> texels;
    for (int y = 0; offsets.width > 0 && y < offsets.height; ++y)
      texels.insert(texels.end(), offsets.texels.row(y), offsets.texels.row(y) + offsets.width);
    buffers_ = {base != nullptr ? device.upload_image(*base)
                                : device.allocate_image(constants_.size.width, constants_.size.height, 1),
                device.upload_image(displacement), never_empty(texels), never_empty(deformers.capsules),
                never_empty(deformers.hulls)};
  }

  /// The pass reads `input`, unless that is null, and writes three channels.
  Image run(std::string_view pass, const Buffer& input, Extent threads, Vec3 eye = {}) {
    std::vector buffers = buffers_;
    if (input) buffers.push_back(input);
    buffers.push_back(device_.allocate_image(threads.width, threads.height, 3));
    constants_.threads = threads;
    constants_.eye = eye;
    device_.run(pass, buffers, constants_, threads);
    return device_.download_image(buffers.back(), threads.width, threads.height, 3);
  }

 private:
  template <class Item>
  Buffer never_empty(const std::vector<Item>& items) {
    return items.empty() ? device_.allocate(sizeof(Item)) : device_.upload(items);
  }

  Device& device_;
  struct {
    Extent size;
    float cell_size;
    int repeats;
    Area area;
    int capsules, hulls;
    Extent threads;
    Vec3 eye;
    float tolerance;
  } constants_;
  std::vector<Buffer> buffers_;
};

void compare_offsets(Compute& compute, const Deformers& deformers) {
  const OffsetBuffer& offsets = deformers.offsets;
  Image sums;
  for (const Plane& sum : offsets.sums)
    sums.push_back(generate(offsets.width, offsets.height, [&](int x, int y) { return sum(x, y); }));
  const struct {
    Area area;
    int count;
  } constants{Area(offsets), static_cast<int>(deformers.effects.size())};
  Device& device = compute.device();
  const Buffer result = device.allocate_image(offsets.width, offsets.height, 3);
  device.run("offset_buffer", {device.upload(deformers.effects), result}, constants, {offsets.width, offsets.height});
  compute.compare(offset_stage, sums, device.download_image(result, offsets.width, offsets.height, 3));
}

float height_at(const Shape& shape, Vec2 rest) {
  if (shape.height == nullptr) return 0;
  return sample(*shape.height, rest.x / shape.cell_size - 0.5F, rest.y / shape.cell_size - 0.5F);
}

void compare_patches(Compute& compute, DeviceSurface& on_device, const PatchTree& tree, const Shape& shape, Vec3 eye) {
  struct Listed {
    int x, y, level;
    float morph_start, morph_end;
  };
  Selector selector(tree, shape.repeats);
  const std::span patches = selector.select({{tree.origin[0] + eye.x, tree.origin[1] + eye.y, tree.datum + eye.z},
                                             {},
                                             tree.levels[std::min<std::size_t>(1, tree.levels.size() - 1)].range},
                                            *shape.deformers);
  if (patches.empty()) return;
  const Extent threads{patch_vertices, static_cast<int>(std::min<std::size_t>(patches.size(), 1024))};
  Image moves = make_image(threads.width, threads.height, 3);
  std::vector<Listed> listed(threads.height);
  parallel_for(threads.height, [&](int row) {
    const Patch& patch = patches[row * patches.size() / threads.height];
    listed[row] = {patch.x, patch.y, patch.level, patch.morph_start, patch.morph_end};
    std::array<Vertex, patch_vertices> vertices{};
    place_vertices(shape, patch, eye, vertices);
    for (int index = 0; index < threads.width; ++index) {
      const auto along = [&](int node, int step, float extent) {
        const float metres = static_cast<float>(node * patch_cells + step) * std::ldexp(shape.cell_size, patch.level);
        return shape.repeats ? metres : std::min(metres, extent);
      };
      const Vec2 rest{along(patch.x, index % (patch_cells + 1), shape.extent.x),
                      along(patch.y, index / (patch_cells + 1), shape.extent.y)};
      const std::array unmorphed{rest.x, rest.y, height_at(shape, rest)};
      for (int axis = 0; axis < 3; ++axis) moves[axis](index, row) = vertices[index].position[axis] - unmorphed[axis];
    }
  });
  compute.compare(morph_stage, moves, on_device.run("patch_vertices", compute.device().upload(listed), threads, eye));
}

void compare_probes(Compute& compute, DeviceSurface& on_device, const Shape& shape, Vec2 centre) {
  constexpr int side = 96;
  std::vector<Vec2> targets;
  std::vector<Vector2> points;
  for (int index = 0; index < side * side; ++index) {
    const auto [row, column] = std::div(index, side);
    const Vec2 from_centre = Vec2{static_cast<float>(column), static_cast<float>(row)} - Vec2{side / 2.0F, side / 2.0F};
    targets.push_back(centre + from_centre * (0.83F * shape.cell_size));
    points.push_back({targets.back().x, targets.back().y});
  }
  std::vector<Reading> readings(points.size());
  std::vector<Vec2> rests(points.size());
  probe_points(shape, points, readings, rests);
  Image found = make_image(side, side, 3);
  for_each_cell(side, side, [&](int x, int y) {
    const int index = y * side + x;
    found[0](x, y) = rests[index].x - targets[index].x;
    found[1](x, y) = rests[index].y - targets[index].y;
    found[2](x, y) = static_cast<float>(readings[index].height) - height_at(shape, targets[index]);
  });
  compute.compare(probe_stage, found, on_device.run("probe", compute.device().upload(targets), {side, side}));
}

/// Over a fold a probe has several right answers, so the sideways displacement is scaled down until there is none.
void unfold(Image& displacement, float cell_size) {
  constexpr float steepest_allowed = 0.3F;
  float steepest = steepest_allowed;
  for (const Plane& plane : std::span(displacement).first(2)) {
    const Plane steps = generate(plane.width(), plane.height(), [&](int x, int y) {
      return std::abs(plane.clamped(x + 1, y) - plane(x, y)) + std::abs(plane.clamped(x, y + 1) - plane(x, y));
    });
    steepest = std::max(steepest, range_of(steps).high / cell_size);
  }
  for_each_cell(displacement[0].width(), displacement[0].height(), [&](int x, int y) {
    for (int axis = 0; axis < 2; ++axis) displacement[axis](x, y) *= steepest_allowed / steepest;
  });
}

/// The top of the highest wave.
Vec3 highest_crest(const Shape& shape, const Plane& up) {
  Vec3 crest{0, 0, -1};
  for (int y = 0; y < up.height(); ++y) {
    for (int x = 0; x < up.width(); ++x) {
      if (up(x, y) > crest.z) crest = {static_cast<float>(x), static_cast<float>(y), up(x, y)};
    }
  }
  const Vec2 place = Vec2{crest.x, crest.y} * shape.cell_size;
  return {place.x, place.y, height_at(shape, place) + crest.z};
}

}  // namespace

Image deform(Compute& compute, Image displacement, const Plane* base, float cell_size, const Deformers& deformers) {
  if (deformers.empty()) return displacement;
  const bool compares = compute.mode() == Compute::Mode::compare;
  if (compares && !deformers.effects.empty()) compare_offsets(compute, deformers);
  return compute.run(
      interaction_stage,
      [&] {
        Image disturbed = compares ? clone(displacement) : std::move(displacement);
        surface::deform(disturbed, base, cell_size, deformers);
        return disturbed;
      },
      [&](Device& device) {
        return DeviceSurface(device, displacement, base, cell_size, deformers)
            .run("interaction", nullptr, {displacement[0].width(), displacement[0].height()});
      });
}

void compare_surface(Compute& compute, const PatchTree& tree, Image displacement, const Plane* base) {
  const auto cell = static_cast<float>(tree.leaf_size / patch_cells);
  unfold(displacement, cell);
  Deformers deformers;
  Shape shape;
  shape.cell_size = cell;
  shape.extent = Vec2{static_cast<float>(displacement[0].width()), static_cast<float>(displacement[0].height())} * cell;
  shape.repeats = base == nullptr;
  shape.height = base;
  shape.displacement = {&displacement, &displacement, 0};
  shape.deformers = &deformers;

  // One of each, overlapping, in sizes that the grid resolves.
  const Vec3 crest = highest_crest(shape, displacement[2]);
  const auto near = [&](double east, double north, double up) {
    return Vector3{crest.x + east * cell, crest.y + north * cell, crest.z + up * cell};
  };
  const std::array effects{Effect{{crest.x, crest.y}, 9.0 * cell, 1.5 * cell, 14.0 * cell, 0.4},
                           Effect{{crest.x + 5 * cell, crest.y}, 12.0 * cell, -2.0 * cell, 0, 0.3}};
  const std::array capsules{Capsule{near(-14, 2, -1), near(-4, 9, 2), 5.0 * cell, {std::sqrt(30 * cell), 0}}};
  const std::array hulls{
      Hull{near(6, -7, -4), 25, 4, -7, 36.0 * cell, 14.0 * cell, 13.0 * cell, 3.0 * cell, least_hull_margin(cell)}};
  deformers.set({effects, capsules, hulls}, {}, cell);

  deform(compute, clone(displacement), base, cell, deformers);
  DeviceSurface on_device(compute.device(), displacement, base, cell, deformers);
  compare_patches(compute, on_device, tree, shape, crest + Vec3{0, 0, 0.6F * tree.levels[0].morph_start});
  compare_probes(compute, on_device, shape, {crest.x, crest.y});
}

}  // namespace riffle::gpu
