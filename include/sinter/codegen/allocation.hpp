// Where each step of a tape is computed, before the loop or in it, and which slot holds its value.
#pragma once

#include <sinter/rewrite/tape.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail::inline SINTER_ISA {

/// Values that are held as one type share a bank of slots.
constexpr std::size_t bank_of(dtype type) { return index_of(about(type).held); }

template <std::size_t Size>
struct allocation {
  struct part {
    step_index steps[Size]{};
    std::uint32_t length = 0;
    std::uint32_t lengthy = 0;
    std::uint32_t slots[strong_dtypes]{};
    /// The banks that have any.
    dtype banks[strong_dtypes]{};
    std::uint32_t bank_count = 0;

    constexpr std::uint32_t new_slot(std::size_t bank) {
      if (slots[bank] == 0) {
        banks[bank_count++] = static_cast<dtype>(bank);
      }
      return slots[bank]++;
    }
  };

  /// Before the loop, and in it.
  part parts[2];
  std::uint32_t slot[Size]{};

  /// The type that masks are made from and applied to most often.
  dtype carrier = dtype::int8;

  /// A root counts as a use that never comes, so its slot is kept to the end.
  constexpr explicit allocation(const step* steps) {
    std::uint32_t seen[Size]{};
    // Vacant slots form a list for each bank, of the steps that last held them, plus one.
    std::uint32_t vacant[strong_dtypes]{};
    std::uint32_t next_vacant[Size]{};
    for (step_index i = 0; i < Size; ++i) {
      const term& node = *steps[i].node;
      for (std::size_t k = 0; k < node.arity; ++k) {
        const step_index operand = steps[i].operands[k];
        if (node.operands[k]->varying && ++seen[operand] == steps[operand].uses) {
          std::uint32_t& first = vacant[bank_of(node.operands[k]->type)];
          next_vacant[operand] = first;
          first = operand + 1;
        }
      }
      if (node.kind == role::constant) {
        continue;
      }
      part& where = parts[node.varying ? 1 : 0];
      const std::size_t bank = bank_of(node.type);
      if (node.varying && vacant[bank] != 0) {
        slot[i] = slot[vacant[bank] - 1];
        vacant[bank] = next_vacant[vacant[bank] - 1];
      } else {
        slot[i] = where.new_slot(bank);
      }
      where.steps[where.length++] = i;
      where.lengthy += node.kind == role::operation && node.op->lengthy ? 1 : 0;
      if (node.varying && node.arity > 1) {
        vote(node);
      }
    }
  }

private:
  std::uint32_t votes_[strong_dtypes]{};

  constexpr void vote(const term& node) {
    const dtype last = node.operands[node.arity - 1]->type;
    if (last != dtype::boolean &&
        (node.type == dtype::boolean || node.operands[0]->type == dtype::boolean) &&
        ++votes_[bank_of(part_of(last))] > votes_[index_of(carrier)]) {
      carrier = about(part_of(last)).held;
    }
  }
};

} // namespace sinter::detail::inline SINTER_ISA
