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

/// Twice the step of a choice for its true branch, and one more for its false one. The steps of a
/// loop count as its true branch.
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
  [[nodiscard]] constexpr bool may_be_skipped(step_index i) const {
    const term& node = *steps_[i].node;
    return steps_[i].is_in_body() && node.arity != 0 &&
           (node.op->part != op_form::call || has_list(node));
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
    // A root has a use that is never seen, and a carry has none.
    if (own.uses_seen != steps_[i].uses || own.uses_seen == 0) {
      own.branch = steps_[i].scope == no_step ? trunk : 2 * steps_[i].scope;
    }
    own.depth = depth_of(own.branch);
    if (own.branch != trunk && node.arity != 0 && node.op->lengthy) {
      at_[own.branch / 2].is_skipped[own.branch % 2] = true;
    }
    std::uint32_t branches = 0;
    if (node.arity == 3 && node.op->loop == loop_part::loop) {
      own.is_skipped[0] = true;
    } else if (node.arity == 3 && own.depth < max_depth) {
      own.is_skipped[0] = is_rare(i);
      branches = applies<where_op>(node) ? 2 : static_cast<std::uint32_t>(own.is_skipped[0]);
    }
    for (std::uint32_t k = 0; k < node.arity; ++k) {
      // A loop comes after its steps, so their scope is the lesser. They are not its to skip.
      const step_index operand = steps_[i].operands[k];
      if (!may_be_skipped(operand) || steps_[operand].scope < steps_[i].scope) {
        continue;
      }
      branch_index use = k != 0 && k <= branches ? 2 * i + k - 1 : own.branch;
      for (step_index user = i; steps_[user].scope != steps_[operand].scope;) {
        user = steps_[user].scope;
        use = at_[user].branch;
      }
      entry& used = at_[operand];
      used.branch = used.uses_seen++ == 0 ? use : common_to(used.branch, use);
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
