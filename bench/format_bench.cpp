#include "bake/mips.hpp"
#include "bench.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "formats/texture_levels.hpp"

#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>

namespace riffle::bench {
namespace {

Texture lumpy_codes(int side) {
  Texture codes(side, side, 2, Sample::uint8);
  for (const int channel : {0, 1}) {
    const Plane lumps = generate(side, side, [&](int x, int y) {
      return noise(Random(channel), static_cast<float>(x) / 12, static_cast<float>(y) / 12);
    });
    for (int y = 0; y < side; ++y) pack_samples(lumps.row(y), side, 80, 128, Sample::uint8, codes.at(0, y, channel));
  }
  return codes;
}

void time_containers(const Session& session, int side) {
  const Texture codes = lumpy_codes(side);
  const double ours = best_seconds([&] {
    TextureLevels{{side, side, 1, false, {Sample::uint8, 2, true}}, {}}.add_level(codes, 128);
  });
  std::vector<unsigned char> blocks(codes.bytes().size() / 2);
  const double theirs = best_seconds([&] {
    parallel_for(side / 4, [&](int line) {
      std::array<unsigned char, 32> block{};
      for (int x = 0; x < side; x += 4) {
        for (int at = 0; at < 32; ++at) block[at] = *codes.at(x + at / 2 % 4, 4 * line + at / 8, at % 2);
        stb_compress_bc5_block(&blocks[4 * (line * side + x)], block.data());
      }
    });
  });
  session.record({fmt::format("BC5, {}²", side), ours, "", "stb_dxt", theirs});
  session.record({fmt::format("the mips of a normal map, {}²", side), best_seconds([&] {
                    static_cast<void>(make_mips(codes, 1, {128, 127}));
                  })});
}

const Enrol containers("containers", Scope::cpu, [](const Session& session) {
  for (const int side : {512, 4096}) time_containers(session, side);
});

}  // namespace
}  // namespace riffle::bench
