// The parts of complex packs, and the algebraic functions that take real and complex packs alike.
//
// Like all complex functions here, they work in SIMD on the common range. Lanes that are huge, tiny
// or not finite go to the C library, which knows C99's special values.
#pragma once

#include <sinter/math/rare_complex.hpp>
#include <sinter/math/roots.hpp>
#include <sinter/math/rounding.hpp>

#include <complex>

namespace sinter::detail::inline SINTER_ISA::math {

template <complex_valued Z>
using part_t = typename Z::part_type;

/// `result`, with the lanes that are not `common` recomputed by `scalar`.
template <complex_valued Z>
SINTER_INLINE Z or_scalar(const Z& result, const typename Z::mask_type& common, auto scalar,
                          const Z& z) {
  return all(common) ? result : recompute_lanes(result, common, scalar, z);
}

/// Between the larger part and twice that, and NaN if either part is.
template <complex_valued Z>
SINTER_INLINE part_t<Z> rough_size(const Z& z) {
  return abs(z.re) + abs(z.im);
}

template <class Z>
SINTER_INLINE auto real(const Z& z) {
  if constexpr (complex_valued<Z>) {
    return z.re;
  } else {
    return z;
  }
}

template <class Z>
SINTER_INLINE auto imag(const Z& z) {
  if constexpr (complex_valued<Z>) {
    return z.im;
  } else {
    return Z(scalar_t<Z>{});
  }
}

template <class Z>
SINTER_INLINE Z conj(const Z& z) {
  if constexpr (complex_valued<Z>) {
    return {z.re, -z.im};
  } else {
    return z;
  }
}

template <class Z>
SINTER_INLINE auto magnitude(const Z& z) {
  if constexpr (complex_valued<Z>) {
    return hypot(z.re, z.im);
  } else {
    return abs(z);
  }
}

template <real_pack P>
SINTER_INLINE P square_root(const P& x) {
  return sqrt(x);
}

/// The larger part of the root comes from a sum that cannot cancel, and the other from that.
template <complex_valued Z>
Z square_root(const Z& z) {
  using P = part_t<Z>;
  using layout = format<scalar_t<P>>;
  const P size = rough_size(z);
  const P large = sqrt((abs(z.re) + hypot(z.re, z.im)) * scalar_t<P>{0.5});
  const P small = select(size == 0, 0, abs(z.im) / (large + large));
  const auto left = z.re < 0;
  const auto common = (size < layout::max() / 4) & ((size > layout::min() * 8) | (size == 0));
  return or_scalar(
      Z(select(left, small, large), copysign(select(left, large, small), z.im)), common,
      [](auto lane) { return c_library::rare_complex<>::sqrt(lane); }, z);
}

/// In the order of `<`, and like the real one in its ties and NaN.
template <complex_valued Z>
SINTER_INLINE Z min(const Z& z, const Z& w) {
  const Z tie(min(z.re, w.re), min(z.im, w.im));
  return select(z < w, z, select(w < z, w, tie));
}

template <complex_valued Z>
SINTER_INLINE Z max(const Z& z, const Z& w) {
  return -min(-z, -w);
}

} // namespace sinter::detail::inline SINTER_ISA::math
