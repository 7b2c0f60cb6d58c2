#include <fmt/core.h>

#include "bake/continuity.hpp"
#include "core/random.hpp"
#include "formats/image_file.hpp"
#include "formats/texture_levels.hpp"
#include "support/other_readers.hpp"

#include <riffle/error.hpp>

namespace riffle::test {
namespace {

const std::string card =
    R"({"preset": "calibration", "resolution": 64, "outputs": ["flow", "foam", "normal", "height"]})";
const std::string sea =
    R"({"kind": "waves", "size": 32, "resolution": 32, "loop": {"frames": 6}, "outputs": ["normal", "foam"],
    "layers": [{"type": "gerstner", "wavelength": 8, "amplitude": 0.5, "direction": 37, "count": 3}]})";

/// The most by which another reader's samples, decoded by the manifest, differ from `values`.
double disagreement(const Workspace& here, const std::string& output, const Image& stored, const Image& values,
                    int top = 0) {
  const double scale = here.number("/outputs/" + output + "/scale/0");
  const double offset = here.number("/outputs/" + output + "/offset/0");
  double most = 0;
  for (std::size_t channel = 0; channel < std::min(stored.size(), values.size()); ++channel) {
    const Plane& plane = values[channel];
    for (int y = 0; y < plane.height(); ++y) {
      for (int x = 0; x < plane.width(); ++x)
        most =
            std::max(most, std::abs(stored[channel](x, top + y) * scale + offset - plane(x, plane.height() - 1 - y)));
    }
  }
  return most;
}

}  // namespace

TEST_CASE("OpenImageIO reads DDS files, plain and as BC4 and BC5, and the report gives their error and memory") {
  const Workspace here;
  here.bake(card, "exact", "--set format=tiff");
  for (const std::string storage : {"uint8", "bc"}) {
    here.bake(card, "out", "--set format=dds --set storage=" + storage);
    here.ok("riffle check out");
    for (const std::string output : {"flow", "foam", "normal", "height"}) {
      INFO(storage, " ", output);
      const Image stored = read_elsewhere(here, "out/" + output + ".dds");
      // Decoders round BC's levels differently, and OpenImageIO 2.4 cuts 16 bits to 8.
      const double code = here.number("/outputs/" + output + "/scale/0") / 255;
      CHECK(disagreement(here, output, stored, here.image(output)) <
            (storage == "bc" || output == "height" ? 1.01 * code : 1e-6));
      Image values = here.image(output);
      Image exact = here.image(output, "exact");
      for (Image* image : {&values, &exact}) image->resize(std::min(image->size(), stored.size()));
      const double error = largest_difference(values, exact);
      CHECK(error < (output == "height" ? 1e-4 : storage == "bc" ? 20 * code : 0.51 * code));
      CHECK(here.number("/report/textures/" + output + "/quantisation_error") ==
            doctest::Approx(error).epsilon(0.02).scale(0));
      const double header = stored.size() <= 2 && storage == "bc" && output != "height" ? 148 : 128;
      CHECK(here.number("/report/textures/" + output + "/gpu_bytes") ==
            here.read("out/" + output + ".dds").size() - header);
    }
    CHECK(mean_of(read_elsewhere(here, "out/foam.dds", 6)[0]) ==
          doctest::Approx(mean_of(here.image("foam", "exact")[0])).epsilon(0.005));
    CHECK(largest_difference(here.image("normal")[2], here.image("normal", "exact")[2]) < 0.02F);
  }
}

