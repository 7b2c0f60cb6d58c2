#include "formats/animation.hpp"

#include <webp/encode.h>
#include <webp/mux.h>

#include "core/fail.hpp"

namespace riffle {

std::string encode_animation_frame(const Texture& picture) {
  std::vector<std::uint8_t> rgb;
  rgb.reserve(picture.bytes().size());
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      for (int channel = 0; channel < 3; ++channel) rgb.push_back(*picture.at(x, y, channel));
    }
  }
  WebPConfig config;
  WebPPicture frame;
  WebPMemoryWriter writer;
  WebPMemoryWriterInit(&writer);
  bool encoded = WebPConfigPreset(&config, WEBP_PRESET_PHOTO, 72) != 0 && WebPPictureInit(&frame) != 0;
  if (encoded) {
    config.method = 0;
    frame.width = picture.width();
    frame.height = picture.height();
    frame.writer = WebPMemoryWrite;
    frame.custom_ptr = &writer;
    encoded = WebPPictureImportRGB(&frame, rgb.data(), 3 * picture.width()) != 0 && WebPEncode(&config, &frame) != 0;
    WebPPictureFree(&frame);
  }
  std::string bytes(writer.mem, writer.mem + writer.size);
  WebPMemoryWriterClear(&writer);
  if (!encoded) fail_environment("the WebP encoder failed on a preview frame");
  return bytes;
}

std::string join_animation(const std::vector<std::string>& frames, double seconds) {
  const std::unique_ptr<WebPMux, void (*)(WebPMux*)> mux(WebPMuxNew(), WebPMuxDelete);
  const auto start_of = [&](std::size_t frame) {
    return static_cast<int>(
        std::lround(1000 * seconds * static_cast<double>(frame) / static_cast<double>(frames.size())));
  };
  const auto checked = [](WebPMuxError error) {
    if (error != WEBP_MUX_OK)
      fail_environment("the WebP animation could not be assembled (error {})", static_cast<int>(error));
  };
  for (std::size_t index = 0; index < frames.size(); ++index) {
    WebPMuxFrameInfo frame{};
    frame.bitstream = {reinterpret_cast<const std::uint8_t*>(frames[index].data()), frames[index].size()};
    frame.duration = start_of(index + 1) - start_of(index);
    frame.id = WEBP_CHUNK_ANMF;
    frame.blend_method = WEBP_MUX_NO_BLEND;
    checked(WebPMuxPushFrame(mux.get(), &frame, 0));
  }
  const WebPMuxAnimParams forever{0xff000000, 0};
  checked(WebPMuxSetAnimationParams(mux.get(), &forever));
  WebPData data{};
  checked(WebPMuxAssemble(mux.get(), &data));
  std::string bytes(data.bytes, data.bytes + data.size);
  WebPDataClear(&data);
  return bytes;
}

}  // namespace riffle
