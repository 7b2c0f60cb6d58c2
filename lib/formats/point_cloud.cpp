#include "formats/point_cloud.hpp"

#include <fmt/core.h>

namespace riffle {

std::string encode_ply(std::span<const std::string_view> properties, std::string_view records) {
  std::string file = fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n",
                                 records.size() / (sizeof(float) * properties.size()));
  for (const std::string_view name : properties) file += fmt::format("property float {}\n", name);
  return file.append("end_header\n").append(records);
}

}  // namespace riffle
