// The modified Bessel functions of orders 0 and 1 on packs: a polynomial in x^2 near 0, and one in
// 1/x times exp(x) / sqrt(x) beyond.
#pragma once

#include <sinter/math/exp.hpp>

namespace sinter::detail::inline SINTER_ISA::math {

template <int Order, real_pack P>
SINTER_INLINE P near_bessel(const P& size) {
  using T = scalar_t<P>;
  const P half = T{0.5} * at_most(size, coefficients<T>::bessel_limit);
  const P z = half * half;
  if constexpr (Order == 0) {
    return muladd(z, polynomial(z, coefficients<T>::i0), 1);
  } else {
    return muladd(half * z, polynomial(z, coefficients<T>::i1), half);
  }
}

template <real_pack P>
SINTER_INLINE P far_bessel(const P& size, const auto& table) {
  const P v = 1 / size - scalar_t<P>{0.0625};
  return polynomial(v, v * v, table) / sqrt(size);
}

/// The function of this order, times exp(-|x|) if it is `Scaled`.
template <int Order, bool Scaled, real_pack P>
P bessel_i(const P& x) {
  using T = scalar_t<P>;
  using table = coefficients<T>;
  const P size = abs(x);
  P near = near_bessel<Order>(size);
  P far = far_bessel(size, Order == 0 ? table::i0e : table::i1e);
  if constexpr (Scaled) {
    near = near * exp_of_minus(at_most(size, table::bessel_limit));
  } else {
    // exp(x) overflows a little sooner than the result.
    const P root = exp(T{0.5} * size);
    far = far * root * root;
  }
  const P result = select(size <= table::bessel_limit, near, far);
  return Order == 0 ? result : result | sign_bit(x);
}

/// i0e(x) - i1e(x) for x >= 0. The two are nearly equal for a large x.
template <real_pack P>
P bessel_gap(const P& x) {
  using table = coefficients<scalar_t<P>>;
  const P near =
      (near_bessel<0>(x) - near_bessel<1>(x)) * exp_of_minus(at_most(x, table::bessel_limit));
  return select(x <= table::bessel_limit, near, far_bessel(x, table::bessel_gap) / x);
}

} // namespace sinter::detail::inline SINTER_ISA::math
