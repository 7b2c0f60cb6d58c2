#pragma once

#include <optional>

#include "recipe/fields.hpp"

namespace riffle::waves {

/// ω² = (gk + σk³/ρ)·tanh(kH), in radians per second and per metre.
struct Dispersion {
  std::optional<double> depth;
  bool capillary = true;

  void describe(Fields& fields);
  [[nodiscard]] double frequency(double wavenumber) const;
  [[nodiscard]] double group_speed(double wavenumber) const;
  [[nodiscard]] double wavenumber(double frequency) const;
};

}  // namespace riffle::waves
