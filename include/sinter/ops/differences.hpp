// Ops with which rules/changes.hpp and rules/singularities.hpp put the `difference` and the
// `secant` of ops to use. Users do not write them.
#pragma once

#include <sinter/ops/rounding.hpp>
#include <sinter/ops/safeguards.hpp>
#include <sinter/ops/series.hpp>

#include <cstddef>
#include <string_view>

namespace sinter::detail {

/// Reals, and last a condition.
constexpr typing::signature reals_and_condition(typing::operand_types given) {
  typing::signature typed = typing::to_float(given.first(given.size() - 1));
  typed.operands[given.size() - 1] = dtype::boolean;
  return typed;
}

/// Whether two values are more than about 2 ULP apart. Where they are not, the written one stays,
/// since it may be exact.
constexpr auto are_apart(auto better, auto written) {
  return apply_op<strict_op<add_op>>(better, 0.25_c * plain_difference(written, better)) != better;
}

/// A better form of a written one, for where a condition holds. The better one is NaN where it does
/// not apply, and may be 0 if it has overflowed on its way.
struct better_op {
  static constexpr auto traits = lengthy(exact("better_or_written", 3, reals_and_condition));
  static constexpr behaviour behaves{op_class::choice};

  static constexpr auto is_usable(auto better, auto written) {
    return isfinite(plain_difference(written, better)) & ((better != 0_c) | (written == 0_c));
  }
  static constexpr auto lower(auto better, auto written, auto is_needed) {
    return where(is_needed,
                 where(is_usable(better, written) & are_apart(better, written), better, written),
                 written);
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto better, auto written,
                                 auto is_needed) {
    const auto is_taken = is_needed & is_usable(better, written);
    return slopes(only_if(is_taken, g), only_if(~is_taken, g), no_slope);
  }
};

/// The first operand where a condition holds, and NaN elsewhere.
struct provided_op {
  static constexpr auto traits = exact("or_nan_unless", 2, reals_and_condition);
  static constexpr behaviour behaves{op_class::choice};
  static constexpr auto lower(auto x, auto holds) { return where(holds, x, not_a_number); }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto /*holds*/) {
    return slopes(g, no_slope);
  }
};

/// Whether the first operand is less than half of the second, in magnitude.
struct small_beside_op : stepwise {
  static constexpr typing::signature typed(typing::operand_types given) {
    typing::signature reals_given = typing::to_float(given);
    reals_given.result = dtype::boolean;
    return reals_given;
  }

  static constexpr auto traits = exact("is_small_beside", 2, typed);
  static constexpr auto lower(auto x, auto y) { return 2_c * abs(x) < abs(y); }
};

/// The first operand. Where the second is finite, it is the same function, and gives the
/// derivatives.
struct with_limit_op : annotated_op<"with_slope_near_zero_of"> {
  static constexpr behaviour behaves{op_class::choice};
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto twin) {
    return slopes(only_if(~isfinite(twin), g), only_if(isfinite(twin), g));
  }
};

// The rest stand for what a rule works out. If that rule has been taken out, each still has a value
// that leaves the formula as written.

/// A strict sum or difference, with its better form.
struct change_op : annotated_op<"change_to_be_found", 1> {};

/// A strict product or quotient, without the factors that cancel in it.
struct without_zeros_op : annotated_op<"zeros_to_be_removed", 1> {};

/// What the op of its first operand states; see `stated_form`.
template <std::size_t Form>
struct stated_op : stepwise {
  static constexpr std::size_t form = Form;
  static constexpr std::string_view names[3] = {"difference_in_first", "difference_in_second",
                                                "secant_of"};
  static constexpr auto traits = exact(names[Form], Form == secant_form ? 1 : 3);
  static constexpr auto lower(auto... /*operands*/) { return not_a_number; }
};

} // namespace sinter::detail
