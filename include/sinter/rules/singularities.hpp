// The rule for a quotient with a removable singularity, such as sin(x) / x.
//
// Its value is accurate as written, but its derivative cancels. So the derivative is taken from a
// twin, in which each function f(u) that vanishes with the divisor is u times the op's `secant`,
// and the factors that vanish are cancelled.
#pragma once

#include <sinter/rewrite/stated.hpp>
#include <sinter/rules/prelude.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace sinter::detail::rules {

class limit_template : public rewrite_template {
public:
  using ops = mp_list<mul_op, div_op, neg_op, provided_op, stated_op<secant_form>>;

  /// The two terms are the operands of the product or quotient at `written`.
  constexpr limit_template(const term& x, const term& y, bool divides, path written = the_node) {
    list_factors(x, operand_path(written, 0), false, false);
    list_factors(y, operand_path(written, 1), divides, false);
    bool has_zero = false;
    for (factor& each : std::span(factors_, count_)) {
      each.cancels = vanishes_on_both_sides(*each.node);
      has_zero = has_zero || each.cancels;
    }
    if (has_zero) {
      const index first = without_zeros(x, operand_path(written, 0));
      operation(divides ? over : times, first, without_zeros(y, operand_path(written, 1)));
    }
  }

private:
  enum op : std::uint8_t { times, over, minus, provided, secant };

  struct factor {
    const term* node = nullptr;
    path way = 0;
    bool is_inverse = false;
    /// Whether it is inside a function or a better form.
    bool is_hidden = false;
    bool cancels = false;
  };

  static constexpr std::size_t most_factors = 10;
  static constexpr path deepest = 1U << 12;
  /// The most ops that are taken apart, so that the twin fits a template.
  static constexpr int most_opened = 16;

  /// Whether x has the value of its first operand, wherever that is finite.
  static constexpr bool passes_on(const term& x) {
    return applies<with_slope_op>(x) || applies<better_op>(x) || applies<provided_op>(x);
  }

  static constexpr bool has_secant(const term& x) {
    return x.arity != 0 && states(*x.op, secant_form);
  }

  constexpr void list_factors(const term& x, path way, bool is_inverse, bool is_hidden) {
    const bool is_open = way < deepest && opened_ < most_opened &&
                         (is_product(x) || applies<neg_op>(x) || passes_on(x) || has_secant(x));
    if (!is_open) {
      if (count_ < most_factors && !constant_term(x)) {
        factors_[count_++] = {&x, way, is_inverse, is_hidden};
      }
      return;
    }
    ++opened_;
    list_factors(*x.operands[0], operand_path(way, 0), is_inverse, is_hidden || x.op->lengthy);
    if (is_product(x)) {
      list_factors(*x.operands[1], operand_path(way, 1), is_inverse != applies<div_op>(x),
                   is_hidden);
    }
  }

  /// Whether it is a factor as often as a divisor, and at least once inside a function.
  [[nodiscard]] constexpr bool vanishes_on_both_sides(const term& x) const {
    int power = 0;
    bool is_hidden = false;
    for (const factor& each : std::span(factors_, count_)) {
      if (each.node->id == x.id) {
        power += each.is_inverse ? -1 : 1;
        is_hidden = is_hidden || each.is_hidden;
      }
    }
    return power == 0 && is_hidden;
  }

  constexpr index without_zeros(const term& x, path way) {
    bool has_zero = false;
    for (const factor& each : std::span(factors_, count_)) {
      if (each.cancels && each.way == way) {
        return number(1);
      }
      has_zero = has_zero || (each.cancels && leads_to(way, each.way));
    }
    if (!has_zero) {
      return part(way);
    }
    const index first = without_zeros(*x.operands[0], operand_path(way, 0));
    if (is_product(x)) {
      return operation(applies<div_op>(x) ? over : times, first,
                       without_zeros(*x.operands[1], operand_path(way, 1)));
    }
    if (has_secant(x)) {
      return operation(times, first, operation(secant, part(way)));
    }
    if (applies<provided_op>(x)) {
      return operation(provided, first, part(operand_path(way, 1)));
    }
    return applies<neg_op>(x) ? operation(minus, first) : first;
  }

  factor factors_[most_factors]{};
  std::size_t count_ = 0;
  int opened_ = 0;
};

/// A quick test of whether x has a function among its factors that vanishes with its operand.
constexpr bool has_vanishing_factor(const term& x, int depth = 3) {
  if (x.arity == 0 || x.op->has_secant || applies<better_op>(x)) {
    return x.arity != 0;
  }
  const bool passes = is_product(x) || applies<neg_op>(x) || applies<with_slope_op>(x);
  return passes && depth != 0 &&
         (has_vanishing_factor(*x.operands[0], depth - 1) ||
          (is_product(x) && has_vanishing_factor(*x.operands[1], depth - 1)));
}

template <bool Divides>
constexpr bool has_limit(const term& x, const term& y) {
  return about(x.type).kind == reals && (Divides || applies<div_op>(x) || applies<div_op>(y)) &&
         (has_vanishing_factor(x) || has_vanishing_factor(y)) &&
         limit_template(x, y, Divides).size != 0;
}

constexpr bool is_removable(const term& x) {
  return (applies<div_op>(x) ? has_limit<true> : has_limit<false>)(*x.operands[0], *x.operands[1]);
}

struct removing_zeros : builtin_rule<"cancel_zeros", one_of<without_zeros_op>> {
  using tags = mp_list<named<"stabilizing">, own_rule, keeps_bits>;
  using ops = limit_template::ops;

  static constexpr rewrite_template template_for(const term& node) {
    const term& written = *node.operands[0];
    if (class_of(written) != op_class::product && class_of(written) != op_class::quotient) {
      return {};
    }
    return limit_template(*written.operands[0], *written.operands[1],
                          class_of(written) == op_class::quotient, operand_path(the_node, 0));
  }
};

template <label Name>
constexpr auto removable(auto written) {
  return rule<Name>(written, apply_op<with_limit_op>(
                                 strictly(written), apply_op<without_zeros_op>(strictly(written))));
}

// clang-format off

/// These run before differentiation.
inline constexpr auto singularities = library(
  lazy_rules<products, one_of<>, is_removable>([](auto a, auto b) { return family<"stabilizing", reals, keeps_zeros>(
    removable<"removable_quotient"> (a / b).when(holds<has_limit<true>>(a, b)),
    removable<"removable_product">  (a * b).when(holds<has_limit<false>>(a, b))); }),
  removing_zeros{});

// clang-format on

} // namespace sinter::detail::rules
