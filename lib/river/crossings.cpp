#include "river/crossings.hpp"

#include "core/fail.hpp"
#include "core/grid.hpp"

namespace riffle::river {

void require_level_crossings(const std::vector<Channel>& channels, const Placement& place) {
  struct Passage {
    std::size_t channel;
    const CurvePoint* point;

    /// Within this distance along it, a change of level is a waterfall.
    [[nodiscard]] double margin() const { return 4 * point->values[Channel::half_width]; }
  };
  std::vector<Passage> passages;
  std::vector<Brush> brushes;
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    const std::vector<CurvePoint>& points = channels[channel].points;
    for (std::size_t at = 0; at + 1 < points.size(); ++at) {
      const Passage passage{channel, &points[at]};
      if (std::min(points[at].distance, points.back().distance - points[at].distance) < passage.margin()) continue;
      passages.push_back(passage);
      brushes.push_back({points[at].position, points[at + 1].position, 0.75 * place.cell_size});
    }
  }
  const auto clash = [](const Passage& a, const Passage& b) {
    const bool is_same_reach =
        a.channel == b.channel && std::abs(a.point->distance - b.point->distance) < a.margin() + b.margin();
    return !is_same_reach && std::abs(a.point->values[Channel::level] - b.point->values[Channel::level]) >
                                 std::max(a.point->values[Channel::depth], b.point->values[Channel::depth]);
  };
  Grid<const Passage*> passed(place.width, place.height);
  std::vector<std::array<const Passage*, 2>> clashes(place.height);  // one of each row
  for_each_stroke(place, brushes, [&](std::size_t index, int y, int first, int last) {
    const Stretch stretch(brushes[index].from, brushes[index].to);
    for (int x = first; x < last; ++x) {
      if (stretch.nearest(place.centre(x, y)).distance > brushes[index].reach) continue;
      const Passage* earlier = std::exchange(passed(x, y), &passages[index]);
      if (earlier != nullptr && clash(*earlier, passages[index])) clashes[y] = {earlier, &passages[index]};
    }
  });
  for (const auto& [earlier, later] : clashes) {
    if (later == nullptr) continue;
    fail_key(fmt::format("splines.{}", later->channel),
             "it crosses {} at [{:.1f}, {:.1f}], where the two waters stand at {:.4g} m and {:.4g} m. Give them one "
             "elevation there, or bake an aqueduct as a river of its own",
             earlier->channel == later->channel ? "itself" : fmt::format("splines.{}", earlier->channel),
             later->point->position[0], later->point->position[1], later->point->values[Channel::level],
             earlier->point->values[Channel::level]);
  }
}

}  // namespace riffle::river
