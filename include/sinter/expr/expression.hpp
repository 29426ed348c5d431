// What counts as an expression, and the one function through which every op is applied.
#pragma once

#include <sinter/core/dtype.hpp>
#include <sinter/expr/op.hpp>

#include <cstdint>

namespace sinter {

/// The base of every expression. It is in this namespace for argument-dependent lookup.
struct expression_base {
  using is_sinter_expression = void;

  __attribute__((unavailable(
      "sinter: an expression is not true or false until the loop runs, so it cannot steer `if` or "
      "`?:`; write where(condition, a, b)."))) constexpr explicit
  operator bool() const {
    return false;
  }

  __attribute__((unavailable(
      "sinter: an expression is not a double; make helpers constexpr templates or give them "
      "`auto` parameters, and call log(x) and cast<float>(x), not std::log(x) and "
      "float(x)."))) constexpr
  operator double() const {
    return 0;
  }
};

template <class T>
concept expression = requires { typename T::is_sinter_expression; };

template <class T>
concept operand = expression<T> || detail::number<T>;

namespace detail {

/// At least one is an expression; an op on numbers alone is left to the language.
template <class... Ts>
concept operands = (operand<Ts> && ...) && (expression<Ts> || ...);

/// Where an expression keeps its structure. An op's result is in its operands' last domain.
enum class domain : std::uint8_t {
  closed,   ///< All in the type.
  draft,    ///< In the type, but for the values of plain literals.
  pattern,  ///< In the type, with variables.
  recorded, ///< In the records of a `var`.
  runtime,  ///< In a graph.
};

/// A plain number is a draft.
template <class T>
inline constexpr domain domain_of = domain::draft;

template <expression T>
inline constexpr domain domain_of<T> = T::home;

template <class T>
concept closed = expression<T> && domain_of<T> == domain::closed;

template <class X>
concept runtime_value = expression<X> && domain_of<X> == domain::runtime;

template <class X>
concept recorded = expression<X> && domain_of<X> == domain::recorded;

template <class X>
concept compile_time_expression = operand<X> && domain_of<X> <= domain::draft;

constexpr domain last_domain(domain a, domain b = {}, domain c = {}) {
  const domain later = a > b ? a : b;
  return later > c ? later : c;
}

/// Each domain has one. It has the `result<Op, Xs...>` if that is all in the type, and otherwise
/// `apply<Op>(operands...)`.
template <domain>
struct builder;

/// Applies an op that a term cannot hold. expr/call.hpp defines it.
template <class Op>
struct call_builder;

} // namespace detail

/// An op of the library's or of the user's, applied to operands of any kind. It returns one value,
/// or `outputs` of several.
template <class Op, operand... Xs>
constexpr auto apply_op([[maybe_unused]] const Xs&... xs) {
  static_assert(sizeof...(Xs) == Op::traits.arity,
                "sinter: give an op as many operands as the arity in its traits.");
  if constexpr (detail::needs_call(Op::traits)) {
    return detail::call_builder<Op>::apply(xs...);
  } else if constexpr (constexpr auto home = detail::last_domain(detail::domain_of<Xs>...);
                       home == detail::domain::closed || home == detail::domain::pattern) {
    return typename detail::builder<home>::template result<Op, Xs...>{};
  } else {
    return detail::builder<home>::template apply<Op>(xs...);
  }
}

namespace detail {

using sinter::apply_op;

template <class X>
struct assigned_to {
  static_assert(sizeof(X) == 0,
                "sinter: each step of a formula has a type of its own, so it cannot be assigned "
                "to; for p += q, write `auto next = p + q`, or make the parameters sinter::var.");
};

/// True of what is neither a `var` nor a runtime value, with an error.
template <class X>
concept unassignable = expression<X> && domain_of<X> < domain::recorded && voiced<assigned_to<X>>;

} // namespace detail

// clang-format off
template <detail::unassignable X> constexpr void operator+=(X& /*x*/, operand auto /*y*/) {}
template <detail::unassignable X> constexpr void operator-=(X& /*x*/, operand auto /*y*/) {}
template <detail::unassignable X> constexpr void operator*=(X& /*x*/, operand auto /*y*/) {}
template <detail::unassignable X> constexpr void operator/=(X& /*x*/, operand auto /*y*/) {}
// clang-format on

} // namespace sinter
