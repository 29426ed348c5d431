// exp, expm1 and tanh on packs.
#pragma once

#include <sinter/math/basics.hpp>
#include <sinter/math/coefficients.hpp>

#include <numbers>

namespace sinter::detail::math {

/// Below this magnitude, exp(x) and exp(-x) are normal numbers.
template <class T>
inline constexpr T exp_limit = (format<T>::bias - 2) * std::numbers::ln2_v<T>;

/// Added to a number, this leaves its rounded value, as a biased exponent, in the lowest bits.
template <class T>
inline constexpr T exponent_rounder = format<T>::rounder + format<T>::bias;

/// x = k ln 2 + head + tail, where k is an integer and the head is exact.
template <real_pack P>
struct exp_reduction {
  using T = scalar_t<P>;

  P shifted;
  P k;
  P head;

  SINTER_INLINE explicit exp_reduction(const P& x)
      : shifted(muladd(x, std::numbers::log2e_v<T>, exponent_rounder<T>)),
        k(shifted - exponent_rounder<T>), head(muladd(k, -coefficients<T>::ln2[0], x)) {}

  /// 2^k, where that is a normal number.
  [[nodiscard]] SINTER_INLINE P scale() const { return shifted << format<T>::fraction_bits; }

  /// exp(head + tail)
  [[nodiscard]] SINTER_INLINE P mantissa() const {
    const P r = muladd(k, -coefficients<T>::ln2[1], head);
    return 1 + muladd(r * r, polynomial(r, coefficients<T>::exp), r);
  }

  /// exp(head + tail + extra) - 1 - head, which keeps what rounding the sum would lose.
  [[nodiscard]] SINTER_INLINE P excess(const P& extra) const {
    const P tail = muladd(k, -coefficients<T>::ln2[1], extra);
    const P r = head + tail;
    return muladd(r * r, polynomial(r, coefficients<T>::exp), tail);
  }
};

/// exp over the whole range. The scale comes in two halves, so that only the last product can
/// overflow or be subnormal; in the common range the bits are those of `exp`.
inline constexpr auto exp_anywhere = []<real_pack P>(const P& x) {
  using T = scalar_t<P>;
  constexpr T saturated = exp_limit<T> * T{1.25};
  const exp_reduction<P> reduced(at_most(abs(x), saturated) | sign_bit(x));
  const P first = muladd(reduced.k, T{0.5}, exponent_rounder<T>);
  const P second = reduced.shifted - (first - exponent_rounder<T>);
  return reduced.mantissa() * (first << format<T>::fraction_bits) *
         (second << format<T>::fraction_bits);
};

template <real_pack P>
P exp(const P& x) {
  if (!all(abs(x) < exp_limit<scalar_t<P>>)) [[unlikely]] {
    return register_by_register(x, exp_anywhere);
  }
  const exp_reduction<P> reduced(x);
  return reduced.mantissa() * reduced.scale();
}

/// expm1 for |x| < exp_limit, but for the sign of zero.
template <real_pack P>
SINTER_INLINE P expm1_common(const P& x) {
  const exp_reduction<P> reduced(x);
  const P scale = reduced.scale();
  return muladd(scale, reduced.excess(0), muladd(scale, reduced.head, scale - 1));
}

template <real_pack P>
P expm1(const P& x) {
  const auto common = abs(x) < exp_limit<scalar_t<P>>;
  const P result = expm1_common(x) | sign_bit(x);
  if (!all(common)) [[unlikely]] {
    return select(common, result, register_by_register(x, exp_anywhere) - 1);
  }
  return result;
}

template <real_pack P>
P tanh(const P& x) {
  const P e = expm1_common(at_most(abs(x + x), 48)); // tanh(24) rounds to 1.
  return e / (e + 2) | sign_bit(x);
}

} // namespace sinter::detail::math
