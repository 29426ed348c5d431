// The shortcut of a long tape: the same steps, without the guards for rare cases.
//
// A rare choice becomes its usual branch, and a NaN is not replaced by 0 if it is sure to show in a
// result. A kernel runs the shortcut first. If a rare condition holds or such a result is NaN, it
// runs the whole tape for those elements. So the bits are those of the whole tape.
#pragma once

#include <sinter/codegen/branches.hpp>
#include <sinter/expr/conversion.hpp>
#include <sinter/ops/safeguards.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// Whether the result is NaN, or else does not depend on the operand, if that is NaN.
constexpr bool passes_nan(const term& node) {
  const op_class is = class_of(node);
  const bool is_contracted =
      applies<muladd_op>(node) || applies<mulsub_op>(node) || applies<negmuladd_op>(node);
  return about(node.type).kind == reals &&
         ((is >= op_class::sum && is <= op_class::quotient) || is == op_class::negation ||
          is_contracted || applies<where_op>(node));
}

/// Roughly the instructions that run for every element.
constexpr std::size_t usual_cost(const step* steps, step_index size, bool in_body) {
  const branch_tree branches(steps, size);
  std::size_t cost = 0;
  for (step_index i = 0; i < size; ++i) {
    const term& node = *steps[i].node;
    if (node.arity != 0 && node.varying == in_body && branches.branch_of(i) == trunk) {
      cost += node.op->lengthy ? 16 : 1;
    }
  }
  return cost;
}

/// Its steps keep their positions, and those that it leaves out become constants. If the tape has
/// a body, the prologue stays as it is, so that both versions can share it.
template <std::size_t Size, std::size_t Roots>
struct shortcut {
  step steps[Size]{};
  step_index roots[Roots]{};
  /// Conditions that must be false, and numbers that must not be NaN.
  step_index tests[Size]{};
  std::size_t test_count = 0;
  step_index size = Size;
  bool has_body = false;

  constexpr shortcut(const step* whole, const step_index* results) {
    const list<entry> memory(Size);
    entry* const at = memory.begin();
    for (std::size_t k = 0; k < Roots; ++k) {
      has_body = has_body || whole[results[k]].node->varying;
      ++at[results[k]].uses;
    }
    for (step_index i = Size; i-- > 0;) {
      steps[i] = whole[i];
      pass_to_operands(at, i);
    }
    for (step_index i = 0; i < Size; ++i) {
      redirect(at, i);
    }
    for (std::size_t k = 0; k < Roots; ++k) {
      roots[k] = at[results[k]].stand_in;
      if (at[results[k]].lacks_guard) {
        add_test(at, roots[k]);
      }
    }
  }

private:
  struct entry {
    std::uint32_t uses = 0;
    /// A NaN in it could change a result without making that NaN.
    bool may_hide_nan = false;
    /// It is a guard, whose last operand takes its place.
    bool is_bypassed = false;
    step_index stand_in = 0;
    /// It depends on a NaN that is not replaced.
    bool lacks_guard = false;
    bool is_tested = false;
  };

  static constexpr term left_out = leaf_term(role::constant, dtype::boolean, false, 0);

  [[nodiscard]] constexpr bool may_change(const term& node) const {
    return node.varying == has_body;
  }

  /// All the users of the step have been visited.
  constexpr void pass_to_operands(entry* at, step_index i) {
    const term& node = *steps[i].node;
    entry& own = at[i];
    // An admission may throw.
    own.uses += node.arity != 0 && needs_admission(node) ? 1U : 0U;
    if (own.uses == 0 || !may_change(node)) {
      return;
    }
    const bool is_rare = class_of(node) == op_class::rare_choice;
    own.is_bypassed = is_rare || (applies<where_nan_op>(node) && !own.may_hide_nan &&
                                  about(node.type).kind == reals);
    if (is_rare) {
      ++at[steps[i].operands[0]].uses;
    }
    const bool hides_nan = own.may_hide_nan || !(own.is_bypassed || passes_nan(node));
    for (std::size_t k = own.is_bypassed ? 2 : 0; k < node.arity; ++k) {
      entry& operand = at[steps[i].operands[k]];
      operand.uses += own.is_bypassed ? own.uses : 1;
      operand.may_hide_nan = operand.may_hide_nan || hides_nan;
    }
  }

  /// Its operands have been visited.
  constexpr void redirect(entry* at, step_index i) {
    step& own = steps[i];
    at[i].stand_in = i;
    if (!may_change(*own.node)) {
      return;
    }
    if (at[i].is_bypassed) {
      const bool is_rare = class_of(*own.node) == op_class::rare_choice;
      at[i].stand_in = at[own.operands[2]].stand_in;
      at[i].lacks_guard = !is_rare || at[own.operands[2]].lacks_guard;
      if (is_rare) {
        add_test(at, own.operands[0]);
      }
    }
    own.uses = at[i].uses;
    own.node = own.uses == 0 || at[i].is_bypassed ? &left_out : own.node;
    for (std::size_t k = 0; k < own.node->arity; ++k) {
      at[i].lacks_guard = at[i].lacks_guard || at[own.operands[k]].lacks_guard;
      own.operands[k] = at[own.operands[k]].stand_in;
    }
  }

  constexpr void add_test(entry* at, step_index i) {
    if (!at[i].is_tested) {
      at[i].is_tested = true;
      tests[test_count++] = i;
    }
  }
};

} // namespace sinter::detail
