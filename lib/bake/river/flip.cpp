#include "bake/river/given_water.hpp"
#include "core/fail.hpp"
#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "formats/sequence.hpp"
#include "formats/volume.hpp"
#include "geometry/scan.hpp"

namespace riffle {
namespace {

constexpr std::size_t draft_frames = 3;
constexpr double most_column_samples = 1e5;

/// Over the frames in which a cell is wet.
struct Sums {
  double frames;
  double height;
  double height_squared;
  double depth;
  Point discharge;
  double broken;  // frames with spray above the water, or air in it
};

/// One frame, seen in the world.
class Frame {
 public:
  Frame(const FlipSettings& settings, const std::filesystem::path& file)
      : volume_(read_volume(file)),
        surface_(find_surface(volume_, settings.surface.value_or(""), file)),
        velocity_(find_velocity(volume_, settings.velocity.value_or(""), file)),
        velocity_scale_(settings.velocity_scale),
        is_fog_(is_fog(surface_)) {
    const auto spaces = names(Space{});
    const auto* const stated = std::ranges::find(spaces, volume_.metadata[space_metadata]);
    to_world_ =
        settings.pose.to_world(stated == spaces.end() ? Space::houdini : static_cast<Space>(stated - spaces.begin()));
    to_file_ = to_world_.inverse();
    const Bounds& own = surface_.bounds;
    if (!settings.pose.up && stated == spaces.end() && !own.empty() && own.size(1) > 1.25 * own.size(2)) {
      fail_key("flip.up",
               "the water in {} is {:.3g} along y and {:.3g} along z, so y may not be up as in Houdini; give \"z\" for "
               "Blender, or \"y\"",
               file.string(), own.size(1), own.size(2));
    }
    for (const Bounds& block : surface_.blocks()) {
      Bounds& placed = blocks_.emplace_back();
      for (unsigned corner = 0; corner < 8; ++corner) placed.add(to_world_(block.corner(corner)));
      bounds.add(placed);
    }
    voxel = farthest;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      Triple edge{};
      edge[axis] = surface_.voxel_size[axis];
      const auto [east, north, up] = to_world_.direction(edge);
      voxel = std::min(voxel, std::hypot(east, north, up));
    }
    lattice = to_world_(surface_.origin);
    if (!bounds.empty() && !(bounds.size(2) / voxel < most_column_samples))
      fail_input("{}: its water is over {:g} voxels high; check flip.up", file.string(), most_column_samples);
  }

  void add_to(Grid<Sums>& sums, const Placement& place) const {
    // Only the heights at which a column meets active voxels are sampled.
    Grid<std::array<int, 2>> spans(place.width, place.height);
    for (const Bounds& block : blocks_) {
      const Point low = place.to_cells({block.low[0] - voxel, block.low[1] - voxel});
      const Point high = place.to_cells({block.high[0] + voxel, block.high[1] + voxel});
      const auto [west, east] = covered(low[0], high[0], place.width);
      const auto [south, north] = covered(low[1], high[1], place.height);
      const auto bottom = static_cast<int>((block.low[2] - bounds.low[2]) / voxel);
      const int top = static_cast<int>((block.high[2] - bounds.low[2]) / voxel) + 5;
      for (int y = south; y < north; ++y) {
        for (auto& [from, to] : std::span(spans.row(y) + west, east - west))
          std::tie(from, to) = std::pair(to == 0 ? bottom : std::min(from, bottom), std::max(to, top));
      }
    }
    // Samples fall on voxel centres where the grid is upright.
    const double floor = lattice[2] + (std::floor((bounds.low[2] - lattice[2]) / voxel) - 1) * voxel;
    parallel_for(place.height, [&](int y) {
      std::vector<Triple> samples;
      for (int x = 0; x < place.width; ++x) {
        const auto [from, to] = spans(x, y);
        samples.resize(to - from);
        if (to > 0)
          add_column({place.centre(x, y)[0], place.centre(x, y)[1], floor + from * voxel}, samples, sums(x, y));
      }
    });
  }

