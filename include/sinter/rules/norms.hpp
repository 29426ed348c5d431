// Stabilizing rules for roots of sums of squares, and for compound growth. All cost time, so `fast`
// has none.
#pragma once

#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

/// Whether an exponent amplifies the rounding error of its base only a little, or its power will
/// become a chain of products.
constexpr bool is_small_exponent(const term& x) {
  return is_chained_exponent(x) || (constant_term(x) && abs(x.value()) <= 4);
}

/// Whether a constant, or the weight of a square, has an exact square root.
constexpr bool is_one_square(const term& x) {
  return is_perfect_square(constant_term(x) ? x.value() : as_square(x).weight);
}

constexpr bool is_narrow_term(const term& x) { return is_narrow(x.type); }

constexpr bool may_be_norm(const term& x) {
  return is_sum_of_squares(x) || has_weighted_squares(x) ||
         (is_product(x) &&
          (is_sum_of_squares(*x.operands[0]) || is_sum_of_squares(*x.operands[1])));
}

constexpr bool is_long_sum_of_squares(const term& x) {
  return (is_sum(x) && is_sum_of_squares(x)) || (x.shaped && has_factor(x, is_total_of_squares));
}

constexpr auto root_of(auto value, auto squares) { return apply_op<root_of_op>(value, squares); }
constexpr auto rescaled(auto x, auto scale) { return apply_op<rescaled_op>(x, scale); }

/// The root of these squares as written, or in the better form where they are out of range.
template <label Name>
constexpr auto norm_if_lost(auto squares, auto better) {
  return rule<Name>(sqrt(squares),
                    root_of(rarely_better(sqrt(squares), ~is_normal(squares), better), squares));
}

/// The root of a sum or a mean of squares over axes. Where that is out of range, a second pass
/// multiplies the elements by `up` or by its reciprocal. There is no derivative at the origin.
template <label Name, array_kind Kind>
constexpr auto norm_over_axes(auto squares, auto to, auto up) {
  const auto total_of = [=](auto x) { return apply_array<Kind>(pinned(x, squares), to); };
  const auto total = apply_array<Kind>(squares, to);
  const auto is_lost = ~is_normal(total);
  const auto scale_by = [=](auto small, auto large) {
    return where(total < 1_c, small + zeros_like(total), large);
  };
  const auto again = total_of(rarely(is_lost, rescaled(squares, scale_by(up, 1_c / up)), 0_c));
  const auto written = strictly(sqrt(total));
  const auto saved = strictly(strictly(sqrt(again)) * scale_by(1_c / up, up));
  const auto value = rarely(is_lost, where(isfinite(again), saved, written), written);

  const auto is_saved = is_lost & isfinite(again);
  const auto scaled =
      with_slope_of(where(is_saved, again, total),
                    total_of(rescaled(squares, where(is_saved, scale_by(up, 1_c / up), 1_c))));
  const auto root = where(scaled == 0_c, 0_c, strictly(sqrt(scaled)));
  const auto twin = strictly(root * where(is_saved, scale_by(1_c / up, up), 1_c));
  return rule<Name>(sqrt(total), root_of(with_slope_of(value, twin), total));
}

// clang-format off
template <array_kind Kind>
inline constexpr auto roots_of_totals =
  lazy_rules<one_of<sqrt_op>, one_of<array_op<Kind>>>([](auto a, auto b) { return family<"stabilizing", anything>(
    norm_over_axes<"float_norm_over_axes", Kind> (a, b, 0x1p86_c).when(is_real(a) && holds<is_weighted_squares>(a) && holds<is_narrow_term>(a)),
    norm_over_axes<"norm_over_axes", Kind>       (a, b, 0x1p600_c).when(is_real(a) && holds<is_weighted_squares>(a))); });

inline constexpr auto norms_over_axes = library(
  roots_of_totals<array_kind::sum>, roots_of_totals<array_kind::mean>,
  lazy_rules<one_of<sqrt_op>, one_of<array_op<array_kind::reshape>>>([](auto a, auto b) {
    const auto squares = apply_array<array_kind::reshape>(a, b);
    return family<"stabilizing", anything>(
    rule<"root_of_reshaped"> (sqrt(squares), root_of(apply_array<array_kind::reshape>(pinned(sqrt(a), a), b), squares)).when(holds<is_total_of_squares>(a))); }),
  lazy_rules<one_of<rescaled_op>>([](auto a, auto b, auto c) { return family<"stabilizing", anything>(
    rule<"rescaled_broadcast">     (rescaled(pinned(a, b), c), rescaled(a, c)),
    rule<"rescaled_square">        (rescaled(a * a, c),        square(a * c)),
    rule<"rescaled_scaled_square"> (rescaled(b * a * a, c),    b * square(a * c)),
    rule<"rescaled_product">       (rescaled(b * a, c),        b * rescaled(a, c)).when(holds<is_weighted_squares>(a)),
    rule<"rescaled_quotient">      (rescaled(a / b, c),        rescaled(a, c) / b),
    rule<"rescaled_sum">           (rescaled(a + b, c),        rescaled(a, c) + rescaled(b, c))); }));

