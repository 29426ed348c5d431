// Where the values of an unrolled function are used, and how many registers they need.
#pragma once

#include <sinter/runtime/jit/primitives.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

struct liveness {
  struct uses {
    value_id first = no_value;
    /// How many are outside rare regions.
    std::uint32_t common = 0;
    /// For each operand of this primitive, its next use after this one.
    std::array<value_id, 3> later{};
  };

  /// For each primitive.
  std::vector<uses> of;
  /// The most vectors that are alive at once outside rare regions, without the invariants.
  int most_vectors = 0;

  liveness(const std::vector<primitive>& code, bool has_opmasks) : of(code.size()) {
    const auto vectors_for = [&](value_id id) {
      return code[id].code > opcode::returned && !(code[id].is_mask && has_opmasks) ? 1 : 0;
    };
    int live = 0;
    int rare_depth = 0;
    for (auto id = static_cast<value_id>(code.size()); id-- > 0;) {
      const primitive& each = code[id];
      rare_depth += rare_regions_ended_by(each);
      live -= of[id].first != no_value ? vectors_for(id) : 0;
      const auto arity = static_cast<std::size_t>(3 - std::ranges::count(each.operands, no_value));
      for (std::size_t k = 0; k < arity; ++k) {
        of[id].later[k] = of[each.operands[k]].first;
      }
      for (std::size_t k = 0; k < arity; ++k) {
        uses& operand = of[each.operands[k]];
        live += std::exchange(operand.first, id) == no_value ? vectors_for(each.operands[k]) : 0;
        operand.common += rare_depth == 0 && each.code != opcode::hold ? 1 : 0;
      }
      most_vectors = std::max(most_vectors, rare_depth == 0 ? live : 0);
    }
  }

private:
  /// It is -1 at the start of one.
  static int rare_regions_ended_by(const primitive& each) {
    if ((each.code != opcode::begin_region && each.code != opcode::end_region) ||
        each.immediate == 0) {
      return 0;
    }
    return each.code == opcode::end_region ? 1 : -1;
  }
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
