// lgamma and its first two derivatives on packs. Their terms cancel, so the leading ones carry
// extra digits, and floats are computed as doubles.
#pragma once

#include <sinter/math/pow.hpp>

#include <cmath>
#include <concepts>
#include <cstddef>
#include <numbers>

namespace sinter::detail::inline SINTER_ISA::math {

template <class P>
concept double_pack = real_pack<P> && std::same_as<scalar_t<P>, double>;

/// From here on the asymptotic forms hold.
inline constexpr double stirling_limit = 2.5;

template <double_pack P, std::size_t Above, std::size_t Below>
SINTER_INLINE P quotient(const P& x, const double (&numerator)[Above],
                         const double (&denominator)[Below]) {
  return polynomial(x, numerator) / polynomial(x, denominator);
}

template <double_pack P>
SINTER_INLINE split<P> long_reciprocal(const P& x) {
  const P head = 1 / x;
  return {head, residual<P>(1, x, head) * head};
}

template <double_pack P>
SINTER_INLINE split<P> long_sum(const split<P>& x, const split<P>& y) {
  const split<P> sum = unordered_exact_sum(x.head, y.head);
  return {sum.head, sum.tail + (x.tail + y.tail)};
}

template <double_pack P>
SINTER_INLINE split<P> operator-(const split<P>& x) {
  return {-x.head, -x.tail};
}

/// lgamma of a positive normal number.
template <double_pack P>
SINTER_INLINE P positive_lgamma(const P& x) {
  using table = coefficients<double>;
  const split<P> logarithm = long_log(x);

  const P t = 1 / x;
  const P series = muladd(t, polynomial(t * t, table::stirling), table::stirling_constant);
  const P far = muladd(x - 0.5, logarithm.head - 1, muladd(x - 0.5, logarithm.tail, series));

  // Both zeros are factored out. Below 1/2, lgamma(x) = lgamma(x + 1) - log(x).
  const auto low = x < 0.5;
  const P zero = select(low, P(0), 1);
  const split<P> second = unordered_exact_sum(x, -1 - zero);
  const split<P> zeros = exact_product(x - zero, second.head);
  const P bend = quotient(x + (0.5 - zero), table::lgamma_numerator, table::lgamma_denominator);
  const P rest = muladd(zeros.head, bend, muladd(x - zero, second.tail, zeros.tail) * (0.5 + bend));
  // Adding 0 turns the -0 at x = 1 into +0.
  const P near = muladd(zeros.head, 0.5, rest) + select(low, -logarithm.head, 0);
  return select(x < stirling_limit, near, far);
}

/// Negative lanes go to the C library, whose long double keeps the digits next to their zeros.
/// Plain `lgamma` would write the global `signgam`.
template <real_pack P>
P lgamma(const P& x) {
  using T = scalar_t<P>;
  const P result = positive_lgamma(x.template to<double>()).template to<T>();
  const auto common = (x >= format<T>::min()) & (x <= format<T>::max());
  if (!all(common)) [[unlikely]] {
    const auto scalar = [](T lane) {
      int sign = 0;
      return static_cast<T>(lgammal_r(lane, &sign));
    };
    return recompute_lanes(result, common, scalar, P(x));
  }
  return result;
}

/// digamma of a finite number that is not tiny.
template <double_pack P>
SINTER_INLINE split<P> positive_digamma(const P& x) {
  using table = coefficients<double>;
  const split<P> t = long_reciprocal(x);

  // Both terms have the sign of x - root.
  const split<P> pole = long_sum<P>({table::inverse_root[0], table::inverse_root[1]}, -t);
  const split<P> offset = long_sum<P>({x, 0}, {-table::digamma_root[0], -table::digamma_root[1]});
  const P bend = quotient(x, table::digamma_numerator, table::digamma_denominator);
  const split<P> near =
      long_sum(pole, {offset.head * 0.5, muladd(offset.head, bend, offset.tail * (0.5 + bend))});

  const P z = t.head * t.head;
  const split<P> far =
      long_sum(long_log(x), {t.head * -0.5, -(z * polynomial(z, table::far_digamma))});
  const auto is_near = x < stirling_limit;
  return {select(is_near, near.head, far.head), select(is_near, near.tail, far.tail)};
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
  return long_sum(long_reciprocal(r),
                  {r * -4, r * polynomial(r * r, coefficients<double>::pi_cot)});
}

/// Below this, the pole at 0 is all that counts.
inline constexpr double pole_limit = 0x1p-60;

template <real_pack P>
P digamma(const P& given) {
  const auto x = given.template to<double>();
  const auto size = abs(x);
  const auto negative = x < 0;
  auto sum = positive_digamma(select(negative, 1 + size, x));
  if (!all(~negative)) {
    const auto turn = pi_cot_pi(off_integer(size));
    sum = long_sum(sum, {select(negative, turn.head, 0), select(negative, turn.tail, 0)});
  }
  const auto result = select(x > format<double>::max(), x, sum.head + sum.tail);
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
  const auto cotangent = select(abs(r) < pole_limit, 1 / r, turn.head + turn.tail);
  const auto reflected = muladd(cotangent, cotangent, std::numbers::pi * std::numbers::pi - next);
  return select(x < 0, reflected, next + 1 / x / x).template to<scalar_t<P>>();
}

} // namespace sinter::detail::inline SINTER_ISA::math
