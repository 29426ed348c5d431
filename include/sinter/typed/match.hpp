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
struct align {
  using type = mp_list<mismatch>;
};

template <std::size_t I, class X>
struct align<variable<I>, X> {
  using type = mp_list<mp_list<variable<I>, X>>;
};

template <std::size_t I, dtype Type, std::uint64_t Bits>
struct align<variable<I, true>, constant<Type, Bits>> {
  using type = mp_list<mp_list<variable<I, true>, constant<Type, Bits>>>;
};

/// A constant matches its own value in any dtype.
template <dtype Given, std::uint64_t Wanted, dtype Type, std::uint64_t Bits>
  requires(is_same_constant(Wanted, Given, Bits, Type))
struct align<constant<Given, Wanted>, constant<Type, Bits>> {
  using type = mp_list<>;
};

template <class Op, class... Ps, class... Xs>
struct align<pattern<Op, Ps...>, node<Op, Xs...>> {
  using type = typename join_three<typename align<Ps, Xs>::type...>::type;
};

template <class Op, class... Ps, std::uint64_t High, std::uint64_t Low>
struct align<pattern<Op, Ps...>, handle<High, Low>>
    : align<pattern<Op, Ps...>, unfolded<handle<High, Low>>> {};

template <class Guard, std::size_t... Index, class... Terms>
constexpr bool accepts(const Terms&... terms) {
  const term* bound[max_variables]{};
  ((bound[Index] = &terms), ...);
  return ((bound[Index]->id == terms.id) && ...) && Guard::holds(bound);
}

/// Whether an alignment is a match: a repeated variable is over equal things, and the guard holds.
template <class Guard, class Alignment>
inline constexpr bool is_match = false;

template <class Guard, class... Vs, class... Xs>
inline constexpr bool is_match<Guard, mp_list<mp_list<Vs, Xs>...>> =
    accepts<Guard, Vs::index...>(Xs::info...);

/// Operand i as variable i, as in the patterns of an op.
template <class... Xs, std::size_t... I>
auto bind_in_order(std::index_sequence<I...>) -> mp_list<mp_list<variable<I>, Xs>...>;

template <class... Xs>
using bound_operands = decltype(bind_in_order<Xs...>(std::index_sequence_for<Xs...>{}));

template <std::size_t Wanted, std::size_t... Index>
constexpr std::size_t first_binding() {
  std::size_t position = 0;
  (void)((Index != Wanted && ++position != 0) && ...);
  return position;
}

template <class P, class Bound>
struct substitute;

/// A pattern with its variables replaced.
template <class P, class Bound>
using substituted = typename substitute<P, Bound>::type;

template <std::size_t I, bool ConstantsOnly, class... Vs, class... Xs>
struct substitute<variable<I, ConstantsOnly>, mp_list<mp_list<Vs, Xs>...>> {
  using type = pack_at<first_binding<I, Vs::index...>(), Xs...>;
};

template <dtype Type, std::uint64_t Bits, class Bound>
struct substitute<constant<Type, Bits>, Bound> {
  using type = constant<Type, Bits>;
};

template <class Op, class... Ps, class Bound>
struct substitute<pattern<Op, Ps...>, Bound> {
  using type = make<Op, substituted<Ps, Bound>...>;
};

} // namespace sinter::detail
