#include "support/other_readers.hpp"

#include <fmt/core.h>

#include <bit>
#include <sstream>
#include <utility>

#include "formats/image_file.hpp"

namespace riffle::test {
namespace {

float from_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const auto size =
      static_cast<float>(std::ldexp((bits & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25));
  return (bits & 0x8000) != 0 ? -size : size;
}

Image read_ktx2(const Workspace& here, const std::string& file, int mip) {
  std::istringstream header(ktx2_header(here, file));
  std::string format;
  std::string word;
  std::array<int, 3> size{};
  char by = 0;
  header >> format >> word >> size[0] >> by >> size[1] >> by >> size[2] >> word >> word;
  REQUIRE_FALSE(format.starts_with("BC"));
  const int bytes = std::stoi(word.substr(5)) / 8;
  Image image = make_image(std::max(size[0] >> mip, 1), std::max(size[1] >> mip, 1) * std::max(size[2], 1),
                           std::ranges::count(word, ',') + 1);
  const std::string level = here.read(fmt::format("level{}.bin", mip));
  REQUIRE(level.size() == image.size() * bytes * image[0].width() * image[0].height());
  const char* next = level.data();
  for (int y = 0; y < image[0].height(); ++y) {
    for (int x = 0; x < image[0].width(); ++x) {
      for (Plane& plane : image) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, std::exchange(next, next + bytes), bytes);
        plane(x, y) = bytes == 1   ? static_cast<float>(bits) / 255
                      : bytes == 2 ? from_half(bits)
                                   : std::bit_cast<float>(bits);
      }
    }
  }
  return image;
}

}  // namespace

std::string ktx2_header(const Workspace& here, const std::string& file) {
  const std::string line =
      here.ok(fmt::format("node '{}' {}", (source_folder() / "tests/targets/read_ktx2.js").string(), file));
  return line.substr(0, line.size() - 1);
}

Image read_elsewhere(const Workspace& here, const std::string& file, int mip) {
  if (file.ends_with(".ktx2")) return read_ktx2(here, file, mip);
  here.ok(
      fmt::format("oiiotool --no-autopremult {} --selectmip {} --eraseattrib '.*' -d float -o seen.exr", file, mip));
  const Texture seen = read_exr(here / "seen.exr");
  Image image = make_image(seen.width(), seen.height(), seen.channels());
  for (int channel = 0; channel < seen.channels(); ++channel) {
    for (int y = 0; y < seen.height(); ++y)
      std::memcpy(image[channel].row(y), seen.at(0, y, channel), seen.width() * sizeof(float));
  }
  return image;
}

}  // namespace riffle::test
