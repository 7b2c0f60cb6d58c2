#pragma once

#include "surface/deformers.hpp"

namespace riffle::surface {

/// CDLOD selection (Strugar 2009). Its cost follows the patches chosen, and it reuses its lists.
class Selector {
 public:
  /// With `repeats`, copies of the root cover the plane. `tree` must outlive the selector.
  Selector(const PatchTree& tree, bool repeats);

  /// Levels follow from the baked boxes alone, as morphs do from the surface at rest, so no deformer opens a crack.
  std::span<const Patch> select(const Camera& camera, const Deformers& deformers);

 private:
  void visit_root(int x, int y);
  void visit(const PatchNode& node);
  void add(const PatchNode& node, unsigned quadrants, const Box& box);
  [[nodiscard]] Box placed(const PatchNode& node) const;
  [[nodiscard]] bool is_within(const Box& box, double distance) const;
  [[nodiscard]] bool is_in_view(const Box& box) const;
  [[nodiscard]] bool may_be_seen(const Box& box) const;

  const PatchTree& tree_;
  bool repeats_;
  std::vector<Patch> patches_;
  Touches touches_;
  std::vector<std::array<std::size_t, 2>> list_ends_;  // of each patch's capsules and hulls

  // Of the selection under way, relative to the tree's origin.
  Vector3 eye_{};
  std::array<HalfSpace, 6> frustum_{};
  double view_distance_ = 0;
  const Deformers* deformers_ = nullptr;
  std::array<int, 2> root_{};
};

}  // namespace riffle::surface
