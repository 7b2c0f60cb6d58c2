#include <map>
#include <new>
#include <random>

#include "surface/patch_tree.hpp"
#include "surface/waters.hpp"

namespace {
thread_local std::size_t allocations = 0;
}

// Counts for the test that a frame allocates nothing.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes + 1)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(bytes + 1);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

namespace riffle::test {
namespace {

using namespace surface;
using Position = std::array<float, 3>;

/// All that one camera draws, by leaf.
class Drawing {
 public:
  Drawing(Moment& moment, const Camera& camera, int first_leaf, int leaves, bool places = true)
      : first_(first_leaf), owners_(leaves, leaves) {
    for (const Patch& patch : moment.select(camera)) {
      bool is_near = false;
      const int side = 1 << patch.level;
      for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
          const bool is_drawn = (patch.quadrants >> (2 * x / side + 2 * y / side * 2)) % 2 == 1;
          const int column = patch.x * side + x - first_;
          const int row = patch.y * side + y - first_;
          if (!is_drawn || !owners_.contains(column, row)) continue;
          overlaps += owners_(column, row) != 0 ? 1 : 0;
          owners_(column, row) = static_cast<int>(levels_.size()) + 1;
          is_near = true;
        }
      }
      if (!is_near) continue;
      if (places) vertices_.push_back(vertices_of(moment, patch, camera.eye));
      levels_.push_back({patch.level, patch.x, patch.y});
    }
  }

  /// −1 where nothing is drawn.
  [[nodiscard]] int owner(int x, int y) const {
    return owners_.contains(x - first_, y - first_) ? owners_(x - first_, y - first_) - 1 : -1;
  }
  [[nodiscard]] int level(int owner) const { return levels_[owner][0]; }

  /// Where a patch draws the finest vertex (x, y): its own vertex there, or the one that it has morphed into.
  [[nodiscard]] const Position& vertex(int owner, int x, int y) const {
    const auto [level, column, row] = levels_[owner];
    return vertices_[owner][((y >> level) - 16 * row) * 17 + (x >> level) - 16 * column].position;
  }

  int overlaps = 0;

 private:
  int first_;
  Grid<int> owners_;
  std::vector<Vertices> vertices_;
  std::vector<std::array<int, 3>> levels_;
};

bool is_inside(const Camera& camera, const Vector3& point) {
  return std::ranges::all_of(camera.frustum, [&](const HalfSpace& side) {
    return side.normal[0] * point[0] + side.normal[1] * point[1] + side.normal[2] * point[2] + side.offset > 1e-4;
  });
}

/// Counts each kind of fault over many cameras and interactions, among these leaves.
class Sweep {
 public:
  Sweep(const std::filesystem::path& folder, std::vector<std::array<int, 2>> leaves, int first_leaf, int span)
      : water_(folder), moment_(water_), leaves_(std::move(leaves)), first_(first_leaf), span_(span) {}

  void run(int cameras, double leaf_size, std::optional<double> view_distance) {
    for (int count = 0; count < cameras; ++count) {
      const auto [x, y] = leaves_[random_() % leaves_.size()];
      const Vector2 spot{water_.origin()[0] + (x + between(0, 1)) * leaf_size,
                         water_.origin()[1] + (y + between(0, 1)) * leaf_size};
      const double level = moment_.probe(spot).height;
      const auto near = [&](double reach, double low, double high) {
        return Vector3{spot[0] + between(-reach, reach), spot[1] + between(-reach, reach), level + between(low, high)};
      };
      const double away = leaf_size * std::exp(between(-1, 3));
      const auto [eye, moved] =
          astride_a_change(near(away, -away / 4, away), near(away, 0, away), leaf_size / 200, view_distance);
      const std::array effects{Effect{spot, between(0.5, 3), between(-1, 1), between(0, 4), between(0, 1)}};
      const std::array capsules{Capsule{near(4, -1, 1), near(4, -1, 1), between(0.2, 2), {between(-4, 4), 1}}};
      const std::array hulls{Hull{near(4, -2, 0), between(0, 360), between(-20, 20), between(-20, 20), 6, 2.5, 2}};
      moment_.update(between(0, 8), {effects, capsules, hulls});

      const Drawing all(moment_, {eye, {}, view_distance}, first_, span_);
      judge_cover(all);
      judge_boxes({eye, {}, view_distance});
      Camera camera = Camera::perspective(eye, near(3, -2, 2), between(10, 110), between(0.5, 2.5));
      camera.view_distance = view_distance;
      judge_culling(all, camera);
      judge_motion(all, Drawing(moment_, {moved, {}, view_distance}, first_, span_), leaf_size / 16);
    }
  }

