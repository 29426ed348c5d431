// Derivatives through loops, for both engines.
//
// A reverse sweep cannot enter a loop. So each result that depends on the variable is first
// replaced by `linked(held(result), slope, input)`, which the sweep takes as it would any op. That
// is repeated until no result is left, and rewrite/loops/unlinking.hpp takes the links out of the
// derivative.
//
// - A loop gets more states, which carry the derivatives of its own forwards. They need no memory.
//   Their input is the variable, or the result of an array op between that and the loop.
//   With many states that is too much work, and rewrite/loops/rewinding.hpp goes backwards.
// - A root is linked to its residual, with the slope of the implicit function.
// - A scan is linked to its step on the stored states, by an op whose adjoint is a backward scan.
//   For `diff` in a parameter it gets more states, as a loop does.
#pragma once

#include <sinter/rewrite/loops/rewinding.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail {

enum class sweep_kind : std::uint8_t {
  /// `diff` in an array.
  in_array,
  /// Any other derivative that goes element by element.
  elementwise,
  /// That of one number, through array ops.
  sums,
};

constexpr sweep_kind sweep_for(bool sums, const term& variable) {
  if (sums) {
    return sweep_kind::sums;
  }
  return variable.varying ? sweep_kind::in_array : sweep_kind::elementwise;
}

class loop_linker : public loop_rewinder {
public:
  /// The root is the last step. `variable` may be `no_step`.
  constexpr loop_linker(const step* steps, step_index size, step_index variable, sweep_kind kind)
      : loop_rewinder(steps, size), variable_(variable),
        scans_forwards_(kind == sweep_kind::elementwise), links_(size), inputs_(size) {
    if (variable == no_step) {
      return;
    }
    find_dependents();
    const list<step_index> outside = steps_outside_loops();
    const list<bool> is_surveyed(size);
    // The adjoints of a loop's results come from what is after it, so the last one goes first.
    for (std::uint32_t k = outside.size(); k-- > 0;) {
      const step_index loop = is_result(outside[k]) && part(outside[k]) == loop_part::result
                                  ? operand(outside[k], 0)
                                  : no_step;
      if (loop != no_step && !std::exchange(is_surveyed[loop], true) &&
          should_rewind(loop, kind == sweep_kind::sums)) {
        rewind(loop, kind == sweep_kind::sums);
        return;
      }
    }
    for (const step_index i : outside) {
      links_[i] = is_result(i) ? link(i) : no_edit;
    }
    begin_substitution();
    for (const step_index i : outside) {
      if (links_[i] != no_edit) {
        substitute(i, links_[i]);
      }
      follow_operands(i);
    }
    finish();
  }

private:
  [[nodiscard]] constexpr bool is_result(step_index i) const {
    return i != variable_ && (part(i) == loop_part::result || part(i) == loop_part::scanned ||
                              part(i) == loop_part::root);
  }

  /// If the variable is a state, another loop may bind one with its key. That loop is not open.
  constexpr void find_dependents() {
    const std::uint32_t open = node(variable_).loops.open;
    depends_[variable_] = true;
    for (step_index i = variable_ + 1; i < size_; ++i) {
      if ((node(i).loops.open & open) == open &&
          (!is_result(i) || node(i).type != dtype::boolean)) {
        for_each_source(steps_, i, [&](step_index each) { depends_[i] |= depends_[each]; });
      }
    }
  }

  /// The dependent steps that the root reaches without entering a loop, in order.
  constexpr list<step_index> steps_outside_loops() {
    list<step_index> all;
    cone_.clear();
    cone_.add(size_ - 1);
    for (std::uint32_t at = 0; at < cone_.members.size(); ++at) {
      const step_index i = cone_.members[at];
      // The call and the list of an op with several operands only pass on what is under them.
      const bool is_plain = form_of(node(i)) == op_form::plain;
      if (!depends_[i] && is_plain) {
        continue;
      }
      all.add(i);
      for (std::size_t slot = 0; i != variable_ && slot < node(i).arity; ++slot) {
        if (!is_plain || carries_slope(node(i), slot)) {
          cone_.add(operand(i, slot));
        }
      }
    }
    std::sort(all.begin(), all.end());
    return all;
  }

