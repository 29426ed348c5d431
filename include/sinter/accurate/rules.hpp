// The rules that bring a formula to the primitives of `accurate`. Each is an identity of real
// numbers, so no constant in one is rounded.
#pragma once

#include <sinter/rules/exponential_sums.hpp>
#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

template <class Op>
constexpr bool rounds_when_folded(const term& x, const term& y) {
  wide exact = 0;
  if constexpr (Op::traits.arity == 1) {
    exact = Op::fold(x.value());
  } else {
    exact = Op::fold(x.value(), y.value());
  }
  // A term too small for the 128 bits of the sum would go unnoticed.
  const bool is_absorbed = mp_contains<sums, Op>::value && !x.value().is_zero() &&
                           !y.value().is_zero() &&
                           (abs(exact) == abs(x.value()) || abs(exact) == abs(y.value()));
  return exact.is_finite() && (is_absorbed || exact != exact.rounded(x.type));
}

/// An identity hides a constant from the rule that folds.
template <label Name, class Op>
constexpr auto left_unfolded() {
  return rule<Name>(apply_op<Op>(j, k), apply_op<Op>(identity_of(j), k))
      .when(holds<rounds_when_folded<Op>>(j, k));
}

/// For an op whose derivative has a rounded constant as a factor: the derivative with the exact
/// one.
template <label Name>
constexpr auto with_exact_factor(auto written, auto exact, auto rounded) {
  return rule<Name>(written,
                    with_slope_of(strictly(written), strictly(written) * (exact / rounded)));
}

// clang-format off

/// These come before folding.
inline constexpr auto unrounded_constants = library(
  lazy_rules<one_of<add_op, sub_op, mul_op, div_op, sqrt_op, fma_op>, one_of<constant_head>>([](auto a) { return family<"accurate">(
    left_unfolded<"exact_sum_of_constants", add_op>(),
    left_unfolded<"exact_difference_of_constants", sub_op>(),
    left_unfolded<"exact_product_of_constants", mul_op>(),
    left_unfolded<"exact_quotient_of_constants", div_op>(),
    rule<"exact_root_of_constant"> (sqrt(k),      sqrt(identity_of(k))).when(holds<rounds_when_folded<sqrt_op>>(k, k)),
    rule<"exact_fma_of_constants"> (fma(j, k, a), j * k + a)); }));

/// These come before differentiation. The first only save some elements from being computed again.
/// A 0 is added where the written form has +0, and the other would have -0.
inline constexpr auto exact_forms = library(
  lazy_rules<one_of<log_op>, sums>([](auto a) { return family<"accurate">(
    rule<"log_one_plus">  (log(1_c + a), log1p(0_c + a)),
    rule<"log_one_minus"> (log(1_c - a), log1p(0_c - a))); }),

  lazy_rules<sums, one_of<exp_op, erf_op, tanh_op, cos_op>>([](auto a) { return family<"accurate">(
    rule<"exp_minus_one">  (exp(a) - 1_c,  0_c + expm1(a)),
    rule<"one_minus_exp">  (1_c - exp(a),  0_c - expm1(a)),
    rule<"one_plus_erf">   (1_c + erf(a),  erfc(-a)),
    rule<"one_minus_erf">  (1_c - erf(a),  erfc(a)),
    rule<"one_plus_tanh">  (1_c + tanh(a), 2_c * sigmoid(2_c * a)),
    rule<"one_minus_tanh"> (1_c - tanh(a), 2_c * sigmoid(-(2_c * a))),
    rule<"one_minus_cos">  (1_c - cos(a),  2_c * square(sin(0.5_c * a)))); }),

  lazy_rules<one_of<ndtr_op, log_ndtr_op, log_erfc_op, sinc_op, deg2rad_op, rad2deg_op>>([](auto a) {
    const auto turn = acos(-1.0_c) * a;
    const auto tail = [](auto x) { return 0.5_c * erfc(x * sqrt(0.5_c)); };
    return family<"accurate">(
    rule<"define_ndtr">     (ndtr(a),     tail(-a)),
    rule<"define_log_ndtr"> (log_ndtr(a), where(a < 0_c, log(0.5_c * erfcx(-a * sqrt(0.5_c))) - 0.5_c * a * a, log1p(-tail(a)))),
    rule<"define_log_erfc"> (log_erfc(a), where(a < 0.5_c, log1p(-erf(a)), log(erfcx(a)) - a * a)),
    rule<"define_sinc">     (sinc(a),     where(a == 0_c, sin_ratio(turn), sin(turn) / turn)),
    rule<"define_deg2rad">  (deg2rad(a),  turn / 180_c),
    rule<"define_rad2deg">  (rad2deg(a),  180_c * a / acos(-1.0_c))); }));

/// A total is rounded to a double, so one of exponentials is kept in range as under `stable`.
inline constexpr auto totals_in_range = library(
  lazy_rules<one_of<log_op>, one_of<>, on_operand<has_exponential_sum>>([](auto a) { return family<"accurate">(
    rule<"log_of_exponentials"> (log(a), log(scaled(a))).when(holds<has_exponential_sum>(a) && holds<is_shaped_term>(a))); }),
  lazy_rules<one_of<div_op>, one_of<>, divides_by_exponential_sum>([](auto a, auto b) { return family<"accurate">(
    rule<"softmax"> (a / b, a / scaled(b)).when(holds<has_exponential>(a) && holds<is_exponential_total>(b))); }));

