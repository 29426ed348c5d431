// A fused function in a runtime graph: as a nested formula, or as a routine that runs its own loop.
#pragma once

#include <sinter/runtime/graph/routine.hpp>
#include <sinter/runtime/graph/traverse.hpp>
#include <sinter/runtime/optimize/optimize.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace sinter {

inline namespace SINTER_ISA {
template <class F, optimizer Optimizer>
class fused;
} // namespace SINTER_ISA

namespace detail {
namespace runtime {

/// The results of a formula, on the inputs of a routine's body.
template <class F, std::size_t... I>
node_list traced_on(const shared_arena& nodes, std::index_sequence<I...> /*positions*/) {
  const auto results = conjure<F>()(access::wrap(nodes, nodes->inputs()[I])...);
  if constexpr (is_outputs<std::remove_const_t<decltype(results)>>) {
    return [&]<std::size_t... K>(std::index_sequence<K...>) {
      return node_list{node_in(*nodes, results.template get<K>())...};
    }(std::make_index_sequence<std::tuple_size_v<decltype(results)>>{});
  } else {
    return {node_in(*nodes, results)};
  }
}

template <class T>
struct result_list : mp_identity<mp_list<T>> {};

template <class... Ts>
struct result_list<std::tuple<Ts...>> : mp_identity<mp_list<Ts...>> {};

template <class... Ts>
struct result_list<output_list<Ts...>> : mp_identity<mp_list<Ts...>> {};

/// A span for a result of a fused function, which is an array or a number.
template <class Result>
auto result_span() {
  if constexpr (number<Result>) {
    return std::span<Result>();
  } else {
    return std::span<typename Result::value_type>();
  }
}

template <class... Parameters, class Fused, class... Results>
auto describe_fused(std::string_view name, Fused function, mp_list<Results...> /*results*/) {
  return describe_routine<Parameters..., decltype(result_span<Results>())...>(
      name, [function](Parameters... given, decltype(result_span<Results>())... results) {
        function.into(results...)(given...);
      });
}

} // namespace runtime

/// Calls a fused function on runtime values, as typed/compose.hpp does on types.
template <class F, class Optimizer>
struct runtime_composition {
  template <class... Xs>
  static auto call(const Xs&... xs) {
    using namespace runtime;
    using returned = std::invoke_result_t<const F&, mp_front<mp_list<value, Xs>>...>;
    const value& witness = access::witness(xs...);
    const shared_arena& nodes = access::arena_of(witness);
    const site where = access::locate(witness);
    const node_list operands{node_in(*nodes, xs)...};

    const auto composite = composite_for(operands);
    const shared_arena& inner = composite->body_nodes;
    for (node_ref root : traced_on<F>(inner, std::index_sequence_for<Xs...>{})) {
      if constexpr (Optimizer::is_strict) {
        root =
            transplant(*inner, *inner, run(Optimizer{}, inner, {root}), inner->inputs(), true)[0];
      }
      add_result(*composite, root);
    }
    return outputs_of_call<mp_size<typename result_list<returned>::type>::value,
                           is_outputs<returned>>(nodes, nodes->call(composite, operands), where);
  }
};

} // namespace detail

/// A fused function as one node, which runs the loop that was compiled for these arguments:
/// `std::span<const T>` for an array, and a number for a parameter. It has derivatives.
template <class... Arguments, class F, optimizer Optimizer>
auto routine(std::string_view name, fused<F, Optimizer> function) {
  using namespace detail::runtime;
  using results = typename result_list<decltype(function(std::declval<Arguments>()...))>::type;
  const auto [entry, handle] = describe_fused<Arguments...>(name, function, results{});

  const auto inner = entry->body_nodes = std::make_shared<arena>();
  for (const auto [type, is_array] : entry->operands) {
    inner->input("", type, is_array);
  }
  const node_list roots = traced_on<F>(inner, std::index_sequence_for<Arguments...>{});
  if (std::ranges::any_of(roots, &detail::term::shaped)) {
    inner->refuse("a routine sees its operands in blocks, so its formula cannot have a reduction; "
                  "call the fused function itself on the values");
  }
  for (const node_ref root : run(Optimizer{}, inner, roots)) {
    entry->body.push_back(inner->pinned(root));
  }
  return handle;
}

} // namespace sinter
