#include "core/fail.hpp"
#include "surface/selection.hpp"
#include "surface/water.hpp"

namespace riffle::surface {

struct Moment::State {
  explicit State(std::shared_ptr<const Water::Data> loaded)
      : data(std::move(loaded)), selector(data->tree, data->repeats) {}

  /// Refuses a bake without the maps that `purpose` samples.
  void require_maps(bool with_current, std::string_view purpose) const {
    if (data->is_patches_only) fail_input("{}: {} more than Loading::patches_only", data->name, purpose);
    if (data->repeats) return data->require({"displacement"}, purpose);
    data->require({"height"}, purpose);
    if (with_current) data->require({"depth", "flow"}, purpose);
  }

  std::shared_ptr<const Water::Data> data;
  Selector selector;
  Poses poses;
  Poses last_poses;  // a caller may hand them back
  Deformers deformers;
  Shape shape;
};

Moment::Moment(const Water& water, double time, const Interactions& interactions)
    : state_(std::make_unique<State>(water.data_)) {
  update(time, interactions);
}

Moment::Moment(Moment&&) noexcept = default;
Moment& Moment::operator=(Moment&&) noexcept = default;
Moment::~Moment() = default;

void Moment::update(double time, const Interactions& interactions) {
  if (!(std::abs(time) <= 1e12)) fail_input("a time of {} s is not allowed; expected one within ±1e12", time);
  auto& [data, selector, poses, last_poses, deformers, shape] = *state_;
  shape = data->shape_at(time);
  shape.deformers = &deformers;

  std::swap(poses, last_poses);
  poses.clear();
  data->keyframes.pose(fraction(time / data->setting.seconds) * data->setting.seconds, data->setting, poses);
  poses.effects.insert(poses.effects.end(), interactions.effects.begin(), interactions.effects.end());
  poses.capsules.insert(poses.capsules.end(), interactions.capsules.begin(), interactions.capsules.end());
  poses.hulls.insert(poses.hulls.end(), interactions.hulls.begin(), interactions.hulls.end());
  for (Hull& hull : poses.hulls) {
    const Vector3 eye = interactions.eye.value_or(hull.keel);
    const double away = std::hypot(hull.keel[0] - eye[0], hull.keel[1] - eye[1], hull.keel[2] - eye[2]);
    hull.margin = std::max(hull.margin, data->hull_margin(interactions.eye ? away + hull.length : 0));
  }
  deformers.set({poses.effects, poses.capsules, poses.hulls, interactions.offset_area}, shape.origin,
                data->grid.cell_size);
}

Interactions Moment::interactions() const {
  Interactions all = state_->poses.view();
  if (const OffsetBuffer& buffer = state_->deformers.offsets; buffer.width > 0) {
    const Vector3& origin = state_->shape.origin;
    all.offset_area = {{origin[0] + buffer.origin.x, origin[1] + buffer.origin.y},
                       buffer.texel,
                       buffer.width,
                       buffer.height,
                       buffer.range};
  }
  return all;
}

std::span<const std::uint32_t> Moment::offset_row(int row) const {
  const OffsetBuffer& buffer = state_->deformers.offsets;
  if (buffer.width == 0 || row < 0 || row >= buffer.height) fail_input("the offset buffer has no row {}", row);
  return {buffer.texels.row(row), static_cast<std::size_t>(buffer.width)};
}

std::span<const Patch> Moment::select(const Camera& camera) {
  state_->data->require({"patches"}, "selection needs");
  return state_->selector.select(camera, state_->deformers);
}

void Moment::vertices(const Patch& patch, const Vector3& eye, std::span<Vertex, patch_vertices> result) const {
  state_->require_maps(false, "vertices need");
  const auto are_below = [](std::span<const std::uint32_t> indices, std::size_t count) {
    return std::ranges::all_of(indices, [&](std::uint32_t index) { return index < count; });
  };
  const Deformers& deformers = state_->deformers;
  if (patch.level < 0 || patch.level >= std::ssize(state_->data->tree.levels) ||
      !(patch.morph_start < patch.morph_end) || !are_below(patch.capsules, deformers.capsules.size()) ||
      !are_below(patch.hulls, deformers.hulls.size())) {
    fail_input("the patch was not selected at this moment");
  }
  if (!std::isfinite(eye[0] + eye[1] + eye[2])) fail_input("the eye must be finite");
  const auto local = [&](int axis) { return static_cast<float>(eye[axis] - state_->shape.origin[axis]); };
  place_vertices(state_->shape, patch, {local(0), local(1), local(2)}, result);
}

Reading Moment::probe(const Vector2& point) const {
  Reading reading{};
  probe({&point, 1}, {&reading, 1});
  return reading;
}

void Moment::probe(std::span<const Vector2> points, std::span<Reading> result) const {
  state_->require_maps(true, "queries need");
  if (points.size() != result.size()) fail_input("{} points cannot have {} readings", points.size(), result.size());
  for (const auto& [east, north] : points) {
    if (!(std::abs(east) <= farthest && std::abs(north) <= farthest))
      fail_input("the point {}, {} is not allowed; expected coordinates within ±{} m", east, north, farthest);
  }
  probe_points(state_->shape, points, result);
}

}  // namespace riffle::surface
