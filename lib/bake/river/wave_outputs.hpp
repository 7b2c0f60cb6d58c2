#pragma once

#include "bake/cusp_output.hpp"
#include "bake/job.hpp"
#include "bake/patch_output.hpp"
#include "river/model.hpp"

namespace riffle {

/// Writes those of `waves`, `displacement`, `normal`, `strain`, `cusps` and `patches` that are wanted, and the
/// manifest's `octaves`, from which a game does the same advection.
void write_wave_outputs(Context& context, const river::Model& model, int resolution, const PatchSettings& patches,
                        const waves::CuspSettings& cusp_settings, double datum);

}  // namespace riffle
