#pragma once

#include <deque>

#include "bake/river/terrain.hpp"
#include "gpu/compute.hpp"
#include "river/boundary.hpp"
#include "river/settle.hpp"

namespace riffle {

/// A river's inputs, read and laid on the grid of the solve.
class Site {
 public:
  /// Fills in the settings that follow from the files, and lists those files in `inputs`.
  Site(SiteSettings& settings, const river::Boundary& boundary, std::vector<InputPath>& inputs,
       std::vector<std::string>& notes);

  /// Water passes under an overhang until it reaches its underside. Each one that it reaches becomes solid, and the
  /// flow is solved again.
  river::Solution solve(Compute& compute, const river::SettleOptions& options);

  /// The ground alone.
  [[nodiscard]] Plane ground_on(const Placement& grid) const { return terrain_.on(grid); }
  /// The ground with the obstacles that stand on it.
  [[nodiscard]] Plane bed_on(const Placement& grid) const;

  [[nodiscard]] const river::Problem& problem() const { return *problem_; }
  [[nodiscard]] const Placement& map_grid() const { return map_grid_; }
  [[nodiscard]] double datum() const { return terrain_.datum; }

  /// The recipe's obstacles, by index, that the grid cannot resolve.
  [[nodiscard]] std::vector<int> too_small() const;

 private:
  void read_obstacles(const SiteSettings& settings, std::vector<InputPath>& inputs);
  void place_obstacles(std::vector<std::string>& notes);

  const river::Boundary& boundary_;
  bool nodata_drains_;
  Terrain terrain_;
  std::deque<Mesh> meshes_;
  std::vector<Mesh> boulder_shapes_;
  std::vector<river::Solid> solids_;  // the recipe's, then a builtin valley's
  std::size_t listed_ = 0;
  std::vector<river::Footprint> footprints_;
  Plane ground_;
  std::optional<river::Problem> problem_;
  Placement map_grid_;
};

}  // namespace riffle
