#pragma once

#include "bake/output.hpp"
#include "core/engine_space.hpp"
#include "river/water.hpp"

namespace riffle {

struct VolumeSettings {
  std::optional<double> voxel_size;

  void describe(Fields& fields);
};

FileOutput plan_volume(const VolumeSettings& settings, const Placement& map);

/// The water without its waves, as a level set and a velocity in the axes and units of `space`.
void write_volume(Sink& sink, const VolumeSettings& settings, const river::Water& water, double datum, Space space);

}  // namespace riffle
