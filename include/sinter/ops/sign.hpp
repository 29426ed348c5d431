// Signs and classes of numbers.
#pragma once

#include <sinter/ops/arithmetic.hpp>
#include <sinter/ops/comparison.hpp>
#include <sinter/ops/rounding.hpp>

namespace sinter {
namespace detail {

struct sign_op : stepwise {
  static constexpr auto traits = exact("sign", 1, real_only<typing::numeric>);
  static auto eval(const auto& x) { return math::sign(x); }
  static constexpr wide fold(wide x) {
    return x.is_zero() || x.is_nan() ? abs(x) : wide(1).with_sign(x.is_negative());
  }
};

struct copysign_op {
  static constexpr auto traits = exact("copysign", 2);
  static constexpr behaviour behaves{op_class::reads_sign};
  static auto eval(const auto& x, const auto& y) { return math::copysign(x, y); }
  static constexpr wide fold(wide x, wide y) { return x.with_sign(y.is_negative()); }
  /// As with abs, no derivative flows at 0.
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y) {
    return slopes(only_if(x != 0_c, g * (sign(x) * copysign(1_c, y))), no_slope);
  }
};

struct isinf_op {
  static constexpr auto traits = exact("isinf", 1, typing::predicate);
  static constexpr behaviour behaves{op_class::range_test};
  static auto eval(const auto& x) { return math::isinf(x); }
  static constexpr bool fold(wide x) { return !x.is_finite() && !x.is_nan(); }
};

struct isfinite_op {
  static constexpr auto traits = exact("isfinite", 1, typing::predicate);
  static constexpr behaviour behaves{op_class::range_test};
  static auto eval(const auto& x) { return math::isfinite(x); }
  static constexpr bool fold(wide x) { return x.is_finite(); }
};

} // namespace detail

/// -1, 0, 1 or NaN.
template <expression X>
constexpr auto sign(X x) {
  return apply_op<detail::sign_op>(x);
}

template <class Op = detail::sign_op>
constexpr auto sign(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto copysign(X x, Y y) {
  return apply_op<detail::copysign_op>(x, y);
}

template <class Op = detail::copysign_op>
constexpr auto copysign(detail::plain x, detail::plain y) {
  return apply_op<Op>(x.value, y.value);
}

template <expression X>
constexpr auto isnan(X x) {
  return x != x;
}

template <expression X>
constexpr auto isinf(X x) {
  return apply_op<detail::isinf_op>(x);
}

template <expression X>
constexpr auto isfinite(X x) {
  return apply_op<detail::isfinite_op>(x);
}

} // namespace sinter
