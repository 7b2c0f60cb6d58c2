#pragma once

#include <cstdint>
#include <vector>

#include "core/grid.hpp"
#include "core/vector.hpp"

namespace riffle::glass {

/// A spherical cap of water.
struct Drop {
  Vec2 position;
  Vec2 velocity;
  Vec2 tail;         // the way that it is drawn out; at length 1 it is a full teardrop
  float volume = 0;  // m³
  float radius = 0;  // of its base
  float owed = 0;    // m³ of film that has yet to gather into this bead
  int id = 0;
};

/// Drops by column, in no particular order. The float columns are padded for whole-vector access.
class Drops {
 public:
  static constexpr std::uint8_t waking_steps = 2;

  [[nodiscard]] int size() const { return static_cast<int>(id.size()); }

  [[nodiscard]] Drop operator[](int at) const {
    return {
        {x[at], y[at]}, {velocity_x[at], velocity_y[at]}, {tail_x[at], tail_y[at]}, volume[at], radius[at], owed[at],
        id[at]};
  }
  [[nodiscard]] bool is_moving(int at) const { return velocity_x[at] != 0 || velocity_y[at] != 0; }

  /// Replaces a drop, and wakes it.
  void set(int at, const Drop& drop);
  void add(const Drop& drop);
  /// `places` rise. From the last of them down, the last drop takes each one's place.
  void remove(std::span<const int> places);
  /// Orders them by cells of the pane, so that neighbours lie near each other in memory.
  void sort_by_place(Vec2 period);
  void wake(int at) { awake[at] = waking_steps; }

  std::vector<float> x, y, velocity_x, velocity_y, tail_x, tail_y, volume, radius, owed;
  /// The m³ that the last step left as film, and evaporated.
  std::vector<float> shed, dried;
  std::vector<int> id;
  /// Steps for which a drop stays awake. Two sleeping drops have not changed since they were found to be apart.
  std::vector<std::uint8_t> awake;
  /// For `merge_drops`: each drop's most urgent contact, and −1 outside it.
  std::vector<int> best_contact;

 private:
  /// In parallel, where each has many `elements` to move.
  template <class Work>
  void for_each_column(std::size_t elements, const Work& work);

  std::array<std::vector<float>*, 11> columns() {
    return {&x, &y, &velocity_x, &velocity_y, &tail_x, &tail_y, &volume, &radius, &owed, &shed, &dried};
  }
};

}  // namespace riffle::glass
