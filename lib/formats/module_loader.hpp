#pragma once

#include <dlfcn.h>

#include <filesystem>

#include "core/fail.hpp"

namespace riffle {

/// Loads `libriffle_<name>.so` from beside the program, or from lib/riffle where it is installed, and returns its
/// table of functions. `library` is what the module wraps.
template <class Table>
const Table& load_module(std::string_view name, std::string_view library) {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path beside = folder / fmt::format("libriffle_{}.so", name);
  const std::filesystem::path installed = folder.parent_path() / "lib/riffle" / beside.filename();
  const bool is_installed = std::filesystem::exists(installed) && !std::filesystem::exists(beside);
  void* module = dlopen((is_installed ? installed : beside).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* table = module != nullptr ? dlsym(module, fmt::format("riffle_{}", name).c_str()) : nullptr;
  if (table == nullptr) fail_environment("this needs Riffle's {} module, which did not load: {}", library, dlerror());
  return *static_cast<const Table*>(table);
}

}  // namespace riffle
