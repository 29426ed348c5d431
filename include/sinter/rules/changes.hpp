// The rule for a difference of two values of one formula, such as f(x + d) - f(x).
//
// The two sides have the same ops down to sums that share a term. What is left of those sums is an
// accurate difference. Each op's own `difference` then carries that up to the top, as the chain
// rule carries a derivative. A constant counts as a side if it is the exact value of the other side
// where a part of that vanishes, as 0.5 is of 2 / (4 + x).
#pragma once

#include <sinter/rewrite/stated.hpp>
#include <sinter/rules/prelude.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace sinter::detail::rules {

template <class... Ops>
constexpr bool applies_any(const term& x) {
  return (applies<Ops>(x) || ...);
}

// The rules for signs have moved the minus out of f(-y), so those of x and y may differ.
inline constexpr auto is_odd_function = applies_any<sin_op, tan_op, asin_op, atan_op, sinh_op,
                                                    tanh_op, asinh_op, atanh_op, cbrt_op, erf_op>;
inline constexpr auto is_even_function = applies_any<cos_op, cosh_op>;

/// Whether x is what a rule has made of y's op on a sum with 1.
constexpr bool is_shifted(const term& x, const term& y) {
  return (applies<log1p_op>(x) && applies<log_op>(y)) ||
         (applies<pow1p_op>(x) && applies<pow_op>(y) && x.operands[1]->id == y.operands[1]->id);
}

template <class... Ops>
constexpr bool fold_among(const term& x, const wide (&operands)[2], wide& value) {
  const auto fold = [&]<class Op>(mp_identity<Op> /*op*/) {
    if constexpr (Op::traits.arity == 1) {
      value = Op::fold(operands[0]);
    } else {
      value = Op::fold(operands[0], operands[1]);
    }
    return true;
  };
  return ((applies<Ops>(x) && fold(mp_identity<Ops>{})) || ...);
}

/// Puts the value of x's op on these operands in `value`, if that is a number of its dtype. A
/// rounded constant must not be taken for the number that it approximates.
constexpr bool has_exact_value(const term& x, const wide (&operands)[2], wide& value) {
  wide exact = 0;
  const bool is_known =
      fold_among<add_op, sub_op, mul_op, div_op, neg_op, sqrt_op, cbrt_op, hypot_op, pow_op,
                 pow1p_op>(x, operands, exact) ||
      (operands[0].is_zero() &&
       (class_of(x) == op_class::rising ||
        fold_among<exp_op, exp2_op, cos_op, cosh_op, sigmoid_op>(x, operands, exact)));
  value = exact.rounded(about(x.type).held);
  return is_known && value.is_finite() && abs(exact - value) <= abs(value) * 0x1p-100;
}

/// Builds an accurate x - y. A member that finds none leaves the steps as they were.
class change_template : public rewrite_template {
public:
  using ops = mp_list<stated_op<0>, stated_op<1>, gap_op, neg_op, strict_op<add_op>, mul_op,
                      provided_op, small_beside_op, or_op, and_op, better_op, add_op>;

  /// The two terms are the operands of the sum or difference at `written`.
  constexpr change_template(const term& x, const term& y, bool is_sum, path written = the_node)
      : type_(x.type) {
    const side first{&x, operand_path(written, 0)};
    const side second{&y, operand_path(written, 1)};
    change found;
    if (constant_term(y)) {
      found = from_constant(first, is_sum ? -y.value() : y.value());
    } else if (constant_term(x)) {
      found = from_constant(second, is_sum ? -x.value() : x.value());
      found = is_sum ? found : negated(found);
    } else if (!(applies<exp_op>(x) && applies<exp_op>(y)) && !(is_square(x) && is_square(y))) {
      // Those two are left for the second phase, as other rules need to see them first.
      found = between(first.unwrapped(), second.unwrapped(), is_sum, deepest);
    }
    if (!found.is_curved) {
      size = 0;
      return;
    }
    const index as_written = part(written);
    const index cancels = operation(is_small, as_written, part(second.way));
    operation(better, found.step, as_written,
              found.is_bounded ? operation(either, cancels, found.is_short) : cancels);
  }

private:
  enum op : std::uint8_t {
    in_first,
    in_second,
    gap,
    minus,
    plus,
    times,
    provided,
    is_small,
    either,
    both,
    better,
    shifted
  };

  /// The most ops between the top and the sums that share a term.
  static constexpr int deepest = 4;

  struct side {
    const term* node;
    path way;

    [[nodiscard]] constexpr side operator[](std::size_t slot) const {
      return {node->operands[slot], operand_path(way, slot)};
    }
    [[nodiscard]] constexpr side unwrapped() const {
      return applies<better_op>(*node) ? (*this)[0] : *this;
    }
  };