TEST_CASE("ktx-parse reads KTX2 files of halves, floats, bytes and blocks") {
  const Workspace here;
  here.bake(card, "out", "--set format=ktx2 --set export.foam.storage=uint8");
  CHECK(ktx2_header(here, "out/flow.ktx2") == "R16G16_SFLOAT LINEAR 64x64x0 levels=7 bits=16,16 rd");
  for (const std::string output : {"flow", "foam", "normal", "height"})
    CHECK_MESSAGE(
        disagreement(here, output, read_elsewhere(here, "out/" + output + ".ktx2"), here.image(output)) < 1e-6, output);

  // The blocks are those that OpenImageIO decodes in a DDS file, whose half floats it cannot read.
  for (const std::string storage : {"half", "bc"}) {
    here.bake(card, "dds", "--set format=dds --set storage=" + storage);
    here.bake(card, "out", "--set format=ktx2 --set storage=" + storage);
    CHECK(ktx2_header(here, "out/normal.ktx2") ==
          (storage == "bc" ? "BC5_UNORM_BLOCK LINEAR 64x64x0 levels=7 bits=64,64 rd"
                           : "R16G16B16A16_SFLOAT LINEAR 64x64x0 levels=7 bits=16,16,16,16 rd"));
    std::string levels;
    for (int level = 0; level < 7; ++level) levels += here.read(fmt::format("level{}.bin", level));
    const std::string dds = here.read("dds/normal.dds");
    CHECK((dds.substr(148) == levels));
    CHECK(dds[128] == (storage == "bc" ? 83 : 10));  // DXGI_FORMAT_BC5_UNORM, or R16G16B16A16_FLOAT
    CHECK(largest_difference(here.image("normal"), here.image("normal", "dds")) == 0);
  }
  CHECK(ktx2_header(here, "out/foam.ktx2") == "BC4_UNORM_BLOCK LINEAR 64x64x0 levels=7 bits=64 rd");
}

TEST_CASE(
    "an array has a slice for each frame, whose mips wrap, hold unit normals and take nothing from other frames") {
  const Workspace here;
  for (const int side : {32, 45}) {
    CAPTURE(side);
    const std::string options = fmt::format("--set format=ktx2 --set resolution={}", side);
    here.bake(sea, "alone", options);
    here.bake(sea, "out", options + " --set layout=array");
    here.ok("riffle check out");
    CHECK(ktx2_header(here, "out/foam.ktx2") == fmt::format("R16_SFLOAT LINEAR {0}x{0}x6 levels=6 bits=16 rd", side));
    CHECK(disagreement(here, "normal", read_elsewhere(here, "out/normal.ktx2"), here.frames("normal", "alone")[4],
                       4 * side) == 0);
    const Image slices = read_elsewhere(here, "out/normal.ktx2", 2);
    const Image alone = read_elsewhere(here, "alone/normal_0004.ktx2", 2);
    REQUIRE(rms_of(alone[0]) > 0.03);
    for (int y = 0; y < side / 4; ++y) {
      for (int x = 0; x < side / 4; ++x) {
        REQUIRE(slices[0](x, 4 * (side / 4) + y) == alone[0](x, y));
        REQUIRE(std::hypot(alone[0](x, y), alone[1](x, y), alone[2](x, y)) == doctest::Approx(1).epsilon(5e-4));
      }
    }
    SeamMeter seam;
    seam.add(alone);
    CHECK(seam.ratio() < 1.1);
  }
  here.bake(sea, "dds", "--set format=dds --set storage=bc --set layout=array");
  here.bake(sea, "alone", "--set format=dds --set storage=bc");
  const std::string frame = here.read("alone/normal_0004.dds").substr(148);
  CHECK((here.read("dds/normal.dds").substr(148 + 4 * frame.size(), frame.size()) == frame));
  CHECK(largest_difference(here.frames("normal", "dds")[4], here.frames("normal", "alone")[4]) == 0);
}

