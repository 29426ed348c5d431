// Stabilizing rules for differences whose sides are not alike, such as a root and a part of its
// operand, and for differences of squares. All cost time, so `fast` has none.
#pragma once

#include <sinter/rules/prelude.hpp>

#include <type_traits>

namespace sinter::detail::rules {

constexpr bool is_power_of_four(wide x) { return is_perfect_square(x) && x.is_power_of_two(); }

/// Whether x is a quotient, and y is its dividend or a constant that x may come near.
constexpr bool may_cancel_quotient(const term& x, const term& y) {
  if (!applies<div_op>(x)) {
    return false;
  }
  const term& dividend = *x.operands[0];
  const term& divisor = *x.operands[1];
  return (y.id == dividend.id && comes_near_one(divisor)) ||
         (constant_term(y) && overlap(dividend, divisor));
}

/// Whether each is a constant or a square, perhaps with a further factor.
constexpr bool are_square_like(const term& x, const term& y) {
  const auto is_like = [](const term& z) {
    return constant_term(z) || is_square(z) ||
           (applies<mul_op>(z) && in_either_order<repeats_factor>(z));
  };
  return is_like(x) && is_like(y);
}

// clang-format off

template <class Hypot>
inline constexpr auto sides =
  lazy_rules<sums, one_of<Hypot>>([](auto a, auto b, auto c) {
    const auto h = [](auto x, auto y) { return apply_op<Hypot>(x, y); };
    return stabilizing_pairs(
    rule_where_it_cancels<"hypot_minus_side">     (h(a, b) - a,           b * (b / strictly(h(a, b) + a))),
    rule_where_it_cancels<"hypot_plus_side">      (h(a, b) + a,           b * (b / strictly(h(a, b) - a))).when(!is_constant(a)),
    rule_where_it_cancels<"hypot_minus_abs">      (h(a, b) - abs(a),      b * (b / (h(a, b) + abs(a)))),
    rule_where_it_cancels<"difference_of_hypots"> (h(a, b) - h(a, c), (b - c) * ((b + c) / (h(a, b) + h(a, c)))),
    rule_where_it_cancels<"hypot_minus_root">     (h(a, b) - sqrt(c),     (b * b - gap(c, a * a)) / (h(a, b) + sqrt(c))).when(holds<has_square_of>(c, a))); });

/// For sqrt(x) and for pow(x, 0.5), which differ at -0 and -inf.
template <class Op>
constexpr auto root(auto x) {
  if constexpr (std::is_same_v<Op, pow_op>) {
    return pow(x, 0.5_c);
  } else {
    return sqrt(x);
  }
}

template <class Op>
inline constexpr auto square_roots =
  lazy_rules<sums, one_of<Op>>([](auto a, auto b) { return stabilizing_pairs(
    rule_where_it_cancels<"root_minus_its_part"> (root<Op>(a) - b,           gap(a, b * b) / strictly(sqrt(a) + b)).when(holds<has_square_of>(a, b) && !is_constant(b)),
    rule_where_it_cancels<"root_minus_abs">      (root<Op>(a) - abs(b),      gap(a, b * b) / strictly(sqrt(a) + abs(b))).when(holds<has_square_of>(a, b)),
    rule_where_it_cancels<"root_plus_its_part">  (root<Op>(a) + b,           gap(a, b * b) / strictly(sqrt(a) - b)).when(holds<has_square_of>(a, b) && !is_constant(b))); });

inline constexpr auto root_differences = library(
  lazy_rules<one_of<gap_op>, products>([](auto a, auto b, auto c) { return stabilizing_rules(
    rule<"common_factor">  (gap(c * a, c * b), c * gap(a, b)).when(holds<overlap>(a, b)),
    rule<"common_divisor"> (gap(a / c, b / c), gap(a, b) / c).when(holds<overlap>(a, b))); }),

  square_roots<sqrt_op>, square_roots<pow_op>,
  sides<hypot_op>, sides<norm_op>,

  // These match what the rules above make of sqrt(a * a + 1) + a and similar forms.
  lazy_rules<one_of<log_op>, one_of<where_op>>([](auto a) {
    const auto norm = hypot(a, 1_c);
    const auto branch = sqrt(a * a - 1_c);
    return stabilizing_rules(
    rule<"asinh">         (log(unless_it_cancels(norm + a, 1_c / strictly(norm - a))), asinh(a)),
    rule<"negated_asinh"> (log(unless_it_cancels(norm - a, 1_c / strictly(norm + a))), -asinh(a)),
    rule<"acosh">         (log(unless_it_cancels(branch + a, -(1_c / strictly(branch - a)))), acosh(a))); }));

inline constexpr auto quotient_differences = library(
  lazy_rules<sums, one_of<div_op>, in_either_order<may_cancel_quotient>>([](auto a, auto b, auto c) { return stabilizing_pairs(
    rule_where_it_cancels<"reciprocal_minus_one">           (c / a - c,                 c * ((1_c - a) / a)).when(holds<comes_near_one>(a)),
    rule_where_it_cancels<"ratio_minus_one">                (a / b - 1_c,               gap(a, b) / b).when(holds<overlap>(a, b))); }));

/// The factored form of x * x - y * y. Adding 0 is free in an FMA, and keeps a zero result
/// positive, as it is in the written form: 1 / sqrt(1 - v * v) is +inf at 1 and at -1.
constexpr auto factored(auto x, auto y) { return gap(x, y) * (x + y) + 0_c; }

/// These run in the second phase, since the rules for functions of such a difference need to see it
/// unfactored. Each is given in both orders, since regrouping would change the sign of a zero.
inline constexpr auto factoring = library(
  lazy_rules<one_of<sub_op>, one_of<mul_op>, on_operands<are_square_like>>([](auto a, auto b) {
    const auto scaled = sqrt(k) * a;
    const auto scales = satisfies<is_power_of_four>(k);
    return stabilizing_pairs(
    rule<"difference_of_squares">        (a * a - b * b,         factored(a, b)),
    rule<"square_minus_constant">        (a * a - k,             factored(a, sqrt(k))).when(satisfies<is_perfect_square>(k)),
    rule<"constant_minus_square">        (k - a * a,             factored(sqrt(k), a)).when(satisfies<is_perfect_square>(k)),
    rule<"scaled_squares">               (k * a * a - k * b * b, k * gap(a, b) * (a + b) + 0_c).when(satisfies<is_weight>(k)),
    rule<"weighted_square">              (k * (a * a) - b * b,   factored(scaled, b)).when(scales),
    rule<"minus_weighted_square">        (b * b - k * (a * a),   factored(b, scaled)).when(scales),
    rule<"scaled_square">                (k * a * a - b * b,     factored(scaled, b)).when(scales),
    rule<"minus_scaled_square">          (b * b - k * a * a,     factored(b, scaled)).when(scales),
    rule<"scaled_square_minus_constant"> (k * a * a - j,         factored(scaled, sqrt(j))).when(scales && satisfies<is_perfect_square>(j)),
    rule<"constant_minus_scaled_square"> (j - k * a * a,         factored(sqrt(j), scaled)).when(scales && satisfies<is_perfect_square>(j))); }));

// clang-format on

} // namespace sinter::detail::rules
