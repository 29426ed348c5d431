// The six comparisons. `x > y` is `y < x`, so the two merge, and a rule needs one spelling.
#pragma once

#include <sinter/ops/prelude.hpp>
#include <sinter/simd/pack.hpp>

namespace sinter {
namespace detail {

struct less_op {
  static constexpr op_traits traits =
      written("less", "<", precedence::comparison, typing::comparison);
  static auto eval(const auto& x, const auto& y) { return x < y; }
  static constexpr bool fold(wide x, wide y) { return x < y; }
};

struct less_equal_op {
  static constexpr op_traits traits =
      written("less_equal", "<=", precedence::comparison, typing::comparison);
  static auto eval(const auto& x, const auto& y) { return x <= y; }
  static constexpr bool fold(wide x, wide y) { return x <= y; }
};

struct equal_op {
  static constexpr op_traits traits =
      commutative(written("equal", "==", precedence::comparison, typing::comparison));
  static auto eval(const auto& x, const auto& y) { return x == y; }
  static constexpr bool fold(wide x, wide y) { return x == y; }
};

struct not_equal_op {
  static constexpr op_traits traits =
      commutative(written("not_equal", "!=", precedence::comparison, typing::comparison));
  static auto eval(const auto& x, const auto& y) { return x != y; }
  static constexpr bool fold(wide x, wide y) { return x != y; }
};

} // namespace detail

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator<(X x, Y y) {
  return detail::apply_op<detail::less_op>(x, y);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator<=(X x, Y y) {
  return detail::apply_op<detail::less_equal_op>(x, y);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator>(X x, Y y) {
  return detail::apply_op<detail::less_op>(y, x);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator>=(X x, Y y) {
  return detail::apply_op<detail::less_equal_op>(y, x);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator==(X x, Y y) {
  return detail::apply_op<detail::equal_op>(x, y);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator!=(X x, Y y) {
  return detail::apply_op<detail::not_equal_op>(x, y);
}

} // namespace sinter
