// The backward half of the analysis: what a value reaches, from what its users reach.
// expr/facts.hpp has the forward half.
#pragma once

#include <sinter/rewrite/tape.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// Where an op stops being defined, finite or continuous, as one of its operands moves.
enum class edge_kind : std::uint8_t {
  none,
  /// Its domain ends at 0.
  zero,
  /// It tells the two sides of 0 apart, and -0 from +0.
  signed_zero,
  /// Its domain ends at another number.
  nonzero,
  /// It is an exponent, and the base may be 0 or negative.
  exponent,
};

/// The kind of edge that an operand may reach, if it has this range.
constexpr edge_kind edge_of(const term& node, std::size_t slot, bounds range) {
  const behaviour& op = node.op->behaves;
  if (op.is == op_class::power) {
    if (slot == 1) {
      return node.operands[0]->range.low <= 0 ? edge_kind::exponent : edge_kind::none;
    }
    const bool is_polynomial = has_whole_exponent(node) && node.operands[1]->range.low >= 0;
    return !is_polynomial && range.low <= 0 ? edge_kind::signed_zero : edge_kind::none;
  }
  if (op.is == op_class::reads_sign || (op.is == op_class::quotient && slot == 1)) {
    return range.has_zero() ? edge_kind::signed_zero : edge_kind::none;
  }
  const bool may_touch = (op.domain.low != -unbounded && range.low <= op.domain.low) ||
                         (op.domain.high != unbounded && range.high >= op.domain.high);
  if (slot != 0 || !may_touch) {
    return edge_kind::none;
  }
  return op.domain.low == 0 || op.domain.high == 0 ? edge_kind::zero : edge_kind::nonzero;
}

constexpr edge_kind edge_of(const term& node, std::size_t slot) {
  return edge_of(node, slot, operand_at(node, slot).range);
}

/// A set of these bits.
using reach = std::uint8_t;

struct reaches {
  /// It is an output, but for a selection or a change of sign or shape.
  static constexpr reach output = 1;
  /// A comparison, a rounding, a remainder or a cast to an integer.
  static constexpr reach discontinuity = 2;
  /// An error of one rounding could carry a later op onto a pole or out of its domain.
  static constexpr reach edge = 4;
  /// A sum whose terms may have opposite signs.
  static constexpr reach cancellation = 8;
  /// A later op has an edge where this value is 0. No small relative error crosses that.
  static constexpr reach edge_at_zero = 16;
  /// An elementary function, which may magnify its error as exp does.
  static constexpr reach function = 32;
  /// What is assumed where the users are not known.
  static constexpr reach anything = 63;
};

/// What a node reaches, given what its users have passed to it.
constexpr reach reach_at(const term& node, reach passed) {
  const bool sign_is_in_doubt = node.arity != 0 && !keeps_signs(node) &&
                                !has_no_zero(class_of(node)) && node.range.has_zero();
  return (passed & reaches::edge_at_zero) != 0 && sign_is_in_doubt ? passed | reaches::edge
                                                                   : passed;
}

/// x == x, or x != x.
constexpr bool tests_for_nan(const term& node) {
  return node.type == dtype::boolean && node.arity == 2 &&
         node.operands[0]->id == node.operands[1]->id;
}

/// The reach that a node passes down to one operand, given its own.
constexpr reach reach_through(const term& node, std::size_t slot, reach own) {
  const op_class is = class_of(node);
  if (node.op->loop >= loop_part::carry) {
    // Each next value reaches what any result does. Its own state adds to that in `find_reach`.
    return slot != 0 || node.op->loop != loop_part::carry ? own : 0;
  }
  if (is == op_class::range_test || is == op_class::normal_test || tests_for_nan(node) ||
      (node.op->array != array_kind::none && slot >= about(node.op->array).values)) {
    return 0;
  }
  unsigned passed =
      own & (reaches::discontinuity | reaches::edge | reaches::cancellation | reaches::function);
  passed |= node.op->lengthy ? reaches::function : 0U;
  if (is == op_class::jumps || !is_inexact(node.type)) {
    return static_cast<reach>(passed | reaches::discontinuity);
  }
  if (is == op_class::opaque || is_complex(node.type)) {
    return reaches::anything & ~reaches::output;
  }
  const bool copies = (is >= op_class::choice && is <= op_class::frozen) ||
                      is == op_class::negation || (is == op_class::magnitude && node.arity == 1);
  const edge_kind edge = edge_of(node, slot);
  passed |= copies ? own & reaches::output : 0U;
  passed |= keeps_signs(node) ? own & reaches::edge_at_zero : 0U;
  passed |=
      can_cancel(node) || (node.arity == 3 && is == op_class::smooth) ? reaches::cancellation : 0U;
  if (edge != edge_kind::none) {
    passed |= edge >= edge_kind::nonzero ? reaches::edge : reaches::edge_at_zero;
  }
  return static_cast<reach>(passed);
}

/// One pass from the roots down. Returns whether a state has got more than its carry has passed on.
constexpr bool pass_reach_down(const step* steps, step_index size, reach* found) {
  bool has_carries = false;
  for (step_index i = size; i-- > 0;) {
    const term& node = *steps[i].node;
    found[i] = reach_at(node, found[i]);
    has_carries = has_carries || (node.arity == 3 && node.op->loop == loop_part::carry);
    for (std::size_t slot = 0; slot < node.arity; ++slot) {
      found[steps[i].operands[slot]] |= reach_through(node, slot, found[i]);
    }
  }
  bool has_grown = false;
  for (step_index i = 0; has_carries && i < size; ++i) {
    if (loop_part_of(*steps[i].node) == loop_part::carry) {
      has_grown = has_grown || (found[steps[i].operands[0]] & ~found[i]) != 0;
      found[i] |= found[steps[i].operands[0]];
    }
  }
  return has_grown;
}

/// The reach of each step of a tape. `found` starts with `output` at the roots, and 0 elsewhere.
/// What a state reaches, its next value reaches too. If a few passes do not settle that, the next
/// values are taken to reach anything.
constexpr void find_reach(const step* steps, step_index size, reach* found) {
  constexpr int most_passes = 4;
  for (int pass = 1; pass_reach_down(steps, size, found); ++pass) {
    for (step_index i = 0; pass == most_passes && i < size; ++i) {
      found[i] = loop_part_of(*steps[i].node) == loop_part::carry ? reaches::anything : found[i];
    }
  }
}

} // namespace sinter::detail
