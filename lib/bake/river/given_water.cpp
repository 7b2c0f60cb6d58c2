#include "bake/river/given_water.hpp"

#include "core/fail.hpp"
#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"
#include "core/vector.hpp"
#include "geometry/scan.hpp"
#include "river/conserve.hpp"

namespace riffle {
namespace {

using river::Sheet;

/// Whether the water within a few cells of the line `at`, on `axis`, mostly flows across it.
bool is_crossed(const Sheet& sheet, int axis, int at) {
  double across = 0;
  double all = 0;
  for (int line = at - 3; line <= at + 3; ++line) {
    for (int along = 0; along < (axis == 0 ? sheet.place.height : sheet.place.width); ++along) {
      const auto [x, y] = axis == 0 ? std::pair(line, along) : std::pair(along, line);
      if (!sheet.is_wet(x, y)) continue;
      across += sheet.depth(x, y) * sheet.flow[axis](x, y);
      all += sheet.depth(x, y) * length(Vec2{sheet.flow[0](x, y), sheet.flow[1](x, y)});
    }
  }
  return std::abs(across) > 0.6 * all;
}

/// Height and flow, from the topmost face over each cell.
Sheet rasterise_surface(const Mesh& mesh, const std::vector<Vec2>& flows, const Placement& place, double datum) {
  std::vector<Triple> points(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, points.begin(), river::to_grid(place, datum));
  Sheet sheet(place);
  Grid<std::size_t> topmost(place.width, place.height);
  scan_faces(mesh.faces, points, place.width, place.height, [&](int x, int y, double z, std::size_t face) {
    if (sheet.depth(x, y) > 0 && z < sheet.height(x, y)) return;
    sheet.depth(x, y) = 1;
    sheet.height(x, y) = static_cast<float>(z);
    topmost(x, y) = face;
  });
  for (int axis = 0; axis < 2; ++axis) {
    for (std::size_t at = 0; at < points.size(); ++at) points[at][2] = axis == 0 ? flows[at].x : flows[at].y;
    scan_faces(mesh.faces, points, place.width, place.height, [&](int x, int y, double value, std::size_t face) {
      if (topmost(x, y) == face) sheet.flow[axis](x, y) = static_cast<float>(value);
    });
  }
  return sheet;
}

/// From `depth` in mid-stream to nothing at the banks, though not towards the open ends.
void taper_depth(Sheet& sheet, float depth) {
  const auto [origin, cell_size, width, height] = sheet.place;
  const Plane shore = river::shore_distance(sheet.depth);
  Image is_end = image_of(
      generate(width, height, [&](int x, int y) { return sheet.roles(x, y) == river::Role::open ? 1.0F : 0.0F; }));
  extend(is_end,
         generate(width, height, [&](int x, int y) { return shore(x, y) > 0 && shore(x, y) < 0.6F ? 1.0F : 0.0F; }));
  const Plane from_bank = river::shore_distance(generate(
      width, height, [&](int x, int y) { return sheet.is_wet(x, y) || is_end[0](x, y) > 0.5F ? 1.0F : 0.0F; }));
  const auto run = static_cast<float>(std::clamp<double>(2 * depth / cell_size, 1, river::shore_reach));
  for_each_cell(width, height,
                [&](int x, int y) { sheet.depth(x, y) *= depth * (1 - square(1 - saturate(from_bank(x, y) / run))); });
}

}  // namespace

Sheet with_margins(const Sheet& sheet) {
  Bounds wet;
  for (int y = 0; y < sheet.place.height; ++y) {
    for (int x = 0; x < sheet.place.width; ++x) {
      if (sheet.is_wet(x, y)) wet.add(Triple{1.0 * x, 1.0 * y, 0});
    }
  }
  std::array<int, 2> first{};
  std::array<int, 2> size{};
  for (int axis = 0; axis < 2; ++axis) {
    const auto margin = [&](double line) {
      return is_crossed(sheet, axis, static_cast<int>(line)) ? 0 : river::shore_reach;
    };
    first[axis] = static_cast<int>(wet.low[axis]) - margin(wet.low[axis]);
    size[axis] = static_cast<int>(wet.high[axis]) + margin(wet.high[axis]) + 1 - first[axis];
  }
  Sheet framed({sheet.place.centre(first[0] - 0.5, first[1] - 0.5), sheet.place.cell_size, size[0], size[1]});
  const auto moved = [&](const Plane& plane) {
    return generate(size[0], size[1], [&](int x, int y) {
      return sheet.is_wet(x + first[0], y + first[1]) ? plane(x + first[0], y + first[1]) : 0;
    });
  };
  framed.depth = moved(sheet.depth);
  framed.height = moved(sheet.height);
  framed.flow = image_of(moved(sheet.flow[0]), moved(sheet.flow[1]));
  if (!sheet.churn.empty()) framed.churn = moved(sheet.churn);
  open_ends(framed);
  return framed;
}

Terrain make_bed(const GivenWater& water) {
  const Sheet& sheet = water.sheet;
  Image height = image_of(sheet.height.clone());
  extend(height, sheet.depth);
  const Plane shore = river::shore_distance(sheet.depth);
  const auto bank = static_cast<float>(0.25 * river::shore_reach * sheet.place.cell_size);
  return {sheet.place, water.datum, generate(sheet.place.width, sheet.place.height, [&](int x, int y) {
            const float ashore = -shore(x, y) / river::shore_reach;
            return height[0](x, y) + (sheet.is_wet(x, y) ? -sheet.depth(x, y) : bank * ashore * (1 - ashore / 2));
          })};
}

GivenWater read_base_mesh(const BaseMeshSettings& settings, std::optional<double> cell_size,
                          std::vector<InputPath>& inputs) {
  const std::string file = settings.path.file.string();
  Mesh mesh = read_input_mesh(settings.path, "", inputs);
  if (mesh.colours.empty())
    fail_input("{}: not every vertex has a colour; paint the flow, and export with vertex colours", file);
  std::ranges::transform(mesh.vertices, mesh.vertices.begin(), settings.pose.to_world());
  const Transform turn = Transform::rotation(2, settings.pose.rotation);
  std::vector<Vec2> flows;
  for (Triple colour : mesh.colours) {
    for (double& part : colour) {
      if (!(part >= 0 && part <= 1.001))
        fail_input("{}: a vertex colour holds {}; colours run from 0 to 1", file, part);
      if (settings.srgb) part = from_srgb(static_cast<float>(part));
    }
    const auto [east, north, up] = turn({colour[0] - 0.5, colour[1] - 0.5, 0});
    const Vec2 heading{static_cast<float>(east), static_cast<float>(north)};
    // Mid grey has no direction, whichever code is nearest to ½.
    flows.push_back(
        length(heading) < 0.01F ? Vec2{} : heading * static_cast<float>(settings.speed * colour[2] / length(heading)));
  }

  const Bounds bounds = bounds_of(mesh.vertices);
  const double cell = cell_size.value_or(
      std::max(std::exp2(std::ceil(std::log2(std::sqrt(bounds.size(0) * bounds.size(1)) / 512))), finest_cell));
  const Point corner{std::floor(bounds.low[0] / cell) * cell, std::floor(bounds.low[1] / cell) * cell};
  const Point cells{std::floor((bounds.high[0] - corner[0]) / cell) + 1,
                    std::floor((bounds.high[1] - corner[1]) / cell) + 1};
  require_grid_fits(cells[0], cells[1], cell, 130, "cell_size");
  const Sheet surface = rasterise_surface(
      mesh, flows, {corner, cell, static_cast<int>(cells[0]), static_cast<int>(cells[1])}, bounds.low[2]);
  if (range_of(surface.depth).high <= 0) fail_input("{}: seen from above it covers no cell; check base_mesh.up", file);
  GivenWater water{with_margins(surface), bounds.low[2]};
  taper_depth(water.sheet, static_cast<float>(settings.depth));
  return water;
}

}  // namespace riffle
