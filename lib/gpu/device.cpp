#include "gpu/device.hpp"

#include <map>

#include "core/embedded.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "gpu/memory.hpp"
#include "gpu/pipeline.hpp"

namespace riffle::gpu {
namespace {

constexpr std::size_t staging_bytes = std::size_t{16} << 20U;

// A submission is kept short, since a desktop's watchdog resets a GPU that stays busy for seconds.
constexpr double most_threads_queued = 5e8;
constexpr int most_commands_queued = 1024;

}  // namespace

/// The command buffer being recorded, and all that its commands use.
class Device::Queue {
 public:
  explicit Queue(const DeviceChoice& choice) : vk(choice), staging(vk, staging_bytes, true) {
    auto pool = tagged<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
    pool.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
    pool.queueFamilyIndex = vk.queue_family;
    checked(vk.CreateCommandPool(vk.device, &pool, nullptr, &pool_), "make a command pool");
    auto request = tagged<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
    request.commandPool = pool_;
    request.commandBufferCount = 1;
    checked(vk.AllocateCommandBuffers(vk.device, &request, &commands_), "make a command buffer");
  }
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue() {
    vk.DeviceWaitIdle(vk.device);
    vk.DestroyCommandPool(vk.device, pool_, nullptr);
  }

  /// Records one command that works on `buffers` with this many threads, and a barrier after it.
  template <class Command>
  void record(const std::vector<Buffer>& buffers, double threads, const Command& command) {
    if (queued_++ == 0) {
      const auto begin = tagged<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
      checked(vk.BeginCommandBuffer(commands_, &begin), "record commands");
    }
    in_use_.insert(in_use_.end(), buffers.begin(), buffers.end());
    command(commands_);
    constexpr VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vk.CmdPipelineBarrier(commands_, stages, stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr, 0,
                          nullptr);
    threads_ += threads;
    if (threads_ > most_threads_queued || queued_ >= most_commands_queued) finish();
  }

  void finish() {
    if (queued_ == 0) return;
    queued_ = 0;
    threads_ = 0;
    auto submission = tagged<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
    submission.commandBufferCount = 1;
    submission.pCommandBuffers = &commands_;
    checked(vk.EndCommandBuffer(commands_), "record commands");
    vk.require_valid();
    checked(vk.QueueSubmit(vk.queue, 1, &submission, VK_NULL_HANDLE), "take its work");
    checked(vk.QueueWaitIdle(vk.queue), "finish its work");
    in_use_.clear();
    vk.require_valid();
  }

  /// Allocating is slow, and frames ask for the same sizes again, so an idle buffer of the right size is reused.
  /// Other idle ones are freed once they add up.
  Buffer obtain(std::size_t bytes) {
    constexpr std::size_t most_idle_bytes = std::size_t{256} << 20U;
    std::size_t idle_bytes = 0;
    for (const Buffer& buffer : buffers_) {
      if (buffer.use_count() > 1) continue;
      if (buffer->bytes == bytes) return buffer;
      idle_bytes += buffer->bytes + (1U << 20U);
    }
    if (idle_bytes > most_idle_bytes)
      std::erase_if(buffers_, [](const Buffer& buffer) { return buffer.use_count() == 1; });
    return buffers_.emplace_back(std::make_shared<Allocation>(vk, bytes, false));
  }

  const Pipeline& pipeline(std::string_view pass, std::size_t buffers, Extent group) {
    std::unique_ptr<Pipeline>& built = pipelines_[{std::string(pass), buffers, group.height}];
    if (!built) built = std::make_unique<Pipeline>(vk, spirv_of(pass), buffers, group);
    return *built;
  }

  Vulkan vk;
  Allocation staging;
  std::map<std::string, std::string, std::less<>> added_passes;

