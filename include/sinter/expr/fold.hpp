// Constant folding, of one op.
#pragma once

#include <sinter/expr/conversion.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail {

struct folded {
  bool done = false;
  std::uint64_t bits = 0;
};

template <class Op>
using operand_slots = std::make_index_sequence<operand_count(own_traits{Op::traits})>;

/// The value of a node of this op, if its operands are constants. Complex ones are left to the
/// kernel.
template <class Op>
constexpr folded fold(const term& node, bool only_exact) {
  if ((!op_of<Op>.exact && !is_integer(node.type) && (only_exact || op_of<Op>.is_strict)) ||
      is_complex(node.type)) {
    return {};
  }
  return [&]<std::size_t... I>(std::index_sequence<I...>) -> folded {
    const term* const x[] = {&operand_at(node, I)...};
    if (((x[I]->kind != role::constant || is_complex(x[I]->type)) || ...)) {
      return {};
    }
    if constexpr (op_of<Op>.is_cast) {
      return {!is_checked(x[0]->type, node.type),
              converted_bits(x[0]->payload, x[0]->type, node.type)};
    }
    if constexpr (requires { Op::fold_integers(int128{I}...); }) {
      if (has_integer_bits(node.type)) {
        const int128 value = Op::fold_integers(integer_value(x[I]->payload, x[I]->type)...);
        return {true, wrapped_bits(static_cast<std::uint64_t>(value), node.type)};
      }
    }
    if constexpr (requires { Op::can_fold(x[I]->value()...); }) {
      if (!Op::can_fold(x[I]->value()...)) {
        return {};
      }
    }
    if constexpr (requires { Op::fold(x[I]->value()...); }) {
      return {true, result_bits(Op::fold(x[I]->value()...), node.type)};
    } else {
      return {};
    }
  }(operand_slots<Op>{});
}

using folding_function = folded (*)(const term&, bool only_exact);

/// Types an op on these constants, converts them, and folds it. `result` gets its dtype.
constexpr folded fold_as_written(const op_info& op, folding_function function, const term* given,
                                 dtype& result) {
  dtype types[max_arity]{};
  for (std::size_t i = 0; i < op.arity; ++i) {
    types[i] = op.arity == 2 ? typed_as(op, given[i], given[1 - i]) : given[i].type;
  }
  const typing::signature typed = op.typing({types, op.arity});
  term converted[max_arity];
  const term* operands[max_arity]{};
  for (std::size_t i = 0; i < op.arity; ++i) {
    const dtype from = given[i].type;
    const dtype to = typed.operands[i];
    const std::uint64_t bits = given[i].payload;
    if (typed.error != type_error::none || (is_checked(from, to) && !is_in_range(bits, from, to))) {
      return {};
    }
    converted[i] =
        leaf_term(role::constant, to, false, from == to ? bits : converted_bits(bits, from, to));
    operands[i] = converted + i;
  }
  result = typed.result;
  return function(operation_term(op, result, operands), false);
}

} // namespace sinter::detail
