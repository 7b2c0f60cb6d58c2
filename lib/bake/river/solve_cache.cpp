#include "bake/river/solve_cache.hpp"

#include <fmt/core.h>

#include "formats/file.hpp"
#include "gpu/shallow_water.hpp"

namespace riffle {
namespace {

template <class T>
std::string_view bytes_of(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::string key_of(const river::Problem& problem, std::optional<int> step_limit) {
  const auto& [origin, cell_size, width, height] = problem.place;
  std::string key = fmt::format("{} {} {} {} {} {} {}", cell_size, width, height, step_limit.value_or(0),
                                problem.initial_level.value_or(-1e30F), hash_of(bytes_of(problem.bed.storage())),
                                hash_of(bytes_of(problem.roughness.storage())));
  for (const auto& [cell, side, type, value, depth] : problem.openings)
    key +=
        fmt::format(" {},{},{},{},{},{}", cell.x, cell.y, static_cast<int>(side), static_cast<int>(type), value, depth);
  for (const auto& [cell, rise] : problem.springs) key += fmt::format(" {},{},{}", cell.x, cell.y, rise);
  return key;
}

/// Hands each part of a solution to `transfer(pointer, bytes)`, to be written or read. Blocks of zeros, which is most
/// of a map, are left out.
template <class Transfer>
void each_part(river::Solution& solution, const Transfer& transfer) {
  const auto whole = [&](auto& value) { transfer(&value, sizeof value); };
  whole(solution.balance), whole(solution.residual), whole(solution.grids), whole(solution.steps),
      whole(solution.seconds);
  constexpr std::size_t block = 64;
  for (Plane* plane : {&solution.flow.depth, &solution.flow.east, &solution.flow.north}) {
    for (std::span<float> rest = plane->storage(); !rest.empty();) {
      const std::span<float> values = rest.first(std::min(block, rest.size()));
      rest = rest.subspan(values.size());
      bool is_used = bytes_of(values).find_first_not_of('\0') != std::string_view::npos;
      whole(is_used);
      if (is_used) transfer(values.data(), values.size_bytes());
    }
  }
}

}  // namespace

river::Solution settle_or_fetch(Context& context, const river::Problem& problem, std::optional<int> step_limit,
                                int round) {
  const std::string stage = fmt::format("flow{}", round);
  const std::string key = context.cache.is_on() ? key_of(problem, step_limit) : "";
  if (const std::optional<std::string> kept = context.cache.fetch(stage, key)) {
    river::Solution solution{river::Flow(problem.place.width, problem.place.height), {}};
    std::size_t read = 0;
    each_part(solution,
              [&](void* part, std::size_t bytes) { read += kept->copy(static_cast<char*>(part), bytes, read); });
    return solution;
  }
  river::Solution solution =
      gpu::settle(context.compute, problem, {.step_limit = step_limit, .progress = context.progress});
  if (context.cache.is_on()) {
    std::string bytes;
    each_part(solution,
              [&](const void* part, std::size_t size) { bytes.append(static_cast<const char*>(part), size); });
    context.cache.store(stage, key, bytes);
  }
  return solution;
}

}  // namespace riffle
