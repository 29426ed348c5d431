// How a loop stands in a graph, and what each term knows of the loops in it and around it.
//
//   loop_result(loop(count, going, carries(carry(state, start, next), ...)), state)
//
// A `state` is a bound variable, and `next` is a formula in the states of its loop. All of these
// are ordinary nodes, so rules rewrite a step, and merging, saving and printing know nothing of
// loops. What depends on no state is an invariant, and the planner computes it before the loop.
//
// A state is known by a key, which has its index and the level of its loop. A loop has a higher
// level than those inside it that use its states, so no state is captured by the wrong loop. To
// find that level, a step first runs on trial states, which have level 0.
#pragma once

#include <sinter/expr/op.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

enum class loop_misuse : std::uint8_t { none, malformed, varying_count, array_op, too_deep };

constexpr const char* explanation(loop_misuse error) {
  switch (error) {
  case loop_misuse::varying_count:
    return "the count of a loop must be a constant or a parameter; for steps that differ from "
           "element to element, use iterate_while";
  case loop_misuse::array_op:
    return "a step goes element by element, so its state cannot enter a reduction, a scan, a "
           "table or another array op";
  case loop_misuse::too_deep:
    return "loops that use the state of a loop around them are at most 31 deep, or in a row";
  default:
    return "the parts of a loop do not fit together";
  }
}

struct loop_facts {
  /// A bit for each level whose states it depends on, outside the loop that binds them.
  std::uint32_t open = 0;
  /// The highest level in it, and at least 1 if it has any part of a loop.
  std::uint8_t highest = 0;
  /// The highest level among its loops that depend on a trial state.
  std::uint8_t highest_on_trial = 0;
  /// For a term that is open: whether it would vary even if the states did not.
  bool reads_arrays = false;
  loop_misuse error{};

  /// Takes in the facts of a nested function's body, which will be put around its operands.
  constexpr void enclose_in(std::uint8_t highest_in_body) {
    highest = highest < highest_in_body ? highest_in_body : highest;
    if ((open & 1) != 0 && highest_on_trial < highest_in_body) {
      highest_on_trial = highest_in_body;
    }
  }
};

/// The last two decimal digits of a key are its level.
inline constexpr std::uint64_t levels_in_key = 100;

constexpr std::uint64_t state_key(std::uint64_t level, std::uint64_t index) {
  return index * levels_in_key + (level <= max_loop_level ? level : max_loop_level + 1);
}

constexpr loop_part loop_part_of(const auto& node) {
  return node.arity == 0 || node.is_nested_call ? loop_part::none : node.op->loop;
}

/// A chain of `carries`, or the one `carry` that ends it.
constexpr bool is_carry_list(const auto& node) {
  return loop_part_of(node) == loop_part::carry || loop_part_of(node) == loop_part::carries;
}

/// Whether it is only a part of a loop or a scan, and has no value.
constexpr bool is_loop_frame(const auto& node) {
  return is_carry_list(node) || loop_part_of(node) == loop_part::loop ||
         loop_part_of(node) == loop_part::scan;
}

/// That of a state, of a carry, or of the first in a list of them.
constexpr std::uint64_t level_of(const auto& node) {
  return loop_part_of(node) == loop_part::state ? node.operands[0]->payload % levels_in_key
                                                : level_of(*node.operands[0]);
}

/// That of a loop, a scan or a root.
constexpr std::uint64_t bound_level(const auto& node) {
  return level_of(*node.operands[loop_part_of(node) == loop_part::root ? 1 : 2]);
}

/// Whether each operand is the part of a loop that its place calls for.
constexpr bool has_fitting_parts(const auto& node) {
  using enum loop_part;
  const auto part = [&](std::size_t slot) { return loop_part_of(*node.operands[slot]); };
  const auto is_value = [&](std::size_t slot) {
    return slot >= node.arity || !is_loop_frame(*node.operands[slot]);
  };
  switch (loop_part_of(node)) {
  case state:
    return node.operands[0]->is_constant() && (node.operands[1]->is_constant() || part(1) == zero);
  case carry:
    return part(0) == state && is_value(1) && is_value(2);
  case carries:
    return part(0) == carry && is_carry_list(*node.operands[1]) &&
           level_of(*node.operands[0]) == level_of(*node.operands[1]);
  case loop:
    return is_value(0) && is_carry_list(*node.operands[2]) &&
           (node.operands[1]->is_constant() ||
            (part(1) == state && level_of(*node.operands[1]) == level_of(*node.operands[2])));
  case scan:
    return is_carry_list(*node.operands[2]);
  case result:
    return part(0) == loop && part(1) == state &&
           level_of(*node.operands[1]) == level_of(*node.operands[0]->operands[2]);
  case scanned:
    return part(0) == scan && part(2) == state;
  case root:
    return is_value(0) && part(1) == state && is_value(2);
  default:
    return is_value(0) && is_value(1) && is_value(2);
  }
}

/// What the operands of a node say about its loops. The shape of an array op may be written as any
/// formula, and is left out.
constexpr loop_facts loops_under(const auto& node) {
  const loop_part part = loop_part_of(node);
  const array_kind_info& slots = about(node.is_nested_call ? array_kind::none : node.op->array);
  loop_facts all{.highest = 1};
  for (std::size_t slot = 0; slot < (part == loop_part::result ? 1U : node.arity); ++slot) {
    const loop_facts& given = node.operands[slot]->loops;
    all.highest = all.highest < given.highest ? given.highest : all.highest;
    if ((slot < slots.values || slot >= slots.values + slots.shapes) &&
        part != loop_part::scanned) {
      all.open |= given.open;
      all.highest_on_trial = all.highest_on_trial < given.highest_on_trial ? given.highest_on_trial
                                                                           : all.highest_on_trial;
      all.reads_arrays |= given.open != 0 ? given.reads_arrays : node.operands[slot]->varying;
    }
  }
  return all;
}

/// Closes the level of a loop, a scan or a root.
constexpr void bind_level(const auto& node, loop_facts& own) {
  const std::uint64_t level = bound_level(node);
  if (loop_part_of(node) == loop_part::loop && node.operands[0]->varying) {
    own.error = loop_misuse::varying_count;
  } else if (level == 0) {
    own.error = loop_misuse::malformed;
  }
  own.open &= ~(std::uint32_t{1} << level);
  own.enclose_in(static_cast<std::uint8_t>(level));
}

/// Fills in the facts of a term that is a part of a loop, or has one under it.
constexpr void infer_loop_facts(auto& node) {
  const loop_part part = loop_part_of(node);
  loop_facts& own = node.loops = loops_under(node);
  if (!has_fitting_parts(node)) {
    own.error = loop_misuse::malformed;
  } else if (part == loop_part::state) {
    own.error = level_of(node) > max_loop_level ? loop_misuse::too_deep : loop_misuse::none;
    own.open = std::uint32_t{1} << level_of(node) % (max_loop_level + 1);
  } else if (part == loop_part::function) {
    own.enclose_in(node.operands[0]->loops.highest);
  } else if (part >= loop_part::loop && bound_level(node) <= max_loop_level) {
    bind_level(node, own);
  }
  if (node.is_nested_call || node.op->array == array_kind::none) {
    node.varying = own.open != 0 || own.reads_arrays;
  } else if (own.open != 0 && own.error == loop_misuse::none) {
    own.error = loop_misuse::array_op;
  }
}

} // namespace sinter::detail
