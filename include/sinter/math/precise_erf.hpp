// The error function of wide numbers, and its relatives, for folding.
#pragma once

#include <sinter/math/precise.hpp>

namespace sinter::detail::precise {

inline constexpr wide two_over_sqrt_pi{digits(0x906eba8214db688d, 0x71d48a7f6bfec344), -127};

constexpr wide erf_series(wide x) {
  const wide sum = series(x, [z = 2 * x * x](double n) { return z / (2 * n + 1); });
  return two_over_sqrt_pi * exp(-x * x) * sum;
}

/// erfcx by Laplace's continued fraction, for x >= 4.
constexpr wide erfcx_fraction(wide x) {
  wide denominator = x;
  for (int n = 80; n > 0; --n) {
    denominator = x + 0.5 * n / denominator;
  }
  return two_over_sqrt_pi / (2 * denominator);
}

constexpr wide erfc_tail(wide x) { return exp(-x * x) * erfcx_fraction(x); }

constexpr wide erf(wide x) {
  return abs(x) < 4 ? erf_series(x) : (1 - erfc_tail(abs(x))).with_sign(x.is_negative());
}

constexpr wide erfc(wide x) { return x < 4 ? 1 - erf(x) : erfc_tail(x); }
constexpr wide erfcx(wide x) { return x < 4 ? exp(x * x) * erfc(x) : erfcx_fraction(x); }

constexpr wide log_erfc(wide x) {
  return x < 4 ? log1p(0 - erf(x)) : log(erfcx_fraction(x)) - x * x;
}

} // namespace sinter::detail::precise
