// A reduced model, not a fluid solve. The impact throws up a ring of water with a share of the drop's energy; the
// two faces of the wall beneath it pull it back with 4πσR, and so does its weight. Its rim breaks into fingers at the
// Rayleigh–Plateau spacing, and they shed droplets. In a puddle the crater then closes and drives up a jet. The shares
// of mass and energy are chosen to give splashes of the usual look, and are not fitted to measurements.
#include "rain/splash.hpp"

#include "core/noise.hpp"

namespace riffle::rain {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;
constexpr double splash_threshold = 57.7;
constexpr float jet_thickness = 0.17F;  // its radius, over the crown's
constexpr int finger_beads = 20;
constexpr int rim_beads = 24;  // between two fingers
constexpr int jet_beads = 64;

enum Stream { spacing_stream, height_stream, finger_stream, droplet_stream, jet_stream };

struct Throw {
  double mass;    // of the ring, in drops
  double energy;  // its share of the drop's
  float flare;
};
constexpr Throw from_puddle{9, 0.36, 0.36F};
constexpr Throw from_ground{1, 0.14, 1.3F};

}  // namespace

double Strike::splash_number() const {
  const double weber = water_density * square(speed) * diameter * 1e-3 / surface_tension;
  return std::sqrt(weber * std::sqrt(water_density * speed * diameter * 1e-3 / viscosity));
}

Splash::Splash(const Strike& strike, Random random) : strike_(strike), random_(random) {
  const double diameter = strike.diameter * 1e-3;
  const bool is_puddle = strike.surface == Surface::puddle;
  const Throw& thrown = is_puddle ? from_puddle : from_ground;
  if (is_puddle) {
    const double crater = crater_radius(strike.diameter, strike.speed);
    const double swing = 1 / ripple_frequency(1.5 / crater);
    radius_ = static_cast<float>(0.85 * crater);
    spreading_ = static_cast<float>(0.5 * swing);
    // The crater's weight and surface drive the jet; its own weight and surface brake it.
    constexpr double tension = surface_tension / water_density;

    jet_speed_ = static_cast<float>(2.6 * std::sqrt(gravity * crater + 2 * tension / crater));
    jet_braking_ = static_cast<float>(gravity + 0.3 * tension / square(jet_thickness * radius_));
  } else {
    // Viscosity stops a drop on hard ground at about Re^⅕ of its width.
    const double reynolds = water_density * strike.speed * diameter / viscosity;
    radius_ = static_cast<float>(0.3 * diameter * std::pow(reynolds, 0.2));
    spreading_ = static_cast<float>(6 * diameter / strike.speed);
  }
  flare_ = thrown.flare;
  rim_radius_ = static_cast<float>(diameter * (is_puddle ? 0.13 : 0.07));
  fingers_ = std::max(5, static_cast<int>(full_turn * radius_ / (9 * rim_radius_) * random.between(-1, 0.8F, 1.1F)));
  raise_crown(thrown.mass * water_density * pi / 6 * std::pow(diameter, 3),
              strike.speed * std::sqrt(thrown.energy / thrown.mass));
  jet_start_ = 0.85F * crown_seconds();
  if (const double excess = strike.splash_number() / splash_threshold; excess > 1)
    shed_droplets(1 + static_cast<int>(std::log2(excess)));
}

float Splash::foot(float time) const { return radius_ * std::sqrt(1 - std::exp(-std::max(time, 0.0F) / spreading_)); }

void Splash::raise_crown(double mass, double speed) {
  const auto braking = [&](double radius) { return gravity + 4 * pi * surface_tension * radius / mass; };
  tick_ = static_cast<float>(speed / braking(radius_) / 100);
  for (double height = 0; height >= 0;) {
    // Falling, the rim sweeps up the wall, which halves its acceleration.
    speed -= tick_ * braking(foot(tick_ * static_cast<float>(heights_.size()))) * (speed > 0 ? 1 : 0.5);
    height += tick_ * speed;
    heights_.push_back(static_cast<float>(std::max(height, 0.0)));
  }
  crown_height_ = std::ranges::max(heights_);
}

float Splash::seconds() const {
  return strike_.surface == Surface::puddle
             ? std::max(jet_start_ + 2.2F * jet_speed_ / jet_braking_, 1.2F * crown_seconds())
             : 2.5F * crown_seconds();
}

float Splash::rim_height(float time) const {
  const float at = time / tick_;
  if (at <= 0 || at >= static_cast<float>(heights_.size() - 1)) return 0;
  const auto below = static_cast<std::size_t>(at);
  return mix(heights_[below], heights_[below + 1], at - static_cast<float>(below));
}

Rib Splash::rib(float turn, float time) const {
  const auto count = static_cast<float>(fingers_);
  const float age = saturate(time / crown_seconds());
  const float angle =
      full_turn * (turn + 0.6F / count * noise(random_.stream(spacing_stream), turn * count, 0.5F, fingers_));
  const Vec2 outward{std::cos(angle), std::sin(angle)};
  // The rim sags between its fingers, and a slanting drop throws more of the crown downwind.
  const float sag = 0.13F * std::sqrt(age) * std::abs(std::sin(full_turn / 2 * turn * count));
  const float slant = dot(outward, strike_.wind) / static_cast<float>(strike_.speed + length(strike_.wind));
  const float reach = 1 + 0.2F * noise(random_.stream(height_stream), turn * 4, 0.5F, 4) + 0.6F * slant - sag;
  const float radius = foot(time) + flare_ * crown_height_ * reach * age * (2 - age);
  return {outward, foot(time), {outward.x * radius, outward.y * radius, rim_height(time) * reach}};
}

