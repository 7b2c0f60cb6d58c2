#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/mesh.hpp"
#include "geometry/transform.hpp"

// All that Riffle asks of OpenVDB. Like OpenImageIO it lives in a module that is loaded on first use.
namespace riffle {

/// One grid of a VDB file. Positions are in the file's own world space.
class VolumeGrid {
 public:
  enum class Type { scalar, vector, other };
  enum class Class { unknown, level_set, fog, staggered };

  VolumeGrid() = default;
  VolumeGrid(const VolumeGrid&) = delete;
  VolumeGrid& operator=(const VolumeGrid&) = delete;
  virtual ~VolumeGrid() = default;

  /// Boxes that together cover the active voxels.
  [[nodiscard]] virtual std::vector<Bounds> blocks() const = 0;
  /// Trilinear values at `first`, `first` + `step` and so on; a scalar is the first of the three. With `active_only`,
  /// inactive voxels do not dilute their active neighbours.
  virtual void sample(const Triple& first, const Triple& step, bool active_only, std::span<Triple> values) const = 0;
  /// Of a scalar grid, where it crosses `level`.
  [[nodiscard]] virtual Mesh contour(double level) const = 0;

  std::string name;
  std::string value_type;
  Type type = Type::other;
  Class grid_class = Class::unknown;
  Triple voxel_size{};
  Triple origin{};  // of voxel 0, 0, 0
  Bounds bounds;
  double active_voxels = 0;
  double background = 0;
};

struct Volume {
  std::vector<std::unique_ptr<VolumeGrid>> grids;
  std::map<std::string, std::string> metadata;
};

struct Voxel {
  std::array<int, 3> index;
  float distance;  // to the surface, negative inside
  std::array<float, 3> velocity;
};

/// A level set `surface` and a velocity `vel` to write.
struct LiquidVolume {
  double voxel_size;
  Triple origin;  // of voxel 0, 0, 0
  float band;     // the level set's half width
  std::map<std::string, std::string> metadata;
  std::span<const std::vector<Voxel>> voxels;  // all that are inside, or in the band
};

using InsideTest = std::function<bool(const Triple&)>;

struct VolumeModule {
  Volume (*read)(const std::filesystem::path& path);
  /// By the sign of a distance field, which holds for meshes whose parts overlap or whose faces are flipped.
  InsideTest (*make_inside_test)(const Mesh& mesh);
  std::string (*encode)(const LiquidVolume& liquid);
};

const VolumeModule& volume_module();

Volume read_volume(const std::filesystem::path& path);

/// The level set or fog that holds a body's shape: the grid `name`, or else the one that its name or class points to.
const VolumeGrid& find_surface(const Volume& volume, const std::string& name, const std::filesystem::path& path);

/// One vector grid or three scalar ones, likewise.
std::vector<const VolumeGrid*> find_velocity(const Volume& volume, const std::string& name,
                                             const std::filesystem::path& path);

/// Whether the inside of `surface` is where it is dense, and not where it is negative.
bool is_fog(const VolumeGrid& surface);

inline constexpr double fog_surface = 0.5;  // the density there

}  // namespace riffle
