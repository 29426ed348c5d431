// Exponentials, logarithms and powers of complex packs. The logarithm's cut is the negative real
// axis, and the sign of a zero imaginary part says from which side it is reached.
#pragma once

#include <sinter/math/angles.hpp>
#include <sinter/math/complex.hpp>
#include <sinter/math/exp.hpp>
#include <sinter/math/log.hpp>
#include <sinter/math/pow.hpp>
#include <sinter/math/trigonometric.hpp>

#include <complex>
#include <numbers>

namespace sinter::detail::inline SINTER_ISA::math {

/// Where exp(z.re) is a normal number, and z.im has a sine.
template <complex_valued Z>
SINTER_INLINE auto is_tame(const Z& z) {
  return (abs(z.re) < exp_limit<scalar_t<part_t<Z>>>)&isfinite(z.im);
}

template <real_pack P>
SINTER_INLINE auto polar(const P& radius, const P& angle) {
  return from_parts(radius * cos(angle), radius * sin(angle));
}

template <complex_valued Z>
SINTER_INLINE Z scaled(const Z& z, const part_t<Z>& factor) {
  return {z.re * factor, z.im * factor};
}

template <complex_valued Z>
Z exp(const Z& z) {
  return or_scalar(
      polar(exp(z.re), z.im), is_tame(z),
      [](auto lane) { return c_library::rare_complex<>::exp(lane); }, z);
}

template <complex_valued Z>
Z exp2(const Z& z) {
  using T = scalar_t<part_t<Z>>;
  const Z natural = scaled(z, std::numbers::ln2_v<T>);
  // A part may be finite although the magnitude is not, so a factor of 2 is kept for last.
  const auto large = z.re > 1;
  const Z result = polar(exp2(select(large, z.re - 1, z.re)), natural.im);
  return or_scalar(
      select(large, result + result, result), (z.re < format<T>::max_exponent + 1) & isfinite(z.im),
      [](auto lane) { return c_library::rare_complex<>::exp(lane); }, natural);
}

/// exp(x) cos(y) - 1 = expm1(x) cos(y) - 2 sin(y/2)^2
template <complex_valued Z>
Z expm1(const Z& z) {
  using P = part_t<Z>;
  using T = scalar_t<P>;
  const P half = sin(z.im * T{0.5});
  const Z result(expm1(z.re) * cos(z.im) - (half + half) * half, exp(z.re) * sin(z.im));
  return or_scalar(
      result, is_tame(z), [](auto lane) { return c_library::rare_complex<>::exp(lane) - T{1}; }, z);
}

/// The squared magnitude has twice the digits, which its logarithm needs near the unit circle.
template <complex_valued Z>
Z log(const Z& z) {
  using P = part_t<Z>;
  using layout = format<scalar_t<P>>;
  const split<P> xx = exact_product(z.re, z.re);
  const split<P> yy = exact_product(z.im, z.im);
  const split<P> norm = unordered_exact_sum(xx.head, yy.head);
  const P twice = log(norm.head) + (norm.tail + (xx.tail + yy.tail)) / norm.head;

  constexpr auto edge = layout::power_of_two(layout::bias / 2 - layout::digits);
  const auto common = (rough_size(z) < edge) & (rough_size(z) > 1 / edge);
  return or_scalar(
      Z(twice * scalar_t<P>{0.5}, atan2(z.im, z.re)), common,
      [](auto lane) { return c_library::rare_complex<>::log(lane); }, z);
}

template <complex_valued Z>
Z log2(const Z& z) {
  return scaled(log(z), std::numbers::log2e_v<scalar_t<part_t<Z>>>);
}

template <complex_valued Z>
Z log10(const Z& z) {
  return scaled(log(z), std::numbers::log10e_v<scalar_t<part_t<Z>>>);
}

/// What rounding 1 + z loses comes back to first order.
template <complex_valued Z>
Z log1p(const Z& z) {
  using P = part_t<Z>;
  const split<P> sum = unordered_exact_sum(P(1), z.re);
  const Z rounded = log(Z(sum.head, z.im));
  const P lost = sum.tail * sum.head / (sum.head * sum.head + z.im * z.im);
  return {rounded.re + select(isfinite(lost), lost, 0), rounded.im};
}

/// By repeated products, for whole exponents of at most 64. Other lanes get some number.
template <complex_valued Z>
Z whole_power(const Z& z, const part_t<Z>& exponent) {
  using P = part_t<Z>;
  Z base = select(exponent < 0, Z(1) / z, z);
  Z result(1);
  typename Z::mask_type started = false;
  for (P rest = abs(exponent); !all(rest == 0); base = base * base) {
    const P half = floor(rest * scalar_t<P>{0.5});
    const auto odd = rest != half + half;
    result = select(odd, select(started, result * base, base), result);
    started = started | odd;
    rest = half;
  }
  return result;
}

/// exp(w log(z)). Far from the unit circle the logarithm is large, and its rounding would cost as
/// many ULP, so there the magnitude is a real power.
template <complex_valued Z>
Z general_power(const Z& z, const Z& w) {
  using P = part_t<Z>;
  using layout = format<scalar_t<P>>;
  const Z logarithm = log(z);
  const Z exponent = select(w.im == 0, scaled(logarithm, w.re), w * logarithm);
  Z result = select((z == Z(0)) & (w.re > 0), Z(0), exp(exponent));
  const auto far = (abs(logarithm.re) > 3) & isfinite(exponent.im);
  if (all(~far)) {
    return result;
  }
  // At the ends of the range, the magnitude itself would overflow or lose digits.
  const P shift = select(rough_size(z) > layout::max() / 2, -1,
                         select(rough_size(z) < 2 * layout::min(), P(64), 0));
  const P power = pow(magnitude(scaled(z, exp2(shift))), w.re) * exp2(-shift * w.re);
  const P damping = exp(-w.im * logarithm.im);
  const P radius = power * damping;
  const auto in_range = ((min(power, damping) >= layout::min()) | (max(power, damping) <= 2)) &
                        (radius <= layout::max());
  return select(far & in_range, polar(radius, exponent.im), result);
}

/// The exponent is complex or real. As in NumPy, a small whole power is multiplied out, so that
/// i^2 is -1, and 0 to a power with a positive real part is 0.
template <complex_valued Z, class W>
Z pow(const Z& z, const W& exponent) {
  const Z w(real(exponent), imag(exponent));
  const auto whole = (w.im == 0) & (abs(w.re) <= 64) & (floor(w.re) == w.re);
  const Z product = whole_power(z, select(whole, w.re, 0));
  return all(whole) ? product : select(whole, product, general_power(z, w));
}

} // namespace sinter::detail::inline SINTER_ISA::math
