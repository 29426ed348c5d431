// The rule by which `stable` turns a run of constant factors and divisors into one factor.
//
// The product rounds no more often than the written steps do. What needs care is a result that was
// exact as written, since a later op may magnify any error in it.
#pragma once

#include <sinter/rewrite/builtin.hpp>
#include <sinter/rules/prelude.hpp>

#include <cstdint>

namespace sinter::detail::rules {

/// A value times a constant ratio.
struct scaled_value {
  path way = the_node;
  wide above = 1;
  wide below = 1;
  int steps = 0;

  [[nodiscard]] constexpr bool divides() const { return below != 1; }
};

/// The bits in the significand of a float or a double.
constexpr int precision_of(dtype type) { return type == dtype::float32 ? 24 : 53; }

/// Whether a number is well inside the range of the normal numbers of a float or a double.
constexpr bool is_ordinary(wide x, dtype type) {
  const int most = type == dtype::float32 ? 125 : 1021;
  return x.is_finite() && !x.is_zero() && x.exponent() <= most && x.exponent() >= -most;
}

/// The factor that can stand for a ratio, or 0 if there is none. With it, a product is exact
/// wherever the written steps all are.
constexpr double factor_for(const scaled_value& scaled, dtype type) {
  const wide ratio = scaled.above / scaled.below;
  if (!is_ordinary(ratio, type)) {
    return 0;
  }
  // Factors that give an exact result have an exact product themselves. Otherwise, an error of a
  // quarter of the machine epsilon is always rounded away.
  const wide nearest = ratio.rounded(type);
  if (!scaled.divides() || abs(nearest - ratio) <= abs(ratio).scaled(-precision_of(type) - 1)) {
    return nearest.rounded(type);
  }
  // If a divisor has so many bits that even its triple is inexact, then only powers of two are
  // exact quotients. One factor that gives 1 serves for them all.
  const wide triple = 3 * scaled.below;
  if (scaled.steps != 1 || triple == triple.rounded(type)) {
    return 0;
  }
  const wide next = nearest + nearest.scaled(-precision_of(type));
  for (const double factor : {nearest.rounded(type), next.rounded(type)}) {
    if ((scaled.below * factor).rounded(type) == 1) {
      return factor;
    }
  }
  return 0;
}

/// `Head` is the op at the top of the run, and `Condition` what that must not reach.
template <label Name, class Head, class Condition>
struct merging_constants : builtin_rule<Name, one_of<Head>> {
  using tags = mp_list<named<"factors">, own_rule>;
  using ops = mp_list<mul_op, strict_op<mul_op>>;
  using condition = Condition;

  /// It takes the longest run that has a factor. A product that stands for a quotient is strict,
  /// since fusing it into a sum would bring back the error that its rounding removes.
  static constexpr rewrite_template template_for(const term& node) {
    scaled_value best;
    double factor = 0;
    if (node.varying && is_float_or_double(node) && is_worth_reading(node)) {
      for (scaled_value run; run.steps < longest_run && extend(run, at_path(node, run.way));) {
        if (const double own = run.steps > 1 || run.divides() ? factor_for(run, node.type) : 0;
            own != 0) {
          best = run;
          factor = own;
        }
      }
    }
    rewrite_template steps;
    if (factor != 0) {
      const auto rest = steps.part(best.way);
      steps.operation(best.divides() || factor == 1 ? 1 : 0, steps.number(factor), rest);
    }
    return steps;
  }

private:
  static constexpr int longest_run = 8;

  static constexpr bool is_scaling(const term& x) {
    return (applies<mul_op>(x) && constant_term(*x.operands[0])) ||
           (applies<div_op>(x) && constant_term(*x.operands[1]));
  }

  /// A single factor is the usual case, and needs no arithmetic.
  static constexpr bool is_worth_reading(const term& node) {
    return applies<div_op>(node) || is_scaling(*node.operands[1]);
  }

  static constexpr bool extend(scaled_value& run, const term& top) {
    if (!is_scaling(top)) {
      return false;
    }
    const bool divides = applies<div_op>(top);
    wide& side = divides ? run.below : run.above;
    side = side * top.operands[divides ? 1 : 0]->value();
    run.way = operand_path(run.way, divides ? 0 : 1);
    ++run.steps;
    return true;
  }
};

// clang-format off

/// These are for a walk from the roots down.
inline constexpr auto constant_factors = library(
  lazy_rules<one_of<mul_op>, one_of<constant_head>>([](auto /*a*/) {
    return library(merging_constants<"merge_constants", mul_op, is_smoothly_used>{}); }),
  lazy_rules<one_of<div_op>, one_of<constant_head>>([](auto /*a*/) {
    return library(merging_constants<"constant_reciprocal", div_op, decltype(!reaches_output && is_smoothly_used{})>{}); }));

// clang-format on

} // namespace sinter::detail::rules
