#pragma once

#include "bake/output.hpp"
#include "core/engine_space.hpp"
#include "river/model.hpp"

// A river's surface at rest as one static mesh, for engines without CDLOD.
namespace riffle {

struct MeshSettings {
  int step = 2;

  void describe(Fields& fields);
};

FileOutput plan_mesh(const MeshSettings& settings, const Placement& grid);

void write_mesh(Sink& sink, const MeshSettings& settings, const river::Model& model, double datum, Space space);

}  // namespace riffle
