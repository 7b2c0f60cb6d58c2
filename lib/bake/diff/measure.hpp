#pragma once

#include <riffle/diff.hpp>

#include "bake/diff/subject.hpp"

namespace riffle::differ {

struct Criteria {
  std::optional<double> tolerance;  // by default that of the first side
  bool pictures = false;
};

/// Value by value. The parts have the same outline. A value that is not finite is thrown as a fault.
Deviation compare_values(const Part& a, const Part& b, const Criteria& criteria);

/// By block statistics, where one part or both come from a fingerprint.
Deviation compare_summaries(const Part& a, const Part& b, const Criteria& criteria);

/// A part's entry in a fingerprint.
Json summarise(const Part& part, int blocks);

/// Throws unless every value of the cell is finite.
void require_finite(const Image& values, const Part& part, int cell, const char* side);

/// As "frame 3, layer 1, north", with what the part has.
std::string place_of(const Part& part, std::optional<int> frame, int plane);

/// PNG files of both sides, and of `errors` against the tolerance.
std::vector<std::string> draw_difference(const Image& a, const Image& b, const Plane& errors, double tolerance);

}  // namespace riffle::differ