  void require_sound() {
    for (const char* fault : {"holes", "overlaps", "level jumps", "cracks", "culled", "outside boxes", "jumps"})
      CHECK_MESSAGE(counts_[fault] == 0, std::string(fault));
    // The sweep met the cases that can go wrong.
    for (const char* met :
         {"joins of levels", "changes of level", "leaves culled", "patches touched", "patches spared"})
      CHECK_MESSAGE(counts_[met] > 100, std::string(met));
  }

 private:
  double between(double low, double high) { return low + (high - low) * static_cast<double>(random_()) / 0x1p32; }
  void count(const char* what, int times) { counts_[what] += times; }

  /// Two eyes less than `step` apart on this line, which select differently if its ends do.
  std::pair<Vector3, Vector3> astride_a_change(Vector3 from, Vector3 to, double step,
                                               std::optional<double> view_distance) {
    const auto levels = [&](const Vector3& eye) {
      const Drawing drawing(moment_, {eye, {}, view_distance}, first_, span_, false);
      int sum = 0;
      for (const auto& [x, y] : leaves_) sum += drawing.owner(x, y) < 0 ? 0 : drawing.level(drawing.owner(x, y));
      return sum;
    };
    const int at_first = levels(from);
    while (std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]) > step) {
      const Vector3 middle{(from[0] + to[0]) / 2, (from[1] + to[1]) / 2, (from[2] + to[2]) / 2};
      (levels(middle) == at_first ? from : to) = middle;
    }
    return {from, to};
  }

  void judge_cover(const Drawing& drawing) {
    count("overlaps", drawing.overlaps);
    std::array<int, 4> found{};
    auto& [holes, level_jumps, joins, cracks] = found;
    for (const auto& [x, y] : leaves_) {
      const int own = drawing.owner(x, y);
      holes += own < 0 ? 1 : 0;
      for (const int east : {0, 1}) {
        const int other = drawing.owner(x + east, y + 1 - east);
        if (own < 0 || other < 0 || other == own) continue;
        level_jumps += std::abs(drawing.level(own) - drawing.level(other)) > 1 ? 1 : 0;
        joins += drawing.level(own) != drawing.level(other) ? 1 : 0;
        for (int along = 0; along <= 16; ++along) {
          const int i = 16 * x + (east == 1 ? 16 : along);
          const int j = 16 * y + (east == 1 ? along : 16);
          cracks += drawing.vertex(own, i, j) != drawing.vertex(other, i, j) ? 1 : 0;
        }
      }
    }
    count("holes", holes);
    count("level jumps", level_jumps);
    count("joins of levels", joins);
    count("cracks", cracks);
  }

  /// Only the touched patches are new to `riffle check`.
  void judge_boxes(const Camera& camera) {
    for (const Patch& patch : moment_.select(camera)) {
      const bool is_touched = patch.has_effects || !patch.capsules.empty() || !patch.hulls.empty();
      count(is_touched ? "patches touched" : "patches spared", 1);
      if (!is_touched) continue;
      const Vertices vertices = vertices_of(moment_, patch, camera.eye);
      const Vector3 origin = water_.origin();
      int outside = 0;
      for_each_drawn_cell(patch, [&](int column, int row) {
        for (int axis = 0; axis < 3; ++axis) {
          const double at = origin[axis] + vertices[row * 17 + column].position[axis];
          outside += at < patch.low[axis] - 1e-4 || at > patch.high[axis] + 1e-4 ? 1 : 0;
        }
      });
      count("outside boxes", outside);
    }
  }

  void judge_culling(const Drawing& all, const Camera& camera) {
    const Drawing seen(moment_, camera, first_, span_, false);
    const Vector3 origin = water_.origin();
    int culled = 0;
    int wrongly = 0;
    for (const auto& [x, y] : leaves_) {
      const int own = all.owner(x, y);
      if (own < 0 || seen.owner(x, y) >= 0) continue;
      ++culled;
      for (int j = 16 * y; j < 16 * y + 16; j += 1 << all.level(own)) {
        for (int i = 16 * x; i < 16 * x + 16; i += 1 << all.level(own)) {
          const Position& at = all.vertex(own, i, j);
          // A coarse vertex may rest in another leaf, or have morphed into one.
          const int coarse = ~((2 << all.level(own)) - 1);
          if ((i & coarse) >> 4 != x || (j & coarse) >> 4 != y) continue;
          wrongly += is_inside(camera, {origin[0] + at[0], origin[1] + at[1], origin[2] + at[2]}) ? 1 : 0;
        }
      }
    }
    count("leaves culled", culled);
    count("culled", wrongly);
  }

  /// A jump would be a whole cell of its level or more; a morph over this step is a small part of one.
  void judge_motion(const Drawing& before, const Drawing& after, double cell) {
    int changes = 0;
    int jumps = 0;
    for (const auto& [x, y] : leaves_) {
      const int first = before.owner(x, y);
      const int second = after.owner(x, y);
      if (first < 0 || second < 0) continue;
      changes += before.level(first) != after.level(second) ? 1 : 0;
      const int step = 1 << std::min(before.level(first), after.level(second));
      for (int j = 16 * y; j < 16 * y + 16; j += step) {
        for (int i = 16 * x; i < 16 * x + 16; i += step) {
          const Position& a = before.vertex(first, i, j);
          const Position& b = after.vertex(second, i, j);
          jumps += square(a[0] - b[0]) + square(a[1] - b[1]) + square(a[2] - b[2]) > square(0.4 * step * cell) ? 1 : 0;
        }
      }
    }
    count("changes of level", changes);
    count("jumps", jumps);
  }

  Water water_;
  Moment moment_;
  std::vector<std::array<int, 2>> leaves_;
  int first_;
  int span_;
  std::mt19937 random_{1};
  std::map<std::string, int> counts_;
};

