#include "gpu/vulkan.hpp"

#include <dlfcn.h>
#include <fmt/ranges.h>

#include <cstring>
#include <utility>

#include "core/fail.hpp"

namespace riffle::gpu {
namespace {

constexpr const char* advice = "Install a GPU driver, or Mesa's software one (Debian: mesa-vulkan-drivers)";

/// Vulkan's two-call listing.
template <class Item, class List>
std::vector<Item> listed(const List& list) {
  std::uint32_t count = 0;
  list(&count, nullptr);
  std::vector<Item> items(count);
  if (count > 0) list(&count, items.data());
  return items;
}

int preference(VkPhysicalDeviceType type) {
  return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

}  // namespace

void checked(VkResult result, const char* doing) {
  if (result == VK_ERROR_DEVICE_LOST)
    fail_environment("the GPU was lost, and failed to {}; try again, or use the CPU", doing);
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
    fail_environment("the GPU is out of memory, and failed to {}; use the CPU, or a smaller grid", doing);
  if (result < 0) fail_environment("Vulkan failed to {} (error {})", doing, static_cast<int>(result));
}

Vulkan::Vulkan(const DeviceChoice& choice) {
  void* loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (loader != nullptr) find_ = reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(loader, "vkGetInstanceProcAddr"));
  if (find_ == nullptr)
    fail_environment("there is no Vulkan device, since the loader libvulkan.so.1 is missing. {}", advice);
  try {
    open_instance(choice.validate);
    open_device(choose(choice.name));
  } catch (...) {
    close();
    throw;
  }
}

void Vulkan::open_instance(bool validate) {
  auto application = tagged<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.pApplicationName = "riffle";
  application.apiVersion = VK_API_VERSION_1_2;
  auto info = tagged<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &application;
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  info.enabledLayerCount = info.enabledExtensionCount = validate ? 1 : 0;
  info.ppEnabledLayerNames = &layer;
  info.ppEnabledExtensionNames = &extension;
  const VkResult result =
      reinterpret_cast<PFN_vkCreateInstance>(find_(nullptr, "vkCreateInstance"))(&info, nullptr, &instance_);
  if (result == VK_ERROR_LAYER_NOT_PRESENT)
    fail_environment("Vulkan's validation layers are missing (Debian: vulkan-validationlayers)");
  if (result != VK_SUCCESS)
    fail_environment("there is no Vulkan device: no driver answered (error {}). {}", static_cast<int>(result), advice);
#define RIFFLE_LOAD(name) name = reinterpret_cast<PFN_vk##name>(find_(instance_, "vk" #name));
  RIFFLE_VULKAN_FUNCTIONS(RIFFLE_LOAD)
#undef RIFFLE_LOAD
  if (!validate) return;

  auto listener = tagged<VkDebugUtilsMessengerCreateInfoEXT>(VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT);
  listener.messageSeverity =
      VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT;
  listener.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT;
  listener.pUserData = &complaint_;
  listener.pfnUserCallback = [](auto /*severity*/, auto /*type*/, const auto* message, void* complaint) -> VkBool32 {
    *static_cast<std::string*>(complaint) = message->pMessage;
    return VK_FALSE;
  };
  checked(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(find_(instance_, "vkCreateDebugUtilsMessengerEXT"))(
              instance_, &listener, nullptr, &messenger_),
          "listen to its validation layers");
}

VkPhysicalDevice Vulkan::choose(const std::string& wanted) const {
  VkPhysicalDevice best = VK_NULL_HANDLE;
  int best_preference = 0;
  std::vector<std::string> present;
  const bool is_index = wanted.size() < 3 && wanted.find_first_not_of("0123456789") == std::string::npos;
  for (VkPhysicalDevice physical :
       listed<VkPhysicalDevice>([&](auto... out) { EnumeratePhysicalDevices(instance_, out...); })) {
    VkPhysicalDeviceProperties about{};
    GetPhysicalDeviceProperties(physical, &about);
    const bool matches = wanted.empty() || (is_index ? wanted == std::to_string(present.size())
                                                     : strcasestr(about.deviceName, wanted.c_str()) != nullptr);
    const auto extensions = listed<VkExtensionProperties>(
        [&](auto... out) { EnumerateDeviceExtensionProperties(physical, nullptr, out...); });
    const bool is_able = about.apiVersion >= VK_API_VERSION_1_2 &&
                         std::ranges::any_of(extensions, [](const VkExtensionProperties& extension) {
                           return std::strcmp(extension.extensionName, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME) == 0;
                         });
    present.push_back(fmt::format("{}: {}{}", present.size(), static_cast<const char*>(about.deviceName),
                                  is_able ? "" : " (lacks Vulkan 1.2 or push descriptors)"));
    if (matches && is_able && preference(about.deviceType) > best_preference)
      std::tie(best, best_preference) = std::pair(physical, preference(about.deviceType));
  }
  if (present.empty()) fail_environment("there is no Vulkan device. {}", advice);
  if (best == VK_NULL_HANDLE)
    fail_environment("there is no usable Vulkan device{}; this machine has {}",
                     wanted.empty() ? "" : " called " + wanted, fmt::join(present, ", "));
  return best;
}

void Vulkan::open_device(VkPhysicalDevice physical) {
  GetPhysicalDeviceProperties(physical, &properties);
  GetPhysicalDeviceMemoryProperties(physical, &memory);
  const auto families =
      listed<VkQueueFamilyProperties>([&](auto... out) { GetPhysicalDeviceQueueFamilyProperties(physical, out...); });
  queue_family = std::ranges::find_if(
                     families, [](const auto& family) { return (family.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0; }) -
                 families.begin();

  const float priority = 1;
  auto queue_info = tagged<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queue_info.queueFamilyIndex = queue_family;
  queue_info.queueCount = 1;
  queue_info.pQueuePriorities = &priority;
  // With scalar layout a C++ struct and its GLSL twin have the same bytes.
  auto features = tagged<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  features.scalarBlockLayout = VK_TRUE;
  const char* const extension = VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
  auto info = tagged<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  info.pNext = &features;
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queue_info;
  info.enabledExtensionCount = 1;
  info.ppEnabledExtensionNames = &extension;
  checked(CreateDevice(physical, &info, nullptr, &device), "open the device");
  GetDeviceQueue(device, queue_family, 0, &queue);
}

void Vulkan::require_valid() {
  if (!complaint_.empty()) fail_environment("Vulkan's validation layers object: {}", std::exchange(complaint_, {}));
}

void Vulkan::close() {
  if (device != VK_NULL_HANDLE) DestroyDevice(device, nullptr);
  if (messenger_ != VK_NULL_HANDLE) {
    reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(find_(instance_, "vkDestroyDebugUtilsMessengerEXT"))(
        instance_, messenger_, nullptr);
  }
  if (instance_ != VK_NULL_HANDLE) DestroyInstance(instance_, nullptr);
}

}  // namespace riffle::gpu
