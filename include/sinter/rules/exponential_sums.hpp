// Stabilizing rules for the logarithm of a sum of exponentials, and for a quotient by one.
//
// The sum may have any weights and any length, and may run over axes. Where it is a normal number,
// all stays as written. Elsewhere it is computed again, with its greatest exponent subtracted.
#pragma once

#include <sinter/rewrite/builtin.hpp>
#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

constexpr bool has_exponential(const term& x) {
  return x.is_exponential || is_masked_exponential(x);
}

constexpr bool is_shaped_term(const term& x) { return x.shaped; }

constexpr bool is_exponential_sum(const term& x) {
  return x.is_exponential && (is_sum(x) || kind_of(x) != array_kind::none);
}

/// Whether x is a sum of exponentials, times any weights.
constexpr bool has_exponential_sum(const term& x) {
  return x.is_exponential && has_factor(x, is_exponential_sum);
}

/// Whether x is 1 plus other terms whose sum is not negative.
constexpr bool adds_to_one(const term& x) { return has_unit(x) && x.range.low >= 1; }

constexpr bool divides_by_exponential_sum(const term& x) {
  return has_exponential(*x.operands[0]) && is_exponential_sum(*x.operands[1]);
}

constexpr bool is_shift(const term& x) {
  return kind_of(x) == array_kind::reshape || kind_of(x) == array_kind::pin
             ? is_shift(*x.operands[0])
             : applies<exponent_shift_op>(x);
}

constexpr bool subtracts_a_shift(const term& x) {
  const term& sum = *x.operands[1];
  return applies<add_op>(sum) && (is_shift(*sum.operands[0]) || is_shift(*sum.operands[1]));
}

/// A sum or a mean of exponentials over axes, whether or not it keeps those axes.
constexpr bool is_exponential_total(const term& x) {
  return x.is_exponential && kind_of(x) != array_kind::none && kind_of(x) != array_kind::pin;
}

constexpr auto top_exponent(auto x) { return apply_op<top_exponent_op>(x); }
constexpr auto shifted(auto x, auto shift) { return apply_op<shifted_op>(x, shift); }
constexpr auto shift_of(auto sum, auto top) { return apply_op<exponent_shift_op>(sum, top); }

// Rules turn the first of these markers into the second, and then into the third. Each step adds
// one part, so that no part is built twice.
constexpr auto scaled(auto sum) { return apply_op<unscaled_op>(sum); }
constexpr auto scaled(auto sum, auto shift) { return apply_op<half_scaled_op>(sum, shift); }
constexpr auto scaled(auto sum, auto shift, auto rest) {
  return apply_op<scaled_op>(sum, shift, rest);
}

/// Computes rest * exp(shift - other), which is 0 wherever `rest` is.
constexpr auto shifted_further(auto shift, auto rest, auto other) {
  return known_zero(rest == 0_c, strictly(rest * strictly(exp(shift - other))));
}

/// A weighted term after the shift. A weight of 0 gives 0 even if the exponential has overflowed,
/// but a NaN propagates.
constexpr auto weighted(auto weight, auto term, auto shift) {
  return known_zero((weight == 0_c) & (top_exponent(term) < infinity),
                    weight * shifted(term, shift));
}

/// x / sum. Where either is out of range, both are shifted so that the divisor is near 1. If x has
/// only underflowed, it is not made smaller still.
constexpr auto softmax(auto x, auto sum, auto shift, auto rest) {
  const auto wanted = strictly(shift + floor(strictly(log(abs(rest)))));
  const auto whole = where(isfinite(x) & is_normal(sum), min(wanted, 0_c), wanted);
  const auto rescued = strictly(shifted(x, whole) / shifted_further(shift, rest, whole));
  return with_slope_of(rarely_better(x / sum, ~(is_normal(x) & is_normal(sum)), rescued),
                       strictly(shifted(x, shift) / rest));
}

