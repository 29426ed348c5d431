// Numbers as the sum of two doubles, for the terms of special functions that cancel.
#pragma once

#include <sinter/math/pow.hpp>

#include <concepts>

namespace sinter::detail::inline SINTER_ISA::math {

template <class P>
concept double_pack = real_pack<P> && std::same_as<scalar_t<P>, double>;

template <double_pack P>
SINTER_INLINE split<P> long_reciprocal(const P& x) {
  const P head = 1 / x;
  return {head, residual<P>(1, x, head) * head};
}

template <double_pack P>
SINTER_INLINE split<P> operator+(const split<P>& x, const split<P>& y) {
  const split<P> sum = unordered_exact_sum(x.head, y.head);
  return {sum.head, sum.tail + (x.tail + y.tail)};
}

template <double_pack P>
SINTER_INLINE split<P> operator+(const split<P>& x, const P& y) {
  const split<P> sum = unordered_exact_sum(x.head, y);
  return {sum.head, sum.tail + x.tail};
}

template <double_pack P>
SINTER_INLINE split<P> operator-(const split<P>& x) {
  return {-x.head, -x.tail};
}

template <double_pack P>
SINTER_INLINE split<P> operator-(const split<P>& x, const auto& y) {
  return x + -y;
}

template <double_pack P>
SINTER_INLINE split<P> operator*(const P& x, const split<P>& y) {
  const split<P> product = exact_product(x, y.head);
  return {product.head, muladd(x, y.tail, product.tail)};
}

template <double_pack P>
SINTER_INLINE split<P> select(const typename P::mask_type& c, const split<P>& x,
                              const split<P>& y) {
  return {select(c, x.head, y.head), select(c, x.tail, y.tail)};
}

template <double_pack P>
SINTER_INLINE P rounded(const split<P>& x) {
  return x.head + x.tail;
}

/// `long_log` of any positive finite number.
template <double_pack P>
[[gnu::noinline]] split<P> long_log_anywhere(const P& x) {
  using table = coefficients<double>;
  const auto is_subnormal = x < format<double>::min();
  if (!all(~is_subnormal)) [[unlikely]] {
    const split<P> scaled = long_log(select(is_subnormal, x * 0x1p64, x));
    return select(is_subnormal, scaled - split<P>{64 * table::ln2[0], 64 * table::ln2[1]}, scaled);
  }
  return long_log(x);
}

/// factor exp(x). Only the product can overflow or underflow.
template <double_pack P>
[[gnu::noinline]] P long_exp(const split<P>& x, const P& factor) {
  const split<P> exponent = unordered_exact_sum(x.head, x.tail);
  const P bounded = saturated(exponent.head, exp_limit<double>);
  const exp_reduction<P> reduced(bounded);
  const split<P> sum = exact_sum<P>(1, reduced.head);
  const P excess = reduced.excess(select(bounded == exponent.head, exponent.tail, 0));
  return scaled_in_halves((sum.head + (sum.tail + excess)) * factor, reduced.k);
}

} // namespace sinter::detail::inline SINTER_ISA::math
