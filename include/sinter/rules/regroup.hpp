// The rule that rearranges a sum or a product of reals, so that a rule for pairs can match.
#pragma once

#include <sinter/rules/ledger.hpp>

#include <cstddef>

namespace sinter::detail::rules {

/// Brings two terms of a sum together, or two factors of a product, if a rule for pairs then
/// applies: in either sign, and with a common factor taken out. Pairs within one operand have
/// already been tried, so it takes one from each operand. It leaves alone a term that another
/// cancels exactly. The `Careful` rule also keeps the written form, for rules/safeguards.hpp.
template <bool Careful>
struct regrouping : builtin_rule<"regroup", one_of<add_op, sub_op, mul_op, div_op>> {
  using tags = mp_list<named<"stabilizing">, own_rule>;
  using ops = arithmetic_ops;

  struct rearrangement : pairing {
    /// The pair replaces the first, and the second is removed.
    path first = 0;
    path second = 0;
    /// Whether the second is subtracted from the first, or divides it.
    bool is_inverse = false;
    /// The common factor that was taken out of both, if any, and whether it is a divisor.
    path scale = 0;
    bool divides = false;
  };

  struct pairings {
    static constexpr std::size_t most = 32;
    rearrangement at[most]{};
    std::size_t size = 0;

    constexpr void add(const rearrangement& next) {
      if (size < most) {
        at[size++] = next;
      }
    }
  };

  static constexpr pairings pairings_of(const term& node) {
    pairings all;
    const bool of_product = !is_sum(node);
    if (about(node.type).kind != reals || (of_product && (node.height < 2 || is_square(node)))) {
      return all;
    }
    const addends later(*node.operands[1], of_product, operand_path(the_node, 1),
                        applies<sub_op>(node) || applies<div_op>(node), true);
    const addends earlier(*node.operands[0], of_product, operand_path(the_node, 0), false, true);
    const auto is_undone = [&](const addend& x) { return earlier.undo(x) || later.undo(x); };
    for (const addend& x : earlier) {
      for (const addend& y : later) {
        if (of_product) {
          add_factors(all, x, y);
        } else if (!is_undone(x) && !is_undone(y)) {
          add_terms(all, x, y, node.type);
        }
      }
    }
    return all;
  }

  static constexpr rewrite_template template_for(const term& node, const rearrangement& pair) {
    ledger steps(node.type, !is_sum(node));
    ledger::entry made{.is_absent = true};
    if (!pair.is_certain) {
      const rewrite_template::index left = steps.add(pair.left);
      made = {steps.operation(pair.op, left, steps.add(pair.right)), pair.is_inverse};
    }
    if (pair.scale != 0) {
      made.step = steps.operation(pair.divides ? ledger::over : ledger::times, made.step,
                                  steps.part(pair.scale));
    }
    steps.finished(steps.rebuilt(
        node, the_node,
        [&](path way) { return leads_to(way, pair.first) || leads_to(way, pair.second); },
        [&](path way, ledger::entry& other) {
          other = way == pair.first ? made : ledger::entry{.is_absent = true};
          return way == pair.first || way == pair.second;
        }));
    if (Careful && !pair.is_certain &&
        addends(node, !is_sum(node), the_node, false, true).size > 2) {
      const bool inverts = applies<sub_op>(node) || applies<div_op>(node);
      steps.keep_written(static_cast<ledger::op>((is_sum(node) ? 0 : 2) + (inverts ? 1 : 0)));
    }
    return steps;
  }

private:
  static constexpr ingredient part(path way) {
    return {.is = ingredient::kind::part, .payload = way};
  }

  /// Whether these are the node's own two operands, on which the rules have already been tried.
  static constexpr bool are_operands(const addend& x, const addend& y) {
    return x.way == operand_path(the_node, 0) && y.way == operand_path(the_node, 1);
  }

  // To save time, a pair is offered only if it is of a kind that some rule matches.

  static constexpr bool is_function(const term& x) { return x.arity != 0 && x.op->lengthy; }

  /// The factors worth pairing: two functions, an `abs` and anything, or anything over a sum that
  /// has a function.
  static constexpr bool may_multiply(const addend& x, const addend& y) {
    const addend& divisor = x.is_inverse ? x : y;
    const auto is_steep_sum = [](const term& z) {
      return (is_sum(z) && is_steep(z)) || (z.is_exponential && z.shaped);
    };
    return (is_function(*y.node) && (is_function(*x.node) || is_steep_sum(*x.node))) ||
           applies<abs_op>(*x.node) || applies<abs_op>(*y.node) ||
           (x.is_inverse != y.is_inverse && is_steep_sum(*divisor.node));
  }

