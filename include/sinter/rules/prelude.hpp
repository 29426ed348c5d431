// Helpers for writing tables of rules. rewrite/lazy_rules.hpp says why the tables are lambdas.
#pragma once

#include <sinter/rewrite/lazy_rules.hpp>
#include <sinter/rewrite/rule.hpp>
#include <sinter/rules/shapes.hpp>

namespace sinter::detail::rules {

using patterns::j;
using patterns::k;

// A table holds for reals, or for one of these sets of kinds.
inline constexpr unsigned ordered_numbers = integers | reals;
inline constexpr unsigned numbers = ordered_numbers | complexes;
inline constexpr unsigned anything = numbers | booleans;

using sums = one_of<add_op, sub_op>;
using products = one_of<mul_op, div_op>;

inline constexpr truth<true> yes{};
inline constexpr truth<false> no{};

/// A chain of products rounds once for each unit of the exponent. Up to here, it is about as
/// accurate as `stable` has to be.
inline constexpr int largest_chained_power = 12;

/// Whether a power with this exponent will become a chain of products.
constexpr bool is_chained_exponent(const term& x) {
  return constant_term(x) && x.value().is_integer() && abs(x.value()) <= largest_chained_power;
}

constexpr bool negative(wide x) { return x < 0; }
constexpr bool are_reciprocal(wide x, wide y) { return x * y == 1; }

/// A guard: a change of the last bit cannot decide a comparison, or carry a later op over an edge.
using is_smoothly_used = decltype(!reaches_discontinuity && !reaches_edge);

/// Stabilizing rules on one function.
constexpr auto stabilizing_rules(auto... rules) { return family<"stabilizing">(rules...); }

/// Stabilizing rules for two terms or two factors, wherever they stand in a sum or a product, in
/// either sign and under a common factor. See rules/regroup.hpp.
constexpr auto stabilizing_pairs(auto... rules) {
  return family<"stabilizing", reals, paired>(rules...);
}

/// For use in a replacement: makes the outermost op of a form strict, so that no rule matches it
/// again.
template <class Op, class... Ps>
constexpr pattern<strict_op<Op>, Ps...> strictly(pattern<Op, Ps...> /*form*/) {
  return {};
}

/// x - y, without the terms that they have in common.
constexpr auto gap(auto x, auto y) { return apply_op<gap_op>(x, y); }

/// A constant term may cancel in a sum, but not in its derivative. So the derivative of a sum is
/// taken from the written form.
template <class Op, class... Ps>
constexpr auto with_good_slope(pattern<Op, Ps...> written, auto rewritten) {
  if constexpr (mp_contains<sums, Op>::value &&
                (std::is_same_v<head_of<Ps>, constant_head> || ...)) {
    return with_slope_of(rewritten, strictly(written));
  } else {
    return rewritten;
  }
}

/// A rule that uses the better form only where a condition holds, and that form is finite and makes
/// a difference. Elsewhere it keeps every bit.
template <label Name>
constexpr auto rule_where(auto written, auto condition, auto better) {
  const auto kept = strictly(written);
  return rule<Name>(
      written,
      with_good_slope(
          written,
          where(condition, where(isfinite(better) & are_apart(better, kept), better, kept), kept)));
}

/// The better form where a rare condition holds and that form is finite, and else the written one.
constexpr auto rarely_better(auto written, auto condition, auto better) {
  return rarely(condition, where(isfinite(better), better, strictly(written)), strictly(written));
}

/// A rule that keeps every bit, unless this part of the written form is out of range.
template <label Name>
constexpr auto rule_if_lost(auto written, auto part, auto better) {
  return rule<Name>(written, rarely_better(written, ~is_normal(part), better));
}

/// Rules that change no bit, and only tidy up the results of other rules.
template <unsigned Kinds = reals>
constexpr auto tidying(auto... rules) {
  return family<"stabilizing", Kinds, keeps_bits>(rules...);
}

/// abs(x) in its normal form, so that it can appear in a pattern.
constexpr auto size_of(auto x) { return abs(x); }

template <class X>
constexpr auto size_of(pattern<neg_op, X> /*x*/) {
  return abs(X{});
}

/// Whether a sum or difference is less than half its second operand.
template <class Op, class X, class Y>
constexpr auto cancels(pattern<Op, X, Y> written) {
  return 2_c * abs(strictly(written)) < abs(Y{});
}

/// A sum or difference, or its better form where it cancels. A better form that is 0 or NaN has
/// overflowed on its way, or else the written one is as good.
constexpr auto unless_it_cancels(auto written, auto better) {
  return where(cancels(written) & (0_c < size_of(better)), better, strictly(written));
}

template <label Name>
constexpr auto rule_where_it_cancels(auto written, auto better) {
  return rule<Name>(written, with_good_slope(written, unless_it_cancels(written, better)));
}

} // namespace sinter::detail::rules
