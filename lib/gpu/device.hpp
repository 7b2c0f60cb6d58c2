#pragma once

#include <memory>
#include <riffle/device.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "core/grid.hpp"

namespace riffle::gpu {

struct Allocation;

/// Memory on the device. It must not outlive that.
using Buffer = std::shared_ptr<Allocation>;

/// Threads across and up. A height of 1 runs as a list.
struct Extent {
  int width;
  int height = 1;
};

/// A Vulkan compute device. Commands queue up in order, each seeing the last one's writes, and run when a result is
/// read. It is for one thread at a time.
class Device {
 public:
  explicit Device(const DeviceChoice& choice);
  ~Device();

  [[nodiscard]] DeviceInfo info() const;

  /// Zeros. A size past the device's limit is refused.
  Buffer allocate(std::size_t bytes);
  void clear(const Buffer& buffer);
  void write(const Buffer& buffer, std::size_t offset, const void* data, std::size_t bytes);
  void read(const Buffer& buffer, std::size_t offset, void* data, std::size_t bytes);

  /// Runs the pass `lib/gpu/passes/<pass>.comp`, with `buffers` bound in order and up to 128 bytes of constants.
  template <class Constants>
  void run(std::string_view pass, const std::vector<Buffer>& buffers, const Constants& constants, Extent threads) {
    static_assert(sizeof(Constants) <= 128 && sizeof(Constants) % 4 == 0);
    dispatch(pass, buffers, std::as_bytes(std::span(&constants, 1)), threads);
  }

  /// Adds a pass that the build did not embed.
  void add_pass(const std::string& name, std::string spirv);

  template <class Item>
  Buffer upload(const std::vector<Item>& items) {
    Buffer buffer = allocate(items.size() * sizeof(Item));
    write(buffer, 0, items.data(), items.size() * sizeof(Item));
    return buffer;
  }

  template <class Item>
  std::vector<Item> download(const Buffer& buffer, std::size_t count) {
    std::vector<Item> items(count);
    read(buffer, 0, items.data(), count * sizeof(Item));
    return items;
  }

  // Images are packed as passes/pass.glsl says.
  Buffer allocate_image(int width, int height, int channels) {
    return allocate(sizeof(float) * width * height * channels);
  }
  Buffer upload_image(std::span<const Plane> image);
  Buffer upload_image(const Plane& plane) { return upload_image(std::span(&plane, 1)); }
  Image download_image(const Buffer& buffer, int width, int height, int channels);

 private:
  class Queue;

  void dispatch(std::string_view pass, const std::vector<Buffer>& buffers, std::span<const std::byte> constants,
                Extent threads);

  std::unique_ptr<Queue> queue_;
};

}  // namespace riffle::gpu
