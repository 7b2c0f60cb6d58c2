#include "gpu/memory.hpp"

#include "core/fail.hpp"

namespace riffle::gpu {
namespace {

/// The first memory type that has all of `needed`, and if possible all of `wished`.
std::uint32_t memory_type(const Vulkan& vk, std::uint32_t allowed, VkMemoryPropertyFlags needed,
                          VkMemoryPropertyFlags wished) {
  for (const VkMemoryPropertyFlags flags : {needed | wished, needed}) {
    for (std::uint32_t type = 0; type < vk.memory.memoryTypeCount; ++type) {
      if ((allowed >> type) % 2 == 1 && (vk.memory.memoryTypes[type].propertyFlags & flags) == flags) return type;
    }
  }
  fail_environment("the GPU has no memory of the kind needed");
}

}  // namespace

Allocation::Allocation(const Vulkan& owner, std::size_t size, bool on_host) : vk(owner), bytes(size) {
  auto info = tagged<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = bytes;
  info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  checked(vk.CreateBuffer(vk.device, &info, nullptr, &buffer), "make a buffer");
  try {
    VkMemoryRequirements needs{};
    vk.GetBufferMemoryRequirements(vk.device, buffer, &needs);
    auto request = tagged<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
    request.allocationSize = needs.size;
    request.memoryTypeIndex =
        on_host ? memory_type(vk, needs.memoryTypeBits,
                              VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                              VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
                : memory_type(vk, needs.memoryTypeBits, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    checked(vk.AllocateMemory(vk.device, &request, nullptr, &memory), "allocate a buffer");
    checked(vk.BindBufferMemory(vk.device, buffer, memory, 0), "bind a buffer");
    if (on_host) checked(vk.MapMemory(vk.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer");
  } catch (...) {
    release();
    throw;
  }
}

void Allocation::release() const {
  vk.DestroyBuffer(vk.device, buffer, nullptr);
  vk.FreeMemory(vk.device, memory, nullptr);
}

}  // namespace riffle::gpu
