#pragma once

#include <variant>

#include "bake/job.hpp"

namespace riffle {

struct Detail {
  std::string key;
  std::variant<int, double, std::string, std::vector<int>, std::vector<double>, std::vector<std::string>> value;
};

/// Adds to a section of the manifest. Numbers are rounded to seven digits, which is all that a float holds.
void add_details(Context& context, const std::string& section, const std::vector<Detail>& details);
void add_exact_detail(Context& context, const std::string& section, const std::string& key, double value);

/// Takes `outputs` out of a recipe that left the choice of outputs to the defaults.
void leave_out_by_default(CommonSettings& common, std::initializer_list<std::string_view> outputs);

}  // namespace riffle
