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
//   difference(d, x, y)       f(x) - f(y), given d = x - y; see rewrite/stated.hpp
//   secant(x)                 f(x) / x near 0, in a form whose derivatives do not cancel
//   error_in_ulp              a bound on its kernel's error, for `accurate`
//   behaves                   what the analyses may assume of it; see expr/behaviour.hpp
//   dtypes                    an array of those that a runtime graph needs kernels for
//
// With several results, each of these returns a value for each result; see expr/call.hpp.
// Those that are formulas are called once, on pattern variables, and the engines read the result.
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
  /// How many values it computes. They have one dtype.
  std::size_t results = 1;
};

namespace detail {

/// A term has at most three operands and one result. An op with more is several terms: a `list` of
/// its operands, a `call` of that list, and a `result` of that call for each value that is used.
enum class op_form : std::uint8_t { plain, list, call, result };

/// What an op is to a loop; see expr/loop_facts.hpp.
enum class loop_part : std::uint8_t {
  none,
  /// The constant that gives a state its dtype, before that is known.
  zero,
  /// A count that has been checked.
  count,
  /// A call of a nested function.
  function,
  /// A value in which a derivative is taken, and through which none passes.
  held,
  /// A value with a derivative that has been found already.
  link,
  state,
  carry,
  carries,
  /// A state after a loop, and before each element of a scan.
  result,
  scanned,
  // These bind states.
  loop,
  scan,
  root,
};

/// The traits of one of the library's ops.
struct own_traits : op_traits {
  /// Correctly rounded: the folder and the kernel agree on every bit.
  bool exact = false;
  bool is_cast = false;
  /// Part of a nested strict function, which no rule may touch.
  bool is_strict = false;
  /// A user's op may well have the name of this one, and must not be taken for it.
  bool has_common_name = false;
  /// Its operator in printed text, if it has one.
  std::string_view sign{};
  precedence binding = precedence::atom;

  op_form part = op_form::plain;
  loop_part loop = loop_part::none;
  /// It is a carry whose state takes its values in reverse order.
  bool is_rewound = false;
  /// For the call of an op and for its results, the op's own counts. They are 0 for a routine.
  std::uint8_t call_operands = 0;
  std::uint8_t call_results = 0;
  std::uint8_t result_index = 0;
};

constexpr own_traits of_loop(loop_part part, const op_traits& op, bool is_exact = false) {
  own_traits traits{op, is_exact};
  traits.loop = part;
  return traits;
}

/// An op without its type.
struct op_info : own_traits {
  digest id;
  /// See expr/structure.hpp.
  bool stands_for_graph = false;
  array_kind array = array_kind::none;
  /// It is an array op, or stands for a graph that has some.
  bool is_shaped = false;
  behaviour behaves{};
  bool has_difference = false;
  bool has_secant = false;
  /// The bound that it states on its kernel's error, or 0.
  float error_in_ulp = 0;
};

/// The forms that an op may state are its differences in two operands, and then its secant.
inline constexpr std::size_t secant_form = 2;

struct stating_both {
  int difference;
  int secant;
};

/// A member that Op has too is ambiguous here. So it is found without being instantiated.
template <class Op>
struct beside_both : Op, stating_both {};

template <class Op>
concept states_difference = !std::is_final_v<Op> && !requires { &beside_both<Op>::difference; };

template <class Op>
concept states_secant = !std::is_final_v<Op> && !requires { &beside_both<Op>::secant; };

template <array_kind Kind>
struct array_op;
struct grad_op;

template <class Op>
inline constexpr array_kind array_kind_of = array_kind::none;

template <array_kind Kind>
inline constexpr array_kind array_kind_of<array_op<Kind>> = Kind;

/// Whether an op needs a call, as a term cannot hold it.
constexpr bool needs_call(const op_traits& op) {
  return op.arity == 0 || op.arity > max_arity || op.results != 1;
}

/// The number of operands as they are written: for a call or a result, those of the list.
constexpr std::size_t operand_count(const own_traits& op) {
  return op.call_operands != 0 ? op.call_operands : op.arity;
}

/// A call has the digest of its op's name. Routines take the suffixes 2 and 3.
constexpr digest op_digest(const own_traits& op) {
  const unsigned suffix = op.part == op_form::result ? 4U + 2U * op.result_index : 0U;
  return absorb(digest_of(op.name),
                suffix + (op.is_strict ? 1U : 0U) + (op.has_common_name ? 256U : 0U));
}

template <class Op>
concept graph_op = requires { typename Op::stands_for_graph; };

template <class Op>
inline constexpr behaviour behaviour_of{};

template <class Op>
  requires requires { Op::behaves; }
inline constexpr behaviour behaviour_of<Op> = Op::behaves;

template <class Op>
inline constexpr float stated_error = 0;

template <class Op>
  requires requires { Op::error_in_ulp; }
inline constexpr auto stated_error<Op> = static_cast<float>(Op::error_in_ulp);

template <class Op>
inline constexpr op_info op_of{{Op::traits},
                               op_digest({Op::traits}),
                               graph_op<Op>,
                               array_kind_of<Op>,
                               array_kind_of<Op> != array_kind::none || std::is_same_v<Op, grad_op>,
                               behaviour_of<Op>,
                               states_difference<Op>,
                               states_secant<Op>,
                               stated_error<Op>};

} // namespace detail
} // namespace sinter
