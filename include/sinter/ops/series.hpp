// What the `difference` and the `secant` of an op are written with. Users do not write these.
#pragma once

#include <sinter/math/quadrature.hpp>
#include <sinter/math/series.hpp>
#include <sinter/ops/arithmetic.hpp>

#include <cstddef>
#include <iterator>

namespace sinter::detail {

/// The hypergeometric function 0F1(; b; z), for |z| <= 1.
struct hyp0f1_op {
  static constexpr auto traits = elementary("hyp0f1_near_zero", 2);
  static constexpr double error_in_ulp = 8;
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& b, const auto& z) { return math::hyp0f1(b, z); }
  static constexpr auto pullback(auto g, auto /*result*/, auto b, auto z) {
    return slopes(missing_slope, g * (apply_op<hyp0f1_op>(b + 1_c, z) / b));
  }
};

/// The integral of t^(a - 1) exp(z t) from 0 to 1, for |z| <= 1.
struct exp_moment_op {
  static constexpr auto traits = elementary("exp_moment_near_zero", 2);
  static constexpr double error_in_ulp = 8;
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& a, const auto& z) { return math::exp_moment(a, z); }
  static constexpr auto pullback(auto g, auto /*result*/, auto a, auto z) {
    return slopes(missing_slope, g * apply_op<exp_moment_op>(a + 1_c, z));
  }
};

// sin(x) / x and sinh(x) / x for |x| <= 2, and expm1(x) / x for |x| <= 1.

constexpr auto sin_ratio(auto x) { return apply_op<hyp0f1_op>(1.5_c, -0.25_c * (x * x)); }
constexpr auto sinh_ratio(auto x) { return apply_op<hyp0f1_op>(1.5_c, 0.25_c * (x * x)); }
constexpr auto expm1_ratio(auto x) { return apply_op<exp_moment_op>(1_c, x); }

/// x - y, in a form that no rule rewrites.
constexpr auto plain_difference(auto x, auto y) { return apply_op<strict_op<sub_op>>(x, y); }

/// The mean of f from 0 to d, for an f that changes little there.
template <std::size_t Point = 0>
constexpr auto mean_up_to(auto d, auto f) {
  const auto part = real_constant<constant_bits(gauss_rule[Point].weight)> *
                    f(real_constant<constant_bits(gauss_rule[Point].node)> * d);
  if constexpr (Point + 1 == std::size(gauss_rule)) {
    return part;
  } else {
    return apply_op<strict_op<add_op>>(part, mean_up_to<Point + 1>(d, f));
  }
}

} // namespace sinter::detail
