// Ops with which derivatives and rules deal with rare cases. Users do not write them.
#pragma once

#include <sinter/math/basics.hpp>
#include <sinter/ops/identity.hpp>
#include <sinter/ops/logic.hpp>
#include <sinter/ops/selection.hpp>
#include <sinter/ops/sign.hpp>

namespace sinter::detail {

constexpr typing::signature real_only_selection(typing::operand_types given) {
  const typing::signature typed = typing::to_float(given.subspan(1));
  return {{dtype::boolean, typed.result, typed.result}, typed.result, typed.error};
}

constexpr typing::signature real_predicate(typing::operand_types given) {
  const typing::signature typed = typing::to_float(given);
  return {{typed.result}, dtype::boolean, typed.error};
}

/// A `where` whose condition seldom holds. Loops skip the first branch while no element takes it,
/// and so does a reduction whose other branch is 0.
struct rarely_op : where_op {
  static constexpr auto traits = exact("where_rarely", 3, real_only_selection);
  static constexpr behaviour behaves{op_class::rare_choice};
};

constexpr auto rarely(auto condition, auto rare, auto usual) {
  return apply_op<rarely_op>(condition, rare, usual);
}

/// It is finite, and neither 0 nor subnormal.
struct is_normal_op {
  static constexpr auto traits = exact("is_normal_float", 1, real_predicate);
  static constexpr behaviour behaves{op_class::normal_test};

  static auto eval(const auto& x) { return math::is_normal(x); }
};

constexpr auto is_normal(auto x) { return apply_op<is_normal_op>(x); }

/// The last operand, but for where that is NaN and the condition holds. It is for lowered graphs.
struct where_nan_op {
  static constexpr auto traits = exact("where_nan", 3, typing::selection);
  static constexpr behaviour behaves{op_class::choice};

  static auto eval(const auto& condition, const auto& instead, const auto& x) {
    return select(condition & (x != x), instead, x);
  }
};

/// A value that is known to be 0 where the condition holds, even if 0 * inf has made NaN of it.
/// Unlike a `where`, it passes on all its derivatives, as those need not be 0.
struct known_zero_op {
  static constexpr typing::signature typed(typing::operand_types given) {
    return {{dtype::boolean, given[1]}, given[1]};
  }

  static constexpr auto traits = exact("zero_for_nan_where", 2, typed);
  static constexpr behaviour behaves{op_class::known_zero};
  static constexpr auto lower(auto condition, auto x) {
    return apply_op<where_nan_op>(condition, 0_c, x);
  }

  static constexpr auto pullback(auto g, auto /*result*/, auto /*condition*/, auto /*x*/) {
    return slopes(no_slope, g);
  }
};

constexpr auto known_zero(auto condition, auto x) { return apply_op<known_zero_op>(condition, x); }

/// The first operand. Any others are there for a rule to read.
template <label Name, std::size_t Arity = 2>
struct annotated_op {
  static constexpr typing::signature as_given(typing::operand_types given) {
    return {{given.front(), given[given.size() / 2], given.back()}, given.front()};
  }

  static constexpr auto traits = exact(Name.view(), Arity, as_given);
  static constexpr behaviour behaves{op_class::identity};
  static constexpr auto lower(auto x, auto... /*notes*/) { return x; }

  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto... notes) {
    return slopes(g, (void(notes), no_slope)...);
  }
};

/// A rewritten op and the written one; see rewrite/drift.hpp.
struct recover_op : annotated_op<"rewritten_or_written"> {};

/// A norm, and the sum of squares that it is the root of.
struct root_of_op : annotated_op<"root_of_squares"> {
  static constexpr auto traits = lengthy(annotated_op::traits);
};

/// A sum of exponentials on its way to the form exp(shift) rest: alone, with its shift, and with
/// its shift and its rest. See rules/exponential_sums.hpp.
struct unscaled_op : annotated_op<"sum_to_be_scaled", 1> {};
struct half_scaled_op : annotated_op<"sum_with_shift", 2> {};
struct scaled_op : annotated_op<"sum_with_shift_and_rest", 3> {};

