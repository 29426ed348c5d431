// Which nodes of a loop there is machine code for.
#pragma once

#include <sinter/runtime/graph/traverse.hpp>
#include <sinter/runtime/interpret/messages.hpp>
#include <sinter/runtime/jit/integers.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <utility>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

/// The code of a longer loop would not stay in the processor's caches, as the interpreter's does.
inline constexpr std::size_t most_primitives = 16384;
inline constexpr const char* too_long = "a loop is too long for machine code";

/// Whether machine code has all the ops for this dtype. It also casts integers, and has a few ops
/// for those of 64 bits.
constexpr bool is_computed(dtype type) {
  return type == dtype::boolean || (about(type).kind == reals && type != dtype::float16) ||
         type == dtype::weak_integer;
}

/// A 64-bit integer would round twice on its way to a float.
constexpr bool is_cast_emitted(dtype from, dtype to) {
  if (is_long(to)) {
    return is_integer(from) && from != dtype::uint32;
  }
  if (is_computed(from) || !is_computed(to)) {
    return is_computed(from) && is_computed(to);
  }
  return is_integer(from) && from != dtype::uint32 && to != dtype::boolean &&
         (about(from).width < 8 || about(to).width == 8);
}

inline std::array<dtype, max_arity> held_operands(const term& node) {
  std::array<dtype, max_arity> types{};
  for (std::size_t k = 0; k < node.arity; ++k) {
    types[k] = about(node.operands[k]->type).held;
  }
  return types;
}

/// Null for a cast, and for an op that has no machine code on these operands.
inline trace trace_of(const term& node) {
  const auto are_all = [&](bool (*test)(dtype)) {
    return std::all_of(node.operands, node.operands + node.arity,
                       [&](node_ref operand) { return test(operand->type); });
  };
  if (are_all(is_long)) {
    return long_trace_for(op_at(&node));
  }
  return are_all(is_computed) ? trace_for(op_at(&node), held_operands(node).data()) : nullptr;
}

inline bool is_emitted(node_ref node) {
  if (detail::form_of(*node) != op_form::plain || op_at(node).owner != nullptr) {
    return false;
  }
  if (node->op->is_cast) {
    return is_cast_emitted(node->operands[0]->type, node->type) && !needs_admission(*node);
  }
  if (node->op->loop >= loop_part::state) {
    return is_computed(node->type) || is_long(node->type);
  }
  return trace_of(*node) != nullptr;
}

struct coverage {
  /// Why the loop can have no machine code; empty if it can.
  std::string obstacle;
  /// What is not emitted, but depends on no array. The interpreter computes it before the loop.
  node_list interpreted;

  coverage(const node_list& inputs, const node_list& results) {
    node_map<bool> is_seen;
    for (const node_ref input : inputs) {
      is_seen[input] = true;
    }
    std::size_t count = 0;
    for (node_list pending = results; !pending.empty() && obstacle.empty();) {
      const node_ref node = pending.back();
      pending.pop_back();
      if (std::exchange(is_seen[node], true) || node->arity == 0) {
        continue;
      }
      if (++count > most_primitives) {
        obstacle = too_long;
      } else if (is_pin(kind_of(*node))) {
        pending.push_back(node->operands[0]);
      } else if (is_emitted(node)) {
        pending.insert(pending.end(), node->operands, node->operands + node->arity);
      } else if (node->varying) {
        obstacle = exec::joined({"there is no machine code for ", description_of(node)});
      } else {
        interpreted.push_back(node);
      }
    }
    for (const node_ref result : results) {
      if (obstacle.empty() && !is_computed(result->type) && !is_long(result->type)) {
        obstacle = exec::joined({"there is no machine code for a result of ", result->type});
      }
    }
  }

private:
  static std::string description_of(node_ref node) {
    if (node->op->is_cast) {
      return exec::joined({"a cast from ", node->operands[0]->type, " to ", node->type});
    }
    if (op_at(node).position == library_size) {
      return exec::joined({node->op->name, ", which is not one of the library's ops"});
    }
    return exec::joined({node->op->name, " on ", node->operands[node->arity - 1]->type});
  }
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
