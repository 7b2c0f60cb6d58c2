#include "gpu/pipeline.hpp"

#include "core/fail.hpp"
#include "gpu/memory.hpp"

namespace riffle::gpu {

Pipeline::Pipeline(const Vulkan& owner, std::string_view spirv, std::size_t buffers, Extent group) : vk_(owner) {
  if (const auto most = vk_.properties.limits.maxPerStageDescriptorStorageBuffers; buffers > most) {
    fail_environment("a pass needs {} buffers at once, and this device binds {}; use another device", buffers, most);
  }
  try {
    build(spirv, buffers, group);
  } catch (...) {
    release();
    throw;
  }
}

void Pipeline::build(std::string_view spirv, std::size_t buffers, Extent group) {
  auto code = tagged<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  code.codeSize = spirv.size();
  code.pCode = reinterpret_cast<const std::uint32_t*>(spirv.data());
  checked(vk_.CreateShaderModule(vk_.device, &code, nullptr, &shader_), "load a shader");

  std::vector<VkDescriptorSetLayoutBinding> slots(buffers);
  for (std::uint32_t slot = 0; slot < buffers; ++slot)
    slots[slot] = {slot, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
  auto set = tagged<VkDescriptorSetLayoutCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
  set.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
  set.bindingCount = buffers;
  set.pBindings = slots.data();
  checked(vk_.CreateDescriptorSetLayout(vk_.device, &set, nullptr, &bindings_), "lay out a shader's buffers");

  const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
  auto layout = tagged<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
  layout.setLayoutCount = 1;
  layout.pSetLayouts = &bindings_;
  layout.pushConstantRangeCount = 1;
  layout.pPushConstantRanges = &constants;
  checked(vk_.CreatePipelineLayout(vk_.device, &layout, nullptr, &layout_), "lay out a pipeline");

  const std::array<VkSpecializationMapEntry, 2> sides{
      {{0, offsetof(Extent, width), sizeof(int)}, {1, offsetof(Extent, height), sizeof(int)}}};
  const VkSpecializationInfo group_size{sides.size(), sides.data(), sizeof(group), &group};
  auto info = tagged<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                nullptr,
                0,
                VK_SHADER_STAGE_COMPUTE_BIT,
                shader_,
                "main",
                &group_size};
  info.layout = layout_;
  checked(vk_.CreateComputePipelines(vk_.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_), "compile a shader");
}

void Pipeline::bind(VkCommandBuffer commands, const std::vector<Buffer>& buffers,
                    std::span<const std::byte> constants) const {
  std::vector<VkDescriptorBufferInfo> ranges(buffers.size());
  std::vector writes(buffers.size(), tagged<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET));
  for (std::uint32_t slot = 0; slot < buffers.size(); ++slot) {
    ranges[slot] = {buffers[slot]->buffer, 0, VK_WHOLE_SIZE};
    writes[slot].dstBinding = slot;
    writes[slot].descriptorCount = 1;
    writes[slot].descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    writes[slot].pBufferInfo = &ranges[slot];
  }
  vk_.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
  vk_.CmdPushDescriptorSetKHR(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, writes.size(), writes.data());
  vk_.CmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, constants.size(), constants.data());
}

void Pipeline::release() const {
  vk_.DestroyPipeline(vk_.device, pipeline_, nullptr);
  vk_.DestroyPipelineLayout(vk_.device, layout_, nullptr);
  vk_.DestroyDescriptorSetLayout(vk_.device, bindings_, nullptr);
  vk_.DestroyShaderModule(vk_.device, shader_, nullptr);
}

}  // namespace riffle::gpu
