// What the derivatives of loops and of scans have in common: which states depend on which, and the
// product of a step's derivative with that of a state.
#pragma once

#include <sinter/rewrite/adjoint.hpp>
#include <sinter/rewrite/loops/graph_edit.hpp>
#include <sinter/rewrite/reach.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// Visits the operands in which a step has a derivative, those inside a loop too.
constexpr void for_each_source(const step* steps, step_index i, const auto& visit) {
  const term& node = *steps[i].node;
  const loop_part part = loop_part_of(node);
  if (part == loop_part::carries || part == loop_part::result || part == loop_part::scanned) {
    visit(steps[i].operands[0]);
  }
  if (part == loop_part::carry || part == loop_part::carries) {
    visit(steps[i].operands[1]);
  }
  if (part == loop_part::carry || part >= loop_part::loop) {
    visit(steps[i].operands[2]);
  }
  for (std::size_t slot = 0; slot < operand_count(node); ++slot) {
    if (carries_slope(node, slot)) {
      visit(operand_step(steps, i, slot));
    }
  }
}

/// Whether an op may have a finite value and an infinite derivative, as a root has at 0.
constexpr bool is_steep(const term& node) {
  const op_class is = class_of(node);
  return node.arity != 0 && is != op_class::quotient && !node.op->behaves.has_pole &&
         (is == op_class::magnitude ? node.arity == 2 : edge_of(node, 0) != edge_kind::none);
}

class loop_editor : public graph_editor {
protected:
  /// A state that one result of a loop has a derivative in.
  struct source_state {
    step_index state = 0;
    step_index start = 0;
    /// In a loop that ends early, it is the value for a lane that is still going.
    step_index next = 0;
    /// Its range in `couplings_`.
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    bool is_steep = false;
    bool is_rewound = false;
    /// The steps that the derivatives of its next value go through.
    std::uint32_t length = 0;
  };

  /// All the carries of the loop at hand, and those that its result has a derivative in. That of
  /// the result is the first.
  list<step_index> carries_;
  list<source_state> states_;
  /// For each of the states, the positions of those that its next value has a derivative in.
  list<std::uint32_t> couplings_;
  step_set cone_;

  constexpr loop_editor(const step* steps, step_index size)
      : graph_editor(steps, size), cone_(size), carry_of_(size), position_of_(size), listed_(size) {
  }

  [[nodiscard]] constexpr bool is_open_at(step_index i, std::uint64_t level) const {
    return (node(i).loops.open >> level & 1) != 0;
  }

  /// Finds the states that these have a derivative in, by any number of steps.
  constexpr void survey(step_index loop, const_span<step_index> wanted) {
    list_carries(loop);
    states_.clear();
    couplings_.clear();
    const step_index going = part(loop) == loop_part::loop ? operand(loop, 1) : no_step;
    for (const step_index state : wanted) {
      (void)position_of(state, going);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::uint32_t k = 0; k < states_.size(); ++k) {
      states_[k].first = couplings_.size();
      cone_.clear();
      cone_.add(states_[k].next);
      for (std::uint32_t at = 0; at < cone_.members.size(); ++at) {
        const step_index i = cone_.members[at];
        if (!is_open_at(i, bound_level(node(loop)))) {
          continue;
        }
        if (part(i) == loop_part::state && listed_.has(i)) {
          couplings_.add(position_of(i, going));
        }
        ++states_[k].length;
        states_[k].is_steep = states_[k].is_steep || is_steep(node(i));
        for_each_source(steps_, i, [&](step_index source) { cone_.add(source); });
      }
      states_[k].end = couplings_.size();
    }
  }

  /// A complex derivative is one number only if the step is holomorphic.
  [[nodiscard]] constexpr bool has_plain_derivatives(const term& variable) const {
    const auto is_holomorphic = [&](const source_state& each) {
      return is_complex(node(each.state).type) && node(each.next).holomorphic &&
             node(each.start).holomorphic;
    };
    const auto is_real = [&](const source_state& each) {
      return !is_complex(node(each.state).type) && !is_complex(variable.type);
    };
    return std::all_of(states_.begin(), states_.end(), is_real) ||
           std::all_of(states_.begin(), states_.end(), is_holomorphic);
  }

