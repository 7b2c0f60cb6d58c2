#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <openvdb/tools/MeshToVolume.h>
#include <openvdb/tools/VolumeToMesh.h>
#include <tbb/task_arena.h>

#include <fstream>
#include <sstream>

#include "core/fail.hpp"
#include "formats/volume.hpp"

namespace riffle {
namespace {

using openvdb::Coord;
using openvdb::Vec3d;

Vec3d to_vector(const Triple& triple) { return {triple[0], triple[1], triple[2]}; }
Triple to_triple(const Vec3d& vector) { return {vector.x(), vector.y(), vector.z()}; }

Bounds world_bounds(const openvdb::math::Transform& transform, const openvdb::CoordBBox& box) {
  const openvdb::BBoxd world =
      transform.indexToWorld(openvdb::BBoxd(box.min().asVec3d() - 0.5, box.max().asVec3d() + 0.5));
  return {to_triple(world.min()), to_triple(world.max())};
}

template <class Accessor>
Vec3d trilinear(const Accessor& voxels, const Vec3d& at, bool active_only) {
  // Most sampling is at the voxels themselves.
  if (const Coord nearest = Coord::round(at); (at - nearest.asVec3d()).lengthSqr() < 1e-14)
    return Vec3d(voxels.getValue(nearest));
  const Coord corner = Coord::floor(at);
  const Vec3d within = at - corner.asVec3d();
  Vec3d sum(0);
  double weights = 0;
  for (int near = 0; near < 8; ++near) {
    const Coord offset(near / 4, near / 2 % 2, near % 2);
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) weight *= offset[axis] == 1 ? within[axis] : 1 - within[axis];
    if (weight < 1e-7) continue;
    typename Accessor::ValueType value;
    if (!voxels.probeValue(corner + offset, value) && active_only) weight *= 1e-6;
    sum += Vec3d(value) * weight;
    weights += weight;
  }
  return sum / weights;
}

/// A grid of a type that Riffle only lists.
class ListedGrid : public VolumeGrid {
 public:
  explicit ListedGrid(const openvdb::GridBase& grid) {
    constexpr std::array classes{Class::unknown, Class::level_set, Class::fog, Class::staggered};
    name = grid.getName();
    value_type = grid.valueType();
    grid_class = classes.at(grid.getGridClass());
    voxel_size = to_triple(grid.voxelSize());
    origin = to_triple(grid.indexToWorld(Coord(0)));
    active_voxels = static_cast<double>(grid.activeVoxelCount());
    if (active_voxels > 0) bounds = world_bounds(grid.transform(), grid.evalActiveVoxelBoundingBox());
  }

  [[nodiscard]] std::vector<Bounds> blocks() const override { return {bounds}; }
  void sample(const Triple& /*first*/, const Triple& /*step*/, bool /*active_only*/,
              std::span<Triple> /*values*/) const override {
    refuse();
  }
  [[nodiscard]] Mesh contour(double /*level*/) const override { refuse(); }

 private:
  [[noreturn]] void refuse() const {
    fail_input("the grid \"{}\" holds {} values, which do not suit", name, value_type);
  }
};

template <class Grid>
class TypedGrid final : public ListedGrid {
  static constexpr bool is_scalar = std::is_floating_point_v<typename Grid::ValueType>;

 public:
  explicit TypedGrid(typename Grid::ConstPtr grid) : ListedGrid(*grid), grid_(std::move(grid)) {
    type = is_scalar ? Type::scalar : Type::vector;
    background = Vec3d(grid_->background()).x();
  }

  [[nodiscard]] std::vector<Bounds> blocks() const override {
    std::vector<Bounds> boxes;
    for (auto leaf = grid_->tree().cbeginLeaf(); leaf; ++leaf)
      boxes.push_back(world_bounds(grid_->transform(), leaf->getNodeBoundingBox()));
    auto tile = grid_->cbeginValueOn();
    for (tile.setMaxDepth(tile.getLeafDepth() - 1); tile; ++tile)
      boxes.push_back(world_bounds(grid_->transform(), tile.getBoundingBox()));
    return boxes;
  }

  void sample(const Triple& first, const Triple& step, bool active_only, std::span<Triple> values) const override {
    const auto voxels = grid_->getConstUnsafeAccessor();
    const bool is_staggered = !is_scalar && grid_class == Class::staggered;
    const bool is_local = !is_scalar && !grid_->isInWorldSpace();
    for (std::size_t index = 0; index < values.size(); ++index) {
      const Vec3d at = grid_->worldToIndex(to_vector(first) + to_vector(step) * static_cast<double>(index));
      Vec3d value = is_staggered ? Vec3d(0) : trilinear(voxels, at, active_only);
      // A staggered component stands on the voxel's lower face along its own axis.
      for (int axis = 0; is_staggered && axis < 3; ++axis) {
        Vec3d shifted = at;
        shifted[axis] += 0.5;
        value[axis] = trilinear(voxels, shifted, active_only)[axis];
      }
      if (is_local) value = grid_->transform().baseMap()->applyJacobian(value, at);
      values[index] = to_triple(value);
    }
  }

  [[nodiscard]] Mesh contour(double level) const override {
    if constexpr (is_scalar) {
      // The mesher's points are floats, so it works in voxels, near the origin.
      const auto in_voxels = grid_->copyReplacingTransform(openvdb::math::Transform::createLinearTransform());
      std::vector<openvdb::Vec3s> points;
      std::vector<openvdb::Vec4I> quads;
      openvdb::tools::volumeToMesh(*in_voxels, points, quads, level);
      Mesh mesh;
      for (const openvdb::Vec3s& point : points) mesh.vertices.push_back(to_triple(grid_->indexToWorld(Vec3d(point))));
      for (const openvdb::Vec4I& quad : quads) {
        const openvdb::Vec4i corners(quad);
        mesh.faces.push_back({corners[0], corners[1], corners[2]});
        mesh.faces.push_back({corners[0], corners[2], corners[3]});
      }
      return mesh;
    } else {
      return ListedGrid::contour(level);
    }
  }

