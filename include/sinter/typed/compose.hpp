// A fused function called on expressions: a `call` node for each of its outputs.
#pragma once

#include <sinter/typed/nest.hpp>
#include <sinter/typed/optimize.hpp>
#include <sinter/typed/trace.hpp>

#include <cstddef>
#include <utility>

namespace sinter::detail {

/// Array ops in the bodies need the operands' shapes, and get them only once those have been
/// optimized.
template <class... Bodies>
constexpr auto operands_for(mp_list<Bodies...> /*bodies*/, const auto&... xs) {
  if constexpr ((Bodies::info.shaped || ...)) {
    return argument_list(pinned(xs, xs)...);
  } else {
    return argument_list(xs...);
  }
}

/// The formula is traced on arguments of its own, so its derivatives are
/// with respect to those, and each operand is held once, however often the formula uses it.
template <class F, class Optimizer, std::size_t... I, class... Xs>
constexpr auto compose(std::index_sequence<I...> /*positions*/, const Xs&... xs) {
  using formula = traced<F, argument<I, shape_of<Xs>::info.type, shape_of<Xs>::info.varying>...>;
  const auto call = [arguments =
                         operands_for(typename formula::roots{}, xs...)]<class Body>(Body body) {
    if constexpr (Optimizer::is_strict) {
      return apply_op<call_op>(strict_graph<decltype(optimize(body, Optimizer{}))>{}, arguments);
    } else {
      return apply_op<call_op>(body, arguments);
    }
  };
  return [&]<class... Bodies>(mp_list<Bodies...>) {
    if constexpr (formula::is_single && sizeof...(Bodies) == 1) {
      return call(Bodies{}...);
    } else {
      return outputs(call(Bodies{})...);
    }
  }(typename formula::roots{});
}

template <class F, class Optimizer, class... Xs>
auto compose_list(type_list<Xs...>*)
    -> listed<decltype(compose<F, Optimizer>(std::index_sequence_for<Xs...>{}, Xs{}...))>;

template <class F, class Optimizer, std::size_t Count, std::size_t K, class List>
extern mp_at_c<decltype(compose_list<F, Optimizer>(static_cast<unlinked<List>*>(nullptr))), K>
    replayed<nested_op<F, Optimizer, Count, K>, List>;

} // namespace sinter::detail
