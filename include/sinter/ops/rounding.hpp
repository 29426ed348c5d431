// Rounding to integers. floor, ceil and trunc keep an integer's type; the others make a float.
#pragma once

#include <sinter/math/rounding.hpp>
#include <sinter/ops/prelude.hpp>

namespace sinter {
namespace detail {

/// An op whose result moves only in jumps.
struct stepwise {
  static constexpr behaviour behaves{op_class::jumps};
  static constexpr auto pullback(auto /*g*/, auto /*result*/, auto... x) {
    return slopes((void(x), no_slope)...);
  }
};

inline constexpr typing::rule real_type = real_only<typing::arithmetic>;

struct trunc_op : stepwise {
  static constexpr auto traits = exact("trunc", 1, real_type);
  static auto eval(const auto& x) {
    return math::whole(x, [](const auto& real) { return trunc(real); });
  }
  static constexpr wide fold(wide x) { return x.truncated(); }
};

struct floor_op : stepwise {
  static constexpr auto traits = exact("floor", 1, real_type);
  static auto eval(const auto& x) {
    return math::whole(x, [](const auto& real) { return floor(real); });
  }
  static constexpr wide fold(wide x) {
    return x < x.truncated() ? x.truncated() - 1 : x.truncated();
  }
};

struct ceil_op : stepwise {
  static constexpr auto traits = exact("ceil", 1, real_type);
  static auto eval(const auto& x) {
    return math::whole(x, [](const auto& real) { return ceil(real); });
  }
  static constexpr wide fold(wide x) { return -floor_op::fold(-x); }
};

struct rint_op : stepwise {
  static constexpr auto traits = exact("rint");
  static auto eval(const auto& x) { return rint(x) | math::sign_bit(x); }
  static constexpr wide fold(wide x) {
    return x.exponent() >= 52 ? x : wide::integer(x.nearest_integer()).with_sign(x.is_negative());
  }
};

struct round_op : stepwise {
  static constexpr auto traits = exact("round");
  static auto eval(const auto& x) { return math::round(x); }
  static constexpr wide fold(wide x) {
    return (abs(x) + 0.5).truncated().with_sign(x.is_negative());
  }
};

} // namespace detail

template <expression X>
constexpr auto trunc(X x) {
  return apply_op<detail::trunc_op>(x);
}

template <class Op = detail::trunc_op>
constexpr auto trunc(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto floor(X x) {
  return apply_op<detail::floor_op>(x);
}

template <class Op = detail::floor_op>
constexpr auto floor(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto ceil(X x) {
  return apply_op<detail::ceil_op>(x);
}

template <class Op = detail::ceil_op>
constexpr auto ceil(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// To the nearest integer, ties to even.
template <expression X>
constexpr auto rint(X x) {
  return apply_op<detail::rint_op>(x);
}

template <class Op = detail::rint_op>
constexpr auto rint(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// To the nearest integer, ties away from zero.
template <expression X>
constexpr auto round(X x) {
  return apply_op<detail::round_op>(x);
}

template <class Op = detail::round_op>
constexpr auto round(detail::plain x) {
  return apply_op<Op>(x.value);
}

} // namespace sinter
