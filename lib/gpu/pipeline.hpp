#pragma once

#include "gpu/vulkan.hpp"

namespace riffle::gpu {

/// One compute shader, built for a number of buffers and a group size.
class Pipeline {
 public:
  Pipeline(const Vulkan& owner, std::string_view spirv, std::size_t buffers, Extent group);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() { release(); }

  /// Records the pipeline, its buffers and its constants.
  void bind(VkCommandBuffer commands, const std::vector<Buffer>& buffers, std::span<const std::byte> constants) const;

 private:
  void build(std::string_view spirv, std::size_t buffers, Extent group);
  void release() const;

  const Vulkan& vk_;
  VkShaderModule shader_ = VK_NULL_HANDLE;
  VkDescriptorSetLayout bindings_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
};

}  // namespace riffle::gpu