  /// The terms worth pairing: a function or a root and anything; a square and a square or a
  /// constant; or a quotient and its dividend, another quotient with that dividend, or a constant.
  static constexpr bool may_add(const term& x, const term& y) {
    if (x.arity == 0) {
      return false;
    }
    if (applies<div_op>(x)) {
      return constant_term(y) || (applies<div_op>(y) ? *y.operands[0] : y).id == x.operands[0]->id;
    }
    return x.op->lengthy || applies<sqrt_op>(x) ||
           (is_quadratic(x) && (constant_term(y) || is_quadratic(y)));
  }

  /// One side of a pair. For a new constant, `node` points to an arbitrary constant.
  struct side {
    const term* node = nullptr;
    ingredient source;
  };

  static constexpr side operand_of(const addend& x, std::size_t slot) {
    return {x.node->operands[slot], part(operand_path(x.way, slot))};
  }

  static constexpr term a_constant = leaf_term(role::constant, dtype::weak_real, false, 0);

  /// A user writes x / r / r because r * r may overflow, so those two divisors are not paired.
  static constexpr bool divide_twice(const addend& x, const addend& y) {
    return x.is_inverse && y.is_inverse && x.node->id == y.node->id;
  }

  static constexpr void add_factors(pairings& all, const addend& x, const addend& y) {
    if (constant_term(*x.node) && constant_term(*y.node)) {
      // Small constants may meet, as the 2 in 2 sinh(x) meets a factor of 0.5. Larger factors may
      // be there to prevent an overflow.
      const wide p = x.node->value();
      const wide q = y.node->value();
      if (p >= 0.25 && p <= 4 && p != 1 && (x.is_inverse == y.is_inverse ? p * q == 1 : p == q)) {
        all.add({{.is_certain = true}, x.way, y.way});
      }
    } else if (!are_operands(x, y) && may_multiply(x, y) && !divide_twice(x, y)) {
      const bool swaps = x.is_inverse && !y.is_inverse;
      const auto op = x.is_inverse == y.is_inverse ? ledger::times : ledger::over;
      all.add(
          {{op, part(swaps ? y.way : x.way), part(swaps ? x.way : y.way)}, x.way, y.way, swaps});
    }
  }

  static constexpr void add_terms(pairings& all, const addend& x, const addend& y, dtype type) {
    const auto add = [&](const side& left, const side& right, path scale, bool divides = false) {
      if (!may_add(*left.node, *right.node) && !may_add(*right.node, *left.node)) {
        return;
      }
      const bool is_difference = x.is_inverse != y.is_inverse;
      if (scale != 0 || !are_operands(x, y)) {
        all.add({{is_difference ? ledger::minus : ledger::plus, left.source, right.source},
                 x.way,
                 y.way,
                 false,
                 scale,
                 divides});
      }
      if (is_difference) {
        all.add({{ledger::minus, right.source, left.source}, x.way, y.way, true, scale, divides});
      }
    };
    add({x.node, part(x.way)}, {y.node, part(y.way)}, 0);
    if (applies<div_op>(*x.node) && applies<div_op>(*y.node) &&
        x.node->operands[1]->id == y.node->operands[1]->id) {
      add(operand_of(x, 0), operand_of(y, 0), operand_path(x.way, 1), true);
    }
    side rest{};
    for (std::size_t slot = 0; slot < 2 && applies<mul_op>(*x.node); ++slot) {
      if (divide(y, *x.node->operands[slot], type, rest)) {
        add(operand_of(x, 1 - slot), rest, operand_path(x.way, slot));
      }
    }
    for (std::size_t slot = 0; slot < 2 && applies<mul_op>(*y.node); ++slot) {
      if (divide(x, *y.node->operands[slot], type, rest) &&
          rest.source.is == ingredient::kind::constant) {
        add(rest, operand_of(y, 1 - slot), operand_path(y.way, slot));
      }
    }
  }

  /// Whether a factor can be taken out of x exactly, and what is then left.
  static constexpr bool divide(const addend& x, const term& factor, dtype type, side& rest) {
    if (constant_term(*x.node) && constant_term(factor)) {
      const wide ratio = (x.node->value() / factor.value()).rounded(dtype::float32);
      rest = {&a_constant, ledger::number(ratio, type)};
      return ratio.is_finite() && ratio * factor.value() == x.node->value();
    }
    if (x.node->id == factor.id) {
      rest = {&a_constant, ledger::number(1, type)};
      return true;
    }
    for (std::size_t slot = 0; slot < 2 && applies<mul_op>(*x.node); ++slot) {
      if (x.node->operands[slot]->id == factor.id) {
        rest = operand_of(x, 1 - slot);
        return true;
      }
    }
    return false;
  }
};

} // namespace sinter::detail::rules
