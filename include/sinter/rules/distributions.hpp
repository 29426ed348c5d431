// Stabilizing rules for the special functions of probability distributions.
#pragma once

#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

/// Whether x + y - total is this constant, term by term.
template <int Excess>
constexpr bool add_up_to(const term& x, const term& y, const term& total) {
  const addends all[] = {{x, false}, {y, false}, {total, false, the_node, true}};
  const auto count_of = [&](const term& wanted) {
    int count = 0;
    for (const addends& side : all) {
      for (const addend& each : side) {
        const int sign = each.is_inverse ? -1 : 1;
        count += each.node->id == wanted.id ? sign : 0;
      }
    }
    return count;
  };
  for (const addends& side : all) {
    for (const addend& each : side) {
      if (!constant_term(*each.node) && count_of(*each.node) != 0) {
        return false;
      }
    }
  }
  return constant_part(x) + constant_part(y) - constant_part(total) == Excess;
}

/// What rules/changes.hpp has made of x - y.
constexpr auto stabilized(auto x, auto y, auto better, auto is_needed) {
  return apply_op<better_op>(better, strictly(x - y), is_needed);
}

/// Three values of lgamma, of which `large` is about the sum of the other two. Which of those it
/// cancels is known only at run time, and lbeta allows for either.
constexpr auto by_lbeta(auto written, auto large, auto better) {
  return apply_op<better_op>(better, written, 8_c * abs(written) < abs(lgamma(large)));
}

/// log(ndtr(x) - ndtr(y)), from the side on which both are small.
constexpr auto log_between(auto x, auto y) {
  const auto below = [](auto high, auto low) {
    return log_ndtr(high) + log1mexp(log_ndtr(low) - log_ndtr(high));
  };
  return where(0_c < y, below(-y, -x), below(x, y));
}

constexpr auto log_gamma_side(auto a, auto x, auto upper) {
  return apply_op<log_gamma_side_op>(a, x, upper);
}

constexpr bool is_probability(const term& x) {
  return applies<ndtr_op>(x) || applies<gammainc_op>(x) || applies<gammaincc_op>(x);
}

constexpr bool is_normal_interval(const term& x) {
  const term& written = applies<better_op>(x) ? *x.operands[1] : x;
  return written.arity == 2 && applies<ndtr_op>(*written.operands[0]);
}

constexpr bool meets_lgamma(const term& x, const term& y) {
  return applies<better_op>(x) && applies<lgamma_op>(y);
}

// clang-format off

inline constexpr auto distributions = library(
  lazy_rules<sums, one_of<ndtr_op, gammainc_op, gammaincc_op>>([](auto a, auto b) { return stabilizing_pairs(
    rule<"one_minus_ndtr">      (1_c - ndtr(a),         ndtr(-a)),
    rule<"one_minus_gammainc">  (1_c - gammainc(a, b),  gammaincc(a, b)),
    rule<"one_minus_gammaincc"> (1_c - gammaincc(a, b), gammainc(a, b))); }),

  lazy_rules<one_of<log_op>, one_of<ndtr_op, gammainc_op, gammaincc_op>>([](auto a, auto b) { return stabilizing_rules(
    rule<"log_ndtr">      (log(ndtr(a)),         log_ndtr(a)),
    rule<"log_gammainc">  (log(gammainc(a, b)),  log_gamma_side(a, b, 0_c)),
    rule<"log_gammaincc"> (log(gammaincc(a, b)), log_gamma_side(a, b, 1_c))); }),

  lazy_rules<one_of<log1p_op>, one_of<neg_op>, on_operand<on_operand<is_probability>>>([](auto a, auto b) { return stabilizing_rules(
    rule<"log1p_of_neg_ndtr">      (log1p(-ndtr(a)),         log_ndtr(-a)),
    rule<"log1p_of_neg_gammainc">  (log1p(-gammainc(a, b)),  log_gamma_side(a, b, 1_c)),
    rule<"log1p_of_neg_gammaincc"> (log1p(-gammaincc(a, b)), log_gamma_side(a, b, 0_c))); }));

inline constexpr auto careful_distributions = library(
  lazy_rules<one_of<log_op>, one_of<tgamma_op, i0_op>>([](auto a) { return stabilizing_rules(
    rule<"log_of_tgamma"> (log(tgamma(a)), where(0_c < a, lgamma(a), strictly(log(tgamma(a))))),
    rule<"log_of_i0">     (log(i0(a)),     where(abs(a) < 64_c, strictly(log(i0(a))), abs(a) + log(i0e(a))))); }),

  lazy_rules<one_of<log_op>, one_of<sub_op, better_op>, on_operand<is_normal_interval>>([](auto a, auto b, auto c, auto d) { return family<"stabilizing", reals | booleans>(
    rule<"log_of_normal_interval">        (log(ndtr(a) - ndtr(b)),                   log_between(a, b)),
    rule<"log_of_narrow_normal_interval"> (log(stabilized(ndtr(a), ndtr(b), c, d)), log_between(a, b))); }),

  lazy_rules<sums, one_of<better_op>, in_either_order<meets_lgamma>>([](auto a, auto b, auto c, auto d, auto e) {
    const auto pair = stabilized(lgamma(a), lgamma(b), d, e);
    const auto less = strictly(strictly(lgamma(a) - lgamma(b)) - lgamma(c));
    const auto more = strictly(strictly(lgamma(a) - lgamma(b)) + lgamma(c));
    return family<"stabilizing", reals | booleans, paired>(
    rule<"lbeta">                (pair + lgamma(c), by_lbeta(more, b, lbeta(a, c))).when(holds<add_up_to<0>>(a, c, b)),
    rule<"negated_lbeta">        (pair - lgamma(c), by_lbeta(less, a, -lbeta(b, c))).when(holds<add_up_to<0>>(b, c, a)),
    rule<"negated_log_binomial"> (pair + lgamma(c), by_lbeta(more, b, strictly(lbeta(a, c) + log(b)))).when(holds<add_up_to<1>>(a, c, b)),
    rule<"log_binomial">         (pair - lgamma(c), by_lbeta(less, a, -strictly(lbeta(b, c) + log(a)))).when(holds<add_up_to<1>>(b, c, a))); }));

/// This runs in the second phase, since the rule for its logarithm needs to see the difference first.
inline constexpr auto late_distributions = library(
  lazy_rules<one_of<sub_op>, one_of<ndtr_op>>([](auto a, auto b) { return stabilizing_pairs(
    rule_where<"difference_of_ndtrs"> (ndtr(a) - ndtr(b), 1_c < min(a, b), strictly(ndtr(-b) - ndtr(-a)))); }));

// clang-format on

} // namespace sinter::detail::rules
