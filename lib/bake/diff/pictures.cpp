#include "bake/diff/pictures.hpp"

#include <webp/decode.h>
#include <webp/mux.h>

#include "bake/swatch.hpp"
#include "core/fail.hpp"
#include "formats/image_file.hpp"

namespace riffle::differ {
namespace {

/// Pictures are compared as they are seen: averaged over `blur` pixels, since a glint or a codec moves single ones.
Part picture_part(const std::string& name, int width, int height, int frames, int blur,
                  const std::function<Image(int)>& read) {
  Part part{name, "1", {"red", "green", "blue"}, divide_up(width, blur), divide_up(height, blur), frames};
  part.open = [=, across = part.width, down = part.height] {
    return [=](int frame, double /*datum*/) {
      Image swatch = read(frame);
      for (Plane& plane : swatch) plane = resize(plane, across, down, Border::clamp);
      return swatch;
    };
  };
  part.reads_in_parallel = true;
  part.default_tolerance = [](Range /*values*/) { return 0.02; };
  return part;
}

}  // namespace

Part read_still(const std::filesystem::path& file) {
  const auto picture = std::make_shared<const Texture>(read_png(file));
  return picture_part(file.filename(), picture->width(), picture->height(), 1, 2,
                      [picture](int /*frame*/) { return swatch_of(*picture); });
}

Part read_animation(const std::filesystem::path& file, std::string_view bytes) {
  const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  const std::unique_ptr<WebPMux, void (*)(WebPMux*)> mux(WebPMuxCreate(&data, 0), WebPMuxDelete);
  int width = 0;
  int height = 0;
  int count = 0;
  if (!mux || WebPMuxGetCanvasSize(mux.get(), &width, &height) != WEBP_MUX_OK ||
      WebPMuxNumChunks(mux.get(), WEBP_CHUNK_ANMF, &count) != WEBP_MUX_OK || width * 1.0 * height > 1e8)
    fail_input("it is not a whole WebP file");
  const auto frames = std::make_shared<std::vector<std::vector<std::uint8_t>>>();
  for (int index = 1; index <= std::max(count, 1); ++index) {
    WebPMuxFrameInfo frame{};
    if (WebPMuxGetFrame(mux.get(), index, &frame) != WEBP_MUX_OK) fail_input("frame {} is damaged", index - 1);
    frames->emplace_back(frame.bitstream.bytes, frame.bitstream.bytes + frame.bitstream.size);
    WebPDataClear(&frame.bitstream);
  }
  return picture_part(file.filename(), width, height, static_cast<int>(frames->size()), 16, [=](int frame) {
    std::vector<std::uint8_t> rgb(std::size_t{3} * width * height);
    if (WebPDecodeRGBInto((*frames)[frame].data(), (*frames)[frame].size(), rgb.data(), rgb.size(), 3 * width) ==
        nullptr)
      fail_input("{}: frame {} is damaged", file.string(), frame);
    Image swatch = make_image(width, height, 3);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < 3 * width; ++x) swatch[x % 3](x / 3, height - 1 - y) = rgb[3 * width * y + x] / 255.0F;
    }
    return swatch;
  });
}

}  // namespace riffle::differ
