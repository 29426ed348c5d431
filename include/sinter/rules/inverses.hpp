// Stabilizing rules for functions that undo each other.
#pragma once

#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

// clang-format off

inline constexpr auto inverses = library(
  lazy_rules<one_of<asinh_op, acosh_op, atanh_op, sinh_op, deg2rad_op, rad2deg_op>, one_of<sinh_op, cosh_op, tanh_op, asinh_op, deg2rad_op, rad2deg_op>>([](auto a) { return stabilizing_rules(
    rule<"asinh_of_sinh">      (asinh(sinh(a)),      a),
    rule<"sinh_of_asinh">      (sinh(asinh(a)),      a),
    rule<"acosh_of_cosh">      (acosh(cosh(a)),      abs(a)),
    rule<"atanh_of_tanh">      (atanh(tanh(a)),      a),
    rule<"radians_of_degrees"> (deg2rad(rad2deg(a)), a),
    rule<"degrees_of_radians"> (rad2deg(deg2rad(a)), a)); }));

/// Rules for an inner function with a restricted domain. Outside it, `stable` still gives NaN, and
/// `fast` does not check.
template <bool KeepsDomain>
struct undoing {
  static constexpr auto unless(auto is_outside, auto result) {
    if constexpr (KeepsDomain) {
      return where(is_outside, not_a_number, result);
    } else {
      return result;
    }
  }

  static constexpr auto rules = library(
    lazy_rules<one_of<exp_op, expm1_op, softplus_op, log1mexp_op>, one_of<log_op, log1p_op, log1mexp_op>>([](auto a) { return stabilizing_rules(
      rule<"exp_of_log">           (exp(log(a)),           unless(a < 0_c, a)),
      rule<"exp_of_log1p">         (exp(log1p(a)),         unless(a < -1_c, 1_c + a)),
      rule<"exp_of_log1mexp">      (exp(log1mexp(a)),      unless(0_c < a, -expm1(a))),
      rule<"expm1_of_log">         (expm1(log(a)),         unless(a < 0_c, a - 1_c)),
      rule<"expm1_of_log1p">       (expm1(log1p(a)),       unless(a < -1_c, a)),
      rule<"expm1_of_log1mexp">    (expm1(log1mexp(a)),    unless(0_c < a, -exp(a))),
      rule<"softplus_of_log">      (softplus(log(a)),      unless(a < 0_c, log1p(a))),
      rule<"log1mexp_of_log">      (log1mexp(log(a)),      unless(a < 0_c, log1p(-a))),
      rule<"log1mexp_of_log1mexp"> (log1mexp(log1mexp(a)), unless(0_c < a, a))); }),

    lazy_rules<one_of<cosh_op, tanh_op>, one_of<acosh_op, atanh_op>>([](auto a) { return stabilizing_rules(
      rule<"cosh_of_acosh"> (cosh(acosh(a)), unless(a < 1_c, a)),
      rule<"tanh_of_atanh"> (tanh(atanh(a)), unless(1_c < abs(a), a))); }));
};

// clang-format on

} // namespace sinter::detail::rules
