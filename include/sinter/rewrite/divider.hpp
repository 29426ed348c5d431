// Finds the divisions of a tape that are worth replacing, which no look at one node can tell.
//
// A processor divides in a unit of its own, slowly but beside its other work. So a costly
// replacement pays only in a loop that waits for that unit.
#pragma once

#include <sinter/core/list.hpp>
#include <sinter/rewrite/reach.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// What to do with a division. The survey puts this in the top bits of its reach, where a guard can
/// ask for it.
enum class division_advice : reach {
  keep = 0,
  /// Its divisor is known before the loop, and it reaches no edge.
  split_reciprocal = 64,
  /// The loop waits for the divider, and one reciprocal of this divisor serves many quotients.
  corrected_reciprocal = 128,
  /// It is a * a / (b * b), perhaps with a constant factor above, and the tape also has a / b.
  square_quotient = 192,
};

/// The dtypes in which the error of a reciprocal is known. A float16 is computed as a float.
constexpr bool is_float_or_double(const term& x) {
  return x.type == dtype::float32 || x.type == dtype::float64;
}

class divider_survey {
public:
  /// `found` has the reach of each step. The advice does not depend on the order of the tape.
  static constexpr void run(const step* steps, step_index size, const_span<step_index> roots,
                            reach* found) {
    for (step_index i = 0; i < size; ++i) {
      if (is_division(*steps[i].node)) {
        divider_survey(steps, size, found).advise(roots);
        return;
      }
    }
  }

private:
  // Costs, in additions. The first lies between those of Intel's and AMD's processors.
  static constexpr std::uint64_t divider_cost = 24;
  static constexpr std::uint64_t function_cost = 16;

  /// A correction takes six ops, so two quotients do not pay for the reciprocal of an array.
  static constexpr std::uint32_t least_sharing = 3;
  /// A divisor with more quotients than this is not searched, which keeps the time linear.
  static constexpr std::uint32_t most_searched = 8;

  struct entry {
    /// For a divisor: its last division, the number of them, and of those that may be replaced.
    step_index last = no_step;
    std::uint32_t divisions = 0;
    std::uint32_t replaceable = 0;
    /// For a division: the one before it with the same divisor.
    step_index previous = no_step;
    /// Whether it is needed outside the rare branches.
    bool is_usual = false;
  };

  constexpr divider_survey(const step* steps, step_index size, reach* found)
      : steps_(steps), size_(size), found_(found), memory_(size), at_(memory_.begin()) {}

  static constexpr bool is_division(const term& node) {
    return node.varying && node.arity == 2 && node.op->behaves.is == op_class::quotient &&
           node.op->exact;
  }

  /// The promise keeps a division whose quotient is an output or reaches a discontinuity.
  [[nodiscard]] constexpr bool may_be_replaced(step_index i) const {
    const term& node = *steps_[i].node;
    return at_[i].is_usual && is_division(node) && !node.op->is_strict &&
           is_float_or_double(node) &&
           (found_[i] & (reaches::output | reaches::discontinuity)) == 0;
  }

  constexpr void advise(const_span<step_index> roots) {
    for (const step_index root : roots) {
      at_[root].is_usual = true;
    }
    for (step_index i = size_; i-- > 0;) {
      if (at_[i].is_usual) {
        visit(i);
      }
    }
    for (step_index i = 0; i < size_; ++i) {
      if (at_[i].is_usual && steps_[i].node->varying && steps_[i].node->arity != 0) {
        weigh(i);
      }
    }
    for (step_index i = 0; i < size_ && divider_ > divider_cost && divider_ > others_; ++i) {
      if (found_[i] <= reaches::anything && may_be_replaced(i) && gains_by_reciprocal(i)) {
        give(i, division_advice::corrected_reciprocal);
      }
    }
  }

  constexpr void give(step_index i, division_advice advice) const {
    found_[i] |= static_cast<reach>(advice);
  }

