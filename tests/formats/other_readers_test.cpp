#include <sstream>

#include "support/terrain.hpp"

namespace riffle::test {
namespace {

/// One texel as OpenImageIO reads it, from 0 to 1 for integers. `y` counts from the top.
std::vector<double> texel(const Workspace& here, const std::string& file, int x, int y) {
  const std::string dump =
      here.ok(fmt::format("oiiotool --no-autopremult {} --cut 1x1+{}+{} --eraseattrib '.*' -d float -o texel.exr && "
                          "oiiotool --dumpdata texel.exr",
                          file, x, y));
  std::istringstream numbers(dump.substr(dump.rfind("):") + 2));
  std::vector<double> values;
  for (double value = 0; numbers >> value;) values.push_back(value);
  return values;
}

}  // namespace

TEST_CASE("OpenImageIO reads every format back to the same values, north first and in the manifest's channel order") {
  const Workspace here;
  const std::string recipe = small_river(here) + R"(, "outputs": ["flow", "amplitude"], "region": [0, 3, 120, 24]})";
  here.bake(recipe, "exact", "--set format=tiff");
  for (const std::string format : {"exr", "png", "png16", "tiff", "tga"}) {
    here.bake(recipe, "out", "--set format=" + format);
    here.ok("riffle check out");
    for (const std::string output : {"flow", "amplitude"}) {
      const Image exact = here.image(output, "exact");
      const std::string entry = "/outputs/" + output;
      const std::vector<double> stored = texel(here, "out/" + here.json(entry + "/files/0"), 96, 41 - 14);
      const double scale = here.number(entry + "/scale/0");
      const double tolerance = format == "png" || format == "tga" ? scale / 509 : 1e-3;
      for (std::size_t channel = 0; channel < exact.size(); ++channel) {
        REQUIRE(std::abs(exact[channel](96, 14)) > 0.02F);
        CHECK_MESSAGE(std::abs(stored.at(channel) * scale + here.number(entry + "/offset/0") - exact[channel](96, 14)) <
                          tolerance,
                      format, " ", output);
      }
    }
    if (format.starts_with("png")) {
      for (const char* chunk : {"sRGB", "gAMA", "iCCP", "tIME"})
        CHECK(here.read("out/flow.png").substr(0, 200).find(chunk) == std::string::npos);
    }
  }
}

TEST_CASE("still water has one code, which decodes to exactly 0") {
  const Workspace here;
  for (const std::string format : {"png", "png16"}) {
    here.bake(small_river(here) + R"(, "outputs": ["flow"], "map_cell_size": 0.25})", "out", "--set format=" + format);
    const double top = format == "png" ? 255 : 65535;
    const double code = std::round(texel(here, "out/flow.png", 0, 0).at(0) * top);
    CHECK(code == here.number("/outputs/flow/zero_code"));
    CHECK(code / top * here.number("/outputs/flow/scale/0") + here.number("/outputs/flow/offset/0") == 0);
  }
}

}  // namespace riffle::test
