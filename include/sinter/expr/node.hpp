// The types that a graph is made of. All are empty, so equal types are equal values: merging is
// free, and the compiler's instantiation cache memoizes every pass.
#pragma once

#include <sinter/core/compiler.hpp>
#include <sinter/core/label.hpp>
#include <sinter/core/meta.hpp>
#include <sinter/expr/expression.hpp>
#include <sinter/expr/term.hpp>

#include <cstddef>
#include <cstdint>
#include <numbers>

namespace sinter {
namespace detail {

struct constant_head;
struct any_head;

template <class... Heads>
struct one_of;

/// The op at the root of an expression or a pattern; or one of the above; or void, for an input.
template <class X>
using head_of = typename X::head;

template <class Op>
using name_of_op = named<label<Op::traits.name.size() + 1>(Op::traits.name)>;

/// The node behind a handle, or X itself. Its operands may be handles again.
template <class X>
using unfolded = typename X::self;

struct closed_expression : expression_base {
  static constexpr domain home = domain::closed;
};

template <class Self, class Head = void>
struct leaf : closed_expression {
  using self = Self;
  using head = Head;
  using outline = mp_list<Head>;
};

/// Clang 14 has no floating-point template arguments. core/constant.hpp says what the bits mean.
template <dtype Type, std::uint64_t Bits>
struct constant : leaf<constant<Type, Bits>, constant_head> {
  static constexpr term info = leaf_term(role::constant, Type, false, Bits);
};

template <bool Value>
using truth = constant<dtype::boolean, constant_bits(Value ? 1 : 0)>;

/// An argument of a fused function: an array if it is `Varying`, and a parameter if not.
template <std::size_t Position, dtype Type, bool Varying>
struct argument : leaf<argument<Position, Type, Varying>> {
  static constexpr term info = leaf_term(role::argument, Type, Varying, Position);
};

template <label Name, dtype Type>
struct free_symbol : leaf<free_symbol<Name, Type>> {
  static constexpr term info = symbol_term(Name.text, Type);
};

/// The place of a plain literal in a draft.
template <dtype Type>
struct hole : leaf<hole<Type>> {
  static constexpr term info = leaf_term(role::hole, Type, false, 0);
};

template <type_error Error>
struct wrong_operands {
  static_assert(Error != type_error::needs_number,
                "sinter: a derivative needs numbers, and was given a condition; make a number with "
                "cast<double>(condition).");
  static_assert(
      Error != type_error::needs_integer,
      "sinter: this op needs integers, and was given a real number, or a uint64 and a "
      "signed integer, which promote to one; use cast<T>(x), or && and || on conditions.");
  static_assert(Error != type_error::needs_real,
                "sinter: a complex number cannot become a real one here; take its real, imag, abs "
                "or angle.");
  static_assert(Error != type_error::caret_is_not_power,
                "sinter: in C++, ^ is exclusive or; for a power, write pow(x, y).");
  static_assert(Error != type_error::state_too_narrow,
                "sinter: the dtype of a loop's state does not settle; cast its start to the dtype "
                "that the step gives it.");
};

template <loop_misuse Error>
struct wrong_loop {
  static_assert(Error != loop_misuse::malformed,
                "sinter: the parts of a loop do not fit together.");
  static_assert(Error != loop_misuse::varying_count,
                "sinter: the count of a loop must be a constant or a parameter; for steps that "
                "differ from element to element, use iterate_while.");
  static_assert(Error != loop_misuse::array_op,
                "sinter: a step goes element by element, so its state cannot enter a reduction, a "
                "scan, a table or another array op.");
  static_assert(Error != loop_misuse::too_deep,
                "sinter: loops that use the state of a loop around them are at most 31 deep, or "
                "in a row.");
};

template <class Op, dtype... Types>
struct checked {
  static constexpr dtype given[] = {Types...};
  static constexpr typing::signature value = Op::traits.typing({given, sizeof...(Types)});
  static_assert(voiced<wrong_operands<value.error>>);
};

template <class... Xs>
constexpr term describe(const op_info& op, dtype type, const Xs&... operands) {
  const term* const pointers[] = {&operands...};
  return operation_term(op, type, pointers);
}

template <class Op, class... Xs>
struct node : closed_expression {
  using self = node;
  using head = Op;
  /// What rules are indexed by.
  using outline = mp_list<Op, head_of<Xs>...>;

  static constexpr term info =
      describe(op_of<Op>, checked<Op, Xs::info.type...>::value.result, Xs::info...);
  static_assert(voiced<wrong_loop<info.loops.error>>);
};

template <class Node, std::size_t Slot>
extern Node operand_in;

template <class Op, class... Xs, std::size_t Slot>
extern pack_at<Slot, Xs...> operand_in<node<Op, Xs...>, Slot>;

template <class X, std::size_t Slot>
using nth_operand = decltype(operand_in<unfolded<X>, Slot>);

} // namespace detail

/// A named variable, for formulas outside `fuse`.
template <detail::label Name, detail::element T>
inline constexpr detail::free_symbol<Name, dtype_of<T>> symbol{};

inline constexpr detail::constant<dtype::weak_real, detail::constant_bits(std::numbers::pi)> pi{};

} // namespace sinter
