// What the vector math functions are built from: polynomials, exact sums and products, and the
// layout of a float.
#pragma once

#include <sinter/simd/pack.hpp>
#include <sinter/simd/shortcuts.hpp>

#include <bit>
#include <cstddef>
#include <limits>

namespace sinter::detail::inline SINTER_ISA::math {

using simd::all_below;
using simd::all_between;
using simd::at_most;
using simd::limited;
using simd::real_pack;

template <class P>
using scalar_t = typename P::value_type;

template <class T>
struct format : std::numeric_limits<T> {
  using bits = simd::bits_t<T>;
  static constexpr int fraction_bits = format::digits - 1;
  static constexpr int bias = format::max_exponent - 1;

  static constexpr T power_of_two(int exponent) {
    return std::bit_cast<T>(static_cast<bits>(exponent + bias) << fraction_bits);
  }

  /// Adding this to a small number rounds it to an integer, and leaves that in the lowest bits.
  static constexpr T rounder = T{1.5} * power_of_two(fraction_bits);
};

/// Horner's rule. The first `Skipped` coefficients are left out.
template <std::size_t Skipped = 0, real_pack P, std::size_t Size>
SINTER_INLINE P polynomial(const P& x, const scalar_t<P> (&coefficients)[Size]) {
  P sum = coefficients[Size - 1];
#pragma GCC unroll 32
  for (std::size_t i = 2; i <= Size - Skipped; ++i) {
    sum = muladd(sum, x, coefficients[Size - i]);
  }
  return sum;
}

/// Horner's rule in the square of x, over pairs of terms. It is as much work, in a chain half as
/// long: four interleaved registers do not hide all of a long one. A short one needs fewer of them.
template <real_pack P, std::size_t Size>
SINTER_INLINE P polynomial(const P& x, const P& square, const scalar_t<P> (&coefficients)[Size]) {
  if constexpr (Size <= 5) {
    return polynomial(x, coefficients);
  }
  P sum = coefficients[Size - 1];
  if constexpr (Size % 2 == 0) {
    sum = muladd(sum, x, coefficients[Size - 2]);
  }
#pragma GCC unroll 16
  for (std::size_t i = (Size - 1) / 2 * 2; i != 0; i -= 2) {
    sum = muladd(sum, square, muladd(x, coefficients[i - 1], coefficients[i - 2]));
  }
  return sum;
}

template <real_pack P>
SINTER_INLINE P sign_bit(const P& x) {
  return x & -scalar_t<P>{0};
}

/// Also true of -0.
template <real_pack P>
SINTER_INLINE auto has_sign_bit(const P& x) {
  return (sign_bit(x) | 1) < 0;
}

/// With 1 added to it, the exponent of any other number has no bit set but the lowest.
template <real_pack P>
SINTER_INLINE auto is_normal(const P& x) {
  using layout = format<scalar_t<P>>;
  constexpr auto lowest = std::bit_cast<typename layout::bits>(layout::min());
  return (add_bits(x, lowest) & layout::power_of_two(layout::bias)) > 0;
}

/// A number as the sum of two.
template <class P>
struct split {
  P head;
  P tail;
};

/// The head has at most half the digits, so that a product of two heads is exact.
template <real_pack P>
SINTER_INLINE split<P> halves(const P& x) {
  using layout = format<scalar_t<P>>;
  constexpr auto kept = ~typename layout::bits{0} << (layout::digits + 1) / 2;
  const P head = x & std::bit_cast<scalar_t<P>>(kept);
  return {head, x - head};
}

/// Needs |large| >= |small|, or large = 0.
template <real_pack P>
SINTER_INLINE split<P> exact_sum(const P& large, const P& small) {
  const P sum = large + small;
  return {sum, (large - sum) + small};
}

/// For operands of any order of magnitude, at twice the cost.
template <real_pack P>
SINTER_INLINE split<P> unordered_exact_sum(const P& x, const P& y) {
  const P sum = x + y;
  const P y_part = sum - x;
  return {sum, (x - (sum - y_part)) + (y - y_part)};
}

/// Without FMA this is Dekker's product, which overflows for operands within a half-width of the
/// largest number.
template <real_pack P>
SINTER_INLINE split<P> exact_product(const P& x, const P& y) {
  const P product = x * y;
  if constexpr (simd::has_fma) {
    return {product, muladd(x, y, -product)};
  } else {
    using layout = format<scalar_t<P>>;
    constexpr auto splitter = layout::power_of_two((layout::digits + 1) / 2) + 1;
    const P x_scaled = x * splitter;
    const P y_scaled = y * splitter;
    const P x_head = x_scaled - (x_scaled - x);
    const P y_head = y_scaled - (y_scaled - y);
    const P x_tail = x - x_head;
    const P y_tail = y - y_head;
    return {product,
            (x_head * y_head - product) + x_head * y_tail + x_tail * y_head + x_tail * y_tail};
  }
}

/// z - x y, rounded once on any target, for a product within a factor of two of z.
template <real_pack P>
SINTER_INLINE P residual(const P& z, const P& x, const P& y) {
  if constexpr (simd::has_fma) {
    return muladd(-x, y, z);
  } else {
    const split<P> product = exact_product(x, y);
    return (z - product.head) - product.tail;
  }
}

/// NaN if either is, and -0 is below +0, so the order of the operands does not matter.
template <real_pack P>
SINTER_INLINE P min(const P& x, const P& y) {
  return lesser(x, y) | lesser(y, x);
}

template <real_pack P>
SINTER_INLINE P max(const P& x, const P& y) {
  return -min(-x, -y);
}

} // namespace sinter::detail::inline SINTER_ISA::math
