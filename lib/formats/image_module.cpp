#include "formats/image_module.hpp"

#include "formats/module_loader.hpp"

namespace riffle {

const ImageModule& image_module() {
  static const auto& module = load_module<ImageModule>("images", "OpenImageIO");
  return module;
}

}  // namespace riffle
