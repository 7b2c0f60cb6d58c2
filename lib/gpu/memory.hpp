#pragma once

#include "gpu/vulkan.hpp"

namespace riffle::gpu {

/// One buffer with memory of its own: on the device, or mapped on the host for transfers.
struct Allocation {
  Allocation(const Vulkan& owner, std::size_t size, bool on_host);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation() { release(); }

  const Vulkan& vk;
  std::size_t bytes;
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  void* mapped = nullptr;

 private:
  void release() const;
};

}  // namespace riffle::gpu
