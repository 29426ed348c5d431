// Rounding, signs and classes of numbers, on packs of any dtype. All of it is exact.
#pragma once

#include <sinter/math/basics.hpp>
#include <sinter/math/c_library.hpp>
#include <sinter/simd/complex.hpp>

#include <cmath>

namespace sinter::detail::inline SINTER_ISA::math {

using simd::complex_valued;
using simd::discrete_pack;
using simd::integer_pack;

/// `rounded(x)` with the sign of x. An integer is left alone.
template <class P>
SINTER_INLINE P whole(const P& x, auto rounded) {
  if constexpr (discrete_pack<P>) {
    return x;
  } else {
    return rounded(x) | sign_bit(x);
  }
}

/// Ties away from zero. Adding a half would round the number just below it up.
template <real_pack P>
SINTER_INLINE P round(const P& x) {
  const P size = trunc(abs(x));
  return (size + select(abs(x) - size >= scalar_t<P>{0.5}, P(1), 0)) | sign_bit(x);
}

template <real_pack P>
SINTER_INLINE P copysign(const P& x, const P& y) {
  return abs(x) | sign_bit(y);
}

template <real_pack P>
SINTER_INLINE P fma(const P& x, const P& y, const P& z) {
  if constexpr (simd::has_fma) {
    return muladd(x, y, z);
  } else {
    return simd::lane_by_lane<P>([](auto a, auto b, auto c) { return c_library::fma(a, b, c); }, x,
                                 y, z);
  }
}

/// As in NumPy, it is +0 for either zero.
template <class P>
SINTER_INLINE P sign(const P& x) {
  return select(x > 0, 1, select(x < 0, -P(1), abs(x)));
}

template <class P>
SINTER_INLINE typename P::mask_type isinf(const P& x) {
  if constexpr (complex_valued<P>) {
    return isinf(x.re) | isinf(x.im);
  } else if constexpr (real_pack<P>) {
    return abs(x) == format<scalar_t<P>>::infinity();
  } else {
    return false;
  }
}

template <class P>
SINTER_INLINE typename P::mask_type isfinite(const P& x) {
  if constexpr (complex_valued<P>) {
    return isfinite(x.re) & isfinite(x.im);
  } else if constexpr (real_pack<P>) {
    return abs(x) <= format<scalar_t<P>>::max();
  } else {
    return true;
  }
}

} // namespace sinter::detail::inline SINTER_ISA::math
