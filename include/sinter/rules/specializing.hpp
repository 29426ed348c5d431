// Rules that save time at little cost in accuracy. They run after differentiation, which does
// better with a power than with a chain of products.
#pragma once

#include <sinter/rules/norms.hpp>

namespace sinter::detail::rules {

template <int Limit>
constexpr bool small_even(wide n) {
  return n <= Limit && is_even(n);
}

template <int Limit>
constexpr bool small_odd(wide n) {
  return n >= 3 && n <= Limit && n.is_odd();
}

template <int Limit>
constexpr bool small_negative(wide n) {
  return n <= -1 && n >= -Limit && n.is_integer();
}

/// A quotient, or the strict product that a rule has put in the place of one.
constexpr bool stands_for_quotient(const term& x) {
  return class_of(x) == op_class::quotient || applies<strict_op<mul_op>>(x);
}

/// Whether a product may round back to the number that was divided, as (x / y) * y often does.
constexpr bool may_undo(const term& x, const term& y) {
  return stands_for_quotient(x) || stands_for_quotient(y) ||
         (applies<sqrt_op>(x) && applies<sqrt_op>(y));
}

// clang-format off

/// This one comes first, so that x * x and pow(x, 2) are one term to every other rule.
inline constexpr auto squares = library(
  lazy_rules<one_of<pow_op>, one_of<constant_head>>([](auto a) { return family<"powers", numbers, keeps_bits>(
    rule<"square">(pow(a, 2_c), square(a))); }));

/// These follow `powers`, and handle the negative exponents that those rules leave.
inline constexpr auto inverse_powers = library(
  lazy_rules<one_of<pow_op>, one_of<constant_head>>([](auto a) { return family<"powers">(
    rule<"inverse_power">(pow(a, k), rarely(~is_normal(pow(a, -k)), strictly(pow(a, k)), 1_c / pow(a, -k))).when(satisfies<small_negative<largest_chained_power>>(k))); }));

/// Turns powers into chains of products, for exponents from `-NegativeLimit` to `Limit`. Each unit
/// of a negative exponent rounds twice.
template <int Limit, int NegativeLimit>
inline constexpr auto powers = library(
  // These are not exact, since the written forms turn an infinity into NaN.
  lazy_rules<one_of<mul_op, pow_op>, one_of<constant_head>>([](auto a) { return family<"powers", complexes>(
    rule<"times_complex_one"> (1_c * a,     a),
    rule<"complex_power_one"> (pow(a, 1_c), a)); }),

  lazy_rules<one_of<pow_op>, one_of<constant_head>>([](auto a) { return family<"powers", numbers>(
    rule<"even_power">     (pow(a, k), square(pow(a, floor_div(k, 2_c)))).when(satisfies<small_even<Limit>>(k) && !is_complex(k)),
    rule<"odd_power">      (pow(a, k), pow(a, k - 1_c) * a).when(satisfies<small_odd<Limit>>(k) && !is_complex(k)),
    // Not 1 / pow(a, -k), which is 0 where the power is subnormal.
    rule<"negative_power"> (pow(a, k), pow(1_c / a, -k)).when(satisfies<small_negative<NegativeLimit>>(k) && is_real(k)),
    // pow is +0 at -0 and +inf at -inf; sqrt is neither.
    rule<"half_power">     (pow(a, 0.5_c), where(a == -infinity, infinity, abs(sqrt(a)))).when(is_real(a))); }),
  lazy_rules<one_of<pow_log_op>>([](auto a, auto b) { return family<"powers", numbers, keeps_bits>(
    rule<"power_times_log">(apply_op<pow_log_op>(a, b), pow_log_op::lower(a, b))); }));

/// Fuses products into sums. A product that has another use is left alone, as it would be computed
/// twice, and so is a product of parameters, which is outside the loop. Rounding only some of the
/// products in a sum leaves a residue, perhaps negative, where they cancelled. So a difference of
/// products is not fused, and with `Careful`, neither is a sum that reaches an edge or a
/// discontinuity.
template <bool Careful>
inline constexpr auto contraction = library(
  lazy_rules<sums, one_of<mul_op>>([](auto a, auto b, auto c) {
    const auto is_safe = mp_if_c<Careful, decltype(!reaches_edge && !reaches_discontinuity && !holds<may_undo>(a, b)), always>{};
    const auto pays = (!is_parameter(a) || !is_parameter(b) || is_parameter(c)) && is_safe;
    return family<"fma", reals, used_once>(
    rule<"muladd">    (a * b + c, apply_op<muladd_op>(a, b, c)).when(pays),
    rule<"mulsub">    (a * b - c, apply_op<mulsub_op>(a, b, c)).when(pays && !is_op<mul_op>(c)),
    rule<"negmuladd"> (c - a * b, apply_op<negmuladd_op>(a, b, c)).when(pays && !is_op<mul_op>(c))); }));
// clang-format on

} // namespace sinter::detail::rules
