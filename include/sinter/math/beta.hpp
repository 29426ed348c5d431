// Differences of lgamma on packs of doubles, without their cancellation.
#pragma once

#include <sinter/math/gamma.hpp>

#include <cmath>
#include <cstddef>
#include <iterator>

namespace sinter::detail::inline SINTER_ISA::math {

/// stirling_rest(y + d) - stirling_rest(y). Horner's rule gives the divided difference of the
/// polynomial beside its value.
template <double_pack P>
SINTER_INLINE P stirling_rest_rise(const P& y, const P& d) {
  const auto& series = coefficients<double>::stirling_series;
  const P from = 1 / y;
  const P to = 1 / (y + d);
  P value = 0;
  P slope = 0;
  for (std::size_t k = std::size(series); k-- != 0;) {
    slope = muladd(slope, from * from, value);
    value = muladd(value, to * to, series[k]);
  }
  return -(d * from) * to * muladd(from * (from + to), slope, value);
}

/// lgamma(y + d) - lgamma(y) - d log(y), where y and y + d are at least `series_limit`.
template <double_pack P>
[[gnu::noinline]] P lgamma_bend(const P& y, const P& d) {
  const P ratio = d / y;
  // A subnormal ratio has lost the digits with which d cancels.
  const P main = select(abs(ratio) < pole_limit, 0.5 * ratio * (d - 1),
                        muladd((y - 0.5) + d, log1p(ratio), -d));
  return main + stirling_rest_rise(y, d);
}

/// lgamma(y + d) - lgamma(y), for y > 0 and d > -y / 2. A small y first moves up, by
/// gamma(y + 1) = y gamma(y).
template <double_pack P>
P lgamma_rise(P y, const P& d) {
  const auto holds = (y > 0) & (d > -0.5 * y);
  // The product of the factors 1 + d / y, less 1.
  P growth = 0;
  const auto is_low = [&] { return holds & ((y < series_limit) | (y + d < series_limit)); };
  for (auto low = is_low(); !all(~low); low = is_low()) {
    growth = select(low, muladd(d / y, 1 + growth, growth), growth);
    y = select(low, y + 1, y);
  }
  const P result = muladd(d, log(y), lgamma_bend(y, d) - log1p(growth));
  return select(holds, result, format<double>::quiet_NaN());
}

/// lbeta of positive numbers up to `long_lgamma_limit`.
template <double_pack P>
[[gnu::noinline]] split<P> long_lbeta(const P& a, const P& b) {
  const P least = select(a < b, a, b);
  const P most = select(a < b, b, a);
  // The error of three long terms grows with the greater operand, and that of the bend with the
  // other.
  const auto by_terms = (most < 64) | (most * 0x1p-12 < least);
  split<P> rise{0, 0};
  if (!all(by_terms)) {
    rise = least * long_log(most) + lgamma_bend(most, least);
  }
  if (!all(~by_terms)) {
    // A rough digamma is enough to correct the rounding of the sum.
    const split<P> sum = exact_sum(most, least);
    const P correction = sum.tail * log(sum.head + 0.5) - sum.tail / sum.head;
    rise = select(by_terms, long_lgamma(sum.head) - long_lgamma(most) + correction, rise);
  }
  return long_lgamma(least) - rise;
}

/// lbeta where an operand is negative, 0, huge or NaN. At two poles that cancel, it is their limit.
inline double rare_lbeta(double a, double b) {
  using real = long double;
  const auto is_pole = [](real x) { return x <= 0 && x == std::floor(x); };
  const real least = a < b ? a : b;
  const real most = a < b ? b : a;
  if (std::isnan(a) || std::isnan(b) || (std::isinf(least) && least > 0)) {
    return format<double>::quiet_NaN();
  }
  if (is_pole(least) || is_pole(most)) {
    return most > 0 && is_pole(least + most)
               ? rare_lbeta(static_cast<double>(1 - least - most), static_cast<double>(most))
               : HUGE_VAL;
  }
  if (std::isinf(most)) {
    return least > 0 ? -HUGE_VAL : HUGE_VAL;
  }
  if (most + least < 0x1p12L || most < 0x1p12L) {
    return static_cast<double>(c_library::lgamma(least) +
                               (c_library::lgamma(most) - c_library::lgamma(least + most)));
  }
  const auto rest = [](real x) { return (1 - 1 / (30 * x * x)) / (12 * x); };
  const real bend =
      (most + least - 0.5L) * std::log1p(least / most) - least + (rest(most + least) - rest(most));
  return static_cast<double>(c_library::lgamma(least) - least * std::log(most) - bend);
}

template <double_pack P>
P lbeta(const P& a, const P& b) {
  const auto common = (a > 0) & (b > 0) & (a + b < long_lgamma_limit);
  const P result = rounded(long_lbeta(select(common, a, 1), select(common, b, 1)));
  return all(common) ? result : recompute_lanes(result, common, rare_lbeta, a, b);
}

} // namespace sinter::detail::inline SINTER_ISA::math
