// hypot and cbrt.
#pragma once

#include <sinter/math/precise.hpp>
#include <sinter/math/roots.hpp>
#include <sinter/ops/selection.hpp>

namespace sinter {
namespace detail {

struct hypot_op {
  static constexpr auto traits = commutative(elementary("hypot", 2));
  static constexpr behaviour behaves{op_class::magnitude};
  static auto eval(const auto& x, const auto& y) { return math::hypot(x, y); }
  static constexpr wide fold(wide x, wide y) { return precise::hypot(x, y); }
  /// No derivative flows at the origin, as with abs at 0.
  static constexpr auto pullback(auto g, auto result, auto x, auto y) {
    const auto sloped = result != 0_c;
    return slopes(only_if(sloped, g * (x / result)), only_if(sloped, g * (y / result)));
  }
  static constexpr auto difference(auto d, auto x, auto y, auto other) {
    return d * ((x + y) / (hypot(x, other) + hypot(y, other)));
  }
};

/// What the optimizer makes of sqrt(x * x + y * y): hypot, but NaN beside an infinity too.
struct norm_op : hypot_op {
  static constexpr auto traits = commutative(elementary("root_sum_square", 2));
  static constexpr auto lower(auto x, auto y) { return max(hypot(x, y), min(x, y)); }
  static constexpr wide fold(wide x, wide y) { return sqrt(x * x + y * y); }
};

struct cbrt_op {
  static constexpr auto traits = elementary("cbrt");
  /// Negative numbers have a root too. The domain says that the derivative is infinite at 0.
  static constexpr behaviour behaves{op_class::rising, {}, nonnegative};
  static auto eval(const auto& x) { return math::cbrt(x); }
  static constexpr wide fold(wide x) { return precise::cbrt(x); }
  static constexpr auto pullback(auto g, auto result, auto /*x*/) {
    return slopes(g / (3_c * (result * result)));
  }
  static constexpr auto difference(auto d, auto x, auto y) {
    return d / (cbrt(x) * apply_op<strict_op<add_op>>(cbrt(x), cbrt(y)) + square(cbrt(y)));
  }
};

} // namespace detail

/// sqrt(x^2 + y^2), whatever the size of the squares.
template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto hypot(X x, Y y) {
  return apply_op<detail::hypot_op>(x, y);
}

template <class Op = detail::hypot_op>
constexpr auto hypot(detail::plain x, detail::plain y) {
  return apply_op<Op>(x.value, y.value);
}

template <expression X>
constexpr auto cbrt(X x) {
  return apply_op<detail::cbrt_op>(x);
}

template <class Op = detail::cbrt_op>
constexpr auto cbrt(detail::plain x) {
  return apply_op<Op>(x.value);
}

} // namespace sinter
