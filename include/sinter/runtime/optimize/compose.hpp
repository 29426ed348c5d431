// A fused function in a runtime graph: as a nested formula, or as a routine that runs its own loop.
#pragma once

#include <sinter/expr/parameters.hpp>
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

/// The results of a formula, on the inputs of a routine's body. Those are the components of its
/// arguments.
template <class F, std::size_t... I>
node_list traced_on(const shared_arena& nodes, std::index_sequence<I...> /*positions*/) {
  node_list roots;
  if constexpr (recorded_formula<F>) {
    const auto results = run_on_components<F>(
        component_list<sizeof...(I)>{{access::wrap(nodes, nodes->inputs()[I])...}});
    for (std::size_t k = 0; k < components_in<result_of<F>>; ++k) {
      roots.push_back(node_in(*nodes, results.at[k]));
    }
  } else {
    for_each_output(outputs(conjure<F>()(access::wrap(nodes, nodes->inputs()[I])...)),
                    [&](const auto& each) { roots.push_back(node_in(*nodes, each)); });
  }
  return roots;
}

/// The call of a fused function on so many operands.
template <class F, class Optimizer, std::size_t Count>
node_ref composite_call(arena& nodes, const node_list& operands) {
  const auto composite = composite_for(operands);
  const shared_arena& inner = composite->body_nodes;
  for (node_ref root : traced_on<F>(inner, std::make_index_sequence<Count>{})) {
    if constexpr (Optimizer::is_strict) {
      root = transplant(*inner, *inner, run(Optimizer{}, inner, {root}), inner->inputs(), true)[0];
    }
    add_result(*composite, root);
  }
  return nodes.call(composite, operands);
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
    const value& witness = access::witness(xs...);
    const shared_arena& nodes = access::arena_of(witness);
    const site where = access::locate(witness);
    if constexpr (recorded_formula<F>) {
      return call_recorded(nodes, where, xs...);
    } else {
      using returned = std::invoke_result_t<const F&, mp_front<mp_list<value, Xs>>...>;
      return outputs_of_call<mp_size<typename result_list<returned>::type>::value,
                             is_outputs<returned>>(
          nodes, composite_call<F, Optimizer, sizeof...(Xs)>(*nodes, {node_in(*nodes, xs)...}),
          where);
    }
  }

private:
  /// A vec or a mat among the results becomes one array.
  template <class... Xs>
  static auto call_recorded(const runtime::shared_arena& nodes, runtime::site where,
                            const Xs&... xs) {
    using namespace runtime;
    constexpr std::size_t count = components_in<parameters_of<F>>;
    component_list<components_in<result_of<F>>> results;
    if constexpr (constexpr bool fits = mp_size<parameters_of<F>>::value == sizeof...(Xs);
                  voiced<argument_count<fits>> && fits) {
      const auto arguments =
          components_of(parameters_of<F>{}, access::wrap(nodes, node_in(*nodes, xs), where)...);
      node_list operands;
      for (std::size_t i = 0; i < count; ++i) {
        operands.push_back(node_in(*nodes, arguments.at[i]));
      }
      const node_ref call = composite_call<F, Optimizer, count>(*nodes, operands);
      for (std::size_t k = 0; k < components_in<result_of<F>>; ++k) {
        results.at[k] = access::wrap(nodes, nodes->output(call, k), where);
      }
    }
    const auto as_value = [&](const auto& each) { return value(each, where); };
    if constexpr (is_outputs<result_of<F>>) {
      return transformed(results.template take<result_of<F>>(), as_value);
    } else {
      return as_value(results.template take<result_of<F>>());
    }
  }
};

template <class F, class Optimizer, std::size_t Count, std::size_t K>
constexpr replay_function replay_for(op_tag<nested_op<F, Optimizer, Count, K>>* /*op*/) {
  return [](void* own, const term* const* list) {
    auto& nodes = *static_cast<runtime::arena*>(own);
    return nodes.output(
        runtime::composite_call<F, Optimizer, Count>(nodes, runtime::operands_in_list(*list)), K);
  };
}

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
