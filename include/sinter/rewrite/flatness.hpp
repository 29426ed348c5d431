// Finds where an op is flat: one operand makes its result independent of the other, as a factor of
// 0 does.
//
// The derivative through that op is then 0. The chain rule would give NaN, if some other op on the
// way has an infinite derivative. So an adjoint also carries a condition, under which NaN stands
// for 0. That is right only if the deciding operand does not depend on the variable:
// cbrt(x * x * x) has a factor of 0 at the origin, and a derivative of 1.
#pragma once

#include <sinter/rewrite/adjoint.hpp>
#include <sinter/rewrite/reach.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// A bit for each input of a tape. All from the 64th on share the last.
using input_set = std::uint64_t;

/// The values of the deciding operand at which an op is flat, and a NaN could arise. `pole` means a
/// divisor of 0, and `holds` means that the condition left by an earlier derivative is true.
enum class flat_where : std::uint8_t { nowhere, zero, infinite, zero_or_infinite, pole, holds };

struct flat_test {
  flat_where where = flat_where::nowhere;
  /// The other operand, or for a power its result.
  step_index deciding = 0;
  /// A later step whose value must not be NaN. If the deciding operand is infinite, it must be
  /// finite.
  step_index witness = 0;
};

struct flatness {
  /// The inputs that the step has a derivative in, or that a condition under it tests.
  input_set inputs;
  /// The inputs for which some flatness condition above the step is not valid. Each needs an
  /// adjoint of its own, and all other inputs share one.
  input_set exceptions;
  /// The last step that depends on it through elementwise ops, plus one. It is 0 if no adjoint
  /// reaches this step, and `no_step` if there are several such steps.
  step_index top;
  /// Whether it depends on an op with a finite value and an infinite derivative; and on one with a
  /// pole.
  bool is_steep;
  bool has_pole;
  /// Whether it feeds an op with an edge, or a product whose other factor has a pole; and whether
  /// it feeds an op that can turn an infinity into a finite result.
  bool meets_edge;
  bool is_absorbed;
  /// Whether it feeds an op that applies the flatness condition of an earlier derivative.
  bool is_masked;
};

constexpr bool may_be_flat(const term& node) {
  const op_class is = class_of(node);
  const bool is_arithmetic = is >= op_class::sum && is <= op_class::power && is != op_class::total;
  return (is_arithmetic || is == op_class::known_zero) && about(node.type).kind == reals;
}

/// The condition under which an op is flat in one operand. `variable` is one of the `exceptions`,
/// or 0 for the shared adjoint.
constexpr flat_test flat_condition(const step* steps, const flatness* facts, edge use,
                                   input_set variable) {
  const term& user = *steps[use.user].node;
  const op_class is = class_of(user);
  if (!may_be_flat(user)) {
    return {};
  }
  const flatness& above = facts[use.user];
  const flatness& own = facts[steps[use.user].operands[use.slot]];
  const flatness& other = facts[steps[use.user].operands[1 - use.slot]];
  // An operand that shares many inputs with this one is unlikely to be data. Ignoring it keeps down
  // the number of inputs that need an adjoint of their own.
  const input_set shared = own.inputs & other.inputs;
  if (shared == own.inputs || (shared & variable) != 0 || std::popcount(shared) > 8 ||
      (is == op_class::power && use.slot == 0)) {
    return {};
  }
  if (is == op_class::known_zero) {
    return {flat_where::holds, steps[use.user].operands[0], use.user};
  }
  const bool has_top = above.top != no_step && above.top != 0;
  const bool is_absorbed = above.is_absorbed && has_top;
  const bool may_be_zero = is >= op_class::product && user.operands[1 - use.slot]->range.has_zero();
  flat_test test{flat_where::nowhere,
                 is == op_class::power ? use.user : steps[use.user].operands[1 - use.slot],
                 has_top ? above.top - 1 : use.user};
  if (is == op_class::quotient && use.slot == 0) {
    test.where = may_be_zero && is_absorbed ? flat_where::pole : flat_where::nowhere;
  } else {
    const bool zero = may_be_zero && (above.meets_edge || own.is_steep);
    test.where = static_cast<flat_where>((zero ? 1 : 0) + (is_absorbed && other.has_pole ? 2 : 0));
  }
  return test.where == flat_where::nowhere ? flat_test{} : test;
}