Vec3 Splash::fingertip(int finger, float time) const {
  const Rib root = rib(static_cast<float>(finger) / static_cast<float>(fingers_), time);
  const Random own = random_.stream(finger_stream).stream(finger);
  const float lean = flare_ * own.between(0, 0.6F, 2);
  return root.top + normalized({root.outward.x * lean, root.outward.y * lean, 1}) *
                        (root.top.z * own.between(1, 0.12F, 0.45F) * (0.6F + flare_));
}

void Splash::shed_droplets(int each) {
  for (int index = 0; index < fingers_ * each; ++index) {
    const Random own = random_.stream(droplet_stream).stream(index);
    // The first to leave are the fastest and the finest.
    const float lateness = own.uniform(0);
    const float birth = crown_seconds() * mix(0.04F, 0.36F, lateness);
    const Vec3 tip = fingertip(index % fingers_, birth);
    const Vec3 velocity = (fingertip(index % fingers_, birth + tick_) - tip) * (own.between(1, 0.6F, 1.1F) / tick_);
    const Vec3 scatter{own.between(2, -1, 1), own.between(3, -1, 1), own.between(4, 0, 1)};
    droplets_.push_back({birth,
                         {tip, rim_radius_ * mix(0.6F, 1.7F, lateness) * own.between(5, 0.6F, 1.1F)},
                         velocity + scatter * (0.15F * length(velocity))});
  }
}

// With drag in proportion to speed, a droplet settles to the wind and its terminal speed v in a time v/g.
Bead Splash::fly(const Droplet& droplet, float time) const {
  const float age = time - droplet.birth;
  if (age < 0) return {droplet.bead.centre, 0};
  const auto terminal = static_cast<float>(terminal_speed(2e3 * droplet.bead.radius));
  const float settling = terminal / gravity;
  const Vec3 settled{strike_.wind.x, strike_.wind.y, -terminal};
  return {
      droplet.bead.centre + settled * age + (droplet.velocity - settled) * (-settling * std::expm1(-age / settling)),
      droplet.bead.radius};
}

void Splash::add_crown(float time, std::vector<Bead>& beads) const {
  const float thickness =
      rim_radius_ * (0.7F + saturate(time / crown_seconds())) * saturate(6 * rim_height(time) / crown_height_);
  for (int finger = 0; finger < fingers_; ++finger) {
    const std::size_t root = beads.size();
    for (int step = 0; step < rim_beads; ++step) {
      const float turn = static_cast<float>(finger * rim_beads + step) / static_cast<float>(fingers_ * rim_beads);
      beads.push_back({rib(turn, time).top, thickness});
    }
    const Vec3 tip = fingertip(finger, time);
    for (int step = 1; step <= finger_beads; ++step) {
      const float share = static_cast<float>(step) / finger_beads;
      beads.push_back(
          {mix(beads[root].centre, tip, share), thickness * (step == finger_beads ? 1.2F : 1 - 0.5F * share)});
    }
  }
}

void Splash::add_jet(float time, std::vector<Bead>& beads) const {
  const Random own = random_.stream(jet_stream);
  const float speed = jet_speed_ * own.between(0, 0.85F, 1);
  const float radius = jet_thickness * radius_;
  const Vec3 axis =
      Vec3{own.between(1, -0.08F, 0.08F), 0, 1} +
      Vec3{strike_.wind.x, strike_.wind.y, 0} * static_cast<float>(0.3 / (strike_.speed + length(strike_.wind)));
  const auto top = [&](float age) { return std::max(0.0F, (speed - jet_braking_ * age / 2) * age); };
  const float age = time - jet_start_;
  const float grown = saturate(top(age) / (3 * radius));
  // The tip's neck closes as the jet slows, and the drop above it is then braked by its weight alone.
  const float pinch = own.between(2, 0.55F, 0.8F) * speed / jet_braking_;
  const float neck = smoothstep(0.3F * pinch, pinch, age);
  for (int step = 0; step < jet_beads; ++step) {
    const float share = static_cast<float>(step) / (jet_beads - 1);
    const float girth = mix(1.1F - 0.25F * share, 1.15F - 0.75F * square(share), neck);
    beads.push_back({axis * ((top(age) - 1.2F * radius * neck) * share), radius * grown * girth});
  }
  for (int step = 1; step <= 8; ++step) {
    const float swell = radius * grown * 0.3F * static_cast<float>(step);
    beads.push_back({{0, 0, radius * grown * 2.2F - 2.2F * swell}, radius * grown + swell});
  }
  const float free = std::max(age - pinch, 0.0F);
  const float height = top(std::min(age, pinch)) + (speed - jet_braking_ * pinch - gravity * free / 2) * free;
  beads.push_back({axis * height, radius * (free > 0 ? 1 : grown) * mix(0.85F, 1.05F, neck)});
}

std::vector<Bead> Splash::beads(float time) const {
  std::vector<Bead> beads;
  add_crown(time, beads);
  if (strike_.surface == Surface::puddle) add_jet(time, beads);
  for (const Droplet& droplet : droplets_) beads.push_back(fly(droplet, time));
  return beads;
}

}  // namespace riffle::rain
