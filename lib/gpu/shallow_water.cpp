#include "gpu/shallow_water.hpp"

#include <numeric>

#include "core/parallel.hpp"

namespace riffle::gpu {
namespace {

using namespace river;

constexpr std::string_view step_reason = "four steps of rounding; the CPU's cube root is good to 2e-5 of the friction";
constexpr Stage depth_stage{"shallow_water.depth", "m", 2e-5, step_reason};
constexpr Stage discharge_stage{"shallow_water.discharge", "m²/s", 5e-5, step_reason, 1e-3};
constexpr std::string_view total_reason = "each run stops within 0.3% of balance, on either side";
constexpr Stage volume_stage{"shallow_water.total_volume", "m³", 6e-3, total_reason};
constexpr Stage outflow_stage{"shallow_water.total_outflow", "m³/s", 6e-3, total_reason, 1e-3};

// These mirror passes/shallow_water*.
struct Constants {
  int width, height, stride, corner;
  float cell_size, wall_bed, dry_depth, courant, wave_damping, wave_stiffness, steepest_slope, downwind_share,
      least_depth_share, least_speed, level_relaxation;
  int spring_count, opening_count, is_sampled;
};

struct Clock {
  float speed;
  float next_speed;
  float elapsed;
  float sampled;
};

struct DeviceOpening {
  Cell cell;
  Cell outward;
  int type;
  float value;
  float depth;
  float settled;
};

class GpuStepper final : public Stepper {
 public:
  GpuStepper(Device& device, const Problem& problem, const State& start)
      : device_(device),
        constants_{problem.place.width,
                   problem.place.height,
                   static_cast<int>(problem.bed.stride()),
                   static_cast<int>(problem.bed.row(0) - problem.bed.storage().data()),
                   problem.cell_size(),
                   wall_bed,
                   scheme::dry_depth,
                   scheme::courant,
                   scheme::wave_damping,
                   scheme::wave_stiffness,
                   scheme::steepest_slope,
                   scheme::downwind_share,
                   scheme::least_depth_share,
                   scheme::least_speed(problem.cell_size()),
                   scheme::level_relaxation(problem.place),
                   static_cast<int>(problem.springs.size()),
                   static_cast<int>(problem.openings.size()),
                   0},
        speed_(signal_speed(problem, start)) {
    buffers_.push_back(device.allocate(sizeof(Clock)));
    for (const Plane* plane : {&problem.bed, &problem.roughness, &start.flow.depth, &start.flow.east, &start.flow.north,
                               &start.east_velocity, &start.north_velocity}) {
      const std::span values = plane->storage();
      device.write(buffers_.emplace_back(device.allocate(values.size_bytes())), 0, values.data(), values.size_bytes());
    }
    while (buffers_.size() < first_mean + 3) buffers_.push_back(device.allocate(problem.bed.storage().size_bytes()));
    std::vector<DeviceOpening> openings;
    const std::vector<float> settled = outward_velocities(problem, start);
    for (const Opening& opening : problem.openings) {
      openings.push_back({opening.cell, outward(opening.side), static_cast<int>(opening.type), opening.value,
                          opening.depth, settled[openings.size()]});
    }
    buffers_.push_back(device.upload(problem.springs));
    buffers_.push_back(device.upload(openings));
  }

  double advance(int steps, Flow& mean) override {
    Clock clock{speed_, 0, 0, 0};
    device_.write(buffers_[0], 0, &clock, sizeof(clock));
    for (int plane = 0; plane < 3; ++plane) device_.clear(buffers_[first_mean + plane]);
    for (int step = 0; step < steps; ++step) {
      constants_.is_sampled = step % scheme::averaging_interval == 0 ? 1 : 0;
      device_.run("shallow_water_step", buffers_, constants_, {constants_.width, constants_.height});
      device_.run("shallow_water_edges", buffers_, constants_, {1});
      std::swap_ranges(&buffers_[first_state], &buffers_[first_state + state_planes],
                       &buffers_[first_state + state_planes]);
    }
    device_.read(buffers_[0], 0, &clock, sizeof(clock));
    speed_ = clock.speed;
    fetch(first_mean, {&mean.depth, &mean.east, &mean.north});
    return clock.elapsed;
  }

