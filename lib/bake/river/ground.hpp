#pragma once

#include "bake/river/given_water.hpp"
#include "river/channels.hpp"

namespace riffle {

/// A river's ground from any source: a file, a builtin valley, or one made for splines or given water.
class Ground {
 public:
  /// Fills in the settings that follow from the files, and lists those files in `inputs`.
  Ground(SiteSettings& settings, bool draft, std::vector<InputPath>& inputs, std::vector<std::string>& notes);

  /// As carved, and without obstacles.
  [[nodiscard]] Plane on(const Placement& grid) const;
  [[nodiscard]] const Placement& place() const { return terrain_.place; }
  [[nodiscard]] double datum() const { return terrain_.datum; }

  std::vector<river::Solid> boulders;  // of a builtin valley
  std::optional<river::Channels> channels;
  std::optional<GivenWater> water;  // its heights are above this datum

 private:
  Terrain terrain_;
  std::vector<Mesh> boulder_shapes_;
  bool carves_;
};

}  // namespace riffle
