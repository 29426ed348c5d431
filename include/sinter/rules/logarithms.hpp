// Stabilizing rules for logarithms.
#pragma once

#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

/// False for a product or a quotient, unless it is made only of weights and exponentials.
constexpr bool is_no_plain_product(const term& x) {
  return !is_product(x) || (is_mixture(*x.operands[0]) && is_mixture(*x.operands[1]));
}

constexpr bool may_be_mixture(const term& x) {
  return is_product(x) ? is_no_plain_product(x) : is_mixture(x);
}

/// A quick filter. A quotient passes if its dividend is a constant, and a product if it is a
/// square, or has a sigmoid or a sum as a factor. Anything else passes.
constexpr bool may_come_apart(const term& x) {
  if (applies<mul_op>(x)) {
    return is_square(x) || applies<sigmoid_op>(*x.operands[0]) || is_sum(*x.operands[0]) ||
           is_sum(*x.operands[1]);
  }
  return !applies<div_op>(x) || constant_term(*x.operands[0]);
}

constexpr bool has_steep_operand(const term& x) {
  return is_steep(*x.operands[0]) || is_steep(*x.operands[1]);
}

// clang-format off

inline constexpr auto logarithms = library(
  lazy_rules<one_of<log_op>, one_of<add_op, sub_op>>([](auto a, auto b) { return stabilizing_rules(
    rule<"log_sum_exp">   (log(exp(a) + exp(b)), logaddexp(a, b)),
    rule<"log_one_plus">  (log(1_c + a),         log1p(a)),
    rule<"log_one_minus"> (log(1_c - a),         log1p(-a)),
    rule<"log_diff_exp">  (log(exp(a) - exp(b)), where(b == -infinity, a, a + log1mexp(exact_sum(b, -a))))); }),

  lazy_rules<one_of<log_op, log1p_op>, one_of<exp_op, expm1_op, sigmoid_op, neg_op, mul_op, div_op>, on_operand<is_no_plain_product>>([](auto a, auto b) { return stabilizing_rules(
    rule<"log_of_merged">    (log(exp(exact_sum(a, b))), a + b),
    rule<"log_of_exp">       (log(exp(a)),        a),
    rule<"log1p_of_expm1">   (log1p(expm1(a)),    a),
    rule<"log_of_weighted">  (log(k * exp(a)),    log(k) + a).when(satisfies<is_weight>(k)),
    rule<"log_of_mean">      (log(exp(a) / k),    a - log(k)).when(satisfies<is_weight>(k)),
    rule<"softplus">         (log1p(exp(a)),      softplus(a)),
    rule<"log1mexp">         (log1p(-exp(a)),     log1mexp(a)),
    rule<"log_of_neg_expm1"> (log(-expm1(a)),     log1mexp(a)),
    rule<"log_sigmoid">      (log(sigmoid(a)),    -softplus(-a)),
    rule<"log1p_sigmoid">    (log1p(-sigmoid(a)), -softplus(a))); }));

/// These are for `fast`. They round each intermediate logarithm, which costs the derivatives some
/// digits.
inline constexpr auto chained_logarithms = library(
  lazy_rules<one_of<log_op, log1p_op>, one_of<add_op, mul_op, div_op>, on_operand<may_be_mixture>>([](auto a, auto b) { return stabilizing_rules(
    rule<"log_of_mixture">          (log(a + b), logaddexp(log(a), log(b))).when(holds<is_mixture>(a) && holds<is_mixture>(b)),
    rule<"log_of_weighted_mixture"> (log(k * a), log(k) + log(a)).when(satisfies<is_weight>(k) && holds<is_mixture>(a)),
    rule<"log_of_mean_mixture">     (log(a / k), log(a) - log(k)).when(satisfies<is_weight>(k) && holds<is_mixture>(a)),
    rule<"log1p_of_mixture">        (log1p(a),   softplus(log(a))).when(holds<is_mixture>(a))); }));

/// A logarithm of a sum with a 1 in it, where the rest is small. Elsewhere the written form loses
/// little, and is exact at the powers of its base.
template <label Name>
constexpr auto log_near_one(auto written, auto a, auto scale) {
  return rule_where<Name>(written, abs(gap(a, 1_c)) < 0.5_c, scale * log1p(gap(a, 1_c))).when(holds<has_unit>(a));
}

template <label Name>
constexpr auto log_of_near_ratio(auto written, auto a, auto b, auto scale) {
  return rule_where<Name>(written, abs(a / b - 1.25_c) < 0.75_c, scale * log1p(gap(a, b) / b)).when(holds<overlap>(a, b));
}

/// Whether some rule stabilizes the logarithm of x.
constexpr bool has_better_log(const term& x) {
  return has_unit(x) || is_steep(x) || (applies<div_op>(x) && overlap(*x.operands[0], *x.operands[1]));
}

/// A rule that computes a logarithm from the logarithms of its operand's parts, where the operand
/// is out of range and the parts are positive.
template <label Name>
constexpr auto log_by_parts(auto operand, auto better) {
  return rule_if_lost<Name>(log(operand), operand, better);
}

