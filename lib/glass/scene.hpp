#pragma once

#include "glass/history.hpp"

namespace riffle::glass {

/// All the water on the pane at one instant.
struct Scene {
  std::vector<Drop> drops;  // in order of id, which is an index into the history's lives
  std::vector<FilmPiece> film;
};

/// `phase` is in loops, and may be any number.
Scene scene_at(const History& history, double phase);

}  // namespace riffle::glass
