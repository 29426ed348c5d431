// The peers for the jobs on vectors that need flags or libraries of their own.
#pragma once

#include <cstddef>

namespace bench {

/// The residuals and Jacobians of so many observations, by Ceres's dual numbers. All are row-major.
void reproject_by_jets(std::size_t count, const double* cameras, const double* points,
                       const double* pixels, double* misses, double* by_camera, double* by_point);

/// Built with -ffast-math. Each of `x` and `out` is three arrays, one for each coordinate.
void gravity_by_fast_loops(std::size_t count, const double* x, const double* mass, double softening,
                           double* out);

} // namespace bench
