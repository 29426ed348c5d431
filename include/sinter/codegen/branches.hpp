// The steps of a tape that serve only one branch of a `where`. A loop skips those of a costly
// branch while no lane takes it, which makes the rare cases of stabilizing rules nearly free.
#pragma once

#include <sinter/ops/selection.hpp>
#include <sinter/rewrite/guard.hpp>
#include <sinter/rewrite/tape.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail::inline SINTER_ISA {

template <std::size_t Size>
struct branches {
  /// Twice the step of a `where`, and one more for its last operand.
  using branch = std::uint32_t;
  static constexpr branch trunk = 2 * Size;

  /// For each step, the innermost branch that has all its uses, and is rare or has a lengthy op.
  branch of[Size]{};

  constexpr explicit branches(const step* steps) {
    std::uint32_t seen[Size]{};
    bool is_costly[2 * Size + 1]{};
    for (step_index i = Size; i-- > 0;) {
      const term& node = *steps[i].node;
      // A root has a use that is never seen.
      of[i] = node.varying && node.arity != 0 && seen[i] == steps[i].uses ? of[i] : trunk;
      is_costly[of[i]] = is_costly[of[i]] || (node.arity != 0 && node.op->lengthy);
      const bool is_rare = class_of(node) == op_class::rare_choice;
      const bool chooses = is_rare || (node.arity == 3 && applies<where_op>(node));
      const step_index chooser = is_rare ? last_alike(steps, i) : i;
      is_costly[2 * chooser] = is_costly[2 * chooser] || is_rare;
      for (std::uint32_t k = 0; k < node.arity; ++k) {
        const step_index operand = steps[i].operands[k];
        const branch use = chooses && k != 0 && (k == 1 || !is_rare) ? 2 * chooser + k - 1 : of[i];
        of[operand] = seen[operand]++ == 0 ? use : around(of[operand], use);
      }
    }
    for (step_index i = Size; i-- > 0;) {
      of[i] = of[i] == trunk || is_costly[of[i]] ? of[i] : of[of[i] / 2];
    }
  }

private:
  /// Rare choices by one condition share their branch, if they are in the same place.
  [[nodiscard]] constexpr step_index last_alike(const step* steps, step_index i) const {
    const step_index last = steps[steps[i].operands[0]].user;
    return class_of(*steps[last].node) == op_class::rare_choice && of[last] == of[i] ? last : i;
  }

  /// The innermost branch that has both.
  [[nodiscard]] constexpr branch around(branch a, branch b) const {
    while (a != b) {
      branch& inner = a < b ? a : b;
      inner = of[inner / 2];
    }
    return a;
  }
};

} // namespace sinter::detail::inline SINTER_ISA
