// For exported code: some of the ops that an optimizer makes have no function, and some of its
// constants no literal.
#pragma once

#include <sinter/core/prologue.hpp>

#include <sinter/core/label.hpp>
#include <sinter/runtime/registry/library.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sinter {
namespace detail {

/// Their number, if none has that name.
template <class... Ops>
constexpr std::size_t position_of_op(std::string_view name, mp_list<Ops...> /*ops*/) {
  constexpr std::string_view names[] = {Ops::traits.name...};
  std::size_t position = 0;
  while (position < sizeof...(Ops) && names[position] != name) {
    ++position;
  }
  return position;
}

template <class Name, class Nearest>
struct no_such_op {
  static_assert(sizeof(Name) == 0, "sinter: named_op<name>: the library has no op of that name; "
                                   "no_such_op<...> shows it, and the nearest.");
};

template <class Name, class Ops>
using unknown_op =
    no_such_op<legible<Name>, legible<nearest_label<Name, mp_transform<name_of_op, Ops>>>>;

} // namespace detail

/// The bits are those that a saved graph has for it.
template <dtype Type, std::uint64_t Bits>
inline constexpr detail::constant<Type, Bits> constant_with_bits{};

/// The op that has this name in printed and saved graphs, as in `named_op<"muladd">(a, x, b)`.
template <detail::label Name, operand... Xs>
constexpr auto named_op(Xs... xs) {
  using ops = detail::runtime::library_ops;
  constexpr std::size_t position = detail::position_of_op(Name.text, ops{});
  if constexpr (position != detail::runtime::library_size) {
    return apply_op<detail::mp_at_c<ops, position>>(xs...);
  } else {
    static_assert(detail::voiced<detail::unknown_op<detail::named<Name>, ops>>);
    return pi;
  }
}

} // namespace sinter

#include <sinter/core/epilogue.hpp>
