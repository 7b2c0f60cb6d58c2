#pragma once

#include <vector>

#include "core/filters.hpp"
#include "recipe/fields.hpp"

namespace riffle::waves {

struct CuspSettings {
  double threshold = 0.4;
  int most = 64;

  void describe(Fields& fields);
};

struct Cusp {
  int x;
  int y;
  float strain;
};

/// The texels whose strain is above the threshold and above all eight neighbours', sharpest first.
std::vector<Cusp> find_cusps(const Plane& strain, Border border, const CuspSettings& settings);

}  // namespace riffle::waves
