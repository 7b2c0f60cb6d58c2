#include "river/stepper.hpp"

#include <bit>
#include <span>

#include "core/parallel.hpp"
#include "river/opening_flux.hpp"
#include "river/step_kernel.hpp"
#include "river/wet_area.hpp"

namespace riffle::river {
namespace {

float signal_speed(float drift, float depth) {
  return 0.5F * (drift + std::sqrt(square(drift) + scheme::wave_stiffness * depth));
}

template <class Item>
std::span<const Item> in_rows(const std::vector<Item>& items, int first, int last) {
  const auto below = [&](int y) {
    return std::partition_point(items.begin(), items.end(), [&](const Item& item) { return item.cell.y < y; });
  };
  return {below(first), below(last)};
}

/// Steps only the chunks in reach of water, in bands of rows that each stay with one thread.
class CpuStepper final : public Stepper {
 public:
  CpuStepper(const Problem& problem, State start) : problem_(problem) {
    const auto [origin, cell_size, width, height] = problem.place;
    states_ = {std::move(start), State(width, height)};
    const int words = divide_up(divide_up(width, chunk_width), chunks_per_word);
    live_ = {Grid<ChunkWord>(words, height, 1), Grid<ChunkWord>(words, height, 1)};
    take_up_state();
  }

  double advance(int steps, Flow& mean) override {
    clear(mean);
    double elapsed = 0;
    double sampled = 0;
    for (int index = 0; index < steps; ++index) {
      if (index % 32 == 0) balance_bands();
      const float step_over_cell = scheme::courant / speed_;
      const double seconds = step_over_cell * problem_.place.cell_size;
      const bool sampling = index % scheme::averaging_interval == 0;
      elapsed += seconds;
      if (sampling) sampled += seconds;
      take({&problem_, &states_[0], &states_[1], &live_[0], &live_[1], step_over_cell, sampling ? &mean : nullptr,
            static_cast<float>(seconds / sampled)});
    }
    return elapsed;
  }

  [[nodiscard]] State state() const override {
    State copy;
    copy.flow.depth = states_[0].flow.depth.clone();
    copy.flow.east = states_[0].flow.east.clone();
    copy.flow.north = states_[0].flow.north.clone();
    copy.east_velocity = states_[0].east_velocity.clone();
    copy.north_velocity = states_[0].north_velocity.clone();
    return copy;
  }

  bool amend(const std::function<void(State&)>& change) override {
    change(states_[0]);
    take_up_state();
    return true;
  }

 private:
  struct alignas(64) Band {
    int first = 0;
    int last = 0;
    float speed = 0;
  };

  void take_up_state() {
    speed_ = signal_speed(problem_, states_[0]);
    settled_ = outward_velocities(problem_, states_[0]);
    for_each_used(states_[0].flow.depth, [&](int x, int y) {
      if (states_[0].flow.depth(x, y) > 0) wake(live_[0], {x, y});
    });
  }

  void wake(Grid<ChunkWord>& live, Cell cell) const {
    for (const int x : {std::max(cell.x - 1, 0), std::min(cell.x + 1, problem_.place.width - 1)}) {
      mark_chunk(live.row(cell.y), x / chunk_width);
    }
  }

  /// Water crosses only the faces of wet cells, so the depths say where to clear. Other pages stay untouched.
  void clear(Flow& mean) const {
    const int rows = problem_.place.height;
    std::vector<std::pair<int, int>> wet(rows + 2);  // from the row below the map
    parallel_for(rows, [&](int y) { wet[y + 1] = used_span(mean.depth, y); });
    parallel_for(rows + 1, [&](int row) {
      for (const auto& [first, last] : {wet[row], wet[row + 1]}) {
        for (Plane* plane : {&mean.depth, &mean.east, &mean.north}) {
          if (first < last) std::fill(plane->row(row - 1) + first - 1, plane->row(row - 1) + last, 0.0F);
        }
      }
    });
  }

  void balance_bands() {
    constexpr int least_chunks = 200;  // a smaller band costs more to hand out than to step
    const Grid<ChunkWord>& live = live_[0];
    std::vector<int> chunks_below(live.height() + 1);
    for (int y = 0; y < live.height(); ++y) {
      chunks_below[y + 1] = chunks_below[y];
      for (int word = 0; word < live.width(); ++word) chunks_below[y + 1] += std::popcount(live(word, y));
    }
    const int count = std::clamp(chunks_below.back() / least_chunks, 1, thread_count());
    bands_.assign(count, {0, live.height()});
    for (int band = 1; band < count; ++band) {
      const auto split = std::lower_bound(chunks_below.begin(), chunks_below.end(), chunks_below.back() / count * band);
      int row = std::max(static_cast<int>(split - chunks_below.begin()), bands_[band - 1].first);
      // A south opening writes to the row below its own, which must then be in the same band.
      const auto faces_south = [](const Opening& opening) { return opening.side == Side::south; };
      while (std::ranges::any_of(in_rows(problem_.openings, row, row + 1), faces_south)) ++row;
      bands_[band - 1].last = bands_[band].first = row;
    }
  }

