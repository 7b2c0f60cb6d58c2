#include "bake/river/terrain.hpp"

#include "core/fail.hpp"
#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "formats/raster.hpp"

namespace riffle {
namespace {

using river::is_wall;
using river::to_level;
using river::wall_bed;

bool is_nodata(const Raster& raster, double value) {
  if (!raster.nodata) return false;
  // Files round their marker differently in the header and in the body.
  return std::isnan(*raster.nodata) ? std::isnan(value)
                                    : static_cast<float>(value) == static_cast<float>(*raster.nodata);
}

double stretch(const std::optional<std::array<double, 2>>& range, double value) {
  return range ? (*range)[0] + value * ((*range)[1] - (*range)[0]) : value;
}

Placement place_terrain(TerrainSettings& settings, const Raster& raster, const std::string& file) {
  if (!settings.cell_size && !raster.cell_size) {
    fail_key("terrain.cell_size", "{} does not say how wide its texels are; give their width in metres", file);
  }
  if (raster.full_scale && !settings.height_range) {
    fail_key("terrain.height_range",
             "{} holds shades, not metres; give the elevations of black and white, such as [0, 80]", file);
  }
  if (!settings.cell_size && *raster.cell_size < 1e-3) {
    fail_key("terrain.cell_size", "{} has cells of {}, which looks like degrees; reproject it to metres", file,
             *raster.cell_size);
  }
  const Placement place{settings.origin.value_or(raster.origin.value_or(Point{})),
                        settings.cell_size.value_or(raster.cell_size.value_or(0)), raster.values.width(),
                        raster.values.height()};
  if (place.cell_size > 1e4 || std::max(std::abs(place.origin[0]), std::abs(place.origin[1])) > farthest) {
    fail_input("{}: its cell size of {} m or its corner is beyond any map's", file, place.cell_size);
  }
  settings.cell_size = place.cell_size;
  settings.origin = place.origin;
  return place;
}

}  // namespace

Terrain read_terrain(TerrainSettings& settings, std::vector<std::string>& notes) {
  const std::string file = settings.path->file.string();
  Raster raster = read_raster(file);
  if (settings.nodata_value) raster.nodata = *settings.nodata_value / raster.full_scale.value_or(1);
  Terrain terrain{place_terrain(settings, raster, file), 0, {}};
  const int width = terrain.place.width;
  const int height = terrain.place.height;

  using Span = std::pair<double, double>;
  const auto in_row = [&](int y) {
    Span span{1e300, -1e300};
    for (int x = 0; x < width; ++x) {
      const double value = raster.values(x, y);
      if (is_nodata(raster, value)) continue;
      if (!(std::abs(stretch(settings.height_range, value)) <= highest)) {
        fail_input(
            "{}: the value in row {}, column {} is {}, which is not a finite elevation. Mend it, or declare it as "
            "nodata",
            file, height - y, x + 1, value);
      }
      span = {std::min(span.first, value), std::max(span.second, value)};
    }
    return span;
  };
  const auto [low, high] = reduce_in_order(height, Span{1e300, -1e300}, in_row, [](Span a, Span b) {
    return Span{std::min(a.first, b.first), std::max(a.second, b.second)};
  });
  if (low > high) fail_input("{}: every cell is nodata", file);
  if (settings.height_range && (low < -0.5 || high > 1.5)) {
    fail_key("terrain.height_range",
             "it scales values from 0 to 1, and {} holds {:g} to {:g}; remove it if those are metres", file, low, high);
  }
  if (!settings.height_range && (low == -9999 || low <= -32767)) {
    fail_key("terrain.nodata_value",
             "{} holds {}, the usual mark of missing data, and does not declare it; give it here", file, low);
  }
  if (!settings.height_range && !raster.cell_size && low >= 0 && high <= 1) {
    notes.push_back(
        fmt::format("the heights in {} lie between 0 and 1, and are taken as metres; if they are normalised, give "
                    "terrain.height_range",
                    settings.path->shown));
  }

  terrain.datum = stretch(settings.height_range, low);
  terrain.ground = generate(width, height, [&, datum = terrain.datum](int x, int y) {
    const double value = raster.values(x, y);
    return is_nodata(raster, value) ? wall_bed : to_level(stretch(settings.height_range, value) - datum);
  });
  return terrain;
}

Plane Terrain::on(const Placement& grid) const {
  const double step = grid.cell_size / place.cell_size;
  Point first = place.to_cells(grid.centre(0, 0));
  // Far from the world's origin, a whole number of cells arrives with rounding in it.
  for (double& at : first) at = std::round(at * 65536) / 65536;
  const double reach = (std::max(step, 1.0) + 1) / 2;
  return generate(grid.width, grid.height, [&](int x, int y) {
    const double east = std::clamp(first[0] + x * step, 0.0, place.width - 1.0);
    const double north = std::clamp(first[1] + y * step, 0.0, place.height - 1.0);
    const int column = floor_to_int(static_cast<float>(east) + 0.5F);
    const int row = floor_to_int(static_cast<float>(north) + 0.5F);
    if (is_wall(ground(column, row)) || (step == 1 && east == column && north == row)) return ground(column, row);
    double sum = 0;
    double weights = 0;
    for (int j = std::max(static_cast<int>(north - reach + 1), 0); j < std::min(north + reach, 1.0 * place.height);
         ++j) {
      for (int i = std::max(static_cast<int>(east - reach + 1), 0); i < std::min(east + reach, 1.0 * place.width);
           ++i) {
        if (is_wall(ground(i, j))) continue;
        const double weight = std::min(reach - std::abs(i - east), 1.0) * std::min(reach - std::abs(j - north), 1.0);
        sum += weight * ground(i, j);
        weights += weight;
      }
    }
    return to_level(sum / weights);
  });
}

Plane without_nodata(Plane ground) {
  const Plane known = generate(ground.width(), ground.height(),
                               [&](int x, int y) { return river::is_wall(ground(x, y)) ? 0.0F : 1.0F; });
  Image image = image_of(std::move(ground));
  extend(image, known);
  return std::move(image[0]);
}

void read_roughness(const RoughnessMap& map, const Placement& terrain, const Placement& grid, const Plane& bed,
                    Plane& roughness) {
  const std::string file = map.path.file.string();
  const Raster raster = read_raster(file);
  if (raster.full_scale && !map.range) {
    fail_key("roughness.range", "{} holds shades; give the n of black and white, such as [0.02, 0.1]", file);
  }
  const Point origin = raster.origin.value_or(terrain.origin);
  const double across = raster.cell_size.value_or(terrain.cell_size * terrain.width / raster.values.width());
  const double up = raster.cell_size.value_or(terrain.cell_size * terrain.height / raster.values.height());
  for_each_cell(grid.width, grid.height, [&](int x, int y) {
    if (is_wall(bed(x, y))) return;
    const auto [east, north] = grid.centre(x, y);
    const double column = (east - origin[0]) / across;
    const double row = (north - origin[1]) / up;
    if (column < -1 || row < -1 || column > raster.values.width() + 1 || row > raster.values.height() + 1) {
      fail_input("{} does not cover the terrain at [{:.1f}, {:.1f}]; check its corner and cell size", file, east,
                 north);
    }
    const double stored = raster.values.clamped(static_cast<int>(column), static_cast<int>(row));
    const double n = stretch(map.range, stored);
    if (is_nodata(raster, stored) || !(n >= 0 && n <= 1)) {
      fail_input("{} holds {} at [{:.1f}, {:.1f}], where the terrain has ground; Manning's n is from 0 to 1", file, n,
                 east, north);
    }
    roughness(x, y) = static_cast<float>(n);
  });
}

}  // namespace riffle
