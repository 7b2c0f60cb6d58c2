#pragma once

#include <rapidcheck.h>

#include <iostream>

namespace riffle::test {

/// Whether `property` holds for `count` cases, which are the same on every run.
template <class Property>
bool holds_for(int count, const Property& property) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = count;
  params.disableShrinking = true;  // each case is a bake
  const rc::detail::TestResult result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), params);
  const bool holds = result.is<rc::detail::SuccessResult>();
  if (!holds) rc::detail::printResultMessage(result, std::cerr);
  return holds;
}

/// Inside a property, an evenly random number.
inline double between(double low, double high) {
  return low + (high - low) * *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 1001)) / 1000;
}

}  // namespace riffle::test
