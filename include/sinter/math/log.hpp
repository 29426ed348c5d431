// log and log1p on packs.
#pragma once

#include <sinter/math/basics.hpp>
#include <sinter/math/coefficients.hpp>

#include <bit>
#include <numbers>

namespace sinter::detail::math {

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

  [[nodiscard]] SINTER_INLINE P k() const {
    return ((shifted >> layout::fraction_bits) | layout::rounder) -
           (layout::rounder + layout::bias);
  }
  [[nodiscard]] SINTER_INLINE P m() const { return add_bits(shifted & fraction, lowest); }

  /// 2^-k, for k below the largest exponent but one.
  [[nodiscard]] SINTER_INLINE P inverse_scale() const {
    constexpr T exponent = layout::infinity();
    return add_bits((shifted & exponent) ^ exponent, -std::bit_cast<bits>(layout::min()));
  }
};

/// k ln 2 + log(1 + f), by log(1 + f) = 2 atanh(s) and 2 s = f - s f, where s = f / (2 + f).
template <real_pack P>
SINTER_INLINE P log_of_parts(const P& k, const P& f) {
  using table = coefficients<scalar_t<P>>;
  const P s = f / (2 + f);
  const P z = s * s;
  const P correction = muladd(s, muladd(z, polynomial(z, table::log), -f), k * table::ln2[1]);
  return muladd(k, table::ln2[0], f + correction);
}

/// log over the whole range; in the common range the bits are those of `log`.
inline constexpr auto log_anywhere = []<real_pack P>(const P& x) {
  using layout = format<scalar_t<P>>;
  const auto subnormal = x < layout::min();
  const log_reduction<P> reduced(select(subnormal, x * layout::power_of_two(layout::digits), x));
  const P result =
      log_of_parts(reduced.k() - select(subnormal, P(layout::digits), 0), reduced.m() - 1);
  const P special = select(x < 0, layout::quiet_NaN(), select(x == 0, -layout::infinity(), x));
  return select((x > 0) & (x <= layout::max()), result, special);
};

template <real_pack P>
P log(const P& x) {
  using layout = format<scalar_t<P>>;
  if (!all((x >= layout::min()) & (x <= layout::max()))) [[unlikely]] {
    return register_by_register(x, log_anywhere);
  }
  const log_reduction<P> reduced(x);
  return log_of_parts(reduced.k(), reduced.m() - 1);
}

template <real_pack P>
P log1p(const P& x) {
  const auto common = (x > -1) & (x < format<scalar_t<P>>::power_of_two(64));
  // Only the exponent comes from the rounded 1 + x. The fraction is formed from x itself.
  const log_reduction<P> reduced(1 + x);
  const P scale = reduced.inverse_scale();
  const P result = log_of_parts(reduced.k(), muladd(x, scale, scale - 1)) | sign_bit(x);
  if (!all(common)) [[unlikely]] {
    return select(common, result, register_by_register(1 + x, log_anywhere));
  }
  return result;
}

} // namespace sinter::detail::math
