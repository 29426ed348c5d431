// Guards on the structure of a subexpression. They let one rule match many ways of writing a
// formula.
#pragma once

#include <sinter/rules/terms.hpp>

#include <algorithm>

namespace sinter::detail::rules {

constexpr bool is_number(const term& x, wide value) {
  return constant_term(x) && x.value() == value;
}

/// Whether x is a sum, and one of the terms that it adds passes a test.
constexpr bool has_term(const term& x, const auto& test) {
  if (is_sum(x)) {
    for (const addend& each : addends(x, false)) {
      if (!each.is_inverse && test(*each.node)) {
        return true;
      }
    }
  }
  return false;
}

constexpr bool is_one(const term& x) { return is_number(x, 1); }

/// What the constant terms of a sum add up to.
constexpr wide constant_part(const term& x) {
  wide total = 0;
  for (const addend& each : addends(x, false)) {
    total = constant_term(*each.node) ? total + signed_value(each) : total;
  }
  return total;
}

/// Whether x is a sum whose constants add up to 1.
constexpr bool has_unit(const term& x) { return is_sum(x) && constant_part(x) == 1; }

/// Whether one of the factors of x passes a test.
constexpr bool has_factor(const term& x, const auto& test) {
  for (const addend& each : addends(x, true)) {
    if (test(*each.node)) {
      return true;
    }
  }
  return false;
}

/// Whether the sign bit of x is clear wherever x is not NaN.
constexpr bool is_unsigned_term(const term& x) {
  return x.range.low >= 0 && !x.may_be_negative_zero;
}

/// weight * base, where the weight is a constant.
struct multiple {
  const term* base = nullptr;
  wide weight = 1;

