// Stabilizing rules for trigonometric and hyperbolic functions. All cost time, so `fast` has none.
#pragma once

#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

// clang-format off

inline constexpr auto trigonometry = library(
  lazy_rules<sums, one_of<cos_op>>([](auto a) { return stabilizing_pairs(
    rule<"one_minus_cos"> (1_c - cos(a), 2_c * square(sin(0.5_c * a))),
    rule<"one_plus_cos">  (1_c + cos(a), 2_c * square(cos(0.5_c * a)))); }),

  lazy_rules<one_of<log_op>, one_of<cos_op, sech_squared_op>>([](auto a) { return stabilizing_rules(
    rule<"log_of_squared_sech">(log(apply_op<sech_squared_op>(a)), 0_c - 2_c * log(cosh(a))),
    rule_where<"log_of_cos"> (log(cos(a)), 0.5_c < cos(a), log1p(-(2_c * square(sin(0.5_c * a)))))); }),

  lazy_rules<one_of<sub_op>, one_of<constant_head>>([](auto a) { return stabilizing_pairs(
    rule<"one_minus_sin_squared">  (1_c - square(sin(a)),  square(cos(a))),
    rule<"one_minus_cos_squared">  (1_c - square(cos(a)),  square(sin(a))),
    rule<"one_minus_tanh_squared"> (1_c - square(tanh(a)), apply_op<sech_squared_op>(a)),
    rule<"cosh_squared_minus_one"> (square(cosh(a)) - 1_c, square(sinh(a)))); }));

// clang-format on

} // namespace sinter::detail::rules
