// Exponentials, logarithms and roots of wide numbers, for folding constants. They are plain series,
// good to more than 60 bits, with the special values of C99.
#pragma once

#include <sinter/core/wide.hpp>

#include <cstdint>

namespace sinter::detail::precise {

constexpr uint128 digits(std::uint64_t high, std::uint64_t low) {
  return (uint128{high} << 64) | low;
}

inline constexpr wide ln2{digits(0xb17217f7d1cf79ab, 0xc9e3b39803f2f6af), -128};
inline constexpr wide ln10{digits(0x935d8dddaaa8ac16, 0xea56d62b82d30a29), -126};

/// The sum of a series, given its first term and the ratio of term n to term n - 1.
constexpr wide series(wide term, auto ratio) {
  wide sum = term;
  for (double n = 1; !term.is_zero() && term.exponent() > sum.exponent() - 120; ++n) {
    term = term * ratio(n);
    sum = sum + term;
  }
  return sum;
}

constexpr wide expm1_series(wide x) {
  return series(x, [x](double n) { return x / (n + 1); });
}

constexpr wide exp(wide x) {
  if (x.is_nan()) {
    return x;
  }
  if (x.exponent() > 12) {
    return x.is_negative() ? wide() : wide::infinity();
  }
  const auto k = static_cast<int>((x / ln2).nearest_integer());
  return (1 + expm1_series(x - k * ln2)).scaled(k);
}

constexpr wide expm1(wide x) { return abs(x) < 0.5 ? expm1_series(x) : exp(x) - 1; }

/// log(1 + x) = 2 atanh(x / (2 + x))
constexpr wide log1p_series(wide x) {
  const wide s = x / (2 + x);
  return series(2 * s, [z = s * s](double n) { return z * (2 * n - 1) / (2 * n + 1); });
}

constexpr wide log(wide x) {
  if (x.is_zero()) {
    return wide::infinity(true);
  }
  if (x.is_negative() || !x.is_finite()) {
    return x.is_negative() ? wide::nan() : x;
  }
  const int k = (x * 1.5).exponent();
  return k * ln2 + log1p_series(x.scaled(-k) - 1);
}

constexpr wide log1p(wide x) { return abs(x) < 0.25 ? log1p_series(x) : log(1 + x); }

constexpr wide pow(wide x, wide y) {
  if (y == 0 || x == 1 || (x == -1 && abs(y) == wide::infinity())) {
    return 1;
  }
  if (x < 0 && x.is_finite() && y.is_finite() && !y.is_integer()) {
    return wide::nan();
  }
  return exp(y * log(abs(x))).with_sign(x.is_negative() && y.is_odd());
}

constexpr wide cbrt(wide x) { return exp(log(abs(x)) / 3).with_sign(x.is_negative()); }

constexpr wide hypot(wide x, wide y) {
  return abs(x) == wide::infinity() || abs(y) == wide::infinity() ? wide::infinity()
                                                                  : sqrt(x * x + y * y);
}

constexpr wide log1mexp(wide x) { return x < -1 ? log1p(-exp(x)) : log(-expm1(x)); }

constexpr wide logaddexp(wide x, wide y) {
  return (x < y ? y : x) + (x == y ? ln2 : log1p(exp(-abs(x - y))));
}

} // namespace sinter::detail::precise