  [[nodiscard]] State state() const override {
    State copy(constants_.width, constants_.height);
    fetch(first_state,
          {&copy.flow.depth, &copy.flow.east, &copy.flow.north, &copy.east_velocity, &copy.north_velocity});
    return copy;
  }

 private:
  static constexpr std::size_t first_state = 3;
  static constexpr std::size_t state_planes = 5;
  static constexpr std::size_t first_mean = first_state + 2 * state_planes;

  void fetch(std::size_t slot, std::initializer_list<Plane*> planes) const {
    for (Plane* plane : planes)
      device_.read(buffers_[slot++], 0, plane->storage().data(), plane->storage().size_bytes());
  }

  Device& device_;
  Constants constants_;
  float speed_;
  std::vector<Buffer> buffers_;  // by binding
};

/// Steps on the CPU, and compares the two back ends before two windows in every four.
class LockStep final : public Stepper {
 public:
  LockStep(Compute& compute, const Problem& problem, State start)
      : compute_(compute), problem_(problem), cpu_(make_cpu_stepper(problem, std::move(start))) {}

  double advance(int steps, Flow& mean) override {
    if (windows_++ % 4 <= 1) compare();
    return cpu_->advance(steps, mean);
  }
  [[nodiscard]] State state() const override { return cpu_->state(); }

 private:
  void compare() {
    const auto stepped = [&](const std::unique_ptr<Stepper>& stepper) {
      Flow mean(problem_.place.width, problem_.place.height);
      stepper->advance(scheme::averaging_interval, mean);
      return stepper->state().flow;
    };
    Flow on_cpu = stepped(make_cpu_stepper(problem_, cpu_->state()));
    Flow on_gpu = stepped(make_stepper(compute_.device(), problem_, cpu_->state()));
    compute_.compare(depth_stage, image_of(std::move(on_cpu.depth)), image_of(std::move(on_gpu.depth)));
    compute_.compare(discharge_stage, image_of(std::move(on_cpu.east), std::move(on_cpu.north)),
                     image_of(std::move(on_gpu.east), std::move(on_gpu.north)));
  }

  Compute& compute_;
  const Problem& problem_;
  std::unique_ptr<Stepper> cpu_;
  int windows_ = 0;
};

Image single(double value) {
  Image image = make_image(1, 1, 1);
  image[0](0, 0) = static_cast<float>(value);
  return image;
}

double volume_of(const Problem& problem, const Plane& depth) {
  const auto in_row = [&](int y) { return std::accumulate(depth.row(y), depth.row(y) + depth.width(), 0.0); };
  return reduce_in_order(depth.height(), 0.0, in_row, std::plus()) * square(problem.place.cell_size);
}

}  // namespace

std::unique_ptr<Stepper> make_stepper(Device& device, const Problem& problem, const State& start) {
  return std::make_unique<GpuStepper>(device, problem, start);
}

Solution settle(Compute& compute, const Problem& problem, SettleOptions options) {
  if (compute.mode() == Compute::Mode::cpu) return river::settle(problem, options);
  options.make_stepper = [&](const Problem& grid, const State& start) {
    return make_stepper(compute.device(), grid, start);
  };
  Solution on_gpu = river::settle(problem, options);
  if (compute.mode() == Compute::Mode::gpu) return on_gpu;

  options.make_stepper = [&](const Problem& grid, State start) {
    return std::make_unique<LockStep>(compute, grid, std::move(start));
  };
  Solution on_cpu = river::settle(problem, options);
  compute.compare(volume_stage, single(volume_of(problem, on_cpu.flow.depth)),
                  single(volume_of(problem, on_gpu.flow.depth)));
  compute.compare(outflow_stage, single(on_cpu.balance.outflow), single(on_gpu.balance.outflow));
  return on_cpu;
}

}  // namespace riffle::gpu