/// What is subtracted from the exponents of a sum, given the greatest of them. It is 0 unless the
/// sum is out of range. A whole number is subtracted exactly from the exponents that count. A sum
/// that is finite has underflowed, and is not made smaller.
struct exponent_shift_op : stepwise {
  static constexpr auto traits = exact("shift_of_exponents", 2);

  static constexpr auto lower(auto sum, auto top) {
    const auto wanted = where(isfinite(sum), min(top, 0_c), top);
    return rarely(~is_normal(sum), where(isfinite(top), ceil(wanted), 0_c), 0_c);
  }
};

/// The value of the first operand, with the derivatives of the second, which is the same function.
template <label Name>
struct twinned_op : annotated_op<Name> {
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto /*twin*/) {
    return slopes(no_slope, g);
  }
};

struct with_slope_op : twinned_op<"with_slope_of"> {
  static constexpr behaviour behaves{op_class::twin};
};

/// A regrouped sum or product and the written one; see rules/safeguards.hpp.
struct regrouped_op : twinned_op<"regrouped_or_written"> {
  static constexpr behaviour behaves{op_class::choice};
};

constexpr auto with_slope_of(auto value, auto twin) { return apply_op<with_slope_op>(value, twin); }

/// x + y, as the operand of a function that would magnify its rounding. The optimizer corrects that
/// function's result.
struct exact_sum_op : add_op {
  static constexpr auto traits = commutative(exact("sum_without_rounding", 2));
  static constexpr auto lower(auto x, auto y) { return x + y; }
};

constexpr auto exact_sum(auto x, auto y) { return apply_op<exact_sum_op>(x, y); }

// The rest stand for functions of a whole subexpression, which rules work out from the top down.
// Each is lowered as a part that those rules do not take apart.

/// A function of a subexpression that has no derivative.
template <label Name>
struct measure_op : stepwise {
  static constexpr auto traits = exact(Name.view());
};

/// What the rounding of sums without rounding has lost.
struct rounding_error_op : measure_op<"rounding_error_of"> {
  static constexpr auto lower(auto /*x*/) { return 0_c; }
};

/// The greatest magnitude among the terms of a sum.
struct largest_term_op : measure_op<"largest_term_of"> {
  static constexpr auto lower(auto x) { return abs(x); }
};

/// The greatest exponent in a sum of weighted exponentials. Any other term is a weight of exp(0).
/// It is NaN if a weight is infinite, and then no exponent is shifted.
struct top_exponent_op : measure_op<"top_exponent_of"> {
  static constexpr auto lower(auto x) { return where(x == 0_c, -infinity, x - x); }
};

/// x exp(-shift), with the shift subtracted in the exponents of x.
struct shifted_op {
  static constexpr auto traits = exact("with_exponents_less", 2);
  static constexpr auto lower(auto x, auto shift) { return known_zero(x == 0_c, x * exp(-shift)); }

  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto shift) {
    return slopes(g * exp(-shift), no_slope);
  }
};

/// x scale^2, with the scale inside the squares of x.
struct rescaled_op {
  static constexpr auto traits = exact("with_roots_times", 2);
  static constexpr auto lower(auto x, auto scale) { return x * scale * scale; }

  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto scale) {
    return slopes(g * scale * scale, no_slope);
  }
};

/// The derivatives of a quotient whose adjoint is g / result. It is in no graph.
struct relative_quotient_op : div_op {
  static constexpr auto pullback(auto g, auto result, auto x, auto /*y*/) {
    return slopes(g / x, -(g / x * result));
  }
};

/// An operand x as a derivative sees it, where the result may have been recovered from its
/// written value.
constexpr auto recovered_operand(auto x, auto written, auto result) {
  return with_slope_of(rarely(~is_normal(result), written, x), x);
}

using recovered_operand_form =
    decltype(recovered_operand(variable<0>{}, variable<1>{}, variable<2>{}));

constexpr auto list_flat_conditions(auto x, auto witness) {
  const auto zero = (x == 0_c) & (witness == witness);
  const auto infinite = isinf(x) & isfinite(witness);
  return slopes(truth<false>{}, zero, infinite, zero | infinite, (x == 0_c) & isfinite(witness), x);
}

/// Those of rewrite/flatness.hpp, in the order of `flat_where`.
using flat_conditions = decltype(list_flat_conditions(variable<0>{}, variable<1>{}));

} // namespace sinter::detail
