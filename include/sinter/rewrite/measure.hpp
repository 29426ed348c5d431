// What both engines measure of a graph, to stop an equilibrium or to choose between alternatives.
#pragma once

#include <sinter/expr/term.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sinter {

enum class stop_reason : std::uint8_t {
  /// Every pass ran to its end, and every equilibrium settled.
  finished,
  round_limit,
  growth_limit,
  /// A walk was undone, since its rules kept rewriting their own result.
  looping,
};

namespace detail {

/// Why an equilibrium stops after a round that changed the graph; `finished` if it goes on.
constexpr stop_reason limit_reached(std::size_t round, std::size_t rounds, std::size_t ops,
                                    std::size_t ops_at_start, std::size_t growth) {
  constexpr std::size_t allowance = 8; // So that a tiny graph has some room.
  if (ops / (ops_at_start + allowance) >= growth) {
    return stop_reason::growth_limit;
  }
  return round >= rounds ? stop_reason::round_limit : stop_reason::finished;
}

/// The rough cost of an op, where an addition costs 1. The count of a loop is not known.
struct estimated_cost {
  static constexpr double of(const term& node) {
    if (node.op->lengthy) {
      return node.op->loop == loop_part::loop ? 2048 : 16;
    }
    return node.op->name == "div" || node.op->name == "sqrt" ? 6 : 1;
  }
};

template <auto Function>
struct given_cost {
  static constexpr double of(const term& node) { return Function(node.op->name, node.type); }
};

/// An op that is computed once, before the loop, adds almost nothing to the cost.
constexpr double weight_of(const term& node) { return node.varying ? 1 : 0x1p-10; }

} // namespace detail
} // namespace sinter
