// Tracks how far the rules have moved a value from the written one, and whether that could make a
// later op fail.
//
// A rule may be more accurate than the written form, and still put an operand on the other side of
// a pole, or just outside a domain. A walk that has a `recovering` rule keeps track of that. It
// puts `recover(rewritten, written)` in the place of an op that could be affected.
#pragma once

#include <sinter/rewrite/reach.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

struct recover_op;

/// Among a rule's tags: it is the one that expands `recover_op`.
struct recovering;

enum class drift : std::uint8_t {
  /// It is the written value, bit for bit.
  none,
  /// Its last digits may differ, but it has the sign and the zeros of the written value.
  rounded,
  any,
  /// A user's rule has replaced it, and the replacement counts as the written value.
  redefined,
};

constexpr drift worse(drift x, drift y = drift::none, drift z = drift::none,
                      drift w = drift::none) {
  const drift first = x < y ? y : x;
  const drift second = z < w ? w : z;
  return first < second ? second : first;
}

constexpr bool has_drifted(drift x) { return x == drift::rounded || x == drift::any; }

/// Whether its written value can be computed beside the rewritten one.
constexpr bool can_be_repeated(const term& node) {
  return class_of(node) != op_class::opaque && about(node.type).kind == reals;
}

/// An operand after rewriting, and its drift.
struct drifted {
  const term* image = nullptr;
  drift by = drift::none;
};

constexpr drift drift_of(const term& written, std::size_t slot, drifted operand) {
  const bool has_safe_sign = operand.image->has_true_sign && !operand.image->may_be_negative_zero &&
                             !written.operands[slot]->may_be_negative_zero;
  if (!has_drifted(operand.by) || !is_real_operand(written, slot)) {
    return drift::none;
  }
  return has_safe_sign ? drift::rounded : operand.by;
}

/// Whether the op might fail on these operands where it did not on the written ones, or the other
/// way round.
constexpr bool needs_recovery(const term& written, const drifted (&operands)[max_arity]) {
  bool needs = false;
  for (std::size_t slot = 0; slot < written.arity && can_be_repeated(written); ++slot) {
    const term& image = *operands[slot].image;
    const drift by = drift_of(written, slot, operands[slot]);
    const bool stays_inside = written.op->behaves.domain.contains(image.range);
    switch (by == drift::none ? edge_kind::none : edge_of(written, slot, image.range)) {
    case edge_kind::zero:
      needs |= by == drift::any && !image.has_true_sign &&
               (!stays_inside || written.op->behaves.has_pole);
      break;
    case edge_kind::signed_zero:
      needs |= by == drift::any;
      break;
    case edge_kind::nonzero:
      needs |= !stays_inside;
      break;
    case edge_kind::exponent:
      needs = true;
      break;
    default:
      break;
    }
  }
  return needs;
}

/// Whether an array is divided by a parameter. Such a divisor is recovered before the loop, and
/// then has the sign of the written one.
constexpr bool divides_by_parameter(const term& written) {
  return class_of(written) == op_class::quotient && written.varying &&
         !written.operands[1]->varying;
}

/// The drift of an op's result, given that of its operands.
constexpr drift drift_through(const term& written, const drifted (&operands)[max_arity]) {
  drift all = drift::none;
  for (std::size_t slot = 0; slot < written.arity && can_be_repeated(written); ++slot) {
    const drift by = drift_of(written, slot, operands[slot]);
    const bool is_settled =
        slot == 1 && by == drift::any && all == drift::none && divides_by_parameter(written);
    all = worse(all, is_settled ? drift::rounded : by);
  }
  if (all == drift::none || keeps_signs(written)) {
    return all;
  }
  return has_no_zero(class_of(written)) ? drift::rounded : drift::any;
}

/// Whether a node's derivative is taken from its written op, though a rule has replaced that. A
/// constant term may cancel in a sum, but not in its derivative.
constexpr bool keeps_written_slope(const term& written) {
  const op_class is = class_of(written);
  return (is == op_class::sum || is == op_class::difference) &&
         (written.operands[0]->kind == role::constant ||
          written.operands[1]->kind == role::constant);
}

} // namespace sinter::detail
