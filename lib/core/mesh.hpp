#pragma once

#include <array>
#include <vector>

namespace riffle {

struct Mesh {
  std::vector<std::array<double, 3>> vertices;
  std::vector<std::vector<int>> faces;              // polygons, which may be concave
  std::vector<std::array<double, 3>> colours = {};  // of each vertex as stored, or none
};

}  // namespace riffle
