#include <malloc.h>
#include <unistd.h>

#include <chrono>
#include <ctime>
#include <riffle/bake.hpp>

#include "bench.hpp"
#include "core/parallel.hpp"
#include "formats/image_file.hpp"
#include "glass/pane.hpp"

namespace riffle::bench {
namespace {

struct Seconds {
  double wall = 0;
  double processor = 0;  // over all threads; other work on the machine disturbs it less

  void add(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t ticks = std::clock();
    work();
    wall += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    processor += static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC;
  }
};

double heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// A tile of mist, in which one drop in twenty is large enough to run and sweep up the rest.
void step_mist(int count) {
  constexpr double area_per_drop = 12e-6;  // m²
  constexpr int steps = 16;                // holds one of the pane's periodic sorts
  glass::Settings settings;
  settings.pane.tile = true;
  settings.pane.size.fill(std::sqrt(count * area_per_drop));
  double best_rate = 0;
  double moving = 0;
  double bytes = 0;
  best_seconds([&] {
    const double heap = heap_bytes();
    glass::Pane pane(settings, Random(1));
    for (int index = 0; index < count; ++index) {
      const Random own = Random(2).stream(index);
      glass::Drop drop;
      drop.position = Vec2{own.uniform(0), own.uniform(1)} * pane.physics().size.x;
      drop.volume =
          pane.physics().volume_of(index % 18 == 0 ? own.between(2, 0.0025F, 0.003F) : own.between(2, 1e-4F, 6e-4F));
      pane.land(drop);
    }
    // The drops that were put down on each other merge first.
    for (int step = 0; step < 3; ++step) pane.step();
    double drop_steps = 0;
    double moves = 0;
    Seconds seconds;
    seconds.add([&] {
      for (int step = 0; step < steps; ++step) {
        drop_steps += pane.drops().size();
        pane.step();
        moves += pane.events().moving;
      }
    });
    best_rate = std::max(best_rate, drop_steps / seconds.wall);
    moving = moves / drop_steps;
    bytes = (heap_bytes() - heap) / count;
  });
  fmt::print("glass step, {:>7} drops, {:.1f}% moving: {:5.1f} M drop-steps/s, {:.0f} bytes a drop\n", count,
             100 * moving, best_rate / 1e6, bytes);
}

/// The baseline has each image ready in its file's samples, and only compresses and writes it.
void bake_against_encoding(const std::string& preset) {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("riffle-bench-{}", getpid());
  const Recipe recipe{preset, {"resolution=1024", R"(outputs=["normal","thickness","mask","trail","refraction"])"}};
  std::vector<BakedFile> files;
  Seconds baking;
  baking.add([&] { files = bake(recipe, folder / "bake").files; });
  std::erase_if(files, [](const BakedFile& file) { return !file.name.ends_with(".exr"); });
  Seconds encoding;
  constexpr std::size_t batch = 50;
  for (std::size_t first = 0; first < files.size(); first += batch) {
    std::vector<Texture> images(std::min(batch, files.size() - first));
    const auto count = static_cast<int>(images.size());
    parallel_for(count, [&](int at) { images[at] = read_image(folder / "bake" / files[first + at].name); });
    encoding.add(
        [&] { parallel_for(count, [&](int at) { write_image(folder / files[first + at].name, images[at]); }); });
  }
  std::filesystem::remove_all(folder);
  fmt::print(
      "glass bake, {} at 1024²: {:.2f} s, {:.2f}× the {:.2f} s of encoding and writing alone ({:.2f}× in processor "
      "time)\n",
      preset, baking.wall, baking.wall / encoding.wall, encoding.wall, baking.processor / encoding.processor);
}

const Benchmark stepping("glass step", [] {
  for (const int count : {1'000, 100'000, 1'000'000}) step_mist(count);
});

const Benchmark baking("glass bake", [] {
  for (const char* preset : {"window", "misted"}) bake_against_encoding(preset);
});

}  // namespace
}  // namespace riffle::bench
