// The modified Bessel functions of the first kind, of orders 0 and 1.
#pragma once

#include <sinter/math/bessel.hpp>
#include <sinter/ops/exponential.hpp>

namespace sinter {
namespace detail {

struct i1_op;
struct i1e_op;

/// i1(x) / x, times a scale. `value` is i1(x) times that scale.
constexpr auto i1_ratio(auto x, auto value, auto scale) {
  return where(abs(x) < 2_c, scale * (0.5_c * apply_op<hyp0f1_op>(2_c, 0.25_c * (x * x))),
               value / x);
}

struct i0_op {
  static constexpr auto traits = special("i0");
  static constexpr behaviour behaves{op_class::positive, {1, unbounded}};
  static auto eval(const auto& x) { return math::bessel_i<0, false>(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g * apply_op<i1_op>(x));
  }
};

struct i1_op {
  static constexpr auto traits = special("i1");
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& x) { return math::bessel_i<1, false>(x); }
  /// Where i1 has overflowed, so has its derivative.
  static constexpr auto pullback(auto g, auto result, auto x) {
    const auto other = apply_op<i0_op>(x);
    return slopes(g * where(isinf(other), other, other - i1_ratio(x, result, 1_c)));
  }
};

/// i0e(x) - i1e(x), for x >= 0.
struct bessel_gap_op {
  static constexpr auto traits = elementary("i0e_minus_i1e");
  static constexpr double error_in_ulp = 128;
  static constexpr behaviour behaves{op_class::positive, {0, 1}};
  static auto eval(const auto& x) { return math::bessel_gap(x); }
  static constexpr auto pullback(auto g, auto result, auto x) {
    return slopes(g * (i1_ratio(x, apply_op<i1e_op>(x), exp(-x)) - 2_c * result));
  }
};

struct i0e_op {
  static constexpr auto traits = special("i0e");
  static constexpr double error_in_ulp = 8;
  static constexpr behaviour behaves{op_class::positive, {0, 1}};
  static auto eval(const auto& x) { return math::bessel_i<0, true>(x); }
  /// It has a kink at 0, where no derivative flows, as with abs.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(-(g * (sign(x) * apply_op<bessel_gap_op>(abs(x)))));
  }
};

struct i1e_op {
  static constexpr auto traits = special("i1e");
  static constexpr double error_in_ulp = 8;
  static constexpr behaviour behaves{op_class::smooth, within_one};
  static auto eval(const auto& x) { return math::bessel_i<1, true>(x); }
  static constexpr auto pullback(auto g, auto result, auto x) {
    return slopes(g * (apply_op<bessel_gap_op>(abs(x)) - i1_ratio(x, result, exp(-abs(x)))));
  }
};

} // namespace detail

template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto i0(Xs... x) {
  return apply_op<detail::i0_op>(x...);
}

template <class Op = detail::i0_op>
constexpr auto i0(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto i1(Xs... x) {
  return apply_op<detail::i1_op>(x...);
}

template <class Op = detail::i1_op>
constexpr auto i1(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// exp(-|x|) i0(x), which does not overflow
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto i0e(Xs... x) {
  return apply_op<detail::i0e_op>(x...);
}

template <class Op = detail::i0e_op>
constexpr auto i0e(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// exp(-|x|) i1(x)
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto i1e(Xs... x) {
  return apply_op<detail::i1e_op>(x...);
}

template <class Op = detail::i1e_op>
constexpr auto i1e(detail::plain x) {
  return apply_op<Op>(x.value);
}

} // namespace sinter