  constexpr edit_index link(step_index result) {
    if (part(result) == loop_part::root) {
      return link_root(result);
    }
    survey(operand(result, 0), {steps_[result].operands + node(result).arity - 1, 1});
    edit.is_refused = edit.is_refused || !has_plain_derivatives(node(variable_));
    return part(result) == loop_part::scanned && !scans_forwards_ ? link_scan(result)
                                                                  : link_forwards(result);
  }

  constexpr edit_index link_root(step_index root) {
    const edit_index held = apply<held_op>(old(root));
    begin_substitution();
    substitute(operand(root, 1), held);
    cone_.clear();
    cone_.add(operand(root, 2));
    substitute_in_cone([&](step_index i) { return is_open_at(i, bound_level(node(root))); });
    const edit_index residual = image_of(operand(root, 2));
    const edit_index minus_one = number(-1);
    return apply<linked_op>(held, apply<div_op>(minus_one, derivative(residual, held)), residual);
  }

  // Forwards

  [[nodiscard]] constexpr bool is_input(step_index i) const {
    const bool is_scan = part(i) == loop_part::scan || part(i) == loop_part::scanned;
    return depends_[i] &&
           (i == variable_ || (has_own_domain(node(i)) && !(is_scan && scans_forwards_)));
  }

  /// Adds to `cone_` all that its members have a derivative in, as far as the inputs.
  constexpr void extend_cone_to_inputs() {
    for (std::uint32_t at = 0; at < cone_.members.size(); ++at) {
      if (const step_index i = cone_.members[at]; depends_[i] && !is_input(i)) {
        for_each_source(steps_, i, [&](step_index each) { cone_.add(each); });
      }
    }
  }

  constexpr bool has_derivative(step_index of, step_index input) {
    cone_.clear();
    cone_.add(of);
    extend_cone_to_inputs();
    return cone_.has(input);
  }

  /// Lists the inputs of the states, and holds those that are not the variable, so that the
  /// derivative in one does not go through another.
  constexpr void hold_inputs() {
    cone_.clear();
    for (const source_state& each : states_) {
      cone_.add(each.start);
      cone_.add(each.next);
    }
    extend_cone_to_inputs();
    inputs_.clear();
    begin_substitution();
    for (const step_index i : cone_.members) {
      if (is_input(i)) {
        inputs_.add(i);
      }
      if (is_input(i) && i != variable_) {
        substitute(i, apply<held_op>(old(i)));
      }
    }
    substitute_in_cone([&](step_index i) {
      return i != variable_ && (depends_[i] || form_of(node(i)) != op_form::plain);
    });
  }

  constexpr edit_index link_forwards(step_index result) {
    hold_inputs();
    edit_index linked = apply<held_op>(old(result));
    for (const step_index input : inputs_.members) {
      if (const edit_index slope = forward_slope(result, input); slope != no_edit) {
        linked = apply<linked_op>(linked, slope, old(input));
      }
    }
    return linked;
  }

  /// The derivative of a state in one input. It has no `state` if it is always 0.
  struct tangent {
    edit_index state = no_edit;
    edit_index start = no_edit;
    edit_index next = no_edit;
  };

