#pragma once

#include <riffle/surface.hpp>

#include "formats/glb_writer.hpp"

namespace riffle {

/// The patches as they are drawn from `eye`, welded into one mesh without the triangles that the morph has closed.
WaterMesh mesh_patches(const surface::Water& water, const surface::Moment& moment,
                       std::span<const surface::Patch> patches, const surface::Vector3& eye);

}  // namespace riffle
