// What the vector math functions are built from: polynomials, exact sums and products, and the
// layout of a float.
#pragma once

#include <sinter/simd/pack.hpp>

#include <bit>
#include <cstddef>
#include <limits>

namespace sinter::detail::math {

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

/// Horner's rule. Interleaved registers hide its latency, so Estrin's would only add work.
template <real_pack P, std::size_t Size>
SINTER_INLINE P polynomial(const P& x, const scalar_t<P> (&coefficients)[Size]) {
  P sum = coefficients[Size - 1];
#pragma GCC unroll 32
  for (std::size_t i = 2; i <= Size; ++i) {
    sum = muladd(sum, x, coefficients[Size - i]);
  }
  return sum;
}

template <real_pack P>
SINTER_INLINE P sign_bit(const P& x) {
  return x & -scalar_t<P>{0};
}

/// A number as the sum of two.
template <class P>
struct split {
  P head;
  P tail;
};

/// Needs |large| >= |small|, or large = 0.
template <real_pack P>
SINTER_INLINE split<P> exact_sum(const P& large, const P& small) {
  const P sum = large + small;
  return {sum, (large - sum) + small};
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
    const P x_head = x * splitter - (x * splitter - x);
    const P y_head = y * splitter - (y * splitter - y);
    const P x_tail = x - x_head;
    const P y_tail = y - y_head;
    return {product,
            (x_head * y_head - product) + x_head * y_tail + x_tail * y_head + x_tail * y_tail};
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

/// The lesser of x and a limit that is a number. NaN stays NaN.
template <real_pack P>
SINTER_INLINE P at_most(const P& x, scalar_t<P> limit) {
  return select(x > limit, limit, x);
}

} // namespace sinter::detail::math