  struct change {
    bool is_found = false;
    index step = 0;
    /// Whether it has passed a function, a root or a divisor. Sums and products alone are too
    /// common to be worth the time.
    bool is_curved = false;
    /// Whether there is an `is_short`: the condition that the sums at the bottom nearly cancel.
    bool is_bounded = false;
    index is_short = 0;
  };

  /// The value of an op, and of its operand that is not a constant, where a part of that vanishes.
  struct anchor {
    wide value = 0;
    wide operand = 0;
  };

  [[nodiscard]] constexpr bool has_room() const { return size + 5U * deepest < std::size(steps); }

  constexpr index constant(wide value) {
    return add({.is = ingredient::kind::constant, .payload = result_bits(value, type_)});
  }

  constexpr change negated(change x) {
    x.step = x.is_found ? operation(minus, x.step) : x.step;
    return x;
  }

  constexpr change of_sums(index x, index y) {
    const index step = operation(gap, x, y);
    return {true, step, false, true, operation(is_small, step, y)};
  }

  /// The change of f, as the operand in this slot changes from `from`.
  constexpr change through(side f, std::size_t slot, index from, change inner) {
    inner.step = operation(slot == 0 ? in_first : in_second, part(f.way), from, inner.step);
    inner.is_curved = inner.is_curved || f.node->op->lengthy || applies<sqrt_op>(*f.node) ||
                      (applies<div_op>(*f.node) && slot == 1);
    return inner;
  }

  constexpr index signed_part(side x, bool is_negated) {
    return is_negated ? operation(minus, part(x.way)) : part(x.way);
  }

  /// x - y, or x + y if they are `opposed`.
  constexpr change between(side x, side y, bool opposed, int depth) {
    if (!has_room()) {
      return {};
    }
    if (applies<neg_op>(*x.node)) {
      return negated(between(x[0], y, !opposed, depth));
    }
    if (applies<neg_op>(*y.node)) {
      return between(x, y[0], !opposed, depth);
    }
    if (depth != deepest && (opposed ? oppose : overlap)(*x.node, *y.node)) {
      const index first = part(x.way);
      return of_sums(first, signed_part(y, opposed));
    }
    if (const bool is_first = is_shifted(*x.node, *y.node);
        !opposed && depth != 0 && (is_first || is_shifted(*y.node, *x.node))) {
      return is_first ? negated(from_shifted(y, x)) : from_shifted(x, y);
    }
    if (depth == 0 || x.node->arity == 0 || y.node->arity == 0 || x.node->id == y.node->id ||
        x.node->op->id != y.node->op->id || !states(*x.node->op, 0)) {
      return {};
    }
    if (x.node->arity == 1) {
      if (opposed && !is_odd_function(*x.node)) {
        return {};
      }
      const change alike = in_one_slot(x, 0, y[0], opposed, depth);
      return alike.is_found || !is_even_function(*x.node) ? alike
                                                          : in_one_slot(x, 0, y[0], true, depth);
    }
    const change in_order = in_two_slots(x, y, 0, opposed, depth);
    return in_order.is_found || !x.node->op->commutative ? in_order
                                                         : in_two_slots(x, y, 1, opposed, depth);
  }

  /// f(x) - f(1 + y), where the second side has the op that adds the 1 itself.
  constexpr change from_shifted(side x, side y) {
    const term& base = *x[0].node;
    const term& step = *y[0].node;
    if (base.id != step.id && !overlap(base, step) && !has_unit(base)) {
      return {};
    }
    const index one = number(1);
    const index from = operation(shifted, one, part(y[0].way));
    return through(x, 0, from, of_sums(part(x[0].way), from));
  }

  constexpr change in_one_slot(side f, std::size_t slot, side from, bool opposed, int depth) {
    const change inner = between(f[slot], from, opposed, depth - 1);
    return inner.is_found ? through(f, slot, signed_part(from, opposed), inner) : inner;
  }

