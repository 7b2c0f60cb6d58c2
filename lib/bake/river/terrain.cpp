#include "bake/river/terrain.hpp"

#include "core/fail.hpp"
#include "core/filters.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "formats/raster.hpp"

namespace riffle {
namespace {

using river::is_wall;
using river::to_level;
using river::wall_bed;

double stretch(const std::optional<std::array<double, 2>>& range, double value) {
  return range ? (*range)[0] + value * ((*range)[1] - (*range)[0]) : value;
}

/// Bilinear among the cells that have data, or a wall where the nearest has none.
float between_cells(const Plane& ground, float x, float y) {
  if (is_wall(ground.clamped(floor_to_int(x + 0.5F), floor_to_int(y + 0.5F)))) return wall_bed;
  float sum = 0;
  float weights = 0;
  Bilinear(ground.width(), ground.height(), x, y).each([&](int i, int j, float weight) {
    if (!is_wall(ground(i, j))) sum += weight * ground(i, j), weights += weight;
  });
  return sum / weights;
}

/// With square cells as small as the smaller side of `cell_size`.
Terrain squared(Terrain terrain, Point cell_size, const std::string& file) {
  const double side = std::min(cell_size[0], cell_size[1]);
  constexpr int most_stretch = 16;
  if (std::max(cell_size[0], cell_size[1]) > most_stretch * side) {
    fail_input("{}: its cells are {:.6g} × {:.6g} m, and one side may be {} times the other at most; check its scale",
               file, cell_size[0], cell_size[1], most_stretch);
  }
  const Point cells{std::round(terrain.place.width * cell_size[0] / side),
                    std::round(terrain.place.height * cell_size[1] / side)};
  require_raster_fits(cells[0], cells[1], file + ", with square cells");
  const Plane& ground = terrain.ground;
  return {{terrain.place.origin, side, static_cast<int>(cells[0]), static_cast<int>(cells[1])},
          terrain.datum,
          generate(static_cast<int>(cells[0]), static_cast<int>(cells[1]), [&](int x, int y) {
            const auto at = [&](int cell, int axis) {
              return static_cast<float>((cell + 0.5) * side / cell_size[axis] - 0.5);
            };
            return to_level(between_cells(ground, at(x, 0), at(y, 1)));
          })};
}

}  // namespace

Terrain read_terrain(TerrainSettings& settings, std::vector<std::string>& notes) {
  const std::string file = settings.path->file.string();
  RawLayout layout = settings.raw.value_or(RawSettings());
  if (settings.unity && !layout.first_row) layout.first_row = FirstRow::south;
  Raster raster = read_raster(file, layout);
  if (settings.nodata_value) raster.nodata = *settings.nodata_value / raster.full_scale.value_or(1);
  const TerrainFrame frame = frame_terrain(settings, raster);
  const int width = raster.values.width();
  const int height = raster.values.height();
  Terrain terrain{{frame.origin, frame.cell_size[0], width, height}, 0, {}};

  using Span = std::pair<double, double>;
  const auto in_row = [&](int y) {
    Span span{1e300, -1e300};
    for (int x = 0; x < width; ++x) {
      const double value = raster.values(x, y);
      if (raster.is_nodata(value)) continue;
      if (const double elevation = stretch(frame.elevations, value); !(std::abs(elevation) <= highest)) {
        fail_input(
            "{}: the value in row {}, column {} is {}, which makes {:.6g} m, and that is not a finite elevation within "
            "{:.0f} m of 0. Mend it or its scale, or declare it as nodata",
            file, height - y, x + 1, value, elevation, highest);
      }
      span = {std::min(span.first, value), std::max(span.second, value)};
    }
    return span;
  };
  const auto [low, high] = reduce_in_order(height, Span{1e300, -1e300}, in_row, [](Span a, Span b) {
    return Span{std::min(a.first, b.first), std::max(a.second, b.second)};
  });
  if (low > high) fail_input("{}: every cell is nodata", file);
  if ((settings.height_range || settings.unity) && (low < -0.5 || high > 1.5)) {
    fail_key(settings.unity ? "terrain.unity" : "terrain.height_range",
             "it scales values from 0 to 1, and {} holds {:g} to {:g}; remove it if those are metres", file, low, high);
  }
  if (!settings.height_range && (low == -9999 || low <= -32767)) {
    fail_key("terrain.nodata_value",
             "{} holds {}, the usual mark of missing data, and does not declare it; give it here", file, low);
  }
  if (frame.elevations == std::array{0.0, 1.0} && !settings.height_range && !settings.height_scale &&
      !raster.cell_size && low >= 0 && high <= 1) {
    notes.push_back(
        fmt::format("the heights in {} lie between 0 and 1, and are taken as metres; if they are normalised, give "
                    "terrain.height_range",
                    settings.path->shown));
  }

  terrain.datum = stretch(frame.elevations, low);
  terrain.ground = generate(width, height, [&, datum = terrain.datum](int x, int y) {
    const double value = raster.values(x, y);
    return raster.is_nodata(value) ? wall_bed : to_level(stretch(frame.elevations, value) - datum);
  });
  return frame.cell_size[0] == frame.cell_size[1] ? std::move(terrain)
                                                  : squared(std::move(terrain), frame.cell_size, file);
}

std::optional<double> Terrain::at(Point point) const {
  if (ground.empty() || !place.contains(point)) return std::nullopt;
  const auto [x, y] = place.to_cells(point);
  const float level = between_cells(ground, static_cast<float>(x), static_cast<float>(y));
  return is_wall(level) ? std::nullopt : std::optional(datum + level);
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
  const Point cell = raster.cell_size.value_or(Point{terrain.cell_size * terrain.width / raster.values.width(),
                                                     terrain.cell_size * terrain.height / raster.values.height()});
  for_each_cell(grid.width, grid.height, [&](int x, int y) {
    if (is_wall(bed(x, y))) return;
    const auto [east, north] = grid.centre(x, y);
    const double column = (east - origin[0]) / cell[0];
    const double row = (north - origin[1]) / cell[1];
    if (column < -1 || row < -1 || column > raster.values.width() + 1 || row > raster.values.height() + 1) {
      fail_input("{} does not cover the terrain at [{:.1f}, {:.1f}]; check its corner and cell size", file, east,
                 north);
    }
    const double stored = raster.values.clamped(static_cast<int>(column), static_cast<int>(row));
    const double n = stretch(map.range, stored);
    if (raster.is_nodata(stored) || !(n >= 0 && n <= 1)) {
      fail_input("{} holds {} at [{:.1f}, {:.1f}], where the terrain has ground; Manning's n is from 0 to 1", file, n,
                 east, north);
    }
    roughness(x, y) = static_cast<float>(n);
  });
}

void require_grid_fits(double width, double height, double cell_size, double bytes_per_cell, const std::string& key) {
  const std::string what = fmt::format("{} m makes a grid of {} × {} cells", cell_size, width, height);
  if (!(std::min(width, height) >= 1)) fail_key(key, "{}; use a smaller size", what);
  under_key(key, [&] {
    require_memory(width * height * bytes_per_cell, what + ", which", "use a larger size, or crop with region");
  });
  if (std::max(width, height) > longest_side || width * height > 1e9) {
    fail_key(key, "{}, and the limits are {} a side and 10⁹ in all; use a larger size, or crop with region", what,
             longest_side);
  }
}

}  // namespace riffle
