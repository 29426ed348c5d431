// The reverse mode of a loop with many states.
//
// A second loop starts from the adjoints of the results. It takes them back through each step, on
// the rewound states of the first, and adds up the adjoint of each invariant on the way.
// core/checkpoints.hpp says where the rewound states come from.
#pragma once

#include <sinter/rewrite/loops/loop_editor.hpp>
#include <sinter/rewrite/measure.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace sinter::detail {

class loop_rewinder : public loop_editor {
protected:
  /// For each step, whether it has a derivative in the variable.
  list<bool> depends_;

  constexpr loop_rewinder(const step* steps, step_index size)
      : loop_editor(steps, size), depends_(size) {}

  /// Surveys a loop, and says whether its reverse mode is possible and clearly takes less work. The
  /// forward mode takes the derivatives of each next value, and multiplies them out for each input.
  /// The reverse mode takes those of one sum, but computes each step about three times more.
  constexpr bool should_rewind(step_index loop, bool sums) {
    if (part(loop) != loop_part::loop || !node(operand(loop, 1)).is_constant() ||
        node(loop).loops.open != node(size_ - 1).loops.open) {
      return false;
    }
    list_results(loop);
    std::size_t forwards = 0;
    for (const source_state& each : states_) {
      forwards += 2 * std::size_t{each.length};
    }
    std::size_t backwards = 0;
    list_invariants(loop);
    bool is_real = !is_complex(node(size_ - 1).type);
    for (const step_index i : cone_.members) {
      const bool is_step = is_open_at(i, bound_level(node(loop)));
      backwards += is_step ? 2 + 3 * static_cast<std::size_t>(estimated_cost::of(node(i))) : 0;
      is_real = is_real && !is_complex(node(i).type);
    }
    forwards += std::size_t{invariants_.size()} * couplings_.size();
    const auto is_rewound = [&](step_index carry) { return node(carry).op->is_rewound; };
    return 2 * forwards > 3 * backwards && is_real &&
           std::none_of(carries_.begin(), carries_.end(), is_rewound) &&
           (sums || reaches_root_elementwise());
  }

  /// For the loop that has just been surveyed. The new root holds its results fixed, and is linked
  /// to its starts and its invariants instead.
  constexpr void rewind(step_index loop, bool sums) {
    const list<edit_index> adjoints(states_.size());
    const edit_index root = hold_results();
    edit_index is_unused = no_edit;
    for (const step_index result : results_) {
      const edit_index adjoint = derivative(root, image_of(result), sums);
      adjoints[position_among_states(operand(result, 1))] = adjoint + 1;
      const edit_index is_zero = apply<equal_op>(adjoint, number(0));
      is_unused = is_unused == no_edit ? is_zero : apply<and_op>(is_unused, is_zero);
    }
    const edit_index like = image_of(results_[0]);
    edit_index linked = sums ? like : root;
    for (const link& each : backward_loop(loop, adjoints)) {
      // An element that does not use the loop has no derivative through it, whatever its states
      // are.
      linked =
          apply<linked_op>(linked, apply<known_zero_op>(is_unused, each.slope), old(each.input));
    }
    if (sums) {
      const edit_index total = apply<array_op<array_kind::sum>>(linked, number(0));
      linked = apply<linked_op>(root, number(1), total);
    }
    end_with(linked);
  }

private:
  struct link {
    step_index input = 0;
    edit_index slope = 0;
  };

  constexpr void list_results(step_index loop) {
    list<step_index> states;
    results_.clear();
    for (step_index i = loop + 1; i < size_; ++i) {
      if (part(i) == loop_part::result && operand(i, 0) == loop && depends_[i]) {
        results_.add(i);
        states.add(operand(i, 1));
      }
    }
    survey(loop, states.span());
  }

  /// It leaves the steps of the next values in `cone_`, and the invariants that they read.
  constexpr void list_invariants(step_index loop) {
    cone_.clear();
    invariants_.clear();
    for (const source_state& each : states_) {
      cone_.add(each.next);
    }
    const std::uint32_t inside = (std::uint32_t{2} << bound_level(node(loop))) - 1;
    for (std::uint32_t at = 0; at < cone_.members.size(); ++at) {
      const step_index i = cone_.members[at];
      if ((node(i).loops.open & inside) != 0 || form_of(node(i)) == op_form::list) {
        for (std::size_t slot = 0; slot < node(i).arity; ++slot) {
          cone_.add(operand(i, slot));
        }
      } else if (!node(i).is_constant() && node(i).type != dtype::boolean &&
                 part(i) != loop_part::count) {
        invariants_.add(i);
      }
    }
  }

