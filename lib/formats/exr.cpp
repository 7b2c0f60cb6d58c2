// OpenEXR writes the container. The ZIP chunks are packed here with libdeflate, in parallel: that gives ZIP's size
// at about the speed of RLE, and the same bytes whichever zlib OpenEXR was built on.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <libdeflate.h>
#include <openexr.h>

#include <numeric>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "formats/image_file.hpp"

namespace riffle {
namespace {

constexpr int chunk_rows = 16;  // fixed by the ZIP codec

const char* channel_name(int channel, int channels) {
  return channels == 1 ? "Y" : std::array{"R", "G", "B", "A"}[channel];
}

/// ZIP's filter: even bytes, then odd bytes, each as its difference from the one before, plus 128.
void predict(const char* __restrict from, std::size_t pairs, char* __restrict even, char* __restrict odd) {
  for (std::size_t at = 1; at < pairs; ++at) {
    even[at] = static_cast<char>(from[2 * at] - from[2 * at - 2] + 128);
    odd[at] = static_cast<char>(from[2 * at + 1] - from[2 * at - 1] + 128);
  }
  even[0] = from[0];
  odd[0] = static_cast<char>(from[1] - from[2 * pairs - 2] + 128);
}

/// A file orders channels by name, and R, G, B, A backwards is alphabetical.
std::string_view gather_chunk(const Texture& texture, int index) {
  thread_local std::string raw;
  raw.clear();
  for (int y = index * chunk_rows; y < std::min((index + 1) * chunk_rows, texture.height()); ++y) {
    for (int channel = texture.channels(); channel-- > 0;) {
      raw.append(texture.at(0, y, channel), texture.row_bytes() / texture.channels());
    }
  }
  return raw;
}

std::string_view filter_chunk(std::string_view raw) {
  thread_local std::string filtered;
  filtered.resize(raw.size());
  predict(raw.data(), raw.size() / 2, filtered.data(), filtered.data() + raw.size() / 2);
  return filtered;
}

std::string_view deflate(std::string_view plain) {
  thread_local const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  thread_local std::string packed;
  packed.resize(std::max(packed.size(), libdeflate_deflate_compress_bound(compressor.get(), plain.size())));
  return {packed.data(),
          libdeflate_deflate_compress(compressor.get(), plain.data(), plain.size(), packed.data(), packed.size())};
}

/// The low bytes of waves are noise: deflating them takes over half the time, and saves 3%. One chunk stands for all.
bool has_noisy_low_bytes(const Texture& texture) {
  const std::string_view filtered = filter_chunk(gather_chunk(texture, texture.height() / chunk_rows / 2));
  return deflate(filtered.substr(0, filtered.size() / 2)).size() > filtered.size() / 2 * 15 / 16;
}

/// A zlib stream, whose first half may be in stored blocks.
std::string pack_chunk(const Texture& texture, int index, bool is_noisy) {
  const std::string_view raw = gather_chunk(texture, index);
  const std::string_view filtered = filter_chunk(raw);
  std::string_view stored = filtered.substr(0, is_noisy ? filtered.size() / 2 : 0);
  // This chunk may be unlike the sample: dry land repeats its bytes.
  unsigned repeats = 0;
  for (const char byte : stored) repeats += byte == '\x80' ? 1 : 0;
  if (repeats > stored.size() / 12) stored = {};
  const std::string_view deflated = deflate(filtered.substr(stored.size()));

  std::string packed = "\x78\x01";
  packed.reserve(stored.size() + deflated.size() + 128);
  while (!stored.empty()) {
    const auto size = static_cast<std::uint16_t>(std::min<std::size_t>(stored.size(), 65535));
    packed += {0, static_cast<char>(size), static_cast<char>(size >> 8), static_cast<char>(~size),
               static_cast<char>(~size >> 8)};
    packed += stored.substr(0, size);
    stored.remove_prefix(size);
  }
  packed += deflated;
  const std::uint32_t checksum = libdeflate_adler32(1, filtered.data(), filtered.size());
  for (const int shift : {24, 16, 8, 0}) packed += static_cast<char>(checksum >> shift);
  if (packed.size() >= raw.size()) packed = raw;
  return packed;
}

}  // namespace

void write_exr(const std::filesystem::path& path, const Texture& texture) {
  std::vector<std::string> chunks(divide_up(texture.height(), chunk_rows));
  const bool is_noisy = chunks.size() > 2 && has_noisy_low_bytes(texture);
  parallel_for(static_cast<int>(chunks.size()),
               [&](int index) { chunks[index] = pack_chunk(texture, index, is_noisy); });

  // OpenEXR would make some sixty system calls for a small file, so it writes to memory.
  std::string bytes;
  bytes.reserve(std::transform_reduce(chunks.begin(), chunks.end(), std::size_t{4096}, std::plus(),
                                      [](const std::string& chunk) { return chunk.size() + 16; }));
  exr_context_t file = nullptr;
  const auto checked = [&](exr_result_t result) {
    if (result == EXR_ERR_SUCCESS) return;
    exr_finish(&file);
    fail_environment("{}: cannot be written: {}", path.string(), exr_get_default_error_message(result));
  };
  exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
  options.error_handler_fn = [](exr_const_context_t /*file*/, exr_result_t /*code*/, const char* /*message*/) {};
  options.user_data = &bytes;
  options.write_fn = [](exr_const_context_t /*file*/, void* to, const void* from, std::uint64_t size,
                        std::uint64_t offset, exr_stream_error_func_ptr_t /*fail*/) {
    std::string& all = *static_cast<std::string*>(to);
    all.resize(std::max(all.size(), offset));
    all.replace(offset, size, static_cast<const char*>(from), size);
    return static_cast<std::int64_t>(size);
  };
  int part = 0;
  checked(exr_start_write(&file, path.c_str(), EXR_WRITE_FILE_DIRECTLY, &options));
  checked(exr_add_part(file, nullptr, EXR_STORAGE_SCANLINE, &part));
  checked(exr_initialize_required_attr_simple(file, part, texture.width(), texture.height(), EXR_COMPRESSION_ZIP));
  for (int channel = 0; channel < texture.channels(); ++channel) {
    checked(exr_add_channel(file, part, channel_name(channel, texture.channels()),
                            texture.sample() == Sample::half ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                            EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
  }
  checked(exr_write_header(file));
  for (std::size_t index = 0; index < chunks.size(); ++index) {
    checked(exr_write_scanline_chunk(file, part, static_cast<int>(index) * chunk_rows, chunks[index].data(),
                                     chunks[index].size()));
  }
  checked(exr_finish(&file));
  write_file(path, bytes);
}

Texture read_exr(const std::filesystem::path& path) {
  try {
    Imf::InputFile file(path.c_str(), 0);
    const Imath::Box2i window = file.header().dataWindow();
    const Imf::ChannelList& list = file.header().channels();
    int channels = 0;
    for (auto channel = list.begin(); channel != list.end(); ++channel) ++channels;
    const bool is_half = channels > 0 && list.begin().channel().type == Imf::HALF;
    Texture texture = allocate_texture(window.size().x + 1.0, window.size().y + 1.0, channels,
                                       is_half ? Sample::half : Sample::float32, path.string());
    Imf::FrameBuffer buffer;
    for (int channel = 0; channel < channels; ++channel) {
      buffer.insert(channel_name(channel, channels),
                    Imf::Slice::Make(is_half ? Imf::HALF : Imf::FLOAT, texture.at(0, 0, channel), window,
                                     size_of(texture.sample()), texture.row_bytes()));
    }
    file.setFrameBuffer(buffer);
    file.readPixels(window.min.y, window.max.y);
    return texture;
  } catch (const Iex::BaseExc& error) {
    fail_input("{}: not a whole EXR image: {}", path.string(), error.what());
  }
}

}  // namespace riffle
