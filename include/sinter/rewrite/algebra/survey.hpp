// The steps of the algebra, and a first look at a tape: where its sums and products begin and end.
#pragma once

#include <sinter/rewrite/algebra/cells.hpp>
#include <sinter/rewrite/builtin.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// A kind of rewrite that the algebra makes. In a plan and in a report it is a rule like any other.
template <unsigned Position, label Name, label Tag = "algebra">
struct algebra_step : builtin_rule<Name> {
  using tags = mp_list<named<Tag>>;
  static constexpr unsigned bit = 1U << Position;
};

/// This one step does for integers all that the other steps do for reals.
struct integer_algebra : algebra_step<0, "integer_algebra", "exact"> {};
struct collection : algebra_step<1, "collect"> {};
struct extraction : algebra_step<2, "factor_out"> {};
struct distribution : algebra_step<3, "multiply_out"> {};
struct power_chain : algebra_step<4, "power_chain"> {};
struct shared_reciprocal : algebra_step<5, "shared_reciprocal"> {};

/// Whether these steps could change a graph.
constexpr bool needs_algebra(unsigned steps, bool is_wrapping) {
  return steps > integer_algebra::bit || (steps != 0 && is_wrapping);
}

struct add_op;
struct sub_op;
struct neg_op;
struct mul_op;
struct div_op;
struct sqrt_op;
struct exp_op;
struct pow_op;
struct erfc_op;

/// In the order of `cell_op`.
using algebra_ops = mp_list<add_op, sub_op, neg_op, mul_op, div_op, sqrt_op, exp_op, pow_op>;

/// What is known of a step of the tape.
struct step_facts {
  cell_index image;
  cell_index reciprocal;
  /// The step of which it is a whole power, or itself.
  step_index base;
  /// The number of ops in the sum or product under it that have no other use.
  std::uint32_t extent;
  cell_op is;
  /// `add` for a sum, `mul` for a product, and the same for their negations.
  cell_op family;
  bool is_inner;
  bool is_divisor;
  bool is_shared_divisor;
  bool is_in_erfc;
};

template <class Ops>
struct algebra_survey;

template <class... Ops>
struct algebra_survey<mp_list<Ops...>> {
  const step* steps;
  step_facts* facts;
  unsigned enabled;

  /// The algebra leaves alone a step that has a salt, since its term does not fully describe it.
  constexpr void run(step_index size) const {
    using erfc = mp_front<mp_list<erfc_op, Ops...>>;
    for (step_index i = 0; i < size; ++i) {
      const term& node = *steps[i].node;
      facts[i].is = node.arity == 0 || steps[i].salt != 0 ? cell_op::opaque : shape_of(node);
      facts[i].family = cell_op::opaque;
      facts[i].base = i;
      if (facts[i].is != cell_op::opaque) {
        relate(i);
      } else if (node.arity == 1 && node.op->id.low == op_of<erfc>.id.low) {
        const step_index x = steps[i].operands[0];
        facts[facts[x].is == cell_op::neg ? steps[x].operands[0] : x].is_in_erfc = true;
      }
    }
  }

private:
  /// Plain integers are left alone: they do not wrap, and their conversions are checked.
  [[nodiscard]] constexpr cell_op shape_of(const term& node) const {
    const unsigned whole = integer_algebra::bit;
    const bool is_real = about(node.type).kind == reals;
    if (is_real ? (enabled & ~whole) == 0 : (enabled & whole) == 0 || !is_wrapping(node.type)) {
      return cell_op::opaque;
    }
    std::uint8_t position = 0;
    (void)((node.op->id.low != op_of<Ops>.id.low && ++position != 0) && ...);
    return static_cast<cell_op>(position);
  }

  constexpr void relate(step_index i) const {
    step_facts& own = facts[i];
    const step_index* operands = steps[i].operands;
    if (own.is == cell_op::neg) {
      own.family = facts[operands[0]].family == cell_op::add ? cell_op::add : cell_op::mul;
    } else if (own.is != cell_op::sqrt && own.is != cell_op::exp) {
      own.family = own.is <= cell_op::sub ? cell_op::add : cell_op::mul;
    }
    own.extent = 1;
    for (std::size_t slot = 0; slot < steps[i].node->arity && own.is <= cell_op::div; ++slot) {
      step_facts& operand = facts[operands[slot]];
      if (steps[operands[slot]].uses == 1 && operand.family >= own.family) {
        operand.is_inner = operand.family == own.family &&
                           steps[operands[slot]].node->varying == steps[i].node->varying;
        own.extent += operand.extent;
      }
    }
    if (own.is == cell_op::mul && facts[operands[0]].base == facts[operands[1]].base) {
      own.base = facts[operands[0]].base;
    } else if (own.is == cell_op::div) {
      step_facts& divisor = facts[facts[operands[1]].base];
      divisor.is_shared_divisor = divisor.is_divisor;
      divisor.is_divisor = true;
    }
  }
};

} // namespace sinter::detail
