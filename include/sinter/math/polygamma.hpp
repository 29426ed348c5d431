// The derivatives of lgamma of any order, and their differences, on packs of doubles.
#pragma once

#include <sinter/math/gamma.hpp>
#include <sinter/math/quadrature.hpp>

namespace sinter::detail::inline SINTER_ISA::math {

/// n! times the sum of (x + k)^-(n + 1) from k = 0, for n >= 1 and a positive finite x. Eight terms
/// are added relative to the first, and the rest comes from the Euler-Maclaurin formula.
template <double_pack P>
[[gnu::noinline]] P polygamma_size(const P& n, const P& x) {
  constexpr int terms = 8;
  const P order = n + 1;
  const P inverse = 1 / x;
  const auto term = [&](int k) {
    return exp_of_minus(at_most(order * log1p(at_most(k * inverse, 0x1p60)), 600));
  };
  const P end = x + terms;
  P rest = 0.5;
  P factor = order / end;
  P next = order;
  for (const double coefficient : coefficients<double>::bernoulli) {
    rest = muladd(factor, coefficient, rest);
    factor = at_most(factor * ((next + 1) / end) * ((next + 2) / end), 0x1p500);
    next = next + 2;
  }
  P sum = term(terms) * (end / n + rest);
#pragma GCC unroll 1
  for (int k = terms - 1; k != 0; --k) {
    sum = sum + term(k);
  }
  // For a large x, the sum is about x / n.
  const auto is_large = x > 0x1p40;
  return long_exp(long_lgamma(order) - select(is_large, n, order) * long_log_anywhere(x),
                  (1 + sum) / select(is_large, x, 1));
}

/// For n >= 2. Below 0, the terms from x up to 0 are the difference of two sums to infinity.
template <double_pack P>
P high_polygamma(const P& n, const P& x) {
  const P sign = 1 - 2 * abs(off_even(n));
  const auto positive = x > 0;
  if (all(positive & (x <= format<double>::max()))) [[likely]] {
    return -sign * polygamma_size(n, x);
  }
  const P below = ceil(x) - x;
  const P above = select(positive, x, x - floor(x));
  const P negative_terms = polygamma_size(n, below) - polygamma_size(n, 1 - x);
  const P size = polygamma_size(n, above) - select(positive, 0, sign * negative_terms);
  const P at_whole = select(positive, P(0), format<double>::infinity());
  const auto is_regular = select(positive, x <= format<double>::max(), x != floor(x));
  return -sign * select(is_regular, size, at_whole);
}

/// NaN unless n is a whole number that is not negative.
template <double_pack P>
[[gnu::noinline]] P polygamma(const P& n, const P& x) {
  P result = format<double>::quiet_NaN();
  if (!all(n != 0)) {
    result = select(n == 0, digamma(x), result);
  }
  if (!all(n != 1)) {
    result = select(n == 1, select(x == -format<double>::infinity(), -x, trigamma(x)), result);
  }
  if (const auto is_high = (n >= 2) & (n - floor(n) == 0); !all(~is_high)) {
    result = select(is_high, high_polygamma(select(is_high, n, 2), x), result);
  }
  return result;
}

/// polygamma(n, y + d) - polygamma(n, y). Over a short step it is the integral of the next one.
template <double_pack P>
P polygamma_rise(const P& n, const P& y, const P& d) {
  const auto is_short = 8 * (n + 2) * abs(d) < y;
  P result = 0;
  if (!all(is_short)) {
    result = polygamma(n, y + d) - polygamma(n, y);
  }
  if (!all(~is_short)) {
    P mean = 0;
    for (const auto& [node, weight] : gauss_rule) {
      mean = muladd(polygamma(n + 1, muladd(d, node, y)), weight, mean);
    }
    result = select(is_short, d * mean, result);
  }
  return result;
}

} // namespace sinter::detail::inline SINTER_ISA::math