/// These come after the forms above, and before differentiation.
inline constexpr auto exact_slopes = library(
  lazy_rules<one_of<exp2_op, log2_op, log10_op, erf_op, erfc_op, erfinv_op, erfcinv_op, ndtri_op>>([](auto a) {
    const auto peak = 2_c / sqrt(acos(-1.0_c));
    const auto rounded = [=](auto constant) { return constant * ones_like(stop_gradient(a)); };
    return family<"accurate">(
    with_exact_factor<"slope_of_exp2">    (exp2(a),    log(2.0_c),                  rounded(ln2)),
    with_exact_factor<"slope_of_log2">    (log2(a),    1_c / log(2.0_c),            rounded(log2_e)),
    with_exact_factor<"slope_of_log10">   (log10(a),   1_c / log(10.0_c),           rounded(log10_e)),
    with_exact_factor<"slope_of_erf">     (erf(a),     peak,                        rounded(two_over_sqrt_pi{})),
    with_exact_factor<"slope_of_erfc">    (erfc(a),    peak,                        rounded(two_over_sqrt_pi{})),
    with_exact_factor<"slope_of_erfinv">  (erfinv(a),  rounded(two_over_sqrt_pi{}), peak),
    with_exact_factor<"slope_of_erfcinv"> (erfcinv(a), rounded(two_over_sqrt_pi{}), peak),
    with_exact_factor<"slope_of_ndtri">   (ndtri(a),   sqrt(2_c * acos(-1.0_c)),    rounded(sqrt_of_two_pi))); }));

/// These come after differentiation, beside the ops' own lowering.
inline constexpr auto definitions = library(
  lazy_rules<one_of<decay_op, log1p_of_fraction_op, by_sign_op, where_nan_op>>([](auto a, auto b, auto c) { return family<"accurate", reals | booleans>(
    rule<"define_decay">     (apply_op<decay_op>(a),             exp(-abs(a))),
    rule<"define_fraction">  (apply_op<log1p_of_fraction_op>(a), log1p(a)),
    rule<"define_by_sign">   (apply_op<by_sign_op>(c, a, b),     where(c < 0_c, a, b)),
    rule<"define_where_nan"> (apply_op<where_nan_op>(c, a, b),   where(c & (b != b), a, b))); }),

  lazy_rules<one_of<fma_op, muladd_op, mulsub_op, negmuladd_op, floor_div_op, mod_op, fmod_op>>([](auto a, auto b, auto c) {
    const auto is_beyond = isinf(b) & isfinite(a);
    const auto wraps = a * b < 0_c;
    return family<"accurate">(
    rule<"define_fma">       (fma(a, b, c),                    a * b + c),
    rule<"define_muladd">    (apply_op<muladd_op>(a, b, c),    a * b + c),
    rule<"define_mulsub">    (apply_op<mulsub_op>(a, b, c),    a * b - c),
    rule<"define_negmuladd"> (apply_op<negmuladd_op>(a, b, c), c - a * b),
    rule<"define_floor_div"> (floor_div(a, b),                 where(is_beyond & wraps, -1_c, floor(a / b))),
    rule<"define_mod">       (a % b,                           where(is_beyond, where(wraps, b, a), copysign(a - floor(a / b) * b, b))),
    rule<"define_fmod">      (fmod(a, b),                      where(is_beyond, a, copysign(a - trunc(a / b) * b, a)))); }),

  lazy_rules<one_of<log1mexp_op, logaddexp_op, logit_op, lbeta_op, i0_op, i1_op, erfcx_slope_op, polygamma_op, polygamma_rise_op>>([](auto a, auto b, auto c) {
    // The stated error holds neither after an underflow, nor between the poles of an even order.
    const auto holds_for = [=](auto value) { return ((0_c < b) | (a != 2_c * floor(0.5_c * a))) & ((value != 0_c) | isinf(b)); };
    return family<"accurate">(
    rule<"define_log1mexp">  (log1mexp(a),     where(-1_c < a, log(0_c - expm1(a)), log1p(-exp(a)))),
    rule<"define_logaddexp"> (logaddexp(a, b), max(a, b) + log1p(exp(where(isinf(a) & isinf(b), 0_c, -abs(a - b))))),
    rule<"define_logit">     (logit(a),        log(a / (1_c - a))),
    rule<"define_lbeta">     (lbeta(a, b),     lgamma(a) + lgamma(b) - lgamma(a + b)),
    rule<"define_erfcx_slope"> (apply_op<erfcx_slope_op>(a, b), where(a == infinity, 0_c, 2_c * (a * b - 1_c / sqrt(acos(-1.0_c))))),
    rule<"define_i0">        (i0(a),           where(isinf(a), abs(a), i0e(a) * exp(abs(a)))),
    rule<"define_i1">        (i1(a),           where(isinf(a), a, i1e(a) * exp(abs(a)))),
    rule<"define_rise">      (apply_op<polygamma_rise_op>(a, b, c), polygamma(a, b + c) - polygamma(a, b)),
    rule<"define_digamma">   (polygamma(0_c, b), digamma(b)),
    rule<"bounded_polygamma"> (polygamma(a, b), where(holds_for(strictly(polygamma(a, b))), strictly(polygamma(a, b)), not_a_number))); }));

// clang-format on

} // namespace sinter::detail::rules
