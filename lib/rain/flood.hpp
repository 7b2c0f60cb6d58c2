#pragma once

#include "rain/lakes.hpp"

namespace riffle::rain {

/// Hollows filling from their catchments, spilling into one another and merging, as rain accumulates. Amounts of
/// rain are depths in metres, up to the `total` given; volumes are in metres × cells.
class Flood {
 public:
  /// `ground` must outlive this.
  Flood(const Catchment& ground, double total);

  [[nodiscard]] Plane depth(double rain) const;
  /// The rain at which water reaches each cell, or `total` where it never does.
  [[nodiscard]] Plane onset() const;
  [[nodiscard]] double fallen(double rain) const { return rain * open_cells_; }
  [[nodiscard]] double run_off(double rain) const { return received(0, rain); }

 private:
  /// From `rain` on, a lake that holds `volume` is fed by `cells` of catchment.
  struct Stage {
    double rain;
    double volume;
    double cells;
  };

  void pour(const std::vector<int>& catchments);
  [[nodiscard]] double received(int lake, double rain) const;

  const Catchment& ground_;
  double total_;
  double open_cells_ = 0;
  Basins basins_;
  Lakes lakes_;
  std::vector<std::vector<Stage>> stages_;  // of each lake
};

}  // namespace riffle::rain
