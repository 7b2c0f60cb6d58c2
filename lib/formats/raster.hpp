#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/grid.hpp"
#include "core/placement.hpp"

namespace riffle {

/// A user's single-channel map, with whatever its file says about it.
struct Raster {
  Grid<double> values;
  std::string format;
  /// For unsigned integer samples, their top code: `values` are then shares of it, with no unit.
  std::optional<double> full_scale;
  std::optional<double> nodata;
  std::optional<Point> cell_size;  // east and north
  std::optional<Point> origin;
  std::optional<std::array<double, 2>> to_metres;  // a factor and an offset for the stored numbers
  std::string unplaced;                            // why the file's own placement is of no use, as "is in degrees"
  bool has_doubtful_unit = false;                  // positions are in feet, and elevations do not say
  std::vector<std::string> remarks;                // what was assumed or converted

  [[nodiscard]] bool is_nodata(double value) const {
    // Files round their marker differently in the header and in the body.
    return nodata &&
           (std::isnan(*nodata) ? std::isnan(value) : static_cast<float>(value) == static_cast<float>(*nodata));
  }
};

enum class RawSample { uint8, uint16, int16, float32 };
constexpr std::array<std::string_view, 4> names(RawSample /*sample*/) {
  return {"uint8", "uint16", "int16", "float32"};
}

enum class ByteOrder { little, big };
constexpr std::array<std::string_view, 2> names(ByteOrder /*order*/) { return {"little", "big"}; }

enum class FirstRow { north, south };
constexpr std::array<std::string_view, 2> names(FirstRow /*row*/) { return {"north", "south"}; }

/// What a headerless file cannot say. Whatever is left open must be plain from its name, length and content.
struct RawLayout {
  std::optional<std::array<int, 2>> size;
  std::optional<RawSample> sample;
  std::optional<ByteOrder> byte_order;
  std::optional<FirstRow> first_row;
};

bool is_raw(const std::filesystem::path& path);

/// An ESRI ASCII grid or a headerless one by its name, or else any image that OpenImageIO reads.
Raster read_raster(const std::filesystem::path& path, const RawLayout& layout = {});

/// `name` opens any error message.
Raster parse_ascii_grid(std::string_view text, std::string_view name);
Raster parse_raw_grid(std::string_view bytes, const std::filesystem::path& name, RawLayout layout);

inline constexpr int longest_side = 32768;  // cells, of any map

/// Refuses a raster past the limits before anything is allocated for it.
void require_raster_fits(double width, double height, std::string_view name);

}  // namespace riffle
