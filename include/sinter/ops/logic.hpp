// And, or, exclusive or and not, on conditions. `&&` and `||` evaluate both sides.
#pragma once

#include <sinter/ops/prelude.hpp>
#include <sinter/simd/pack.hpp>

namespace sinter {
namespace detail {

struct and_op {
  static constexpr op_traits traits =
      commutative(written("and", "&", precedence::both, typing::logical<>));
  static auto eval(const auto& x, const auto& y) { return x & y; }
  static constexpr bool fold(wide x, wide y) { return x != 0 && y != 0; }
};

struct or_op {
  static constexpr op_traits traits =
      commutative(written("or", "|", precedence::either, typing::logical<>));
  static auto eval(const auto& x, const auto& y) { return x | y; }
  static constexpr bool fold(wide x, wide y) { return x != 0 || y != 0; }
};

struct xor_op {
  /// Printed as a function, since readers take ^ for a power.
  static constexpr op_traits traits = commutative(
      written("xor", "", precedence::atom, typing::logical<type_error::caret_is_not_power>));
  static auto eval(const auto& x, const auto& y) { return x ^ y; }
  static constexpr bool fold(wide x, wide y) { return x != y; }
};

struct not_op {
  static constexpr op_traits traits = written("not", "~", precedence::prefix, typing::logical<>);
  static auto eval(const auto& x) { return ~x; }
  static constexpr bool fold(wide x) { return x == 0; }
};

} // namespace detail

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator&(X x, Y y) {
  return detail::apply_op<detail::and_op>(x, y);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator&&(X x, Y y) {
  return detail::apply_op<detail::and_op>(x, y);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator|(X x, Y y) {
  return detail::apply_op<detail::or_op>(x, y);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator||(X x, Y y) {
  return detail::apply_op<detail::or_op>(x, y);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator^(X x, Y y) {
  return detail::apply_op<detail::xor_op>(x, y);
}

template <expression X>
constexpr auto operator~(X x) {
  return detail::apply_op<detail::not_op>(x);
}

template <expression X>
constexpr auto operator!(X x) {
  return detail::apply_op<detail::not_op>(x);
}

} // namespace sinter
