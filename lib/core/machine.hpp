#pragma once

#include <string>
#include <string_view>

namespace riffle {

/// Refuses, as bad input, a job that needs more bytes than the machine or its container has. `what` names the job
/// and `mend` says how to shrink it.
void require_memory(double bytes, std::string_view what, std::string_view mend);

/// Such as "1.5 GB".
std::string readable_size(double bytes);

/// Keeps kernels to AVX2 or less, or lifts that limit. It holds for the whole process.
void limit_to_avx2(bool limited);

/// The instruction set that kernels run on, by Highway's name for it.
std::string vector_instructions();

}  // namespace riffle
