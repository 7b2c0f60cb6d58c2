#pragma once

#include "bake/job.hpp"
#include "bake/river/ground.hpp"
#include "river/boundary.hpp"
#include "river/obstruction.hpp"
#include "river/settle.hpp"

namespace riffle {

/// A river's inputs, read and laid on the grid of the solve.
class Site {
 public:
  /// Fills in the settings that follow from the files, and lists those files in `inputs`. A draft has coarser grids.
  Site(SiteSettings& settings, const river::Boundary& boundary, bool draft, std::vector<InputPath>& inputs,
       std::vector<std::string>& notes);

  /// False where splines, a simulation or a mesh give the water.
  [[nodiscard]] bool is_solved() const { return is_solved_; }
  /// Water passes under an overhang. Where it reaches one, the bed rises and the flow is solved again.
  river::Solution solve(Context& context, std::optional<int> step_limit);
  /// The water that is not solved, on the maps' grid over `bed`. It can be taken once.
  river::Sheet take_water(const Plane& bed);

  /// The ground alone.
  [[nodiscard]] Plane ground_on(const Placement& grid) const { return ground_.on(grid); }
  /// The ground with the obstacles that stand on it.
  [[nodiscard]] Plane bed_on(const Placement& grid) const;

  [[nodiscard]] const river::Problem& problem() const { return *problem_; }
  [[nodiscard]] const Placement& map_grid() const { return map_grid_; }
  /// What the maps cover when the bake is no draft.
  [[nodiscard]] const Placement& full_map_grid() const { return full_map_grid_; }
  [[nodiscard]] double datum() const { return ground_.datum(); }
  /// As stated, or for given water as its depth suggests; 0 for a lake. m³/s.
  [[nodiscard]] double discharge() const { return discharge_; }

  /// The recipe's obstacles, by index, that the grid cannot resolve.
  [[nodiscard]] const std::vector<int>& too_small() const { return too_small_; }

 private:
  Placement lay_grids(SiteSettings& settings, bool draft);
  [[nodiscard]] std::vector<river::Footprint> footprints_on(const Placement& grid) const;
  void note_obstacles(const std::vector<river::Footprint>& footprints, bool draft, std::vector<std::string>& notes);
  void require_water() const;

  const river::Boundary& boundary_;
  bool nodata_drains_;
  Obstacles obstacles_;
  Ground ground_;
  bool is_solved_;
  double discharge_;
  Plane bare_;      // the ground on the solve's grid
  Plane standing_;  // the bed there before overhangs raised it; empty where there are none
  river::Overhangs overhangs_;
  std::optional<river::Problem> problem_;
  Placement map_grid_;
  Placement full_map_grid_;
  std::vector<int> too_small_;
};

}  // namespace riffle
