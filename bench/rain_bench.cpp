#include <unistd.h>

#include <cstring>
#include <riffle/bake.hpp>

#include "bench.hpp"
#include "core/parallel.hpp"
#include "formats/image_file.hpp"
#include "rain/rainfall.hpp"

namespace riffle::bench {
namespace {

namespace fs = std::filesystem;

void time_quads(int count) {
  rain::VolumeSettings volume;
  volume.budget = count;
  const std::vector<RainDrop> drops = make_drops(rain::Weather{10, {3, 30}}, volume, Random(0));
  const Plane ground(256, 256);
  std::vector<RainVertex> vertices(4 * drops.size());
  std::vector<RainVertex> copy(vertices.size());
  const double expanding = best_seconds([&] {
    expand_rain(drops, volume.looping_in(4), {{10, 10, 2}, {1, 0, 0}, 0.3F}, rain::cover_of(ground, 0.08), vertices);
  });
  const std::size_t share = vertices.size() / thread_count();
  const double copying = best_seconds([&] {
    parallel_for(thread_count(), [&](int part) {
      std::memcpy(&copy[part * share], &vertices[part * share], share * sizeof(RainVertex));
    });
  });
  fmt::print("rain quads, {:>8} drops: {:7.2f} ms, {:.1f} ns a drop, {:.2f}× a memcpy of the output on all threads\n",
             count, 1e3 * expanding, 1e9 * expanding / count, expanding / copying);
}

/// A whole bake without its preview, beside encoding and writing the same images from memory.
void time_bake(const std::string& preset, const std::string& outputs, int resolution) {
  const fs::path folder = fs::temp_directory_path() / fmt::format("riffle-bench-{}", getpid());
  const Recipe recipe{preset, {"outputs=" + outputs, fmt::format("resolution={}", resolution)}};
  int run = 0;
  const auto fresh = [&] { return folder / std::to_string(run++); };
  const BakeResult first = bake(recipe, fresh());
  const double baking = best_seconds([&] { bake(recipe, fresh()); });

  std::vector<std::pair<std::string, Texture>> images;
  double texels = 0;
  for (const BakedFile& file : first.files) {
    if (file.name.ends_with(".json")) continue;
    const Texture& texture = images.emplace_back(file.name, read_image(folder / "0" / file.name)).second;
    texels += 1.0 * texture.width() * texture.height();
  }
  const double writing = best_seconds([&] {
    const fs::path to = fresh();
    fs::create_directories(to);
    parallel_for(static_cast<int>(images.size()),
                 [&](int index) { write_image(to / images[index].first, images[index].second); });
  });
  fs::remove_all(folder);
  fmt::print("{} at {}²: {:.0f} ms, {:.1f} ns a texel, {:.2f}× only encoding and writing\n", preset, resolution,
             1e3 * baking, 1e9 * baking / texels, baking / writing);
}

const Benchmark quads("rain quads", [] {
  for (const int count : {100'000, 1'000'000, 10'000'000}) time_quads(count);
});

// The larger size has ten times the texels.
const Benchmark ripples("rain ripples", [] {
  for (const int resolution : {256, 810}) {
    time_bake("ripples-rain", R"(["spots", "normal"])", resolution);
    time_bake("rings-rain", R"(["spots", "normal", "height"])", resolution);
  }
});

const Benchmark puddles("rain puddles", [] {
  for (const int resolution : {512, 1620}) time_bake("puddles-rain", R"(["flood", "wetness"])", resolution);
});

}  // namespace
}  // namespace riffle::bench
