// The forward half of the analysis: the range and the sign of a value, from those of its operands.
// Each term gets them when it is made. rewrite/reach.hpp has the backward half.
#pragma once

#include <sinter/core/array_kind.hpp>
#include <sinter/core/dtype.hpp>
#include <sinter/expr/behaviour.hpp>

#include <cstddef>
#include <initializer_list>

namespace sinter::detail {

// Bounds are computed in double, where a number that is larger than any float stands for infinity.
// Constant evaluation refuses an overflow, and inf - inf.

constexpr double as_double(float bound) {
  if (bound == unbounded || bound == -unbounded) {
    return bound < 0 ? -0x1p500 : 0x1p500;
  }
  return bound;
}

/// The greatest float that is not above x, or one near it. It is 0 or normal.
constexpr float rounded_down(double x) {
  if (x < -0x1p126 || x > 0x1p126) {
    return x < 0 ? -unbounded : 0x1p126F;
  }
  if (-0x1p-125 < x && x < 0x1p-125) {
    return x < 0 ? -0x1p-125F : 0;
  }
  const auto nearest = static_cast<float>(x);
  return nearest <= x ? nearest : static_cast<float>(x - (x < 0 ? -x : x) * 0x1p-23);
}

constexpr bounds between(double low, double high) {
  return {rounded_down(low), -rounded_down(-high)};
}

constexpr float lesser(float x, float y) { return x < y ? x : y; }
constexpr float greater(float x, float y) { return x < y ? y : x; }

constexpr bounds operator-(bounds x) { return {-x.high, -x.low}; }

constexpr bounds operator+(bounds x, bounds y) {
  return between(as_double(x.low) + as_double(y.low), as_double(x.high) + as_double(y.high));
}

constexpr bounds operator*(bounds x, bounds y) {
  double low = as_double(x.low) * as_double(y.low);
  double high = low;
  for (const double corner :
       {as_double(x.low) * as_double(y.high), as_double(x.high) * as_double(y.low),
        as_double(x.high) * as_double(y.high)}) {
    low = corner < low ? corner : low;
    high = corner > high ? corner : high;
  }
  return between(low, high);
}

constexpr bounds magnitude_of(bounds x) {
  return {greater(0, greater(x.low, -x.high)), greater(-x.low, x.high)};
}

/// Only the sign of a range.
constexpr bounds sign_of(bounds x) {
  return {x.low < 0 ? -unbounded : 0, x.high > 0 ? unbounded : 0};
}

/// 1 / -0 is -inf, so a range that starts at 0 is not enough for a positive result.
constexpr bounds reciprocal_of(bounds x, bool may_be_negative_zero) {
  if (!x.has_zero()) {
    return between(1 / as_double(x.high), 1 / as_double(x.low));
  }
  return x.low == 0 && !may_be_negative_zero ? nonnegative : bounds{};
}

/// The operands whose values a real result is computed from. The others are conditions, indices
/// shapes and notes.
constexpr bool is_real_operand(const auto& node, std::size_t slot) {
  const op_class is = node.op->behaves.is;
  return about(node.operands[slot]->type).kind == reals &&
         (slot == 0 || (is != op_class::identity && is != op_class::twin)) &&
         (node.op->array == array_kind::none || slot < about(node.op->array).values);
}

/// Whether a power's exponent is a constant whole number, and a multiple of `modulus`.
constexpr bool has_whole_exponent(const auto& node, int modulus = 1) {
  const bounds exponent = node.operands[1]->range;
  return exponent.low == exponent.high && bounds{-0x1p20F, 0x1p20F}.contains(exponent) &&
         static_cast<float>(static_cast<int>(exponent.low)) == exponent.low &&
         static_cast<int>(exponent.low) % modulus == 0;
}

/// Whether it is a sum whose terms may have opposite signs.
constexpr bool can_cancel(const auto& node) {
  const op_class is = node.arity == 0 ? op_class::opaque : node.op->behaves.is;
  if (is < op_class::sum || is > op_class::total) {
    return false;
  }
  const bounds x = node.operands[0]->range;
  const bounds other = node.operands[is == op_class::total ? 0 : 1]->range;
  const bounds y = is == op_class::difference ? -other : other;
  return (x.low < 0 && y.high > 0) || (x.high > 0 && y.low < 0);
}

constexpr bounds range_of_choice(const auto& node) {
  const op_class is = node.op->behaves.is;
  if (node.op->is_cast) {
    const bounds given = node.operands[0]->range;
    return node.type == dtype::float16 ? sign_of(given) : given;
  }
  bounds all = is == op_class::least ? bounds{unbounded, unbounded} : bounds{unbounded, -unbounded};
  all.low = is == op_class::greatest ? -unbounded : all.low;
  all = is == op_class::known_zero ? bounds{0, 0} : all;
  for (std::size_t slot = 0; slot < node.arity; ++slot) {
    if (is_real_operand(node, slot)) {
      const bounds x = node.operands[slot]->range;
      all = {is == op_class::greatest ? greater(all.low, x.low) : lesser(all.low, x.low),
             is == op_class::least ? lesser(all.high, x.high) : greater(all.high, x.high)};
    }
  }
  return all;
}

constexpr bounds range_of(const auto& node) {
  const behaviour& op = node.op->behaves;
  const auto& last = *node.operands[node.arity - 1];
  const bounds x = node.operands[0]->range;
  switch (op.is) {
  case op_class::sum:
    return x + last.range;
  case op_class::difference:
    return x + -last.range;
  case op_class::total:
    return sign_of(x);
  case op_class::product:
    return node.operands[0]->id == last.id ? magnitude_of(x) * magnitude_of(x) : x * last.range;
  case op_class::quotient:
    return x * reciprocal_of(last.range, last.may_be_negative_zero);
  case op_class::power:
    return x.low > 0 || (x.low == 0 && !node.operands[0]->may_be_negative_zero) ||
                   has_whole_exponent(node, 2)
               ? nonnegative
               : bounds{};
  case op_class::negation:
    return -x;
  case op_class::magnitude:
    return node.arity == 1
               ? magnitude_of(x)
               : bounds{greater(magnitude_of(x).low, magnitude_of(last.range).low) / 2, unbounded};
  case op_class::choice:
  case op_class::rare_choice:
  case op_class::known_zero:
  case op_class::least:
  case op_class::greatest:
  case op_class::identity:
  case op_class::twin:
  case op_class::frozen:
    return range_of_choice(node);
  case op_class::rising:
    return {x.low >= 0 ? lesser(x.low, 1) / 2 : op.image.low, x.high <= 0 ? 0 : op.image.high};
  case op_class::logarithm:
    return {x.low >= 1 ? 0 : op.image.low, x.high <= 1 ? 0 : op.image.high};
  case op_class::exponential:
    return {x.low >= 0 ? 1.0F : 0.0F, x.high <= 0 ? 1 : unbounded};
  default:
    return op.image;
  }
}

/// Whether rounding in the operands leaves the result's sign and its zeros as they are.
constexpr bool keeps_signs(const auto& node) {
  const op_class is = node.op->behaves.is;
  return is >= op_class::sum && is <= op_class::rising && !can_cancel(node);
}

constexpr bool has_no_zero(op_class is) {
  return is == op_class::exponential || is == op_class::positive;
}

constexpr bool can_make_negative_zero(const auto& node) {
  const auto& x = *node.operands[0];
  const auto& y = *node.operands[node.arity - 1];
  bool any = false;
  bool is_unsigned_product = true;
  for (std::size_t slot = 0; slot < node.arity; ++slot) {
    const auto& each = *node.operands[slot];
    any = any || (each.may_be_negative_zero && (node.op->is_cast || is_real_operand(node, slot)));
    is_unsigned_product = is_unsigned_product && each.range.low >= 0;
  }
  switch (node.op->behaves.is) {
  case op_class::sum:
    return x.may_be_negative_zero && y.may_be_negative_zero;
  case op_class::difference:
    return x.may_be_negative_zero && y.range.has_zero();
  case op_class::product:
  case op_class::quotient:
    return x.id != y.id && (any || !is_unsigned_product);
  case op_class::power:
    return node.range.low < 0;
  case op_class::magnitude:
  case op_class::logarithm:
  case op_class::exponential:
  case op_class::positive:
    return false;
  case op_class::negation:
    return true;
  default:
    return any || !keeps_signs(node);
  }
}

/// Whether a maximum over some axes has been subtracted in an exponent, as experts do.
constexpr bool is_shifted_exponent(const auto& x) {
  if (x.arity != 2 || !x.shaped) {
    return false;
  }
  const auto& scaled = *x.operands[x.operands[0]->shaped ? 0 : 1];
  return x.op->behaves.is == op_class::difference
             ? x.operands[1]->arity != 0 && x.operands[1]->op->array == array_kind::max
             : x.op->array == array_kind::none && scaled.arity == 2 &&
                   scaled.op->behaves.is == op_class::difference && is_shifted_exponent(scaled);
}

/// where(c, x, 0) or where(c, 0, x), for a weighted exponential x.
constexpr bool is_masked_exponential(const auto& node) {
  const auto masks = [&](std::size_t kept, std::size_t zero) {
    return node.operands[kept]->is_exponential && bounds{0, 0}.contains(node.operands[zero]->range);
  };
  return node.arity == 3 && node.op->behaves.is == op_class::choice && (masks(1, 2) || masks(2, 1));
}

constexpr bool is_weighted_exponential(const auto& node) {
  const bool first = node.operands[0]->is_exponential || (node.op->array != array_kind::none &&
                                                          is_masked_exponential(*node.operands[0]));
  if (node.op->is_strict) {
    return false;
  }
  switch (node.op->behaves.is) {
  case op_class::exponential:
    return !is_shifted_exponent(*node.operands[0]);
  case op_class::sum:
  case op_class::difference:
  case op_class::product:
    return first || node.operands[1]->is_exponential;
  case op_class::total:
  case op_class::quotient:
  case op_class::negation:
    return first;
  default:
    return first && (node.op->array == array_kind::pin || node.op->array == array_kind::reshape);
  }
}

/// What holds of any value of a dtype.
constexpr bounds range_of_type(dtype type) {
  if (type == dtype::boolean) {
    return {0, 1};
  }
  return is_unsigned(type) ? nonnegative : bounds{};
}

/// Fills in the facts of a term that has its op and its operands.
constexpr void infer_facts(auto& node) {
  if (about(node.type).kind != reals) {
    node.range = range_of_type(node.type);
    node.may_be_negative_zero = node.type == dtype::weak_integer;
    return;
  }
  bool are_leaves = true;
  bool are_true = true;
  for (std::size_t slot = 0; slot < node.arity; ++slot) {
    are_leaves = are_leaves && node.operands[slot]->arity == 0;
    are_true = are_true && (node.operands[slot]->has_true_sign || !is_real_operand(node, slot));
  }
  node.range = range_of(node);
  node.has_true_sign = !node.range.has_zero() || has_no_zero(node.op->behaves.is) ||
                       (are_leaves && node.op->array == array_kind::none) ||
                       (are_true && keeps_signs(node));
  node.may_be_negative_zero = node.range.has_zero() && can_make_negative_zero(node);
  node.is_exponential = is_weighted_exponential(node);
}

} // namespace sinter::detail
