// What every family of ops is written with. expr/op.hpp says what an op is.
#pragma once

#include <sinter/core/wide.hpp>
#include <sinter/expr/draft.hpp>
#include <sinter/expr/literals.hpp>
#include <sinter/expr/pattern.hpp>
#include <sinter/expr/structure.hpp>

#include <string_view>

namespace sinter::detail {

/// The parameter of a function's second overload, which makes `sinter::sqrt(2)` a constant. It
/// takes a conversion, so under `using namespace sinter` a call on numbers alone still goes to
/// <cmath>.
struct plain {
  double value;
  constexpr plain(number auto given) : value(static_cast<double>(given)) {}
};

/// The traits of a function of real numbers that is not correctly rounded.
constexpr op_traits elementary(std::string_view name, std::size_t arity = 1) {
  return {.name = name, .arity = arity, .typing = typing::arithmetic, .lengthy = true};
}

/// The traits of one that is.
constexpr op_traits exact(std::string_view name, std::size_t arity = 1) {
  return {.name = name, .arity = arity, .typing = typing::arithmetic, .exact = true};
}

/// The traits of a correctly rounded op that is written as an operator.
constexpr op_traits written(std::string_view name, std::string_view sign, precedence binding,
                            typing_rule rule = typing::arithmetic) {
  return {.name = name,
          .arity = binding == precedence::prefix ? 1U : 2U,
          .typing = rule,
          .exact = true,
          .sign = sign,
          .binding = binding};
}

constexpr op_traits commutative(op_traits traits) {
  traits.commutative = true;
  return traits;
}

} // namespace sinter::detail
