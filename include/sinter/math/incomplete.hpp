// The regularized incomplete gamma and beta functions on packs of doubles.
//
// Each is a power times a series or a continued fraction. The logarithm of the power is a sum of
// terms that may be millions of times larger than it, so it is computed with extra digits.
#pragma once

#include <sinter/math/beta.hpp>
#include <sinter/math/expansions.hpp>
#include <sinter/math/polygamma.hpp>

#include <array>

namespace sinter::detail::inline SINTER_ISA::math {

template <double_pack P>
SINTER_INLINE auto is_regular(const P& x) {
  return (x > 0) & (x <= format<double>::max());
}

template <double_pack P>
[[gnu::noinline]] split<P> long_digamma(const P& x) {
  return positive_digamma(x);
}

/// The logarithm of 1 + series where `by_series`, and of 1 / fraction elsewhere.
template <class P, bool Sloped>
SINTER_INLINE dual<P, Sloped> log_of_expansion(const typename P::mask_type& by_series,
                                               const dual<P, Sloped>& series,
                                               const dual<P, Sloped>& fraction) {
  return choose(by_series, dual<P, Sloped>(log1p(series.value), series.slope / (1 + series.value)),
                {-log(select(by_series, 1, fraction.value)), -fraction.slope / fraction.value});
}

/// x^(a - 1) exp(-x) / gamma(a)
template <double_pack P>
P gamma_density(const P& a, const P& x) {
  const split<P> log_x = long_log_anywhere(x);
  const P inside = long_exp(a * log_x - log_x - long_lgamma(a) - x, P(1));
  const P at_zero = select(a < 1, format<double>::infinity(), select(a == 1, P(1), 0));
  const P on_edge =
      select((a >= 0) & (x >= 0), select(x == 0, at_zero, 0), format<double>::quiet_NaN());
  return select(is_regular(a) & is_regular(x), inside, on_edge);
}

template <double_pack P>
struct gamma_tail : tail<P> {
  /// The density over the side's probability.
  P hazard;
};

/// The upper side comes from Legendre's continued fraction, from x = a + 1 on. The lower side comes
/// from the limit of the fraction in `incomplete_beta`; or for a < 1 from a series, whose sum is 1
/// plus a multiple of a. The upper side is then that small, and must not be lost.
template <bool Sloped, double_pack P>
[[gnu::noinline]] gamma_tail<P> incomplete_gamma(const P& shape, const P& point) {
  using number = dual<P, Sloped>;
  const auto regular = is_regular(shape) & is_regular(point);
  const number a(select(regular, shape, 1), 1);
  const P x = select(regular, point, 1);
  const auto upper = x - a.value >= 1;
  const auto by_series = ~upper & (a.value < 1);

  P power = 1;
  const auto term = [&](double n) {
    power = power * (x * (-1 / n));
    return power * (a * reciprocal(a + n));
  };
  const number series = sum_of_terms(number(0), regular & by_series, term).sum;
  const number lead = choose(upper, x - a, a - x) + 1;
  const auto level = [&](double n) {
    const number inverse = reciprocal(a + (2 * n - 1));
    const number common = n * (x * inverse);
    const number below = n + common + (a + n) * reciprocal(a + (2 * n + 1)) * (lead + 2 * n);
    return std::array{choose(upper, n * (a - n), common * ((a + (n - 1)) * inverse) * x),
                      choose(upper, lead + 2 * n, below)};
  };
  const number fraction = continued_fraction(choose(upper, lead, a * reciprocal(a + 1) * lead),
                                             regular & ~by_series, level);
  const number sum = log_of_expansion(by_series, series, fraction);

  const split<P> log_x = long_log_anywhere(x);
  const split<P> log_a = long_log_anywhere(select(by_series, a.value, 1));
  // NOLINTNEXTLINE(misc-const-correctness): it changes only if Sloped
  tail<P> side{
      upper, a.value * log_x - (long_lgamma(a.value) + log_a) - select(by_series, 0, x) + sum.value,
      0};
  if constexpr (Sloped) {
    const split<P> inverse = select(by_series, long_reciprocal(a.value), {0, 0});
    side.slope = rounded(log_x - (long_digamma(a.value) + inverse) + sum.slope);
  }
  const P lower = a.value / x / (1 + series.value) * exp_of_minus(select(by_series, x, 0));
  const P hazard = select(by_series, lower, fraction.value / x);
  const auto defined = (shape >= 0) & (point >= 0) & (shape != point);
  return {side.or_empty(regular, defined, point > shape),
          select(regular, hazard, select(point > shape, P(1), format<double>::infinity()))};
}

/// The derivative of the logarithm of one side in x.
template <double_pack P>
P gamma_hazard(const P& a, const P& x, const typename P::mask_type& upper) {
  const gamma_tail<P> side = incomplete_gamma<false>(a, x);
  const P size = select(side.is_upper == upper, side.hazard, gamma_density(a, x) / side.other());
  return select(side.slope == 0, select(upper, -size, size), side.slope);
}

/// log(1 - x) for x in (0, 1).
template <double_pack P>
SINTER_INLINE split<P> long_log_complement(const P& x) {
  const split<P> rest = exact_sum<P>(1, -x);
  const P ratio = rest.tail / rest.head;
  return long_log_anywhere(rest.head) + split<P>{ratio, -0.5 * ratio * ratio};
}

/// x^(a - 1) (1 - x)^(b - 1) / beta(a, b)
template <double_pack P>
P beta_density(const P& a, const P& b, const P& x) {
  const auto shaped = is_regular(a) & is_regular(b);
  const split<P> log_x = long_log_anywhere(x);
  const split<P> log_rest = long_log_complement(x);
  const split<P> scale = long_lbeta(select(shaped, a, 1), select(shaped, b, 1));
  const P inside = long_exp(a * log_x + b * log_rest - scale - (log_x + log_rest), P(1));
  const P near = select(x == 0, a, b);
  const P at_end =
      select(near < 1, format<double>::infinity(), select(near == 1, select(x == 0, b, a), 0));
  const P result = select((x == 0) | (x == 1), at_end, select(shaped, inside, 0));
  return select((a >= 0) & (b >= 0) & (x >= 0) & (x <= 1), result, format<double>::quiet_NaN());
}

/// The side that ends before the mean, roughly. In what follows, p is the shape at that side's end
/// and u its length, and q and v are those of the other. It comes from the continued fraction of
/// DiDonato and Morris; or for p < 1 from a series, as in `incomplete_gamma`. The slope is in a if
/// `by_a` is 1, and in b if it is 0.
template <bool Sloped, double_pack P>
[[gnu::noinline]] tail<P> incomplete_beta(const P& first, const P& second, const P& point,
                                          double by_a = 0) {
  using number = dual<P, Sloped>;
  const auto regular = is_regular(first) & is_regular(second) & (point > 0) & (point < 1);
  const P a = select(regular, first, 1);
  const P b = select(regular, second, 1);
  const P x = select(regular, point, 0.5);
  const split<P> total = unordered_exact_sum(a, b);
  const P shortfall = rounded(-(x * total) + a);

  const auto upper = shortfall < 2 * x - 1;
  const number p(select(upper, b, a), select(upper, P(1 - by_a), by_a));
  const number q(select(upper, a, b), 1 - p.slope);
  const P u = select(upper, 1 - x, x);
  const P v = select(upper, x, 1 - x);
  const auto by_series = p.value < 1;

  number term = 1;
  const number series = sum_of_terms(number(0), regular & by_series, [&](double n) {
                          term = term * ((n - q) * (u * (1 / n)));
                          return term * (p * reciprocal(p + n));
                        }).sum;
  const number lead(select(upper, -shortfall, shortfall) + 1, p.slope * v - q.slope * u);
  const auto level = [&](double n) {
    const number inverse = reciprocal(p + (2 * n - 1));
    const number common = n * ((q - n) * u) * inverse;
    return std::array{common * ((p + (n - 1)) * inverse) * ((p + q + (n - 1)) * u),
                      n + common + (p + n) * reciprocal(p + (2 * n + 1)) * (lead + n * (1 + v))};
  };
  const number fraction =
      continued_fraction(p * reciprocal(p + 1) * lead, regular & ~by_series, level);
  const number sum = log_of_expansion(by_series, series, fraction);

  const split<P> log_x = long_log_anywhere(x);
  const split<P> log_rest = long_log_complement(x);
  const split<P> log_u = select(upper, log_rest, log_x);
  const split<P> log_v = select(by_series, {0, 0}, select(upper, log_x, log_rest));
  const split<P> scale = long_lbeta(a, b) + long_log_anywhere(select(by_series, p.value, 1));
  // NOLINTNEXTLINE(misc-const-correctness): it changes only if Sloped
  tail<P> side{upper, p.value * log_u + q.value * log_v - scale + sum.value, 0};
  if constexpr (Sloped) {
    // A rough trigamma is enough to correct the rounding of the total.
    const P correction = total.tail / total.head / total.head + total.tail / (total.head + 0.5);
    const P own = by_a == 1 ? a : b;
    const P other = by_a == 1 ? b : a;
    split<P> rise = long_digamma(total.head) - long_digamma(own) + correction;
    // Over so short a step, the difference would use up the extra digits.
    if (const auto is_short = (other < 1) & (own > 256); !all(~is_short)) {
      rise = select(is_short, {polygamma_rise(P(0), own, other), 0}, rise);
    }
    const split<P> pole = select(by_series, long_reciprocal(p.value), {0, 0});
    side.slope = rounded(rise + select(p.slope == 1, log_u - pole, log_v) + sum.slope);
  }
  const auto is_one = (point == 1) | ((point > 0) & (first < second));
  const auto defined = (first >= 0) & (second >= 0) & (point >= 0) & (point <= 1) &
                       ((first != second) | is_regular(first));
  return side.or_empty(regular, defined, is_one);
}

} // namespace sinter::detail::inline SINTER_ISA::math
