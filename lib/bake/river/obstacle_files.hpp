#pragma once

#include <deque>

#include "recipe/fields.hpp"
#include "river/obstacles.hpp"

namespace riffle {

enum class UpAxis { y, z };
constexpr std::array<std::string_view, 2> names(UpAxis /*axis*/) { return {"y", "z"}; }

/// Where a file's content goes in the world.
struct Pose {
  std::optional<UpAxis> up;
  Triple position{};
  double rotation = 0;
  std::variant<double, Triple> scale = 1.0;

  void describe(Fields& fields);
  /// Turned and scaled, and not yet moved. `native` is the file's space where `up` is not stated.
  [[nodiscard]] Transform shape(Space native = Space::threejs) const;
  [[nodiscard]] Transform to_world(Space native = Space::threejs) const {
    return Transform::translation(position) * shape(native);
  }
};

struct InstanceSettings {
  InputPath path;
  Space space = Space::generic;
  std::vector<std::string> ignore;

  void describe(Fields& fields);
};

struct ObstacleSettings {
  InputPath path;
  Pose pose;
  std::optional<std::string> grid;
  std::optional<InstanceSettings> instances;
  bool drop = false;
  double sink = 0;

  void describe(Fields& fields);
};

/// Each row of the CSV as a transform of east, north and up. `text` is the file's.
std::vector<Transform> parse_instances(std::string_view text, const InstanceSettings& settings);

/// Reads a mesh, and lists its files in `inputs`.
Mesh read_input_mesh(const InputPath& path, const std::string& grid, std::vector<InputPath>& inputs);

/// A recipe's obstacles, read and placed.
class Obstacles {
 public:
  Obstacles(const std::vector<ObstacleSettings>& settings, std::vector<InputPath>& inputs);
  Obstacles(const Obstacles&) = delete;
  Obstacles& operator=(const Obstacles&) = delete;
  ~Obstacles() = default;

  /// Moves those that ask for it onto the ground.
  void drop(const std::function<std::optional<double>(Point)>& ground);

  [[nodiscard]] const std::vector<river::Solid>& solids() const { return solids_; }
  /// The index in the recipe of a solid's obstacle.
  [[nodiscard]] int obstacle_of(std::size_t solid) const { return origins_[solid].obstacle; }
  /// As "obstacle 2", or "obstacles 0, 2 (instances 1-4, 9)". `solids` is in order.
  [[nodiscard]] std::string name_of(const std::vector<std::size_t>& solids) const;

 private:
  struct Shape {
    Mesh mesh;
    std::function<bool(const Triple&)> contains;
  };
  struct Origin {
    int obstacle;
    int instance;  // from 1, or 0 for none
  };

  const std::vector<ObstacleSettings>& settings_;
  std::deque<Shape> shapes_;
  std::vector<river::Solid> solids_;
  std::vector<Origin> origins_;
};

}  // namespace riffle
