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

Image image_to_fill(int width, int height, std::size_t channels, int halo) {
  Image image;
  for (std::size_t channel = 0; channel < channels; ++channel) image.emplace_back(width, height, halo, Start::unset);
  constexpr int band = 128;  // rows
  parallel_for(divide_up(height, band), [&](int index) {
    for (Plane& plane : image) {
      const std::span all = plane.storage();
      if (index == 0) std::fill(all.data(), plane.row(0), 0.0F);
      for (int y = index * band; y < std::min((index + 1) * band, height); ++y)
        std::fill(plane.row(y) + width, y + 1 < height ? plane.row(y + 1) : all.data() + all.size(), 0.0F);
    }
  });
  return image;
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace riffle
