// The rules that keep the default's promise where another rule alone could not: they compare a
// rewritten value with the written one, and correct the rounding of a merged exponent.
#pragma once

#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

constexpr auto recover(auto rewritten, auto written) {
  return apply_op<recover_op>(rewritten, written);
}
constexpr auto regrouped(auto rewritten, auto written) {
  return apply_op<regrouped_op>(rewritten, written);
}
constexpr auto largest_term(auto x) { return apply_op<largest_term_op>(x); }
constexpr auto rounding_error(auto x) { return apply_op<rounding_error_op>(x); }

/// Whether a rewritten divisor can replace the written one, provided that a zero gets the right
/// sign.
constexpr bool differs_only_at_zero(const term& rewritten, const term& written) {
  return rewritten.has_true_sign && !written.may_be_negative_zero;
}

// These tests also accept strict ops.

constexpr bool is_negation(const term& x) { return class_of(x) == op_class::negation; }
constexpr const term& without_minus(const term& x) { return is_negation(x) ? *x.operands[0] : x; }

constexpr bool is_written_sum(const term& x) {
  const op_class is = class_of(without_minus(applies<with_slope_op>(x) ? *x.operands[0] : x));
  return is == op_class::sum || is == op_class::difference;
}

/// Whether x differs from the written form only by folded constants and moved signs.
constexpr bool is_only_folded(const term& x, const term& written, int depth) {
  if (x.id == written.id || constant_term(x)) {
    return x.id == written.id || !written.varying;
  }
  if (depth == 0 || x.arity == 0 || written.arity == 0) {
    return false;
  }
  if (is_negation(x) || is_negation(written)) {
    return is_only_folded(without_minus(x), without_minus(written), depth - 1);
  }
  const auto agree = [&](std::size_t slot, std::size_t other) {
    return is_only_folded(*x.operands[slot], *written.operands[other], depth - 1);
  };
  return (x.op->name == written.op->name || (is_written_sum(x) && is_written_sum(written))) &&
         (x.arity == 1
              ? agree(0, 0)
              : x.arity == 2 && ((agree(0, 0) && agree(1, 1)) || (agree(0, 1) && agree(1, 0))));
}

/// Whether rewriting only folded constants. The written form is then better, since two calls of a
/// function on equal operands round alike, and a folded one may not.
constexpr bool gains_nothing(const term& x, const term& written) {
  return is_only_folded(x, written, 6);
}

/// Whether a regrouped sum could lose digits that the written one kept. It cannot if nothing
/// cancels.
constexpr bool is_risky_sum(const term& x, const term& written) {
  return is_written_sum(written) && is_sum(x) &&
         (can_cancel(x) || can_cancel(*x.operands[0]) || can_cancel(*x.operands[1]));
}

/// Whether a regrouped sum has a difference from rules/changes.hpp, whose derivatives are better
/// than the written ones, and does not use those yet.
constexpr bool has_better_slopes(const term& x, const term& written) {
  bool has_one = false;
  for (const addend& each : addends(x, false)) {
    has_one = has_one || applies<better_op>(*each.node);
  }
  return has_one && is_risky_sum(x, written) && !applies<with_slope_op>(written);
}

/// Whether a partial product could overflow or underflow. It is safe if all factors but one are
/// small.
constexpr bool is_risky_product(const term& x, const term& written) {
  int large = 0;
  for (const addend& each : addends(x, true)) {
    const bool is_small = bounds{-16, 16}.contains(each.node->range);
    large += is_small && (!each.is_inverse || constant_term(*each.node)) ? 0 : 1;
  }
  return !is_written_sum(written) && (large > 1 || applies<with_slope_op>(x));
}

constexpr bool has_exact_sum(const term& x) { return applies<exact_sum_op>(without_minus(x)); }

/// Whether all the functions among its factors are bounded, as sigmoid is. Their derivatives are
/// more accurate than those of the forms that they replace.
constexpr bool has_bounded_functions(const term& x) {
  return !has_factor(x, [](const term& each) {
    return each.arity != 0 && (each.op->lengthy || class_of(each) >= op_class::choice) &&
           !bounds{-16, 16}.contains(each.range);
  });
}

