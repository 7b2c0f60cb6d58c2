#pragma once

#include "recipe/fields.hpp"
#include "river/water.hpp"

namespace riffle {

enum class PaintedMap { flow, height, amplitude, modulation, mask, foam };
constexpr std::array<std::string_view, 6> names(PaintedMap /*map*/) {
  return {"flow", "height", "amplitude", "modulation", "mask", "foam"};
}

enum class PaintMode { replace, scale, add };
constexpr std::array<std::string_view, 3> names(PaintMode /*mode*/) { return {"replace", "scale", "add"}; }

enum class Towards { north, south };
constexpr std::array<std::string_view, 2> names(Towards /*green*/) { return {"north", "south"}; }

struct PaintLayer {
  PaintedMap map = PaintedMap::flow;
  InputPath path;
  PaintMode mode = PaintMode::replace;
  std::optional<int> channel;
  std::optional<std::array<double, 2>> range;
  Towards green = Towards::north;
  std::optional<std::array<double, 4>> region;

  void describe(Fields& fields);
};

/// A recipe's painted images, read and ready to lay over the maps.
class Paint {
 public:
  Paint() = default;
  /// An image covers `whole`, unless its layer has a region. `datum` is what the maps' heights are above.
  Paint(const std::vector<PaintLayer>& layers, const Placement& whole, double datum, std::vector<InputPath>& inputs);

  [[nodiscard]] bool has(PaintedMap map) const;
  /// To a map whose values run from 0 to 1, and stay there.
  void apply(PaintedMap map, const Placement& place, std::span<Plane> planes) const;
  /// To the height, which moves the shoreline over `bed`, and then to the flow.
  void apply(river::Sheet& sheet, const Plane& bed) const;

 private:
  struct Canvas {
    PaintLayer layer;
    std::array<double, 4> region;
    Image values;  // times the coverage
    Plane coverage;
  };

  void lay(PaintedMap map, const Placement& place, std::span<Plane> planes, const Plane* zero = nullptr) const;

  std::vector<Canvas> canvases_;
};

}  // namespace riffle
