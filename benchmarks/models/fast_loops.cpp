// An expert's loop for the forces between bodies. This file is built with -ffast-math.
#include "peers.hpp"

#include <cmath>
#include <cstddef>

void bench::gravity_by_fast_loops(std::size_t count, const double* x, const double* mass,
                                  double softening, double* out) {
  const double* const y = x + count;
  const double* const z = y + count;
  for (std::size_t i = 0; i < count; ++i) {
    double total[3]{};
    for (std::size_t j = 0; j < count; ++j) {
      const double way[] = {x[j] - x[i], y[j] - y[i], z[j] - z[i]};
      const double squared = way[0] * way[0] + way[1] * way[1] + way[2] * way[2] + softening;
      const double weight = mass[j] / (squared * std::sqrt(squared));
      total[0] += weight * way[0];
      total[1] += weight * way[1];
      total[2] += weight * way[2];
    }
    for (std::size_t k = 0; k < 3; ++k) {
      out[k * count + i] = total[k];
    }
  }
}