/// Whether the op is finite at the end of its domain, where its derivative is not.
constexpr bool is_steep_at_edge(const term& x) {
  return x.arity != 0 && !x.op->behaves.has_pole && class_of(x) != op_class::quotient;
}

constexpr auto zero_like(auto rewritten, auto written) {
  return where(rewritten == 0_c, written, rewritten);
}

/// The rewritten value, unless it is 0 or not finite, or the written one has the other sign.
constexpr auto signed_like(auto rewritten, auto written) {
  const auto agrees =
      where(rewritten < 0_c, ~(0_c < written), (0_c < rewritten) & ~(written < 0_c));
  return where(agrees & isfinite(rewritten), rewritten, written);
}

/// The rounding error of a + b, by Knuth's two-sum.
constexpr auto lost_in_sum(auto a, auto b) {
  const auto sum = strictly(a + b);
  const auto part = strictly(sum - a);
  return strictly(strictly(a - strictly(sum - part)) + strictly(b - part));
}

/// Corrects f(x) to f(x + error), where f is exp times a slowly varying factor. A larger error is
/// ignored, since x is then far beyond the range of exp.
constexpr auto corrected(auto value, auto error, auto applies) {
  return strictly(value *
                  (1_c + stop_gradient(where(applies & (abs(error) < 0x1p-10_c), error, 0_c))));
}

// clang-format off
/// The walk that has this rule keeps track of drift; see rewrite/drift.hpp.
using recovery = pattern_rule<"recover", pattern<recover_op, variable<0>, variable<1>>,
                              decltype(rarely(~isfinite(variable<0>{}), variable<1>{}, variable<0>{})),
                              decltype(is_real(variable<0>{}) && is_real(variable<1>{})), own_rule, recovering>;

inline constexpr auto recoveries = library(
  lazy_rules<one_of<recover_op>>([](auto a, auto b, auto c, auto d) { return tidying(
    rule<"recover_constants">       (recover(a, b), b).when(holds<gains_nothing>(a, b)),
    rule<"recover_parameter">       (recover(a / b, strictly(a / d)),    a / signed_like(b, d)).when(is_parameter(d) && !is_parameter(a)),
    rule<"recover_negated_parameter">(recover(-(a / b), strictly(a / d)), a / signed_like(-b, d)).when(is_parameter(d) && !is_parameter(a)),
    rule<"recover_divisor">         (recover(a / b, strictly(a / d)),    a / (b + 0_c)).when(holds<differs_only_at_zero>(b, d)),
    rule<"recover_negated_divisor"> (recover(-(a / b), strictly(a / d)), strictly(a / strictly(0_c - b))).when(holds<differs_only_at_zero>(b, d)),
    rule<"recover_angle">           (recover(atan2(a, b), strictly(atan2(c, d))),       strictly(atan2(zero_like(a, c), zero_like(b, d)))),
    rule<"recover_sign">            (recover(copysign(a, b), strictly(copysign(c, d))), strictly(copysign(a, zero_like(b, d)))),
    rule<"recover_root">            (recover(a, b), rarely(~is_normal(a), where(isfinite(a) & ((a != 0_c) | isinf(b)), a, b), a)).when(holds<is_steep_at_edge>(b))); }),
  recovery{},

  // A product stays as written, unless that is out of range and the other form is not.
  lazy_rules<one_of<regrouped_op>>([](auto a, auto b, auto c) {
    const auto product = rarely(~is_normal(b), where(is_normal(a) | (isfinite(a) & ~isfinite(b)), a, b), b);
    return tidying(
    rule<"regrouped_twice">    (regrouped(regrouped(a, b), c), regrouped(a, c)),
    rule<"regrouped_negation"> (regrouped(-a, b), -regrouped(a, -b)),
    rule<"regrouped_fraction"> (regrouped(a, b),  with_slope_of(product, a)).when(holds<is_risky_product>(a, b) && holds<has_bounded_functions>(a)),
    rule<"regrouped_product">  (regrouped(a, b),  with_slope_of(product, b)).when(holds<is_risky_product>(a, b)),
    rule<"regrouped_safely">   (regrouped(a, b),  a).when(!holds<is_risky_sum>(a, b))); }),
  lazy_rules<one_of<log_op>, one_of<regrouped_op>>([](auto a, auto b) {
    const auto excess = regrouped(gap(a, 1_c), strictly(b - 1_c));
    return stabilizing_rules(
    rule_where<"log_of_regrouped">(log(regrouped(a, b)), abs(gap(a, 1_c)) < 0.5_c, log1p(excess)).when(holds<has_unit>(a))); }));

