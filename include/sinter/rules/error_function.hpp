// Stabilizing rules for the error function, and so for the normal distribution.
#pragma once

#include <sinter/rules/prelude.hpp>

#include <cstddef>

namespace sinter::detail::rules {

/// Whether x is a quotient with an exponential, or a product with the exponential that turns erfc
/// into erfcx.
constexpr bool may_scale_erfc(const term& x) {
  const std::size_t slot = applies<exp_op>(*x.operands[0]) ? 0 : 1;
  const term& scale = *x.operands[slot];
  return applies<exp_op>(scale) &&
         (applies<div_op>(x) ||
          is_nearly_square_of(*scale.operands[0], *x.operands[1 - slot]->operands[0]));
}

/// For a quotient of erfc(a) and exp(b), where one has underflowed.
template <label Name>
constexpr auto rule_in_the_tail(auto written, auto a, auto b, auto better) {
  return rule<Name>(written,
                    rarely_better(written, (3_c < a) & ~is_normal(min(exp(b), erfc(a))), better));
}

// clang-format off

inline constexpr auto error_function = library(
  lazy_rules<sums, one_of<erfc_op>>([](auto a) { return stabilizing_pairs(
    rule<"one_minus_erfc"> (1_c - erfc(a), erf(a)),
    rule<"two_minus_erfc"> (2_c - erfc(a), erfc(-a))); }),

  lazy_rules<one_of<log_op, log1p_op>, one_of<erfc_op, erf_op, neg_op>>([](auto a) { return stabilizing_rules(
    rule<"log_erfc">         (log(erfc(a)),   log_erfc(a)),
    rule<"log1p_of_erf">     (log1p(erf(a)),  log_erfc(-a)),
    rule<"log1p_of_neg_erf"> (log1p(-erf(a)), log_erfc(a))); }));

inline constexpr auto careful_error_function = library(
  // erfc takes twice the time of erf.
  lazy_rules<sums, one_of<erf_op>>([](auto a) { return stabilizing_pairs(
    rule<"one_plus_erf">  (1_c + erf(a), erfc(-a)),
    rule<"one_minus_erf"> (1_c - erf(a), erfc(a))); }),

  lazy_rules<one_of<log_op>, one_of<mul_op>>([](auto a) { return stabilizing_rules(
    rule<"normal_log_cdf"> (log(0.5_c * erfc(a)), where(a < 0_c, log1p(-(0.5_c * erfc(-a))), log_erfc(a) - ln2))); }),

  // These are for the tail, where erfc underflows. Rounding the square loses no more accuracy than
  // rounding `a` would.
  lazy_rules<products, one_of<erfc_op>, may_scale_erfc>([](auto a, auto b) { return stabilizing_pairs(
    rule_where<"mills_ratio">   (exp(-b) / erfc(a),    0_c < a, 1_c / erfcx(a)).when(holds<is_nearly_square_of>(b, a)),
    rule_where<"inverse_mills"> (erfc(a) / exp(-b),    0_c < a, erfcx(a)).when(holds<is_nearly_square_of>(b, a)),
    rule<"erfcx">               (exp(b) * erfc(a),     erfcx(a)).when(holds<is_nearly_square_of>(b, a)),
    rule_in_the_tail<"exp_over_erfc"> (exp(b) / erfc(a), a, b, exp(b + a * a) / erfcx(a)),
    rule_in_the_tail<"erfc_over_exp"> (erfc(a) / exp(b), a, b, exp(-b - a * a) * erfcx(a))); }),

  lazy_rules<one_of<sub_op>, one_of<erf_op>>([](auto a, auto b) { return stabilizing_pairs(
    rule_where<"difference_of_erfs"> (erf(a) - erf(b), (1_c < min(a, b)) | (max(a, b) < -1_c), sign(a) * (erfc(abs(b)) - erfc(abs(a))))); }));

// clang-format on

} // namespace sinter::detail::rules
