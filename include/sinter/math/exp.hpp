// exp, exp2 and expm1 on packs.
#pragma once

#include <sinter/math/basics.hpp>
#include <sinter/math/coefficients.hpp>

#include <numbers>

namespace sinter::detail::inline SINTER_ISA::math {

/// Below this magnitude, 2^x and 2^-x are normal numbers.
template <class T>
inline constexpr T exp2_limit = format<T>::bias - 2;

/// The same for exp. It has few digits, as `all_below` requires.
template <class T>
inline constexpr T exp_limit = sizeof(T) == 4 ? 86.625 : 707.6875;

/// Added to a number, this leaves its rounded value, as a biased exponent, in the lowest bits.
template <class T>
inline constexpr T exponent_rounder = format<T>::rounder + format<T>::bias;

/// 2^k from k + exponent_rounder, where that is a normal number.
template <real_pack P>
SINTER_INLINE P power_of_two(const P& shifted) {
  return shifted << format<scalar_t<P>>::fraction_bits;
}

/// m 2^k for an integer k of up to twice the exponents' range. The scale comes in two halves, so
/// that only the last product can overflow or be subnormal.
template <real_pack P>
SINTER_INLINE P scaled_in_halves(const P& m, const P& k) {
  using T = scalar_t<P>;
  const P first = muladd(k, T{0.5}, exponent_rounder<T>);
  return m * power_of_two(first) * power_of_two(k - (first - 2 * exponent_rounder<T>));
}

/// x, moved in to where its exponential has only just overflowed or vanished.
template <real_pack P>
SINTER_INLINE P saturated(const P& x, scalar_t<P> limit) {
  return at_most(abs(x), limit * scalar_t<P>{1.25}) | sign_bit(x);
}

/// Sign x = k ln 2 + head + tail, where k is an integer and the head is exact.
template <real_pack P, int Sign = 1>
struct exp_reduction {
  using T = scalar_t<P>;

  P shifted;
  P k;
  P head;

  SINTER_INLINE explicit exp_reduction(const P& x)
      : shifted(muladd(x, Sign * std::numbers::log2e_v<T>, exponent_rounder<T>)),
        k(shifted - exponent_rounder<T>),
        head(muladd(k, -coefficients<T>::ln2[0], Sign == 1 ? x : -x)) {}

  /// 2^k, where that is a normal number.
  [[nodiscard]] SINTER_INLINE P scale() const { return power_of_two(shifted); }

  /// exp(head + tail) - 1
  [[nodiscard]] SINTER_INLINE P growth() const {
    const P r = muladd(k, -coefficients<T>::ln2[1], head);
    const P square = r * r;
    return muladd(square, polynomial(r, square, coefficients<T>::exp), r);
  }

  /// exp(Sign x), where that is a normal number. Both forms have the same bits.
  [[nodiscard]] SINTER_INLINE P value() const {
    if constexpr (simd::has_fma) {
      return muladd(growth(), scale(), scale());
    } else {
      return (1 + growth()) * scale();
    }
  }

  /// exp(head + tail + extra) - 1 - head, which keeps what rounding the sum would lose.
  [[nodiscard]] SINTER_INLINE P excess(const P& extra) const {
    const P tail = muladd(k, -coefficients<T>::ln2[1], extra);
    const P r = head + tail;
    const P square = r * r;
    return muladd(square, polynomial(r, square, coefficients<T>::exp), tail);
  }
};

/// exp(x) 2^Power over the whole range; in the common range the bits are those of `exp`.
template <int Power = 0>
struct exp_anywhere {
  template <real_pack P>
  P operator()(const P& x) const {
    using layout = format<scalar_t<P>>;
    const exp_reduction<P> reduced(saturated(x, exp_limit<scalar_t<P>>));
    // A product that underflows is very slow on some processors, even if it comes out as 0.
    const P m = select(reduced.k < -(layout::bias + layout::digits), 0, 1 + reduced.growth());
    return scaled_in_halves(m, Power == 0 ? reduced.k : reduced.k + Power);
  }
};

template <real_pack P>
SINTER_INLINE P exp(const P& x) {
  if (!all_below(abs(x), exp_limit<scalar_t<P>>)) [[unlikely]] {
    return register_by_register(x, exp_anywhere<>{});
  }
  return exp_reduction<P>(x).value();
}

/// exp(-size), for an operand that is not negative.
template <real_pack P>
SINTER_INLINE P exp_of_minus(const P& size) {
  if (!all_below(size, exp_limit<scalar_t<P>>)) [[unlikely]] {
    return register_by_register(-size, exp_anywhere<>{});
  }
  return exp_reduction<P, -1>(size).value();
}

template <real_pack P>
P exp2(const P& x) {
  using T = scalar_t<P>;
  const P bounded = saturated(x, exp2_limit<T>);
  const P k = (bounded + format<T>::rounder) - format<T>::rounder;
  const P r = bounded - k;
  return scaled_in_halves(muladd(r, polynomial(r, coefficients<T>::exp2), 1), k);
}

/// expm1 for |x| < exp_limit, but for the sign of zero.
template <real_pack P>
SINTER_INLINE P expm1_common(const P& x) {
  const exp_reduction<P> reduced(x);
  const P scale = reduced.scale();
  return muladd(scale, reduced.excess(0), muladd(scale, reduced.head, scale - 1));
}

template <real_pack P>
SINTER_INLINE P expm1(const P& x) {
  const P result = expm1_common(x) | sign_bit(x);
  if (!all_below(abs(x), exp_limit<scalar_t<P>>)) [[unlikely]] {
    const auto common = abs(x) < exp_limit<scalar_t<P>>;
    return select(common, result, register_by_register(x, exp_anywhere<>{}) - 1);
  }
  return result;
}

} // namespace sinter::detail::inline SINTER_ISA::math
