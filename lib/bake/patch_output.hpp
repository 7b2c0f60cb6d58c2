#pragma once

#include "bake/output.hpp"
#include "surface/patch_tree.hpp"

namespace riffle {

struct PatchSettings {
  std::optional<double> detail_distance;

  void describe(Fields& fields);
};

FileOutput plan_patches(const Placement& grid);

/// Builds the tree, and writes it as JSON and as binary.
surface::PatchTree write_patches(Sink& sink, const PatchSettings& settings, const Placement& grid, double datum,
                                 const std::function<surface::LeafBounds(int, int)>& bounds);

}  // namespace riffle
