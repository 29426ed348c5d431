// Array ops in a graph of types.
//
// Rules know nothing of shapes: x + y - y may become x, which may be smaller. So a shape is a graph
// of its own, over the arguments, made from the formula as written; any constant is the shape of a
// number. An array op names the shape of its result, and its operands are *pinned* to theirs. No
// rule matches such a node, so rewriting changes what is under a pin, and never a shape.
//
// runtime/graph/arena.hpp makes the same nodes at run time.
#pragma once

#include <sinter/expr/structure.hpp>

#include <cstddef>
#include <type_traits>

namespace sinter::detail {

/// The header that defines an op's function adds its derivatives.
template <array_kind Kind>
struct array_slopes {};

/// Plain numbers get a dtype that an array can have.
constexpr dtype in_memory(dtype type) { return is_weak(type) ? promote(type, dtype::int64) : type; }

/// As in NumPy, sums and products widen integers, and a mean of them is a float64.
constexpr dtype reduced_as(array_kind kind, dtype type) {
  if (kind == array_kind::any || kind == array_kind::all) {
    return dtype::boolean;
  }
  if (is_inexact(type) || kind == array_kind::min || kind == array_kind::max) {
    return about(in_memory(type)).held;
  }
  if (kind == array_kind::mean) {
    return dtype::float64;
  }
  return is_unsigned(type) ? dtype::uint64 : dtype::int64;
}

/// A search compares floats or 64-bit integers, and a spline is solved in floats.
constexpr typing::signature table_signature(array_kind kind, typing::operand_types given) {
  const dtype common = promote(given[0], given[1]);
  const dtype type = kind == array_kind::spline ? reduced_as(array_kind::mean, part_of(common))
                                                : reduced_as(array_kind::sum, part_of(common));
  return {{type, type, given[2]},
          kind == array_kind::spline ? type : dtype::int64,
          is_complex(common) ? type_error::needs_real : type_error::none};
}

constexpr typing::signature array_signature(array_kind kind, typing::operand_types given) {
  using enum array_kind;
  typing::signature typed{{given.front(), given[given.size() / 2], given.back()}, given[0]};
  if (kind >= scan && kind <= scan_link) {
    typed.result = kind == scanned ? given[2] : given[0];
  } else if (kind == positions) {
    typed.result = dtype::int64;
  } else if (about(kind).values == 0) {
    typed.result = kind == count ? dtype::weak_real : dtype::boolean;
  } else if (is_search(kind) || kind == spline) {
    typed = table_signature(kind, given);
  } else if (kind == concatenate) {
    typed.operands[0] = typed.operands[1] = typed.result = in_memory(promote(given[0], given[1]));
  } else if (is_indexing(kind)) {
    // A huge uint64 must not wrap into range.
    typed.operands[0] = typed.result =
        about(given[0]).held == dtype::uint64 ? dtype::uint64 : dtype::int64;
    typed.error = is_integer(given[0]) ? type_error::none : type_error::needs_integer;
  } else if (is_reduction(kind)) {
    typed.operands[0] = typed.result = reduced_as(kind, given[0]);
    const bool compares = kind == min || kind == max;
    typed.error = compares && is_complex(given[0]) ? type_error::needs_real : type_error::none;
  } else if (kind >= matmul) {
    typed.result = about(in_memory(promote(given[0], given[1]))).held;
    typed.operands[0] = typed.operands[1] = typed.result;
  } else if (kind != pin) {
    typed.operands[0] = typed.result =
        kind == scatter ? about(in_memory(given[0])).held : in_memory(given[0]);
  }
  return typed;
}

/// An op that adds float16 up does so in float32, and is rounded afterwards.
constexpr bool rounds_to_half(array_kind kind, dtype first, dtype second, dtype result) {
  return (kind >= array_kind::matmul ? promote(first, second) : first) == dtype::float16 &&
         result == dtype::float32;
}

constexpr behaviour array_behaviour(array_kind kind) {
  using enum array_kind;
  if (kind == sum || kind == mean) {
    return {op_class::total};
  }
  if (kind == pin || kind == min || kind == max || is_view(kind) || kind == gather ||
      kind == concatenate) {
    return {op_class::choice};
  }
  return {op_class::opaque, kind == count ? nonnegative : bounds{}};
}

constexpr loop_part loop_part_of(array_kind kind) {
  if (kind == array_kind::scan) {
    return loop_part::scan;
  }
  return kind == array_kind::scanned ? loop_part::scanned : loop_part::none;
}

template <array_kind Kind>
struct array_op : array_slopes<Kind> {
  static constexpr behaviour behaves = array_behaviour(Kind);
  static constexpr typing::signature typed(typing::operand_types given) {
    return array_signature(Kind, given);
  }
  static constexpr auto traits = of_loop(
      loop_part_of(Kind), {.name = about(Kind).name,
                           .arity = about(Kind).values + about(Kind).shapes + about(Kind).constants,
                           .typing = typed});
};

template <array_kind Kind, class... Xs>
constexpr auto apply_array(const Xs&... xs) {
  return apply_op<array_op<Kind>>(xs...);
}

using no_axes = constant<dtype::weak_integer, 0>;

/// A larger shape is not brought into normal form, so that making one takes bounded time.
inline constexpr std::uint32_t largest_sorted_shape = 48;

/// The shape of an expression. That of a shape is itself.
template <class X, class Node = unfolded<X>>
struct shape_finder {
  using type = mp_if_c<X::info.varying, X, no_axes>;
};

template <class X>
using shape_for = typename shape_finder<X>::type;

using broadcast_op = array_op<array_kind::broadcast>;

/// In normal form, a broadcast is a chain of other shapes in order.
template <class Chain, class Link, class = unfolded<Chain>>
struct chained {
  using type =
      mp_eval_if_c<std::is_same_v<Chain, Link>, Chain, interned,
                   mp_if_c<precedes(Link::info, Chain::info), node<broadcast_op, Link, Chain>,
                           node<broadcast_op, Chain, Link>>>;
};

template <class Chain, class Link, class Rest, class Last>
struct chained<Chain, Link, node<broadcast_op, Rest, Last>> {
  static auto find() {
    if constexpr (std::is_same_v<Last, Link>) {
      return Chain{};
    } else if constexpr (precedes(Link::info, Last::info)) {
      return interned<node<broadcast_op, typename chained<Rest, Link>::type, Last>>{};
    } else {
      return interned<node<broadcast_op, Chain, Link>>{};
    }
  }
  using type = decltype(find());
};

/// The broadcast of two shapes. What has kept the axes of a reduction adds nothing to its operand.
template <class A, class B>
constexpr auto merged_shapes() {
  if constexpr (std::is_same_v<A, B> || std::is_same_v<B, no_axes> ||
                is_reduced_from(B::info, A::info)) {
    return A{};
  } else if constexpr (std::is_same_v<A, no_axes> || is_reduced_from(A::info, B::info)) {
    return B{};
  } else if constexpr (A::info.size + B::info.size > largest_sorted_shape) {
    return interned<node<broadcast_op, A, B>>{};
  } else if constexpr (kind_of(B::info) == array_kind::broadcast) {
    using rest = decltype(merged_shapes<A, mp_second<unfolded<B>>>());
    return decltype(merged_shapes<rest, mp_third<unfolded<B>>>()){};
  } else {
    return typename chained<A, B>::type{};
  }
}

template <class A, class B>
using merged = decltype(merged_shapes<A, B>());

/// typed/flatten.hpp has it go through a tall graph in order.
template <class X, bool IsTall>
struct shape_pass : shape_finder<X> {};

/// The same as `shape_for`, at any height.
template <class X>
using shape_as_written = typename shape_pass<X, (X::info.height > 64)>::type;

template <class X, class Op, class... Xs>
struct shape_finder<X, node<Op, Xs...>> {
  using type = boost::mp11::mp_fold<mp_list<shape_for<Xs>...>, no_axes, merged>;
};

template <class X, class E, class Variable>
struct shape_finder<X, node<grad_op, E, Variable>> : shape_finder<Variable> {};

template <class X, array_kind Kind, class... Xs>
struct shape_finder<X, node<array_op<Kind>, Xs...>> {
  using type =
      mp_if_c<is_shape(Kind), X,
              mp_if_c<Kind == array_kind::count, no_axes, pack_at<about(Kind).values, Xs...>>>;
};

template <class X, class Shape>
constexpr auto pin_to() {
  if constexpr (keeps_its_shape(X::info) && std::is_same_v<shape_as_written<X>, Shape>) {
    return X{};
  } else {
    return interned<node<array_op<array_kind::pin>, X, Shape>>{};
  }
}

template <array_kind Kind, std::size_t Slot, class X>
constexpr auto array_operand() {
  if constexpr (Slot >= about(Kind).values + about(Kind).shapes || (Slot == 0 && is_pin(Kind))) {
    return X{};
  } else if constexpr (Slot >= about(Kind).values) {
    return shape_as_written<X>{};
  } else {
    return pin_to<X, shape_as_written<X>>();
  }
}

template <array_kind Kind, class First, class... Rest>
constexpr auto array_node() {
  if constexpr (Kind == array_kind::pin) {
    return pin_to<First, Rest...>();
  } else if constexpr (Kind == array_kind::lined
                           ? std::is_same_v<First, no_axes>
                           : (is_reduction(Kind) || Kind == array_kind::reshape) &&
                                 (std::is_same_v<shape_as_written<First>, Rest> && ...)) {
    return First{};
  } else {
    return interned<node<array_op<Kind>, First, Rest...>>{};
  }
}

template <array_kind Kind, class... Xs, std::size_t... I>
constexpr auto make_array_op(std::index_sequence<I...> /*slots*/) {
  using typed = checked<array_op<Kind>, Xs::info.type...>;
  using made =
      decltype(array_node<
               Kind,
               decltype(array_operand<Kind, I, converted<Xs, typed::value.operands[I]>>())...>());
  constexpr bool is_half =
      rounds_to_half(Kind, typed::given[0], typed::given[sizeof...(Xs) / 2], typed::value.result);
  return converted<made, is_half ? dtype::float16 : made::info.type>{};
}

template <array_kind Kind, class X>
extern decltype(make_array_op<Kind, X>(std::make_index_sequence<1>{})) make_node<array_op<Kind>, X>;

template <array_kind Kind, class X, class Y, class... Z>
extern decltype(make_array_op<Kind, X, Y, Z...>(
    std::index_sequence_for<X, Y, Z...>{})) make_node<array_op<Kind>, X, Y, Z...>;

} // namespace sinter::detail
