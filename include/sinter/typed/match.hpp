// Matching a pattern against a type, and substituting into one.
#pragma once

#include <sinter/expr/make.hpp>
#include <sinter/rewrite/guard.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sinter::detail {

struct mismatch;

/// Lays a pattern over an expression. The result lists each variable beside what is under it, and
/// has a `mismatch` for each other place where the two differ.
template <class P, class X>
extern type_list<mismatch> align;

template <class P, class X>
using aligned = decltype(align<P, X>);

template <std::size_t I, class X>
extern type_list<mp_list<variable<I>, X>> align<variable<I>, X>;

template <std::size_t I, dtype Type, std::uint64_t Bits>
extern type_list<mp_list<variable<I, true>, constant<Type, Bits>>>
    align<variable<I, true>, constant<Type, Bits>>;

/// A constant matches its own value in any dtype.
template <dtype Given, std::uint64_t Wanted, dtype Type, std::uint64_t Bits>
extern mp_if_c<is_same_constant(Wanted, Given, Bits, Type), type_list<>, type_list<mismatch>>
    align<constant<Given, Wanted>, constant<Type, Bits>>;

template <class Op, class... Ps, class... Xs>
extern decltype(join_three<aligned<Ps, Xs>...>) align<pattern<Op, Ps...>, node<Op, Xs...>>;

template <class Op, class... Ps, std::uint64_t High, std::uint64_t Low>
extern aligned<pattern<Op, Ps...>, unfolded<handle<High, Low>>>
    align<pattern<Op, Ps...>, handle<High, Low>>;

template <class P, class... Ops, class X>
extern aligned<P, X> align<skipping<P, Ops...>, X>;

template <class P, class... Ops, class X>
  requires(std::is_same_v<head_of<X>, Ops> || ...)
extern aligned<skipping<P, Ops...>, mp_second<unfolded<X>>> align<skipping<P, Ops...>, X>;

template <class Guard, std::size_t... Index, class... Terms>
constexpr bool accepts(const Terms&... terms) {
  const term* bound[max_variables]{};
  ((bound[Index] = &terms), ...);
  return ((bound[Index]->id == terms.id) && ...) && Guard::holds(bound, reaches::anything);
}

/// Whether an alignment is a match: a repeated variable is over equal things, and the guard holds.
template <class Guard, class Alignment>
inline constexpr bool is_match = false;

template <class Guard, class... Vs, class... Xs>
inline constexpr bool is_match<Guard, type_list<mp_list<Vs, Xs>...>> =
    accepts<Guard, Vs::index...>(Xs::info...);

/// Operand i as variable i, as in the patterns of an op.
template <class... Xs, std::size_t... I>
auto bind_in_order(std::index_sequence<I...>) -> type_list<mp_list<variable<I>, Xs>...>;

template <class... Xs>
using bound_operands = decltype(bind_in_order<Xs...>(std::index_sequence_for<Xs...>{}));

template <std::size_t Wanted, std::size_t... Index>
constexpr std::size_t first_binding() {
  std::size_t position = 0;
  (void)((Index != Wanted && ++position != 0) && ...);
  return position;
}

/// A constant stays as it is.
template <class P, class Bound>
extern P substitute;

/// A pattern with its variables replaced.
template <class P, class Bound>
using substituted = decltype(substitute<P, Bound>);

template <std::size_t I, bool ConstantsOnly, class... Vs, class... Xs>
extern pack_at<first_binding<I, Vs::index...>(), Xs...>
    substitute<variable<I, ConstantsOnly>, type_list<mp_list<Vs, Xs>...>>;

template <class Op, class... Ps, class Bound>
extern make<Op, substituted<Ps, Bound>...> substitute<pattern<Op, Ps...>, Bound>;

} // namespace sinter::detail
