// The order of work in reverse-mode differentiation, which both engines follow.
//
// A node's adjoint is a value and a mask: the branches by which the root reaches it. Masks are
// applied by selection, after the local slopes, so a branch that is not taken adds exactly 0.
// A node's incoming flows are combined pairwise, in the order of `edges`.
#pragma once

#include <sinter/rewrite/tape.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

struct edge {
  step_index user;
  std::uint32_t slot;
};

/// Lists the uses of each step: those of step i are edges[first[i]] to edges[first[i + 1]].
/// `first` has size + 2 zeros, and `edges` room for every operand.
constexpr void list_uses(const step* steps, step_index size, std::uint32_t* first, edge* edges) {
  for (step_index i = 0; i < size; ++i) {
    first[i + 2] = first[i + 1] + (steps[i].user == no_step ? 0 : steps[i].uses);
  }
  for (step_index i = 0; i < size; ++i) {
    for (std::uint32_t slot = 0; slot < steps[i].node->arity; ++slot) {
      edges[first[steps[i].operands[slot] + 1]++] = {i, slot};
    }
  }
}

/// Writes the steps that depend on `source`, last first, and returns their number. No slope passes
/// through a condition. `depends` has a zero for each step.
constexpr step_index list_dependents(const step* steps, step_index size, step_index source,
                                     std::uint8_t* depends, step_index* order) {
  if (source == no_step) {
    return 0;
  }
  depends[source] = 1;
  for (step_index i = source + 1; i < size; ++i) {
    for (std::size_t slot = 0; slot < steps[i].node->arity; ++slot) {
      depends[i] |= steps[i].node->type == dtype::boolean ? 0 : depends[steps[i].operands[slot]];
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
