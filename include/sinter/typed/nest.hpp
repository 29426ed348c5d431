// Nested functions: substitutes arguments into a body, and gives a strict function strict ops.
#pragma once

#include <sinter/expr/structure.hpp>
#include <sinter/typed/flatten.hpp>

#include <cstddef>

namespace sinter::detail {

template <class Arguments, std::size_t Position>
struct argument_at : argument_at<unfolded<mp_third<Arguments>>, Position - 1> {};

template <class Arguments>
struct argument_at<Arguments, 0> {
  using type = mp_second<Arguments>;
};

template <class Arguments>
struct pass_arguments {
  template <class X, class = unfolded<X>>
  struct at {
    using type = X;
  };

  template <class X>
  struct visit : at<X> {};

  template <class X, std::size_t Position, dtype Type, bool Varying>
  struct at<X, argument<Position, Type, Varying>> : argument_at<unfolded<Arguments>, Position> {};

  template <class X, class Op, class... Xs>
  struct at<X, node<Op, Xs...>> {
    using type = make<Op, typename visit<Xs>::type...>;
  };
};

template <class Body, class Arguments>
using inlined = passed<pass_arguments<Arguments>::template visit, Body>;

/// A function without array ops has the shape of all its arguments.
template <class X, class Body, class Arguments>
struct shape_finder<X, node<call_op, Body, Arguments>> {
  using type = shape_as_written<
      mp_eval_if_c<!Body::info.shaped, Arguments, inlined, shape_as_written<Body>, Arguments>>;
};

template <class Op>
extern mp_if_c<op_of<Op>.is_strict || array_kind_of<Op> != array_kind::none ||
                   op_of<Op>.part == op_form::list,
               Op, strict_op<Op>>
    twin_of;

template <class Op>
using strict_twin = decltype(twin_of<Op>);

template <class Op>
extern invoke_op<strict_twin<Op>> twin_of<invoke_op<Op>>;

template <class Op, std::size_t K>
extern result_op<strict_twin<Op>, K> twin_of<result_op<Op, K>>;

template <class X>
struct make_strict {
  using type = X;
};

template <class Op, class... Xs>
struct make_strict<node<Op, Xs...>> {
  using type = make<strict_twin<Op>, typename make_strict<Xs>::type...>;
};

template <std::uint64_t High, std::uint64_t Low>
struct make_strict<handle<High, Low>> : make_strict<unfolded<handle<High, Low>>> {};

template <class X>
using strict_graph = passed<make_strict, X>;

} // namespace sinter::detail
