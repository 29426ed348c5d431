// The parser's functions that no pattern can express, because they are variadic or inspect the
// dtypes or values of their arguments.
#pragma once

#include <sinter/runtime/graph/arena.hpp>
#include <sinter/runtime/text/characters.hpp>
#include <sinter/runtime/text/numerals.hpp>

#include <cstdint>
#include <cstdlib>
#include <span>
#include <string_view>

namespace sinter::detail::runtime::io {

using operand_list = std::span<const node_ref>;

template <class Op>
node_ref from_left_to_right(arena& nodes, operand_list operands) {
  node_ref result = operands[0];
  for (const node_ref next : operands.subspan(1)) {
    result = nodes.make<Op>(result, next);
  }
  return result;
}

/// A left fold that first converts each operand to a boolean.
template <class Op>
node_ref on_conditions(arena& nodes, operand_list operands) {
  node_list conditions;
  for (const node_ref each : operands) {
    conditions.push_back(nodes.convert(each, dtype::boolean));
  }
  return from_left_to_right<Op>(nodes, conditions);
}

template <class Op>
node_ref derivative_of(arena& nodes, operand_list operands) {
  nodes.require_variable(entry_of<Op>(), operands[0], operands[1]);
  return nodes.make<Op>(operands[0], operands[1]);
}

inline bool is_whole_number(node_ref x) { return x->kind == role::constant && is_integer(x->type); }

/// The axes that follow the first operand.
inline axis_set axes_among(arena& nodes, operand_list operands) {
  axis_set axes;
  for (const node_ref axis : operands.subspan(1)) {
    if (!is_whole_number(axis)) {
      nodes.refuse("an axis must be a whole number; a reduction takes one array, and then axes");
    }
    axes.add(index_value(axis->payload, axis->type), operands.size() == 2);
  }
  return axes;
}

/// Reduces the first operand along the axes that follow it, or along all axes if none do.
template <array_kind Kind>
node_ref reduction_of(arena& nodes, operand_list operands) {
  const node_ref x = operands[0];
  if (operands.size() == 1) {
    return nodes.make(entry_of(Kind), {x, nodes.constant(no_axes::info.type, 0)});
  }
  const node_ref code =
      nodes.constant(dtype::weak_integer, weak_bits(axes_among(nodes, operands).code));
  const node_ref kept =
      nodes.make(entry_of(Kind), {x, nodes.make(entry_of(array_kind::kept), {x, code})});
  return nodes.make(entry_of(array_kind::reshape),
                    {kept, nodes.make(entry_of(array_kind::dropped), {x, code})});
}

inline node_ref average_of(arena& nodes, operand_list operands) {
  const literal count = whole_literal(operands.size());
  return nodes.make<div_op>(from_left_to_right<add_op>(nodes, operands),
                            nodes.constant(count.type, count.bits));
}

/// A spreadsheet's SUM and the like: one argument is a range, and several are cells.
template <array_kind Kind, node_ref (*OfCells)(arena&, operand_list)>
node_ref range_or_cells(arena& nodes, operand_list operands) {
  return operands.size() == 1 ? reduction_of<Kind>(nodes, operands) : OfCells(nodes, operands);
}

/// A logarithm with an optional base. `Usual` is the op for a call without one.
template <class Usual>
node_ref logarithm_of(arena& nodes, operand_list operands) {
  const node_ref x = operands[0];
  if (operands.size() == 1) {
    return nodes.make<Usual>(x);
  }
  const node_ref base = operands[1];
  const wide known = base->kind == role::constant ? exact_value(base->payload, base->type) : 0;
  if (known == 2 || known == 10) {
    return known == 2 ? nodes.make<log2_op>(x) : nodes.make<log10_op>(x);
  }
  return nodes.make<div_op>(nodes.make<log_op>(x), nodes.make<log_op>(base));
}

/// Rounds to a whole number, or to the given number of decimal places by scaling and scaling back.
template <class Op>
node_ref rounding_of(arena& nodes, operand_list operands) {
  if (operands.size() == 1) {
    return nodes.make<Op>(operands[0]);
  }
  const std::int64_t places =
      is_whole_number(operands[1]) ? index_value(operands[1]->payload, operands[1]->type) : 99;
  if (places < -22 || places > 22) {
    nodes.refuse("the decimal places must be a whole number from -22 to 22");
  }
  double power = 1; // Up to 1e22, it is exact.
  for (std::int64_t left = std::abs(places); left != 0; --left) {
    power *= 10;
  }
  const node_ref scale = nodes.constant(dtype::weak_real, constant_bits(power));
  const node_ref x = nodes.convert(operands[0], promote(operands[0]->type, dtype::weak_real));
  const node_ref scaled = places < 0 ? nodes.make<div_op>(x, scale) : nodes.make<mul_op>(x, scale);
  const node_ref whole = nodes.make<Op>(scaled);
  return nodes.make<where_op>(
      nodes.make<isfinite_op>(scaled),
      places < 0 ? nodes.make<mul_op>(whole, scale) : nodes.make<div_op>(whole, scale), x);
}

/// NumPy adds two conditions by `or`.
inline node_ref numpy_add(arena& nodes, operand_list operands) {
  return promote(operands[0]->type, operands[1]->type) == dtype::boolean
             ? from_left_to_right<or_op>(nodes, operands)
             : from_left_to_right<add_op>(nodes, operands);
}

inline node_ref numpy_reciprocal(arena& nodes, operand_list operands) {
  if (!is_inexact(operands[0]->type)) {
    nodes.refuse("NumPy's reciprocal of an integer is an integer; write 1 / x, or 1 // x");
  }
  return nodes.make<div_op>(nodes.constant(dtype::weak_integer, weak_bits(1)), operands[0]);
}

/// float16 is computed in float, so folding makes constants that a cast to float16 would round.
inline constexpr std::string_view unrounded_half = "unrounded_float16";

inline node_ref unrounded_constant(arena& nodes, operand_list operands) {
  if (operands[0]->kind != role::constant) {
    nodes.refuse(joined({unrounded_half, " takes a constant"}));
  }
  return nodes.constant(dtype::float16, nodes.convert(operands[0], dtype::float32)->payload);
}

} // namespace sinter::detail::runtime::io
