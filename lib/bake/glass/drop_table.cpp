#include "bake/glass/drop_table.hpp"

#include <fmt/compile.h>

#include <mutex>

#include "core/parallel.hpp"
#include "glass/scene.hpp"

namespace riffle {
namespace {

constexpr double bytes_per_row = 100;

std::string table_name(int frame) { return fmt::format("drops_{:04}.csv", frame); }

std::string make_table(const glass::Scene& scene, const glass::Physics& physics) {
  // A drop that has left by the bottom or the left stands at the far end of the gutter.
  const Vec2 middle = physics.size * 0.5F;
  const auto unwrapped = [](float at, float centre, float period) {
    return at - centre > period / 2 ? at - period : at;
  };
  fmt::memory_buffer text;
  text.append(std::string_view("id,x,y,radius,volume,velocity_x,velocity_y,tail_x,tail_y\n"));
  for (const glass::Drop& drop : scene.drops) {
    std::array<char, 192> row{};
    char* end = fmt::format_to(row.data(), FMT_COMPILE("{},{},{},{},{},{},{},{},{}\n"), drop.id,
                               unwrapped(drop.position.x, middle.x, physics.torus.period.x),
                               unwrapped(drop.position.y, middle.y, physics.torus.period.y), drop.radius, drop.volume,
                               drop.velocity.x, drop.velocity.y, drop.tail.x, drop.tail.y);
    text.append(row.data(), end);
  }
  return fmt::to_string(text);
}

}  // namespace

FileOutput plan_drop_tables(int frames, double most_drops) {
  FileOutput output{"drops", {}, bytes_per_row * (most_drops + 1)};
  for (int frame = 0; frame < frames; ++frame) output.files.push_back(table_name(frame));
  return output;
}

void write_drop_tables(Sink& sink, const glass::History& history, int frames) {
  std::mutex one_at_a_time;
  parallel_for(frames, [&](int frame) {
    const std::string table = make_table(scene_at(history, static_cast<double>(frame) / frames), history.physics);
    const std::lock_guard lock(one_at_a_time);
    sink.write_file("drops", table_name(frame), table);
  });
}

}  // namespace riffle
