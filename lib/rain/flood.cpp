// Between the moments at which some lake comes to be full, every volume grows in proportion to the rain. So the
// flood is solved exactly, from one such moment to the next, and there is no time step.
#include "rain/flood.hpp"

#include <numeric>
#include <queue>

#include "core/parallel.hpp"

namespace riffle::rain {

Flood::Flood(const Catchment& ground, double total)
    : ground_(ground),
      total_(total),
      basins_(find_basins(ground)),
      lakes_(find_lakes(ground, basins_)),
      stages_(lakes_.all.size()) {
  std::vector<int> catchments(basins_.count);
  for (int y = 0; y < ground.height.height(); ++y) {
    for (int x = 0; x < ground.height.width(); ++x) catchments[basins_.label(x, y)] += ground.is_open(x, y) ? 1 : 0;
  }
  open_cells_ = std::accumulate(catchments.begin(), catchments.end(), 0.0);
  pour(catchments);
}

void Flood::pour(const std::vector<int>& catchments) {
  using Filling = std::pair<double, int>;  // the rain at which a lake will be full
  std::priority_queue<Filling, std::vector<Filling>, std::greater<>> fillings;
  const auto feed = [&](int index, double rain, double cells) {
    const Lake& lake = lakes_.all[index];
    std::vector<Stage>& stages = stages_[index];
    const Stage stage = stages.empty() ? Stage{rain, lake.floor_volume, cells}
                                       : Stage{rain, received(index, rain), stages.back().cells + cells};
    stages.push_back(stage);
    const double full = rain + std::max(lake.capacity - stage.volume, 0.0) / stage.cells;
    if (full <= total_) fillings.emplace(full, index);
  };
  for (int basin = 0; basin < basins_.count; ++basin) {
    if (catchments[basin] > 0) feed(basin, 0, catchments[basin]);
  }

  std::vector<int> onward(lakes_.all.size());  // where a full lake's water goes; any other keeps its own
  std::iota(onward.begin(), onward.end(), 0);
  while (!fillings.empty()) {
    const auto [rain, index] = fillings.top();
    fillings.pop();
    if (onward[index] != index) continue;
    const Lake& lake = lakes_.all[index];
    int next = lake.parent >= 0 && onward[lake.sibling] != lake.sibling ? lake.parent : lake.outlet;
    while (onward[next] != next) next = onward[next] = onward[onward[next]];
    onward[index] = next;
    feed(next, rain, stages_[index].back().cells);
  }
}

double Flood::received(int lake, double rain) const {
  const auto after = std::ranges::upper_bound(stages_[lake], rain, {}, &Stage::rain);
  return after == stages_[lake].begin() ? 0 : after[-1].volume + after[-1].cells * (rain - after[-1].rain);
}

Plane Flood::depth(double rain) const {
  std::vector<float> levels(lakes_.all.size(), Catchment::drain);
  for (int index = static_cast<int>(levels.size()) - 1; index > 0; --index) {
    const Lake& lake = lakes_.all[index];
    if (lake.parent >= 0 && levels[lake.parent] != Catchment::drain) {
      levels[index] = levels[lake.parent];
    } else if (!stages_[index].empty() && stages_[index].front().rain <= rain) {
      levels[index] = lake.level(received(index, rain));
    }
  }
  return generate(ground_.height.width(), ground_.height.height(),
                  [&](int x, int y) { return std::max(levels[basins_.label(x, y)] - ground_.height(x, y), 0.0F); });
}

Plane Flood::onset() const {
  Plane onset(ground_.height.width(), ground_.height.height());
  onset.fill(static_cast<float>(total_));
  parallel_for(static_cast<int>(lakes_.all.size()), [&](int index) {
    const std::vector<Stage>& stages = stages_[index];
    if (stages.empty()) return;
    auto stage = stages.begin();
    for (const Shore& shore : lakes_.all[index].shores) {
      while (stage + 1 != stages.end() && stage[1].volume <= shore.volume) ++stage;
      const double rain = stage->rain + (shore.volume - stage->volume) / stage->cells;
      onset(shore.x, shore.y) = static_cast<float>(std::min(rain, total_));
    }
  });
  return onset;
}

}  // namespace riffle::rain
