// The rule that moves out of a sum or a mean what is the same in all its terms.
//
// sum(c - t / p) becomes n c - sum(t) / p. That may overflow or cancel where the written sum does
// not. So `stable` checks the result, and if need be adds up the written terms in a second pass.
#pragma once

#include <sinter/rewrite/builtin.hpp>
#include <sinter/rules/prelude.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>

namespace sinter::detail::rules {

/// The ops at the top of a term that have one varying operand and are linear in it, from the
/// outermost on; and the core, which is the part under them.
struct affine_layers {
  /// With more, the rewrite template would not fit.
  static constexpr int most = 8;

  path at[most]{};
  int size = 0;
  path core = 0;
  bool has_division = false;
  bool has_offset = false;
};

constexpr bool has_one_sign(const term& x) { return x.range.low >= 0 || x.range.high <= 0; }

/// The slot of the operand that an op is linear in, if its other one is a parameter; or else -1.
constexpr int linear_slot(const term& x) {
  if (applies<neg_op>(x)) {
    return 0;
  }
  if (!is_sum(x) && !applies<mul_op>(x) && !applies<div_op>(x)) {
    return -1;
  }
  if (!x.operands[1]->varying) {
    return 0;
  }
  return x.operands[0]->varying || applies<div_op>(x) ? -1 : 1;
}

/// It takes one offset at most, so that cancellations do not compound. Under an offset the core
/// must have one sign, since sum(x - m) is the accurate form where x is near m.
constexpr affine_layers layers_under(const term& node, path start) {
  affine_layers layers{.core = start};
  affine_layers factors = layers;
  while (layers.size < affine_layers::most) {
    const term& top = at_path(node, layers.core);
    const int slot = linear_slot(top);
    if (slot < 0 || (is_sum(top) && layers.has_offset)) {
      break;
    }
    layers.at[layers.size++] = layers.core;
    layers.core = operand_path(layers.core, static_cast<std::size_t>(slot));
    layers.has_division = layers.has_division || applies<div_op>(top);
    layers.has_offset = layers.has_offset || is_sum(top);
    factors = layers.has_offset ? factors : layers;
  }
  return has_one_sign(at_path(node, layers.core)) ? layers : factors;
}

/// For a reduction of all elements to one number. The `Careful` rule makes its arithmetic strict.
template <bool Careful, array_kind Kind>
struct moving_out_of_total : builtin_rule<"move_out_of_total", one_of<array_op<Kind>>> {
  template <class Op>
  using arithmetic = mp_if_c<Careful, strict_op<Op>, Op>;

  using tags = mp_list<mp_if_c<Careful, named<"factors">, named<"algebra">>, own_rule>;
  using ops =
      mp_list<array_op<Kind>, array_op<array_kind::pin>, array_op<array_kind::count>,
              arithmetic<add_op>, arithmetic<sub_op>, arithmetic<mul_op>, arithmetic<div_op>,
              neg_op, abs_op, less_op, where_op, is_normal_op, not_op, rarely_op>;

  /// `stable` moves only what saves a division, since it pays for a second loop. It also needs
  /// terms of one sign, whose sum is accurate even where the written one was exact.
  static constexpr rewrite_template template_for(const term& node) {
    if (node.varying || !is_float_or_double(node) ||
        kind_of(*node.operands[0]) != array_kind::pin || !node.operands[0]->operands[0]->varying) {
      return {};
    }
    const affine_layers layers = layers_under(node, terms);
    if (Careful ? !layers.has_division || !has_one_sign(at_path(node, layers.core))
                : layers.size == 0) {
      return {};
    }
    writer out;
    index each = out.part(layers.core);
    index total = out.total_of(each);
    for (int i = layers.size; i-- > 0;) {
      const term& layer = at_path(node, layers.at[i]);
      const index parameter = out.parameter_of(layer, layers.at[i]);
      // The terms are made anew, so that no other rule spends time on the second pass.
      each = Careful ? out.apply(layer, each, parameter) : each;
      total = is_sum(layer) ? out.with_offset(layer, total, parameter)
                            : out.apply(layer, total, parameter);
    }
    if (Careful) {
      const index is_lost = out.operation(negate_condition, out.operation(test_normal, total));
      const index written = out.operation(choose_rarely, is_lost, each, out.number(0));
      out.operation(choose_rarely, is_lost, out.total_of(written), total);
    }
    return out;
  }

private:
  using index = rewrite_template::index;

  /// In the order of `ops`.
  enum op : std::uint8_t {
    reduce,
    pin,
    count,
    plus,
    minus,
    times,
    over,
    negate,
    magnitude,
    less,
    choose,
    test_normal,
    negate_condition,
    choose_rarely
  };

  static constexpr path pinned_terms = operand_path(the_node, 0);
  static constexpr path terms = operand_path(pinned_terms, 0);

  struct writer : rewrite_template {
    index shape = part(operand_path(pinned_terms, 1));
    index no_shape = part(operand_path(the_node, 1));

    constexpr index total_of(index x) {
      return operation(reduce, operation(pin, x, shape), no_shape);
    }

    /// The operand of a layer that does not vary, or 0 if it has none.
    constexpr index parameter_of(const term& layer, path way) {
      return layer.arity == 1 ? index{0} : part(operand_path(way, linear_slot(layer) == 0 ? 1 : 0));
    }

    /// The op of a layer, with x in the place of its varying operand.
    constexpr index apply(const term& layer, index x, index parameter) {
      if (layer.arity == 1) {
        return operation(negate, x);
      }
      if (applies<sub_op>(layer)) {
        return linear_slot(layer) == 0 ? operation(minus, x, parameter)
                                       : operation(minus, parameter, x);
      }
      const op scaling = applies<div_op>(layer) ? over : times;
      return operation(applies<add_op>(layer) ? plus : scaling, x, parameter);
    }

    /// A sum has the offset once for each term.
    constexpr index with_offset(const term& layer, index total, index parameter) {
      const index offset = Kind == array_kind::mean
                               ? parameter
                               : operation(times, operation(count, shape, no_shape), parameter);
      const index sum = apply(layer, total, offset);
      return Careful ? unless_cancelled(sum, offset) : sum;
    }

    /// A sum that is less than half its offset becomes NaN, which calls for the second pass.
    constexpr index unless_cancelled(index sum, index offset) {
      const index twice = operation(times, number(2), operation(magnitude, sum));
      const index cancels = operation(less, twice, operation(magnitude, offset));
      return operation(choose, cancels, number(std::numeric_limits<double>::quiet_NaN()), sum);
    }
  };
};

/// The total may be a few ULP from one that was exact as written, so no later op may magnify that.
template <array_kind Kind>
struct carefully_moving_out_of_total : moving_out_of_total<true, Kind> {
  using condition =
      decltype(is_smoothly_used{} && !reaching < reaches::cancellation | reaches::function > {});
};

// clang-format off

inline constexpr auto totals = library(
  lazy_rules<one_of<array_op<array_kind::sum>, array_op<array_kind::mean>>>([](auto /*a*/) {
    return library(moving_out_of_total<false, array_kind::sum>{}, moving_out_of_total<false, array_kind::mean>{}); }));

/// These are for a walk from the roots down.
inline constexpr auto careful_totals = library(
  lazy_rules<one_of<array_op<array_kind::sum>, array_op<array_kind::mean>>>([](auto /*a*/) {
    return library(carefully_moving_out_of_total<array_kind::sum>{}, carefully_moving_out_of_total<array_kind::mean>{}); }));

// clang-format on

} // namespace sinter::detail::rules
