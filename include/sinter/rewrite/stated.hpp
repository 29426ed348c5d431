// The `difference` and the `secant` that an op may state, as patterns, and the rule that puts them
// in place.
//
// `difference(d, x, y)` is f(x) - f(y) in a form that does not cancel, given an accurate d = x - y.
// An op of two operands takes the one that stays the same last, and returns `slopes` with a formula
// for each operand, or one formula for both. A formula may be `only_if` a condition holds.
#pragma once

#include <sinter/rewrite/builtin.hpp>

#include <cstddef>

namespace sinter::detail {

struct provided_op;

template <std::size_t Form>
struct stated_op;

/// `stated_op<Slot>(f(..., x, ...), y, d)` becomes the difference of f in that slot, and
/// `stated_op<secant_form>(f(x))` its secant.
struct stating
    : builtin_rule<"stated_form", one_of<stated_op<0>, stated_op<1>, stated_op<secant_form>>> {
  using tags = mp_list<named<"stabilizing">>;
};

template <class Flow>
using where_it_holds = mp_if<mp_same<typename Flow::condition, truth<true>>, typename Flow::slope,
                             pattern<provided_op, typename Flow::slope, typename Flow::condition>>;

template <class Op>
struct misstated_difference {
  static_assert(sizeof(Op) == 0,
                "sinter: the difference of the op named in misstated_difference<...> "
                "must take (d, x, y), or (d, x, y, other) if the op has two operands.");
};

/// Its variables are d, x, y and the other operand.
template <class Op, std::size_t Form>
auto stated_formula() {
  constexpr variable<0> d;
  constexpr variable<1> x;
  constexpr variable<2> y;
  constexpr variable<3> other;
  if constexpr (Form == secant_form) {
    return Op::secant(x);
  } else if constexpr (Op::traits.arity == 1 && requires { Op::difference(d, x, y); }) {
    return Op::difference(d, x, y);
  } else if constexpr (Op::traits.arity == 2 && requires { Op::difference(d, x, y, other); }) {
    using given = decltype(Op::difference(d, x, y, other));
    return mp_at_c<mp_if<mp_similar<given, mp_list<>>, given, mp_list<given, given>>, Form>{};
  } else {
    static_assert(voiced<misstated_difference<Op>>);
    return d;
  }
}

template <class Op, std::size_t Form>
using stated_form = where_it_holds<flow_of<decltype(stated_formula<Op, Form>())>>;

/// Whether an op states a form. Only an op of one or two operands and one result can.
constexpr bool states(const op_info& op, std::size_t form) {
  return op.part == op_form::plain && !op.is_strict &&
         (form == secant_form ? op.has_secant && op.arity == 1
                              : op.has_difference && form < op.arity && op.arity <= 2);
}

/// Whether the first operand of a `stated_op` has that form.
constexpr bool has_stated_form(const term& marker, std::size_t form) {
  return marker.operands[0]->arity != 0 && states(*marker.operands[0]->op, form);
}

} // namespace sinter::detail
