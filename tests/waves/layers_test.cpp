#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "support/terrain.hpp"
#include "waves/spectrum.hpp"
#include "waves/synthesis.hpp"

namespace riffle::test {
namespace {

std::string sea(const std::string& keys) { return R"({"kind": "waves", )" + keys + "}"; }

/// Of a 2 km tile, from the baked heights.
double significant_height(const std::string& layer, int seed = 0, int resolution = 1024) {
  const Workspace here;
  here.bake(sea(
      fmt::format(R"("size": 2000, "resolution": {}, "seed": {}, "loop": {{"frames": 1}}, "outputs": ["displacement"],
                               "layers": [{{"type": "spectrum", "wind_speed": 10, "fetch": 100000, {}}}])",
                  resolution, seed, layer)));
  return 4 * rms_of(here.image("displacement")[2]);
}

}  // namespace

TEST_CASE("the FFT equals the direct sum of its modes, at any size that it takes") {
  for (const int side : {8, 16, 40, 66, 91, 128}) {
    std::vector<waves::Mode> modes;
    for (int index = 0; index < 12; ++index) {
      const Random own = Random(side).stream(index);
      const auto whole = [&](int element, int most) {
        return static_cast<int>(own.bits(element) % (2 * most + 1)) - most;
      };
      modes.push_back({1 + std::abs(whole(0, side / 4 - 1)), whole(1, side / 4), whole(2, 40), own.uniform(3),
                       own.uniform(4), own.uniform(5)});
    }
    Image exact = make_image(side, side, 3);
    for (const waves::Mode& mode : modes) {
      for_each_cell(side, side, [&](int x, int y) {
        const double angle =
            2 * pi * ((mode.east * (x + 0.5) + mode.north * (y + 0.5)) / side - mode.cycles * 3.0 / 7 + mode.phase);
        const double sideways = mode.steepness * mode.amplitude * std::cos(angle) / std::hypot(mode.east, mode.north);
        exact[0](x, y) += static_cast<float>(sideways * mode.east);
        exact[1](x, y) += static_cast<float>(sideways * mode.north);
        exact[2](x, y) += static_cast<float>(mode.amplitude * std::sin(angle));
      });
    }
    CHECK_MESSAGE(largest_difference(waves::Synthesis(modes, side).frame({1, 7}, 3), exact) < 1e-5, side);
  }
}

