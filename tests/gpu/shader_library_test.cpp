#include "formats/image_file.hpp"
#include "gpu/device.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

/// Compiles `body` with every header of the library in both languages, and runs it. It reads `given[]` and writes
/// `found[]`. `inspect` gets each language's results.
void run_in_both(const std::string& body, const std::vector<float>& given,
                 const std::function<void(const std::vector<float>&)>& inspect) {
  const Workspace here;
  const std::filesystem::path library = source_folder() / "lib/shaders";
  std::string headers;
  for (const auto& entry : std::filesystem::directory_iterator(library))
    headers += "#include \"" + entry.path().filename().string() + "\"\n";
  here.write("test.glsl", "#version 450\n#define RIFFLE_GLSL\n" + headers + R"(
      layout(binding = 0) buffer Given { float given[]; };
      layout(binding = 1) buffer Found { float found[]; };
      void main() {)" + body + "}");
  here.write("test.hlsl", headers + R"(
      [[vk::binding(0)]] RWStructuredBuffer<float> given;
      [[vk::binding(1)]] RWStructuredBuffer<float> found;
      [numthreads(1, 1, 1)] void main() {)" +
                              body + "}");
  gpu::Device device({"", true});
  for (const std::string language : {"glsl", "hlsl"}) {
    CAPTURE(language);
    here.ok(fmt::format("glslc -O -Werror -fshader-stage=compute -x {0} -I '{1}' test.{0} -o test.spv", language,
                        library.string()));
    device.add_pass(language, here.read("test.spv"));
    const gpu::Buffer found = device.allocate(4096);
    device.run(language, {device.upload(given), found}, 0, {1});
    inspect(device.download<float>(found, 1024));
  }
}

}  // namespace

TEST_CASE("the shaders blend frames across the loop's end, morph vertices, and decode still water to exactly 0") {
  const std::string body = R"(
      RiffleFrames frames = riffle_frames(given[0], 2.0, 8);
      found[0] = float(frames.first); found[1] = float(frames.second); found[2] = frames.blend;
      float amount = riffle_morph_amount(float3(0.0, 3.0, 4.0), float3(12.0, 0.0, 0.0), 10.0, 14.0);
      float2 vertex = riffle_morph_vertex(int2(5, 8), float2(100.0, 200.0), 32.0, amount);
      found[3] = vertex.x; found[4] = vertex.y;
      found[5] = riffle_morph_vertex(int2(5, 8), float2(100.0, 200.0), 32.0, 1.0).x;
      RiffleEncoding encoding; encoding.scale = given[1]; encoding.offset = given[2]; encoding.zero_code = 128.0;
      float4 value = riffle_decode(float4(128.0, 128.02, 129.0, 1.0) / 255.0, encoding);
      found[6] = value.x; found[7] = value.y; found[8] = value.z; found[9] = value.w;)";
  run_in_both(body, {3.9375F, 3.7F * 255 / 127, -3.7F * 128 / 127}, [](const std::vector<float>& found) {
    const std::array<double, 10> expected{7, 0, 0.75, 108.5, 216, 108, 0, 0, 3.7 / 127, -3.7};
    for (std::size_t index = 0; index < expected.size(); ++index)
      CHECK(found[index] == doctest::Approx(expected[index]));
    CHECK((found[6] == 0 && found[7] == 0));
  });
}

TEST_CASE("a shader that reads the baked atlas and maps finds the baked displacement") {
  const Workspace here;
  here.bake(small_river(here) +
            R"(, "map_cell_size": 0.125, "region": [40, 0, 70, 24], "resolution": 32, "loop": {"frames": 6},
      "export": {"waves": {"layout": "atlas", "format": "png16"}}, "outputs": ["flow", "amplitude", "modulation", "waves", "displacement"]})");
  constexpr int frame = 4;
  constexpr int count = 40;
  const auto number = [&](const std::string& pointer) { return static_cast<float>(here.number(pointer)); };
  std::vector<float> given{number("/outputs/waves/scale/0"), number("/outputs/waves/offset/0"),
                           number("/outputs/waves/layout/columns"), number("/outputs/waves/layout/rows")};
  for (int octave = 0; octave < 4; ++octave) {
    for (const char* key : {"size", "scroll", "period", "band_limit"})
      given.push_back(number(fmt::format("/octaves/{}/{}", octave, key)));
  }
  Image maps = here.image("flow");
  for (const char* output : {"modulation", "amplitude"})
    std::ranges::move(here.image(output), std::back_inserter(maps));
  for (int point = 0; point < count; ++point) {
    for (const Plane& map : maps) given.push_back(map(20 + 5 * point, 70 + point));
  }
  const Texture page = read_image(here / "out/waves.png");
  Plane row(page.width(), 1);
  for (int line = 0; line < 3 * page.height(); ++line) {
    unpack_samples(page.at(0, line / 3, line % 3), page.width(), 1.0F / 65535, 0, page.sample(), row.row(0));
    given.insert(given.end(), row.row(0), row.row(0) + page.width());
  }

  const std::string body = R"(
      RiffleEncoding encoding; encoding.scale = given[0]; encoding.offset = given[1]; encoding.zero_code = 32768.0;
      RiffleLayout pages; pages.size = int2(32, 32); pages.layers = 4; pages.columns = int(given[2]); pages.rows = int(given[3]); pages.gutter = 4;
      int2 page = int2(pages.columns, pages.rows) * 40;
      float time = 4.0 * 4.0 / 6.0;
      for (int at = 0; at < 160; ++at) {
        int spot = at / 4; int layer = at % 4; int maps = 20 + 8 * spot;
        RiffleOctave octave; octave.size = given[4 + 4 * layer]; octave.scroll = given[5 + 4 * layer]; octave.period = given[6 + 4 * layer];
        float2 position = (float2(int2(20 + 5 * spot, 70 + spot)) + 0.5) * 0.125;
        RifflePhases phases = riffle_phases(octave, position, float2(given[maps], given[maps + 1]), given[maps + 3], time);
        int3 cell = riffle_cell(pages, riffle_frames(time + 0.01, 4.0, 6).first, layer);
        float3 samples[2];
        for (int phase = 0; phase < 2; ++phase) {
          RiffleTaps taps = riffle_taps(riffle_page_uv(pages, cell, frac(phase == 0 ? phases.first_uv : phases.second_uv)), page, false);
          float4 texels[4];
          for (int tap = 0; tap < 4; ++tap) {
            int first = 340 + 3 * page.x * (tap < 2 ? taps.low.y : taps.high.y) + (tap % 2 == 0 ? taps.low.x : taps.high.x);
            texels[tap] = float4(given[first], given[first + page.x], given[first + 2 * page.x], 0.0);
          }
          samples[phase] = riffle_decode(riffle_filter(taps, texels[0], texels[1], texels[2], texels[3]), encoding).xyz;
        }
        float3 shift = riffle_blend_phases(phases, samples[0], samples[1], given[maps + 4 + layer] * given[7 + 4 * layer], given[maps + 2]);
        found[3 * spot] += shift.x; found[3 * spot + 1] += shift.y; found[3 * spot + 2] += shift.z;
      })";
  const Image baked = std::move(here.frames("displacement")[frame]);
  REQUIRE(rms_of(baked[2]) > 0.01);
  run_in_both(body, given, [&](const std::vector<float>& found) {
    // Half floats hold the flow and the phase to 1 part in 2,000.
    for (int at = 0; at < 3 * count; ++at)
      CHECK(std::abs(found[at] - baked[at % 3](20 + 5 * (at / 3), 70 + at / 3)) < 5e-4);
  });
}

}  // namespace riffle::test
