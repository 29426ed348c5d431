// Exponentials, logarithms and powers of complex packs. The logarithm's cut is the negative real
// axis, and the sign of a zero imaginary part says from which side it is reached.
#pragma once

#include <sinter/math/angles.hpp>
#include <sinter/math/complex.hpp>
#include <sinter/math/exp.hpp>
#include <sinter/math/log.hpp>
#include <sinter/math/trigonometric.hpp>

#include <complex>
#include <numbers>

namespace sinter::detail::math {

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
  return or_scalar(polar(exp(z.re), z.im), is_tame(z), [](auto lane) { return std::exp(lane); }, z);
}

template <complex_valued Z>
Z exp2(const Z& z) {
  using T = scalar_t<part_t<Z>>;
  const Z natural = scaled(z, std::numbers::ln2_v<T>);
  return or_scalar(
      polar(exp2(z.re), natural.im), is_tame(natural), [](auto lane) { return std::exp(lane); },
      natural);
}

/// exp(x) cos(y) - 1 = expm1(x) cos(y) - 2 sin(y/2)^2
template <complex_valued Z>
Z expm1(const Z& z) {
  using P = part_t<Z>;
  using T = scalar_t<P>;
  const P half = sin(z.im * T{0.5});
  const Z result(expm1(z.re) * cos(z.im) - (half + half) * half, exp(z.re) * sin(z.im));
  return or_scalar(result, is_tame(z), [](auto lane) { return std::exp(lane) - T{1}; }, z);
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
      [](auto lane) { return std::log(lane); }, z);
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

/// The exponent is complex or real. As in NumPy, a small whole power is multiplied out, so that
/// i^2 is -1, and 0 to a power with a positive real part is 0.
template <complex_valued Z, class W>
Z pow(const Z& z, const W& w) {
  const auto exponent = [&] {
    if constexpr (complex_valued<W>) {
      return w * log(z);
    } else {
      return scaled(log(z), w);
    }
  };
  const auto whole = (imag(w) == 0) & (abs(real(w)) <= 64) & (floor(real(w)) == real(w));
  const Z product = whole_power(z, select(whole, real(w), 0));
  if (all(whole)) {
    return product;
  }
  return select(whole, product, select((z == Z(0)) & (real(w) > 0), Z(0), exp(exponent())));
}

} // namespace sinter::detail::math
