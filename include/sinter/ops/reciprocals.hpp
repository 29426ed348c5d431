// Quotients that are computed from the reciprocal of the divisor, which many of them can share.
//
// A plain product with a reciprocal is not enough for `stable`: 49 * (1 / 49) is not 1. These two
// correct it with fused multiply-adds. Each divides after all where it could be wrong, which on a
// target without FMA is everywhere. rules/reciprocals.hpp brings them in.
#pragma once

#include <sinter/ops/arithmetic.hpp>
#include <sinter/ops/comparison.hpp>
#include <sinter/ops/safeguards.hpp>

namespace sinter::detail {

/// Whether `muladd` rounds once in the dtype of x. If it rounds twice, 3 times a third is 1.
constexpr auto has_fused_products(auto x) {
  return apply_op<mulsub_op>(ones_like(x) / 3_c, 3_c, 1_c) != 0_c;
}

/// In the dtype of x, a magnitude above which the remainder of a division cannot underflow.
constexpr auto least_exact_dividend(auto x) {
  const auto for_doubles = 0x1p-960_c * ones_like(x);
  return where(for_doubles == 0_c, 0x1p-100_c, for_doubles);
}

struct quotient_op {
  static constexpr behaviour behaves{op_class::quotient};
  static constexpr auto pullback(auto g, auto result, auto x, auto y) {
    return div_op::pullback(g, result, x, y);
  }
};

/// x / y in two ops, apart from those that depend on y alone. The reciprocal is split into two
/// parts of one sign, so zeros and infinities need no care. The error is little more than half an
/// ULP, and an exact quotient stays exact.
struct split_quotient_op : quotient_op {
  static constexpr op_traits traits{.name = "div_by_split_reciprocal", .arity = 2};

  static constexpr auto lower(auto x, auto y) {
    const auto reciprocal = 1_c / y;
    const auto high = 0x0.fffffp0_c * reciprocal;
    const auto low = apply_op<negmuladd_op>(y, high, 1_c) * reciprocal;
    return rarely(~(is_normal(low) & has_fused_products(y)), x / y,
                  apply_op<muladd_op>(x, high, x * low));
  }
};

/// x / y with the bits of a division, by Markstein's correction of a product with the reciprocal.
/// That holds unless the remainder or the reciprocal underflows, and then the quotient is below
/// `least`. An overflow makes it NaN.
struct corrected_quotient_op : quotient_op {
  static constexpr op_traits traits{.name = "div_by_corrected_reciprocal", .arity = 2};

  static constexpr auto lower(auto x, auto y) {
    const auto reciprocal = 1_c / y;
    const auto estimate = x * reciprocal;
    const auto excess = apply_op<mulsub_op>(estimate, y, x);
    const auto quotient = apply_op<negmuladd_op>(excess, reciprocal, estimate);
    const auto tiny = where(has_fused_products(y), least_exact_dividend(y), infinity);
    const auto least = tiny * abs(y + reciprocal);
    return rarely(~(least < abs(quotient)), x / y, quotient);
  }
};

} // namespace sinter::detail