  [[nodiscard]] constexpr bool is(const multiple& other) const {
    return weight == other.weight && base->id == other.base->id;
  }
};

constexpr multiple as_multiple(const term& x) {
  return applies<mul_op>(x) && constant_term(*x.operands[0])
             ? multiple{x.operands[1], x.operands[0]->value()}
             : multiple{&x};
}

/// Reads x as weight * base^2, however it is bracketed. If it is not a square, the weight is 0.
constexpr multiple as_square(const term& x) {
  const multiple whole = as_multiple(x);
  if (!applies<mul_op>(*whole.base)) {
    return {&x, 0};
  }
  const multiple p = as_multiple(*whole.base->operands[0]);
  const multiple q = as_multiple(*whole.base->operands[1]);
  return {p.base, p.base->id == q.base->id ? whole.weight * p.weight * q.weight : 0};
}

constexpr bool are_same_term(const term& x, const term& y) {
  return x.id == y.id || (!as_square(x).weight.is_zero() && as_square(x).is(as_square(y)));
}

constexpr bool has_square_of(const term& x, const term& root) {
  return has_term(x, [&](const term& each) {
    const multiple side = as_multiple(root);
    return constant_term(root) ? is_number(each, root.value() * root.value())
                               : !side.weight.is_zero() &&
                                     as_square(each).is({side.base, side.weight * side.weight});
  });
}

/// Whether x is the square of `root`, but for the rounding of constants such as sqrt(2).
constexpr bool is_nearly_square_of(const term& x, const term& root) {
  const bool divides = applies<div_op>(root) && constant_term(*root.operands[1]);
  const multiple side =
      divides ? multiple{root.operands[0], 1 / root.operands[1]->value()} : as_multiple(root);
  const multiple square = as_square(x);
  return is_square(x) ? x.operands[0]->id == root.id
                      : square.base->id == side.base->id &&
                            abs(side.weight * side.weight - square.weight) <
                                square.weight * (is_narrow(x.type) ? 0x1p-22 : 0x1p-51);
}

/// Whether they have a term in common, with the same sign or with the other.
template <bool Opposed>
constexpr bool share_a_term(const term& x, const term& y) {
  const bool multiplies = applies<mul_op>(x) && applies<mul_op>(y);
  for (std::size_t i = 0;
       i < 4 && !Opposed && (multiplies || (applies<div_op>(x) && applies<div_op>(y))); ++i) {
    // Look for the shared term under a common factor or divisor.
    if ((multiplies || i == 3) && x.operands[i / 2]->id == y.operands[i % 2]->id &&
        (is_sum(*x.operands[1 - i / 2]) || is_sum(*y.operands[1 - i % 2]))) {
      return share_a_term<false>(*x.operands[1 - i / 2], *y.operands[1 - i % 2]);
    }
  }
  if (x.id != y.id && (is_sum(x) || is_sum(y))) {
    const addends others(y, false, the_node, Opposed);
    for (const addend& each : addends(x, false)) {
      for (const addend& other : others) {
        if (each.node->id == other.node->id && each.is_inverse == other.is_inverse) {
          return true;
        }
      }
    }
  }
  return false;
}

/// Whether their difference would cancel a term, but not all; and the same for their sum.
inline constexpr auto overlap = share_a_term<false>;
inline constexpr auto oppose = share_a_term<true>;

/// Whether y is -x, bit for bit but for the sign of a zero.
constexpr bool are_opposite(const term& x, const term& y) {
  const auto negates = [](const term& p, const term& q) {
    return applies<neg_op>(p) && p.operands[0]->id == q.id;
  };
  if (applies<exact_sum_op>(x) && applies<exact_sum_op>(y)) {
    const std::size_t first = are_opposite(*x.operands[0], *y.operands[0]) ? 0 : 1;
    return are_opposite(*x.operands[0], *y.operands[first]) &&
           are_opposite(*x.operands[1], *y.operands[1 - first]);
  }
  return negates(x, y) || negates(y, x) ||
         (applies<sub_op>(x) && applies<sub_op>(y) && x.operands[0]->id == y.operands[1]->id &&
          x.operands[1]->id == y.operands[0]->id);
}

constexpr bool positive(wide x) { return x > 0 && x.is_finite(); }

/// Whether x is positive, and its square root is exact as a float.
constexpr bool is_perfect_square(wide x) {
  const wide root = sqrt(x).rounded(dtype::float32);
  return positive(x) && root * root == x;
}

/// Whether k is near enough to 1 that rounding its logarithm does no harm.
constexpr bool is_weight(wide k) { return k >= 0x1p-5 && k <= 0x1p5; }

/// Whether x is built by sums and weights alone, from weights and from parts that pass a test.
constexpr bool is_blend_of(const term& x, bool (*test)(const term&), bool (*weighs)(wide),
                           int depth = 11) {
  if (constant_term(x)) {
    return weighs(x.value());
  }
  if (test(x)) {
    return true;
  }
  const bool combines = applies<add_op>(x) ||
                        (applies<mul_op>(x) && constant_term(*x.operands[0])) ||
                        (applies<div_op>(x) && constant_term(*x.operands[1]));
  return depth != 0 && combines && is_blend_of(*x.operands[0], test, weighs, depth - 1) &&
         is_blend_of(*x.operands[1], test, weighs, depth - 1);
}

/// Whether x is a short sum of exponentials with constant weights.
constexpr bool is_mixture(const term& x) { return is_blend_of(x, applies<exp_op>, is_weight); }

constexpr bool is_even(wide k) { return k >= 2 && k.scaled(-1).is_integer(); }

constexpr bool is_quadratic(const term& x) {
  return applies<pow_op>(x) ? constant_term(*x.operands[1]) && is_even(x.operands[1]->value())
                            : positive(as_square(x).weight);
}

/// Whether x * y has a factor twice, one of them in x.
constexpr bool repeats_factor(const term& x, const term& y) {
  return applies<mul_op>(x) &&
         (is_square(x) || x.operands[0]->id == y.id || x.operands[1]->id == y.id);
}

/// Whether x is made of squares with any weights, as the operand of a reduction may be.
constexpr bool has_weighted_squares(const term& x, int depth = 6) {
  if (x.arity != 2 || depth == 0 || is_square(x)) {
    return is_square(x);
  }
  const term& first = *x.operands[0];
  const term& second = *x.operands[1];
  if (applies<mul_op>(x)) {
    return repeats_factor(first, second) || repeats_factor(second, first) ||
           has_weighted_squares(first, depth - 1) || has_weighted_squares(second, depth - 1);
  }
  if (applies<add_op>(x)) {
    return has_weighted_squares(first, depth - 1) && has_weighted_squares(second, depth - 1);
  }
  return (applies<div_op>(x) || kind_of(x) == array_kind::pin) &&
         has_weighted_squares(first, depth - 1);
}

constexpr bool is_weighted_squares(const term& x) { return has_weighted_squares(x); }

/// Whether x is a sum or a mean of weighted squares over some axes.
constexpr bool is_total_of_squares(const term& x) {
  if (kind_of(x) == array_kind::reshape) {
    return is_total_of_squares(*x.operands[0]);
  }
  return class_of(x) == op_class::total && about(x.type).kind == reals &&
         has_weighted_squares(*x.operands[0]);
}

constexpr bool is_square_or_total(const term& x) {
  return is_quadratic(x) || is_total_of_squares(x);
}

constexpr bool is_sum_of_squares(const term& x) {
  return is_blend_of(x, is_square_or_total, positive);
}

/// The depth, through sums and products, of the deepest exponential or similar function; 0 if there
/// is none within `sight` levels.
constexpr int steepness(const term& x, int sight = 6) {
  if (sight != 0 && (is_sum(x) || applies<mul_op>(x) || applies<div_op>(x) || applies<neg_op>(x) ||
                     applies<abs_op>(x))) {
    const int below = std::max(steepness(*x.operands[0], sight - 1),
                               steepness(*x.operands[x.arity - 1], sight - 1));
    return below == 0 ? 0 : below + 1;
  }
  const bool is_steep = applies<exp_op>(x) || applies<exp2_op>(x) || applies<expm1_op>(x) ||
                        applies<sigmoid_op>(x) || applies<erfc_op>(x) || applies<sinh_op>(x) ||
                        applies<cosh_op>(x) || applies<ndtr_op>(x) || applies<tgamma_op>(x) ||
                        applies<i0_op>(x) || (applies<pow_op>(x) && !constant_term(*x.operands[1]));
  return is_steep ? 1 : 0;
}

inline constexpr int steepest = 4;

/// Whether x overflows or underflows at moderate inputs, and its logarithm can be computed from
/// those of a few parts.
constexpr bool is_steep(const term& x) {
  const int levels = steepness(x);
  return levels != 0 && levels <= steepest;
}

constexpr bool either_is_steep(const term& x, const term& y) {
  const int levels = std::max(steepness(x), steepness(y));
  return levels != 0 && levels <= steepest;
}

/// Whether x is a function for which some rule stabilizes x - 1.
constexpr bool comes_near_one(const term& x) {
  if (applies<sqrt_op>(x) || applies<cbrt_op>(x)) {
    return has_unit(*x.operands[0]);
  }
  return applies<exp_op>(x) || applies<exp2_op>(x) || applies<pow_op>(x) || applies<pow1p_op>(x) ||
         applies<sigmoid_op>(x) || applies<cos_op>(x) || applies<cosh_op>(x) ||
         applies<tanh_op>(x) || (applies<hypot_op>(x) && is_one(*x.operands[0]));
}

// Tests for lazy rule sets, made from tests on a node's operands.

template <auto Test>
constexpr bool on_operand(const term& x) {
  return Test(*x.operands[0]);
}

template <auto Test>
constexpr bool on_operands(const term& x) {
  return Test(*x.operands[0], *x.operands[1]);
}

template <auto Test>
constexpr bool in_either_order(const term& x) {
  return Test(*x.operands[0], *x.operands[1]) || Test(*x.operands[1], *x.operands[0]);
}

/// A test on terms, as a guard.
template <auto Test, pattern_variable... Vs>
constexpr fact<Test, Vs...> holds(Vs... /*variables*/) {
  return {};
}

} // namespace sinter::detail::rules