  /// Marks the operands that a usual step needs, and lists it under its divisor.
  constexpr void visit(step_index i) const {
    const term& node = *steps_[i].node;
    for (std::size_t slot = 0; slot < node.arity; ++slot) {
      if (slot != 1 || node.op->behaves.is != op_class::rare_choice) {
        at_[steps_[i].operands[slot]].is_usual = true;
      }
    }
    if (is_division(node)) {
      entry& divisor = at_[steps_[i].operands[1]];
      at_[i].previous = divisor.last;
      divisor.last = i;
      ++divisor.divisions;
    }
  }

  /// Adds the cost of an op to its unit. A division that has a cheap replacement counts as that.
  constexpr void weigh(step_index i) {
    const term& node = *steps_[i].node;
    const bool is_free = may_be_replaced(i) && (found_[i] & reaches::edge) == 0;
    if (is_free && !node.operands[1]->varying) {
      give(i, division_advice::split_reciprocal);
      ++others_;
    } else if (is_free && is_square_of_kept_quotient(i)) {
      give(i, division_advice::square_quotient);
      ++others_;
    } else if (is_division(node) ||
               (node.op->exact && node.op->behaves.is == op_class::rising && !node.op->lengthy)) {
      divider_ += divider_cost;
      at_[steps_[i].operands[node.arity - 1]].replaceable += may_be_replaced(i) ? 1U : 0U;
    } else {
      // A fused multiply-add counts as the two ops that it was, so a second run decides alike.
      const bool is_fused = node.arity == 3 && node.op->behaves.is == op_class::smooth;
      others_ += (node.op->lengthy ? function_cost : 1U) + (is_fused ? 1U : 0U);
    }
  }

  [[nodiscard]] constexpr bool gains_by_reciprocal(step_index i) const {
    const term& node = *steps_[i].node;
    const bool is_reciprocal =
        node.operands[0]->kind == role::constant && node.operands[0]->payload == constant_bits(1);
    return !node.operands[1]->varying || (!is_reciprocal && divider_ > 2 * others_ &&
                                          at_[steps_[i].operands[1]].replaceable >= least_sharing);
  }

  /// The step of x in x * x, or else `no_step`.
  [[nodiscard]] constexpr step_index root_of(step_index i) const {
    const bool is_square = class_of(*steps_[i].node) == op_class::product &&
                           steps_[i].operands[0] == steps_[i].operands[1];
    return is_square ? steps_[i].operands[0] : no_step;
  }

  /// The step of a / b for the division k * (a * a) / (b * b), or else `no_step`.
  [[nodiscard]] constexpr step_index quotient_of_roots(step_index i) const {
    const step_index below = root_of(steps_[i].operands[1]);
    if (below == no_step || at_[below].divisions > most_searched) {
      return no_step;
    }
    const step_index dividend = steps_[i].operands[0];
    const term& product = *steps_[dividend].node;
    const bool is_scaled =
        class_of(product) == op_class::product && product.operands[0]->kind == role::constant;
    const step_index above = root_of(is_scaled ? steps_[dividend].operands[1] : dividend);
    step_index each = at_[below].last;
    while (each != no_step && steps_[each].operands[0] != above) {
      each = at_[each].previous;
    }
    return each;
  }

  /// Squaring doubles an error, and the promise allows that only once.
  [[nodiscard]] constexpr bool is_square_of_kept_quotient(step_index i) const {
    const step_index root = quotient_of_roots(i);
    return root != no_step && quotient_of_roots(root) == no_step;
  }

  const step* steps_;
  step_index size_;
  reach* found_;
  list<entry> memory_;
  /// A raw pointer is faster in constant evaluation.
  entry* at_;
  std::uint64_t divider_ = 0;
  std::uint64_t others_ = 0;
};

/// Finds all that guards may ask about each step of a tape. `found` starts as zeros.
constexpr void survey_uses(const step* steps, step_index size, const_span<step_index> roots,
                           reach* found) {
  for (const step_index root : roots) {
    found[root] = reaches::output;
  }
  find_reach(steps, size, found);
  divider_survey::run(steps, size, roots, found);
}

} // namespace sinter::detail