TEST_CASE(
    "up to its last safe mip, a frame of an atlas that is not square is that frame's own mip, with its gutter "
    "wrapped") {
  const Workspace here;
  here.bake(sea, "alone", "--set format=ktx2");
  here.bake(sea, "out", "--set format=ktx2 --set layout=atlas");
  REQUIRE(here.number("/outputs/normal/layout/columns") != here.number("/outputs/normal/layout/rows"));
  REQUIRE(here.number("/outputs/normal/layout/last_safe_mip") == 3);
  const int left = static_cast<int>(here.number("/outputs/normal/layout/rectangles/4/1")) / 4;
  const int top = static_cast<int>(here.number("/outputs/normal/layout/rectangles/4/2")) / 4;
  const Image page = read_elsewhere(here, "out/normal.ktx2", 2);
  const Image alone = read_elsewhere(here, "alone/normal_0004.ktx2", 2);
  for (int y = -1; y <= 8; ++y) {
    for (int x = -1; x <= 8; ++x) REQUIRE(page[1](left + x, top + y) == alone[1].wrapped(x, y));
  }
}

TEST_CASE("still water stays exactly still in BC5, in its mips, and in a block that it shares with moving water") {
  for (int low = 0; low <= 128; low += 3) {
    for (int high = 128; high <= 255; high += 5) {
      Texture codes(4, 4, 1, Sample::uint8);
      for (int texel = 0; texel < 16; ++texel)
        *codes.at(texel % 4, texel / 4, 0) = static_cast<char>(texel == 5 ? 128 : low + (high - low) * texel / 15);
      TextureLevels texture{{4, 4, 1, false, {Sample::uint8, 1, true}}, {}};
      texture.add_level(codes, 128);
      std::uint64_t bits = 0;
      std::memcpy(&bits, texture.levels[0].data(), 8);
      // A GPU interpolates without rounding, so this is in sevenths of a code.
      const auto sevenths = [&](int texel) {
        const int share = std::array{7, 0, 6, 5, 4, 3, 2, 1}[bits >> (16 + 3 * texel) & 7];
        return static_cast<int>(share * (bits & 255) + (7 - share) * (bits >> 8 & 255));
      };
      REQUIRE(sevenths(5) == 7 * 128);
      for (int texel = 0; texel < 16; ++texel)
        REQUIRE(std::abs(sevenths(texel) / 7.0 - static_cast<std::uint8_t>(*codes.at(texel % 4, texel / 4, 0))) <=
                1 + (high - low) / 8.0);
    }
  }
  const Workspace here;
  here.bake(card, "out", "--set format=dds --set storage=bc");
  const Image mip = read_elsewhere(here, "out/flow.dds", 3);
  CHECK((std::lround(255 * mip[0](1, 1)) == 128 && std::lround(255 * mip[1](1, 1)) == 128));
}

TEST_CASE("blocks round a map up to a multiple of 4, with a note, and Unity's DDS files are stored bottom up") {
  const Workspace here;
  here.bake(card, "out", "--set format=dds --set storage=bc --set resolution=30");
  CHECK(here.number("/outputs/flow/width") == 32);
  CHECK(here.json("/report/notes/0").find("multiples of 4") != std::string::npos);

  here.bake(sea, "png", "--set format=png --set layout=atlas --set target=unity");
  here.bake(sea, "out", "--set format=dds --set layout=atlas --set target=unity");
  CHECK(here.json("/outputs/normal/axes/down") == "\"north\"");
  const Image picture = read_elsewhere(here, "png/normal.png");
  const Image container = read_elsewhere(here, "out/normal.dds");
  for (int y = 0; y < picture[1].height(); ++y)
    REQUIRE(container[1](9, y) == picture[1](9, picture[1].height() - 1 - y));
  CHECK(largest_difference(here.frames("normal")[1], here.frames("normal", "png")[1]) == 0);
}

