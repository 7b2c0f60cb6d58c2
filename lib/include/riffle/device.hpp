#pragma once

#include <string>

namespace riffle {

struct DeviceChoice {
  std::string name;       // an index, or part of a name; empty takes the fastest kind of device
  bool validate = false;  // run under Vulkan's validation layers, and fail on what they find
};

struct DeviceInfo {
  std::string name;
  bool is_hardware = false;
};

}  // namespace riffle
