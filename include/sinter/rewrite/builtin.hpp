// The rules that are not patterns, and what both engines read from an op to carry them out.
#pragma once

#include <sinter/core/label.hpp>
#include <sinter/expr/fold.hpp>
#include <sinter/expr/structure.hpp>
#include <sinter/rewrite/drift.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail {

template <label Name, class Head = any_head>
struct builtin_rule {
  using head = Head;
  using name = named<Name>;
  using tags = mp_list<>;
};

/// An op on constants becomes a constant: any op, or only one that is correctly rounded.
template <bool OnlyExact>
struct folding : builtin_rule<"fold"> {};

/// `diff(e, x)` and `grad(e, x)` become the derivative.
struct differentiation : builtin_rule<"diff", one_of<diff_op, grad_op>> {};

/// A call of a nested function becomes its body.
struct inlining : builtin_rule<"inline", call_op> {};

/// An op with a `lower` becomes that.
struct lowering : builtin_rule<"lower"> {};

/// `Marker(x + y, ...)` becomes `Plus(Marker(x, ...), Marker(y, ...))`, and likewise for a
/// difference, through a sum of exponentials of any length. A pattern would go one level at a time,
/// and a long sum would be mistaken for rules that loop.
template <label Name, class Marker, class Plus, class Minus>
struct term_by_term : builtin_rule<Name, one_of<Marker>> {
  using tags = mp_list<named<"stabilizing">>;
  using joins = mp_list<Plus, Minus>;
};

template <class Rule>
concept termwise_rule = requires { typename Rule::joins; };

constexpr bool is_sum_of_exponentials(const term& x) {
  return x.is_exponential && (class_of(x) == op_class::sum || class_of(x) == op_class::difference);
}

/// Constant folding may round a function differently from its kernel.
constexpr drift drift_by_folding(const term& node) {
  return node.op->exact ? drift::none : drift::rounded;
}

/// In the patterns of an op, operand i is variable i. Its derivatives also use a variable for the
/// adjoint, and then one for each result.
constexpr std::size_t adjoint_index(std::size_t operands) {
  return operands > max_arity ? operands : max_arity;
}

template <std::size_t Operands>
using adjoint_variable = variable<adjoint_index(Operands)>;

template <std::size_t Operands, std::size_t K = 0>
using result_variable = variable<adjoint_index(Operands) + 1 + K>;

template <class Op, std::size_t... I>
auto lowered_form(std::index_sequence<I...>) -> decltype(Op::lower(variable<I>{}...));

template <class Op, std::size_t... I>
auto slope_forms(std::index_sequence<I...>)
    -> decltype(Op::pullback(adjoint_variable<sizeof...(I)>{}, result_variable<sizeof...(I)>{},
                             variable<I>{}...));

template <class Op, std::size_t... I>
auto complex_slope_forms(std::index_sequence<I...>)
    -> decltype(Op::complex_pullback(adjoint_variable<sizeof...(I)>{},
                                     result_variable<sizeof...(I)>{}, variable<I>{}...));

template <class Op>
using lowered = decltype(lowered_form<Op>(operand_slots<Op>{}));

/// The contribution of a node's adjoint to one operand, and the condition under which it applies.
template <class Slope, class Condition = truth<true>>
struct flow {
  using slope = Slope;
  using condition = Condition;
};

template <class Slope>
auto as_flow(Slope) -> flow<as_pattern<Slope>>;

template <class Condition, class Slope>
auto as_flow(pattern<only_if_op, Condition, Slope>) -> flow<Slope, Condition>;

template <class Slope>
using flow_of = decltype(as_flow(Slope{}));

using missing_flow = flow_of<std::remove_const_t<decltype(missing_slope)>>;

template <class Op>
struct miscounted_slopes {
  static_assert(sizeof(Op) == 0, "sinter: the pullback of the op named in miscounted_slopes<...> "
                                 "must return sinter::slopes(...), with one for each operand.");
};

/// The result of a pullback as a type list. A single derivative may be returned without `slopes`.
template <class Op, class Returned>
auto listed_slopes() {
  using all = mp_if<mp_similar<Returned, mp_list<>>, Returned, mp_list<Returned>>;
  if constexpr (mp_size<all>::value == operand_count(op_of<Op>)) {
    return all{};
  } else {
    static_assert(voiced<miscounted_slopes<Op>>);
    return mp_repeat_c<mp_list<variable<0>>, operand_count(op_of<Op>)>{};
  }
}

template <class Op, class Returned>
using flows_from = mp_transform<flow_of, decltype(listed_slopes<Op, Returned>())>;

/// A `flow` for each operand.
template <class Op>
using flows = flows_from<Op, decltype(slope_forms<Op>(operand_slots<Op>{}))>;

template <class Op>
using complex_flows = flows_from<Op, decltype(complex_slope_forms<Op>(operand_slots<Op>{}))>;

} // namespace sinter::detail
