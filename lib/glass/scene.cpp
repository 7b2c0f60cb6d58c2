#include "glass/scene.hpp"

namespace riffle::glass {
namespace {

/// A drop at a whole step, less `early` of the way that it slid in that step.
Drop drop_at(const Life& life, int time, float early, const History& history) {
  const Physics& physics = history.physics;
  const Key& key = *(std::ranges::upper_bound(life.keys.begin() + 1, life.keys.end(), time, {}, &Key::time) - 1);
  const auto area_at = [&](const Key& from, int when) {
    return std::max(0.0F, square(from.radius) - physics.shrinkage() * static_cast<float>(when - from.time));
  };
  Drop drop;
  drop.velocity = key.time == time ? key.velocity : Vec2{};
  drop.position = key.position - drop.velocity * (early * physics.step);
  drop.tail = key.tail;
  float area = area_at(key, time);
  if (life.stays) {
    const Key& first = life.keys.front();
    const Key& last = life.keys.back();
    const float through = static_cast<float>(time) / static_cast<float>(history.steps);
    area /= mix(1.0F, area_at(last, history.steps) / square(first.radius), through);
    drop.position = drop.position + physics.torus.between(last.position, first.position) * through;
    drop.tail = drop.tail + (first.tail - last.tail) * through;
  }
  // As in true evaporation, the area of the base falls steadily.
  if (time > life.fade) area *= static_cast<float>(life.end - time) / static_cast<float>(life.end - life.fade);
  drop.position = physics.torus.wrapped(drop.position);
  drop.radius = std::sqrt(area);
  drop.volume = physics.volume_of(drop.radius);
  return drop;
}

}  // namespace

Scene scene_at(const History& history, double phase) {
  const int loop = history.steps;
  const double exact = fraction(phase) * loop;
  const auto now = static_cast<int>(std::ceil(exact - 1e-6));
  const auto early = static_cast<float>(std::max(0.0, now - exact));
  Scene scene;
  scene.drops.reserve(history.lives.size());
  for (int index = 0; index < std::ssize(history.lives); ++index) {
    const Life& life = history.lives[index];
    // A life longer than the loop is on the pane more than once.
    for (int time = life.begin + wrap(now - life.begin, loop); time < life.end; time += loop) {
      Drop drop = drop_at(life, time, early, history);
      drop.id = index;
      if (drop.radius > 0) scene.drops.push_back(drop);
    }
  }

  // Lowered a little, so that film is quite gone after three lifetimes.
  const float per_step = history.physics.step / history.physics.film_lifetime;
  const auto left_after = [&](int steps) {
    constexpr float last = 0.05F;
    return std::max(0.0F, (std::exp(-per_step * static_cast<float>(steps)) - last) / (1 - last));
  };
  for (auto [piece, from_time, to_time] : history.film) {
    const int age = wrap(now - to_time, loop);
    piece.end_thickness *= left_after(age);
    piece.stroke.thickness *= left_after(age + to_time - from_time);
    if (piece.end_thickness > 0) scene.film.push_back(piece);
  }
  return scene;
}

}  // namespace riffle::glass
