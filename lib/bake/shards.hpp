#pragma once

#include "bake/folder.hpp"
#include "bake/load.hpp"
#include "bake/receipt.hpp"

// Shards take turns at the frames of each sequence, and the first also writes all else. Each leaves its files in the
// folder, and its part of the manifest in its receipt. Whoever finds every receipt joins them.
namespace riffle {

/// Narrows a job to the outputs that `shard` has a share in. Returns whether any are left.
bool keep_share(LoadedJob& loaded, Shard shard);

/// Commits a whole bake, and saves its receipt.
const Receipt& commit_whole(BakeFolder& destination, const Demand& demand, Receipt& receipt, const Json& manifest);

/// Commits a shard's files, and assembles the bake if it was the last. `planned` is the dry run of the whole.
BakeResult commit_share(BakeFolder& destination, const Demand& demand, Shard shard, Receipt& receipt,
                        const Json& manifest, const BakeResult& planned);

/// The result, where earlier shards have left nothing to simulate. Under `options.assemble`, anything else is an error.
std::optional<BakeResult> resume_shards(const std::filesystem::path& folder, const Demand& demand,
                                        const BakeOptions& options);

}  // namespace riffle
