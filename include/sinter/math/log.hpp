// log, log2, log10 and log1p on packs.
#pragma once

#include <sinter/math/basics.hpp>
#include <sinter/math/coefficients.hpp>

#include <bit>
#include <numbers>

namespace sinter::detail::inline SINTER_ISA::math {

/// x = 2^k m with m between 1/sqrt(2) and sqrt(2), for a positive normal x.
template <real_pack P>
struct log_reduction {
  using T = scalar_t<P>;
  using layout = format<T>;
  using bits = typename layout::bits;

  static constexpr bits one = std::bit_cast<bits>(T{1});
  static constexpr bits lowest = std::bit_cast<bits>(std::numbers::sqrt2_v<T> / 2);
  static constexpr T fraction = std::bit_cast<T>((bits{1} << layout::fraction_bits) - 1);

  P shifted; // Its exponent is k.

  SINTER_INLINE explicit log_reduction(const P& x) : shifted(add_bits(x, one - lowest)) {}

  [[nodiscard]] SINTER_INLINE P k() const { return exponent_field(shifted); }
  /// The same, and quicker on some targets, for an x below the greatest power of two.
  [[nodiscard]] SINTER_INLINE P bounded_k() const { return exponent_of(shifted); }
  [[nodiscard]] SINTER_INLINE P m() const { return add_bits(shifted & fraction, lowest); }

  /// 2^-k, for k below the largest exponent but one.
  [[nodiscard]] SINTER_INLINE P inverse_scale() const {
    constexpr T exponent = layout::infinity();
    return add_bits((shifted & exponent) ^ exponent, -std::bit_cast<bits>(layout::min()));
  }
};

/// log(1 + f) - f + extra. A float's polynomial in f takes less time than a division. A double
/// goes by log(1 + f) = 2 atanh(s) and 2 s = f - s f, where s = f / (2 + f).
template <real_pack P>
SINTER_INLINE P log_correction(const P& f, const P& extra) {
  using table = coefficients<scalar_t<P>>;
  if constexpr (sizeof(scalar_t<P>) == 4) {
    const P square = f * f;
    return muladd(square, polynomial(f, square, table::log), extra);
  } else {
    const P s = f / (2 + f);
    const P z = s * s;
    return muladd(s, muladd(z, polynomial(z, table::log), -f), extra);
  }
}

// A base gives the logarithm of 2^k (1 + f).

struct base_e {
  template <real_pack P>
  SINTER_INLINE static P of(const P& k, const P& f) {
    using table = coefficients<scalar_t<P>>;
    return muladd(k, table::ln2[0], f + log_correction(f, k * table::ln2[1]));
  }
};

/// whole + factor log(1 + f). The leading terms are exact, so a power of the base gives an integer.
template <real_pack P>
SINTER_INLINE P scaled_log(const split<P>& whole, const P& f, const scalar_t<P> (&factor)[2]) {
  const split<P> linear = exact_product<P>(f, factor[0]);
  const split<P> sum = exact_sum(whole.head, linear.head);
  const P small = muladd(f, factor[1], whole.tail) + (linear.tail + sum.tail);
  return sum.head + muladd(log_correction<P>(f, 0), factor[0], small);
}

struct base_2 {
  template <real_pack P>
  SINTER_INLINE static P of(const P& k, const P& f) {
    return scaled_log<P>({k, 0}, f, coefficients<scalar_t<P>>::log2_e);
  }
};

struct base_10 {
  template <real_pack P>
  SINTER_INLINE static P of(const P& k, const P& f) {
    using table = coefficients<scalar_t<P>>;
    return scaled_log<P>({k * table::log10_2[0], k * table::log10_2[1]}, f, table::log10_e);
  }
};

/// The logarithm over the whole range; in the common range the bits are those of `logarithm`.
template <class Base>
struct log_anywhere {
  template <real_pack P>
  P operator()(const P& x) const {
    using layout = format<scalar_t<P>>;
    const auto subnormal = x < layout::min();
    const log_reduction<P> reduced(select(subnormal, x * layout::power_of_two(layout::digits), x));
    const P result =
        Base::of(reduced.k() - select(subnormal, P(layout::digits), 0), reduced.m() - 1);
    const P special = select(x < 0, layout::quiet_NaN(), select(x == 0, -layout::infinity(), x));
    return select((x > 0) & (x <= layout::max()), result, special);
  }
};

template <class Base, real_pack P>
SINTER_INLINE P logarithm(const P& x) {
  using layout = format<scalar_t<P>>;
  if (!all_between(x, layout::min(), layout::power_of_two(layout::bias))) [[unlikely]] {
    return register_by_register(x, log_anywhere<Base>{});
  }
  const log_reduction<P> reduced(x);
  return Base::of(reduced.bounded_k(), reduced.m() - 1);
}

template <real_pack P>
SINTER_INLINE P log(const P& x) {
  return logarithm<base_e>(x);
}

template <real_pack P>
SINTER_INLINE P log2(const P& x) {
  return logarithm<base_2>(x);
}

template <real_pack P>
SINTER_INLINE P log10(const P& x) {
  return logarithm<base_10>(x);
}

template <real_pack P>
SINTER_INLINE P log1p(const P& x) {
  using layout = format<scalar_t<P>>;
  constexpr auto limit = layout::power_of_two(64);
  // Only the exponent comes from the rounded 1 + x. The fraction is formed from x itself.
  const log_reduction<P> reduced(1 + x);
  const P scale = reduced.inverse_scale();
  const P result = base_e::of(reduced.bounded_k(), muladd(x, scale, scale - 1)) | sign_bit(x);
  if (!all_between(1 + x, layout::min(), limit)) [[unlikely]] {
    const auto common = (x > -1) & (x < limit);
    return select(common, result, register_by_register(1 + x, log_anywhere<base_e>{}));
  }
  return result;
}

} // namespace sinter::detail::inline SINTER_ISA::math
