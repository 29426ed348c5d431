// The trigonometric and hyperbolic functions of wide numbers, and their inverses, for folding.
#pragma once

#include <sinter/math/precise.hpp>

#include <cstdint>

namespace sinter::detail::precise {

/// 64 digits each, so that an integer multiple of a part is exact.
inline constexpr wide half_pi_parts[] = {
    {0xc90fdaa22168c234, -63}, {0xc4c6628b80dc1cd1, -127}, {0x29024e088a67cc74, -191}};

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

constexpr wide atan(wide x) {
  if (abs(x) > 1) {
    return (half_pi_parts[0] + (half_pi_parts[1] - atan(1 / abs(x)))).with_sign(x.is_negative());
  }
  // Euler's series gains at least a bit with each term.
  const wide first = x / (1 + x * x);
  return x.is_nan() ? x : series(first, [z = x * first](double n) { return z * n / (n + 0.5); });
}

constexpr wide atan2(wide y, wide x) {
  // Two zeros or two infinities have no quotient.
  const wide angle = atan(abs(x) == abs(y) ? wide(y.is_zero() ? 0 : 1) : abs(y / x));
  const wide quarter_turn = half_pi_parts[0] + half_pi_parts[1];
  return (x.is_negative() ? quarter_turn.scaled(1) - angle : angle).with_sign(y.is_negative());
}

constexpr wide asin(wide x) { return atan2(x, sqrt((1 - x) * (1 + x))); }
constexpr wide acos(wide x) { return atan2(sqrt((1 - x) * (1 + x)), x); }

constexpr wide sinh(wide x) { return (expm1(x) - expm1(-x)).scaled(-1); }
constexpr wide cosh(wide x) { return (exp(x) + exp(-x)).scaled(-1); }

constexpr wide tanh(wide x) {
  const wide e = expm1(-2 * abs(x));
  return (e / (e + 2)).with_sign(x.is_negative());
}

constexpr wide asinh(wide x) {
  return x.is_finite() ? log1p(abs(x) + x * x / (1 + sqrt(1 + x * x))).with_sign(x.is_negative())
                       : x;
}

constexpr wide acosh(wide x) { return log1p((x - 1) + sqrt(x - 1) * sqrt(x + 1)); }
constexpr wide atanh(wide x) { return (log1p(x) - log1p(-x)).scaled(-1); }

} // namespace sinter::detail::precise
