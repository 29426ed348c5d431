// sin, cos and tan on packs. sin and tan are exactly odd, and cos is exactly even.
#pragma once

#include <sinter/math/basics.hpp>
#include <sinter/math/c_library.hpp>
#include <sinter/math/coefficients.hpp>

#include <cmath>
#include <cstddef>
#include <numbers>

namespace sinter::detail::inline SINTER_ISA::math {

/// Below this, the parts of pi/2 leave a remainder with full accuracy, even next to a zero.
template <class T>
inline constexpr T reduction_limit = sizeof(T) == 8 ? 0x1p20 : 0x1p12;

/// x - k Step pi/2
template <int Step, real_pack P>
SINTER_INLINE P less_quarter_turns(P x, const P& k) {
  using table = coefficients<scalar_t<P>>;
  if constexpr (simd::has_fma) {
#pragma GCC unroll 8
    for (const auto part : table::half_pi_fused) {
      x = muladd(k, -Step * part, x);
    }
  } else {
#pragma GCC unroll 8
    for (const auto part : table::half_pi_unfused) {
      x = muladd(k, -Step * part, x);
    }
  }
  return x;
}

/// The lowest bit of an integer that has had `rounder` added, as a sign.
template <real_pack P>
SINTER_INLINE P parity(const P& shifted) {
  return shifted << (8 * sizeof(scalar_t<P>) - 1);
}

/// sin(r) for |r| <= pi/2. Rounding errors must not carry it past 1.
template <real_pack P>
SINTER_INLINE P reduced_sin(const P& r) {
  const P z = r * r;
  return limited(muladd(r * z, polynomial(z, coefficients<scalar_t<P>>::sin), r), 1);
}

/// `result`, with the lanes whose angle is too large recomputed by the C library.
template <real_pack P>
SINTER_INLINE P or_library(const P& result, const P& x, auto scalar) {
  constexpr auto limit = reduction_limit<scalar_t<P>>;
  if (!all_below(abs(x), limit)) [[unlikely]] {
    return recompute_lanes(P(result), abs(x) < limit, scalar, P(x));
  }
  return result;
}

template <real_pack P>
SINTER_INLINE P sin(const P& x) {
  using T = scalar_t<P>;
  const P size = abs(x);
  const P shifted = muladd(size, std::numbers::inv_pi_v<T>, format<T>::rounder);
  const P r = less_quarter_turns<2>(size, shifted - format<T>::rounder);
  return or_library(reduced_sin(r) ^ (parity(shifted) ^ sign_bit(x)), x,
                    [](T lane) { return c_library::sin(lane); });
}

template <real_pack P>
SINTER_INLINE P cos(const P& x) {
  using T = scalar_t<P>;
  const P size = abs(x);
  const P shifted = muladd(size, std::numbers::inv_pi_v<T>, T{0.5}) + format<T>::rounder;
  const P r = less_quarter_turns<2>(size, (shifted - format<T>::rounder) - T{0.5});
  return or_library(reduced_sin(r) ^ parity(shifted), x,
                    [](T lane) { return c_library::cos(lane); });
}

/// x less the nearest even integer.
template <real_pack P>
SINTER_INLINE P off_even(const P& x) {
  return x - 2 * rint(x * scalar_t<P>{0.5});
}

/// sin(pi x), whose reduction is exact.
template <real_pack P>
SINTER_INLINE P sin_pi(const P& x) {
  const P r = off_even(x);
  const P angle = std::numbers::pi_v<scalar_t<P>> * lesser(abs(r), 1 - abs(r));
  // On some targets, `reduced_sin` makes a number of NaN.
  return (reduced_sin(angle) | sign_bit(r)) + (r - r);
}

template <real_pack P>
SINTER_INLINE P cos_pi(const P& x) {
  return sin_pi(scalar_t<P>{0.5} - abs(off_even(x)));
}

template <real_pack P>
P tan(const P& x) {
  using T = scalar_t<P>;
  const P size = abs(x);
  const P shifted = muladd(size, 2 * std::numbers::inv_pi_v<T>, format<T>::rounder);
  const P r = less_quarter_turns<1>(size, shifted - format<T>::rounder);
  const P z = r * r;
  const P r_cot_r = muladd(z, polynomial(z, coefficients<T>::cot), 1);
  const auto odd = has_sign_bit(parity(shifted));
  return or_library(select(odd, -r_cot_r, r) / select(odd, r, r_cot_r) ^ sign_bit(x), x,
                    [](T lane) { return c_library::tan(lane); });
}

} // namespace sinter::detail::inline SINTER_ISA::math