  [[nodiscard]] constexpr bool reaches_root_elementwise() const {
    const list<bool> is_after(size_);
    for (const step_index result : results_) {
      is_after[result] = true;
    }
    for (step_index i = results_[0] + 1; i < size_; ++i) {
      for_each_source(steps_, i, [&](step_index each) { is_after[i] |= is_after[each]; });
      if (is_after[i] && has_own_domain(node(i))) {
        return false;
      }
    }
    return true;
  }

  /// Returns the root with those results held, everywhere in it.
  constexpr edit_index hold_results() {
    begin_substitution();
    for (const step_index result : results_) {
      substitute(result, apply<held_op>(old(result)));
    }
    for (step_index i = results_[0] + 1; i < size_; ++i) {
      follow_operands(i);
    }
    return image_of(size_ - 1);
  }

  [[nodiscard]] constexpr std::uint32_t position_among_states(step_index state) const {
    const auto is_it = [&](const source_state& each) { return each.state == state; };
    return static_cast<std::uint32_t>(std::find_if(states_.begin(), states_.end(), is_it) -
                                      states_.begin());
  }

  /// The sum of each next value times its adjoint, with the invariants held.
  constexpr edit_index weighted_step(step_index loop, const list<edit_index>& adjoints) {
    list_invariants(loop);
    begin_substitution();
    for (const step_index each : invariants_) {
      substitute(each, apply<held_op>(old(each)));
    }
    std::sort(cone_.members.begin(), cone_.members.end());
    for (const step_index i : cone_.members) {
      follow_operands(i);
    }
    edit_index total = no_edit;
    for (std::uint32_t k = 0; k < states_.size(); ++k) {
      total = plus(total, apply<mul_op>(adjoints[k], image_of(states_[k].next)));
    }
    return total;
  }

  /// `seeds` has the adjoint of each state's result plus one, or 0 if that is not used.
  constexpr list<link> backward_loop(step_index loop, const list<edit_index>& seeds) {
    const auto type_of = [&](step_index i) { return as_real(node(i).type); };
    const auto state_for = [&](step_index i) {
      return new_state(key_for(absorb(node(i).id, 0)), type_of(i));
    };
    const list<edit_index> adjoints(states_.size());
    for (std::uint32_t k = 0; k < states_.size(); ++k) {
      adjoints[k] = state_for(states_[k].state);
    }
    const edit_index total = weighted_step(loop, adjoints);

    edit_index carries = no_edit;
    for (const step_index carry : carries_) {
      const edit_index state = old(operand(carry, 0));
      const edit_index start = old(operand(carry, 1));
      carries = with_carry(carries, state, node(carry).type, start, old(operand(carry, 2)), true);
    }
    list<link> links;
    for (std::uint32_t k = 0; k < states_.size(); ++k) {
      const edit_index next = derivative(total, old(states_[k].state));
      carries = with_carry(carries, adjoints[k], type_of(states_[k].state), seeds[k] - 1, next);
      if (depends_[states_[k].start]) {
        links.add({states_[k].start, adjoints[k]});
      }
    }
    for (const step_index each : invariants_) {
      if (depends_[each]) {
        const edit_index sum = links[links.add({each, state_for(each)})].slope;
        const edit_index next = apply<add_op>(sum, derivative(total, image_of(each)));
        carries = with_carry(carries, sum, type_of(each), no_edit, next);
      }
    }
    const edit_index count = old(operand(loop, 0));
    const edit_index backward = remade(loop, count, old(operand(loop, 1)), carries);
    for (link& each : links) {
      each.slope = apply<loop_result_op>(backward, each.slope);
    }
    return links;
  }

  /// Those of the loop at hand that have a derivative in the variable, in order.
  list<step_index> results_;
  list<step_index> invariants_;
};

} // namespace sinter::detail
