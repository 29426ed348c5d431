// The only way a node is made, which keeps every graph in one normal form: operands have the
// dtypes their op computes in, and commutative ones are in order. So `x + y` and `y + x` are one
// type, and a pattern never matches across a change of precision.
#pragma once

#include <sinter/expr/conversion.hpp>
#include <sinter/expr/handle.hpp>

#include <cstdint>
#include <type_traits>

namespace sinter {
namespace detail {

template <class T>
inline constexpr bool is_slopes = false;

template <operand... Xs>
inline constexpr bool is_slopes<mp_list<Xs...>> = true;

template <class T>
concept slope_or_slopes = operand<T> || is_slopes<T>;

} // namespace detail

/// What an op's `pullback` returns: one derivative for each operand. With several results, it
/// returns `slopes` of one such list for each.
template <detail::slope_or_slopes... Xs>
constexpr detail::mp_list<Xs...> slopes(Xs... /*xs*/) {
  return {};
}

} // namespace sinter

namespace sinter::detail {

template <dtype Type>
struct cast_op {
  static constexpr auto traits = [] {
    own_traits cast{{.name = name_of(Type), .typing = typing::conversion<Type>}};
    cast.exact = cast.is_cast = true;
    return cast;
  }();
  static constexpr behaviour behaves{op_class::choice};
  static auto eval(const auto& x) { return cast_lanes(x, std::type_identity<storage_t<Type>>{}); }
  /// A derivative keeps the precision of the result, which promotion made the wider one.
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/) { return slopes(g); }
};

template <bool Fits>
struct plain_integer {
  static_assert(
      Fits,
      "sinter: a plain integer is outside the range of the integer type that it "
      "meets; cast that operand to a wider type, or write the number that it should wrap to.");
};

template <class X, dtype To>
struct convert {
  using type = interned<node<cast_op<To>, X>>;
};

template <class X, dtype To>
  requires(first_step(X::info, To) != To)
struct convert<X, To> : convert<typename convert<X, first_step(X::info, To)>::type, To> {};

template <dtype From, std::uint64_t Bits, dtype To>
struct convert<constant<From, Bits>, To> {
  static_assert(voiced<plain_integer<(!is_checked(From, To) || is_in_range(Bits, From, To))>>);
  using type = constant<checked<cast_op<To>, From>::value.result, converted_bits(Bits, From, To)>;
};

// Every node passes through here several times. So the choices are made by small classes that the
// compiler has already seen, and only aliases mention the operands.

template <dtype From, dtype To>
struct conversion {
  template <class X>
  using fn = typename convert<X, To>::type;
};

template <dtype Same>
struct conversion<Same, Same> {
  template <class X>
  using fn = X;
};

template <class X, dtype To>
using converted = typename conversion<X::info.type, To>::template fn<X>;

template <bool Swap>
struct ordering {
  template <template <class, class...> class Node, class Op, class X, class Y, class... Rest>
  using fn = Node<Op, X, Y, Rest...>;
};

template <>
struct ordering<true> {
  template <template <class, class...> class Node, class Op, class X, class Y, class... Rest>
  using fn = Node<Op, Y, X, Rest...>;
};

template <class Op, class X, class Y, class... Rest>
using ordered = typename ordering<Op::traits.commutative &&
                                  precedes(Y::info, X::info)>::template fn<node, Op, X, Y, Rest...>;

template <class Op, class... Xs>
extern Op make_node;

template <class Op, class... Xs>
using make = decltype(make_node<Op, Xs...>);

template <class Op, class X>
extern interned<node<Op, converted<X, checked<Op, X::info.type>::value.operands[0]>>>
    make_node<Op, X>;

template <dtype To, class X>
extern typename mp_if_c<is_idle_cast(X::info.type, To), mp_identity<X>, convert<X, To>>::type
    make_node<cast_op<To>, X>;

template <class Op, class Typed, class X, class Y, class... Z>
using make_as = interned<
    ordered<Op, converted<X, Typed::value.operands[0]>, converted<Y, Typed::value.operands[1]>,
            converted<Z, Typed::value.operands[2]>...>>;

template <class Op, class X, class Y, class... Z>
extern make_as<Op,
               checked<Op, typed_as(op_of<Op>, X::info, Y::info),
                       typed_as(op_of<Op>, Y::info, X::info), Z::info.type...>,
               X, Y, Z...>
    make_node<Op, X, Y, Z...>;

template <>
struct builder<domain::closed> {
  template <class Op, class... Xs>
  using result = make<Op, Xs...>;
};

} // namespace sinter::detail
