#include "formats/image_module.hpp"

#include <dlfcn.h>

#include "core/fail.hpp"

namespace riffle {

const ImageModule& image_module() {
  static const ImageModule* const module = [] {
    // The program's run path leads to it.
    void* library = dlopen("libriffle_images.so", RTLD_LAZY | RTLD_LOCAL);
    void* table = library != nullptr ? dlsym(library, "riffle_image_module") : nullptr;
    if (table == nullptr)
      fail_environment("this file needs Riffle's OpenImageIO module, which did not load: {}", dlerror());
    return static_cast<const ImageModule*>(table);
  }();
  return *module;
}

}  // namespace riffle