/// This runs before differentiation.
inline constexpr auto early_safeguards = library(
  lazy_rules<one_of<regrouped_op>>([](auto a, auto b) { return tidying(
    rule<"regrouped_change"> (regrouped(a, b), regrouped(a, with_slope_of(b, a))).when(holds<has_better_slopes>(a, b))); }));

/// These run after it.
inline constexpr auto late_safeguards = library(
  // A regrouped sum is used only where it differs from the written one by more than its own
  // rounding error.
  lazy_rules<one_of<regrouped_op>>([](auto a, auto b) {
    const auto agree = largest_term(a) + 0.125_c * abs(strictly(a - b)) == largest_term(a);
    return tidying(
    rule<"regrouped_sum"> (regrouped(a, b), where(agree | ~isfinite(a), b, a))); }),
  lazy_rules<one_of<largest_term_op>, sums>([](auto a, auto b) { return tidying(
    rule<"largest_in_sum">        (largest_term(a + b), max(largest_term(a), largest_term(b))),
    rule<"largest_in_difference"> (largest_term(a - b), max(largest_term(a), largest_term(b)))); }),

  lazy_rules<one_of<exact_sum_op>, one_of<neg_op>>([](auto a) { return tidying(
    rule<"sum_of_opposites"> (exact_sum(a, -a), a - a)); }),
  lazy_rules<one_of<exp_op, sigmoid_op, softplus_op>, one_of<exact_sum_op, neg_op>, on_operand<has_exact_sum>>([](auto a) {
    const auto has_one = holds<has_exact_sum>(a);
    return stabilizing_rules(
    rule<"exp_of_exact_sum">      (exp(a),      corrected(strictly(exp(a)), rounding_error(a), yes)).when(has_one),
    rule<"sigmoid_of_exact_sum">  (sigmoid(a),  corrected(strictly(sigmoid(a)), rounding_error(a), a < 0_c)).when(has_one),
    rule<"softplus_of_exact_sum"> (softplus(a), corrected(strictly(softplus(a)), rounding_error(a), a < 0_c)).when(has_one)); }),
  lazy_rules<one_of<rounding_error_op>>([](auto a, auto b) { return tidying(
    rule<"error_of_exact_sum"> (rounding_error(exact_sum(a, b)), lost_in_sum(a, b) + (rounding_error(a) + rounding_error(b))),
    rule<"error_of_negation">  (rounding_error(-a),              -rounding_error(a)).when(holds<has_exact_sum>(a)),
    rule<"error_of_other">     (rounding_error(a),               -0.0_c)); }));

/// These also run after differentiation, and drop what only the derivatives needed.
inline constexpr auto annotations = library(
  lazy_rules<one_of<with_slope_op, with_limit_op, root_of_op>>([](auto a, auto b) { return tidying(
    rule<"drop_twin">    (with_slope_of(a, b),        a),
    rule<"drop_limit">   (apply_op<with_limit_op>(a, b), a),
    rule<"drop_squares"> (apply_op<root_of_op>(a, b), a)); }));

/// `fast` does without the correction.
inline constexpr auto rounded_sums = library(
  lazy_rules<one_of<exact_sum_op>>([](auto a, auto b) { return tidying(
    rule<"round_exact_sum"> (exact_sum(a, b), a + b)); }));
// clang-format on

} // namespace sinter::detail::rules
