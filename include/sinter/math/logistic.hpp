// Logarithms of sums and differences of exponentials, on packs.
#pragma once

#include <sinter/math/exp.hpp>
#include <sinter/math/log.hpp>

#include <numbers>

namespace sinter::detail::inline SINTER_ISA::math {

/// log1p between 0 and 1, where it needs no reduction.
template <real_pack P>
SINTER_INLINE P log1p_of_fraction(const P& f) {
  const auto& table = coefficients<scalar_t<P>>::log_of_fraction;
  if constexpr (sizeof(scalar_t<P>) == 4) {
    const P square = f * f;
    return muladd(square, polynomial(f, square, table), f);
  } else {
    const P s = f / (2 + f);
    const P z = s * s;
    return muladd(s, muladd(z, polynomial(z, z * z, table), -f), f);
  }
}

/// log(p / (1 - p)), as the log1p of what the greater odds exceed 1 by.
template <real_pack P>
P logit(const P& p) {
  using T = scalar_t<P>;
  const P excess = (p + p) - 1;
  const P least = select(excess < 0, p, 1 - p);
  const P size = log1p(abs(excess) / least);
  if (const auto common = ~(abs(least) < format<T>::min()); !all(common)) [[unlikely]] {
    return select(common, size, -register_by_register(least, log_anywhere<base_e>{})) |
           sign_bit(excess);
  }
  return size | sign_bit(excess);
}

/// log(1 - exp(x)). Whichever of exp(x) and 1 - exp(x) is the smaller has to be formed directly.
template <real_pack P>
P log1mexp(const P& x) {
  const auto near = x > -std::numbers::ln2_v<scalar_t<P>>;
  // The branch that is not taken gets a harmless operand, which keeps it off the rare path.
  return select(near, log(select(near, -expm1(x), 1)), log1p(select(near, 0, -exp(x))));
}

/// log(exp(x) + exp(y)). The order of the operands does not change a bit of the result.
template <real_pack P>
P logaddexp(const P& x, const P& y) {
  const auto ascending = x < y;
  const P large = select(ascending, y, x);
  const P small = select(ascending, x, y);
  // exp would magnify the rounding of the difference, so its tail goes in to first order.
  // Equal infinities have no difference, and an infinite difference has no tail.
  const split<P> gap = unordered_exact_sum(small, -large);
  const P ratio = exp(select(x == y, 0, gap.head));
  const P correction = select(abs(gap.tail) < 1, gap.tail * ratio, 0);
  return large + (log1p(ratio) + correction);
}

} // namespace sinter::detail::inline SINTER_ISA::math
