#include "geometry/transform.hpp"

#include <Eigen/Geometry>

#include "core/math.hpp"

namespace riffle {
namespace {

using Affine = Eigen::AffineCompact3d;

Affine to_eigen(const Transform& transform) { return Affine(Eigen::Matrix<double, 3, 4>(transform.columns.data())); }

Transform from_eigen(const Affine& affine) {
  Transform transform;
  std::copy_n(affine.data(), transform.columns.size(), transform.columns.begin());
  return transform;
}

}  // namespace

Transform Transform::translation(const Triple& offset) {
  return {{1, 0, 0, 0, 1, 0, 0, 0, 1, offset[0], offset[1], offset[2]}};
}

Transform Transform::scaling(const Triple& factors) {
  return {{factors[0], 0, 0, 0, factors[1], 0, 0, 0, factors[2], 0, 0, 0}};
}

Transform Transform::rotation(int axis, double degrees) {
  return from_eigen(Affine(Eigen::AngleAxisd(radians(degrees), Eigen::Vector3d::Unit(axis))));
}

Transform Transform::quaternion(const std::array<double, 4>& xyzw) {
  return from_eigen(Affine(Eigen::Quaterniond(xyzw.data()).normalized()));
}

Transform Transform::from(Space space) {
  Transform transform;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Triple unit{};
    unit[axis] = 1;
    std::ranges::copy(from_engine(space, unit), &transform.columns[3 * axis]);
  }
  return transform;
}

Transform Transform::inverse() const { return from_eigen(to_eigen(*this).inverse()); }

Transform Transform::operator*(const Transform& first) const { return from_eigen(to_eigen(*this) * to_eigen(first)); }

}  // namespace riffle
