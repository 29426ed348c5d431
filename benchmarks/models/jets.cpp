// The residual of examples/vectors/reprojection.hpp, as a user of Ceres writes it.
#include "peers.hpp"

#include <ceres/jet.h>

#include <array>
#include <cstddef>

namespace bench {
namespace {

template <class T>
std::array<T, 2> projected(const T* camera, const T* point) {
  const auto crossed = [&](const T* a, int k) {
    return a[(k + 1) % 3] * point[(k + 2) % 3] - a[(k + 2) % 3] * point[(k + 1) % 3];
  };
  const T squared = camera[0] * camera[0] + camera[1] * camera[1] + camera[2] * camera[2];
  T seen[3];
  if (squared > T(1e-16)) {
    const T angle = sqrt(squared);
    const T cosine = cos(angle);
    const T sine = sin(angle);
    const T inverse = 1.0 / angle;
    const T axis[] = {camera[0] * inverse, camera[1] * inverse, camera[2] * inverse};
    const T along = (axis[0] * point[0] + axis[1] * point[1] + axis[2] * point[2]) * (1.0 - cosine);
    for (int k = 0; k < 3; ++k) {
      seen[k] = point[k] * cosine + crossed(axis, k) * sine + axis[k] * along + camera[3 + k];
    }
  } else {
    for (int k = 0; k < 3; ++k) {
      seen[k] = point[k] + crossed(camera, k) + camera[3 + k];
    }
  }
  const T x = -seen[0] / seen[2];
  const T y = -seen[1] / seen[2];
  const T r2 = x * x + y * y;
  const T scale = camera[6] * (1.0 + r2 * (camera[7] + r2 * camera[8]));
  return {scale * x, scale * y};
}

} // namespace

void reproject_by_jets(std::size_t count, const double* cameras, const double* points,
                       const double* pixels, double* misses, double* by_camera, double* by_point) {
  using jet = ceres::Jet<double, 12>;
  for (; count != 0; --count) {
    jet given[12];
    for (int k = 0; k < 12; ++k) {
      given[k] = jet(k < 9 ? *cameras++ : *points++, k);
    }
    for (const jet& image : projected(given, given + 9)) {
      *misses++ = image.a - *pixels++;
      for (int k = 0; k < 12; ++k) {
        *(k < 9 ? by_camera++ : by_point++) = image.v[k];
      }
    }
  }
}

} // namespace bench