  constexpr list<tangent> tangents_in(step_index input) {
    list<tangent> all(states_.size());
    const auto direct = [&](step_index of) {
      return has_derivative(of, input) ? derivative(image_of(of), image_of(input)) : no_edit;
    };
    for (std::uint32_t k = 0; k < all.size(); ++k) {
      all[k].start = direct(states_[k].start);
      all[k].next = direct(states_[k].next);
    }
    for (bool has_grown = true; has_grown;) {
      has_grown = false;
      for (std::uint32_t k = all.size(); k-- > 0;) {
        const source_state& own = states_[k];
        bool moves = all[k].start != no_edit || all[k].next != no_edit;
        for (std::uint32_t c = own.first; c < own.end; ++c) {
          moves = moves || all[couplings_[c]].state != no_edit;
        }
        if (moves && all[k].state == no_edit) {
          all[k].state = new_state(key_for(absorb(node(own.state).id, node(input).id)),
                                   as_real(node(own.state).type));
          has_grown = true;
        }
      }
    }
    return all;
  }

  constexpr edit_index forward_slope(step_index result, step_index input) {
    const list<tangent> all = tangents_in(input);
    if (all[0].state == no_edit) {
      return no_edit;
    }
    const step_index loop = operand(result, 0);
    const bool ends_early = part(operand(loop, 1)) == loop_part::state;
    edit_index carries = old(operand(loop, 2));
    for (std::uint32_t k = 0; k < all.size(); ++k) {
      const source_state& own = states_[k];
      if (all[k].state == no_edit) {
        continue;
      }
      edit_index next = all[k].next;
      for (std::uint32_t c = own.first; c < own.end; ++c) {
        if (const edit_index other = all[couplings_[c]].state; other != no_edit) {
          const edit_index of = image_of(own.next);
          const edit_index slope = derivative(of, old(states_[couplings_[c]].state));
          next = plus(next, chained(slope, other, own.is_steep));
        }
      }
      if (ends_early) {
        const edit_index going = old(operand(loop, 1));
        next = apply<where_op>(going, next == no_edit ? number(0) : next, all[k].state);
      }
      carries = with_carry(carries, all[k].state, as_real(node(own.state).type), all[k].start, next,
                           own.is_rewound);
    }
    const edit_index first = old(operand(loop, 0));
    const edit_index longer = remade(loop, first, old(operand(loop, 1)), carries);
    return part(result) == loop_part::scanned ? remade(result, longer, longer, all[0].state)
                                              : remade(result, longer, all[0].state);
  }

  // Backwards

  /// The state before each element, which is its start before the first.
  constexpr edit_index stored_state(step_index result, step_index carry) {
    const step_index scan = operand(result, 0);
    const step_index start = operand(carry, 1);
    const edit_index held = apply<held_op>(scanned_like(result, operand(carry, 0)));
    if (!depends_[start]) {
      return held;
    }
    const term& code = node(operand(scan, 1));
    const auto axis = static_cast<int>(index_value(code.payload, code.type) >> 1);
    const edit_index whole = old(scan);
    const edit_index line = apply<array_op<array_kind::single>>(whole, number(axis));
    const edit_index position =
        converted(apply<array_op<array_kind::positions>>(line), dtype::float64);
    const edit_index is_first = apply<equal_op>(position, number(0));
    const edit_index given = old(start);
    const edit_index at_first = apply<where_op>(is_first, given, number(0));
    return apply<linked_op>(held, number(1), at_first);
  }

  constexpr edit_index link_scan(step_index result) {
    begin_substitution();
    for (const step_index carry : carries_) {
      substitute(operand(carry, 0), stored_state(result, carry));
    }
    substitute_in_step(operand(result, 0));
    const edit_index whole = old(result);
    edit_index linked = image_of(states_[0].state);
    for (const source_state& each : states_) {
      const edit_index next = apply<array_op<array_kind::pin>>(image_of(each.next), whole);
      const edit_index pair = apply<second_op>(whole, scanned_like(result, each.state));
      const edit_index link = apply<array_op<array_kind::scan_link>>(next, whole, pair);
      linked = apply<linked_op>(linked, number(1), link);
    }
    return linked;
  }

  step_index variable_;
  bool scans_forwards_;
  /// For each step, its link if it gets one.
  list<edit_index> links_;
  step_set inputs_;
};

} // namespace sinter::detail
