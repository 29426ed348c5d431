// The hyperbolic functions and their inverses.
#pragma once

#include <sinter/math/hyperbolic.hpp>
#include <sinter/math/precise_trigonometric.hpp>
#include <sinter/ops/logistic.hpp>
#include <sinter/ops/roots.hpp>

namespace sinter {
namespace detail {

struct sinh_op {
  static constexpr op_traits traits = elementary("sinh");
  static auto eval(const auto& x) { return math::sinh(x); }
  static constexpr wide fold(wide x) { return precise::sinh(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return list(g * cosh(x)); }
};

struct cosh_op {
  static constexpr op_traits traits = elementary("cosh");
  static auto eval(const auto& x) { return math::cosh(x); }
  static constexpr wide fold(wide x) { return precise::cosh(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return list(g * sinh(x)); }
};

struct tanh_op {
  static constexpr op_traits traits = elementary("tanh");
  SINTER_INLINE static auto eval(const auto& x) { return math::tanh(x); }
  static constexpr wide fold(wide x) { return precise::tanh(x); }
  /// Not 1 - result^2, which cancels to 0.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return list(g * (4_c * (sigmoid(2_c * x) * sigmoid(-(2_c * x)))));
  }
};

struct asinh_op {
  static constexpr op_traits traits = elementary("asinh");
  static auto eval(const auto& x) { return math::asinh(x); }
  static constexpr wide fold(wide x) { return precise::asinh(x); }
  /// Not 1 + x^2, which overflows.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return list(g / hypot(1_c, x));
  }
};

struct acosh_op {
  static constexpr op_traits traits = elementary("acosh");
  static auto eval(const auto& x) { return math::acosh(x); }
  static constexpr wide fold(wide x) { return precise::acosh(x); }
  /// Not x^2 - 1, which cancels and overflows.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return list(g / (sqrt(x - 1_c) * sqrt(x + 1_c)));
  }
};

struct atanh_op {
  static constexpr op_traits traits = elementary("atanh");
  static auto eval(const auto& x) { return math::atanh(x); }
  static constexpr wide fold(wide x) { return precise::atanh(x); }
  /// Not 1 - x^2, which cancels.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return list(g / (1_c - x) / (1_c + x));
  }
};

} // namespace detail

template <expression X>
constexpr auto sinh(X x) {
  return detail::apply_op<detail::sinh_op>(x);
}

template <class Op = detail::sinh_op>
constexpr auto sinh(detail::plain x) {
  return detail::apply_op<Op>(x.value);
}

template <expression X>
constexpr auto cosh(X x) {
  return detail::apply_op<detail::cosh_op>(x);
}

template <class Op = detail::cosh_op>
constexpr auto cosh(detail::plain x) {
  return detail::apply_op<Op>(x.value);
}

template <expression X>
constexpr auto tanh(X x) {
  return detail::apply_op<detail::tanh_op>(x);
}

template <class Op = detail::tanh_op>
constexpr auto tanh(detail::plain x) {
  return detail::apply_op<Op>(x.value);
}

template <expression X>
constexpr auto asinh(X x) {
  return detail::apply_op<detail::asinh_op>(x);
}

template <class Op = detail::asinh_op>
constexpr auto asinh(detail::plain x) {
  return detail::apply_op<Op>(x.value);
}

template <expression X>
constexpr auto acosh(X x) {
  return detail::apply_op<detail::acosh_op>(x);
}

template <class Op = detail::acosh_op>
constexpr auto acosh(detail::plain x) {
  return detail::apply_op<Op>(x.value);
}

template <expression X>
constexpr auto atanh(X x) {
  return detail::apply_op<detail::atanh_op>(x);
}

template <class Op = detail::atanh_op>
constexpr auto atanh(detail::plain x) {
  return detail::apply_op<Op>(x.value);
}

} // namespace sinter
