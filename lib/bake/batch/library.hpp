#pragma once

#include "bake/batch/batch.hpp"
#include "bake/folder.hpp"

// What stands beside a batch's jobs: a manifest, an index as JSON and as a page, and contact sheets.
namespace riffle {

bool is_library_file(std::string_view name);

std::vector<BakedFile> plan_library(const Batch& batch);

/// Writes those files unless they are up to date. If no job `failed`, it also removes the bakes of jobs that the batch
/// no longer has.
BakeResult write_library(BakeFolder& destination, const Batch& batch, const std::set<std::string>& failed,
                         const Paths& inputs, bool force);

/// Audits each job of a library, and adds a line for each fault.
void check_jobs(const std::filesystem::path& folder, const Json& manifest, std::vector<std::string>& faults);

}  // namespace riffle