 private:
  [[nodiscard]] std::string_view spirv_of(std::string_view pass) const {
    if (const auto added = added_passes.find(pass); added != added_passes.end()) return added->second;
    const std::span passes = embedded_passes();
    const auto found = std::ranges::find(passes, pass, &EmbeddedFile::name);
    if (found == passes.end()) throw std::logic_error(fmt::format("there is no pass called {}", pass));
    return found->bytes;
  }

  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  int queued_ = 0;
  double threads_ = 0;
  std::vector<Buffer> buffers_;
  std::vector<Buffer> in_use_;
  std::map<std::tuple<std::string, std::size_t, int>, std::unique_ptr<Pipeline>> pipelines_;
};

Device::Device(const DeviceChoice& choice) : queue_(std::make_unique<Queue>(choice)) {}

Device::~Device() = default;

DeviceInfo Device::info() const {
  return {queue_->vk.properties.deviceName, queue_->vk.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU};
}

Buffer Device::allocate(std::size_t bytes) {
  if (const double most = queue_->vk.properties.limits.maxStorageBufferRange; static_cast<double>(bytes) > most) {
    fail_environment("this work needs a GPU buffer of {}, and {} allows {}; use the CPU, or a smaller grid",
                     readable_size(static_cast<double>(bytes)), info().name, readable_size(most));
  }
  Buffer buffer = queue_->obtain(std::max<std::size_t>((bytes + 3) / 4 * 4, 256));
  clear(buffer);
  return buffer;
}

void Device::clear(const Buffer& buffer) {
  queue_->record({buffer}, static_cast<double>(buffer->bytes) / 16, [&](VkCommandBuffer commands) {
    queue_->vk.CmdFillBuffer(commands, buffer->buffer, 0, VK_WHOLE_SIZE, 0);
  });
}

void Device::write(const Buffer& buffer, std::size_t offset, const void* data, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += staging_bytes) {
    const VkBufferCopy part{0, offset + done, std::min(staging_bytes, bytes - done)};
    std::memcpy(queue_->staging.mapped, static_cast<const char*>(data) + done, part.size);
    queue_->record({buffer}, 0, [&](VkCommandBuffer commands) {
      queue_->vk.CmdCopyBuffer(commands, queue_->staging.buffer, buffer->buffer, 1, &part);
    });
    queue_->finish();
  }
}

void Device::read(const Buffer& buffer, std::size_t offset, void* data, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += staging_bytes) {
    const VkBufferCopy part{offset + done, 0, std::min(staging_bytes, bytes - done)};
    queue_->record({buffer}, 0, [&](VkCommandBuffer commands) {
      queue_->vk.CmdCopyBuffer(commands, buffer->buffer, queue_->staging.buffer, 1, &part);
    });
    queue_->finish();
    std::memcpy(static_cast<char*>(data) + done, queue_->staging.mapped, part.size);
  }
}

void Device::add_pass(const std::string& name, std::string spirv) { queue_->added_passes[name] = std::move(spirv); }

void Device::dispatch(std::string_view pass, const std::vector<Buffer>& buffers, std::span<const std::byte> constants,
                      Extent threads) {
  const Extent group = threads.height == 1 ? Extent{256, 1} : Extent{64, 4};
  const std::uint32_t across = divide_up(threads.width, group.width);
  const std::uint32_t up = divide_up(threads.height, group.height);
  const std::uint32_t* most = queue_->vk.properties.limits.maxComputeWorkGroupCount;
  if (across > most[0] || up > most[1]) {
    fail_environment(
        "this work needs {} × {} groups of GPU threads, and {} runs {} × {}; use the CPU, or a smaller job", across, up,
        info().name, most[0], most[1]);
  }
  const Pipeline& pipeline = queue_->pipeline(pass, buffers.size(), group);
  queue_->record(buffers, 1.0 * threads.width * threads.height, [&](VkCommandBuffer commands) {
    pipeline.bind(commands, buffers, constants);
    queue_->vk.CmdDispatch(commands, across, up, 1);
  });
}

Buffer Device::upload_image(std::span<const Plane> image) {
  std::vector<float> packed;
  packed.reserve(image.size() * image[0].width() * image[0].height());
  for (const Plane& plane : image) {
    for (int y = 0; y < plane.height(); ++y) packed.insert(packed.end(), plane.row(y), plane.row(y) + plane.width());
  }
  return upload(packed);
}

Image Device::download_image(const Buffer& buffer, int width, int height, int channels) {
  const std::vector<float> packed = download<float>(buffer, std::size_t{1} * width * height * channels);
  Image image = make_image(width, height, channels);
  const float* from = packed.data();
  for (Plane& plane : image) {
    for (int y = 0; y < height; ++y, from += width) std::copy_n(from, width, plane.row(y));
  }
  return image;
}

}  // namespace riffle::gpu
