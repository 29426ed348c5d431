// What every family of ops is written with. expr/op.hpp says what an op is.
#pragma once

#include <sinter/core/wide.hpp>
#include <sinter/expr/draft.hpp>
#include <sinter/expr/literals.hpp>
#include <sinter/expr/pattern.hpp>
#include <sinter/expr/structure.hpp>

#include <cstdint>
#include <limits>
#include <string_view>

namespace sinter::detail {

inline constexpr constant<dtype::weak_real, constant_bits(std::numeric_limits<double>::infinity())>
    infinity{};

template <std::uint64_t Bits>
inline constexpr constant<dtype::weak_real, Bits> real_constant{};

inline constexpr auto not_a_number =
    real_constant<constant_bits(std::numeric_limits<double>::quiet_NaN())>;

/// The operands of a special function. Those are declared with a pack of parameters, so that a call
/// prefers a user's template of the same name, which may mean something else, as `sinc` often does.
template <std::size_t Count, class... Xs>
concept so_many_operands = sizeof...(Xs) == Count && operands<Xs...>;

/// The parameter of a function's second overload, which makes `sinter::sqrt(2)` a constant. It
/// takes a conversion, so under `using namespace sinter` a call on numbers alone still goes to
/// <cmath>.
struct plain {
  double value;
  constexpr plain(real_number auto given) : value(static_cast<double>(given)) {}
};

/// The traits of a function of real numbers that is not correctly rounded.
constexpr op_traits elementary(std::string_view name, std::size_t arity = 1) {
  return {.name = name, .arity = arity, .lengthy = true};
}

/// The traits of a special function, which users often define as an op of their own.
constexpr own_traits special(std::string_view name, std::size_t arity = 1) {
  own_traits traits{elementary(name, arity)};
  traits.has_common_name = true;
  return traits;
}

/// The traits of one that takes complex numbers too.
constexpr op_traits analytic(std::string_view name) {
  return {.name = name, .typing = typing::to_inexact, .lengthy = true};
}

/// The traits of an op that is correctly rounded.
constexpr own_traits exact(std::string_view name, std::size_t arity = 1,
                           typing::rule rule = typing::to_float) {
  return {{.name = name, .arity = arity, .typing = rule}, true};
}

/// The traits of a correctly rounded op that is written as an operator.
constexpr own_traits written(std::string_view name, std::string_view sign, precedence binding,
                             typing::rule rule) {
  own_traits traits = exact(name, binding == precedence::prefix ? 1 : 2, rule);
  traits.sign = sign;
  traits.binding = binding;
  return traits;
}

constexpr auto lengthy(auto traits) {
  traits.lengthy = true;
  return traits;
}

constexpr auto not_holomorphic(auto traits) {
  traits.holomorphic = false;
  return traits;
}

constexpr auto commutative(auto traits) {
  traits.commutative = true;
  return traits;
}

} // namespace sinter::detail
