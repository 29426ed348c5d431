// Two families of power series on packs, for |z| <= 1. The derivative of each member is another
// member, so a function that is written with them has derivatives of any order that do not cancel.
#pragma once

#include <sinter/math/basics.hpp>

namespace sinter::detail::inline SINTER_ISA::math {

/// The sum of z^k / (k! b (b + 1) ... (b + k - 1)) from k = 0, for b >= 1.
template <real_pack P>
P hyp0f1(const P& b, const P& z) {
  using T = scalar_t<P>;
  P sum = 1;
  for (int k = sizeof(T) == 4 ? 7 : 12; k != 0; --k) {
    sum = muladd(z * (1 / (static_cast<T>(k) * (b + static_cast<T>(k - 1)))), sum, 1);
  }
  return sum;
}

/// The integral of t^(a - 1) exp(z t) from 0 to 1, which is the sum of z^k / (k! (a + k)).
template <real_pack P>
P exp_moment(const P& a, const P& z) {
  using T = scalar_t<P>;
  P sum = 0;
  for (int k = sizeof(T) == 4 ? 11 : 19; k != 0; --k) {
    sum = muladd(z * (1 / static_cast<T>(k)), sum, 1 / (a + static_cast<T>(k - 1)));
  }
  return sum;
}

} // namespace sinter::detail::inline SINTER_ISA::math