  Bounds bounds;
  double voxel;    // m
  Triple lattice;  // the centre of one voxel

 private:
  /// The river in a column is its longest run of water; any other is spray, or lies under a pocket of air.
  void add_column(const Triple& base, std::vector<Triple>& samples, Sums& sums) const {
    surface_.sample(to_file_(base), to_file_.direction({0, 0, voxel}), false, samples);
    const auto outside = [&](std::size_t at) { return is_fog_ ? fog_surface - samples[at][0] : samples[at][0]; };
    int runs = 0;
    Point longest{};  // from and to, in samples
    double start = 0;
    for (std::size_t at = 1; at < samples.size(); ++at) {
      const bool is_in = outside(at) < 0 && at + 1 < samples.size();
      if (is_in == (outside(at - 1) < 0)) continue;
      const double crossing = static_cast<double>(at - 1) +
                              std::clamp(outside(at - 1) / (outside(at - 1) - outside(at) + 1e-300), 0.0, 1.0);
      if (is_in) start = crossing;
      if (!is_in && crossing - start > longest[1] - longest[0]) longest = {start, crossing};
      runs += is_in ? 0 : 1;
    }
    const double depth = (longest[1] - longest[0]) * voxel;
    if (!(depth > 0)) return;

    const double height = base[2] + longest[1] * voxel;
    samples.resize(static_cast<std::size_t>(std::clamp(std::ceil(depth / voxel), 1.0, 16.0)));
    const double step = depth / static_cast<double>(samples.size());
    Triple velocity{};
    for (std::size_t part = 0; part < velocity_.size(); ++part) {
      velocity_[part]->sample(to_file_({base[0], base[1], height - step / 2}), to_file_.direction({0, 0, -step}), true,
                              samples);
      for (const Triple& sample : samples) {
        for (std::size_t axis = 0; axis < (velocity_.size() == 1 ? 3 : 1); ++axis)
          velocity[part + axis] += sample[axis] * step * velocity_scale_;
      }
    }
    const Triple discharge = to_world_.direction(velocity);
    sums = {sums.frames + 1,
            sums.height + height,
            sums.height_squared + square(height),
            sums.depth + depth,
            {sums.discharge[0] + discharge[0], sums.discharge[1] + discharge[1]},
            sums.broken + (runs > 1 ? 1 : 0)};
  }

  Volume volume_;
  const VolumeGrid& surface_;
  std::vector<const VolumeGrid*> velocity_;
  double velocity_scale_;
  bool is_fog_;
  Transform to_world_;
  Transform to_file_;
  std::vector<Bounds> blocks_;
};

/// Sums on a grid that grows to hold each frame.
struct Average {
  Placement place;
  Grid<Sums> sums;

