#include "formats/image_module.hpp"

#include <dlfcn.h>

#include "core/fail.hpp"

namespace riffle {

const ImageModule& image_module() {
  static const ImageModule* const module = [] {
    const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const std::filesystem::path beside = folder / "libriffle_images.so";
    const std::filesystem::path installed = folder.parent_path() / "lib/riffle" / beside.filename();
    void* library =
        dlopen((std::filesystem::exists(installed) && !std::filesystem::exists(beside) ? installed : beside).c_str(),
               RTLD_LAZY | RTLD_LOCAL);
    void* table = library != nullptr ? dlsym(library, "riffle_image_module") : nullptr;
    if (table == nullptr)
      fail_environment("this file needs Riffle's OpenImageIO module, which did not load: {}", dlerror());
    return static_cast<const ImageModule*>(table);
  }();
  return *module;
}

}  // namespace riffle
