#pragma once

#include <array>
#include <optional>
#include <vector>

#include "recipe/fields.hpp"
#include "river/problem.hpp"

namespace riffle::river {

struct Source {
  Point position{};
  std::optional<double> radius;
  double discharge = 0;

  void describe(Fields& fields);
};

enum class EdgeType { open, wall };
constexpr std::array<std::string_view, 2> names(EdgeType /*type*/) { return {"open", "wall"}; }

/// An edge with a stated discharge or level.
struct FedEdge {
  std::optional<double> discharge;
  std::optional<std::array<double, 2>> span;
  std::optional<double> depth;
  std::optional<double> level;

  void describe(Fields& fields);
};

using Edge = std::variant<EdgeType, FedEdge>;

struct Edges {
  std::array<Edge, 4> by_side;

  void describe(Fields& fields);
};

/// Where water comes and goes, in world coordinates.
struct Boundary {
  std::vector<Source> sources;
  Edges edges;
  std::optional<double> initial_level;

  void describe(Fields& fields);
  /// The stated inflow, m³/s.
  [[nodiscard]] double discharge() const;
};

/// Gives `problem`, whose bed is in place, its springs, openings and initial level. `ground` is the bed without
/// obstacles. With `nodata_drains`, wall cells are where the map ends rather than walls.
void apply_boundary(const Boundary& boundary, double datum, const Plane& ground, bool nodata_drains, Problem& problem);

}  // namespace riffle::river
