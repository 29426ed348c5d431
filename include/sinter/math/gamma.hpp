// The gamma function, its logarithm and the first two derivatives of that, on packs. Their terms
// cancel, so the leading ones carry extra digits, and floats are computed as doubles.
#pragma once

#include <sinter/math/long.hpp>
#include <sinter/math/trigonometric.hpp>

#include <cmath>
#include <cstddef>
#include <numbers>

namespace sinter::detail::inline SINTER_ISA::math {

/// From here on the asymptotic forms hold.
inline constexpr double stirling_limit = 2.5;

template <double_pack P, std::size_t Above, std::size_t Below>
SINTER_INLINE P quotient(const P& x, const double (&numerator)[Above],
                         const double (&denominator)[Below]) {
  return polynomial(x, numerator) / polynomial(x, denominator);
}

/// lgamma(x) below `stirling_limit`, and lgamma(x + 1) below 1/2. Both zeros are factored out.
template <double_pack P>
SINTER_INLINE split<P> near_lgamma(const P& x) {
  using table = coefficients<double>;
  const P zero = select(x < 0.5, P(0), 1);
  const split<P> second = unordered_exact_sum(x, -1 - zero);
  const split<P> zeros = exact_product(x - zero, second.head);
  const P bend = quotient(x + (0.5 - zero), table::lgamma_numerator, table::lgamma_denominator);
  return {zeros.head * 0.5,
          muladd(zeros.head, bend, muladd(x - zero, second.tail, zeros.tail) * (0.5 + bend))};
}

/// lgamma of a positive normal number.
template <double_pack P>
SINTER_INLINE P positive_lgamma(const P& x) {
  using table = coefficients<double>;
  const split<P> logarithm = long_log(x);

  const P t = 1 / x;
  const P series = muladd(t, polynomial(t * t, table::stirling), table::stirling_constant);
  const P far = muladd(x - 0.5, logarithm.head - 1, muladd(x - 0.5, logarithm.tail, series));

  // Adding 0 turns the -0 at x = 1 into +0.
  const P near = rounded(near_lgamma(x)) + select(x < 0.5, -logarithm.head, 0);
  return select(x < stirling_limit, near, far);
}

/// Negative lanes go to the C library, whose long double keeps the digits next to their zeros.
template <real_pack P>
P lgamma(const P& x) {
  using T = scalar_t<P>;
  const P result = positive_lgamma(x.template to<double>()).template to<T>();
  const auto common = (x >= format<T>::min()) & (x <= format<T>::max());
  if (!all(common)) [[unlikely]] {
    const auto scalar = [](T lane) { return static_cast<T>(c_library::lgamma(lane)); };
    return recompute_lanes(result, common, scalar, P(x));
  }
  return result;
}

/// From here on Stirling's own series holds.
inline constexpr double series_limit = 8;

/// What Stirling's formula lacks of lgamma(x), from `series_limit` on.
template <double_pack P>
SINTER_INLINE P stirling_rest(const P& x) {
  const P t = 1 / x;
  return t * polynomial(t * t, coefficients<double>::stirling_series);
}

/// Beyond this, the exact products in `long_lgamma` may overflow.
inline constexpr double long_lgamma_limit = 0x1p980;

/// lgamma of a positive number, to about 2^-55 plus 2^-65 of itself. That is enough for an
/// exponent.
template <double_pack P>
[[gnu::noinline]] split<P> long_lgamma(const P& x) {
  using table = coefficients<double>;
  const split<P> logarithm = long_log_anywhere(x);
  const P t = 1 / x;
  const P rest = select(x < series_limit, t * polynomial(t * t, table::stirling), stirling_rest(x));
  const split<P> less_one = logarithm - P(1);
  const split<P> far =
      x * less_one - split<P>{0.5 * less_one.head, 0.5 * less_one.tail} +
      split<P>{table::long_stirling_constant[0], table::long_stirling_constant[1] + rest};
  const split<P> product = near_lgamma(x);
  const split<P> near =
      unordered_exact_sum(product.head, product.tail) - select(x < 0.5, logarithm, {0, 0});
  return select(x < stirling_limit, near, far);
}

/// Below this, the pole at 0 is all that counts.
inline constexpr double pole_limit = 0x1p-60;

/// For x < 0, it is pi / (sin(pi x) gamma(1 - x)). The factorials are exact while an error of 1 ULP
/// leaves no doubt about them.
template <double_pack P>
P tgamma(const P& x) {
  const auto negative = x < 0;
  const P size = at_most(abs(x), 256);
  split<P> exponent = long_lgamma(size);
  P factor = 1;
  if (!all(~negative)) {
    const P sine = sin_pi(x);
    exponent = select(negative, -(exponent + long_log_anywhere(size)), exponent);
    factor = select(negative,
                    select(sine == 0, format<double>::quiet_NaN(), std::numbers::pi / sine), 1);
  }
  const P result = long_exp(exponent, factor);
  const P settled = select((x == rint(x)) & (size < 19), rint(result), result);
  return select(size >= pole_limit, settled, 1 / x);
}

/// digamma of a finite number that is not tiny.
template <double_pack P>
SINTER_INLINE split<P> positive_digamma(const P& x) {
  using table = coefficients<double>;
  const split<P> t = long_reciprocal(x);

  // Both terms have the sign of x - root.
  const split<P> pole = split<P>{table::inverse_root[0], table::inverse_root[1]} - t;
  const split<P> offset = split<P>{-table::digamma_root[0], -table::digamma_root[1]} + x;
  const P bend = quotient(x, table::digamma_numerator, table::digamma_denominator);
  const split<P> near =
      pole + split<P>{offset.head * 0.5, muladd(offset.head, bend, offset.tail * (0.5 + bend))};

  const P z = t.head * t.head;
  const split<P> far = long_log(x) - split<P>{t.head * 0.5, z * polynomial(z, table::far_digamma)};
  return select(x < stirling_limit, near, far);
}

/// x less the nearest integer, for x >= 0.
template <double_pack P>
SINTER_INLINE P off_integer(const P& x) {
  constexpr double whole = format<double>::power_of_two(format<double>::fraction_bits);
  const P bounded = at_most(x, whole);
  return bounded - ((bounded + whole) - whole);
}

/// pi cot(pi r) for |r| <= 1/2. The tail is NaN at 0.
template <double_pack P>
SINTER_INLINE split<P> pi_cot_pi(const P& r) {
  return long_reciprocal(r) + split<P>{r * -4, r * polynomial(r * r, coefficients<double>::pi_cot)};
}

template <real_pack P>
P digamma(const P& given) {
  const auto x = given.template to<double>();
  const auto size = abs(x);
  const auto negative = x < 0;
  auto sum = positive_digamma(select(negative, 1 + size, x));
  if (!all(~negative)) {
    sum = sum + select(negative, pi_cot_pi(off_integer(size)), {0, 0});
  }
  const auto result = select(x > format<double>::max(), x, rounded(sum));
  return select(size < pole_limit, -1 / x, result).template to<scalar_t<P>>();
}

/// trigamma(x) = 1/x^2 + trigamma(1 + x), and for x < 0 (pi / sin(pi x))^2 - trigamma(1 - x).
template <real_pack P>
P trigamma(const P& given) {
  using table = coefficients<double>;
  const auto x = given.template to<double>();
  const auto size = abs(x);
  const auto t = 1 / (1 + size);
  const auto bend = quotient(t, table::trigamma_numerator, table::trigamma_denominator);
  const auto next = muladd(t * t, muladd(t, bend, 0.5), t);

  const auto r = off_integer(size);
  const auto turn = pi_cot_pi(r);
  const auto cotangent = select(abs(r) < pole_limit, 1 / r, rounded(turn));
  const auto reflected = muladd(cotangent, cotangent, std::numbers::pi * std::numbers::pi - next);
  return select(x < 0, reflected, next + 1 / x / x).template to<scalar_t<P>>();
}

} // namespace sinter::detail::inline SINTER_ISA::math
