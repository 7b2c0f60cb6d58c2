#include "core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace riffle {

void parallel_for(int count, const std::function<void(int)>& body) {
  if (count == 1) return body(0);
  // Isolated, so that a thread waiting here does not take up a whole frame of an enclosing pipeline.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, body); });
}

void parallel_bands(int count, const std::function<void(int)>& body) {
  if (count == 1) {
    body(0);
  } else {
    tbb::parallel_for(0, count, body, tbb::static_partitioner());
  }
}

void pipeline(int count, int in_flight, const std::function<std::function<void()>(int)>& produce) {
  using Work = std::function<void()>;
  int next = 0;
  const auto source = [&](tbb::flow_control& control) -> Work {
    if (next < count) return produce(next++);
    control.stop();
    return {};
  };
  tbb::parallel_pipeline(
      in_flight, tbb::make_filter<void, Work>(tbb::filter_mode::serial_in_order, source) &
                     tbb::make_filter<Work, void>(tbb::filter_mode::parallel, [](const Work& work) { work(); }));
}

void with_threads(int threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(work);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace riffle
