// The trigonometric and hyperbolic functions of complex packs, and their inverses. The formulas are
// from Kahan's "Branch Cuts for Complex Elementary Functions", which signed zeros carry over a cut.
#pragma once

#include <sinter/math/complex_exp.hpp>
#include <sinter/math/hyperbolic.hpp>

#include <complex>

namespace sinter::detail::inline SINTER_ISA::math {

/// i conj(z). For an odd function that is real on the real axis, -i f(iz) is f between two of
/// these.
template <complex_valued Z>
SINTER_INLINE Z mirrored(const Z& z) {
  return {z.im, z.re};
}

template <complex_valued Z>
Z sinh(const Z& z) {
  return or_scalar(
      Z(sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im)), is_tame(z),
      [](auto lane) { return c_library::rare_complex<>::sinh(lane); }, z);
}

template <complex_valued Z>
Z cosh(const Z& z) {
  return or_scalar(
      Z(cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im)), is_tame(z),
      [](auto lane) { return c_library::rare_complex<>::cosh(lane); }, z);
}

template <complex_valued Z>
Z tanh(const Z& z) {
  using P = part_t<Z>;
  const P t = tan(z.im);
  const P s = sinh(z.re);
  const P stretched = muladd(t, t, 1) * s;
  const P divisor = muladd(stretched, s, 1);
  return or_scalar(
      Z(stretched * sqrt(muladd(s, s, 1)) / divisor, t / divisor), is_tame(Z(4 * z.re, z.im)),
      [](auto lane) { return c_library::rare_complex<>::tanh(lane); }, z);
}

template <complex_valued Z>
Z sin(const Z& z) {
  return mirrored(sinh(mirrored(z)));
}

template <complex_valued Z>
Z cos(const Z& z) {
  return cosh(Z(-z.im, z.re));
}

template <complex_valued Z>
Z tan(const Z& z) {
  return mirrored(tanh(mirrored(z)));
}

/// sqrt(1 - z) and sqrt(1 + z)
template <complex_valued Z>
struct arc_roots {
  Z less;
  Z more;
  typename Z::mask_type common;

  explicit arc_roots(const Z& z)
      : less(square_root(Z(1 - z.re, -z.im))), more(square_root(Z(1 + z.re, z.im))),
        common(rough_size(z) < format<scalar_t<part_t<Z>>>::max() / 8) {}

  /// The imaginary part of asin(z), and minus that of acos(z).
  [[nodiscard]] part_t<Z> height() const { return asinh(less.re * more.im - less.im * more.re); }
};

template <complex_valued Z>
Z asin(const Z& z) {
  const arc_roots<Z> roots(z);
  const auto cosine = roots.less.re * roots.more.re - roots.less.im * roots.more.im;
  return or_scalar(
      Z(atan2(z.re, abs(cosine)), copysign(roots.height(), z.im)), roots.common,
      [](auto lane) { return c_library::rare_complex<>::asin(lane); }, z);
}

template <complex_valued Z>
Z acos(const Z& z) {
  const arc_roots<Z> roots(z);
  return or_scalar(
      Z(2 * atan2(roots.less.re, roots.more.re), copysign(roots.height(), -z.im)), roots.common,
      [](auto lane) { return c_library::rare_complex<>::acos(lane); }, z);
}

template <complex_valued Z>
Z asinh(const Z& z) {
  return mirrored(asin(mirrored(z)));
}

template <complex_valued Z>
Z acosh(const Z& z) {
  const Z arc = acos(z);
  return {abs(arc.im), copysign(arc.re, z.im)};
}

template <complex_valued Z>
Z atanh(const Z& z) {
  using P = part_t<Z>;
  using T = scalar_t<P>;
  const P x = abs(z.re);
  const P gap = 1 - x;
  const P distance = gap * gap + z.im * z.im; // From 1, squared.
  const Z result(copysign(log1p(4 * x / distance) * T{0.25}, z.re),
                 atan2(z.im + z.im, gap * (1 + x) - z.im * z.im) * T{0.5});
  constexpr T edge = format<T>::power_of_two(format<T>::bias - 4);
  return or_scalar(
      result, (distance < edge) & (distance > 1 / edge),
      [](auto lane) { return c_library::rare_complex<>::atanh(lane); }, z);
}

template <complex_valued Z>
Z atan(const Z& z) {
  return mirrored(atanh(mirrored(z)));
}

} // namespace sinter::detail::inline SINTER_ISA::math
