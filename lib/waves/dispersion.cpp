#include "waves/dispersion.hpp"

#include "core/math.hpp"

namespace riffle::waves {
namespace {

constexpr double tension = 0.072 / 1000;  // σ/ρ, m³/s²

}  // namespace

void Dispersion::describe(Fields& fields) {
  fields.add("depth", depth, "Of the water. Deep by default.").unit("m").within(0.001, 12'000);
  fields.add("capillary", capillary, "Whether surface tension speeds up waves of a few centimetres.");
}

double Dispersion::frequency(double wavenumber) const {
  const double restoring = wavenumber * (gravity + (capillary ? tension * square(wavenumber) : 0));
  return std::sqrt(depth ? restoring * std::tanh(wavenumber * *depth) : restoring);
}

double Dispersion::group_speed(double wavenumber) const {
  return (frequency(1.0001 * wavenumber) - frequency(0.9999 * wavenumber)) / (0.0002 * wavenumber);
}

double Dispersion::wavenumber(double frequency) const {
  double low = 1e-9;
  double high = 1e9;
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = std::sqrt(low * high);
    (this->frequency(middle) < frequency ? low : high) = middle;
  }
  return low;
}

}  // namespace riffle::waves
