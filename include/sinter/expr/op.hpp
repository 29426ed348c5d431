// What describes an op to both engines.
//
// An op is a struct with these static members, of which only the first is always needed:
//
//   traits                    its name, arity, typing and properties
//   eval(packs...)            its kernel, or
//   eval(numbers...)          the same for one lane, or
//   lower(operands...)        the same in terms of other ops, so that their work can be shared
//   fold(wide...)             its value on constants; `can_fold(wide...)` may decline
//   fold_integers(int128...)  the same on integers, if that differs by more than wrapping
//   pullback(g, result, x...) the `slopes`: g times its derivative in each operand
//   complex_pullback(...)     the same for a complex first operand, if that differs
//   behaves                   what the analyses may assume of it; see expr/behaviour.hpp
//   dtypes                    an array of those that a runtime graph needs kernels for
//
// `lower` and `pullback` are called once, on pattern variables, and the engines read the result.
#pragma once

#include <sinter/core/array_kind.hpp>
#include <sinter/core/digest.hpp>
#include <sinter/expr/behaviour.hpp>
#include <sinter/expr/typing.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace sinter {
namespace detail {

/// How tightly an operator binds in printed text. The order is Python's.
enum class precedence : std::uint8_t {
  comparison,
  either,
  both,
  shift,
  sum,
  product,
  prefix,
  atom,
};

} // namespace detail

struct op_traits {
  /// Ops are told apart by name, so no two may share one.
  std::string_view name;
  std::size_t arity = 1;
  sinter::typing::rule typing = sinter::typing::to_float;
  /// The first two operands can be swapped without changing a bit of the result.
  bool commutative = false;
  /// Its kernel is dozens of instructions.
  bool lengthy = false;
  /// On complex operands, it has a derivative in the complex sense.
  bool holomorphic = true;
};

namespace detail {

/// The traits of one of the library's ops.
struct own_traits : op_traits {
  /// Correctly rounded: the folder and the kernel agree on every bit.
  bool exact = false;
  bool is_cast = false;
  /// Part of a nested strict function, which no rule may touch.
  bool is_strict = false;
  /// Its operator in printed text, if it has one.
  std::string_view sign{};
  precedence binding = precedence::atom;
};

/// A term has at most three operands and one result. An op with more is several terms: a `list` of
/// its operands, a `call` of that list, and a `result` of that call for each value that is used.
enum class op_form : std::uint8_t { plain, list, call, result };

/// An op without its type.
struct op_info : own_traits {
  digest id;
  /// See expr/structure.hpp.
  bool stands_for_graph = false;
  array_kind array = array_kind::none;
  /// It is an array op, or stands for a graph that has some.
  bool is_shaped = false;
  behaviour behaves{};
  op_form part = op_form::plain;
};

template <array_kind Kind>
struct array_op;
struct grad_op;

template <class Op>
inline constexpr array_kind array_kind_of = array_kind::none;

template <array_kind Kind>
inline constexpr array_kind array_kind_of<array_op<Kind>> = Kind;

constexpr digest op_digest(const own_traits& op) {
  return absorb(digest_of(op.name), op.is_strict ? 1U : 0U);
}

template <class Op>
concept graph_op = requires { typename Op::stands_for_graph; };

template <class Op>
inline constexpr behaviour behaviour_of{};

template <class Op>
  requires requires { Op::behaves; }
inline constexpr behaviour behaviour_of<Op> = Op::behaves;

template <class Op>
inline constexpr op_form form_of_op = op_form::plain;

template <class Op>
  requires std::is_same_v<decltype(Op::part), const op_form>
inline constexpr op_form form_of_op<Op> = Op::part;

template <class Op>
inline constexpr op_info op_of{{Op::traits},
                               op_digest({Op::traits}),
                               graph_op<Op>,
                               array_kind_of<Op>,
                               array_kind_of<Op> != array_kind::none || std::is_same_v<Op, grad_op>,
                               behaviour_of<Op>,
                               form_of_op<Op>};

} // namespace detail
} // namespace sinter
