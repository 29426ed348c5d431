// The loop program: what one fused loop computes, in which order, and where it keeps each value.
//
// It has two sections. The prologue computes what depends on no array, once in each call, and the
// body computes the rest for each pack of elements. `fuse` expands a program into templates, and
// the interpreter translates it into instructions on blocks.
#pragma once

#include <sinter/rewrite/tape.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// Statements that follow each other, both in the program's array and when it runs.
struct statement_block {
  std::uint32_t first = 0;
  std::uint32_t size = 0;
};

/// It computes one step of the tape. For a loop, it repeats a nested block. Or else it is a region:
/// a nested block, which may be skipped unless a condition has the `wanted` value in some lane.
struct statement {
  /// For a region, the step of its condition.
  step_index step = 0;
  statement_block nested{};
  bool wanted = false;
  bool is_loop = false;

  [[nodiscard]] constexpr bool is_region() const { return nested.size != 0 && !is_loop; }
};

/// Values that are held as one type share a bank of slots.
constexpr std::size_t bank_of(dtype type) { return index_of(about(type).held); }

struct loop_section {
  statement_block code;
  /// How many steps it computes, those in regions too, and how many of them are expensive.
  std::uint32_t length = 0;
  std::uint32_t expensive = 0;
  /// Its loops, which count as expensive, and the most states that one of them has.
  std::uint32_t loops = 0;
  std::uint32_t most_states = 0;
  /// The number of slots in each bank, and a list of the banks that have any.
  std::uint32_t slots[strong_dtypes]{};
  dtype banks[strong_dtypes]{};
  std::uint32_t bank_count = 0;
};

/// How many registers of each value go through a kernel together, if it has a loop with so many
/// states. An expensive op needs four to hide its latency. Otherwise the states have work for the
/// processor side by side, and should leave half of its registers free.
constexpr std::size_t registers_in_step(const loop_section& body, std::size_t registers) {
  std::size_t count = 4;
  while (count != 1 && body.expensive == body.loops && 2 * count * body.most_states > registers) {
    count /= 2;
  }
  return count;
}

struct step_home {
  /// In the step's own section and bank. Constants, lists, calls, loops and carries have none.
  std::uint32_t slot = 0;
  /// For a call its first result, and for a result the next one. Likewise for a loop and its
  /// carries.
  step_index next_result = no_step;
};

/// `Statements` has room for two for each step, and `Homes` for one.
template <class Statements, class Homes>
struct basic_loop_program {
  Statements statements{};
  Homes homes{};
  /// The prologue and the body, so that `step::is_in_body` is the index of a step's section.
  loop_section sections[2]{};
  /// The type that masks are made from and applied to most often.
  dtype carrier = dtype::int8;
};

template <std::size_t Steps>
using fixed_loop_program = basic_loop_program<statement[2 * Steps], step_home[Steps]>;

/// Whether a loop only brings the rewound states of the one around it to their next position.
constexpr bool is_replay(const step* steps, const step_home* homes, step_index loop) {
  return steps[homes[loop].next_result].node->op->is_rewound;
}

/// Visits the steps that a statement reads. Those of a call are in a list.
constexpr void for_each_operand(const step* steps, step_index i, const auto& visit) {
  if (form_of(*steps[i].node) != op_form::call) {
    for (std::size_t k = 0; k < steps[i].node->arity; ++k) {
      visit(steps[i].operands[k]);
    }
    return;
  }
  for (i = steps[i].operands[0]; steps[i].node->arity != 0; i = steps[i].operands[1]) {
    visit(steps[i].operands[0]);
  }
}

} // namespace sinter::detail
