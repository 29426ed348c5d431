// The planner, which turns a tape into a loop program. It runs during compilation for `fuse`, and
// as ordinary code for the runtime graph, in linear time.
#pragma once

#include <sinter/codegen/branches.hpp>
#include <sinter/codegen/loop_program.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace sinter::detail {

class loop_planner {
public:
  /// Fills in the program, whose arrays have room for this tape.
  template <class Program>
  constexpr loop_planner(const step* steps, step_index size, Program& program)
      : steps_(steps), statements_(&program.statements[0]), homes_(&program.homes[0]),
        sections_(program.sections), memory_(size), at_(memory_.begin()) {
    sort_into_blocks(size);
    for (const bool in_body : {false, true}) {
      in_body_ = in_body;
      sections_[in_body].code = write_block(first_in_section_[in_body]);
    }
    program.carrier = carrier_;
  }

private:
  struct entry {
    /// The next step in its block.
    step_index next = no_step;
    /// For a choice, the first step in each of its branches. For a loop, its first step.
    step_index first_in_branch[2]{no_step, no_step};
    std::uint32_t uses_seen = 0;
    /// The vacant slots of a bank form a list, of the steps that last held them.
    std::uint32_t next_vacant = 0;
    /// For a loop, the first in a list of the steps before it that it is the last to use, plus one.
    std::uint32_t first_held = 0;
  };

  /// Links the steps of each section and each branch, in the order of the tape.
  constexpr void sort_into_blocks(step_index size) {
    const branch_tree branches(steps_, size);
    for (step_index i = size; i-- > 0;) {
      const term& node = *steps_[i].node;
      const loop_part part = loop_part_of(node);
      if (form_of(node) == op_form::result || part == loop_part::carry) {
        const step_index whole = part == loop_part::carry ? steps_[i].scope : steps_[i].operands[0];
        homes_[i].next_result = homes_[whole].next_result;
        homes_[whole].next_result = i;
      } else if (!node.is_constant() && form_of(node) != op_form::list &&
                 part != loop_part::state) {
        const branch_index own = branches.branch_of(i);
        step_index& first = own == trunk ? first_in_section_[steps_[i].is_in_body()]
                                         : at_[own / 2].first_in_branch[own % 2];
        at_[i].next = first;
        first = i;
      }
    }
  }

  /// A branch becomes a region just before its choice. Slots are assigned in the order in which the
  /// statements run.
  constexpr statement_block write_block(step_index first) {
    statement_block block{written_};
    for (step_index i = first; i != no_step; i = at_[i].next) {
      block.size += 1U + (at_[i].first_in_branch[0] != no_step && !is_loop(i) ? 1 : 0) +
                    (at_[i].first_in_branch[1] != no_step ? 1 : 0);
    }
    statement* next = statements_ + written_;
    written_ += block.size;
    for (step_index i = first; i != no_step; i = at_[i].next) {
      tally(*steps_[i].node);
      if (is_loop(i)) {
        *next++ = {i, write_loop(i), false, true};
        continue;
      }
      for (std::size_t side = 0; side < 2; ++side) {
        if (const step_index nested = at_[i].first_in_branch[side]; nested != no_step) {
          *next++ = {steps_[i].operands[0], write_block(nested), side == 0};
        }
      }
      *next++ = {i};
      assign_slots(i);
    }
    return block;
  }

  [[nodiscard]] constexpr bool is_loop(step_index i) const {
    return steps_[i].node->arity != 0 && steps_[i].node->op->loop == loop_part::loop;
  }

  /// The states have their slots from before the first step, and all that the loop reads keeps its
  /// own until after the last.
  constexpr statement_block write_loop(step_index loop) {
    const step_index first = homes_[loop].next_result;
    std::uint32_t states = 0;
    for (step_index carry = first; carry != no_step; carry = homes_[carry].next_result, ++states) {
      occupy(steps_[carry].operands[0]);
    }
    loop_section& section = sections_[in_body_];
    ++section.loops;
    section.most_states = std::max(section.most_states, states);
    scope_ = loop;
    const statement_block block = write_block(at_[loop].first_in_branch[0]);
    scope_ = steps_[loop].scope;
    for (step_index each = loop; each != no_step; each = homes_[each].next_result) {
      for (const step_index operand : steps_[each].operands) {
        release(operand);
      }
    }
    while (at_[loop].first_held != 0) {
      const step_index held = at_[loop].first_held - 1;
      at_[loop].first_held = at_[held].next_vacant;
      vacate(held);
    }
    return block;
  }