inline constexpr auto norms = library(
  lazy_rules<one_of<sqrt_op>, one_of<add_op, mul_op, div_op, pow_op>, on_operand<may_be_norm>>([](auto a, auto b) {
    const auto is_weighted = (satisfies<positive>(b) && holds<is_sum_of_squares>(a)) || holds<is_total_of_squares>(a);
    return stabilizing_rules(
    rule<"root_of_square">                (sqrt(a * a),     abs(a)),
    rule<"root_of_whole_squares">         (sqrt(k * a * a), abs(sqrt(k) * a)).when(satisfies<is_perfect_square>(k)),
    rule<"root_of_square_times_square">   (sqrt(k * (a * a)), abs(sqrt(k) * a)).when(satisfies<is_perfect_square>(k)),
    rule<"root_of_even_power">            (sqrt(pow(a, k)), pow(abs(a), 0.5_c * k)).when(satisfies<is_even>(k)),
    rule<"hypot">                         (sqrt(a + b),     apply_op<norm_op>(sqrt(a), sqrt(b))).when(holds<is_one_square>(a) && holds<is_one_square>(b)),
    norm_if_lost<"root_of_scaled_square"> (k * a * a,       abs(sqrt(k) * a)).when(satisfies<positive>(k)),
    norm_if_lost<"root_of_weighted">      (b * a,           sqrt(b) * sqrt(a)).when(is_weighted),
    norm_if_lost<"root_of_mean">          (a / b,           sqrt(a) / sqrt(b)).when(is_weighted),
    norm_if_lost<"long_norm">             (a + b,           apply_op<norm_op>(sqrt(a), sqrt(b))).when(holds<is_sum_of_squares>(a) && holds<is_sum_of_squares>(b))); }),
  lazy_rules<one_of<mul_op>, one_of<root_of_op>>([](auto a, auto b) { return stabilizing_pairs(
    rule<"square_of_norm"> (root_of(a, b) * root_of(a, b), where(b < 0_c, not_a_number, b))); }),
  lazy_rules<one_of<norm_op>, one_of<abs_op, constant_head>>([](auto a, auto b) { return stabilizing_rules(
    rule<"norm_of_abs">      (apply_op<norm_op>(abs(a), b), apply_op<norm_op>(a, b)),
    rule<"norm_of_constant"> (apply_op<norm_op>(k, a),      hypot(k, a)).when(satisfies<positive>(k))); }),

  lazy_rules<one_of<pow_op>, one_of<constant_head>, on_operand<is_long_sum_of_squares>>([](auto a) { return stabilizing_rules(
    rule<"half_power_of_squares"> (pow(a, 0.5_c),   sqrt(a)).when(holds<is_long_sum_of_squares>(a)),
    rule<"inverse_half_power">    (pow(a, -0.5_c),  1_c / sqrt(a)).when(holds<is_long_sum_of_squares>(a))); }),
  lazy_rules<one_of<pow_op>, sums>([](auto a, auto b) { return family<"stabilizing", reals, keeps_zeros>(
    rule<"compound_growth">       (pow(1_c + a, b), apply_op<pow1p_op>(a, b)).when(!holds<is_small_exponent>(b)),
    rule<"compound_decay">        (pow(1_c - a, b), apply_op<pow1p_op>(-a, b)).when(!holds<is_small_exponent>(b)),
    rule_where<"compound_of_sum"> (pow(a, b), abs(gap(a, 1_c)) < 0.5_c, apply_op<pow1p_op>(gap(a, 1_c), b)).when(holds<has_unit>(a) && !holds<is_small_exponent>(b))); }),

  lazy_rules<one_of<pow_op>, one_of<div_op>>([](auto a, auto b, auto c) { return stabilizing_rules(
    rule_where<"compound_of_ratio"> (pow(a / b, c), abs(a / b - 1.25_c) < 0.75_c, apply_op<pow1p_op>(gap(a, b) / b, c)).when(holds<overlap>(a, b) && !holds<is_small_exponent>(c))); }));

// clang-format on

} // namespace sinter::detail::rules
