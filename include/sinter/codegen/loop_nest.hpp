// Prepares a tape that has loops for the planner: each step then belongs to one loop, or to none.
//
// A step that two loops share is copied into each. Loops that have the same count, and agree on the
// states that they share, become one, as a loop and those of its derivatives do. A state that no
// result needs is dropped, and a step that needs no state of a loop stays outside it.
#pragma once

#include <sinter/core/list.hpp>
#include <sinter/rewrite/tape.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// A loop is its states, its other steps and its carries, then itself, and then its results. Its
/// carries are found by their `scope`, so its last operand only repeats the one before. The rewound
/// carries of a loop form a loop of their own, which is its first step.
class loop_nest {
public:
  list<step> steps;
  /// For each of those, the step of the given tape that it is a copy of.
  list<step_index> origins;
  list<step_index> roots;
  /// Some loop uses a state that no loop around it has a carry for.
  bool is_malformed = false;

  /// `given_levels` has a bit for the states that are operands of the kernel, as those of a scan
  /// are.
  constexpr loop_nest(const step* tape, step_index size, const_span<step_index> results,
                      std::uint32_t given_levels = 0)
      : tape_(tape), given_levels_(given_levels), at_(size) {
    for (step_index i = 0; i < size; ++i) {
      for (std::size_t slot = 0; slot < tape[i].node->arity; ++slot) {
        at_[i].generation = std::max(at_[i].generation, at_[tape[i].operands[slot]].generation);
      }
      at_[i].generation += part(i) == loop_part::loop ? 1 : 0;
      is_malformed = is_malformed || !has_levels_in_order(i);
    }
    list<step_index> wanted;
    for (const step_index result : results) {
      wanted.add(result);
      is_malformed =
          is_malformed || level(result) != outermost || is_loop_frame(*tape[result].node);
    }
    copy_level(outermost, wanted);
    for (std::size_t k = 0; k < results.size() && !is_malformed; ++k) {
      ++steps[roots[roots.add(at_[results[k]].copy)]].uses;
    }
  }

private:
  static constexpr int outermost = 32;
  /// The search for the loops that run with one ends after this many that cannot.
  static constexpr std::size_t most_misses = 256;

  struct entry {
    /// The most loops that must run before it, one after another. Loops of one generation do not
    /// depend on each other.
    std::uint32_t generation = 0;
    step_index copy = 0;
    /// The last search that met it.
    std::uint32_t search = 0;
    /// For a loop or a state, the last group that took it in, and for a state its carry there.
    std::uint32_t group = 0;
    step_index carry = 0;
    /// For a loop its first result, and for a result the next one.
    step_index next_result = no_step;
  };

  [[nodiscard]] constexpr loop_part part(step_index i) const {
    return loop_part_of(*tape_[i].node);
  }

  /// That of the innermost loop whose states it needs.
  [[nodiscard]] constexpr int level(step_index i) const {
    return std::countr_zero(tape_[i].node->loops.open & ~given_levels_);
  }

  /// A loop and its starts use only the states of loops around it.
  [[nodiscard]] constexpr bool has_levels_in_order(step_index i) const {
    if (part(i) == loop_part::carry) {
      return level(tape_[i].operands[1]) > static_cast<int>(level_of(*tape_[i].node));
    }
    return part(i) != loop_part::loop || level(i) > static_cast<int>(bound_level(*tape_[i].node));
  }

  /// The steps of one level that these need, in the order in which they are to run. It may go on
  /// from each state to its carry.
  constexpr list<step_index> members_of(int own, list<step_index>& pending, bool follows_states) {
    list<step_index> members;
    for (++searches_; pending.size() != 0;) {
      const step_index i = pending.take_last();
      if (level(i) > own || at_[i].search == searches_) {
        continue;
      }
      at_[i].search = searches_;
      for (std::size_t slot = 0; slot < tape_[i].node->arity; ++slot) {
        pending.add(tape_[i].operands[slot]);
      }
      if (level(i) == own) {
        members.add(i);
        at_[i].next_result = no_step;
      }
      if (follows_states && level(i) == own && part(i) == loop_part::state) {
        is_malformed = is_malformed || at_[i].group != groups_;
        pending.add(is_malformed ? i : at_[i].carry);
      }
    }
    const auto rank = [&](step_index i) {
      return (2 * std::uint64_t{at_[i].generation} + (part(i) == loop_part::loop ? 0 : 1)) << 32 |
             i;
    };
    std::sort(members.begin(), members.end(),
              [&](step_index a, step_index b) { return rank(a) < rank(b); });
    return members;
  }

