// The rules by which `stable` does without a division, where rewrite/divider.hpp advises that.
// An exact quotient stays exact.
#pragma once

#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

constexpr bool is_power_of_two(wide x) { return x.is_power_of_two(); }

// clang-format off

/// These are for a walk from the roots down.
inline constexpr auto reciprocals = library(
  lazy_rules<one_of<div_op>>([](auto a, auto b) { return family<"reciprocals">(
    rule<"split_reciprocal">     (a / b, apply_op<split_quotient_op>(a, b)).when(advised<division_advice::split_reciprocal>{}),
    rule<"corrected_reciprocal"> (a / b, apply_op<corrected_quotient_op>(a, b)).when(advised<division_advice::corrected_reciprocal>{})); }),

  // Where the quotient of the squares is exact, so is the square of the quotient. Elsewhere that is
  // within 2 ULP. It is strict, as the quotient could not have been fused into a sum either.
  lazy_rules<one_of<div_op>, one_of<mul_op>>([](auto a, auto b) {
    const auto has_root = advised<division_advice::square_quotient>{};
    return family<"reciprocals">(
    rule<"square_of_quotient">        (a * a / (b * b),       strictly(square(a / b))).when(has_root),
    rule<"scaled_square_of_quotient"> (k * (a * a) / (b * b), strictly(k * (a / b) * (a / b))).when(has_root && satisfies<is_power_of_two>(k))); }));

// clang-format on

} // namespace sinter::detail::rules