  /// A result may take the slot of an operand, unless it is that of a call.
  constexpr void assign_slots(step_index i) {
    const bool is_call = form_of(*steps_[i].node) == op_form::call;
    for (step_index each = homes_[i].next_result; each != no_step;
         each = homes_[each].next_result) {
      occupy(each);
    }
    for (std::size_t k = 0; k < steps_[i].node->arity; ++k) {
      release(steps_[i].operands[k]);
    }
    if (!is_call) {
      occupy(i);
    }
  }

  constexpr void occupy(step_index i) {
    const std::size_t bank = bank_of(steps_[i].node->type);
    if (std::uint32_t& vacant = vacant_[in_body_][bank]; vacant != 0) {
      homes_[i].slot = homes_[vacant - 1].slot;
      vacant = at_[vacant - 1].next_vacant;
      return;
    }
    loop_section& own = sections_[in_body_];
    if (own.slots[bank] == 0) {
      own.banks[own.bank_count++] = static_cast<dtype>(bank);
    }
    homes_[i].slot = own.slots[bank]++;
  }

  /// Frees a step's slot at its last use. That never comes for a root, or for a value of the
  /// prologue that the body reads.
  constexpr void release(step_index i) {
    for (; is_last_use(i); i = steps_[i].operands[1]) {
      if (form_of(*steps_[i].node) != op_form::list) {
        vacate(i);
        return;
      }
      release(steps_[i].operands[0]);
    }
  }

  /// A value from outside a loop that is being written waits for the end of that loop.
  constexpr void vacate(step_index i) {
    step_index loop = scope_;
    while (loop != no_step && steps_[loop].scope != steps_[i].scope) {
      loop = steps_[loop].scope;
    }
    std::uint32_t& first =
        loop != no_step ? at_[loop].first_held : vacant_[in_body_][bank_of(steps_[i].node->type)];
    at_[i].next_vacant = first;
    first = i + 1;
  }

  constexpr bool is_last_use(step_index i) {
    return !steps_[i].node->is_constant() && steps_[i].is_in_body() == in_body_ &&
           ++at_[i].uses_seen == steps_[i].uses && !is_loop(i);
  }

  constexpr void tally(const term& node) {
    ++sections_[in_body_].length;
    sections_[in_body_].expensive += node.arity != 0 && node.op->lengthy ? 1 : 0;
    if (in_body_ && node.arity > 1) {
      const dtype last = node.operands[node.arity - 1]->type;
      if (last != dtype::boolean &&
          (node.type == dtype::boolean || node.operands[0]->type == dtype::boolean) &&
          ++mask_uses_[bank_of(part_of(last))] > mask_uses_[index_of(carrier_)]) {
        carrier_ = about(part_of(last)).held;
      }
    }
  }

  const step* steps_;
  statement* statements_;
  step_home* homes_;
  loop_section* sections_;
  list<entry> memory_;
  /// A raw pointer is faster in constant evaluation.
  entry* at_;

  step_index first_in_section_[2]{no_step, no_step};
  std::uint32_t written_ = 0;
  bool in_body_ = false;
  /// The loop whose steps are being written.
  step_index scope_ = no_step;
  /// For each section and bank, the first of its vacant list plus one.
  std::uint32_t vacant_[2][strong_dtypes]{};
  std::uint32_t mask_uses_[strong_dtypes]{};
  dtype carrier_ = dtype::int8;
};

template <std::size_t Steps>
constexpr fixed_loop_program<Steps> plan_loop(const step* steps) {
  fixed_loop_program<Steps> program;
  (void)loop_planner(steps, Steps, program);
  return program;
}

} // namespace sinter::detail
