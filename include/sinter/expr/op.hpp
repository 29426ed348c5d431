// What describes an op to both engines.
//
// An op is a struct with these static members, of which only the first is always needed:
//
//   traits                    its name, arity, typing and properties
//   eval(packs...)            its kernel, or
//   lower(operands...)        the same in terms of other ops, so that their work can be shared
//   fold(wide...)             its value on constants; `can_fold(wide...)` may decline
//   pullback(g, result, x...) the `list` of g times its slope in each operand
//
// `lower` and `pullback` are called once, on pattern variables, and the engines read the result.
#pragma once

#include <sinter/core/digest.hpp>
#include <sinter/core/dtype.hpp>
#include <sinter/core/limits.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sinter::detail {

enum class type_error : std::uint8_t { none, needs_number, needs_condition, caret_is_not_power };

/// The dtypes an op converts its operands to, and the dtype of its result. They make sense even
/// beside an error, so that compilation goes on without further ones.
struct signature {
  dtype operands[max_arity]{};
  dtype result{};
  type_error error = type_error::none;
};

constexpr const char* explanation(type_error error) {
  switch (error) {
  case type_error::needs_number:
    return "needs a number, and was given only conditions";
  case type_error::caret_is_not_power:
    return "is what ^ means in C++; for a power, write pow(x, y)";
  default:
    return "needs a condition, such as x != 0, and was given a number";
  }
}

using typing_rule = signature (*)(const dtype* operands, std::size_t arity);

/// How tightly an operator binds in printed text. The order is Python's.
enum class precedence : std::uint8_t {
  comparison,
  either,
  both,
  sum,
  product,
  prefix,
  atom,
};

struct op_traits {
  std::string_view name;
  std::size_t arity;
  typing_rule typing;
  /// The first two operands can be swapped without changing a bit of the result.
  bool commutative = false;
  /// Correctly rounded: the folder and the kernel agree on every bit.
  bool exact = false;
  /// Its kernel is dozens of instructions.
  bool lengthy = false;
  /// Part of a nested strict function, which no rule may touch.
  bool verbatim = false;
  /// Its operator in printed text, if it has one.
  std::string_view sign{};
  precedence binding = precedence::atom;
};

/// An op without its type. Ops are told apart by name, so no two may share one.
struct op_info : op_traits {
  digest id;
};

template <class Op>
inline constexpr op_info op_of{Op::traits,
                               absorb(digest_of(Op::traits.name), Op::traits.verbatim ? 1U : 0U)};

namespace typing {

constexpr dtype common(const dtype* operands, std::size_t arity) {
  dtype type = operands[0];
  for (std::size_t i = 1; i < arity; ++i) {
    type = promote(type, operands[i]);
  }
  return type;
}

constexpr signature arithmetic(const dtype* operands, std::size_t arity) {
  const dtype given = common(operands, arity);
  const dtype type = given == dtype::boolean ? dtype::float64 : given;
  return {{type, type, type}, type, type == given ? type_error::none : type_error::needs_number};
}

constexpr signature comparison(const dtype* operands, std::size_t arity) {
  const dtype type = common(operands, arity);
  const dtype compared = type == dtype::boolean ? dtype::float32 : type;
  return {{compared, compared}, dtype::boolean};
}

template <type_error Otherwise = type_error::needs_condition>
constexpr signature logical(const dtype* operands, std::size_t arity) {
  return {{dtype::boolean, dtype::boolean},
          dtype::boolean,
          common(operands, arity) == dtype::boolean ? type_error::none : Otherwise};
}

constexpr signature selection(const dtype* operands, std::size_t /*arity*/) {
  const dtype type = promote(operands[1], operands[2]);
  return {{dtype::boolean, type, type},
          type,
          operands[0] == dtype::boolean ? type_error::none : type_error::needs_condition};
}

template <dtype Type>
constexpr signature conversion(const dtype* operands, std::size_t /*arity*/) {
  return {{operands[0]}, Type};
}

/// For ops that only give the graph its structure: two operands, neither converted.
constexpr signature like_first(const dtype* operands, std::size_t /*arity*/) {
  return {{operands[0], operands[1]}, operands[0]};
}

} // namespace typing
} // namespace sinter::detail