  void add(const Frame& frame, std::optional<double> cell_size) {
    if (frame.bounds.empty()) return;
    if (sums.empty()) {
      const double cell = cell_size.value_or(frame.voxel);
      const auto corner = [&](int axis) {
        return frame.lattice[axis] - frame.voxel / 2 +
               std::floor((frame.bounds.low[axis] - frame.lattice[axis]) / cell) * cell;
      };
      place = {{corner(0), corner(1)}, cell, 0, 0};
    }
    const Point low = place.to_cells({frame.bounds.low[0], frame.bounds.low[1]});
    const Point high = place.to_cells({frame.bounds.high[0], frame.bounds.high[1]});
    const Point first{std::min(std::floor(low[0]), 0.0), std::min(std::floor(low[1]), 0.0)};
    const Point size{std::max<double>(std::ceil(high[0]), place.width) - first[0],
                     std::max<double>(std::ceil(high[1]), place.height) - first[1]};
    require_grid_fits(size[0], size[1], place.cell_size, 250, "cell_size");
    if (size[0] > place.width || size[1] > place.height) {
      Grid<Sums> grown(static_cast<int>(size[0]), static_cast<int>(size[1]));
      for (int y = 0; y < place.height; ++y)
        std::copy_n(sums.row(y), place.width, &grown(static_cast<int>(-first[0]), y - static_cast<int>(first[1])));
      sums = std::move(grown);
      place = {place.centre(first[0] - 0.5, first[1] - 0.5), place.cell_size, sums.width(), sums.height()};
    }
    frame.add_to(sums, place);
  }
};

std::vector<InputPath> files_of(const FlipSettings& settings) {
  const auto sequence = find_sequence(settings.path.file);
  if (sequence.empty() && settings.frames)
    fail_key("flip.frames", "{} is one file; write #### in place of the frame's number", settings.path.file.string());
  if (sequence.empty()) return {settings.path};
  const auto [first, last] = settings.frames.value_or(std::array{sequence.begin()->first, sequence.rbegin()->first});
  std::vector<InputPath> files;
  for (const auto& [frame, name] : sequence) {
    if (frame >= first && frame <= last)
      files.push_back({settings.path.file.parent_path() / name,
                       (std::filesystem::path(settings.path.shown).parent_path() / name).generic_string()});
  }
  if (!sequence.contains(first) || !sequence.contains(last)) {
    fail_key("flip.frames", "{} has no frame {}; its frames run from {} to {}", settings.path.file.string(),
             sequence.contains(first) ? last : first, sequence.begin()->first, sequence.rbegin()->first);
  }
  return files;
}

}  // namespace

GivenWater read_flip(const FlipSettings& settings, std::optional<double> cell_size, bool draft,
                     std::vector<InputPath>& inputs) {
  const std::vector<InputPath> files = files_of(settings);
  const std::size_t count = draft ? std::min(files.size(), draft_frames) : files.size();
  Average average;
  double datum = highest;
  for (std::size_t index = 0; index < count; ++index) {
    inputs.push_back(files[(2 * index + 1) * files.size() / (2 * count)]);
    const Frame frame(settings, inputs.back().file);
    average.add(frame, cell_size);
    datum = std::min(datum, frame.bounds.low[2]);
  }

  const std::string name = settings.path.file.string();
  if (average.sums.empty()) fail_input("{}: its surface grid is empty", name);
  river::Sheet sheet(average.place);
  sheet.churn = Plane(sheet.place.width, sheet.place.height);
  for_each_cell(sheet.place.width, sheet.place.height, [&](int x, int y) {
    const Sums& sums = average.sums(x, y);
    if (2 * sums.frames < static_cast<double>(count)) return;
    const double height = sums.height / sums.frames;
    sheet.height(x, y) = static_cast<float>(height - datum);
    sheet.depth(x, y) = static_cast<float>(sums.depth / sums.frames);
    for (int axis = 0; axis < 2; ++axis) sheet.flow[axis](x, y) = static_cast<float>(sums.discharge[axis] / sums.depth);
    if (!(std::abs(sheet.flow[0](x, y)) + std::abs(sheet.flow[1](x, y)) < 1000))
      fail_input("{}: a velocity is not finite, or over 1,000 m/s; check velocity_scale", name);
    // Water that breaks up, or heaves by much of its depth, is white.
    const auto heave = static_cast<float>(std::sqrt(std::max(sums.height_squared / sums.frames - square(height), 0.0)));
    sheet.churn(x, y) = static_cast<float>(1.5 * sums.broken / sums.frames) +
                        smoothstep(0.1F, 0.5F, heave / (sheet.depth(x, y) + 0.2F));
  });
  if (range_of(sheet.depth).high <= 0)
    fail_input("{}: no place is under water in half of the frames; a level set is negative inside", name);
  return {with_margins(sheet), datum, static_cast<int>(count)};
}

}  // namespace riffle
