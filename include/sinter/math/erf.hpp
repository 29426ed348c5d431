// The error function on packs, and the core of its complement.
#pragma once

#include <sinter/math/exp.hpp>

namespace sinter::detail::math {

/// erfc(x) / exp(-x * x) for x >= 0, where x * x is the rounded square. It cancels that rounding,
/// which would cost hundreds of ULP in the tail, and so lets erfc share its exponential with its
/// own derivative. Beyond the point where the exponential is 0, it is just some finite number.
template <real_pack P>
P erfc_factor(const P& unbounded) {
  using table = coefficients<scalar_t<P>>;
  const P x = lesser(unbounded, table::erfc_limit);
  const P p = polynomial(x, table::erfc_numerator);
  const P q = polynomial(x, table::erfc_denominator);
  // Far out, q's rounding errors are the same above and below the line.
  const P slope = x * table::sqrt_pi;
  const P rest = muladd(muladd(slope, q, p), exact_product(x, x).tail, p);
  return q / muladd(slope, q, rest);
}

template <real_pack P>
P erf(const P& x) {
  const P size = at_most(abs(x), 6); // erf(6) rounds to 1.
  const P square = size * size;
  const P near = muladd(size, polynomial(square, coefficients<scalar_t<P>>::erf), size);
  const exp_reduction<P> gaussian(-square);
  const P far = muladd(-(gaussian.mantissa() * gaussian.scale()), erfc_factor(size), 1);
  return select(size > 1, far, near) | sign_bit(x);
}

} // namespace sinter::detail::math
