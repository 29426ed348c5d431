// The rules by which `stable` does without a division, where rewrite/divider.hpp advises that.
// An exact quotient stays exact.
#pragma once

#include <sinter/rewrite/builtin.hpp>
#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

/// k * (a * a) / (b * b) becomes k * (a / b) * (a / b). That is exact where the written quotient
/// is, and elsewhere within 2 ULP. The product is strict, so that it is not fused into a sum.
struct squaring_quotient : builtin_rule<"square_of_quotient", one_of<div_op>> {
  using tags = mp_list<named<"reciprocals">, own_rule>;
  using ops = mp_list<div_op, mul_op, strict_op<mul_op>>;
  using condition = advised<division_advice::square_quotient>;

  static constexpr rewrite_template template_for(const term& node) {
    const squared_dividend dividend(node);
    rewrite_template steps;
    const auto above = steps.part(dividend.root);
    const auto below = steps.part(operand_path(operand_path(the_node, 1), 0));
    const auto quotient = steps.operation(0, above, below);
    const auto scaled =
        dividend.factor == 0 ? quotient : steps.operation(1, steps.part(dividend.factor), quotient);
    steps.operation(2, scaled, quotient);
    return steps;
  }
};

// clang-format off

/// These are for a walk from the roots down.
inline constexpr auto reciprocals = library(
  lazy_rules<one_of<div_op>>([](auto a, auto b) { return family<"reciprocals">(
    rule<"split_reciprocal">     (a / b, apply_op<split_quotient_op>(a, b)).when(advised<division_advice::split_reciprocal>{}),
    rule<"corrected_reciprocal"> (a / b, apply_op<corrected_quotient_op>(a, b)).when(advised<division_advice::corrected_reciprocal>{})); }),
  squaring_quotient{});

// clang-format on

} // namespace sinter::detail::rules
