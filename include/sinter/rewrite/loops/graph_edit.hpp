// A new graph, described as steps on top of a tape. A constexpr function writes it, and each engine
// makes its own nodes of it.
#pragma once

#include <sinter/core/list.hpp>
#include <sinter/ops/arithmetic.hpp>
#include <sinter/ops/logic.hpp>
#include <sinter/ops/loop_parts.hpp>
#include <sinter/ops/reductions.hpp>
#include <sinter/ops/safeguards.hpp>
#include <sinter/rewrite/tape.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// The ops that an edit of loops may apply.
using edit_ops =
    mp_list<add_op, mul_op, div_op, where_op, equal_op, known_zero_op, second_op, state_op,
            carry_op, rewound_op, loop_result_op, and_op, array_op<array_kind::sum>, carries_op,
            held_op, linked_op, array_op<array_kind::pin>, array_op<array_kind::single>,
            array_op<array_kind::positions>, array_op<array_kind::scan_link>>;

using edit_index = std::uint32_t;

struct edit_step {
  enum class kind : std::uint8_t {
    /// The node at a step of the tape.
    old,
    constant,
    /// The op of such a node, on other operands.
    remade,
    /// One of the editor's ops, such as the `edit_ops`.
    applied,
    converted,
    /// The derivative of one operand in the other, element by element.
    derivative,
    /// The same for one number, through array ops too.
    gradient,
    /// A function that stands for the node at a step of the tape, on a list of operands.
    called,
  };

  kind is{};
  dtype type{};
  std::uint8_t arity = 0;
  /// A step of the tape, the position of an op, or the bits of a constant.
  std::uint64_t subject = 0;
  edit_index operands[max_arity]{};
};

/// Its last step is the new root. It has none if the graph stays as it is.
struct graph_edit {
  list<edit_step> steps;
  /// It cannot be made, as when a derivative would have to pass through a complex state that is not
  /// holomorphic.
  bool is_refused = false;
};

/// A set of the steps of a tape, which is cleared in constant time.
class step_set {
public:
  list<step_index> members;

  constexpr explicit step_set(step_index size) : marks_(size) {}

  [[nodiscard]] constexpr bool has(step_index i) const { return marks_[i] == mark_; }

  constexpr void add(step_index i) {
    if (!has(i)) {
      marks_[i] = mark_;
      members.add(i);
    }
  }

  constexpr void clear() {
    ++mark_;
    members.clear();
  }

private:
  list<std::uint32_t> marks_;
  std::uint32_t mark_ = 1;
};

class graph_editor {
public:
  graph_edit edit;

protected:
  static constexpr edit_index no_edit = ~edit_index{0};

  const step* steps_;
  step_index size_;

  constexpr graph_editor(const step* steps, step_index size)
      : steps_(steps), size_(size), olds_(size), images_(size), changed_(size) {}

  [[nodiscard]] constexpr const term& node(step_index i) const { return *steps_[i].node; }
  [[nodiscard]] constexpr loop_part part(step_index i) const { return loop_part_of(node(i)); }
  [[nodiscard]] constexpr step_index operand(step_index i, std::size_t slot) const {
    return steps_[i].operands[slot];
  }

  constexpr edit_index old(step_index i) {
    if (olds_[i] == 0) {
      olds_[i] = 1 + edit.steps.add({.subject = i});
    }
    return olds_[i] - 1;
  }

  constexpr edit_index constant(dtype type, std::uint64_t bits) {
    return edit.steps.add({edit_step::kind::constant, type, 0, bits});
  }

  constexpr edit_index number(int value) { return constant(dtype::weak_integer, weak_bits(value)); }

  template <class Op>
  constexpr edit_index apply(edit_index x, edit_index y = 0, edit_index z = 0) {
    return edit.steps.add(
        {edit_step::kind::applied, {}, Op::traits.arity, mp_find<edit_ops, Op>::value, {x, y, z}});
  }

  constexpr edit_index remade(step_index i, edit_index x, edit_index y = 0, edit_index z = 0) {
    return edit.steps.add({edit_step::kind::remade, {}, node(i).arity, i, {x, y, z}});
  }

  constexpr edit_index converted(edit_index x, dtype type) {
    return edit.steps.add({edit_step::kind::converted, type, 1, 0, {x}});
  }

  constexpr edit_index derivative(edit_index of, edit_index in, bool sums = false) {
    return edit.steps.add(
        {sums ? edit_step::kind::gradient : edit_step::kind::derivative, {}, 2, 0, {of, in}});
  }

  /// Either may be `no_edit`, which stands for 0.
  constexpr edit_index plus(edit_index x, edit_index y) {
    return x == no_edit || y == no_edit ? x & y : apply<add_op>(x, y);
  }

  // A substitution

  constexpr void begin_substitution() { changed_.clear(); }

  constexpr void substitute(step_index i, edit_index image) {
    changed_.add(i);
    images_[i] = image;
  }

  constexpr edit_index image_of(step_index i) { return changed_.has(i) ? images_[i] : old(i); }

  [[nodiscard]] constexpr bool is_changed(step_index i) const { return changed_.has(i); }

  /// Remakes a step if any of its operands has changed, unless it has an image already.
  constexpr void follow_operands(step_index i) {
    bool differs = false;
    for (std::size_t slot = 0; slot < node(i).arity; ++slot) {
      differs = differs || changed_.has(operand(i, slot));
    }
    if (differs && !changed_.has(i)) {
      edit_index given[max_arity]{};
      for (std::size_t slot = 0; slot < node(i).arity; ++slot) {
        given[slot] = image_of(operand(i, slot));
      }
      substitute(i, remade(i, given[0], given[1], given[2]));
    }
  }

  constexpr void end_with(edit_index root) {
    const edit_step last = edit.steps[root];
    edit.steps.add(last);
  }

  /// The new root is the image of the tape's last step.
  constexpr void finish() {
    if (changed_.has(size_ - 1)) {
      end_with(images_[size_ - 1]);
    } else {
      edit.steps.clear();
    }
  }

private:
  /// The edit for each step as it is, plus one.
  list<edit_index> olds_;
  list<edit_index> images_;
  step_set changed_;
};

} // namespace sinter::detail
