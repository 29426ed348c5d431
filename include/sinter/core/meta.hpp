// Lighter stand-ins for a few of Mp11's algorithms, for code that runs on every node of a graph.
//
// GCC keeps all that it instantiates, and describes each class, with its arguments spelled out, for
// debug information. So here and in typed/, a metafunction that runs on every node is a variable
// template that is never defined, and its result is that variable's type. That is memoized like a
// class, at a quarter of the cost. Other choices are made by small classes that the compiler has
// already seen, and only aliases mention the elements.
#pragma once

#include <sinter/core/dtype.hpp>

#include <bit>
#include <cstddef>
#include <type_traits>

namespace sinter::detail {

// The needless use of sizeof... makes `fn` dependent, which lets a pack expand into its fixed
// first parameter (CWG 1430).
template <std::size_t I>
struct nth {
  template <class First, class... Rest>
  using fn = typename nth<sizeof...(Rest) == 0 ? 0 : I - 1>::template fn<Rest...>;
};

template <>
struct nth<0> {
  template <class First, class...>
  using fn = First;
};

/// mp_at_c, for a short pack.
template <std::size_t I, class... Ts>
using pack_at = typename nth<sizeof...(Ts) == 0 ? 0 : I>::template fn<Ts...>;

/// A list that is never defined. GCC would instantiate an mp_list that is a variable's type.
template <class... Ts>
struct type_list;

template <bool Keep>
struct keeping {
  template <class T>
  using fn = type_list<>;
};

template <>
struct keeping<true> {
  template <class T>
  using fn = type_list<T>;
};

/// A type_list of T, or of nothing.
template <bool Keep, class T>
using kept_if = typename keeping<Keep>::template fn<T>;

/// mp_append, for up to three type lists.
template <class First, class Second = type_list<>, class Third = type_list<>>
extern First join_three;

template <class... As, class... Bs, class... Cs>
extern type_list<As..., Bs..., Cs...>
    join_three<type_list<As...>, type_list<Bs...>, type_list<Cs...>>;

/// Adds them to the first, six at a time, until fewer are left.
template <class First, class... Rest>
extern First join_sixes;

template <class... Done, class... As, class... Bs, class... Cs, class... Ds, class... Es,
          class... Fs, class... Rest>
extern decltype(join_sixes<type_list<Done..., As..., Bs..., Cs..., Ds..., Es..., Fs...>, Rest...>)
    join_sixes<type_list<Done...>, type_list<As...>, type_list<Bs...>, type_list<Cs...>,
               type_list<Ds...>, type_list<Es...>, type_list<Fs...>, Rest...>;

/// mp_append, for any number of type lists.
template <class... Rosters>
using join_all = decltype(join_sixes<type_list<>, Rosters..., type_list<>, type_list<>, type_list<>,
                                     type_list<>, type_list<>>);

/// `[&]` takes away a lambda's default constructor even if it captures nothing.
template <class F>
concept stateless = std::is_empty_v<F> && std::is_trivially_copyable_v<F>;

template <stateless F>
constexpr F conjure() {
  if constexpr (std::is_default_constructible_v<F>) {
    return F{};
  } else {
    return std::bit_cast<F>(char{});
  }
}

} // namespace sinter::detail
