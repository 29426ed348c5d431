// sin, cos and tan.
#pragma once

#include <sinter/math/precise_trigonometric.hpp>
#include <sinter/math/trigonometric.hpp>
#include <sinter/ops/arithmetic.hpp>

namespace sinter {
namespace detail {

struct sin_op {
  static constexpr op_traits traits = elementary("sin");
  static auto eval(const auto& x) { return math::sin(x); }
  static constexpr bool can_fold(wide x) { return precise::is_reducible(x); }
  static constexpr wide fold(wide x) { return precise::sin(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return list(g * cos(x)); }
};

struct cos_op {
  static constexpr op_traits traits = elementary("cos");
  static auto eval(const auto& x) { return math::cos(x); }
  static constexpr bool can_fold(wide x) { return precise::is_reducible(x); }
  static constexpr wide fold(wide x) { return precise::cos(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return list(-(g * sin(x))); }
};

struct tan_op {
  static constexpr op_traits traits = elementary("tan");
  static auto eval(const auto& x) { return math::tan(x); }
  static constexpr bool can_fold(wide x) { return precise::is_reducible(x); }
  static constexpr wide fold(wide x) { return precise::sin(x) / precise::cos(x); }
  /// Not 1 + result^2, which cancels away from the real axis.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return list(g / cos(x) / cos(x));
  }
};

} // namespace detail

template <expression X>
constexpr auto sin(X x) {
  return detail::apply_op<detail::sin_op>(x);
}

template <class Op = detail::sin_op>
constexpr auto sin(detail::plain x) {
  return detail::apply_op<Op>(x.value);
}

template <expression X>
constexpr auto cos(X x) {
  return detail::apply_op<detail::cos_op>(x);
}

template <class Op = detail::cos_op>
constexpr auto cos(detail::plain x) {
  return detail::apply_op<Op>(x.value);
}

template <expression X>
constexpr auto tan(X x) {
  return detail::apply_op<detail::tan_op>(x);
}

template <class Op = detail::tan_op>
constexpr auto tan(detail::plain x) {
  return detail::apply_op<Op>(x.value);
}

} // namespace sinter