TEST_CASE("colour survives under all 256 values of alpha, in every format of bytes") {
  const Workspace here;
  Texture ramp(256, 1, 4, Sample::uint8);
  const auto code = [](int x, int channel) { return std::array{102, 51, 26, x}[channel]; };
  for (int at = 0; at < 1024; ++at) *ramp.at(at / 4, 0, at % 4) = static_cast<char>(code(at / 4, at % 4));
  TextureLevels levels{{256, 1, 1, false, {Sample::uint8, 4}}, {}};
  levels.add_level(ramp, 0);
  here.write("ramp.dds", encode_dds(levels));
  here.write("ramp.ktx2", encode_ktx2(levels));
  for (const char* file : {"ramp.png", "ramp.tga"}) write_image(here / file, ramp);
  for (const std::string file : {"ramp.png", "ramp.tga", "ramp.dds", "ramp.ktx2"}) {
    CAPTURE(file);
    const Image seen = read_elsewhere(here, file);
    for (int at = 0; at < 1024; ++at) REQUIRE(std::lround(255 * seen[at % 4](at / 4, 0)) == code(at / 4, at % 4));
  }
}

TEST_CASE("an EXR whose noisy low bytes are stored reads back whole, and its calm rows still shrink") {
  const Workspace here;
  Texture texture(2100, 96, 3, Sample::half);
  Plane row(2100, 1);
  const Random random(1);
  for (int line = 3 * 32; line < 3 * 64; ++line) {
    for (int x = 0; x < 2100; ++x) row(x, 0) = 1 + 0.25F * random.uniform(line * 2100 + x);
    pack_samples(row.row(0), 2100, 1, 0, Sample::half, texture.at(0, line / 3, line % 3));
  }
  write_image(here / "noise.exr", texture);
  CHECK(hash_of(read_image(here / "noise.exr")) == hash_of(texture));
  CHECK(here.read("noise.exr").size() < texture.bytes().size() / 6 * 21 / 20);
}

TEST_CASE("a truncated, mislabelled or damaged KTX2 or DDS file is refused by name") {
  const Workspace here;
  for (const std::string format : {"ktx2", "dds"}) {
    here.bake(card, "out", "--set format=" + format + " --set storage=bc --set resolution=16");
    const std::string name = "flow." + format;
    const std::string whole = here.read("out/" + name);
    const auto decode = format == "dds" ? decode_dds : decode_ktx2;
    for (std::size_t size = 0; size < whole.size(); ++size)
      REQUIRE_THROWS_WITH_AS(decode(whole.substr(0, size), name), doctest::Contains("truncated"), Error);
    // Any byte may be wrong: that is refused, or gives an image.
    for (std::size_t at = 0; at < whole.size(); ++at) {
      std::string damaged = whole;
      damaged[at] = static_cast<char>(~damaged[at]);
      try {
        const Texture image = finest_level(decode(damaged, name));
        REQUIRE(image.width() > 0);
      } catch (const Error& error) {
        REQUIRE(std::string_view(error.what()).starts_with(name));
      }
    }
    here.write("out/" + name, whole.substr(0, whole.size() - 1));
    here.refuses("riffle check out", {name, "truncated"}, 1);
    here.write("out/" + name, "\x89PNG\r\n\x1A\n" + whole);
    here.refuses("riffle check out", {name, "another format"}, 1);
    here.write("out/" + name, here.read("out/foam." + format));
    here.refuses("riffle check out", {name, "not what the manifest says"}, 1);

    // Where the bake is an input, that is bad input.
    here.bake(sea, "sea", R"(--set 'outputs=["displacement"]' --set layout=array --set format=)" + format);
    here.write("sea/displacement." + format, here.read("sea/displacement." + format).substr(0, 500));
    here.refuses("riffle probe sea --at 1,1 --time 0", {"displacement." + format, "truncated"});
  }
}

TEST_CASE("containers, tiles and materials have the same bytes at any thread count") {
  const Workspace here;
  here.require_same_bytes(
      R"({"preset": "calibration", "resolution": 70, "tile_size": 48, "target": "unity", "format": "dds",
      "storage": "bc", "export": {"waves": {"format": "ktx2", "storage": "half"}},
      "outputs": ["flow", "height", "depth", "foam", "mask", "amplitude", "modulation", "waves", "normal"]})");
}

}  // namespace riffle::test