  /// The states have been copied already.
  constexpr void copy_level(int own, list<step_index>& wanted, bool is_rewinding = false) {
    const list<step_index> members = members_of(own, wanted, false);
    for (const step_index i : members) {
      if (part(i) == loop_part::result) {
        at_[i].next_result = at_[tape_[i].operands[0]].next_result;
        at_[tape_[i].operands[0]].next_result = i;
      }
    }
    const std::uint32_t earlier_groups = groups_;
    for (std::size_t k = 0; k < members.size() && !is_malformed; ++k) {
      const step_index i = members[k];
      if (part(i) == loop_part::state) {
        is_malformed =
            own == outermost || (is_rewinding && !tape_[at_[i].carry].node->op->is_rewound);
      } else if (part(i) != loop_part::loop && part(i) != loop_part::result) {
        copy(i, tape_[i].operands);
      } else if (part(i) == loop_part::loop && at_[i].group <= earlier_groups) {
        copy_group(group_at(members.span().subspan(k), earlier_groups));
      }
    }
  }

  constexpr step_index copy(step_index i, const step_index* operands) {
    step made{tape_[i].node, 0, 0, {}, 0, no_step, 0};
    for (std::size_t slot = 0; slot < made.node->arity; ++slot) {
      ++steps[made.operands[slot] = at_[operands[slot]].copy].uses;
    }
    origins.add(i);
    return at_[i].copy = steps.add(made);
  }

  constexpr void for_each_carry(step_index loop, const auto& visit) const {
    step_index rest = tape_[loop].operands[2];
    for (; part(rest) == loop_part::carries; rest = tape_[rest].operands[1]) {
      visit(at_[tape_[tape_[rest].operands[0]].operands[0]], tape_[rest].operands[0]);
    }
    visit(at_[tape_[rest].operands[0]], rest);
  }

  /// The first of these steps, and the loops among those after it that can run as one with it.
  constexpr list<step_index> group_at(const_span<step_index> rest, std::uint32_t earlier_groups) {
    list<step_index> group;
    const step& first = tape_[rest[0]];
    ++groups_;
    for (std::size_t k = 0; k < rest.size() && k < group.size() + most_misses; ++k) {
      const step_index other = rest[k];
      if (part(other) != loop_part::loop || at_[other].generation != at_[rest[0]].generation) {
        break;
      }
      bool fits = at_[other].group <= earlier_groups &&
                  tape_[other].node->varying == first.node->varying &&
                  std::equal(first.operands, first.operands + 2, tape_[other].operands);
      for_each_carry(other, [&](const entry& state, step_index carry) {
        fits = fits && (state.group != groups_ || state.carry == carry);
      });
      if (fits) {
        at_[other].group = groups_;
        group.add(other);
        for_each_carry(other, [&](entry& state, step_index carry) {
          state.group = groups_;
          state.carry = carry;
        });
      }
    }
    return group;
  }

  constexpr void for_each_result(const list<step_index>& group, const auto& visit) const {
    for (const step_index loop : group) {
      for (step_index i = at_[loop].next_result; i != no_step; i = at_[i].next_result) {
        visit(i);
      }
    }
  }

  /// Copies a loop after its steps, which start at `first`.
  constexpr step_index copy_loop(step_index i, step_index first) {
    const step_index operands[] = {tape_[i].operands[0], tape_[i].operands[1],
                                   tape_[i].operands[1]};
    const step_index loop = copy(i, operands);
    for (step& each : bare_span(steps.begin() + first, loop - first)) {
      each.scope = std::min(each.scope, loop);
      each.is_in_prologue = !tape_[i].node->varying;
    }
    return loop;
  }

  constexpr void copy_group(const list<step_index>& group) {
    const step& own = tape_[group[0]];
    const auto inner = static_cast<int>(bound_level(*own.node));
    list<step_index> wanted;
    wanted.add(own.operands[1]);
    for_each_result(group, [&](step_index i) { wanted.add(tape_[i].operands[1]); });
    const step_index first = steps.size();
    list<step_index> rewound;
    for (const step_index i : members_of(inner, wanted, true)) {
      if (part(i) == loop_part::state && !is_malformed) {
        copy(i, tape_[i].operands);
        (tape_[at_[i].carry].node->op->is_rewound ? rewound : wanted).add(at_[i].carry);
      }
    }
    if (const step_index replay = steps.size(); rewound.size() != 0) {
      const auto is_rewound = [&](step_index i) {
        return tape_[at_[tape_[i].operands[1]].carry].node->op->is_rewound;
      };
      for_each_result(group, [&](step_index i) { is_malformed = is_malformed || is_rewound(i); });
      is_malformed = is_malformed || !tape_[own.operands[1]].node->is_constant();
      copy_level(inner, rewound, true);
      copy_loop(group[0], replay);
    }
    copy_level(inner, wanted);
    if (is_malformed) {
      return;
    }
    const step_index loop = copy_loop(group[0], first);
    for (const step_index each : group) {
      at_[each].copy = loop;
    }
    for_each_result(group, [&](step_index i) { copy(i, tape_[i].operands); });
  }

  const step* tape_;
  std::uint32_t given_levels_;
  list<entry> at_;
  std::uint32_t searches_ = 0;
  std::uint32_t groups_ = 0;
};

} // namespace sinter::detail
