// Rewrite templates for sums and products of reals, and the rule that subtracts one sum from
// another.
#pragma once

#include <sinter/rewrite/builtin.hpp>
#include <sinter/rewrite/rule.hpp>
#include <sinter/rules/shapes.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace sinter::detail::rules {

using arithmetic_ops =
    mp_list<add_op, sub_op, mul_op, div_op, neg_op, regrouped_op, strict_op<add_op>,
            strict_op<sub_op>, strict_op<mul_op>, strict_op<div_op>>;

/// A rewrite template for a sum or a product, whose entries may have a pending negation or
/// reciprocal.
struct ledger : rewrite_template {
  enum op : std::uint8_t { plus, minus, times, over, negated, beside_written, strict_plus };

  struct entry {
    index step = 0;
    bool is_inverse = false;
    bool is_absent = false;
  };

  dtype type;
  bool of_product;

  constexpr ledger(dtype in, bool multiplies) : type(in), of_product(multiplies) {}

  static constexpr ingredient number(wide value, dtype in) {
    return {.is = ingredient::kind::constant, .payload = result_bits(value, in)};
  }

  constexpr entry joined(entry x, entry y) {
    if (x.is_absent || y.is_absent) {
      return x.is_absent ? y : x;
    }
    if (of_product && x.is_inverse && y.is_inverse) {
      // A product of the divisors might overflow.
      x = {operation(over, add(number(1, type)), x.step)};
    }
    if (x.is_inverse == y.is_inverse) {
      return {operation(of_product ? times : plus, x.step, y.step), x.is_inverse};
    }
    return {operation(of_product ? over : minus, x.is_inverse ? y.step : x.step,
                      x.is_inverse ? x.step : y.step)};
  }

  /// Rebuilds a sum or a product with the parts replaced for which `changed` gives a new entry. The
  /// rest keeps its brackets.
  constexpr entry rebuilt(const term& node, path way, const auto& leads_to_change,
                          const auto& changed) {
    if (entry other{}; changed(way, other)) {
      return other;
    }
    if (!leads_to_change(way)) {
      return {part(way)};
    }
    entry left = rebuilt(*node.operands[0], operand_path(way, 0), leads_to_change, changed);
    if (node.arity == 1 || is_regrouped_difference(node)) {
      left.is_inverse = left.is_inverse != (node.arity == 1);
      return left;
    }
    entry right = rebuilt(*node.operands[1], operand_path(way, 1), leads_to_change, changed);
    right.is_inverse =
        right.is_inverse != (applies<div_op>(node) || class_of(node) == op_class::difference);
    return joined(left, right);
  }

  /// Pairs the result with the written form, which is the strict version of this op on the node's
  /// two operands.
  constexpr void keep_written(op written) {
    const auto result = static_cast<index>(size - 1);
    const index left = part(operand_path(the_node, 0));
    const index right = part(operand_path(the_node, 1));
    operation(beside_written, result,
              operation(static_cast<op>(strict_plus + written), left, right));
  }

  constexpr rewrite_template finished(entry all) {
    if (all.is_absent) {
      add(number(of_product ? 1 : 0, type));
    } else if (!all.is_inverse) {
      add(steps[all.step]);
    } else if (of_product) {
      operation(over, add(number(1, type)), all.step);
    } else {
      operation(negated, all.step);
    }
    return *this;
  }
};

/// Expands a `gap_op` to the terms of x - y that do not cancel, plus the sum of its constants. A
/// sum of three or more such terms may round where x and y did not. In that case, the `Careful`
/// rule also keeps x - y, for rules/safeguards.hpp.
template <bool Careful>
struct cancelling : builtin_rule<"cancel_common_terms", one_of<gap_op>> {
  using tags = mp_list<named<"stabilizing">, own_rule>;
  using ops = arithmetic_ops;

  static constexpr rewrite_template template_for(const term& node) {
    const addends added(*node.operands[0], false, operand_path(the_node, 0));
    const addends taken(*node.operands[1], false, operand_path(the_node, 1), true);
    // The terms to remove: those that cancel, and the constants, which are added up separately.
    path gone[2 * addends::most]{};
    std::size_t count = 0;
    const auto is_gone = [&](path way) {
      return std::find(gone, gone + count, way) != gone + count;
    };
    bool has_constants = false;
    for (const addend& x : added) {
      for (const addend& y : taken) {
        const bool are_constants = constant_term(*x.node) && constant_term(*y.node);
        has_constants = has_constants || are_constants;
        if (!are_constants && !is_gone(x.way) && !is_gone(y.way) && x.is_inverse != y.is_inverse &&
            are_same_term(*x.node, *y.node)) {
          gone[count++] = x.way;
          gone[count++] = y.way;
        }
      }
    }
    wide constants = 0;
    for (const addends* side : {&added, &taken}) {
      for (const addend& each : *side) {
        if (constant_term(*each.node) && (has_constants || count != 0)) {
          constants = constants + signed_value(each);
          gone[count++] = each.way;
        }
      }
    }
    ledger steps(node.type, false);
    ledger::entry total = steps.rebuilt(
        node, the_node,
        [&](path way) {
          return way == the_node ||
                 std::any_of(gone, gone + count, [&](path each) { return leads_to(way, each); });
        },
        [&](path way, ledger::entry& other) { return other.is_absent = is_gone(way); });
    auto left =
        static_cast<std::size_t>((added.end() - added.begin()) + (taken.end() - taken.begin())) -
        count;
    if (!constants.is_zero()) {
      total = steps.joined(total, {steps.add(ledger::number(constants, node.type))});
      ++left;
    }
    steps.finished(total);
    if (Careful && count != 0 && left > 2 && !constant_term(*node.operands[1])) {
      steps.keep_written(ledger::minus);
    }
    return steps;
  }
};

} // namespace sinter::detail::rules
