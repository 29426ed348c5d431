// The gravitational acceleration of each of n bodies, from all the others.
#pragma once

#include <sinter/sinter.hpp>

namespace example {

/// It is added to each squared distance, so that a body does not pull on itself.
inline constexpr double softening = 1e-3;

/// `here` has shape (n, 1, 3) and `there` (n, 3), so that they broadcast to all pairs.
inline constexpr auto gravity = [](sinter::vec<3> here, sinter::vec<3> there, sinter::var mass) {
  const sinter::vec<3> way = there - here;
  const sinter::var squared = dot(way, way) + softening;
  return sum(way * (mass / (squared * sqrt(squared))), 1);
};

} // namespace example
