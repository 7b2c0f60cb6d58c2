// The solver against exact solutions, from the SWASHES collection (Delestre and others, 2013).
#include "river/stepper.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

using Profile = std::function<double(double)>;
constexpr double g = 9.81;

double bump(double x) { return std::max(0.0, 0.2 - 0.05 * square(x - 10)); }

/// The depth with specific energy `energy` at discharge `q`, on the slow or the fast branch.
double depth_for(double energy, double q, bool is_fast) {
  double near = std::cbrt(q * q / g);
  double far = is_fast ? 1e-3 : 10;
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = (near + far) / 2;
    (middle + q * q / (2 * g * middle * middle) < energy ? near : far) = middle;
  }
  return near;
}

/// Bakes a walled channel four cells wide, and returns the relative L1 error of its depth.
double channel_error(int cells, double length, const Profile& bed, const Profile& exact, double q, double roughness,
                     const std::string& inlet, const std::string& outlet) {
  const Workspace here;
  const double cell = length / cells;
  here.write("terrain.asc", ascii_grid(cells, 4, cell, [&](double x, double /*y*/) { return bed(x); }));
  here.bake(river(fmt::format(
      R"("roughness": {}, "edges": {{"west": {{"discharge": {}{}}}, "east": {}, "north": "wall", "south": "wall"}})",
      roughness, q * 4 * cell, inlet, outlet)));
  const Image depth = here.image("depth");
  const Image flow = here.image("flow");
  double error = 0;
  double total = 0;
  for (int x = 0; x < cells; ++x) {
    error += std::abs(depth[0](x, 1) - exact((x + 0.5) * cell));
    total += exact((x + 0.5) * cell);
    CHECK(depth[0](x, 1) * flow[0](x, 1) == doctest::Approx(q).epsilon(0.01).scale(0));
  }
  MESSAGE("L1 error ", error / total);
  return error / total;
}

double macdonald_error(const Profile& shape, double q, double roughness, const std::string& inlet,
                       const std::string& outlet) {
  const Profile depth = [&](double x) { return std::cbrt(4 / g) * shape(x); };
  // z′ = (q²/(gh³) − 1)·h′ − n²q²/h^(10/3), integrated back from z(1000) = 0. A jump adds no step to the bed.
  constexpr int steps = 20'000;
  std::vector<double> bed(steps + 1);
  for (int step = steps - 1; step >= 0; --step) {
    const double x = (step + 0.5) * 1000 / steps;
    const double h = depth(x);
    const double slope = (q * q / (g * h * h * h) - 1) * (depth(x + 1e-4) - depth(x - 1e-4)) / 2e-4 -
                         square(roughness * q) / std::pow(h, 10.0 / 3);
    bed[step] = bed[step + 1] - slope * 1000 / steps;
  }
  return channel_error(
      200, 1000, [&](double x) { return bed[std::lround(x * steps / 1000)]; }, depth, q, roughness, inlet, outlet);
}

}  // namespace

TEST_CASE("a lake stays exactly at rest over an immersed and an emerged bump") {
  for (const double level : {0.5, 0.1}) {
    const Workspace here;
    here.write("terrain.asc", ascii_grid(100, 8, 0.25, [](double x, double /*y*/) { return bump(x); }));
    here.bake(river(fmt::format(R"("roughness": 0, "initial_level": {})", level)));
    CHECK(here.number("/report/steps") > 100);
    const Image depth = here.image("depth");
    const Image height = here.image("height");
    CHECK(largest_difference(here.image("flow"), make_image(100, 8, 2)) == 0);
    for (int x = 0; x < 100; ++x) {
      CHECK(std::abs(height[0](x, 3) - level) < 2e-5);
      CHECK((depth[0](x, 3) > 0) == (bump((x + 0.5) / 4) < level));
    }
  }
}