// clang-format off
/// Rules for sums and means over axes. The extra passes that they add are skipped unless a total is
/// out of range.
template <array_kind Kind>
inline constexpr auto scaled_totals =
  lazy_rules<one_of<unscaled_op, half_scaled_op>, one_of<array_op<Kind>>>([](auto a, auto b, auto c) {
    const auto total = apply_array<Kind>(a, b);
    const auto if_lost = [=](auto x) { return pinned(rarely(~is_normal(total), x, 0_c), a); };
    const auto top = apply_array<array_kind::max>(if_lost(top_exponent(a)), b);
    const auto rest = with_slope_of(rarely(~is_normal(total), apply_array<Kind>(if_lost(shifted(a, c)), b), total),
                                    apply_array<Kind>(pinned(shifted(a, c), a), b));
    return family<"stabilizing", anything>(
    rule<"shift_of_total"> (scaled(total),    scaled(total, shift_of(total, top))).when(is_real(a)),
    rule<"rest_of_total">  (scaled(total, c), scaled(total, c, rest)).when(is_real(a) && is_real(c))); });

inline constexpr auto exponential_sums = library(
  lazy_rules<one_of<log_op>, one_of<>, on_operand<has_exponential_sum>>([](auto a) { return stabilizing_rules(
    rule<"log_of_one_and_exponentials"> (log(a), log1p(gap(a, 1_c))).when(holds<has_exponential_sum>(a) && holds<adds_to_one>(a)),
    rule<"log_of_exponentials"> (log(a), log(scaled(a))).when(holds<has_exponential_sum>(a))); }),
  lazy_rules<one_of<div_op>, one_of<>, divides_by_exponential_sum>([](auto a, auto b) { return stabilizing_pairs(
    rule<"softmax"> (a / b, a / scaled(b)).when(holds<has_exponential>(a) && holds<is_exponential_sum>(b))); }));

