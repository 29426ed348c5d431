// The error function and its relatives on packs.
#pragma once

#include <sinter/math/exp.hpp>
#include <sinter/math/log.hpp>

#include <numbers>

namespace sinter::detail::inline SINTER_ISA::math {

/// A plain quotient of polynomials would lose several ULP towards 1. Here the denominator is the
/// numerator plus a shortfall that fades with erfc, so the errors that they share cancel.
template <real_pack P>
SINTER_INLINE P erf(const P& x) {
  using table = coefficients<scalar_t<P>>;
  const P size = at_most(abs(x), table::erf_limit);
  const P z = size * size;
  const P q = polynomial(z, table::erf_denominator);
  const P above = size * q;
  const P shortfall =
      muladd(muladd(z, table::erf_slope, 1 - size), q, polynomial(z, table::erf_numerator));
  return above / (above + abs(shortfall)) | sign_bit(x);
}

/// erfc(x) / exp(-x * x) for x >= 0, where x * x is the rounded square. It cancels that rounding,
/// which would cost hundreds of ULP in the tail, and so lets erfc share its exponential with its
/// own derivative. Beyond the point where the exponential is 0, it is just some finite number.
template <real_pack P>
SINTER_INLINE P erfc_factor(const P& unbounded) {
  using table = coefficients<scalar_t<P>>;
  const P x = at_most(unbounded, table::erfc_limit);
  const P q = polynomial(x, table::erfc_denominator);
  // The result is q / (2 x q + p). Far out, q's rounding errors are the same above and below the
  // line. 2 x q must not be rounded on its own: there is no ULP to spare.
  if constexpr (simd::has_fma) {
    const P p = polynomial(x, table::erfc_numerator);
    const P twice = x + x;
    const P rest = muladd(muladd(twice, q, p), exact_product(x, x).tail, p);
    return q / muladd(twice, q, rest);
  } else {
    const P twice = q + q;
    const split<P> a = halves(x);
    const split<P> b = halves(twice);
    const P square_tail = muladd(a.tail, x + a.head, a.head * a.head - x * x);
    const P lead = a.head * b.head;
    const P growth = x * polynomial<1>(x, table::erfc_numerator);
    const P small = muladd(lead + growth, square_tail, muladd(a.head, b.tail, a.tail * twice));
    return q / (lead + (table::erfc_numerator[0] + (growth + small)));
  }
}

/// erfcx(x) = q / denominator for 0 <= x <= erfcx_limit. Past the limit it is 1 / (sqrt(pi) x).
template <real_pack P>
struct erfcx_fraction {
  using table = coefficients<scalar_t<P>>;

  P p;
  P q;
  P denominator;

  SINTER_INLINE explicit erfcx_fraction(const P& x)
      : p(polynomial(x, table::erfcx_numerator)), q(polynomial(x, table::erfcx_denominator)),
        denominator(muladd(x * table::sqrt_pi[0], q, muladd(x * table::sqrt_pi[1], q, p))) {}
};

template <real_pack P>
SINTER_INLINE P positive_erfcx(const P& x) {
  using T = scalar_t<P>;
  const auto far = x > coefficients<T>::erfcx_limit;
  const erfcx_fraction<P> near(x);
  return select(far, std::numbers::inv_sqrtpi_v<T>, near.q) / select(far, x, near.denominator);
}

/// exp(x^2) erfc(x)
template <real_pack P>
P erfcx(const P& x) {
  using T = scalar_t<P>;
  const P positive = positive_erfcx(abs(x));
  const P negative_size = at_most(select(x < 0, -x, 0), coefficients<T>::erfc_limit);
  const split<P> square = exact_product(negative_size, negative_size);
  const P e = exp(square.head);
  // Doubling comes last, since the tail may bring the result back from overflow.
  const P reflected =
      2 * (e + muladd(at_most(e, format<T>::max()), square.tail, positive * T{-0.5}));
  return select(x < 0, reflected, positive);
}

/// The derivative of erfcx, given its value. For x > 0, 2 x erfcx(x) - 2 / sqrt(pi) would cancel.
template <real_pack P>
P erfcx_slope(const P& x, const P& value) {
  using T = scalar_t<P>;
  constexpr T factor = -2 * std::numbers::inv_sqrtpi_v<T>;
  const auto far = x > coefficients<T>::erfcx_limit;
  const erfcx_fraction<P> near(x);
  const P positive = select(far, -value, factor * near.p) / select(far, x, near.denominator);
  return select(x < 0, muladd(x + x, value, factor), positive);
}

/// log(erfc(x))
template <real_pack P>
P log_erfc(const P& x) {
  const P size = abs(x);
  const P near = 0 - muladd(x, polynomial(x, coefficients<scalar_t<P>>::log_erfc), x);
  const P logarithm = log(select(x < 0, 1 + erf(size), positive_erfcx(size)));
  return select(size <= 1, near, select(x < 0, logarithm, muladd(-x, x, logarithm)));
}

} // namespace sinter::detail::inline SINTER_ISA::math
