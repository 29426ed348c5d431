// pow on packs. The logarithm carries a dozen extra bits, so a power that is a representable
// number comes out exactly. A square is x * x, bit for bit, so the optimizer may write that.
#pragma once

#include <sinter/math/c_library.hpp>
#include <sinter/math/exp.hpp>
#include <sinter/math/log.hpp>

#include <cmath>
#include <concepts>

namespace sinter::detail::inline SINTER_ISA::math {

/// log(x) to about 65 bits, for positive normal doubles.
template <real_pack P>
SINTER_INLINE split<P> long_log(const P& x) {
  using table = coefficients<scalar_t<P>>;
  const log_reduction<P> reduced(x);
  const P k = reduced.k();
  const P f = reduced.m() - 1;

  // s + s_tail = f / (2 + f)
  const split<P> divisor = exact_sum<P>(2, f);
  const P inverse = 1 / divisor.head;
  const P s = f * inverse;
  const split<P> back = exact_product(s, divisor.head);
  const P s_tail = muladd(-s, divisor.tail, (f - back.head) - back.tail) * inverse;

  // 2 atanh(s) = 2 s + s^3 (2/3 + s^2 P(s^2)), and its derivative is 2 / (1 - s^2).
  const split<P> z = exact_product(s, s);
  const split<P> cube = exact_product(z.head, s);
  const split<P> factor =
      exact_sum<P>(table::two_thirds[0], z.head * polynomial(z.head, table::long_log));
  const split<P> cubic = exact_product(cube.head, factor.head);
  P tail = muladd(cube.head, factor.tail + table::two_thirds[1], cubic.tail);
  tail = muladd(muladd(z.tail, s, cube.tail), factor.head, tail);
  tail = muladd(s_tail + s_tail, muladd(z.head, 1 + z.head, 1), tail);

  const split<P> linear = exact_sum(k * table::ln2[0], s + s);
  const split<P> sum = exact_sum(linear.head, cubic.head);
  return exact_sum(sum.head, muladd(k, table::ln2[1], tail + linear.tail + sum.tail));
}

/// Negative bases take their sign from the exponent, and +0, which fills images, stays 0. Other
/// zeros, infinities, NaN, overflow and underflow go to the C library.
template <real_pack P>
[[gnu::noinline]] P pow_special_cases(const P& magnitude, const typename P::mask_type& common,
                                      const P& x, const P& y) {
  using layout = format<scalar_t<P>>;
  const P shifted = y + layout::rounder;
  const P with_sign = magnitude | (shifted << (8 * sizeof(scalar_t<P>) - 1));
  const auto whole = (shifted - layout::rounder == y) & (abs(y) < layout::rounder / 4);
  const auto black = (x == 0) & ~has_sign_bit(x) & (y > 0);
  const P result = select(black, 0, select(x < 0, with_sign, magnitude));
  const auto done = (common & ((x > 0) | whole)) | black;
  return all(done) ? result
                   : recompute_lanes(
                         result, done, [](auto a, auto b) { return c_library::pow(a, b); }, x, y);
}

template <real_pack P>
  requires std::same_as<scalar_t<P>, double>
P pow(const P& x, const P& y) {
  const P base = abs(x);
  const split<P> logarithm = long_log(base);
  const split<P> exponent = exact_product(y, logarithm.head);
  const exp_reduction<P> reduced(exponent.head);
  const split<P> sum = exact_sum<P>(1, reduced.head);
  const P excess = reduced.excess(muladd(y, logarithm.tail, exponent.tail));
  const P result = (sum.head + (sum.tail + excess)) * reduced.scale();

  // A NaN here means that y was too large for `exact_product`.
  const auto common = (base >= format<double>::min()) & (base <= format<double>::max()) &
                      (abs(exponent.head) < exp_limit<double>)&(result > 0);
  if (!all(common & (x > 0))) [[unlikely]] {
    return select(y == 2, x * x, pow_special_cases(result, common, P(x), P(y)));
  }
  return select(y == 2, x * x, result);
}

/// A double has all the extra bits that a float needs, and the range for its subnormals.
template <real_pack P>
  requires std::same_as<scalar_t<P>, float>
P pow(const P& x, const P& y) {
  using table = coefficients<double>;
  const P base = abs(x);
  const log_reduction<P> reduced(base);
  const auto f = (reduced.m() - 1).template to<double>();
  const auto s = f / (2 + f);
  const auto exponent = y.template to<double>() * muladd(s, polynomial(s * s, table::short_log2),
                                                         reduced.k().template to<double>());
  const auto shifted = exponent + exponent_rounder<double>;
  const auto r = exponent - (shifted - exponent_rounder<double>);
  const P result =
      (muladd(r, polynomial(r, table::short_exp2), 1) * power_of_two(shifted)).template to<float>();

  const auto common = (base >= format<float>::min()) & (base <= format<float>::max()) &
                      (abs(exponent.template to<float>()) < float{exp2_limit<double>});
  if (!all(common & (x > 0))) [[unlikely]] {
    return select(y == 2, x * x, pow_special_cases(result, common, P(x), P(y)));
  }
  return select(y == 2, x * x, result);
}

} // namespace sinter::detail::inline SINTER_ISA::math
