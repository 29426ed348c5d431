// Ops that stand for a piece of graph, not for a computation: a derivative, and a call of a nested
// function. The optimizer replaces them by that piece once their operands are in their final form.
#pragma once

#include <sinter/expr/draft.hpp>
#include <sinter/expr/pattern.hpp>

namespace sinter {
namespace detail {

struct diff_op {
  static constexpr signature differentiable(const dtype* operands, std::size_t arity) {
    signature result = typing::like_first(operands, arity);
    if (operands[0] == dtype::boolean || operands[1] == dtype::boolean) {
      result.error = type_error::needs_number;
    }
    return result;
  }
  static constexpr op_traits traits{.name = "diff", .arity = 2, .typing = differentiable};
};

/// call(body, arguments): the body, with the arguments in place of its own.
struct call_op {
  static constexpr op_traits traits{.name = "call", .arity = 2, .typing = typing::like_first};
};

/// A list of arguments: the first, and the list of the rest. Any constant ends it.
struct arguments_op {
  static constexpr op_traits traits{.name = "arguments", .arity = 2, .typing = typing::like_first};
};

/// Marks a slope in a `pullback` as flowing only where a condition holds.
struct only_if_op;

constexpr auto only_if(auto condition, auto slope) {
  return apply_op<only_if_op>(condition, slope);
}

/// The same op, where no rule can see it.
template <class Op>
struct verbatim_op : Op {
  static constexpr op_traits traits = [] {
    op_traits result = Op::traits;
    result.verbatim = true;
    return result;
  }();
};

/// A runtime value is checked when it is known.
template <class X>
concept independent_variable =
    domain_of<X> == domain::runtime ||
    (closed<X> && (X::info.kind == role::argument || X::info.kind == role::symbol));

} // namespace detail

/// The derivative of `e` with respect to `x`, element by element. It has the dtype of `e`.
template <operand E, expression X>
constexpr auto diff(E e, X x) {
  static_assert(detail::independent_variable<X>,
                "sinter: diff(e, x) needs x to be an argument of the formula, or a symbol; for an "
                "intermediate value, make it the argument of a nested fused function.");
  return detail::apply_op<detail::diff_op>(e, x);
}

} // namespace sinter
