// Quotients and remainders, on packs of reals and of integers. Every remainder is exact.
#pragma once

#include <sinter/math/rounding.hpp>

#include <cmath>
#include <type_traits>

namespace sinter::detail::inline SINTER_ISA::math {

/// With the sign of x. A quotient too large to be an exact integer goes to the C library.
template <real_pack P>
P fmod(const P& x, const P& y) {
  using layout = format<scalar_t<P>>;
  const P size = abs(x);
  const P unit = abs(y);
  const P ratio = size / unit;
  // Rounding can make the quotient one too large, but never too small.
  const split<P> taken = exact_product(trunc(ratio), unit);
  const P rest = (size - taken.head) - taken.tail;
  const P result = select(rest < 0, rest + unit, abs(rest)) | sign_bit(x);

  constexpr auto moderate = layout::power_of_two(layout::bias - layout::digits - 2);
  const auto common = (ratio < layout::rounder / 4) & (unit < moderate) & (unit > 1 / moderate);
  if (!all(common)) [[unlikely]] {
    return recompute_lanes(
        result, common, [](auto a, auto b) { return std::fmod(a, b); }, P(x), P(y));
  }
  return result;
}

/// Whether a remainder has the other sign than its divisor, so that flooring goes one further.
template <class P>
SINTER_INLINE auto overshoots(const P& rest, const P& y) {
  return (rest != 0) & ((rest < 0) ^ (y < 0));
}

template <real_pack P>
P mod(const P& x, const P& y) {
  const P rest = fmod(x, y);
  return copysign(select(overshoots(rest, y), rest + y, rest), y);
}

/// Not floor(x / y), which is 10 for 1 / 0.1, although ten of those are more than 1.
template <real_pack P>
P floor_div(const P& x, const P& y) {
  const P rest = fmod(x, y);
  const P nearly = (x - rest) / y - select(overshoots(rest, y), P(1), 0);
  const P below = floor(nearly);
  const P quotient = below + select(nearly - below > scalar_t<P>{0.5}, P(1), 0);
  return select(y == 0, x / y, copysign(quotient, x ^ y));
}

/// Towards zero, by a divisor that is neither 0 nor -1. No processor divides integers in SIMD, but
/// a float of twice the width has digits enough.
template <integer_pack P>
SINTER_INLINE P safe_quotient(const P& x, const P& y) {
  using T = scalar_t<P>;
  if constexpr (sizeof(T) == 8) {
    return simd::lane_by_lane<P>([](T a, T b) { return a / b; }, x, y);
  } else {
    using real = std::conditional_t<sizeof(T) == 4, double, float>;
    return (x.template to<real>() / y.template to<real>()).template to<T>();
  }
}

/// Towards zero. It is 0 for a divisor of 0, and wraps for the least integer over -1.
template <integer_pack P>
P quotient(const P& x, const P& y) {
  const auto negates = (y < 0) & (~y == 0);
  const P result = safe_quotient(x, select(negates | (y == 0), 1, y));
  return select(y == 0, 0, select(negates, -result, result));
}

template <integer_pack P>
SINTER_INLINE P fmod(const P& x, const P& y) {
  return select(y == 0, 0, x - quotient(x, y) * y);
}

template <integer_pack P>
SINTER_INLINE P mod(const P& x, const P& y) {
  const P rest = fmod(x, y);
  return select(overshoots(rest, y), rest + y, rest);
}

template <integer_pack P>
SINTER_INLINE P floor_div(const P& x, const P& y) {
  const P truncated = quotient(x, y);
  return select(overshoots(x - truncated * y, y) & (y != 0), truncated - 1, truncated);
}

} // namespace sinter::detail::inline SINTER_ISA::math
