// Typing rules: from the dtypes of an op's operands to those it computes in. They follow NumPy 2.
#pragma once

#include <sinter/core/bare_span.hpp>
#include <sinter/core/dtype.hpp>
#include <sinter/core/limits.hpp>

#include <cstdint>
#include <span>

namespace sinter {
namespace detail {

enum class type_error : std::uint8_t {
  none,
  needs_number,
  needs_integer,
  needs_real,
  caret_is_not_power,
  state_too_narrow
};

constexpr const char* explanation(type_error error) {
  switch (error) {
  case type_error::needs_number:
    return "needs a number, and was given a condition";
  case type_error::needs_integer:
    return "needs integers, and was given a real number, or a uint64 and a signed integer";
  case type_error::needs_real:
    return "needs a real number, and was given a complex one; take its real, imag, abs or angle";
  case type_error::state_too_narrow:
    return "was given a value that the dtype of its state cannot hold";
  default:
    return "is what ^ means in C++; for a power, write pow(x, y)";
  }
}

} // namespace detail

namespace typing {

/// The dtypes an op converts its operands to, and the dtype of its results. They make sense even
/// beside an error, so that compilation goes on without further ones.
struct signature {
  dtype operands[detail::max_operands]{};
  dtype result{};
  detail::type_error error{};
};

using operand_types = std::span<const dtype>;
using rule = signature (*)(operand_types);

} // namespace typing

namespace detail {

/// The iterators of a std::span are slow to compile.
constexpr bare_span<const dtype> bare(typing::operand_types given) {
  return {given.data(), given.size()};
}

constexpr dtype common_type(typing::operand_types given) {
  dtype type = given[0];
  for (const dtype next : bare(given)) {
    type = promote(type, next);
  }
  return type;
}

constexpr typing::signature all_in(dtype type, type_error error = {}) {
  typing::signature typed{{}, type, error};
  for (dtype& operand : typed.operands) {
    operand = type;
  }
  return typed;
}

/// A rule that refuses complex numbers.
template <typing::rule Rule>
constexpr typing::signature real_only(typing::operand_types given) {
  const typing::signature typed = Rule(given);
  return is_complex(typed.result) ? all_in(part_of(typed.result), type_error::needs_real) : typed;
}

} // namespace detail

namespace typing {

/// The operands and the result have the promoted type. Plain integers alone are 64-bit ones.
constexpr signature same_type(operand_types given) {
  const dtype type = detail::common_type(given);
  return detail::all_in(detail::is_weak(type) ? promote(type, dtype::weak_int64) : type);
}

/// The same, but that an integer becomes the narrowest float that holds it. A condition takes the
/// float type of the other operands, or else float64.
constexpr signature to_inexact(operand_types given) {
  dtype type = detail::common_type(given);
  if (!detail::is_inexact(type)) {
    bool has_width = false;
    dtype narrowest = dtype::float16;
    for (const dtype next : detail::bare(given)) {
      has_width = has_width || (detail::is_integer(next) && !detail::is_weak(next));
      narrowest = promote(narrowest, next);
    }
    type = has_width ? narrowest : promote(type, dtype::weak_real);
  }
  return detail::all_in(type);
}

/// The same, but that a complex number is an error.
constexpr signature to_float(operand_types given) { return detail::real_only<to_inexact>(given); }

/// The operands have the promoted type, and the result is a condition.
constexpr signature predicate(operand_types given) {
  signature typed = same_type(given);
  typed.result = dtype::boolean;
  return typed;
}

} // namespace typing

namespace detail::typing {

using namespace sinter::typing;

/// Like `same_type`, but that a `weak_integer` stays real arithmetic.
constexpr signature arithmetic(operand_types given) {
  return common_type(given) == dtype::weak_integer ? all_in(dtype::weak_integer) : same_type(given);
}

/// A product of plain integers outgrows 64 bits too easily.
constexpr signature product(operand_types given) {
  const signature typed = same_type(given);
  return typed.result == dtype::weak_int64 ? all_in(dtype::weak_integer) : typed;
}

/// Conditions alone count as the plain integers 0 and 1, so a formula in float stays in float.
template <rule Rule, dtype Count>
constexpr signature counting(operand_types given) {
  return common_type(given) == dtype::boolean ? all_in(Count) : Rule(given);
}

inline constexpr rule numeric = counting<arithmetic, dtype::weak_integer>;
inline constexpr rule at_least_integer = counting<same_type, dtype::weak_int64>;

/// A `weak_integer` is computed as a double, which would make -0 of a condition that is false.
inline constexpr rule negation = counting<arithmetic, dtype::weak_int64>;

template <type_error Otherwise = type_error::needs_integer>
constexpr signature integral(operand_types given) {
  const dtype type = common_type(given);
  if (is_inexact(type)) {
    return all_in(dtype::int64, Otherwise);
  }
  return type == dtype::weak_uint64 ? all_in(type) : at_least_integer(given);
}

template <type_error Otherwise = type_error::needs_integer>
constexpr signature bitwise(operand_types given) {
  return common_type(given) == dtype::boolean ? all_in(dtype::boolean) : integral<Otherwise>(given);
}

constexpr signature true_division(operand_types given) {
  return all_in(promote(common_type(given), dtype::weak_real));
}

/// On plain numbers alone, or conditions alone, it is real arithmetic. A real exponent stays real.
constexpr signature power(operand_types given) {
  const dtype type = common_type(given);
  signature typed = is_weak(type) || type == dtype::boolean ? to_inexact(given) : same_type(given);
  typed.operands[1] = is_complex(given[1]) ? typed.result : part_of(typed.result);
  return typed;
}

/// No type holds both a uint64 and a signed integer, so each keeps its own.
constexpr signature comparison(operand_types given) {
  const dtype type = common_type(given);
  if (!is_integer(given[0]) || !is_integer(given[1]) || is_integer(type)) {
    return {{type, type}, dtype::boolean};
  }
  const auto widest = [](dtype own) { return is_unsigned(own) ? dtype::uint64 : dtype::int64; };
  return {{widest(given[0]), widest(given[1])}, dtype::boolean};
}

constexpr signature selection(operand_types given) {
  const dtype type = promote(given[1], given[2]);
  return {{dtype::boolean, type, type}, type};
}

/// From a complex number to a real one, and from any other to its own type.
constexpr signature to_part(operand_types given) {
  const dtype type = arithmetic(given).result;
  return {{type}, part_of(type)};
}

constexpr signature from_parts(operand_types given) {
  const signature parts = to_float(given);
  const dtype whole = promote(parts.result, dtype::weak_complex);
  return {{part_of(whole), part_of(whole)}, whole, parts.error};
}

template <dtype Type>
constexpr signature conversion(operand_types given) {
  const bool loses_a_part = is_complex(given[0]) && !is_complex(Type) && Type != dtype::boolean;
  return {{given[0]}, Type, loses_a_part ? type_error::needs_real : type_error::none};
}

/// No operand is converted, and the result has the type of one.
template <std::size_t Slot>
constexpr signature like(operand_types given) {
  return {{given.front(), given.back()}, given[Slot]};
}

} // namespace detail::typing
} // namespace sinter
