#pragma once

#include <doctest/doctest.h>

#include "glass/pane.hpp"

namespace riffle::test {

/// Clean upright glass in still, saturated air, on which drops leave no film.
inline glass::Settings ideal_pane() {
  glass::Settings settings;
  settings.pane.flaws = 0;
  settings.weather.wind.speed = 0;
  settings.humidity = 1;
  settings.trails.thickness = 0;
  return settings;
}

inline glass::Drop drop_of(const glass::Physics& physics, Vec2 position, float radius, Vec2 velocity = {}, int id = 0) {
  return {position, velocity, {}, physics.volume_of(radius), radius, 0, id};
}

inline void run_for(glass::Pane& pane, int steps) {
  for (int step = 0; step < steps; ++step) pane.step();
}

/// Within a share of `value`, however small that is.
inline doctest::Approx near(double value, double share) { return doctest::Approx(value).epsilon(share).scale(0); }

}  // namespace riffle::test
