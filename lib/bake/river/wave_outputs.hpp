#pragma once

#include "bake/cusp_output.hpp"
#include "bake/job.hpp"
#include "bake/keyed_interactions.hpp"
#include "bake/patch_output.hpp"
#include "bake/river/mesh_output.hpp"
#include "river/model.hpp"

namespace riffle {

struct WaveOutputSettings {
  waves::CuspSettings cusps;
  PatchSettings patches;
  MeshSettings mesh;
  surface::Keyframes interactions;

  void describe(Fields& fields);
};

/// Adds the files of `cusps`, `patches` and `mesh` to a plan that has its grid and its images.
void plan_wave_outputs(Plan& plan, const WaveOutputSettings& settings, const Loop& loop);

/// Writes those of `waves`, `displacement`, `normal`, `strain`, `cusps`, `patches` and `mesh` that are wanted, and the
/// manifest's `octaves`, from which a game does the same advection.
void write_wave_outputs(Context& context, const river::Model& model, const CommonSettings& common,
                        const WaveOutputSettings& settings, double datum);

}  // namespace riffle
