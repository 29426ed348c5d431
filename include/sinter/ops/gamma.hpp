// lgamma and digamma. They do not fold: on a constant they are computed once, before the loop.
#pragma once

#include <sinter/math/gamma.hpp>
#include <sinter/ops/arithmetic.hpp>

namespace sinter {
namespace detail {

/// The derivative of digamma. It has none of its own.
struct trigamma_op {
  static constexpr auto traits = elementary("trigamma");
  static constexpr behaviour behaves{op_class::smooth, {}, nonnegative, true};
  static auto eval(const auto& x) { return math::trigamma(x); }
};

struct digamma_op {
  static constexpr auto traits = elementary("digamma");
  static constexpr behaviour behaves{op_class::smooth, {}, nonnegative, true};
  static auto eval(const auto& x) { return math::digamma(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g * apply_op<trigamma_op>(x));
  }
};

struct lgamma_op {
  static constexpr auto traits = elementary("lgamma");
  static constexpr behaviour behaves{op_class::smooth, {}, nonnegative, true};
  static auto eval(const auto& x) { return math::lgamma(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g * apply_op<digamma_op>(x));
  }
};

} // namespace detail

/// log |gamma(x)|
template <expression X>
constexpr auto lgamma(X x) {
  return apply_op<detail::lgamma_op>(x);
}

template <class Op = detail::lgamma_op>
constexpr auto lgamma(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// The derivative of lgamma.
template <expression X>
constexpr auto digamma(X x) {
  return apply_op<detail::digamma_op>(x);
}

template <class Op = detail::digamma_op>
constexpr auto digamma(detail::plain x) {
  return apply_op<Op>(x.value);
}

} // namespace sinter