TEST_CASE(
    "a Gerstner wave matches its formula and travels in its direction, with its exact normal, strain, motion and "
    "refraction") {
  const Workspace here;
  // A 3-4-5 heading fits the tile exactly, at 12.8 texels to the wave.
  here.bake(sea(R"("size": 50, "resolution": 64, "format": "tiff", "loop": {"frames": 8}, "refraction": {"depth": 2},
      "outputs": ["displacement", "normal", "strain", "motion", "refraction"],
      "layers": [{"type": "gerstner", "wavelength": 10, "amplitude": 0.4, "direction": -53.130102, "steepness": 1.5, "phase": 30, "depth": 2}])"));
  const double frequency = 2 * pi / here.number("/outputs/displacement/timing/seconds");
  CHECK(frequency == doctest::Approx(2.28912));
  const double k = 2 * pi / 10;
  const auto require_formula = [&](const std::string& output,
                                   const std::function<std::vector<double>(double)>& formula) {
    const std::vector<Image> frames = here.frames(output);
    double worst = 0;
    for (int at = 0; at < 8 * 64 * 64; at += 7) {
      const int x = at % 64;
      const int y = at / 64 % 64;
      const int frame = at / 64 / 64;
      const std::vector<double> exact =
          formula(k * (0.6 * (x + 0.5) - 0.8 * (y + 0.5)) * 50 / 64 - 2 * pi * frame / 8 + radians(30));
      for (std::size_t channel = 0; channel < exact.size(); ++channel)
        worst = std::max(worst, std::abs(frames[frame][channel](x, y) - exact[channel]));
    }
    CHECK_MESSAGE(worst < 1e-4, output);
  };
  const auto shift = [](double angle) {
    return std::vector{0.36 * std::cos(angle), -0.48 * std::cos(angle), 0.4 * std::sin(angle)};
  };
  const auto tilt = [&](double angle) { return std::atan2(0.4 * k * std::cos(angle), 1 - 0.6 * k * std::sin(angle)); };
  require_formula("displacement", shift);
  require_formula("strain", [&](double angle) { return std::vector{0.6 * k * std::sin(angle)}; });
  require_formula("normal", [&](double angle) {
    return std::vector{-0.6 * std::sin(tilt(angle)), 0.8 * std::sin(tilt(angle)), std::cos(tilt(angle))};
  });
  require_formula("motion", [&](double angle) {
    std::vector<double> change = shift(angle);
    for (int axis = 0; axis < 3; ++axis) change[axis] -= shift(angle + 2 * pi / 8)[axis];
    return change;
  });
  require_formula("refraction", [&](double angle) {
    const double offset = 2 * std::tan(tilt(angle) - std::asin(std::sin(tilt(angle)) / 1.333));
    return std::vector{0.6 * offset, -0.8 * offset};
  });
}

TEST_CASE("a wave that snaps by more than 5% is an error whose proposal works") {
  const Workspace here;
  const auto proposal = [&](const std::string& before) {
    const Run run = here.run("riffle validate recipe.json");
    REQUIRE(run.status == 2);
    REQUIRE_MESSAGE(run.err.find("layers.0") != std::string::npos, run.err);
    return std::stod(run.err.substr(run.err.find(before) + before.size()));
  };
  here.write(
      "recipe.json",
      sea(R"("size": 64, "outputs": ["strain"], "layers": [{"type": "sine", "wavelength": 25, "direction": 20}])"));
  here.ok(fmt::format("riffle bake recipe.json -o out --set size={}", proposal("A size of ")));
  CHECK(here.number("/report/layers/0/wave_vector_snap") > 0);
  CHECK(here.number("/report/layers/0/wave_vector_snap") <= 0.05);
  here.write("recipe.json", sea(R"("loop": {"seconds": 4.5}, "layers": [{"type": "gerstner", "wavelength": 16}])"));
  here.ok(fmt::format("riffle validate recipe.json --set loop.seconds={}", proposal("loop.seconds of ")));
  here.refuses("riffle validate recipe.json --set loop.seconds=16 --set resolution=8", {"four texels", "resolution"});
  here.refuses("riffle validate recipe.json --set loop.seconds=16 --set resolution=257", {"prime", "260"});
}

TEST_CASE("Gerstner waves fold only when asked") {
  const Workspace here;
  const auto most_strain = [&] {
    float most = 0;
    for (const Image& frame : here.frames("strain")) most = std::max(most, range_of(frame[0]).high);
    return most;
  };
  const std::string set = sea(R"("resolution": 128, "outputs": ["strain"],
      "layers": [{"type": "gerstner", "wavelength": 12, "amplitude": 1.2, "count": 4, "spread": 0, "steepness": 2}])");
  here.bake(set);
  CHECK(most_strain() > 0.8F);
  CHECK(most_strain() < 1);
  CHECK(here.json("/report/notes").find("lowered") != std::string::npos);
  here.bake(set, "out", "--set allow_folding=true");
  CHECK(most_strain() > 1);
  here.refuses("riffle validate recipe.json --set layers.0.count=1 --set layers.0.wavelength=8",
               {"folds", "allow_folding"});
}

TEST_CASE("rings travel outward at their own frequency, and fall off with distance") {
  const Workspace here;
  here.bake(sea(R"("size": 16, "resolution": 256, "loop": {"frames": 8}, "outputs": ["displacement"], "format": "tiff",
      "layers": [{"type": "circular", "centres": [{"position": [4.03125, 6.03125], "frequency": 1.25, "amplitude": 0.1, "falloff": 1.5}]}])"));
  CHECK(here.number("/outputs/displacement/timing/seconds") == doctest::Approx(0.8));
  const std::vector<Image> frames = here.frames("displacement");
  // A quarter period apart, two frames are the sine and the cosine of the phase.
  const auto phasor = [&](int x, int y) { return std::complex<double>(-frames[2][2](x, y), frames[0][2](x, y)); };
  const std::complex<double> ratio = phasor(64 + 52, 96) / phasor(64 + 48, 96);
  CHECK(std::arg(ratio) == doctest::Approx(0.25 * square(2 * pi * 1.25) / 9.81).epsilon(0.01));
  CHECK(std::abs(ratio) == doctest::Approx(std::exp(-0.25 / 1.5)).epsilon(0.005));
  CHECK(std::abs(phasor(64, 96 - 48) - phasor(64 + 48, 96)) < 1e-6);
}

TEST_CASE("significant wave height is within 5% of the spectra's own, whatever the spreading or the seed") {
  const auto near = [](double height) { return doctest::Approx(height).epsilon(0.05).scale(0); };
  CHECK(significant_height(R"("spectrum": "pierson-moskowitz", "spreading": "cosine")") == near(2.133));
  CHECK(significant_height(R"("spectrum": "jonswap", "spreading": "mitsuyasu")") == near(2.013));
  CHECK(significant_height(R"("spectrum": "jonswap", "spreading": "hasselmann", "swell": 1)") == near(2.013));
  CHECK(significant_height(R"("spectrum": "tma", "depth": 5)") == near(1.249));
  CHECK(significant_height(R"("spectrum": "phillips")") == near(0.18 * 100 / 9.81));
  CHECK(significant_height(R"("gain": 1)", 1, 512) ==
        doctest::Approx(significant_height(R"("gain": 1)", 2, 512)).epsilon(0.003).scale(0));
}

TEST_CASE("dispersion and spreading have their known values") {
  const waves::Dispersion water;
  const auto speed = [&](double wavelength) { return water.frequency(2 * pi / wavelength) * wavelength / (2 * pi); };
  CHECK(speed(0.01702) == doctest::Approx(0.23055));
  CHECK(std::min(speed(0.015), speed(0.019)) > speed(0.01702));
  waves::SpectrumLayer layer;
  layer.wind_speed = 10;
  layer.fetch = 1e5;
  CHECK(layer.peak_frequency() == doctest::Approx(1.03912));
  CHECK(layer.significant_height() == doctest::Approx(2.013).epsilon(1e-3));
  const auto downwind = [&](waves::Spreading spreading) {
    layer.spreading = spreading;
    return waves::DirectionalSpread(layer, layer.peak_frequency())(0);
  };
  const auto peak_of = [](double s) {
    return std::exp2(2 * s - 1) * square(std::tgamma(s + 1)) / (pi * std::tgamma(2 * s + 1));
  };
  CHECK(downwind(waves::Spreading::cosine) == doctest::Approx(2 / pi));
  CHECK(downwind(waves::Spreading::hasselmann) == doctest::Approx(peak_of(6.97)));
  CHECK(downwind(waves::Spreading::mitsuyasu) == doctest::Approx(peak_of(11.5 * std::pow(1.03912 * 10 / 9.81, -2.5))));
  CHECK(downwind(waves::Spreading::donelan_banner) == doctest::Approx(2.28 / 2));
}

TEST_CASE("more resolution keeps the same sea, cascades add up to it, and it runs with the wind") {
  const Workspace here;
  const std::string recipe =
      sea(R"("resolution": 64, "loop": {"seconds": 16, "frames": 64}, "outputs": ["displacement"], "format": "png16",
                                    "layers": [{"type": "spectrum", "direction": 90, "band": [4, 100]}])");
  here.bake(recipe);
  here.bake(recipe, "fine", "--set resolution=192 --set loop.frames=1");
  here.bake(recipe, "short", "--set layers.0.band=[4,8] --set loop.frames=1");
  here.bake(recipe, "long", "--set layers.0.band=[8,100] --set loop.frames=1");
  const std::vector<Image> frames = here.frames("displacement");
  const Plane& height = frames[0][2];
  const Image fine = here.image("displacement", "fine");
  const Image low = here.image("displacement", "short");
  const Image high = here.image("displacement", "long");
  REQUIRE(rms_of(height) > 0.03);
  CHECK(largest_difference(height, generate(64, 64, [&](int x, int y) { return fine[2](3 * x + 1, 3 * y + 1); })) <
        3e-5);
  CHECK(largest_difference(height, generate(64, 64, [&](int x, int y) { return low[2](x, y) + high[2](x, y); })) <
        3e-5);
  const auto match = [&](int north) {
    return mean_of(generate(64, 64, [&](int x, int y) { return height(x, y) * frames[1][2].wrapped(x, y + north); }));
  };
  CHECK(match(1) > 2 * match(-1));
}

}  // namespace riffle::test
