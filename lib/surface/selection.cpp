#include "surface/selection.hpp"

#include "core/fail.hpp"

namespace riffle::surface {
namespace {

constexpr double most_roots_away = 256;
constexpr double most_cells_away = 0x1p23;  // beyond this, floats cannot count vertices

double dot(const Vector3& a, const Vector3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector3 cross(const Vector3& a, const Vector3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Vector3 plus(const Vector3& a, const Vector3& b, double times) {
  return {a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times};
}

Vector3 unit(const Vector3& a) { return plus({}, a, 1 / std::sqrt(dot(a, a))); }

}  // namespace

Camera Camera::perspective(const Vector3& eye, const Vector3& look_at, double field_of_view, double aspect) {
  if (eye == look_at) fail_input("the camera looks at its own eye; move one of them");
  if (!(field_of_view > 0 && field_of_view < 180))
    fail_input("a field of view of {} is not allowed; expected degrees between 0 and 180", field_of_view);
  if (!(aspect > 0)) fail_input("an aspect of {} is not allowed; expected the width over the height", aspect);
  const Vector3 forward = unit(plus(look_at, eye, -1));
  // Looking straight down, north is up.
  const Vector3 right = forward[0] == 0 && forward[1] == 0 ? Vector3{1, 0, 0} : unit(cross(forward, {0, 0, 1}));
  const Vector3 up = cross(right, forward);
  const double rise = std::tan(radians(field_of_view) / 2);
  const auto through_eye = [&](const Vector3& normal) { return HalfSpace{normal, -dot(normal, eye)}; };
  const auto side = [&](const Vector3& across, double slope) { return through_eye(plus(across, forward, slope)); };
  return {eye,
          {side(right, rise * aspect), side(plus({}, right, -1), rise * aspect), side(up, rise),
           side(plus({}, up, -1), rise), through_eye(forward), HalfSpace{}}};
}

Selector::Selector(const PatchTree& tree, bool repeats) : tree_(tree), repeats_(repeats) {
  // A level's patches lie in a square around its range.
  double most = 0;
  for (std::size_t level = 0; level < tree.levels.size(); ++level)
    most += square(2 * tree.levels[level].range / std::ldexp(tree.leaf_size, static_cast<int>(level)) + 3);
  patches_.reserve(static_cast<std::size_t>(std::min(most, repeats ? 65536 : static_cast<double>(tree.nodes.size()))));
  list_ends_.reserve(patches_.capacity());
  touches_.capsules.reserve(1024);
  touches_.hulls.reserve(1024);
}

std::span<const Patch> Selector::select(const Camera& camera, const Deformers& deformers) {
  const Vector3 origin{tree_.origin[0], tree_.origin[1], tree_.datum};
  eye_ = plus(camera.eye, origin, -1);
  double sum = dot(eye_, eye_);
  for (std::size_t side = 0; side < frustum_.size(); ++side) {
    const auto& [normal, offset] = camera.frustum[side];
    frustum_[side] = {normal, offset + dot(normal, origin)};
    sum += frustum_[side].offset;
  }
  view_distance_ = camera.view_distance.value_or(repeats_ ? tree_.levels.back().range : HUGE_VAL);
  if (!std::isfinite(sum)) fail_input("the camera's eye and frustum must be finite");
  if (!(view_distance_ > 0)) fail_input("a view distance of {} is not allowed; it must be above 0", view_distance_);
  deformers_ = &deformers;
  patches_.clear();
  list_ends_.clear();
  touches_.capsules.clear();
  touches_.hulls.clear();
  if (tree_.nodes.empty()) return {};

  if (repeats_) {
    const double size = std::ldexp(tree_.leaf_size, tree_.nodes[0].level);
    if (view_distance_ > most_roots_away * size) {
      fail_input("this open water can be drawn to {:.6g} m; lower the view distance, or bake more patch_levels",
                 most_roots_away * size);
    }
    const double farthest = most_cells_away * tree_.leaf_size / patch_cells;
    if (std::max(std::abs(eye_[0]), std::abs(eye_[1])) + view_distance_ > farthest)
      fail_input("this open water reaches {:.6g} m from its origin; shift the world by whole tiles", farthest);
    // Waves lean in from one root further out.
    const auto root_at = [&](int axis, int side) {
      return static_cast<int>(std::floor((eye_[axis] + side * view_distance_) / size)) + side;
    };
    for (int y = root_at(1, -1); y <= root_at(1, 1); ++y) {
      for (int x = root_at(0, -1); x <= root_at(0, 1); ++x) visit_root(x, y);
    }
  } else {
    visit_root(0, 0);
  }

  // The lists have stopped moving.
  std::array<std::size_t, 2> start{};
  for (std::size_t index = 0; index < patches_.size(); ++index) {
    const auto end = list_ends_[index];
    patches_[index].capsules = std::span(touches_.capsules).subspan(start[0], end[0] - start[0]);
    patches_[index].hulls = std::span(touches_.hulls).subspan(start[1], end[1] - start[1]);
    start = end;
  }
  return patches_;
}

void Selector::visit_root(int x, int y) {
  root_ = {x, y};
  if (may_be_seen(placed(tree_.nodes[0]))) visit(tree_.nodes[0]);
}

/// A child within its own range draws itself. The node draws the quadrants of the others that can be seen.
void Selector::visit(const PatchNode& node) {
  if (node.level == 0) return add(node, 0b1111, placed(node));
  unsigned quadrants = 0;
  Box drawn = Box::nothing();
  std::uint32_t next = node.first_child;
  for (unsigned quadrant = 1; quadrant <= node.children; quadrant *= 2) {
    if ((node.children & quadrant) == 0) continue;
    const PatchNode& child = tree_.nodes[next++];
    const Box box = placed(child);
    if (!may_be_seen(box)) continue;
    if (is_within(box, tree_.levels[child.level].range)) {
      visit(child);
    } else {
      quadrants |= quadrant;
      drawn = drawn.with(box);
    }
  }
  if (quadrants != 0) add(node, quadrants, drawn);
}

void Selector::add(const PatchNode& node, unsigned quadrants, const Box& box) {
  touches_.effects = false;
  const auto [low, high] = deformers_->grow(box, &touches_);
  list_ends_.push_back({touches_.capsules.size(), touches_.hulls.size()});
  const int per_root = 1 << (tree_.nodes[0].level - node.level);
  const int x = root_[0] * per_root + node.x;
  const int y = root_[1] * per_root + node.y;
  const double size = tree_.leaf_size * (1 << node.level);
  const auto in_world = [&](const std::array<float, 3>& local) {
    return Vector3{tree_.origin[0] + local[0], tree_.origin[1] + local[1], tree_.datum + local[2]};
  };
  const PatchLevel& level = tree_.levels[node.level];
  patches_.push_back({node.level,
                      x,
                      y,
                      quadrants,
                      {tree_.origin[0] + x * size, tree_.origin[1] + y * size},
                      size,
                      level.morph_start,
                      level.morph_end,
                      in_world(low),
                      in_world(high),
                      touches_.effects,
                      {},
                      {}});
}

Box Selector::placed(const PatchNode& node) const {
  Box box = node.box;
  for (int axis = 0; repeats_ && axis < 2; ++axis) {
    const auto shift = static_cast<float>(root_[axis] * tree_.leaf_size * (1 << tree_.nodes[0].level));
    box.low[axis] += shift;
    box.high[axis] += shift;
  }
  return box;
}

bool Selector::is_within(const Box& box, double distance) const {
  double squared = 0;
  for (int axis = 0; axis < 3; ++axis)
    squared += square(std::max({box.low[axis] - eye_[axis], eye_[axis] - box.high[axis], 0.0}));
  return squared <= square(distance);
}

bool Selector::is_in_view(const Box& box) const {
  return is_within(box, view_distance_) && std::ranges::all_of(frustum_, [&](const HalfSpace& side) {
           double inmost = side.offset;
           for (int axis = 0; axis < 3; ++axis)
             inmost += std::max(side.normal[axis] * box.low[axis], side.normal[axis] * box.high[axis]);
           return inmost >= 0;
         });
}

bool Selector::may_be_seen(const Box& box) const {
  return is_in_view(box) || (box.meets(deformers_->footprint_of_all) && is_in_view(deformers_->grow(box)));
}

}  // namespace riffle::surface
