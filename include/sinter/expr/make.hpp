// The only way a node is made, which keeps every graph in one normal form: operands have the
// dtypes their op computes in, and commutative ones are in order. So `x + y` and `y + x` are one
// type, and a pattern never matches across a change of precision.
#pragma once

#include <sinter/expr/handle.hpp>

#include <cstdint>
#include <type_traits>

namespace sinter {

/// What an op's `pullback` returns: one slope for each operand.
template <operand... Xs>
constexpr detail::mp_list<Xs...> slopes(Xs... /*xs*/) {
  return {};
}

} // namespace sinter

namespace sinter::detail {

template <dtype Type>
struct cast_op {
  static constexpr op_traits traits{
      .name = name_of(Type), .typing = typing::conversion<Type>, .exact = true, .is_cast = true};
  static auto eval(const auto& x) { return cast_lanes(x, std::type_identity<storage_t<Type>>{}); }
  /// A slope keeps the precision of the result, which promotion made the wider one.
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/) { return slopes(g); }
};

template <bool Fits>
struct plain_integer {
  static_assert(Fits, "sinter: a plain integer is outside the range of the integer type that it "
                      "meets; cast that operand to a wider type.");
};

template <class X, dtype To>
struct convert : intern<node<cast_op<To>, X>> {};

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
struct make_node;

template <class Op, class X>
struct make_node<Op, X>
    : intern<node<Op, converted<X, checked<Op, X::info.type>::value.operands[0]>>> {};

template <dtype To, class X>
struct make_node<cast_op<To>, X> {
  using type = converted<X, To>;
};

template <class Op, class X, class Y, class... Z>
struct make_node<Op, X, Y, Z...> {
  using to = checked<Op, typed_as(Op::traits, X::info, Y::info),
                     typed_as(Op::traits, Y::info, X::info), Z::info.type...>;
  using type = typename intern<
      ordered<Op, converted<X, to::value.operands[0]>, converted<Y, to::value.operands[1]>,
              converted<Z, to::value.operands[2]>...>>::type;
};

template <class Op, class... Xs>
using make = typename make_node<Op, Xs...>::type;

template <>
struct builder<domain::closed> {
  template <class Op, class... Xs>
  static constexpr make<Op, Xs...> apply(const Xs&... /*xs*/) {
    return {};
  }
};

} // namespace sinter::detail
