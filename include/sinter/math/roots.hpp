// hypot and cbrt on packs.
#pragma once

#include <sinter/math/exp.hpp>
#include <sinter/math/log.hpp>

namespace sinter::detail::inline SINTER_ISA::math {

/// The order of the operands does not change a bit of the result.
template <real_pack P>
P hypot(const P& x, const P& y) {
  using T = scalar_t<P>;
  using layout = format<T>;
  const auto steep = abs(y) > abs(x);
  const P small = select(steep, abs(x), abs(y));
  const P large = select(steep, abs(y), abs(x));

  // Far from 1, a power of two brings the larger square into the normal range.
  constexpr T edge = layout::power_of_two(layout::bias * 2 / 5);
  constexpr T step = layout::power_of_two(layout::bias * 7 / 10);
  if (all_between(large, 1 / edge, edge)) [[likely]] {
    return sqrt(muladd(large, large, small * small));
  }
  const auto huge = large > edge;
  const auto tiny = large < 1 / edge;
  const P scale = select(huge, 1 / step, select(tiny, P(step), 1));
  const P a = large * scale;
  const P b = small * scale;
  const P result = sqrt(muladd(a, a, b * b)) * select(huge, step, select(tiny, P(1 / step), 1));
  // An infinity outweighs a NaN.
  return select((large == layout::infinity()) | (small == layout::infinity()), layout::infinity(),
                result);
}

/// A guess with half the digits, then a step of Newton's method on an exact residual. So the root
/// of a perfect cube is exact.
template <real_pack P>
P cbrt(const P& x) {
  using T = scalar_t<P>;
  using layout = format<T>;
  using table = coefficients<T>;
  constexpr int lift = layout::digits / 3 + 1;
  const P size = abs(x);
  const auto subnormal = size < layout::min();
  const log_reduction<P> reduced(select(subnormal, size * layout::power_of_two(3 * lift), size));

  // size = 2^(3 q) a, where a = 2^rest m and rest is -1, 0 or 1.
  const P k = reduced.k() - select(subnormal, P(3 * lift), 0);
  const P shifted = muladd(k, T{1} / 3, exponent_rounder<T>);
  const P rest = muladd(shifted - exponent_rounder<T>, -3, k);
  const P a = reduced.m() * power_of_two(rest + exponent_rounder<T>);
  const P guess = polynomial(reduced.m() - 1, table::cbrt) *
                  select(rest < 0, 1 / table::cbrt2, select(rest > 0, P(table::cbrt2), 1));

  const split<P> square = exact_product(guess, guess);
  const P shortfall = muladd(-square.tail, guess, residual(a, square.head, guess));
  const P root = (guess + shortfall / (3 * square.head)) * power_of_two(shifted);
  return select((size > 0) & (size <= layout::max()), root | sign_bit(x), x);
}

} // namespace sinter::detail::inline SINTER_ISA::math
