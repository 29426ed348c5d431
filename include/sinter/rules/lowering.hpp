// Rules that only get a graph ready for a kernel. They change no bit, and no report lists them.
#pragma once

#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

constexpr bool has_nonpositive_operand(const term& x) { return x.operands[0]->range.high <= 0; }

// clang-format off

inline constexpr auto for_kernels = library(

  // An operand of known sign needs a test of its range on one side only.
  lazy_rules<one_of<exp_op>, one_of<neg_op, mul_op>, has_nonpositive_operand>([](auto a) { return family<"exact">(
    rule<"exp_of_minus">           (exp(-a),    apply_op<exp_of_minus_op>(a)).when(is_nonnegative(a)),
    rule<"exp_of_negative_factor"> (exp(k * a), apply_op<exp_of_minus_op>(-k * a)).when(satisfies<negative>(k) && is_nonnegative(a))); }),

  lazy_rules<one_of<decay_op>, one_of<neg_op, abs_op>>([](auto a) { return family<"exact">(
    rule<"even_decay">   (apply_op<decay_op>(-a),     apply_op<decay_op>(a)),
    rule<"decay_of_abs"> (apply_op<decay_op>(abs(a)), apply_op<decay_op>(a))); }));

// clang-format on

} // namespace sinter::detail::rules
