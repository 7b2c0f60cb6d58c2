#pragma once

#include <span>
#include <string_view>

// Files that the build puts into the program; cmake/embed.cmake writes the definitions.
namespace riffle {

struct EmbeddedFile {
  std::string_view name;  // without folder or extension
  std::string_view bytes;
};

std::span<const EmbeddedFile> embedded_presets();
std::span<const EmbeddedFile> embedded_passes();        // SPIR-V
std::span<const EmbeddedFile> embedded_engine_files();  // lib/engines/ and lib/shaders/

}  // namespace riffle
