#pragma once

#include "bake/output.hpp"
#include "waves/cusps.hpp"

namespace riffle {

FileOutput plan_cusps(const waves::CuspSettings& settings, const Loop& loop);

/// Gathers `cusps.csv` as the frames of a surface go by.
class CuspList {
 public:
  CuspList(const waves::CuspSettings& settings, const Placement& grid, double datum, const Loop& loop)
      : settings_(settings), grid_(grid), datum_(datum), rows_(loop.frames) {}

  /// `base` may be null.
  void add(int frame, const Image& displacement, const Plane* base, const Plane& strain, Border border);

  /// Writes `outputs` from `source`, which calls `add`, and then the list. If only the list is wanted, the frames are
  /// made for it alone.
  void write_with(Sink& sink, const std::vector<std::string>& outputs, const FrameSource& source);

 private:
  const waves::CuspSettings& settings_;
  Placement grid_;
  double datum_;
  std::vector<std::optional<std::string>> rows_;  // by frame
};

}  // namespace riffle
