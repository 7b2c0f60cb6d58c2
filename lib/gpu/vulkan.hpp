#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <string>
#include <vector>

#include "gpu/device.hpp"

// clang-format off
#define RIFFLE_VULKAN_FUNCTIONS(X) \
  X(DestroyInstance) X(EnumeratePhysicalDevices) X(EnumerateDeviceExtensionProperties) \
  X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceQueueFamilyProperties) \
  X(CreateDevice) X(DestroyDevice) X(GetDeviceQueue) X(DeviceWaitIdle) X(QueueSubmit) X(QueueWaitIdle) \
  X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(AllocateMemory) X(FreeMemory) \
  X(BindBufferMemory) X(MapMemory) X(CreateShaderModule) X(DestroyShaderModule) \
  X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) X(CreatePipelineLayout) X(DestroyPipelineLayout) \
  X(CreateComputePipelines) X(DestroyPipeline) X(CreateCommandPool) X(DestroyCommandPool) \
  X(AllocateCommandBuffers) X(BeginCommandBuffer) X(EndCommandBuffer) X(CmdBindPipeline) X(CmdPushConstants) \
  X(CmdPushDescriptorSetKHR) X(CmdDispatch) X(CmdPipelineBarrier) X(CmdCopyBuffer) X(CmdFillBuffer)
// clang-format on

namespace riffle::gpu {

/// Throws, as the environment's failure, unless `result` is a success. `doing` completes "failed to …".
void checked(VkResult result, const char* doing);

/// A Vulkan struct of zeros with its type tag set.
template <class Struct>
Struct tagged(VkStructureType type) {
  Struct value{};
  value.sType = type;
  return value;
}

/// The loader, opened at run time, with an instance and a device that has one compute queue.
class Vulkan {
 public:
  explicit Vulkan(const DeviceChoice& choice);
  Vulkan(const Vulkan&) = delete;
  Vulkan& operator=(const Vulkan&) = delete;
  ~Vulkan() { close(); }

  /// Throws what the validation layers have found since the last call.
  void require_valid();

#define RIFFLE_DECLARE(name) PFN_vk##name name = nullptr;
  RIFFLE_VULKAN_FUNCTIONS(RIFFLE_DECLARE)
#undef RIFFLE_DECLARE

  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  std::uint32_t queue_family = 0;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};

 private:
  void open_instance(bool validate);
  [[nodiscard]] VkPhysicalDevice choose(const std::string& wanted) const;
  void open_device(VkPhysicalDevice physical);
  void close();

  PFN_vkGetInstanceProcAddr find_ = nullptr;
  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  std::string complaint_;
};

}  // namespace riffle::gpu
