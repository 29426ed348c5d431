// The residual of bundle adjustment: where a camera would see a point, less where it was seen.
#pragma once

#include <sinter/sinter.hpp>

namespace example {

using sinter::var;
using sinter::vec;

/// Rodrigues' formula. Near the angle 0, its first order is exact to rounding.
constexpr vec<3> rotated(const vec<3>& turn, const vec<3>& point) {
  const var angle = norm(turn);
  const vec<3> axis = turn / angle;
  const vec<3> exact = point * cos(angle) + cross(axis, point) * sin(angle) +
                       axis * (dot(axis, point) * (1 - cos(angle)));
  return where(angle > 1e-8, exact, point + cross(turn, point));
}

/// A camera is a rotation, a translation, a focal length and two terms of radial distortion.
constexpr vec<2> project(const vec<9>& camera, const vec<3>& point) {
  vec<3> seen = rotated({camera[0], camera[1], camera[2]}, point);
  seen += vec<3>{camera[3], camera[4], camera[5]};
  const vec<2> image = -vec<2>{seen[0], seen[1]} / seen[2];
  const var r2 = dot(image, image);
  return camera[6] * (1 + r2 * (camera[7] + r2 * camera[8])) * image;
}

inline constexpr auto reproject = sinter::fuse([](vec<9> camera, vec<3> point, vec<2> pixel) {
  const vec<2> miss = project(camera, point) - pixel;
  return sinter::outputs(miss, jacobian(miss, camera), jacobian(miss, point));
});

} // namespace example