/// These carry out what the rules above have marked.
inline constexpr auto scaled_sums = library(
  lazy_rules<one_of<log_op, div_op, top_exponent_op, shifted_op>, one_of<scaled_op>>([](auto a, auto b, auto c, auto d) { return stabilizing_rules(
    rule<"log_of_scaled">          (log(scaled(a, b, c)),          b + strictly(log(c))),
    rule<"over_scaled">            (d / scaled(a, b, c),           softmax(d, a, b, c)),
    rule<"top_exponent_of_scaled"> (top_exponent(scaled(a, b, c)), where(c == 0_c, -infinity, b)),
    rule<"shifted_scaled">         (shifted(scaled(a, b, c), d),   shifted_further(b, c, d))); }),
  // These match the logarithm of what the softmax rules above have made.
  lazy_rules<one_of<log_op>, one_of<with_slope_op>>([](auto a, auto b, auto c, auto d, auto e, auto f) {
    const auto quotient = strictly(a / b);
    const auto difference = strictly(log(e) - strictly(log(f)));
    const auto written = log(with_slope_of(rarely(c, d, quotient), strictly(e / f)));
    const auto unless_lost = [=](auto usual) {
      return with_slope_of(rarely(c | ~is_normal(quotient), where(isfinite(difference), difference, usual), usual), difference);
    };
    const auto plain = strictly(log(quotient));
    return family<"stabilizing", reals | booleans>(
    rule<"log_softmax_near_one"> (written, unless_lost(where(abs(strictly(quotient - 1.25_c)) < 0.75_c, log1p(strictly(gap(a, b) / b)), plain))).when(holds<overlap>(a, b)),
    rule<"log_softmax">          (written, unless_lost(plain))); }),
  lazy_rules<one_of<sub_op>, one_of<add_op>, subtracts_a_shift>([](auto a, auto b, auto c) { return stabilizing_rules(
    rule<"minus_log_sum_exp"> (a - (b + c), strictly(strictly(a - b) - c)).when(holds<is_shift>(b))); }),

  scaled_totals<array_kind::sum>, scaled_totals<array_kind::mean>,
  lazy_rules<one_of<unscaled_op, half_scaled_op>>([](auto a, auto b, auto c, auto d, auto e) {
    const auto reshaped = [=](auto x) { return apply_array<array_kind::reshape>(x, b); };
    const auto like_a = [=](auto x) { return reshaped(pinned(x, a)); };
    return family<"stabilizing", anything>(
    rule<"scale_before_reshaping"> (scaled(reshaped(a)),                  scaled(reshaped(a), scaled(a))).when(is_real(a)),
    rule<"reshape_scaled">         (scaled(reshaped(e), scaled(a, c, d)), scaled(reshaped(e), like_a(c), like_a(d))).when(is_real(a) && is_real(e)),
    rule<"shift_of_sum">           (scaled(a),    scaled(a, shift_of(a, top_exponent(a)))).when(is_real(a)),
    rule<"rest_of_sum">            (scaled(a, c), scaled(a, c, with_slope_of(rarely(~is_normal(a), shifted(a, c), a), shifted(a, c)))).when(is_real(a) && is_real(c))); }),

  term_by_term<"top_exponent_of_sum", top_exponent_op, max_op, max_op>{},
  term_by_term<"shifted_sum", shifted_op, strict_op<add_op>, strict_op<sub_op>>{},
  lazy_rules<one_of<top_exponent_op, shifted_op>, one_of<>, on_operand<is_shaped_term>>([](auto a, auto b, auto c) { return family<"stabilizing", anything>(
    rule<"top_exponent_of_total">     (top_exponent(a),            top_exponent(scaled(a))).when(holds<is_exponential_total>(a)),
    rule<"shifted_total">             (shifted(a, c),              shifted(scaled(a), c)).when(holds<is_exponential_total>(a)),
    rule<"top_exponent_of_broadcast"> (top_exponent(pinned(a, b)), top_exponent(a)),
    rule<"shifted_broadcast">         (shifted(pinned(a, b), c),   shifted(a, c))); }),
  lazy_rules<one_of<top_exponent_op, shifted_op>, one_of<where_op>>([](auto a, auto b, auto c, auto d) { return family<"stabilizing", reals | booleans>(
    rule<"top_exponent_of_masked"> (top_exponent(where(c, a, b)), where(c, top_exponent(a), top_exponent(b))),
    rule<"shifted_masked">         (shifted(where(c, a, b), d),   where(c, shifted(a, d), shifted(b, d)))); }),
  lazy_rules<one_of<top_exponent_op>>([](auto a, auto b) { return stabilizing_rules(
    rule<"top_exponent_of_exp">      (top_exponent(exp(a)), a),
    rule<"top_exponent_of_product">  (top_exponent(b * a),  strictly(top_exponent_op::lower(b) + where(b == 0_c, 0_c, top_exponent(a)))).when(holds<has_exponential>(a)),
    rule<"top_exponent_of_quotient"> (top_exponent(a / b),  top_exponent(a)).when(holds<has_exponential>(a)),
    rule<"top_exponent_of_negation"> (top_exponent(-a),     top_exponent(a)),
    rule<"top_exponent_of_other">    (top_exponent(a),      top_exponent_op::lower(a))); }),
  lazy_rules<one_of<shifted_op>>([](auto a, auto b, auto c) { return stabilizing_rules(
    rule<"shifted_exp_of_sum"> (shifted(exp(exact_sum(a, b)), c), exp(exact_sum(exact_sum(a, b), -c))),
    rule<"shifted_exp">        (shifted(exp(a), c), exp(a - c)),
    rule<"shifted_product">    (shifted(b * a, c),  weighted(b, a, c)).when(holds<has_exponential>(a)),
    rule<"shifted_quotient">   (shifted(a / b, c),  strictly(shifted(a, c) / b)).when(holds<has_exponential>(a)),
    rule<"shifted_negation">   (shifted(-a, c),     -shifted(a, c)),
    rule<"shifted_other">      (shifted(a, c),      shifted_op::lower(a, c))); }));
// clang-format on

} // namespace sinter::detail::rules
