// The hyperbolic functions and their inverses on packs. The odd ones are exactly odd.
#pragma once

#include <sinter/math/exp.hpp>
#include <sinter/math/log.hpp>

#include <numbers>

namespace sinter::detail::inline SINTER_ISA::math {

/// Past `exp_limit`, sinh and cosh are exp / 2, which overflows a little later than exp does.
template <real_pack P>
SINTER_INLINE P or_half_exp(const P& result, const P& size) {
  if (!all_below(size, exp_limit<scalar_t<P>>)) [[unlikely]] {
    const auto common = size < exp_limit<scalar_t<P>>;
    return select(common, result, register_by_register(size, exp_anywhere<-1>{}));
  }
  return result;
}

template <real_pack P>
P sinh(const P& x) {
  const P size = abs(x);
  const P e = expm1_common(size);
  return or_half_exp((e + e / (e + 1)) * scalar_t<P>{0.5}, size) | sign_bit(x);
}

template <real_pack P>
P cosh(const P& x) {
  constexpr scalar_t<P> half = 0.5;
  const P size = abs(x);
  const P e = exp_reduction<P>(size).value();
  return or_half_exp(muladd(e, half, half / e), size);
}

/// With |x| = k ln(2)/2 + r and c = r coth(r), exp(2 x) is 2^k (c + r) / (c - r). So tanh is
/// (t + r) / (t + c), where t = (2^k - 1) (c + r) / 2. As t grows it damps every error in r and c,
/// which is why one part of ln 2 is enough.
template <real_pack P>
SINTER_INLINE P tanh(const P& x) {
  using T = scalar_t<P>;
  const P size = at_most(abs(x), 24); // tanh(24) rounds to 1.
  const P shifted = muladd(size, 2 * std::numbers::log2e_v<T>, exponent_rounder<T> - 1);
  const P r = muladd(shifted - (exponent_rounder<T> - 1), -std::numbers::ln2_v<T> / 2, size);
  const P z = r * r;
  const P c = muladd(z, polynomial(z, coefficients<T>::coth), 1);
  const P growth = power_of_two(shifted) - T{0.5};
  const P sum = c + r;
  return muladd(growth, sum, r) / muladd(growth, sum, c) | sign_bit(x);
}

/// log1p(argument), or log(2 x) where x is so large that the argument may have overflowed.
template <real_pack P>
SINTER_INLINE P log1p_or_log_twice(const P& argument, const P& x) {
  using layout = format<scalar_t<P>>;
  const auto large = x > layout::power_of_two(layout::digits);
  return log1p(select(large, x, argument)) + select(large, P(std::numbers::ln2_v<scalar_t<P>>), 0);
}

template <real_pack P>
P asinh(const P& x) {
  const P size = abs(x);
  const P square = size * size;
  return log1p_or_log_twice(size + square / (1 + sqrt(1 + square)), size) | sign_bit(x);
}

template <real_pack P>
P acosh(const P& x) {
  const P t = select(x < 1, format<scalar_t<P>>::quiet_NaN(), x - 1);
  return log1p_or_log_twice(t + sqrt(muladd(t, t, t + t)), x);
}

template <real_pack P>
P atanh(const P& x) {
  const P size = abs(x);
  const P twice = size + size;
  // Below 1/2, 1 - size is inexact, and so is kept out of the leading term.
  const auto small = size < scalar_t<P>{0.5};
  const P quotient = select(small, twice * size, twice) / (1 - size);
  return log1p(select(small, twice + quotient, quotient)) * scalar_t<P>{0.5} | sign_bit(x);
}

} // namespace sinter::detail::inline SINTER_ISA::math
