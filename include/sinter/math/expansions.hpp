// Series and continued fractions that run until each lane has converged, on packs of doubles. On
// dual numbers, the same code gives their derivative in a parameter.
#pragma once

#include <sinter/math/long.hpp>

namespace sinter::detail::inline SINTER_ISA::math {

/// A value and, if it is `Sloped`, its derivative.
template <double_pack P, bool Sloped>
struct dual {
  P value;
  P slope;

  dual(const P& x, const P& by = 0) : value(x), slope(Sloped ? by : P(0)) {}
  dual(double x) : dual(P(x)) {}

  friend dual operator+(const dual& x, const dual& y) {
    return {x.value + y.value, x.slope + y.slope};
  }
  friend dual operator-(const dual& x, const dual& y) {
    return {x.value - y.value, x.slope - y.slope};
  }
  friend dual operator*(const dual& x, const dual& y) {
    return {x.value * y.value, muladd(x.value, y.slope, x.slope * y.value)};
  }
  friend dual reciprocal(const dual& x) {
    const P inverse = 1 / x.value;
    return {inverse, -(x.slope * inverse) * inverse};
  }
  friend dual choose(const typename P::mask_type& c, const dual& x, const dual& y) {
    return {select(c, x.value, y.value), select(c, x.slope, y.slope)};
  }
};

/// A lane that has not converged after so many terms gives NaN.
inline constexpr int most_terms = 1 << 14;

template <double_pack P, bool Sloped>
struct partial_sum {
  dual<P, Sloped> sum;
  /// How many terms each lane has added, and the most that any has.
  P count = 0;
  int most = 0;
};

/// Adds term(1), term(2) and so on, in the lanes that are `wanted`. A lane stops at its own first
/// negligible term, so its bits do not depend on the others.
template <class P, bool Sloped>
SINTER_INLINE partial_sum<P, Sloped> sum_of_terms(const dual<P, Sloped>& first,
                                                  typename P::mask_type wanted, auto term) {
  const auto counts = [](const P& part, const P& whole) {
    return abs(part) > 0x1p-56 * abs(whole);
  };
  partial_sum<P, Sloped> total{first};
  while (!all(~wanted) && total.most < most_terms) {
    const double n = ++total.most;
    const dual<P, Sloped> next = term(n);
    total.sum = choose(wanted, total.sum + next, total.sum);
    total.count = select(wanted, n, total.count);
    wanted =
        wanted & (Sloped ? counts(next.value, total.sum.value) | counts(next.slope, total.sum.slope)
                         : counts(next.value, total.sum.value));
  }
  constexpr double nan = format<double>::quiet_NaN();
  total.sum = choose(wanted, {nan, nan}, total.sum);
  return total;
}

/// first + a(1) / (b(1) + a(2) / (b(2) + ...)), where `level(n)` gives a(n) and b(n). Steed's
/// method adds up the differences of the convergents. Those of the derivative cancel too much, so
/// that is computed again from the last level up.
template <class P, bool Sloped>
SINTER_INLINE dual<P, Sloped> continued_fraction(const dual<P, Sloped>& first, const auto& wanted,
                                                 auto level) {
  using number = dual<P, Sloped>;
  number ratio = 0;
  number carried = 1;
  const auto forward = sum_of_terms(first, wanted, [&](double n) {
    const auto [above, below] = level(n);
    ratio = reciprocal(below + above * ratio);
    number step = above * ratio * carried;
    carried = (0 - ratio) * step;
    return step;
  });
  if constexpr (Sloped) {
    number rest = 0;
    for (int n = forward.most; n != 0; --n) {
      const auto [above, below] = level(n);
      rest = choose(forward.count >= n, above * reciprocal(below + rest), rest);
    }
    return choose(forward.sum.value == forward.sum.value, first + rest, forward.sum);
  } else {
    return forward.sum;
  }
}

/// The side of a distribution that an expansion has computed. It is never so near 1 that the other
/// side would lose digits, unless its logarithm has them.
template <double_pack P>
struct tail {
  using mask = typename P::mask_type;

  mask is_upper;
  split<P> logarithm;
  /// The derivative of the logarithm in a shape.
  P slope;

  /// The exponent of an empty side. Unlike -inf, it can be the head of a sum.
  static constexpr double empty = -format<double>::max();

  /// With an empty side in place of those lanes that are not `regular`, or NaN unless `defined`.
  [[nodiscard]] tail or_empty(const mask& regular, const mask& defined, const mask& upper) const {
    const P invalid = select(defined, P(0), format<double>::quiet_NaN());
    return {select(regular, is_upper, upper), select(regular, logarithm, {empty + invalid, 0}),
            select(regular, slope, invalid)};
  }

  [[nodiscard]] P own() const { return long_exp(logarithm, P(1)); }
  [[nodiscard]] P other() const { return 0 - expm1(rounded(logarithm)); }

  [[nodiscard]] P probability(const mask& upper) const {
    return at_most(select(is_upper == upper, own(), other()), 1);
  }

  [[nodiscard]] P log_probability(const mask& upper) const {
    const P direct =
        select(logarithm.head == empty, -format<double>::infinity(), rounded(logarithm));
    const P mine = own();
    return select(is_upper == upper, direct, select(mine < 0.5, log1p(-mine), log(other())));
  }

  /// The derivative of `log_probability`.
  [[nodiscard]] P log_slope(const mask& upper) const {
    return select(is_upper == upper, slope, -(own() * slope) / other());
  }

  /// The derivative of the lower side's probability.
  [[nodiscard]] P lower_slope() const {
    return long_exp(logarithm, select(is_upper, -slope, slope));
  }
};

} // namespace sinter::detail::inline SINTER_ISA::math
