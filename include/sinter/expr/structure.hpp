// Ops that stand for a piece of graph, not for a computation: a derivative, and a call of a nested
// function. The optimizer replaces them by that piece once their operands are in their final form.
#pragma once

#include <sinter/expr/call.hpp>

namespace sinter {
namespace detail {

struct diff_op {
  using stands_for_graph = void;

  /// A derivative is real at least, and complex if the variable is.
  static constexpr typing::signature differentiable(typing::operand_types given) {
    const bool is_number = given[0] != dtype::boolean && given[1] != dtype::boolean;
    return {{given[0], given[1]},
            promote(given[0], is_complex(given[1]) ? dtype::weak_complex : dtype::weak_real),
            is_number ? type_error::none : type_error::needs_number};
  }
  static constexpr op_traits traits{.name = "diff", .arity = 2, .typing = differentiable};
};

struct grad_op : diff_op {
  static constexpr op_traits traits{.name = "grad", .arity = 2, .typing = differentiable};
};

constexpr bool is_derivative(const term& node) {
  return node.arity == 2 &&
         (node.op->id.low == op_of<diff_op>.id.low || node.op->id.low == op_of<grad_op>.id.low);
}

/// call(body, arguments): the body, with the arguments in place of its own.
struct call_op {
  using stands_for_graph = void;
  static constexpr auto traits =
      of_loop(loop_part::function, {.name = "call", .arity = 2, .typing = typing::like<0>});
};

/// Marks a derivative in a `pullback` as flowing only where a condition holds.
struct only_if_op {
  static constexpr op_traits traits{.name = "only_if", .arity = 2};
};

constexpr auto only_if(auto condition, auto slope) {
  return apply_op<only_if_op>(condition, slope);
}

/// The same op, where no rule can see it.
template <class Op>
struct strict_op : Op {
  static constexpr auto traits = [] {
    own_traits result{Op::traits};
    result.is_strict = true;
    return result;
  }();
};

/// Calls a fused function on runtime values. runtime/optimize/compose.hpp defines it.
template <class F, class Optimizer>
struct runtime_composition;

/// A `var` or a runtime value is checked when it is known.
template <class X>
concept independent_variable =
    domain_of<X> >= domain::recorded || (closed<X> && is_variable(X::info));

template <bool IsVariable>
struct variable_of_derivative {
  static_assert(IsVariable,
                "sinter: a derivative in x needs x to be an argument of the formula, or a symbol; "
                "for an intermediate value, make it the argument of a nested fused function.");
};

} // namespace detail

/// Among `slopes`, for an operand in which the op is flat or has no derivative.
inline constexpr detail::pattern<detail::only_if_op, detail::truth<false>, detail::truth<false>>
    no_slope{};

/// Among `slopes`, for an operand whose derivative has not been written. To need it is an error.
inline constexpr detail::pattern<detail::only_if_op, detail::truth<true>, detail::truth<false>>
    missing_slope{};

/// The derivative of `e` with respect to `x`, element by element.
template <operand E, expression X>
constexpr auto diff(E e, X x) {
  static_assert(detail::voiced<detail::variable_of_derivative<detail::independent_variable<X>>>);
  return apply_op<detail::diff_op>(e, x);
}

} // namespace sinter
