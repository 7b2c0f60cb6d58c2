#pragma once

#include <complex>
#include <vector>

#include "core/grid.hpp"
#include "waves/tile.hpp"

namespace riffle::waves {

/// A transform's cost grows with the largest prime factor of its size.
inline constexpr int largest_prime = 13;

/// Empty if `size` has a prime factor above `largest_prime`.
std::vector<int> fft_radices(int size);

/// Sums modes at a tile's texel centres, by FFT. No mode may have more than a quarter as many waves as texels.
class Synthesis {
 public:
  Synthesis(std::vector<Mode> modes, int resolution);

  /// The displacement east, north and up.
  [[nodiscard]] Image frame(const Loop& loop, int frame) const;

  /// A mode and its mirror image (−east, −north, −cycles) are one real wave, so all are kept with north ≥ 0.
  [[nodiscard]] const std::vector<Mode>& modes() const { return modes_; }
  /// Where the modes of each `north` begin, and then where the last ones end.
  [[nodiscard]] const std::vector<int>& row_starts() const { return row_starts_; }
  [[nodiscard]] int rows() const { return static_cast<int>(row_starts_.size()) - 1; }

  /// A mode as the kernels take it.
  struct Term {
    std::complex<float> height;  // at the first texel's centre in frame 0
    float east_share;            // of i·height that goes sideways
    float north_share;
    int column;
    int cycles;  // above the fewest
  };

  struct Plan {
    int size;
    std::vector<int> radices;
    std::vector<std::complex<float>> roots;  // e^(2πik/size)
    std::vector<int> position;               // where the transform leaves each output
    std::vector<Term> terms;
    std::vector<int> row_starts;
    int rows;
  };

 private:
  std::vector<Mode> modes_;
  std::vector<int> row_starts_;
  int most_cycles_ = 0;
  Plan plan_;
};

}  // namespace riffle::waves
