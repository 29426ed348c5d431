// Stabilizing rules for exponentials and the logistic function.
//
// All stabilizing rules run before differentiation, so that derivatives are as accurate as values.
// Those of a `careful` table cost time, and `fast` does without them.
#pragma once

#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

/// Whether this is the exponent of exp(-(x * x)), which erfc and the derivative of erf share.
constexpr bool is_gaussian(const term& exponent) {
  return applies<neg_op>(exponent) && is_square(*exponent.operands[0]);
}

constexpr bool differ(const term& x, const term& y) { return x.id != y.id; }

constexpr bool are_worth_joining(const term& x, const term& y) {
  return differ(x, y) && !is_gaussian(x) && !is_gaussian(y);
}

constexpr bool divides_by_exp_sum(const term& x) {
  const term& sum = *x.operands[1];
  return is_sum(sum) && (applies<exp_op>(*sum.operands[0]) || applies<exp_op>(*sum.operands[1]));
}

/// Whether the other operand is an exponential too, or a related function such as expm1 or sigmoid.
constexpr bool may_join_exp(const term& x) {
  const auto is_kin = [](const term& y) {
    return applies<exp_op>(y) || applies<expm1_op>(y) || applies<sigmoid_op>(y);
  };
  const term& first = *x.operands[0];
  const term& second = *x.operands[1];
  if (applies<mul_op>(x) && applies<exp_op>(first) && applies<exp_op>(second)) {
    return are_worth_joining(*first.operands[0], *second.operands[0]);
  }
  return is_kin(first) && is_kin(second);
}

// clang-format off

inline constexpr auto exponentials = library(
  // Only the sign of a zero keeps this from being exact.
  lazy_rules<one_of<sub_op>, one_of<constant_head>>([](auto a) { return stabilizing_rules(
    rule<"negative_minuend"> (k - a, -(-k + a)).when(satisfies<negative>(k))); }),

  lazy_rules<sums, one_of<exp_op, expm1_op>>([](auto a, auto b) { return stabilizing_pairs(
    rule<"exp_minus_one">  (exp(a) - 1_c,    expm1(a)),
    rule<"expm1_plus_one"> (expm1(a) + 1_c,  exp(a)),
    rule<"both_expm1s">    (expm1(a) + expm1(b), 4_c * square(sinh(0.5_c * a))).when(holds<are_opposite>(a, b)),
    rule<"sinh">           (exp(a) - exp(b), 2_c * sinh(a)).when(holds<are_opposite>(a, b)),
    rule<"cosh">           (exp(a) + exp(b), 2_c * cosh(a)).when(holds<are_opposite>(a, b))); }),

  lazy_rules<one_of<div_op>, one_of<add_op>, divides_by_exp_sum>([](auto a, auto b) { return stabilizing_pairs(
    rule<"sigmoid">        (b / (1_c + exp(a)),        b * sigmoid(-a)),
    rule<"softmax_of_two"> (exp(a) / (exp(a) + exp(b)), sigmoid(exact_sum(a, -b)))); }),

  lazy_rules<one_of<div_op, sqrt_op>, one_of<exp_op>>([](auto a) { return stabilizing_rules(
    rule<"root_of_exp">       (sqrt(exp(a)), exp(0.5_c * a)),
    rule<"reciprocal_of_exp"> (1_c / exp(a), exp(-a))); }),

  lazy_rules<products, one_of<sigmoid_op, cosh_op>>([](auto a, auto b) { return stabilizing_pairs(
    rule<"exp_ratio">         (exp(a) * sigmoid(b),     sigmoid(a)).when(holds<are_opposite>(a, b)),
    rule<"expm1_ratio">       (expm1(a) * sigmoid(b),   tanh(0.5_c * a)).when(holds<are_opposite>(a, b)),
    rule<"odds">              (sigmoid(a) / sigmoid(b), exp(a)).when(holds<are_opposite>(a, b)),
    rule<"tanh">              (sinh(a) / cosh(a),       tanh(a)),
    rule<"exp_over_cosh">     (exp(a) / cosh(a),        2_c * sigmoid(2_c * a)),
    rule<"falling_over_cosh"> (exp(b) / cosh(a),        2_c * sigmoid(2_c * b)).when(holds<are_opposite>(a, b))); }),

  lazy_rules<sums, one_of<sigmoid_op, tanh_op, softplus_op, logaddexp_op>>([](auto a, auto b) { return stabilizing_pairs(
    rule<"one_minus_sigmoid">  (1_c - sigmoid(a),    sigmoid(-a)),
    rule<"sigmoid_minus_half"> (sigmoid(a) - 0.5_c,  0.5_c * tanh(0.5_c * a)),
    rule<"sigmoid_gap">        (sigmoid(a) - sigmoid(b), tanh(0.5_c * a)).when(holds<are_opposite>(a, b)),
    rule<"one_plus_tanh">      (1_c + tanh(a),       2_c * sigmoid(2_c * a)),
    rule<"one_minus_tanh">     (1_c - tanh(a),       2_c * sigmoid(-(2_c * a))),
    rule<"softplus_excess">    (softplus(a) - a,     softplus(-a)),
    rule<"logit">              (softplus(a) - softplus(b), a).when(holds<are_opposite>(a, b)),
    rule<"logaddexp_excess">   (logaddexp(a, b) - a, softplus(exact_sum(b, -a)))); }),

  lazy_rules<one_of<exp_op, expm1_op>, one_of<softplus_op>>([](auto a) { return stabilizing_rules(
    rule<"exp_of_softplus">   (exp(softplus(a)),   1_c + exp(a)),
    rule<"expm1_of_softplus"> (expm1(softplus(a)), exp(a))); }));

