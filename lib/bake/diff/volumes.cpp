#include "bake/diff/volumes.hpp"

#include "formats/volume.hpp"

namespace riffle::differ {
namespace {

/// A grid is compared by value on level slices through its box, at up to 512 voxels a side. Slices count as frames.
Part read_grid(const std::shared_ptr<const Volume>& volume, const VolumeGrid& grid) {
  constexpr int rounding = 8;  // voxels; a box that moves by one is no difference in itself
  std::array<int, 3> counts{};
  Triple first{};
  Triple step{};
  for (int axis = 0; axis < 3; ++axis) {
    const double block = rounding * grid.voxel_size[axis];
    const auto blocks = [&](double place) { return grid.active_voxels > 0 ? (place - grid.origin[axis]) / block : 0; };
    const double low = std::floor(blocks(grid.bounds.low[axis]));
    const double voxels = rounding * (std::floor(blocks(grid.bounds.high[axis])) + 1 - low);
    const double stride = std::ceil(voxels / 512);
    counts[axis] = static_cast<int>(std::ceil(voxels / stride));
    first[axis] = grid.origin[axis] + low * block;
    step[axis] = stride * grid.voxel_size[axis];
  }
  const bool is_vector = grid.type == VolumeGrid::Type::vector;
  const int up = static_cast<int>(std::ranges::min_element(counts) - counts.begin());
  const int across = up == 0 ? 1 : 0;
  const int along = up == 2 ? 1 : 2;
  Part part{grid.name, is_vector ? "m/s" : "m", {"distance"}, counts[across], counts[along], counts[up]};
  if (is_vector) part.channels = {"x", "y", "z"};
  part.shape = {{"corner", first}, {"step", step}};
  part.open = [=, &grid, channels = part.channels.size()] {
    return [=, &grid, owner = volume](int slice, double /*datum*/) {
      Image values = make_image(counts[across], counts[along], channels);
      std::vector<Triple> row(counts[across]);
      Triple stride{};
      stride[across] = step[across];
      for (int y = 0; y < counts[along]; ++y) {
        Triple start = first;
        start[along] += y * step[along];
        start[up] += slice * step[up];
        grid.sample(start, stride, false, row);
        for (std::size_t channel = 0; channel < channels; ++channel) {
          std::ranges::transform(row, values[channel].row(y),
                                 [&](const Triple& value) { return static_cast<float>(value[channel]); });
        }
      }
      return values;
    };
  };
  part.reads_in_parallel = true;
  part.default_tolerance = [unit = part.unit](Range values) { return visible_change(values, unit); };
  return part;
}

}  // namespace

void read_grids(const std::filesystem::path& file, std::vector<Part>& parts) {
  const auto volume = std::make_shared<const Volume>(read_volume(file));
  for (const auto& grid : volume->grids) parts.push_back(read_grid(volume, *grid));
}

}  // namespace riffle::differ