class flatness_survey {
public:
  const step* steps;
  flatness* facts;

  /// The facts start as zeros. The last step is the root.
  constexpr void run(step_index size) const {
    int inputs = 0;
    for (step_index i = 0; i < size; ++i) {
      if (is_variable(*steps[i].node)) {
        facts[i].inputs = input_set{1} << (inputs < 63 ? inputs++ : 63);
      }
      for (std::uint32_t slot = 0; slot < operand_count(*steps[i].node); ++slot) {
        look_down({i, slot});
      }
    }
    facts[size - 1].top = size;
    for (step_index i = size; i-- > 0;) {
      for (std::uint32_t slot = 0; facts[i].top != 0 && slot < operand_count(*steps[i].node);
           ++slot) {
        look_up({i, slot});
      }
    }
  }

private:
  /// Whether the derivative in an operand may be infinite.
  static constexpr bool is_at_edge(const term& node, std::size_t slot) {
    const edge_kind edge = edge_of(node, slot);
    return edge != edge_kind::none && edge != edge_kind::exponent;
  }

  [[nodiscard]] constexpr flatness& operand(edge use) const {
    return facts[operand_step(steps, use.user, use.slot)];
  }

  constexpr void look_down(edge use) const {
    const term& node = *steps[use.user].node;
    const op_class is = class_of(node);
    const flatness& below = operand(use);
    flatness& own = facts[use.user];
    if (!carries_slope(node, use.slot)) {
      // A NaN test comes from a witness, and does not make the flat op depend on the inputs that it
      // tests.
      own.inputs |= node.type == dtype::boolean && !tests_for_nan(node) ? below.inputs : 0;
      return;
    }
    const bool has_edge = is_at_edge(node, use.slot);
    const bool is_pole = is == op_class::power
                             ? node.operands[1]->range.low < 0
                             : is == op_class::quotient || node.op->behaves.has_pole;
    own.has_pole = own.has_pole || below.has_pole || (has_edge && is_pole);
    if (is != op_class::frozen && below.inputs != 0) {
      const bool is_steep = is == op_class::power ? node.operands[1]->range.low < 1 : !is_pole;
      own.inputs |= below.inputs;
      // A norm stands for a root, and has no derivative where an operand has overflowed.
      const bool is_norm = is == op_class::magnitude && node.arity == 2;
      own.is_steep = own.is_steep || below.is_steep || (has_edge && is_steep) || is_norm;
    }
  }

  constexpr void look_up(edge use) const {
    const term& node = *steps[use.user].node;
    const op_class is = class_of(node);
    const flatness& own = facts[use.user];
    flatness& below = operand(use);
    if (!carries_slope(node, use.slot)) {
      return;
    }
    // The pole would make the value NaN, but for the condition of an earlier derivative.
    below.is_masked = below.is_masked || own.is_masked || is == op_class::known_zero;
    const bool is_beside_pole =
        own.is_masked && is == op_class::product && operand({use.user, 1 - use.slot}).has_pole;
    below.meets_edge =
        below.meets_edge || own.meets_edge || is_at_edge(node, use.slot) || is_beside_pole;
    const bool is_bounded = node.op->behaves.image.high != unbounded;
    below.is_absorbed = below.is_absorbed || own.is_absorbed || has_no_zero(is) || is_bounded ||
                        is == op_class::power || (is == op_class::quotient && use.slot == 1);
    const step_index given = operand_step(steps, use.user, use.slot);
    const bool ends = has_own_domain(node) || node.varying != steps[given].node->varying;
    const step_index top = ends ? given + 1 : own.top;
    below.top = below.top == 0 || below.top == top ? top : no_step;
    below.exceptions |= own.exceptions & below.inputs;
    if (flat_condition(steps, facts, use, 0).where != flat_where::nowhere) {
      below.exceptions |= below.inputs & operand({use.user, 1 - use.slot}).inputs;
    }
  }
};

} // namespace sinter::detail
