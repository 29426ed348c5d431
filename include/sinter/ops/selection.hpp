// Ops that choose: where, min, max, clip and abs. A branch that is not taken has no derivative at
// all, even if it is NaN.
#pragma once

#include <sinter/ops/arithmetic.hpp>
#include <sinter/ops/comparison.hpp>

namespace sinter {
namespace detail {

struct where_op {
  static constexpr auto traits = exact("where", 3, typing::selection);
  static constexpr behaviour behaves{op_class::choice};
  static auto eval(const auto& condition, const auto& x, const auto& y) {
    return select(condition, x, y);
  }
  static constexpr wide fold(wide condition, wide x, wide y) { return condition != 0 ? x : y; }
  static constexpr auto pullback(auto g, auto /*result*/, auto condition, auto /*x*/, auto /*y*/) {
    return slopes(no_slope, only_if(condition, g), only_if(~condition, g));
  }
};

/// A choice by the sign bit of x, for lowered ops. It needs no comparison, and no array of
/// conditions in a runtime graph.
struct by_sign_op {
  static constexpr auto traits = exact("where_negative", 3);
  static auto eval(const auto& x, const auto& negative, const auto& other) {
    return select_by_sign(x, negative, other);
  }
};

struct min_op {
  static constexpr auto traits = commutative(exact("min", 2, typing::arithmetic));
  static constexpr behaviour behaves{op_class::least};
  static auto eval(const auto& x, const auto& y) { return math::min(x, y); }
  static constexpr wide fold(wide x, wide y) {
    return x.is_nan() || x < y || (x == y && x.is_negative()) ? x : y;
  }
  /// A tie splits the derivative evenly.
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y) {
    const auto share = where(x == y, 0.5_c * g, g);
    return slopes(only_if(~(y < x), share), only_if(~(x < y), share));
  }
};

struct max_op {
  static constexpr auto traits = commutative(exact("max", 2, typing::arithmetic));
  static constexpr behaviour behaves{op_class::greatest};
  static auto eval(const auto& x, const auto& y) { return math::max(x, y); }
  static constexpr wide fold(wide x, wide y) { return -min_op::fold(-x, -y); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y) {
    const auto share = where(x == y, 0.5_c * g, g);
    return slopes(only_if(~(x < y), share), only_if(~(y < x), share));
  }
};

struct clip_op {
  static constexpr auto traits = exact("clip", 3, real_type);
  static constexpr behaviour behaves{op_class::choice};
  static constexpr auto lower(auto x, auto low, auto high) { return min(max(x, low), high); }
  static constexpr wide fold(wide x, wide low, wide high) {
    return min_op::fold(max_op::fold(x, low), high);
  }
  /// On a limit, the derivative goes to x.
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto low, auto high) {
    const auto above = high < max(x, low);
    return slopes(only_if(~((x < low) | above), g), only_if((x < low) & ~above, g),
                  only_if(above, g));
  }
};

struct abs_op {
  static constexpr auto traits = not_holomorphic(exact("abs", 1, typing::to_part));
  static constexpr behaviour behaves{op_class::magnitude};
  static auto eval(const auto& x) { return math::magnitude(x); }
  static constexpr wide fold(wide x) { return abs(x); }
  /// No derivative flows at 0. At NaN, the derivative is NaN.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(only_if(x != 0_c, where(x < 0_c, -g, where(x > 0_c, g, g * x))));
  }
  static constexpr auto complex_pullback(auto g, auto result, auto z) {
    return slopes(
        only_if(result != 0_c, make_complex(g * (real(z) / result), -(g * (imag(z) / result)))));
  }
};

} // namespace detail

/// `x` where the condition holds and `y` elsewhere. Both may be computed.
template <operand Condition, operand X, operand Y>
constexpr auto where(Condition condition, X x, Y y) {
  return apply_op<detail::where_op>(condition, x, y);
}

template <expression X>
constexpr auto abs(X x) {
  return apply_op<detail::abs_op>(x);
}

template <class Op = detail::abs_op>
constexpr auto abs(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// Templates for floats often use C's name.
template <expression X>
constexpr auto fabs(X x) {
  return abs(x);
}

/// min(max(x, low), high)
template <class X, class Low, class High>
  requires detail::operands<X, Low, High>
constexpr auto clip(X x, Low low, High high) {
  return apply_op<detail::clip_op>(x, low, high);
}

/// NaN if either is.
template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto min(X x, Y y) {
  return apply_op<detail::min_op>(x, y);
}

template <class Op = detail::min_op>
constexpr auto min(detail::plain x, detail::plain y) {
  return apply_op<Op>(x.value, y.value);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto max(X x, Y y) {
  return apply_op<detail::max_op>(x, y);
}

template <class Op = detail::max_op>
constexpr auto max(detail::plain x, detail::plain y) {
  return apply_op<Op>(x.value, y.value);
}

// For operands of one type these are more constrained than std::min and std::max, and so win.

template <expression X>
constexpr auto min(const X& x, const X& y) {
  return apply_op<detail::min_op>(x, y);
}

template <expression X>
constexpr auto max(const X& x, const X& y) {
  return apply_op<detail::max_op>(x, y);
}

} // namespace sinter
