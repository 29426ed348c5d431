// Elementary functions of wide numbers, for folding constants. They are plain series, good to
// more than 90 bits, with the special values of C99.
#pragma once

#include <sinter/core/wide.hpp>

#include <cstdint>

namespace sinter::detail::precise {

constexpr uint128 digits(std::uint64_t high, std::uint64_t low) {
  return (uint128{high} << 64) | low;
}

inline constexpr wide ln2{digits(0xb17217f7d1cf79ab, 0xc9e3b39803f2f6af), -128};
inline constexpr wide two_over_sqrt_pi{digits(0x906eba8214db688d, 0x71d48a7f6bfec344), -127};

/// 64 digits each, so that an integer multiple of a part is exact.
inline constexpr wide half_pi_parts[] = {
    {0xc90fdaa22168c234, -63}, {0xc4c6628b80dc1cd1, -127}, {0x29024e088a67cc74, -191}};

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

constexpr wide tanh(wide x) {
  const wide e = expm1(-2 * abs(x));
  return (e / (e + 2)).with_sign(x.is_negative());
}

constexpr wide erf_series(wide x) {
  const wide sum = series(x, [z = 2 * x * x](double n) { return z / (2 * n + 1); });
  return two_over_sqrt_pi * exp(-x * x) * sum;
}

/// Laplace's continued fraction, for x >= 4.
constexpr wide erfc_fraction(wide x) {
  wide denominator = x;
  for (int n = 80; n > 0; --n) {
    denominator = x + 0.5 * n / denominator;
  }
  return two_over_sqrt_pi * exp(-x * x) / (2 * denominator);
}

constexpr wide erf(wide x) {
  return abs(x) < 4 ? erf_series(x) : (1 - erfc_fraction(abs(x))).with_sign(x.is_negative());
}

constexpr wide erfc(wide x) { return x < 4 ? 1 - erf(x) : erfc_fraction(x); }

/// Whether 192 bits of pi are enough to reduce x.
constexpr bool is_reducible(wide x) { return !x.is_finite() || x.exponent() < 52; }

/// sin(x + quarter_turns * pi/2), for a reducible x.
constexpr wide shifted_sin(wide x, int quarter_turns) {
  if (!x.is_finite()) {
    return wide::nan();
  }
  const std::int64_t k = (x / half_pi_parts[0]).nearest_integer();
  for (const wide& part : half_pi_parts) {
    x = x - static_cast<double>(k) * part;
  }
  const std::int64_t quadrant = k + quarter_turns;
  const double odd = (quadrant & 1) == 0 ? 1 : 0;
  const wide result = series(odd != 0 ? x : 1, [odd, z = -x * x](double n) {
    return z / ((2 * n + odd - 1) * (2 * n + odd));
  });
  return (quadrant & 2) == 0 ? result : -result;
}

constexpr wide sin(wide x) { return x.is_zero() ? x : shifted_sin(x, 0); }
constexpr wide cos(wide x) { return shifted_sin(x, 1); }

} // namespace sinter::detail::precise