 private:
  typename Grid::ConstPtr grid_;
};

template <class... Grids>
std::unique_ptr<VolumeGrid> wrap(const openvdb::GridBase::Ptr& grid) {
  std::unique_ptr<VolumeGrid> wrapped;
  ((grid->isType<Grids>() ? void(wrapped = std::make_unique<TypedGrid<Grids>>(openvdb::gridConstPtrCast<Grids>(grid)))
                          : void()),
   ...);
  return wrapped ? std::move(wrapped) : std::make_unique<ListedGrid>(*grid);
}

Volume read(const std::filesystem::path& path) {
  openvdb::initialize();
  Volume volume;
  try {
    // OpenVDB does not look at the state of its stream, and would read on past the end of a cut file.
    std::ifstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    openvdb::io::Stream stream(file, false);
    const openvdb::GridPtrVecPtr grids = stream.getGrids();
    for (const openvdb::GridBase::Ptr& grid : *grids)
      volume.grids.push_back(
          wrap<openvdb::FloatGrid, openvdb::DoubleGrid, openvdb::Vec3SGrid, openvdb::Vec3DGrid>(grid));
    const openvdb::MetaMap::Ptr metadata = stream.getMetadata();
    for (auto item = metadata->beginMeta(); item != metadata->endMeta(); ++item)
      volume.metadata[item->first] = item->second->str();
  } catch (const std::exception& error) {
    fail_input("{}: the VDB file is truncated or damaged: {:.200}", path.string(), error.what());
  }
  return volume;
}

InsideTest make_inside_test(const Mesh& mesh) {
  openvdb::initialize();
  const Bounds bounds = bounds_of(mesh.vertices);
  const Vec3d corner = to_vector(bounds.low);
  std::vector<openvdb::Vec3s> points;
  points.reserve(mesh.vertices.size());
  for (const Triple& vertex : mesh.vertices) points.emplace_back(to_vector(vertex) - corner);
  std::vector<openvdb::Vec3I> triangles;
  double area = 0;
  for (const std::vector<int>& face : mesh.faces) {
    for (std::size_t last = 2; last < face.size(); ++last) {
      triangles.emplace_back(face[0], face[last - 1], face[last]);
      area += (points[face[last - 1]] - points[face[0]]).cross(points[face[last]] - points[face[0]]).length() / 2;
    }
  }
  constexpr double surface_voxels = 60'000;
  const double voxel = std::max(std::sqrt(area / surface_voxels), (to_vector(bounds.high) - corner).length() / 4000);
  for (openvdb::Vec3s& point : points) point /= static_cast<float>(voxel);
  openvdb::FloatGrid::Ptr field;
  // The caller may hold a lock that other waiting tasks want, so this thread must not pick them up.
  tbb::this_task_arena::isolate([&] {
    openvdb::util::NullInterrupter never;
    field = openvdb::tools::meshToLevelSet<openvdb::FloatGrid>(
        never, *openvdb::math::Transform::createLinearTransform(), points, triangles, 2.0F);
  });
  return [field, corner, voxel](const Triple& point) {
    return trilinear(field->getConstUnsafeAccessor(), (to_vector(point) - corner) / voxel, false).x() < 0;
  };
}

/// Writes with the table of offsets that a file has and a stream lacks.
struct SeekableArchive : openvdb::io::Archive {
  [[nodiscard]] std::string bytes_of(const openvdb::GridCPtrVec& grids, const openvdb::MetaMap& metadata) const {
    std::ostringstream bytes(std::ios::binary);
    write(bytes, grids, true, metadata);
    return std::move(bytes).str();
  }
};

std::string encode(const LiquidVolume& liquid) {
  openvdb::initialize();
  const auto transform = openvdb::math::Transform::createLinearTransform(liquid.voxel_size);
  transform->postTranslate(to_vector(liquid.origin));
  const auto surface = openvdb::FloatGrid::create(liquid.band);
  surface->setName("surface");
  surface->setGridClass(openvdb::GRID_LEVEL_SET);
  surface->setTransform(transform);
  const auto velocity = openvdb::Vec3SGrid::create();
  velocity->setName("vel");
  velocity->setVectorType(openvdb::VEC_CONTRAVARIANT_RELATIVE);
  velocity->setTransform(transform);

  auto distances = surface->getAccessor();
  auto velocities = velocity->getAccessor();
  for (const std::vector<Voxel>& part : liquid.voxels) {
    for (const Voxel& voxel : part) {
      const Coord at(voxel.index.data());
      if (voxel.distance > -liquid.band) {
        distances.setValueOn(at, voxel.distance);
      } else {
        distances.setValueOff(at, -liquid.band);
      }
      velocities.setValueOn(at, {voxel.velocity[0], voxel.velocity[1], voxel.velocity[2]});
    }
  }
  openvdb::MetaMap metadata;
  for (const auto& [key, text] : liquid.metadata) metadata.insertMeta(key, openvdb::StringMetadata(text));
  return SeekableArchive().bytes_of({surface, velocity}, metadata);
}

}  // namespace
}  // namespace riffle

extern "C" const riffle::VolumeModule riffle_volumes{riffle::read, riffle::make_inside_test, riffle::encode};
