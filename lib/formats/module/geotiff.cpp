#include "formats/module/geotiff.hpp"

#include <geo_normalize.h>
#include <geotiffio.h>
#include <proj.h>
#include <xtiffio.h>

#include "core/fail.hpp"

namespace riffle {
namespace {

constexpr unsigned gdal_metadata = 42112;
constexpr unsigned gdal_nodata = 42113;

/// Only some versions of libtiff know GDAL's tags; the others give them with a count.
std::string text_tag(TIFF* tiff, unsigned tag) {
  const TIFFField* field = TIFFFindField(tiff, tag, TIFF_ANY);
  if (field == nullptr || TIFFFieldDataType(field) != TIFF_ASCII) return {};
  std::uint32_t count = 0;
  const char* text = nullptr;
  if (TIFFFieldPassCount(field) == 0) return TIFFGetField(tiff, tag, &text) != 0 ? text : "";
  return TIFFGetField(tiff, tag, &count, &text) != 0 ? std::string(text, strnlen(text, count)) : "";
}

/// The content of GDAL's `<Item … role="scale">` and the like.
std::optional<std::string> band_item(const std::string& xml, std::string_view role) {
  const std::string opening = fmt::format("role=\"{}\">", role);
  const std::size_t at = xml.find(opening);
  if (at == std::string::npos) return std::nullopt;
  const std::size_t first = at + opening.size();
  return xml.substr(first, xml.find('<', first) - first);
}

void read_values_tags(TIFF* tiff, Raster& raster) {
  if (const std::string nodata = text_tag(tiff, gdal_nodata); !nodata.empty())
    raster.nodata = std::strtod(nodata.c_str(), nullptr) / raster.full_scale.value_or(1);
  const std::string xml = text_tag(tiff, gdal_metadata);
  const auto scale = band_item(xml, "scale");
  const auto offset = band_item(xml, "offset");
  if (scale || offset) {
    raster.to_metres = {std::strtod(scale.value_or("1").c_str(), nullptr),
                        std::strtod(offset.value_or("0").c_str(), nullptr)};
  }
}

/// In metres, where the file says.
std::optional<double> vertical_unit(TIFF* tiff, GTIF* keys) {
  unsigned short code = 0;
  double metres = 0;
  if (GTIFKeyGetSHORT(keys, VerticalUnitsGeoKey, &code, 0, 1) == 1 && GTIFGetUOMLengthInfo(code, nullptr, &metres) != 0)
    return metres;
  if (GTIFKeyGetSHORT(keys, VerticalCSTypeGeoKey, &code, 0, 1) == 1 && code != KvUserDefined) {
    using Object = std::unique_ptr<PJ, PJ* (*)(PJ*)>;
    const Object datum(
        proj_create_from_database(nullptr, "EPSG", std::to_string(code).c_str(), PJ_CATEGORY_CRS, 0, nullptr),
        proj_destroy);
    const Object axes(datum ? proj_crs_get_coordinate_system(nullptr, datum.get()) : nullptr, proj_destroy);
    if (axes && proj_cs_get_axis_count(nullptr, axes.get()) == 1 &&
        proj_cs_get_axis_info(nullptr, axes.get(), 0, nullptr, nullptr, nullptr, &metres, nullptr, nullptr, nullptr) !=
            0)
      return metres;
  }
  const std::string name = band_item(text_tag(tiff, gdal_metadata), "unittype").value_or("");
  if (name == "US survey foot") return 1200.0 / 3937;
  if (name == "ft" || name == "foot" || name == "feet") return 0.3048;
  if (name == "m" || name.starts_with("met")) return 1;
  return std::nullopt;
}

void read_placement(TIFF* tiff, GTIF* keys, Raster& raster) {
  const auto world = [&](double column, double row) {
    return GTIFImageToPCS(keys, &column, &row) != 0 ? std::optional(Point{column, row}) : std::nullopt;
  };
  unsigned short type = RasterPixelIsArea;
  GTIFKeyGetSHORT(keys, GTRasterTypeGeoKey, &type, 0, 1);
  const double edge = type == RasterPixelIsPoint ? -0.5 : 0;
  const double width = raster.values.width();
  const double height = raster.values.height();
  const auto first = world(edge, edge);
  const auto along_row = world(edge + width, edge);
  const auto down_column = world(edge, edge + height);
  if (!first || !along_row || !down_column) return;

  GTIFDefn system{};
  const bool has_system = GTIFGetDefn(keys, &system) != 0;
  const double unit = has_system && system.UOMLengthInMeters > 0 ? system.UOMLengthInMeters : 1;
  const Point cell{((*along_row)[0] - (*first)[0]) / width * unit, ((*first)[1] - (*down_column)[1]) / height * unit};
  if (has_system && system.Model == ModelTypeGeographic) {
    raster.unplaced = "is in degrees of longitude and latitude";
  } else if (has_system && system.PCS == 3857) {
    raster.unplaced = "is in Web Mercator, whose metres are not the ground's";
  } else if ((*along_row)[1] != (*first)[1] || (*down_column)[0] != (*first)[0] || !(cell[0] > 0) || !(cell[1] > 0)) {
    raster.unplaced = "is rotated or flipped, and not north up";
  } else {
    raster.cell_size = cell;
    raster.origin = {(*first)[0] * unit, (*down_column)[1] * unit};
    if (unit != 1) raster.remarks.push_back(fmt::format("positions are converted from units of {:g} m", unit));
  }

  const std::optional<double> vertical = vertical_unit(tiff, keys);
  raster.has_doubtful_unit = !vertical && unit != 1 && raster.unplaced.empty();
  if (vertical && *vertical != 1) {
    const auto [scale, offset] = raster.to_metres.value_or(Point{1, 0});
    raster.to_metres = {scale * *vertical, offset * *vertical};
  }
}

}  // namespace

void read_geotiff_tags(const std::filesystem::path& path, Raster& raster) {
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(XTIFFOpen(path.c_str(), "r"), XTIFFClose);
  const std::unique_ptr<GTIF, void (*)(GTIF*)> keys(tiff ? GTIFNew(tiff.get()) : nullptr, GTIFFree);
  if (!keys) fail_input("{}: its GeoTIFF tags are damaged", path.string());
  read_values_tags(tiff.get(), raster);
  read_placement(tiff.get(), keys.get(), raster);
}

}  // namespace riffle
