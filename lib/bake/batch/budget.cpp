// No thread waits for memory, so none is lost to the running jobs, and no job waits while it holds any, so there is no
// deadlock. Jobs start in order, so a large one is not passed over for ever.
#include "bake/batch/budget.hpp"

#include <malloc.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <map>
#include <mutex>

#include "core/fail.hpp"
#include "core/machine.hpp"

namespace riffle {
namespace {

struct NoRoomYet {};

class Queue {
 public:
  Queue(int count, const Budget& budget, const std::function<void(int, const MemoryClaim&)>& work)
      : count_(count), budget_(budget), work_(work) {}

  void run() {
    {
      const std::lock_guard lock(mutex_);
      start_what_fits();
    }
    tasks_.wait();
  }

 private:
  void start_what_fits() {
    while (running_ < budget_.jobs_at_once && (!postponed_.empty() || next_ < count_)) {
      const int index = postponed_.empty() ? next_ : postponed_.begin()->first;
      const double bytes = postponed_.empty() ? 0 : postponed_.begin()->second;
      if (running_ > 0 && taken_ + bytes > budget_.bytes) return;
      if (postponed_.erase(index) == 0) ++next_;
      ++running_;
      taken_ += bytes;
      tasks_.run([this, index, bytes] { attempt(index, bytes); });
    }
  }

  void attempt(int index, double held) {
    double needed = 0;
    const MemoryClaim claim = [&](double bytes) {
      needed += bytes;
      if (budget_.is_strict && needed > budget_.bytes) {
        fail_input("it needs {} of memory or more, and the batch's budget is {}; raise memory, or shrink the job",
                   readable_size(needed), readable_size(budget_.bytes));
      }
      const std::lock_guard lock(mutex_);
      if (needed <= held) return;
      if (running_ > 1 && taken_ + needed - held > budget_.bytes) throw NoRoomYet();
      taken_ += needed - held;
      held = needed;
    };
    bool is_done = true;
    try {
      // Isolated, so that a thread that waits inside this job does not take up another.
      tbb::this_task_arena::isolate([&] { work_(index, claim); });
    } catch (const NoRoomYet&) {
      is_done = false;
    }
    // Each thread's heap would otherwise keep its own high-water mark.
    if (constexpr double large = 50e6; held > large) malloc_trim(0);
    const std::lock_guard lock(mutex_);
    --running_;
    taken_ -= held;
    if (!is_done) postponed_[index] = needed;
    start_what_fits();
  }

  int count_;
  Budget budget_;
  const std::function<void(int, const MemoryClaim&)>& work_;
  std::mutex mutex_;
  int next_ = 0;
  int running_ = 0;
  double taken_ = 0;
  std::map<int, double> postponed_;  // each with the bytes that it is known to need
  tbb::task_group tasks_;
};

}  // namespace

void run_under_budget(int count, const Budget& budget, const std::function<void(int, const MemoryClaim&)>& work) {
  Queue(count, budget, work).run();
}

}  // namespace riffle
