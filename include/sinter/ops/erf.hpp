// The error function and its relatives.
#pragma once

#include <sinter/math/erf.hpp>
#include <sinter/math/precise_erf.hpp>
#include <sinter/ops/exponential.hpp>

#include <numbers>

namespace sinter {
namespace detail {

using two_over_sqrt_pi = constant<dtype::weak_real, constant_bits(2 * std::numbers::inv_sqrtpi)>;

struct erf_op {
  static constexpr auto traits = elementary("erf");
  static constexpr behaviour behaves{op_class::rising, within_one};
  SINTER_INLINE static auto eval(const auto& x) { return math::erf(x); }
  static constexpr wide fold(wide x) { return precise::erf(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g * (two_over_sqrt_pi{} * exp(-(x * x))));
  }
  static constexpr auto difference(auto d, auto x, auto y) {
    const auto fall = [=](auto t) { return exp(-(t * (2_c * y + t))); };
    // This is exp(-y^2), without the rounding of the square.
    const auto height = erfc(abs(y)) / erfcx(abs(y));
    return where(abs(d) * (1_c + abs(y)) < 0.125_c,
                 d * (two_over_sqrt_pi{} * height * mean_up_to(d, fall)),
                 where(min(abs(x), abs(y)) < 0.5_c, plain_difference(erf(x), erf(y)),
                       plain_difference(erfc(where(y < 0_c, -x, y)), erfc(where(y < 0_c, -y, x)))));
  }
  static constexpr auto secant(auto x) {
    return only_if(abs(x) < 1_c,
                   0.5_c * two_over_sqrt_pi{} * apply_op<exp_moment_op>(0.5_c, -(x * x)));
  }
};

struct erfc_factor_op {
  static constexpr auto traits = elementary("erfc_factor");
  SINTER_INLINE static auto eval(const auto& x) { return math::erfc_factor(x); }
};

struct erfc_op {
  static constexpr auto traits = elementary("erfc");
  static constexpr behaviour behaves{op_class::positive, {0, 2}};
  /// erfc(x) and erfc(-x) share their tail, and its exp with their derivatives.
  static constexpr auto lower(auto x) {
    const auto tail = exp(-(x * x)) * apply_op<erfc_factor_op>(abs(x));
    return apply_op<by_sign_op>(x, 2_c - tail, tail);
  }
  static constexpr wide fold(wide x) { return precise::erfc(x); }
  static constexpr auto pullback(auto g, auto result, auto x) {
    return erf_op::pullback(-g, result, x);
  }
  static constexpr auto difference(auto d, auto x, auto y) { return -erf_op::difference(d, x, y); }
};

/// The derivative of erfcx at x, given its value there.
struct erfcx_slope_op {
  static constexpr auto traits = elementary("erfcx_slope", 2);
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& x, const auto& value) { return math::erfcx_slope(x, value); }
  /// Those of 2 x value - 2 / sqrt(pi).
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto value) {
    const auto twice = 2_c * g;
    return slopes(twice * value, twice * x);
  }
};

struct erfcx_op {
  static constexpr auto traits = elementary("erfcx");
  static constexpr behaviour behaves{op_class::positive, nonnegative};
  static auto eval(const auto& x) { return math::erfcx(x); }
  static constexpr wide fold(wide x) { return precise::erfcx(x); }
  static constexpr auto pullback(auto g, auto result, auto x) {
    return slopes(g * apply_op<erfcx_slope_op>(x, result));
  }
};

struct log_erfc_op {
  static constexpr auto traits = elementary("log_erfc");
  static constexpr behaviour behaves{op_class::smooth, {-unbounded, 1}};
  static auto eval(const auto& x) { return math::log_erfc(x); }
  static constexpr wide fold(wide x) { return precise::log_erfc(x); }
  /// Below 0, erfcx would overflow, and make NaN of the next derivative.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(-(
        g * (two_over_sqrt_pi{} *
             where(x < 0_c, apply_op<strict_op<div_op>>(exp(-(x * x)), erfc(x)), 1_c / erfcx(x)))));
  }
};

} // namespace detail

template <expression X>
constexpr auto erf(X x) {
  return apply_op<detail::erf_op>(x);
}

template <class Op = detail::erf_op>
constexpr auto erf(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// 1 - erf(x)
template <expression X>
constexpr auto erfc(X x) {
  return apply_op<detail::erfc_op>(x);
}

template <class Op = detail::erfc_op>
constexpr auto erfc(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// exp(x^2) erfc(x), which does not underflow
template <expression X>
constexpr auto erfcx(X x) {
  return apply_op<detail::erfcx_op>(x);
}

template <class Op = detail::erfcx_op>
constexpr auto erfcx(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// log(erfc(x))
template <expression X>
constexpr auto log_erfc(X x) {
  return apply_op<detail::log_erfc_op>(x);
}

template <class Op = detail::log_erfc_op>
constexpr auto log_erfc(detail::plain x) {
  return apply_op<Op>(x.value);
}

} // namespace sinter
