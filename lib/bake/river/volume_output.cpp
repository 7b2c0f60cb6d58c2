#include "bake/river/volume_output.hpp"

#include "bake/river/given_water.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "formats/volume.hpp"

namespace riffle {
namespace {

constexpr const char* volume_file = "volume.vdb";
constexpr int band = 3;  // voxels on each side of the surface

Placement voxel_grid(const VolumeSettings& settings, const Placement& map) {
  const double voxel = settings.voxel_size.value_or(map.cell_size);
  const Point cells{std::round(map.width * map.cell_size / voxel), std::round(map.height * map.cell_size / voxel)};
  require_grid_fits(cells[0], cells[1], voxel, 60, "volume.voxel_size");
  return {map.origin, voxel, static_cast<int>(cells[0]), static_cast<int>(cells[1])};
}

/// The water over the voxels' columns, in voxels.
class Columns {
 public:
  Columns(const river::Water& water, const Placement& grid) : voxel_(static_cast<float>(grid.cell_size)) {
    const auto laid = [&](const Plane& plane) { return resample(plane, water.place, grid); };
    flow_ = image_of(laid(water.flow[0]), laid(water.flow[1]));
    const Plane height = laid(water.height);
    const Plane depth = laid(water.depth);
    const Plane shore = laid(water.shore);
    top_ = generate(grid.width, grid.height, [&](int x, int y) { return height(x, y) / voxel_; });
    // A film is given one voxel, or no voxel would be inside it.
    bottom_ = generate(grid.width, grid.height,
                       [&](int x, int y) { return top_(x, y) - std::max(depth(x, y) / voxel_, 1.01F); });
    shore_ = river::shore_distance(
        generate(grid.width, grid.height, [&](int x, int y) { return std::max(shore(x, y), 0.0F); }));
  }

  /// The first and last voxel of a column, which may lie just off the map; the last is the lower where there are none.
  [[nodiscard]] std::pair<int, int> span(int x, int y) const {
    if (ashore(x, y) >= band) return {0, -1};
    const float reach = band * std::max(steepness(top_, x, y), steepness(bottom_, x, y));
    return {floor_to_int(bottom_.clamped(x, y) - reach), floor_to_int(top_.clamped(x, y) + reach) + 1};
  }

  /// Calls `visit(z, distance, velocity)`, with the distance in voxels and the velocity in m/s east, north and up.
  template <class Visit>
  void each_voxel(int x, int y, const Visit& visit) const {
    const auto [first, last] = span(x, y);
    if (last < first) return;
    const float top_steepness = steepness(top_, x, y);
    const float bottom_steepness = steepness(bottom_, x, y);
    const float east = flow_[0].clamped(x, y);
    const float north = flow_[1].clamped(x, y);
    const auto [rise_east, rise_north] = slope(top_, x, y);
    for (int z = first; z <= last; ++z) {
      const auto level = static_cast<float>(z);
      const float distance = std::max({(level - top_.clamped(x, y)) / top_steepness,
                                       (bottom_.clamped(x, y) - level) / bottom_steepness, ashore(x, y)});
      if (distance < band) visit(z, distance, Triple{east, north, east * rise_east + north * rise_north});
    }
  }

 private:
  static std::pair<float, float> slope(const Plane& plane, int x, int y) {
    return {(plane.clamped(x + 1, y) - plane.clamped(x - 1, y)) / 2,
            (plane.clamped(x, y + 1) - plane.clamped(x, y - 1)) / 2};
  }
  /// The vertical distance to a surface over the true one.
  static float steepness(const Plane& plane, int x, int y) {
    const auto [east, north] = slope(plane, x, y);
    return std::min(std::sqrt(1 + square(east) + square(north)), 4.0F);
  }
  /// The map's edge closes the water as a shore does.
  [[nodiscard]] float ashore(int x, int y) const {
    return std::max(-shore_.clamped(x, y),
                    static_cast<float>(std::max({-x, -y, x + 1 - top_.width(), y + 1 - top_.height()})) - 0.5F);
  }

  float voxel_;
  Plane top_;
  Plane bottom_;
  Plane shore_;
  Image flow_;
};

/// OpenVDB stamps each file with a random UUID. One from the content keeps the bytes the same.
void fix_uuid(std::string& bytes) {
  constexpr std::size_t at = 21;
  constexpr std::size_t length = 36;
  const std::string_view content = std::string_view(bytes).substr(at + length);
  std::string uuid = hash_of(content) + hash_of(content, 1);
  for (const std::size_t dash : {8, 13, 18, 23}) uuid.insert(dash, "-");
  bytes.replace(at, length, uuid);
}

}  // namespace

void VolumeSettings::describe(Fields& fields) {
  fields.add("voxel_size", voxel_size, "By default the maps' cell size.").unit("m").within(finest_cell, coarsest_cell);
}

FileOutput plan_volume(const VolumeSettings& settings, const Placement& map) {
  constexpr double bytes_per_column = 30;  // were a fifth of the map wet
  return {"volume", {volume_file}, 1e5 + bytes_per_column * static_cast<double>(voxel_grid(settings, map).cells())};
}

void write_volume(Sink& sink, const VolumeSettings& settings, const river::Water& water, double datum, Space space) {
  const Placement grid = voxel_grid(settings, water.place);
  const Columns columns(water, grid);
  const int rows = grid.height + 2 * band;
  const auto in_row = [&](int row) {
    double voxels = 0;
    for (int x = -band; x < grid.width + band; ++x) {
      const auto [first, last] = columns.span(x, row - band);
      voxels += last + 1 - first;
    }
    return voxels;
  };
  const double count = reduce_in_order(rows, 0.0, in_row, std::plus());
  under_key("volume.voxel_size",
            [&] { require_memory(count * 100, fmt::format("a volume of {:.3g} voxels", count), "use larger voxels"); });

  const SpaceAxes axes = axes_of(space);
  const double voxel_size = grid.cell_size * axes.units_per_metre;
  std::vector<std::vector<Voxel>> voxels(rows);
  parallel_for(rows, [&](int row) {
    for (int x = -band; x < grid.width + band; ++x) {
      columns.each_voxel(x, row - band, [&](int z, float distance, const Triple& velocity) {
        const std::array cell{x, row - band, z};
        const Triple turned = to_engine(space, velocity);
        Voxel& voxel = voxels[row].emplace_back();
        voxel.distance = distance * static_cast<float>(voxel_size);
        for (std::size_t axis = 0; axis < 3; ++axis) {
          voxel.index[axis] = cell[axes.xyz[axis].along] * axes.xyz[axis].sign;
          voxel.velocity[axis] = static_cast<float>(turned[axis]);
        }
      });
    }
  });
  const auto [east, north] = grid.centre(0, 0);
  std::string bytes = volume_module().encode({voxel_size,
                                              to_engine(space, {east, north, datum}),
                                              static_cast<float>(band * voxel_size),
                                              {{space_metadata, std::string(name_of(space))}},
                                              voxels});
  fix_uuid(bytes);
  sink.write_file("volume", volume_file, bytes);
}

}  // namespace riffle
