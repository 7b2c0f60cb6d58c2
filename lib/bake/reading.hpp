#pragma once

#include <functional>
#include <optional>
#include <string>

// For `check` and `diff`, which read a bake's frames in parallel, and report what is wrong with them.
namespace riffle {

/// Runs `work`, and returns the message of any fault in what it read.
std::optional<std::string> fault_in(const std::function<void()>& work);

/// Calls `read(first, end)` for runs of frames, in parallel where `in_parallel`. The earliest fault is thrown.
void for_each_run(int frames, bool in_parallel, const std::function<void(int, int)>& read);

}  // namespace riffle
