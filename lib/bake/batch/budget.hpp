#pragma once

#include "bake/bake.hpp"

namespace riffle {

struct Budget {
  double bytes = 0;
  bool is_strict = false;  // a job that needs more is refused; otherwise it runs alone
  int jobs_at_once = 1;
};

/// Calls `work` for each index below `count`, side by side on the present threads, while their claims fit the budget.
/// A claim that does not fit yet unwinds its job by an exception that is not a `std::exception`, and the job is begun
/// again when there is room. Threads without a job help those that have one.
void run_under_budget(int count, const Budget& budget, const std::function<void(int, const MemoryClaim&)>& work);

}  // namespace riffle
