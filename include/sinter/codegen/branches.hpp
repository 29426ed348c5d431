// Finds the steps of a tape that serve only one branch of a `where`. A loop skips an expensive
// branch while no lane takes it, which makes the rare cases of stabilizing rules nearly free.
#pragma once

#include <sinter/core/list.hpp>
#include <sinter/ops/selection.hpp>
#include <sinter/rewrite/guard.hpp>
#include <sinter/rewrite/tape.hpp>

#include <algorithm>
#include <cstdint>

namespace sinter::detail {

/// Twice the step of a choice for its true branch, and one more for its false one.
using branch_index = std::uint32_t;

/// What is in no branch.
inline constexpr branch_index trunk = ~branch_index{0};

class branch_tree {
public:
  constexpr branch_tree(const step* steps, step_index size)
      : steps_(steps), memory_(size), at_(memory_.begin()) {
    for (step_index i = size; i-- > 0;) {
      pass_to_operands(i);
    }
    // A cheap branch is left in the one around it.
    for (step_index i = size; i-- > 0;) {
      if (branch_index& own = at_[i].branch; own != trunk && !at_[own / 2].is_skipped[own % 2]) {
        own = at_[own / 2].branch;
      }
    }
  }

  /// The innermost branch that has all the uses of a step, and is rare or has an expensive op.
  [[nodiscard]] constexpr branch_index branch_of(step_index i) const { return at_[i].branch; }

private:
  /// A choice that is nested deeper has no branches. This keeps the search linear.
  static constexpr std::uint32_t max_depth = 64;

  struct entry {
    branch_index branch = trunk;
    std::uint32_t depth = 0;
    std::uint32_t uses_seen = 0;
    /// For a choice, whether each of its branches is worth skipping.
    bool is_skipped[2]{};
  };

  /// The calls of routines stay in the trunk, since they may have effects.
  static constexpr bool may_be_skipped(const term& node) {
    return node.varying && node.arity != 0 && (node.op->part != op_form::call || has_list(node));
  }

  [[nodiscard]] constexpr bool is_rare(step_index i) const {
    return class_of(*steps_[i].node) == op_class::rare_choice;
  }

  [[nodiscard]] constexpr std::uint32_t depth_of(branch_index branch) const {
    return branch == trunk ? 0 : at_[branch / 2].depth + 1;
  }

  /// All the users of the step have been visited.
  constexpr void pass_to_operands(step_index i) {
    const term& node = *steps_[i].node;
    entry& own = at_[i];
    // A root has a use that is never seen.
    own.branch = own.uses_seen == steps_[i].uses ? own.branch : trunk;
    own.depth = depth_of(own.branch);
    if (own.branch != trunk && node.op->lengthy) {
      at_[own.branch / 2].is_skipped[own.branch % 2] = true;
    }
    std::uint32_t branches = 0;
    if (node.arity == 3 && own.depth < max_depth) {
      own.is_skipped[0] = is_rare(i);
      branches = applies<where_op>(node) ? 2 : static_cast<std::uint32_t>(own.is_skipped[0]);
    }
    for (std::uint32_t k = 0; k < node.arity; ++k) {
      if (const step_index operand = steps_[i].operands[k]; may_be_skipped(*steps_[operand].node)) {
        const branch_index use = k != 0 && k <= branches ? 2 * i + k - 1 : own.branch;
        entry& used = at_[operand];
        used.branch = used.uses_seen++ == 0 ? use : common_to(used.branch, use);
      }
    }
  }

  /// The innermost branch that runs whenever one of these does, and no later.
  [[nodiscard]] constexpr branch_index common_to(branch_index a, branch_index b) const {
    while (a != b && a != trunk && b != trunk) {
      if (are_taken_together(a / 2, b / 2)) {
        return std::min(a, b);
      }
      branch_index& inner = depth_of(a) > depth_of(b) ? a : b;
      inner = at_[inner / 2].branch;
    }
    return std::max(a, b);
  }

  /// Rare choices by one condition, in one place, may share the work of their branches.
  [[nodiscard]] constexpr bool are_taken_together(step_index a, step_index b) const {
    return is_rare(a) && is_rare(b) && steps_[a].operands[0] == steps_[b].operands[0] &&
           at_[a].branch == at_[b].branch;
  }

  const step* steps_;
  list<entry> memory_;
  /// A raw pointer is faster in constant evaluation.
  entry* at_;
};

} // namespace sinter::detail
