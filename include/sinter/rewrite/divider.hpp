// Finds the divisions of a tape that are worth replacing, which no look at one node can tell.
//
// A processor divides in a unit of its own, slowly but beside its other work. So a costly
// replacement pays only in a loop that waits for that unit.
#pragma once

#include <sinter/core/list.hpp>
#include <sinter/rewrite/reach.hpp>
#include <sinter/rewrite/rewrite_template.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// What to do with a division. The survey puts this in the top bits of its reach, where a guard can
/// ask for it.
enum class division_advice : reach {
  keep = 0,
  /// One reciprocal serves many quotients, and this one reaches no edge.
  split_reciprocal = 64,
  /// Its divisor is a parameter, but it reaches an edge and so must keep every bit.
  corrected_reciprocal = 128,
  /// It is a quotient of squares, and the tape also has the quotient of their roots.
  square_quotient = 192,
};

/// The dtypes in which the error of a reciprocal is known. A float16 is computed as a float.
constexpr bool is_float_or_double(const term& x) {
  return x.type == dtype::float32 || x.type == dtype::float64;
}

constexpr bool is_self_product(const term& x) {
  return class_of(x) == op_class::product && x.operands[0]->id == x.operands[1]->id;
}

/// Whether it gives a plain real number the dtype of an array.
constexpr bool converts_plain_real(const term& x) {
  return x.arity == 1 && x.op->is_cast && x.operands[0]->type == dtype::weak_real;
}

/// In a division whose dividend is k * (a * a) for a moderate power of two, the paths to a and to
/// k. A path is 0 if there is no such part.
struct squared_dividend {
  path root = 0;
  path factor = 0;

  constexpr explicit squared_dividend(const term& division) {
    path way = operand_path(the_node, 0);
    way = converts_plain_real(at_path(division, way)) ? operand_path(way, 0) : way;
    if (const term& product = at_path(division, way);
        class_of(product) == op_class::product && is_moderate_power_of_two(*product.operands[0])) {
      factor = operand_path(way, 0);
      way = operand_path(way, 1);
    }
    root = is_self_product(at_path(division, way)) ? operand_path(way, 0) : 0;
  }

private:
  static constexpr bool is_moderate_power_of_two(const term& x) {
    return x.kind == role::constant && bounds{0x1p-16F, 0x1p16F}.contains(x.range) &&
           x.value().is_power_of_two();
  }
};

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

  /// Two quotients do not pay for splitting the reciprocal of an array.
  static constexpr std::uint32_t least_sharing = 3;
  /// A divisor with more quotients than this is not searched, which keeps the time linear.
  static constexpr std::uint32_t most_searched = 8;

  struct entry {
    /// For a divisor: its last division, the number of them, and of those that are free.
    step_index last = no_step;
    std::uint32_t divisions = 0;
    std::uint32_t free_divisions = 0;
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

  /// Whether its last bit may change as well.
  [[nodiscard]] constexpr bool is_free(step_index i) const {
    return may_be_replaced(i) && (found_[i] & reaches::edge) == 0;
  }

  constexpr void give(step_index i, division_advice advice) const {
    found_[i] |= static_cast<reach>(advice);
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
      if (found_[i] <= reaches::anything && may_be_replaced(i)) {
        give(i, advice_if_waiting(i));
      }
    }
  }

  /// Marks the operands that a usual step needs, and lists a division under its divisor.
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
    const bool is_root =
        node.op->exact && node.op->behaves.is == op_class::rising && !node.op->lengthy;
    if (!is_root && !is_division(node)) {
      // A fused multiply-add counts as the two ops that it was, so a second run decides alike.
      const bool is_fused = node.arity == 3 && node.op->behaves.is == op_class::smooth;
      others_ += (node.op->lengthy ? function_cost : 1U) + (is_fused ? 1U : 0U);
    } else if (is_free(i) && !node.operands[1]->varying) {
      give(i, division_advice::split_reciprocal);
      ++others_;
    } else if (is_free(i) && is_square_of_kept_quotient(i)) {
      give(i, division_advice::square_quotient);
      ++others_;
    } else {
      divider_ += divider_cost;
      at_[steps_[i].operands[node.arity - 1]].free_divisions += is_free(i) ? 1U : 0U;
    }
  }

  /// The advice for a division in a loop that waits for the divider. Splitting the reciprocal of an
  /// array is work in the loop too, and pays only if that has little else to do.
  [[nodiscard]] constexpr division_advice advice_if_waiting(step_index i) const {
    const term& node = *steps_[i].node;
    if (!node.operands[1]->varying) {
      return division_advice::corrected_reciprocal;
    }
    const bool is_reciprocal =
        node.operands[0]->kind == role::constant && node.operands[0]->payload == constant_bits(1);
    const bool pays =
        at_[steps_[i].operands[1]].free_divisions >= least_sharing && divider_ > 2 * others_;
    return is_free(i) && pays && !is_reciprocal ? division_advice::split_reciprocal
                                                : division_advice::keep;
  }

  /// The step of a / b for the division k * (a * a) / (b * b), or else `no_step`.
  [[nodiscard]] constexpr step_index quotient_of_roots(step_index i) const {
    const term& node = *steps_[i].node;
    const path root = is_self_product(*node.operands[1]) ? squared_dividend(node).root : 0;
    if (root == 0) {
      return no_step;
    }
    const entry& divisor = at_[steps_[steps_[i].operands[1]].operands[0]];
    step_index each = divisor.divisions <= most_searched ? divisor.last : no_step;
    for (; each != no_step; each = at_[each].previous) {
      const term& dividend = *steps_[each].node->operands[0];
      if ((converts_plain_real(dividend) ? *dividend.operands[0] : dividend).id ==
          at_path(node, root).id) {
        break;
      }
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
