// Takes the links of rewrite/loops/linking.hpp out of a derivative, and puts a backward scan in the
// place of each adjoint of a scan.
#pragma once

#include <sinter/rewrite/guard.hpp>
#include <sinter/rewrite/loops/loop_editor.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// An edit may leave links in the adjoints that it moves, so it is repeated until it is empty.
class loop_unlinker : public loop_editor {
public:
  /// The root is the last step.
  constexpr loop_unlinker(const step* steps, step_index size) : loop_editor(steps, size) {
    const list<bool> is_needed(size);
    const list<edit_index> scans(size);
    is_needed[size - 1] = true;
    for (step_index i = size; i-- > 0;) {
      const std::size_t width = is_link(i) || applies<scan_adjoint_op>(node(i)) ? 1 : node(i).arity;
      for (std::size_t slot = 0; is_needed[i] && slot < width; ++slot) {
        is_needed[operand(i, slot)] = true;
      }
      scans[i] = is_needed[i] && applies<scan_adjoint_op>(node(i)) ? backward_scan(i) : no_edit;
    }
    begin_substitution();
    for (step_index i = 0; i < size; ++i) {
      if (scans[i] != no_edit) {
        substitute(i, scans[i]);
      } else if (is_needed[i] && is_link(i)) {
        substitute(i, image_of(operand(i, 0)));
      } else if (is_needed[i]) {
        follow_operands(i);
      }
    }
    finish();
  }

private:
  [[nodiscard]] constexpr bool is_link(step_index i) const {
    return part(i) == loop_part::held || part(i) == loop_part::link;
  }

  /// For each state, the adjoint of its next value. It is 0 at the last element, and goes back by
  /// the transpose of the step's derivative, taking in the adjoint of the result on the way.
  constexpr edit_index backward_scan(step_index adjoint) {
    const step_index result = operand(operand(adjoint, 1), 0);
    const step_index wanted = operand(operand(operand(adjoint, 1), 1), 2);
    const step_index scan = operand(result, 0);
    survey(scan, {steps_[result].operands + 2, 1});
    begin_substitution();
    for (const step_index carry : carries_) {
      substitute(operand(carry, 0), scanned_like(result, operand(carry, 0)));
    }
    substitute_in_step(scan);

    const auto type_of = [&](std::uint32_t k) { return as_real(node(states_[k].state).type); };
    const list<edit_index> adjoints(states_.size());
    const list<edit_index> nexts(states_.size());
    for (std::uint32_t k = 0; k < states_.size(); ++k) {
      adjoints[k] = new_state(state_key(1, k), type_of(k));
      nexts[k] = k == 0 ? old(operand(adjoint, 0)) : no_edit;
    }
    for (std::uint32_t k = 0; k < states_.size(); ++k) {
      for (std::uint32_t c = states_[k].first; c < states_[k].end; ++c) {
        const edit_index of = image_of(states_[k].next);
        const edit_index slope = derivative(of, image_of(states_[couplings_[c]].state));
        nexts[couplings_[c]] =
            plus(nexts[couplings_[c]], chained(slope, adjoints[k], states_[k].is_steep));
      }
    }
    edit_index carries = no_edit;
    edit_index state = no_edit;
    for (std::uint32_t k = 0; k < states_.size(); ++k) {
      carries = with_carry(carries, adjoints[k], type_of(k), no_edit, nexts[k]);
      state = states_[k].state == wanted ? adjoints[k] : state;
    }
    const term& code = node(operand(scan, 1));
    const edit_index other_way = number(static_cast<int>(index_value(code.payload, code.type) ^ 1));
    const edit_index backward = remade(scan, old(operand(scan, 0)), other_way, carries);
    return remade(result, backward, backward, state);
  }
};

} // namespace sinter::detail