  void take(const Step& step) {
    parallel_bands(static_cast<int>(bands_.size()), [&](int index) {
      Band& band = bands_[index];
      band.speed = step_rows(step, band.first, band.last);
      band.speed = std::max(band.speed, feed(step, band));
      band.speed = std::max(band.speed, open(step, band));
    });
    speed_ = scheme::least_speed(problem_.cell_size());
    for (const Band& band : bands_) speed_ = std::max(speed_, band.speed);
    std::swap(states_[0], states_[1]);
    std::swap(live_[0], live_[1]);
  }

  [[nodiscard]] float feed(const Step& step, const Band& band) const {
    float deepest = 0;
    for (const Spring& spring : in_rows(problem_.springs, band.first, band.last)) {
      const auto [x, y] = spring.cell;
      float& depth = step.after->flow.depth(x, y);
      depth += spring.rise * step.step_over_cell * problem_.cell_size();
      deepest = std::max(deepest, depth);
      wake(*step.live_after, spring.cell);
    }
    return signal_speed(0, deepest);
  }

  float open(const Step& step, const Band& band) {
    const float relaxation = scheme::level_relaxation(problem_.place);
    float fastest = 0;
    for (const Opening& opening : in_rows(problem_.openings, band.first, band.last)) {
      const auto [x, y] = opening.cell;
      const auto [face_x, face_y] = face_owner(opening.cell, opening.side);
      const bool eastward = runs_north(opening.side);
      Plane Flow::*const discharges = eastward ? &Flow::east : &Flow::north;
      Plane State::*const velocities = eastward ? &State::east_velocity : &State::north_velocity;
      const float depth = step.after->flow.depth(x, y);
      const float crossing = (step.before->flow.*discharges)(face_x, face_y);
      float& velocity = (step.after->*velocities)(face_x, face_y);
      float& discharge = (step.after->flow.*discharges)(face_x, face_y);
      // The kernel averages only the faces of cells on the map.
      if (step.mean != nullptr && (face_x < 0 || face_y < 0)) {
        float& mean = (step.mean->*discharges)(face_x, face_y);
        mean = mix(mean, crossing, step.mean_weight);
      }
      const bool lets_in = opening.type == Opening::Type::inlet || opening.type == Opening::Type::level;
      if (depth == 0 && !lets_in && discharge == 0) continue;

      const State& before = *step.before;
      const auto sign = static_cast<float>(outward_sign(opening.side));
      const Cell inner = Cell{face_x, face_y} + outward(opening.side) * -1;
      const float sideways = eastward ? before.north_velocity(x, y) + before.north_velocity(x, y - 1)
                                      : before.east_velocity(x, y) + before.east_velocity(x - 1, y);
      const Inside inside{problem_.bed(x, y), problem_.roughness(x, y), depth,
                          sign * (before.*velocities)(inner.x, inner.y), 0.5F * sideways};
      const Outflow outflow = flux_through(opening, inside, settled_[&opening - problem_.openings.data()], relaxation);
      velocity = sign * outflow.velocity;
      discharge = sign * outflow.discharge;
      if (outflow.discharge == 0) continue;
      wake(*step.live_after, opening.cell);
      fastest = std::max(fastest, signal_speed(std::abs(outflow.velocity), outflow.discharge / outflow.velocity));
    }
    return fastest;
  }

  const Problem& problem_;
  float speed_ = 0;
  std::vector<float> settled_;
  std::array<State, 2> states_;  // the present, then scratch
  std::array<Grid<ChunkWord>, 2> live_;
  std::vector<Band> bands_;
};

}  // namespace

float signal_speed(const Problem& problem, const State& state) {
  const auto in_row = [&](int y) {
    float fastest = 0;
    const auto [first, last] = used_span(state.flow.depth, y);
    for (int x = first; x < last; ++x) {
      const float drift = std::abs(state.east_velocity(x, y)) + std::abs(state.north_velocity(x, y));
      const float depth = state.flow.depth(x, y);
      if (depth > 0 || drift > 0) fastest = std::max(fastest, signal_speed(drift, depth));
    }
    return fastest;
  };
  return reduce_in_order(problem.place.height, scheme::least_speed(problem.cell_size()), in_row,
                         [](float a, float b) { return std::max(a, b); });
}

std::vector<float> outward_velocities(const Problem& problem, const State& state) {
  std::vector<float> velocities;
  for (const Opening& opening : problem.openings) {
    const auto [x, y] = face_owner(opening.cell, opening.side);
    const Plane& plane = runs_north(opening.side) ? state.east_velocity : state.north_velocity;
    velocities.push_back(static_cast<float>(outward_sign(opening.side)) * plane(x, y));
  }
  return velocities;
}

std::unique_ptr<Stepper> make_cpu_stepper(const Problem& problem, State start) {
  return std::make_unique<CpuStepper>(problem, std::move(start));
}

}  // namespace riffle::river
