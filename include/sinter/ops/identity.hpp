// Ops that compute nothing: they pass a value on, in another type, shape or role.
#pragma once

#include <sinter/ops/rounding.hpp>
#include <sinter/simd/cast.hpp>

namespace sinter {
namespace detail {

struct identity_op {
  static constexpr auto traits = exact("identity", 1, typing::like<0>);
  static constexpr behaviour behaves{op_class::identity};
  static constexpr auto lower(auto x) { return x; }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/) { return slopes(g); }
};

struct stop_gradient_op : stepwise {
  static constexpr auto traits = exact("stop_gradient", 1, typing::like<0>);
  static constexpr behaviour behaves{op_class::frozen};
  static constexpr auto lower(auto x) { return x; }
};

struct second_op {
  static constexpr auto traits = exact("second", 2, typing::like<1>);
  static constexpr behaviour behaves{op_class::choice};
  static constexpr auto lower(auto /*x*/, auto y) { return y; }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto /*y*/) {
    return slopes(no_slope, g);
  }
};

struct zeros_like_op : stepwise {
  static constexpr auto traits = exact("zeros_like", 1, typing::like<0>);
  static constexpr behaviour behaves{op_class::opaque, {0, 0}};
  static constexpr auto lower(auto /*x*/) { return 0_c; }
};

struct ones_like_op : stepwise {
  static constexpr auto traits = exact("ones_like", 1, typing::like<0>);
  static constexpr behaviour behaves{op_class::opaque, {1, 1}};
  static constexpr auto lower(auto /*x*/) { return 1_c; }
};

} // namespace detail

/// Between integers it wraps. From a real to an integer it goes towards zero and saturates, and NaN
/// becomes 0.
template <dtype Type, operand X>
  requires(!detail::is_weak(Type))
constexpr auto cast(X x) {
  return apply_op<detail::cast_op<Type>>(x);
}

template <detail::element T, operand X>
constexpr auto cast(X x) {
  return cast<dtype_of<T>>(x);
}

template <expression X>
constexpr auto identity_of(X x) {
  return apply_op<detail::identity_op>(x);
}

/// x, through which no derivative flows.
template <expression X>
constexpr auto stop_gradient(X x) {
  return apply_op<detail::stop_gradient_op>(x);
}

/// y, once for each element of x.
template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto second(X x, Y y) {
  return apply_op<detail::second_op>(x, y);
}

template <expression X>
constexpr auto zeros_like(X x) {
  return apply_op<detail::zeros_like_op>(x);
}

template <expression X>
constexpr auto ones_like(X x) {
  return apply_op<detail::ones_like_op>(x);
}

} // namespace sinter
