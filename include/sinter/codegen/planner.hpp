// The planner, which turns a tape into a loop program. It runs during compilation for `fuse`, and
// as ordinary code for the runtime graph, in linear time.
#pragma once

#include <sinter/codegen/branches.hpp>
#include <sinter/codegen/loop_program.hpp>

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
    /// For a choice, the first step in each of its branches.
    step_index first_in_branch[2]{no_step, no_step};
    std::uint32_t uses_seen = 0;
    /// The vacant slots of a bank form a list, of the steps that last held them.
    std::uint32_t next_vacant = 0;
  };

  /// Links the steps of each section and each branch, in the order of the tape.
  constexpr void sort_into_blocks(step_index size) {
    const branch_tree branches(steps_, size);
    for (step_index i = size; i-- > 0;) {
      const term& node = *steps_[i].node;
      if (form_of(node) == op_form::result) {
        homes_[i].next_result = homes_[steps_[i].operands[0]].next_result;
        homes_[steps_[i].operands[0]].next_result = i;
      } else if (node.kind != role::constant && form_of(node) != op_form::list) {
        const branch_index own = branches.branch_of(i);
        step_index& first =
            own == trunk ? first_in_section_[node.varying] : at_[own / 2].first_in_branch[own % 2];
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
      block.size += 1U + (at_[i].first_in_branch[0] != no_step ? 1 : 0) +
                    (at_[i].first_in_branch[1] != no_step ? 1 : 0);
    }
    statement* next = statements_ + written_;
    written_ += block.size;
    for (step_index i = first; i != no_step; i = at_[i].next) {
      for (std::size_t side = 0; side < 2; ++side) {
        if (const step_index nested = at_[i].first_in_branch[side]; nested != no_step) {
          *next++ = {steps_[i].operands[0], write_block(nested), side == 0};
        }
      }
      *next++ = {i};
      assign_slots(i);
      tally(*steps_[i].node);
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
        std::uint32_t& vacant = vacant_[in_body_][bank_of(steps_[i].node->type)];
        at_[i].next_vacant = vacant;
        vacant = i + 1;
        return;
      }
      release(steps_[i].operands[0]);
    }
  }

  constexpr bool is_last_use(step_index i) {
    const term& node = *steps_[i].node;
    return node.kind != role::constant && node.varying == in_body_ &&
           ++at_[i].uses_seen == steps_[i].uses;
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
