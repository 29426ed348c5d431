// The order of work in reverse-mode differentiation, which both engines follow.
//
// A node's adjoint is a value and a mask: the branches by which the root reaches it. Masks are
// applied by selection, after the local derivatives, so a branch that is not taken adds exactly 0.
// It also has a condition under which it is known to be 0; see rewrite/flatness.hpp. A node's
// incoming flows are combined pairwise, in the order of `edges`.
//
// A result of a call has an edge straight to each operand in the call's list. So each result has
// its own mask, one that is not used adds nothing, and no adjoint reaches a call or a list.
//
// Derivatives pass through integers as through reals. A real root gives each real node a real
// adjoint. A complex root is holomorphic, as rules/meaning.hpp splits any other, and its adjoints
// stay complex.
//
// For `grad`, an adjoint also has a domain: the shape of the array op's operand that it came from.
// It stays that large, so that it fuses with its neighbours, and is summed to a node's own shape
// only where it must be: at an array op, an argument or a number, or to meet one of another domain.
#pragma once

#include <sinter/rewrite/tape.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

struct edge {
  step_index user;
  std::uint32_t slot;
};

/// What an op's `pullback` gets in place of an integer, so that a derivative does not wrap.
constexpr dtype as_real(dtype type) {
  return is_integer(type) ? promote(type, dtype::weak_real) : type;
}

/// Indices stay as they are.
constexpr dtype type_for_slopes(const term& operand) {
  return is_indexing(kind_of(operand)) ? operand.type : as_real(operand.type);
}

/// An adjoint is widened to the dtype of the node that it reaches. In float16, a count of 70,000
/// would overflow.
constexpr dtype widened_for(dtype adjoint, dtype node) {
  return about(adjoint).kind == reals && about(node).kind == reals ? promote(adjoint, node)
                                                                   : adjoint;
}

constexpr bool needs_two_sweeps(const term& e) { return is_complex(e.type) && !e.holomorphic; }

constexpr bool has_real_adjoint(bool root_is_real, const term& node) {
  return root_is_real && !is_complex(node.type);
}

/// Whether a real quotient has an adjoint of the form g / itself, as it has under a logarithm. The
/// divisor then cancels, which saves a division.
constexpr bool has_relative_adjoint(const term& node, const term& adjoint) {
  return class_of(node) == op_class::quotient && class_of(adjoint) == op_class::quotient &&
         adjoint.operands[1]->id == node.id && about(node.type).kind == reals;
}

/// Whether the adjoints of its operands start a new domain, which is the shape of each operand.
constexpr bool has_own_domain(const term& node) { return kind_of(node) > array_kind::beside; }

constexpr bool ends_domain(const term& node) {
  return node.arity == 0 || !node.varying || has_own_domain(node) ||
         node.op->loop == loop_part::held;
}

/// Whether it moves elements to other positions, so that a mask on its result does not apply to its
/// operands.
constexpr bool moves_elements(const term& node) { return kind_of(node) > array_kind::all; }

/// Whether a mask on its result is pulled back like the adjoint, as it is through an op that only
/// moves elements or adds them up.
constexpr bool moves_mask(const term& node) {
  return moves_elements(node) &&
         (kind_of(node) <= array_kind::concatenate || kind_of(node) == array_kind::slice);
}

/// Whether it leaves out some elements of a computed operand. Those need a mask, since their own
/// derivatives may be NaN.
constexpr bool skips_elements(const term& node) {
  const bool selects =
      kind_of(node) == array_kind::part && (kind_of(*node.operands[2]) == array_kind::sliced ||
                                            kind_of(*node.operands[2]) == array_kind::component);
  return (selects || kind_of(node) == array_kind::gather) && node.operands[0]->arity != 0;
}

constexpr bool needs_moved_mask(const term& node, bool is_masked) {
  return skips_elements(node) || (is_masked && moves_mask(node));
}

/// No derivative passes through a condition, from a real number to an integer, or into an operand
/// that is only an annotation. None enters a loop, which gets links instead; see
/// rewrite/loops/linking.hpp.
constexpr bool carries_slope(const term& user, std::size_t slot) {
  if (user.op->loop != loop_part::none && user.op->loop != loop_part::function) {
    return user.op->loop == loop_part::link && slot != 1;
  }
  if (user.op->array != array_kind::none &&
      (slot >= about(user.op->array).values || is_indexing(user.op->array) ||
       is_search(user.op->array))) {
    return false;
  }
  if (class_of(user) == (slot == 0 ? op_class::twin : op_class::identity)) {
    return false;
  }
  const kinds from = about(operand_at(user, slot).type).kind;
  const kinds to = about(user.type).kind;
  return from != booleans && to != booleans && (from == integers || to != integers);
}

constexpr std::size_t count_edges(const step* steps, step_index size) {
  std::size_t count = 0;
  for (step_index i = 0; i < size; ++i) {
    count += operand_count(*steps[i].node);
  }
  return count;
}

/// Lists the uses of each step that carry a derivative: those of step i are edges[first[i]] to
/// edges[first[i + 1]]. `first` has size + 2 zeros, and `edges` room for `count_edges`.
constexpr void list_uses(const step* steps, step_index size, std::uint32_t* first, edge* edges) {
  for (step_index i = 0; i < size; ++i) {
    for (std::uint32_t slot = 0; slot < operand_count(*steps[i].node); ++slot) {
      first[operand_step(steps, i, slot) + 2] += carries_slope(*steps[i].node, slot) ? 1U : 0U;
    }
  }
  for (step_index i = 0; i < size; ++i) {
    first[i + 2] += first[i + 1];
  }
  for (step_index i = 0; i < size; ++i) {
    for (std::uint32_t slot = 0; slot < operand_count(*steps[i].node); ++slot) {
      if (carries_slope(*steps[i].node, slot)) {
        edges[first[operand_step(steps, i, slot) + 1]++] = {i, slot};
      }
    }
  }
}

/// Whether `diff` can pass through these steps, down to the last, which is its variable.
constexpr bool are_elementwise(const step* steps, const step_index* order, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    if (has_own_domain(*steps[order[i]].node) && i + 1 != count) {
      return false;
    }
  }
  return true;
}

/// Writes the steps that depend on `source`, last first, and returns their number. `depends` has a
/// zero for each step.
constexpr step_index list_dependents(const step* steps, step_index size, step_index source,
                                     std::uint8_t* depends, step_index* order) {
  if (source == no_step) {
    return 0;
  }
  depends[source] = 1;
  for (step_index i = source + 1; i < size; ++i) {
    for (std::size_t slot = 0; slot < operand_count(*steps[i].node); ++slot) {
      if (depends[operand_step(steps, i, slot)] != 0 && carries_slope(*steps[i].node, slot)) {
        depends[i] = 1;
      }
    }
  }
  step_index count = 0;
  for (step_index i = size; i-- > source;) {
    if (depends[i] != 0) {
      order[count++] = i;
    }
  }
  return count;
}

} // namespace sinter::detail
