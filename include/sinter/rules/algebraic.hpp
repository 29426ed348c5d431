// The rules that only `fast` has. They hold where the formula as written is finite and well
// conditioned. Sums and products are left to rewrite/algebra/sweep.hpp, which knows what is shared.
#pragma once

#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

constexpr bool is_fraction(wide x) { return x.is_finite() && !x.is_integer(); }

/// Two selections by one condition become one, where that leaves an op on constants.
template <label Name, class Op>
constexpr auto where_merging(auto c, auto a, auto b, auto d, auto e) {
  return rule<Name>(apply_op<Op>(where(c, a, b), where(c, d, e)),
                    where(c, apply_op<Op>(a, d), apply_op<Op>(b, e)))
      .when((is_parameter(a) && is_parameter(d)) || (is_parameter(b) && is_parameter(e)));
}

// clang-format off

inline constexpr auto algebra = library(
  lazy_rules<products, one_of<abs_op>>([](auto a, auto b) { return family<"algebra", reals, paired>(
    rule<"over_its_abs">     (a / abs(a),       sign(a)),
    rule<"abs_over_itself">  (abs(a) / a,       sign(a)),
    rule<"sign_times_abs">   (sign(a) * abs(a), a),
    rule<"product_of_abs">   (abs(a) * abs(b),  abs(a * b)),
    rule<"quotient_of_abs">  (abs(a) / abs(b),  abs(a / b))); }),

  lazy_rules<one_of<sqrt_op>, one_of<mul_op>>([](auto a) { return family<"algebra">(
    rule<"root_of_a_square"> (sqrt(a * a), abs(a))); }),

  lazy_rules<one_of<floor_div_op, mod_op>, one_of<constant_head>>([](auto a) { return family<"algebra">(
    rule<"zero_floor_div"> (floor_div(0_c, a), 0_c),
    rule<"zero_mod">       (0_c % a,           0_c)); }),

  lazy_rules<one_of<log_op>, sums>([](auto a) { return family<"algebra">(
    rule<"log_with_a_one"> (log(a), log1p(gap(a, 1_c))).when(holds<has_unit>(a))); }),

  lazy_rules<one_of<log_op>, one_of<sqrt_op, pow_op, div_op>>([](auto a) { return family<"algebra">(
    rule<"log_of_root">       (log(sqrt(a)),   0.5_c * log(a)),
    // A whole power may have a negative base.
    rule<"log_of_power">      (log(pow(a, k)), k * log(a)).when(satisfies<is_fraction>(k)),
    rule<"log_of_reciprocal"> (log(1_c / a),   -log(a))); }),

  lazy_rules<one_of<sigmoid_op>, one_of<log_op, sub_op>>([](auto a) { return family<"algebra">(
    rule<"sigmoid_of_log_odds"> (sigmoid(log(a / (1_c - a))), a),
    rule<"sigmoid_of_logit">    (sigmoid(log(a) - log1p(-a)), a)); }),

  lazy_rules<one_of<exp2_op, log2_op, sin_op, cos_op, tan_op>, one_of<log2_op, exp2_op, asin_op, acos_op, atan_op>>([](auto a) { return family<"algebra">(
    rule<"exp2_of_log2"> (exp2(log2(a)), a),
    rule<"log2_of_exp2"> (log2(exp2(a)), a),
    rule<"sin_of_asin">  (sin(asin(a)),  a),
    rule<"cos_of_acos">  (cos(acos(a)),  a),
    rule<"tan_of_atan">  (tan(atan(a)),  a)); }),

  lazy_rules<sums, one_of<mul_op, sigmoid_op, erfc_op>>([](auto a) { return family<"algebra", reals, paired>(
    rule<"pythagoras">            (square(sin(a)) + square(cos(a)),   1_c),
    rule<"hyperbolic_pythagoras"> (square(cosh(a)) - square(sinh(a)), 1_c),
    rule<"both_sigmoids">         (sigmoid(a) + sigmoid(-a),          1_c),
    rule<"both_erfcs">            (erfc(a) + erfc(-a),                2_c)); }),

  // This lets a selection between plain numbers merge with another selection.
  lazy_rules<one_of<cast_op<dtype::float64>>, one_of<where_op>>([](auto a, auto b, auto c) { return family<"algebra", reals | integers | booleans>(
    rule<"where_in_double"> (cast<double>(where(c, a, b)), where(c, cast<double>(a), cast<double>(b))).when(holds<weak_term>(a))); }),

  lazy_rules<one_of<add_op, sub_op, mul_op, div_op>, one_of<where_op>>([](auto a, auto b, auto c, auto d, auto e) { return family<"algebra", reals | booleans>(
    where_merging<"sum_of_wheres", add_op>        (c, a, b, d, e).when(is_real(a)),
    where_merging<"difference_of_wheres", sub_op> (c, a, b, d, e).when(is_real(a)),
    where_merging<"product_of_wheres", mul_op>    (c, a, b, d, e).when(is_real(a)),
    where_merging<"quotient_of_wheres", div_op>   (c, a, b, d, e).when(is_real(a))); }));

/// These come after differentiation, and before the rules for whole powers.
inline constexpr auto roots = library(
  lazy_rules<one_of<pow_op>, one_of<constant_head>>([](auto a) { return family<"algebra">(
    rule<"square_root">     (pow(a, 0.5_c),  sqrt(a)),
    rule<"reciprocal_root"> (pow(a, -0.5_c), 1_c / sqrt(a)),
    rule<"three_halves">    (pow(a, 1.5_c),  a * sqrt(a))); }));

/// These split the fused multiply-adds of an earlier run, so that the algebra can read them. They
/// are formed again at the end.
inline constexpr auto uncontraction = library(
  lazy_rules<one_of<muladd_op, mulsub_op, negmuladd_op>>([](auto a, auto b, auto c) { return family<"fma">(
    rule<"split_muladd">    (apply_op<muladd_op>(a, b, c),    a * b + c),
    rule<"split_mulsub">    (apply_op<mulsub_op>(a, b, c),    a * b - c),
    rule<"split_negmuladd"> (apply_op<negmuladd_op>(a, b, c), c - a * b)); }));

/// When all else is done, a negation goes back into a constant that nothing else needs.
inline constexpr auto absorbed_signs = library(
  lazy_rules<one_of<neg_op>, one_of<add_op, mul_op, div_op>>([](auto a, auto b) { return family<"algebra", reals, used_once>(
    rule<"sign_into_term">           (-(k + a),       -k - a),
    rule<"sign_into_factor">         (-(k * a),       -k * a),
    rule<"sign_into_dividend">       (-(k / a),       -k / a),
    rule<"sign_into_inner_factor">   (-(k * a * b),   -k * a * b),
    rule<"sign_into_inner_dividend"> (-(k * a / b),   -k * a / b),
    rule<"sign_into_inner_divisor">  (-(a / (k * b)), a / (-k * b))); }));

/// `fast` also fuses a difference of products, whose rounding residue matters only where it is ill
/// conditioned.
inline constexpr auto rough_contraction = library(
  lazy_rules<one_of<sub_op>, one_of<mul_op>>([](auto a, auto b, auto c) {
    const auto in_one_loop = !is_parameter(a) || !is_parameter(b) || is_parameter(c);
    return family<"fma", reals, used_once>(
    rule<"product_minus_any"> (a * b - c, apply_op<mulsub_op>(a, b, c)).when(in_one_loop),
    rule<"any_minus_product"> (c - a * b, apply_op<negmuladd_op>(a, b, c)).when(in_one_loop)); }));

// clang-format on

} // namespace sinter::detail::rules