inline constexpr auto careful_logarithms = library(
  lazy_rules<one_of<log_op, log2_op, log10_op>, one_of<div_op>, on_operand<on_operands<overlap>>>([](auto a, auto b) { return stabilizing_rules(
    log_of_near_ratio<"log_of_near_ratio">   (log(a / b),   a, b, 1_c),
    log_of_near_ratio<"log2_of_near_ratio">  (log2(a / b),  a, b, log2_e),
    log_of_near_ratio<"log10_of_near_ratio"> (log10(a / b), a, b, log10_e)); }),

  lazy_rules<one_of<log_op>, one_of<sqrt_op, hypot_op, mul_op, div_op, abs_op, neg_op, exp2_op, pow_op, pow1p_op>, on_operand<may_come_apart>>([](auto a, auto b) { return stabilizing_rules(
    rule<"log_of_root">               (log(sqrt(a)),       0.5_c * log(a)).when(holds<has_better_log>(a)),
    rule<"log_of_square">             (log(a * a),         2_c * log(abs(a))),
    rule<"log_of_reversed">           (log(-(a - b)),      log(b - a)),
    rule<"log_of_inverse">            (log(1_c / a),       -log(a)).when(holds<is_unsigned_term>(a)),
    rule<"log_of_sigmoids">           (log(sigmoid(a) * sigmoid(b)), -(softplus(-a) + softplus(-b))),
    rule<"log_of_exp2">               (log(exp2(a)),       ln2 * a),
    rule<"log_of_scaled_sum">         (log(j * (k + a)),   log1p(j * a)).when(satisfies<are_reciprocal>(j, k)),
    rule_where<"log_of_hypot">        (log(hypot(1_c, a)), abs(a) < 2_c, 0.5_c * log1p(a * a)),
    rule_where<"log_of_compound">     (log(apply_op<pow1p_op>(a, b)), -1_c < a, b * log1p(a)),
    rule_where<"log_of_power">        (log(pow(a, b)),     0_c < a, b * log(a)).when(holds<has_better_log>(a) || !is_constant(b)),
    rule<"log_of_abs">                (log(abs(a)),        where(a < 0_c, log(-a), log(a))).when(holds<has_better_log>(a)),
    rule_where<"log_of_near_product"> (log(a * b),         abs(log(a)) < 0.5_c, log(a) + log(b)).when(holds<has_unit>(a) && holds<has_unit>(b))); }),

  lazy_rules<one_of<log_op>, one_of<expm1_op, sinh_op, cosh_op, mul_op>>([](auto a) {
    const auto log_twice_cosh = logaddexp(a, -a);
    return stabilizing_rules(
    rule_where<"log_of_expm1">      (log(expm1(a)),      2_c < a, a + log1mexp(-a)),
    rule_where<"log_of_sinh">       (log(sinh(a)),       2_c < a, a + log1mexp(-(2_c * a)) - ln2),
    rule<"log_of_twice_cosh">       (log(2_c * cosh(a)), log_twice_cosh),
    rule<"log_of_cosh">             (log(cosh(a)),       where(abs(a) < 2_c, log1p(2_c * square(sinh(0.5_c * a))), log_twice_cosh - ln2))); }));

constexpr bool is_power(const term& x) { return applies<pow_op>(x) || applies<exp2_op>(x); }

/// Whether to take a logarithm to another base through the natural one: some rule stabilizes that,
/// and the result is unlikely to be a whole number, which a change of base would make inexact.
constexpr bool changes_base(const term& x) {
  return ((is_steep(x) || x.is_exponential) && !has_factor(x, is_power)) || (applies<hypot_op>(x) && is_one(*x.operands[0]));
}

constexpr bool may_overflow(const term& x) {
  return x.is_exponential || has_factor(x, [](const term& each) { return applies<exp_op>(each) || (is_power(each) && is_steep(each)); });
}

/// The last resort, after the rules for particular forms.
inline constexpr auto steep_logarithms = library(
  lazy_rules<one_of<log_op>, one_of<add_op, sub_op, mul_op, div_op>, on_operand<has_steep_operand>>([](auto a, auto b) { return stabilizing_rules(
    log_by_parts<"log_of_steep_product">    (a * b, log(a) + log(b)).when(holds<either_is_steep>(a, b)),
    log_by_parts<"log_of_steep_quotient">   (a / b, log(a) - log(b)).when(holds<either_is_steep>(a, b)),
    log_by_parts<"log_of_steep_sum">        (a + b, logaddexp(log(a), log(b))).when(holds<either_is_steep>(a, b)),
    log_by_parts<"log_of_steep_difference"> (a - b, log(a) + log1mexp(log(b) - log(a))).when(holds<is_steep>(a))); }),

  lazy_rules<one_of<log2_op, log10_op>>([](auto a) { return stabilizing_rules(
    rule<"log2_of_exp2">         (log2(exp2(a)), a),
    rule<"log2_of_steep">        (log2(a),       log2_e * log(a)).when(holds<changes_base>(a)),
    rule<"log10_of_steep">       (log10(a),      log10_e * log(a)).when(holds<changes_base>(a))); }),

  lazy_rules<one_of<log1p_op>>([](auto a) { return stabilizing_rules(
    rule<"log1p_of_steep"> (log1p(a), rarely_better(log1p(a), ~isfinite(a), log(a))).when(holds<may_overflow>(a))); }));

/// These run in the second phase, since the rules for differences need to see the logarithms first.
inline constexpr auto late_logarithms = library(
  lazy_rules<one_of<log_op, log2_op, log10_op>, sums>([](auto a) { return stabilizing_rules(
    log_near_one<"log_near_one">   (log(a),   a, 1_c),
    log_near_one<"log2_near_one">  (log2(a),  a, log2_e),
    log_near_one<"log10_near_one"> (log10(a), a, log10_e)); }));

// clang-format on

} // namespace sinter::detail::rules
