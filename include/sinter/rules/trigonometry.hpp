// Stabilizing rules for trigonometric and hyperbolic functions. All cost time, so `fast` has none.
#pragma once

#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

/// Whether a and b are close, and small enough that a rounding error is negligible beside the
/// period.
constexpr auto are_close(auto a, auto b) { return (abs(gap(a, b)) < 1_c) & (abs(b) < 65536_c); }

// f(a) - f(b), for each function.

constexpr auto half_gap(auto a, auto b) { return 0.5_c * gap(a, b); }

// Functions of the midpoint b + half_gap are expanded by the addition formulas, since that sum
// would be rounded.

constexpr auto sines(auto a, auto b) {
  const auto h = half_gap(a, b);
  return 2_c * (strictly(cos(b) * cos(h) - sin(b) * sin(h)) * sin(h));
}
constexpr auto cosines(auto a, auto b) {
  const auto h = half_gap(a, b);
  return -(2_c * (strictly(sin(b) * cos(h) + cos(b) * sin(h)) * sin(h)));
}
constexpr auto hyperbolic(auto a, auto b, auto slope, auto value) {
  const auto h = half_gap(a, b);
  return 2_c * (strictly(slope * cosh(h) + value * sinh(h)) * sinh(h));
}
constexpr auto tangents(auto a, auto b) { return sin(gap(a, b)) / (cos(a) * cos(b)); }
constexpr auto arctangents(auto a, auto b) { return atan(gap(a, b) / (1_c + a * b)); }

// clang-format off

inline constexpr auto trigonometry = library(
  lazy_rules<sums, one_of<cos_op>>([](auto a) { return stabilizing_pairs(
    rule<"one_minus_cos"> (1_c - cos(a), 2_c * square(sin(0.5_c * a))),
    rule<"one_plus_cos">  (1_c + cos(a), 2_c * square(cos(0.5_c * a)))); }),

  lazy_rules<one_of<log_op>, one_of<cos_op, sech_squared_op>>([](auto a) { return stabilizing_rules(
    rule<"log_of_squared_sech">(log(apply_op<sech_squared_op>(a)), 0_c - 2_c * log(cosh(a))),
    rule_where<"log_of_cos"> (log(cos(a)), 0.5_c < cos(a), log1p(-(2_c * square(sin(0.5_c * a)))))); }),

  // The sign rules have moved the minus out of f(-b), so a difference may have become a sum.
  lazy_rules<sums, one_of<sin_op, cos_op, tan_op, atan_op>>([](auto a, auto b) { return stabilizing_pairs(
    rule_where<"difference_of_sines">    (sin(a) - sin(b), are_close(a, b),  sines(a, b)).when(holds<overlap>(a, b)),
    rule_where<"opposed_sines">          (sin(a) + sin(b), are_close(a, -b), sines(a, -b)).when(holds<oppose>(a, b)),
    rule_where<"difference_of_cosines">  (cos(a) - cos(b), are_close(a, b),  cosines(a, b)).when(holds<overlap>(a, b)),
    rule_where<"opposed_cosines">        (cos(a) - cos(b), are_close(a, -b), cosines(a, -b)).when(holds<oppose>(a, b)),
    rule_where<"difference_of_tangents"> (tan(a) - tan(b), are_close(a, b) & cancels(tan(a) - tan(b)),  tangents(a, b)).when(holds<overlap>(a, b)),
    rule_where<"opposed_tangents">       (tan(a) + tan(b), are_close(a, -b) & cancels(tan(a) + tan(b)), tangents(a, -b)).when(holds<oppose>(a, b)),
    rule_where_it_cancels<"difference_of_arctangents"> (atan(a) - atan(b), arctangents(a, b)).when(holds<overlap>(a, b)),
    rule_where_it_cancels<"opposed_arctangents">       (atan(a) + atan(b), arctangents(a, -b)).when(holds<oppose>(a, b))); }),

  lazy_rules<one_of<sub_op>, one_of<sinh_op, cosh_op, tanh_op>>([](auto a, auto b) { return stabilizing_pairs(
    rule_where<"difference_of_sinhs"> (sinh(a) - sinh(b), are_close(a, b) & (abs(b) < 80_c), hyperbolic(a, b, cosh(b), sinh(b))).when(holds<overlap>(a, b)),
    rule_where<"difference_of_coshs"> (cosh(a) - cosh(b), are_close(a, b) & (abs(b) < 80_c), hyperbolic(a, b, sinh(b), cosh(b))).when(holds<overlap>(a, b)),
    rule_where<"difference_of_tanhs"> (tanh(a) - tanh(b), are_close(a, b),                   sinh(gap(a, b)) / cosh(a) / cosh(b)).when(holds<overlap>(a, b))); }),

  lazy_rules<one_of<sub_op>, one_of<constant_head>>([](auto a) { return stabilizing_pairs(
    rule<"one_minus_sin_squared">  (1_c - square(sin(a)),  square(cos(a))),
    rule<"one_minus_cos_squared">  (1_c - square(cos(a)),  square(sin(a))),
    rule<"one_minus_tanh_squared"> (1_c - square(tanh(a)), apply_op<sech_squared_op>(a)),
    rule<"cosh_squared_minus_one"> (square(cosh(a)) - 1_c, square(sinh(a)))); }));

// clang-format on

} // namespace sinter::detail::rules