void sweep_river(const Workspace& here, int cameras) {
  const PatchTree tree = decode_patch_tree(here.read("out/patches.bin"), "patches.bin");
  std::vector<std::array<int, 2>> leaves;
  for (const PatchNode& node : tree.nodes) {
    if (node.level == 0) leaves.push_back({node.x, node.y});
  }
  Sweep sweep(here / "out", leaves, 0, 1 << tree.nodes[0].level);
  sweep.run(cameras, tree.leaf_size, {});
  sweep.require_sound();
}

}  // namespace

TEST_CASE("selection on a river: no hole, overlap, crack, lost vertex or jump, from any camera") {
  const Workspace here;
  bake_reach(here, surface_outputs + R"(, "patches": {"detail_distance": 5})");
  sweep_river(here, 1000);
}

TEST_CASE("selection on a steep river with a cliff, in map coordinates and tiles for Unreal: the same") {
  const Workspace here;
  here.write("terrain.asc", ascii_grid(250, 60, 0.3, [](double x, double y) {
               return 2000 - 0.3 * x - 4 * std::tanh(x - 40) + 0.15 * square(y - 9 - 3 * std::sin(x / 9));
             }));
  here.bake(R"({"kind": "river", "terrain": {"path": "terrain.asc", "origin": [512345.7, 6234567.1]}, "roughness": 0.08,
                "edges": {"west": {"discharge": 20}}, "map_cell_size": 0.15, "resolution": 32, "loop": {"frames": 8},
                "patches": {"detail_distance": 4}, "target": "unreal", "tile_size": 64, )" +
            surface_outputs + "}");
  sweep_river(here, 1000);
}

TEST_CASE("selection on open water, across the joins of its roots: the same") {
  const Workspace here;
  bake_swell(here, R"(, "patch_levels": 3, "patches": {"detail_distance": 6})");
  std::vector<std::array<int, 2>> leaves(64);
  for (int index = 0; index < 64; ++index) leaves[index] = {index % 8 - 4, index / 8 - 4};
  Sweep sweep(here / "out", leaves, -4, 8);
  sweep.run(500, 4, 170);
  sweep.require_sound();
}

TEST_CASE("a frame of updating, selecting, placing and probing allocates nothing") {
  const Workspace here;
  bake_reach(here, surface_outputs + R"(, "interactions": {"hulls": [{"wake": 0.05, "keys": [
      {"time": 0, "position": [40, 12]}, {"time": 4, "position": [46, 12]}]}]})");
  Moment moment{Water(here / "out")};
  std::size_t patches = 0;
  const auto play = [&] {
    for (int frame = 0; frame < 40; ++frame) {
      const std::array capsules{Capsule{{60.0 + frame / 4.0, 12, 1}, {61, 12, 1}}};
      moment.update(frame / 10.0, {.capsules = capsules});
      const Vector3 eye{30.0 + frame, 5, 4};
      const std::span selected = moment.select(Camera::perspective(eye, {75, 12, 1}, 60, 1.5));
      patches += selected.size();
      vertices_of(moment, selected.front(), eye);
      static_cast<void>(moment.probe({60, 12}));
    }
  };
  const std::size_t at_first = allocations;
  play();
  moment.update(0);  // its two sets of lists trade places
  play();
  REQUIRE(allocations > at_first);
  const std::size_t once_grown = allocations;
  play();
  const std::size_t at_last = allocations;
  CHECK(at_last == once_grown);
  CHECK(patches > 1000);
}

}  // namespace riffle::test