TEST_CASE("flow over the bump is within 2%: subcritical, transcritical and with a shock") {
  const auto critical_energy = [](double q) { return 0.2 + 1.5 * std::cbrt(q * q / g); };
  const auto energy = [](double q, double depth) { return depth + q * q / (2 * g * depth * depth); };
  const Profile slow = [&](double x) { return depth_for(energy(4.42, 2) - bump(x), 4.42, false); };
  const Profile through = [&](double x) { return depth_for(critical_energy(1.53) - bump(x), 1.53, x > 10); };
  const Profile shock = [&](double x) {
    return x < 11.6656 ? depth_for(critical_energy(0.18) - bump(x), 0.18, x > 10)
                       : depth_for(energy(0.18, 0.33) - bump(x), 0.18, false);
  };
  REQUIRE(slow(10) == doctest::Approx(1.707347));
  REQUIRE(through(25) == doctest::Approx(0.405781));
  REQUIRE(shock(0) == doctest::Approx(0.413736));
  for (const int cells : {100, 400}) {
    CHECK(channel_error(cells, 25, bump, slow, 4.42, 0, "", R"({"level": 2})") < 0.02);
    CHECK(channel_error(cells, 25, bump, through, 1.53, 0, "", R"({"level": 0.66})") < 0.02);
    CHECK(channel_error(cells, 25, bump, shock, 0.18, 0, "", R"({"level": 0.33})") < 0.02);
  }
}

TEST_CASE("MacDonald's four channels are within 2%") {
  const auto xi = [](double x) { return x / 1000 - 0.5; };
  CHECK(macdonald_error([&](double x) { return 1 + 0.5 * std::exp(-16 * square(xi(x))); }, 2, 0.033, "",
                        R"({"level": 0.748324})") < 0.02);
  CHECK(macdonald_error([&](double x) { return 1 - 0.2 * std::exp(-36 * square(xi(x))); }, 2.5, 0.04,
                        R"(, "depth": 0.741514)", R"("open")") < 0.02);
  CHECK(
      macdonald_error([&](double x) { return x <= 500 ? 1 - std::tanh(3 * xi(x)) / 3 : 1 - std::tanh(6 * xi(x)) / 6; },
                      2, 0.0218, "", R"("open")") < 0.02);
  const Profile jump = [&](double x) {
    if (x <= 500) return 0.9 - std::exp(-x / 250) / 6;
    return 1 - 0.348427 * std::exp(-20 * xi(x)) + 0.552264 * std::exp(-40 * xi(x)) - 0.55558 * std::exp(-60 * xi(x)) +
           0.8 * std::exp(x / 1000 - 1);
  };
  CHECK(macdonald_error(jump, 2, 0.0218, R"(, "depth": 0.543791)", R"({"level": 1.334747})") < 0.02);
}

TEST_CASE("dam breaks follow Ritter on a dry bed and Stoker on a wet one, and lose no water") {
  constexpr int cells = 1000;
  constexpr double upstream = 0.005;
  for (const double downstream : {0.0, 0.001}) {
    river::Problem problem({{0, 0}, 10.0 / cells, cells, 1});
    river::State start(cells, 1);
    for (int x = 0; x < cells; ++x) {
      problem.bed(x, 0) = 0;
      start.flow.depth(x, 0) = static_cast<float>(x < cells / 2 ? upstream : downstream);
    }
    const auto stepper = make_cpu_stepper(problem, std::move(start));
    river::Flow mean(cells, 1);
    double time = 0;
    while (time < 6) time += stepper->advance(4, mean);
    const river::State state = stepper->state();
    const double celerity = std::sqrt(g * upstream);
    double error = 0;
    double total = 0;
    for (int x = 0; x < cells; ++x) {
      const double speed = ((x + 0.5) * 10 / cells - 5) / time;
      double exact = square(2 * celerity - std::clamp(speed, -celerity, 2 * celerity)) / (9 * g);
      if (downstream > 0) exact = speed > 0.209963 ? downstream : std::max(exact, 0.00253936);
      error += std::abs(state.flow.depth(x, 0) - exact);
      total += exact;
    }
    CHECK(error / total < 0.01);
    CHECK(mean_of(state.flow.depth) == doctest::Approx((upstream + downstream) / 2).epsilon(1e-5).scale(0));
  }
}

}  // namespace riffle::test
