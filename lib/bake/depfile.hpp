#pragma once

#include <riffle/bake.hpp>

// A depfile is a Make rule whose target is a bake's manifest, which depends on the inputs and on the program. Ninja and
// CMake read it too.
namespace riffle {

/// Refuses a folder whose name Make would read as syntax.
void require_depfile_target(const std::filesystem::path& folder);

/// Refuses a depfile that would replace an input or an output of the bake, or any file that is not a depfile.
void require_free_for_depfile(const std::filesystem::path& depfile, const std::filesystem::path& folder,
                              const BakeResult& result);

void write_depfile(const std::filesystem::path& depfile, const std::filesystem::path& folder, const BakeResult& result);

}  // namespace riffle
