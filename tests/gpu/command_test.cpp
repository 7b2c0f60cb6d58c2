#include "gpu/compute.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

/// Builds a Vulkan loader that passes everything on to the real one, but for the function that `replacement` defines as
/// `hook`. Returns the prefix that makes a command use it.
std::string loader_with(const Workspace& here, const std::string& function, const std::string& replacement) {
  here.write("loader.cpp", R"(#define VK_NO_PROTOTYPES
    #include <dlfcn.h>
    #include <vulkan/vulkan.h>
    #include <cstring>
    static PFN_vk)" + function +
                               " real;\n" + replacement + R"(
    extern "C" PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
      const auto found = PFN_vkGetInstanceProcAddr(dlsym(dlopen(REAL, RTLD_NOW), "vkGetInstanceProcAddr"))(instance, name);
      if (std::strcmp(name, "vk)" +
                               function + R"(") != 0) return found;
      real = decltype(real)(found);
      return PFN_vkVoidFunction(hook);
    })");
  here.ok(
      R"sh(mkdir -p mock && c++ -shared -fPIC loader.cpp -DREAL="\"$(c++ -print-file-name=libvulkan.so.1)\"" -o mock/libvulkan.so.1)sh");
  return "LD_LIBRARY_PATH=mock ";
}

std::string short_river(const Workspace& here) {
  return small_river(here) +
         R"(, "region": [35, 0, 75, 24], "loop": {"frames": 4}, "outputs": ["flow", "depth", "foam", "waves", "displacement", "normal"]})";
}

}  // namespace

TEST_CASE("verify prints each stage and the device, as text or JSON, and writes heat maps") {
  const Workspace here;
  here.write("recipe.json", short_river(here));
  const std::string text = here.ok("riffle verify recipe.json --device llvmpipe --validation --heat-maps maps");
  for (const char* word :
       {"(software)", "shallow_water.depth", "total_outflow", "foam", "particles", "advection", "agrees"}) {
    CHECK_MESSAGE(text.find(word) != std::string::npos, word);
  }
  CHECK(here.ok("oiiotool --info maps/recipe.foam.error.png").find("80 x   48") != std::string::npos);
  const std::string json = here.ok("riffle verify recipe.json --json --device 0");
  for (const char* key : {"\"device\":", "\"stages\":", "\"max_error\":", "\"tolerance\":", "\"passed\": true"}) {
    CHECK_MESSAGE(json.find(key) != std::string::npos, key);
  }
}

TEST_CASE("verify has status 1 when the device computes something else") {
  const Workspace here;
  here.write("recipe.json", short_river(here));
  // The advection pass has 36 bytes of constants, and the last is its gain.
  const std::string prefix = loader_with(here, "CmdPushConstants", R"(
    void hook(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages, uint32_t offset, uint32_t size, const void* data) {
      float copy[32];
      std::memcpy(copy, data, size);
      if (size == 36) copy[8] *= 1.01f;
      real(commands, layout, stages, offset, size, copy);
    })");
  here.refuses(prefix + "riffle verify recipe.json", {"MISMATCH"}, 1);
}

TEST_CASE("with no device, verify and a GPU bake have status 3, and a CPU bake works") {
  const Workspace here;
  here.write("recipe.json", short_river(here));
  here.refuses("VK_ICD_FILENAMES=/absent riffle verify recipe.json", {"no Vulkan device"}, 3);
  here.refuses("VK_ICD_FILENAMES=/absent riffle bake recipe.json -o out --backend gpu", {"no Vulkan device"}, 3);
  here.refuses("riffle verify recipe.json --device voodoo", {"voodoo", "llvmpipe"}, 3);
  here.ok("VK_ICD_FILENAMES=/absent riffle bake recipe.json -o out");
  const std::string linked = here.ok("ldd \"$(command -v riffle)\"");
  for (const char* heavy : {"vulkan", "OpenImageIO", "openvdb"}) CHECK(linked.find(heavy) == std::string::npos);
}

TEST_CASE("a GPU bake agrees with the CPU's, and a lost device loses no earlier bake") {
  const Workspace here;
  here.bake(short_river(here), "cpu");
  here.ok("riffle bake recipe.json -o out --backend gpu --validation && riffle check out");
  for (const char* output : {"flow", "depth", "foam", "waves", "displacement", "normal"}) {
    CHECK_MESSAGE(largest_difference(here.image(output), here.image(output, "cpu")) < 0.01, output);
  }
  const auto before = here.snapshot();
  const std::string prefix = loader_with(here, "QueueWaitIdle",
                                         "VkResult hook(VkQueue queue) { static int calls; real(queue); return ++calls "
                                         "> 150 ? VK_ERROR_DEVICE_LOST : VK_SUCCESS; }");
  here.refuses(prefix + "riffle bake recipe.json -o out --backend gpu --force --set seed=2", {"GPU was lost"}, 3);
  CHECK(here.snapshot() == before);
}

TEST_CASE("work past the device's limits is refused with the numbers, and a large transfer arrives whole") {
  gpu::Device device({"llvmpipe", true});
  CHECK_THROWS_WITH(device.allocate(std::size_t{5} << 30U), doctest::Contains("5.37 GB"));
  CHECK_THROWS_WITH(device.run("foam", {}, 0, {64, 1 << 30}), doctest::Contains("groups of GPU threads"));
  std::vector<int> numbers(5'000'000);
  for (std::size_t index = 0; index < numbers.size(); ++index) numbers[index] = static_cast<int>(index);
  CHECK((device.download<int>(device.upload(numbers), numbers.size()) == numbers));
}

}  // namespace riffle::test
