#pragma once

#include "glass/drawing.hpp"
#include "preview/backdrop.hpp"

namespace riffle::preview {

/// A camera indoors, focused on the pane.
class WetWindow {
 public:
  /// It shows the largest part of the pane that has the picture's shape. `fog` is the share of light that dry glass
  /// scatters; water clears it.
  WetWindow(const Backdrop& backdrop, const glass::Physics& physics, float fog, int width, int height);

  [[nodiscard]] Picture render(const glass::Scene& scene) const;

 private:
  [[nodiscard]] Vec2 direction_of(int x, int y) const;

  const Backdrop& backdrop_;
  const glass::Physics& physics_;
  glass::Window window_{};
  Picture dry_;
};

}  // namespace riffle::preview
