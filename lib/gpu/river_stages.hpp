#pragma once

#include "gpu/compute.hpp"
#include "river/foam.hpp"
#include "river/model.hpp"

// A river's stages after the solve, each on the chosen back end.
namespace riffle::gpu {

Plane carry_foam(Compute& compute, const river::FoamTransport& transport);

/// Advects a river's octaves. Its maps go to the device once.
class RiverSurface {
 public:
  RiverSurface(Compute& compute, const river::Model& model) : compute_(compute), model_(model) {}

  Image displace(const std::vector<Image>& tiles, int frame);

 private:
  const Buffer& on_device(std::span<const Plane> map);

  Compute& compute_;
  const river::Model& model_;
  std::vector<std::pair<const Plane*, Buffer>> uploaded_;
};

}  // namespace riffle::gpu