  /// A derivative that is 0 stays 0, even if that of the step is infinite.
  constexpr edit_index chained(edit_index slope, edit_index so_far, bool may_be_infinite) {
    const edit_index product = apply<mul_op>(slope, so_far);
    return may_be_infinite ? apply<known_zero_op>(apply<equal_op>(so_far, number(0)), product)
                           : product;
  }

  constexpr edit_index new_state(std::uint64_t key, dtype type) {
    return apply<state_op>(constant(dtype::int64, key), constant(type, 0));
  }

  /// A key that depends only on what a new state stands for, so that the loops of several
  /// derivatives merge. It is not that of a state that the loop at hand has.
  [[nodiscard]] constexpr std::uint64_t key_for(digest meaning) const {
    for (;; meaning = absorb(meaning, 1)) {
      const std::uint64_t key = state_key(level_of(node(carries_[0])), meaning.low >> 16);
      const auto has_it = [&](step_index carry) {
        return node(operand(operand(carry, 0), 0)).payload == key;
      };
      if (std::none_of(carries_.begin(), carries_.end(), has_it)) {
        return key;
      }
    }
  }

  /// Puts a carry in front of a list, which may be `no_edit`.
  constexpr edit_index with_carry(edit_index rest, edit_index state, dtype type, edit_index start,
                                  edit_index next, bool is_rewound = false) {
    const auto typed = [&](edit_index x) {
      return x == no_edit ? constant(type, 0) : converted(x, type);
    };
    const edit_index first = typed(start);
    const edit_index later = typed(next);
    const edit_index carry =
        is_rewound ? apply<rewound_op>(state, first, later) : apply<carry_op>(state, first, later);
    return rest == no_edit ? carry : apply<carries_op>(carry, rest);
  }

  /// Carries the substitution through all that is under the members of `cone_`, as far as `enters`.
  constexpr void substitute_in_cone(const auto& enters) {
    for (std::uint32_t at = 0; at < cone_.members.size(); ++at) {
      const step_index i = cone_.members[at];
      for (std::size_t slot = 0; enters(i) && !is_changed(i) && slot < node(i).arity; ++slot) {
        cone_.add(operand(i, slot));
      }
    }
    std::sort(cone_.members.begin(), cone_.members.end());
    for (const step_index i : cone_.members) {
      if (enters(i)) {
        follow_operands(i);
      }
    }
  }

  /// The states of a scan have been replaced. This carries that through the next values.
  constexpr void substitute_in_step(step_index scan) {
    cone_.clear();
    for (const source_state& each : states_) {
      cone_.add(each.next);
    }
    substitute_in_cone([&](step_index i) { return is_open_at(i, bound_level(node(scan))); });
  }

  /// What a state of a scan is before each element. `result` is that of any state.
  constexpr edit_index scanned_like(step_index result, step_index state) {
    const edit_index scan = old(operand(result, 0));
    return remade(result, scan, scan, old(state));
  }

private:
  constexpr void list_carries(step_index loop) {
    carries_.clear();
    listed_.clear();
    step_index rest = operand(loop, 2);
    for (; part(rest) == loop_part::carries; rest = operand(rest, 1)) {
      carries_.add(operand(rest, 0));
    }
    carries_.add(rest);
    for (const step_index carry : carries_) {
      listed_.add(operand(carry, 0));
      carry_of_[operand(carry, 0)] = carry;
      position_of_[operand(carry, 0)] = no_step;
    }
  }

  constexpr std::uint32_t position_of(step_index state, step_index going) {
    if (!listed_.has(state)) {
      return states_.add({state, operand(state, 1), operand(state, 1)});
    }
    if (position_of_[state] == no_step) {
      const step_index next = operand(carry_of_[state], 2);
      const bool is_frozen = class_of(node(next)) == op_class::choice && node(next).arity == 3 &&
                             operand(next, 0) == going && operand(next, 2) == state;
      position_of_[state] =
          states_.add({state, operand(carry_of_[state], 1), is_frozen ? operand(next, 1) : next});
      states_[position_of_[state]].is_rewound = node(carry_of_[state]).op->is_rewound;
    }
    return position_of_[state];
  }

  /// For the states of the loop at hand, which are `listed_`.
  list<step_index> carry_of_;
  list<std::uint32_t> position_of_;
  step_set listed_;
};

} // namespace sinter::detail
