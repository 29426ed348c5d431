// sigmoid, softplus and tanh. The first two lower to one exp(-|x|), which they share.
#pragma once

#include <sinter/ops/exponential.hpp>

namespace sinter {
namespace detail {

struct sigmoid_op {
  static constexpr op_traits traits = elementary("sigmoid");
  static constexpr auto lower(auto x) {
    const auto small = exp(-abs(x));
    return where(x < 0_c, small, 1_c) / (1_c + small);
  }
  static constexpr wide fold(wide x) { return 1 / (1 + precise::exp(-x)); }
  static constexpr auto pullback(auto g, auto result, auto x) {
    return list(g * (result * sigmoid(-x)));
  }
};

struct softplus_op {
  static constexpr op_traits traits = elementary("softplus");
  static constexpr auto lower(auto x) { return where(x < 0_c, 0_c, x) + log1p(exp(-abs(x))); }
  static constexpr wide fold(wide x) {
    return (x < 0 ? 0 : x) + precise::log1p(precise::exp(-abs(x)));
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return list(g * sigmoid(x)); }
};

struct tanh_op {
  static constexpr op_traits traits = elementary("tanh");
  static auto eval(const auto& x) { return math::tanh(x); }
  static constexpr wide fold(wide x) { return precise::tanh(x); }
  /// Not 1 - result^2, which cancels to 0.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return list(g * (4_c * (sigmoid(2_c * x) * sigmoid(-(2_c * x)))));
  }
};

} // namespace detail

/// 1 / (1 + exp(-x))
template <expression X>
constexpr auto sigmoid(X x) {
  return detail::apply_op<detail::sigmoid_op>(x);
}

template <class Op = detail::sigmoid_op>
constexpr auto sigmoid(detail::plain x) {
  return detail::apply_op<Op>(x.value);
}

/// log(1 + exp(x))
template <expression X>
constexpr auto softplus(X x) {
  return detail::apply_op<detail::softplus_op>(x);
}

template <class Op = detail::softplus_op>
constexpr auto softplus(detail::plain x) {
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

} // namespace sinter
