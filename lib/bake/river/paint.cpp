#include "bake/river/paint.hpp"

#include "bake/pictures.hpp"
#include "core/fail.hpp"
#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "river/river_waves.hpp"

namespace riffle {
namespace {

constexpr int channels_of(PaintedMap map) {
  return map == PaintedMap::amplitude                               ? river::octave_count
         : map == PaintedMap::flow || map == PaintedMap::modulation ? 2
                                                                    : 1;
}

bool is_grey(const Image& planes) {
  for (int y = 0; planes.size() >= 3 && y < planes[0].height(); ++y) {
    const std::span<const float> red(planes[0].row(y), planes[0].width());
    if (!std::equal(red.begin(), red.end(), planes[1].row(y)) || !std::equal(red.begin(), red.end(), planes[2].row(y)))
      return false;
  }
  return true;
}

/// Takes the planes that hold values out of `picture`, and leaves its alpha there if that is coverage.
Image take_values(RawPicture& picture, const PaintLayer& layer) {
  Image& planes = picture.planes;
  const std::size_t wanted = layer.channel ? 1 : channels_of(layer.map);
  const bool is_vector = layer.map == PaintedMap::flow && layer.mode != PaintMode::scale && !layer.channel;
  // Two channels are the two of such a map, as a bake writes them, or else grey and alpha.
  const bool is_one = wanted == 1 || (planes.size() == 2 ? wanted != 2 || layer.mode == PaintMode::scale
                                                         : !is_vector && is_grey(planes));
  const std::size_t count = is_one ? 1 : std::min(wanted, planes.size());
  if (is_vector && count < 2)
    fail_input("{} is grey, and a flow needs red for east and green for north; a grey image can only scale it",
               layer.path.file.string());
  Image values(std::make_move_iterator(planes.begin()),
               std::make_move_iterator(planes.begin() + static_cast<std::ptrdiff_t>(count)));
  planes.erase(planes.begin(), planes.end() - (planes.size() % 2 == 0 && planes.size() > count ? 1 : 0));
  return values;
}

/// From a stored value to the map's unit.
std::function<float(float)> decoder(const PaintLayer& layer, std::optional<double> top_code, double datum) {
  const bool has_unit =
      layer.mode != PaintMode::scale && (layer.map == PaintedMap::flow || layer.map == PaintedMap::height);
  if (has_unit && top_code && !layer.range) {
    fail_input("{} holds shades; give range, the values of black and white, such as {}", layer.path.file.string(),
               layer.map == PaintedMap::flow ? "[-2, 2] m/s" : "[0, 10] m");
  }
  const double low = layer.range ? (*layer.range)[0] : 0;
  const double high = layer.range ? (*layer.range)[1] : 1;
  if (top_code && low == -high) {
    // Mid grey is exactly 0, or a painted lake would drift.
    return [high, top = *top_code](float stored) {
      return static_cast<float>(std::max((std::round(stored * top) - (top + 1) / 2) / ((top - 1) / 2), -1.0) * high);
    };
  }
  const double base = layer.map == PaintedMap::height && layer.mode == PaintMode::replace ? datum : 0;
  return [=](float stored) { return static_cast<float>(low - base + stored * (high - low)); };
}

/// Water that was raised spreads over the ground that it now covers, as far as its height is known.
void move_shoreline(river::Sheet& sheet, const Plane& before, const Plane& bed) {
  std::vector<river::Cell> front;
  for (int y = 0; y < bed.height(); ++y) {
    for (int x = 0; x < bed.width(); ++x) {
      if (!sheet.is_wet(x, y) || sheet.height(x, y) == before(x, y)) continue;
      sheet.depth(x, y) = std::max(sheet.height(x, y) - bed(x, y), 0.0F);
      if (sheet.is_wet(x, y)) front.push_back({x, y});
    }
  }
  for (int ring = 0; ring < 4 * river::shore_reach; ++ring) {
    for (const river::Cell cell : std::exchange(front, {})) {
      for (const river::Side side : river::sides) {
        const auto [x, y] = cell + outward(side);
        if (!bed.contains(x, y) || sheet.is_wet(x, y) || sheet.height(x, y) <= std::max(before(x, y), bed(x, y)))
          continue;
        sheet.depth(x, y) = sheet.height(x, y) - bed(x, y);
        front.push_back({x, y});
      }
    }
  }
}

}  // namespace

void PaintLayer::describe(Fields& fields) {
  fields.add("map", map, "The map that it changes.").required();
  fields
      .add("path", path,
           "An image with north at the top. Its channels go to the map's in order, or grey to all; a spare alpha is "
           "how much it covers.")
      .required();
  fields.add("mode", mode, "What it does to the map. Scaling `height` scales the depth.");
  fields.add("channel", channel, "The one channel that it changes, from 0: an octave of `amplitude`, for one.")
      .within(0, 3);
  fields
      .add("range", range,
           "The values of black and white, or of 0 and 1. Between opposite ones, code 128 is exactly 0.")
      .within(-highest, highest);
  fields.add("green", green, "Where a flow's green points.");
  fields.add("region", region, "The west, south, east and north of the image. By default the bake's grid.")
      .unit("m")
      .within(-farthest, farthest);
  fields.demand(channel.value_or(0) < channels_of(map), "that map has no such channel");
  fields.demand(!region || ((*region)[0] < (*region)[2] && (*region)[1] < (*region)[3]),
                "region is [west, south, east, north], with west before east and south before north");
}

Paint::Paint(const std::vector<PaintLayer>& layers, const Placement& whole, double datum,
             std::vector<InputPath>& inputs) {
  for (const PaintLayer& layer : layers) {
    const std::string key = fmt::format("paint.{}", canvases_.size());
    RawPicture picture = under_key(key + ".path", [&] { return read_raw_picture(layer.path); });
    inputs.push_back(layer.path);
    Canvas& canvas = canvases_.emplace_back();
    canvas.layer = layer;
    canvas.region = layer.region.value_or(
        std::array{whole.origin[0], whole.origin[1], whole.far_corner()[0], whole.far_corner()[1]});
    canvas.values = under_key(key + ".path", [&] { return take_values(picture, layer); });
    const auto decode = under_key(key + ".range", [&] { return decoder(layer, picture.top_code, datum); });
    const int width = canvas.values[0].width();
    const int height = canvas.values[0].height();
    canvas.coverage = generate(
        width, height, [&](int x, int y) { return picture.planes.empty() ? 1 : saturate(picture.planes[0](x, y)); });
    for (std::size_t channel = 0; channel < canvas.values.size(); ++channel) {
      const bool is_north =
          layer.map == PaintedMap::flow && layer.mode != PaintMode::scale && layer.channel.value_or(channel) == 1;
      const float sign = is_north && layer.green == Towards::south ? -1 : 1;
      Plane& plane = canvas.values[channel];
      for_each_cell(width, height,
                    [&](int x, int y) { plane(x, y) = sign * decode(plane(x, y)) * canvas.coverage(x, y); });
    }
  }
}

bool Paint::has(PaintedMap map) const {
  return std::ranges::any_of(canvases_, [&](const Canvas& canvas) { return canvas.layer.map == map; });
}

/// Scaling is about `zero`, where there is one.
void Paint::lay(PaintedMap map, const Placement& place, std::span<Plane> planes, const Plane* zero) const {
  for (const Canvas& canvas : canvases_) {
    if (canvas.layer.map != map) continue;
    const Point corner{canvas.region[0], canvas.region[1]};
    const Point extent{canvas.region[2] - corner[0], canvas.region[3] - corner[1]};
    // An image finer than the map is averaged down first.
    const auto texels = [&](int axis, int own) {
      return static_cast<int>(std::clamp<double>(std::round(extent[axis] / place.cell_size), 1, own));
    };
    const int width = texels(0, canvas.coverage.width());
    const int height = texels(1, canvas.coverage.height());
    const Plane coverage = resize(canvas.coverage, width, height, Border::clamp);
    for (std::size_t channel = 0; channel < planes.size(); ++channel) {
      const bool is_single = canvas.values.size() == 1;
      if (canvas.layer.channel ? *canvas.layer.channel != static_cast<int>(channel)
                               : !is_single && channel >= canvas.values.size())
        continue;
      const Plane values = resize(canvas.values[is_single ? 0 : channel], width, height, Border::clamp);
      for_each_cell(place.width, place.height, [&](int x, int y) {
        const double across = (place.centre(x, y)[0] - corner[0]) / extent[0];
        const double up = (place.centre(x, y)[1] - corner[1]) / extent[1];
        if (std::min(across, up) < 0 || std::max(across, up) > 1) return;
        const Bilinear at(width, height, static_cast<float>(across * width - 0.5),
                          static_cast<float>(up * height - 0.5));
        float& value = planes[channel](x, y);
        const float base = zero == nullptr ? 0 : std::min((*zero)(x, y), value);
        const PaintMode mode = canvas.layer.mode;
        value += mode == PaintMode::add       ? at(values)
                 : mode == PaintMode::replace ? at(values) - at(coverage) * value
                                              : (at(values) - at(coverage)) * (value - base);
      });
    }
  }
}

void Paint::apply(PaintedMap map, const Placement& place, std::span<Plane> planes) const {
  if (!has(map)) return;
  lay(map, place, planes);
  for (Plane& plane : planes)
    for_each_cell(place.width, place.height, [&](int x, int y) { plane(x, y) = saturate(plane(x, y)); });
}

void Paint::apply(river::Sheet& sheet, const Plane& bed) const {
  if (has(PaintedMap::height)) {
    sheet.extend_under_banks();
    const Plane before = sheet.height.clone();
    lay(PaintedMap::height, sheet.place, {&sheet.height, 1}, &bed);
    move_shoreline(sheet, before, bed);
    if (range_of(sheet.depth).high <= 0)
      fail_key("paint", "the painted height lies under the ground everywhere; check its range");
  }
  lay(PaintedMap::flow, sheet.place, sheet.flow);
}

}  // namespace riffle