  /// The first operand of x goes with that of y in the slot `match`.
  constexpr change in_two_slots(side x, side y, std::size_t match, bool opposed, int depth) {
    const side partners[] = {y[match], y[1 - match]};
    for (std::size_t slot = 0; slot < 2; ++slot) {
      if (x[1 - slot].node->id == partners[1 - slot].node->id) {
        return opposed && !is_product(*x.node)
                   ? change{}
                   : in_one_slot(x, slot, partners[slot], opposed, depth);
      }
    }
    const index start = size;
    change first = opposed ? change{} : between(x[0], partners[0], false, depth - 1);
    if (first.is_found && is_square(*x.node) && is_square(*y.node)) {
      const index base = part(x[0].way);
      first.step = operation(times, first.step, operation(plus, base, part(y[0].way)));
      return first;
    }
    const change second = first.is_found ? between(partners[1], x[1], false, depth - 1) : first;
    if (!second.is_found || !has_room()) {
      size = start;
      return {};
    }
    // One operand changes after the other. If either changed much, the two steps could cancel.
    const index from[] = {part(partners[0].way), part(x[1].way)};
    const index is_short = operation(is_small, first.step, from[0]);
    const index are_short = operation(both, is_short, operation(is_small, second.step, from[1]));
    change total = through(x, 0, from[0], first);
    const change back = negated(through(y, 1 - match, from[1], second));
    total.step = operation(provided, operation(plus, total.step, back.step), are_short);
    total.is_curved = total.is_curved || back.is_curved;
    return total;
  }

  /// x - target, if that is the value of x where some part of it vanishes. A constant factor or
  /// term at the top is left for rules/regroup.hpp, and exp(x) - 1 and the like for their own
  /// rules.
  constexpr change from_constant(side x, wide target) {
    for (int depth = 1; depth <= deepest && !is_sum(*x.node) && !applies<mul_op>(*x.node);
         ++depth) {
      anchor at;
      const change found = from_anchor(x, depth, at);
      if (found.is_found && at.value == target && !(x.node->op->lengthy && at.operand.is_zero())) {
        return found;
      }
      size = 0;
    }
    return {};
  }

  /// x less its value where the part that is so many ops down has only its constant terms.
  constexpr change from_anchor(side x, int depth, anchor& at) {
    const term& node = *x.node;
    wide& value = at.value;
    if (depth == 0) {
      value = is_sum(node) ? constant_part(node) : wide(0);
      const index whole = part(x.way);
      if (value.is_zero()) {
        return {true, whole};
      }
      return value == value.rounded(about(type_).held) ? of_sums(whole, constant(value)) : change{};
    }
    if (node.arity == 0 || !states(*node.op, 0)) {
      return {};
    }
    const std::size_t slot = node.arity == 2 && constant_term(*node.operands[0]) ? 1 : 0;
    const term& other = *node.operands[node.arity - 1 - slot];
    if (node.arity == 2 && !constant_term(other)) {
      return {};
    }
    const change inner = from_anchor(x[slot], depth - 1, at);
    wide operands[2]{};
    operands[slot] = at.operand = at.value;
    operands[1 - slot] = node.arity == 2 ? other.value() : wide(0);
    return inner.is_found && has_exact_value(node, operands, value)
               ? through(x, slot, constant(operands[slot]), inner)
               : change{};
  }

  dtype type_;
};

/// A quick test of what the two sides of such a difference have at the top.
constexpr bool may_be_alike(const term& x, const term& y) {
  const auto is_like = [](const term& p, const term& q) {
    return p.arity != 0 && (p.op->has_difference || applies<better_op>(p)) && !is_sum(p) &&
           (constant_term(q) ||
            (q.arity != 0 && (q.op->id == p.op->id || applies<better_op>(q) || is_shifted(p, q))));
  };
  return about(x.type).kind == reals && (is_like(x, y) || is_like(y, x));
}

template <bool IsSum>
constexpr bool has_change(const term& x, const term& y) {
  return may_be_alike(x, y) && change_template(x, y, IsSum).size != 0;
}

constexpr bool is_change(const term& x) {
  return (applies<add_op>(x) ? has_change<true> : has_change<false>)(*x.operands[0],
                                                                     *x.operands[1]);
}

struct finding_change : builtin_rule<"compose_differences", one_of<change_op>> {
  using tags = mp_list<named<"stabilizing">, own_rule>;
  using ops = change_template::ops;

  static constexpr rewrite_template template_for(const term& node) {
    const term& written = *node.operands[0];
    if (class_of(written) != op_class::sum && class_of(written) != op_class::difference) {
      return {};
    }
    return change_template(*written.operands[0], *written.operands[1],
                           class_of(written) == op_class::sum, operand_path(the_node, 0));
  }
};

// clang-format off

inline constexpr auto changes = library(
  lazy_rules<sums, one_of<>, is_change>([](auto a, auto b) { return stabilizing_pairs(
    rule<"difference_of_values"> (a - b, apply_op<change_op>(strictly(a - b))).when(holds<has_change<false>>(a, b)),
    rule<"opposed_values">       (a + b, apply_op<change_op>(strictly(a + b))).when(holds<has_change<true>>(a, b))); }),
  finding_change{}, stating{});

// clang-format on

} // namespace sinter::detail::rules
