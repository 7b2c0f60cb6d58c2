#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace riffle {

/// The bytes that the machine, its container or this process may have.
double memory_limit();

/// Refuses, as bad input, a job that needs more bytes than the machine or its container has. `what` names the job
/// and `mend` says how to shrink it.
void require_memory(double bytes, std::string_view what, std::string_view mend);

/// While it lives, `claim` hears of each `require_memory` on this thread, before the memory is taken. It may throw.
class MemoryWatch {
 public:
  explicit MemoryWatch(const std::function<void(double bytes)>& claim);
  MemoryWatch(const MemoryWatch&) = delete;
  MemoryWatch& operator=(const MemoryWatch&) = delete;
  ~MemoryWatch();
};

/// Such as "1.5 GB".
std::string readable_size(double bytes);

/// Keeps kernels to AVX2 or less, or lifts that limit. It holds for the whole process.
void limit_to_avx2(bool limited);

/// The instruction set that kernels run on, by Highway's name for it.
std::string vector_instructions();

}  // namespace riffle
