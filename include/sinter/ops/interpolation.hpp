// Linear and cubic interpolation in a table.
//
// The coefficients of each interval are computed once, as arrays. Each element then finds its
// interval by one search, and gathers them. With m knots there are m + 1 intervals: the first and
// the last lie outside the knots, and have a width of 0.
#pragma once

#include <sinter/ops/indexing.hpp>
#include <sinter/ops/safeguards.hpp>
#include <sinter/ops/views.hpp>

#include <cstdint>

namespace sinter {
namespace detail {

/// In place of a bound of a slice.
inline constexpr constant<dtype::weak_int64, static_cast<std::uint64_t>(slice::none)> to_the_end{};

/// For each interval, the entry of the knot at its start, and at its end.
constexpr auto at_starts(auto entries) {
  return joined_along(selected<array_kind::sliced>(entries, 0_c, 0_c, 1_c, 1_c), entries, 0_c);
}

constexpr auto at_ends(auto entries) {
  return joined_along(entries, selected<array_kind::sliced>(entries, 0_c, -1_c, to_the_end, 1_c),
                      0_c);
}

/// s = spline_solve(w, r) solves the symmetric tridiagonal system
/// w[i] s[i - 1] + 2 (w[i] + w[i + 1]) s[i] + w[i + 1] s[i + 1] = r[i]. The first and the last of
/// the w count as 0.
template <>
struct array_slopes<array_kind::spline> {
  static constexpr auto pullback(auto g, auto s, auto w, auto /*r*/, auto to) {
    const auto dual = apply_array<array_kind::spline>(w, pinned(g, to), to);
    return slopes(-(at_starts(dual) * (2_c * at_starts(s) + at_ends(s)) +
                    at_ends(dual) * (at_starts(s) + 2_c * at_ends(s))),
                  dual, no_slope);
  }
};

/// The intervals between knots, and the one that each x lies in.
template <class X, class Knots, class Values>
struct intervals {
  X x;
  Knots knots;
  Values values;

  /// That of the knots, once it has been checked against the values.
  [[nodiscard]] constexpr auto shape() const {
    return apply_array<array_kind::matched>(knots, values);
  }

  [[nodiscard]] constexpr auto all() const {
    return apply_array<array_kind::joined>(shape(), integer_list(1_c), 0_c);
  }

  [[nodiscard]] constexpr auto width() const { return at_ends(knots) - at_starts(knots); }

  [[nodiscard]] constexpr auto rise() const { return at_ends(values) - at_starts(values); }

  /// A quotient by the width, or 0 for an interval that has none.
  [[nodiscard]] constexpr auto per_width(auto dividend) const {
    return where(at_ends(knots) != at_starts(knots), dividend / width(), 0_c);
  }

  [[nodiscard]] constexpr auto look_up(auto coefficients) const {
    return gathered<array_kind::along, array_kind::taken>(pinned(coefficients, all()),
                                                          searchsorted<side::right>(knots, x), 0_c);
  }

  [[nodiscard]] constexpr auto offset() const { return x - look_up(at_starts(knots)); }

  /// The value at the interval's start, plus the offset times this slope. The product is 0 on a
  /// knot, even if the slope is infinite, and beyond the knots, even if x is.
  [[nodiscard]] constexpr auto along_slope(auto slope) const {
    return look_up(at_starts(values)) +
           known_zero((offset() == 0_c) | isinf(offset()), slope * offset());
  }
};

/// Integers become reals, so that their differences cannot wrap.
constexpr auto intervals_of(auto x, auto knots, auto values) {
  return intervals<decltype(x), decltype(knots * 1.0_c), decltype(values * 1.0_c)>{x, knots * 1.0_c,
                                                                                   values * 1.0_c};
}

} // namespace detail

/// NumPy's `interp`: linear between the knots, which ascend, and constant beyond them.
template <operand X, expression Knots, expression Values>
constexpr auto interp(X x, Knots knots, Values values) {
  const auto at = detail::intervals_of(x, knots, values);
  // An infinite value holds up to the next knot, unless that has the opposite one.
  const auto first = detail::at_starts(at.values);
  const auto holds = isinf(first) & isinf(first + detail::at_ends(at.values));
  return at.along_slope(at.look_up(where(holds, 0_c, at.per_width(at.rise()))));
}

/// The same, with these values before the first knot and after the last.
template <operand X, expression Knots, expression Values, operand Left, operand Right>
constexpr auto interp(X x, Knots knots, Values values, Left left, Right right) {
  return where(x < reduce_min(knots), left,
               where(x > reduce_max(knots), right, interp(x, knots, values)));
}

/// The natural cubic spline through the points, and constant beyond the knots.
template <operand X, expression Knots, expression Values>
constexpr auto interp_cubic(X x, Knots knots, Values values) {
  using enum detail::array_kind;
  const auto at = detail::intervals_of(x, knots, values);
  const auto weight = at.per_width(1_c);
  const auto chord = at.per_width(at.rise());
  const auto pull = detail::pinned(3_c * weight * chord, at.all());
  const auto both_sides = detail::selected<sliced>(pull, 0_c, 0_c, -1_c, 1_c) +
                          detail::selected<sliced>(pull, 0_c, 1_c, detail::to_the_end, 1_c);
  const auto tangent = detail::apply_array<spline>(weight, both_sides, at.shape());

  const auto first = where(weight != 0_c, detail::at_starts(tangent), 0_c);
  const auto bend = (first + detail::at_ends(tangent) - 2_c * chord) * weight;
  const auto cubic = at.look_up(bend * weight);
  const auto quadratic = at.look_up((chord - first) * weight - bend);
  return at.along_slope(at.look_up(first) + at.offset() * (quadratic + at.offset() * cubic));
}

} // namespace sinter
