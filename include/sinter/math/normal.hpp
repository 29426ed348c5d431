// The standard normal distribution and its quantile, and the inverses of erf and erfc, on packs.
#pragma once

#include <sinter/math/erf.hpp>

#include <numbers>

namespace sinter::detail::inline SINTER_ISA::math {

/// factor exp(-x^2 / 2). It corrects the rounding of the square, which would cost hundreds of ULP.
template <real_pack P>
SINTER_INLINE P gaussian(const P& x, const P& factor) {
  using T = scalar_t<P>;
  const P size = at_most(abs(x), 2 * coefficients<T>::erfc_limit);
  const split<P> exponent = exact_product(size * T{0.5}, size);
  return exp_of_minus(exponent.head) * muladd(-exponent.tail, factor, factor);
}

/// ndtr(-|x|) / exp(-x^2 / 2)
template <real_pack P>
SINTER_INLINE P scaled_normal_tail(const P& x) {
  using T = scalar_t<P>;
  return T{0.5} * positive_erfcx(abs(x) * (std::numbers::sqrt2_v<T> / 2));
}

template <real_pack P>
P ndtr(const P& x) {
  const P tail = gaussian(x, scaled_normal_tail(x));
  return select(x < 0, tail, 1 - tail);
}

template <real_pack P>
P log_ndtr(const P& x) {
  const auto negative = x < 0;
  const P scaled = scaled_normal_tail(x);
  return select(negative, muladd(x * scalar_t<P>{-0.5}, x, log(select(negative, scaled, 1))),
                log1p(-gaussian(select(negative, 0, x), scaled)));
}

/// Where p (1 - p) is at least this, `middle_quantile` holds. It is just above exp(-25/4) / 4.
inline constexpr float least_spread = 0x1p-11F;

/// ndtri(p) / (p - 1/2), given p (1 - p). It is a polynomial in the logarithm of that, as Giles has
/// it for the inverse of erf.
template <real_pack P>
SINTER_INLINE P middle_quantile(const P& spread) {
  using T = scalar_t<P>;
  const log_reduction<P> reduced(spread);
  const P v = T{-3.125} - base_e::of(reduced.bounded_k() + 2, reduced.m() - 1);
  return polynomial(v, v * v, coefficients<T>::ndtri);
}

/// -ndtri(p) where p is below 0.0005, given p, or 2 p if `Doubled`.
template <bool Doubled>
struct tail_quantile {
  template <real_pack P>
  P operator()(const P& given) const {
    using T = scalar_t<P>;
    using table = coefficients<T>;
    const P t = sqrt(-2 * (log_anywhere<base_e>{}(given) - (Doubled ? std::numbers::ln2_v<T> : 0)));
    const P v = t - T{3.875};
    const P shortfall =
        polynomial(v, table::ndtri_tail_numerator) / polynomial(v, table::ndtri_tail_denominator);
    return select(t <= format<T>::max(), t - shortfall, t);
  }
};

template <real_pack P>
SINTER_INLINE P ndtri(const P& p) {
  using T = scalar_t<P>;
  const P spread = p * (1 - p);
  const P middle = (p - T{0.5}) * middle_quantile(spread);
  if (const auto is_middle = spread >= T{least_spread}; !all(is_middle)) [[unlikely]] {
    const P size = register_by_register(select(p < T{0.5}, p, 1 - p), tail_quantile<false>{});
    return select(is_middle, middle, size | sign_bit(p - T{0.5}));
  }
  return middle;
}

/// The x at which erf(x) is y, given 1 - |y| too.
template <real_pack P>
SINTER_INLINE P inverse_erf(const P& y, const P& rest) {
  using T = scalar_t<P>;
  constexpr T root = std::numbers::sqrt2_v<T>;
  const P spread = T{0.25} * rest * (2 - rest);
  const P middle = y * (middle_quantile(spread) * (root / 4));
  if (const auto is_middle = spread >= T{least_spread}; !all(is_middle)) [[unlikely]] {
    const P size = register_by_register(rest, tail_quantile<true>{}) * (root / 2);
    return select(is_middle, middle, size | sign_bit(y));
  }
  return middle;
}

template <real_pack P>
P erfinv(const P& y) {
  return inverse_erf(y, 1 - abs(y));
}

template <real_pack P>
P erfcinv(const P& q) {
  return inverse_erf(-(q - 1), select(q < 1, q, 2 - q));
}

} // namespace sinter::detail::inline SINTER_ISA::math