/// A rule for a power minus 1, which applies where the logarithm of the power is small.
template <label Name>
constexpr auto near_one(auto power, auto logarithm) {
  return rule_where<Name>(power - 1_c, abs(logarithm) < 0.5_c, expm1(logarithm));
}

/// Whether a power will become a chain of products, and no rule could make the logarithm of its
/// base more accurate than the base is.
constexpr bool is_plain_power(const term& base, const term& exponent) {
  return is_chained_exponent(exponent) && !has_factor(base, [](const term& each) {
           return is_sum(each) || (each.arity != 0 && each.op->lengthy && !applies<norm_op>(each));
         });
}

/// A product or a quotient of two powers of `a`, as one power where it is out of range.
template <label Name>
constexpr auto one_power(auto written, auto a, auto exponent) {
  return rule<Name>(written, rarely_better(written, (0_c < a) & ~is_normal(strictly(written)), pow(a, exponent)));
}

inline constexpr auto careful_exponentials = library(
  lazy_rules<products, one_of<exp_op>, may_join_exp>([](auto a, auto b) { return stabilizing_pairs(
    rule<"product_of_exps">  (exp(a) * exp(b), exp(exact_sum(a, b))).when(holds<are_worth_joining>(a, b)),
    rule<"quotient_of_exps"> (exp(a) / exp(b), exp(exact_sum(a, -b))),
    rule_if_lost<"shifted_exp_ratio">(exp(a) * sigmoid(b), where(b < 0_c, min(strictly(exp(a) * sigmoid(b)), sigmoid(b)), 1_c), strictly(exp(gap(a, -b)) * sigmoid(-b))).when(holds<oppose>(a, b)),
    rule_where<"expm1_times_inverse">(expm1(a) * exp(b), 1_c < a, -expm1(b)).when(holds<are_opposite>(a, b)),
    rule_where<"exp_over_expm1">(exp(a) / expm1(a), 1_c < a, -(1_c / expm1(-a)))); }),

  lazy_rules<one_of<div_op>, one_of<expm1_op, sinh_op>>([](auto a) { return stabilizing_pairs(
    rule<"coth">                 (cosh(a) / sinh(a),         1_c / tanh(a)),
    rule<"half_coth">            ((1_c + exp(a)) / expm1(a), 1_c / tanh(0.5_c * a)),
    rule_where<"expm1_over_exp"> (expm1(a) / exp(a),         1_c < a, -expm1(-a))); }),

  lazy_rules<sums, one_of<exp2_op, pow_op, pow1p_op>>([](auto a, auto b) { return stabilizing_pairs(
    near_one<"exp2_minus_one">     (exp2(a),                   ln2 * a),
    near_one<"compound_minus_one"> (apply_op<pow1p_op>(a, b),  b * log1p(a)),
    near_one<"power_minus_one">    (pow(a, b),                 b * log(a)).when(!holds<is_plain_power>(a, b))); }),

  lazy_rules<products, one_of<pow_op>>([](auto a, auto b, auto c) { return stabilizing_pairs(
    one_power<"product_of_powers">  (pow(a, b) * pow(a, c), a, b + c).when(!is_constant(b) || !is_constant(c)),
    one_power<"quotient_of_powers"> (pow(a, b) / pow(a, c), a, b - c).when(!is_constant(b) || !is_constant(c))); }),
  lazy_rules<sums, one_of<cosh_op>>([](auto a) { return stabilizing_pairs(
    rule<"cosh_minus_one"> (cosh(a) - 1_c, 2_c * square(sinh(0.5_c * a)))); }));

/// This runs in the second phase, since the rules for logarithms need to see the difference first.
inline constexpr auto late_exponentials = library(
  lazy_rules<one_of<sub_op>, one_of<exp_op>>([](auto a, auto b) { return stabilizing_pairs(
    rule_where<"difference_of_exps">(exp(a) - exp(b), abs(gap(a, b)) < 1_c, exp(b) * expm1(gap(a, b))).when(holds<differ>(a, b))); }));

// clang-format on

} // namespace sinter::detail::rules
