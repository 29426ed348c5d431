// `optimize`, for the values of a runtime graph.
#pragma once

#include <sinter/expr/outputs.hpp>
#include <sinter/graph/graph.hpp>
#include <sinter/graph/rewrite.hpp>

#include <concepts>
#include <cstddef>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime {

struct optimization {
  std::vector<node_ref> roots;
  std::set<std::string_view> fired;
};

template <optimizer Optimizer>
optimization run_optimizer(arena& nodes, std::vector<node_ref> roots) {
  rewriter engine(nodes);
  for (const phase_entry& phase : describe_phases(typename Optimizer::phases{})) {
    roots = engine.run(phase, roots);
  }
  return {std::move(roots), std::move(engine.fired)};
}

} // namespace detail::runtime

/// Several values of one graph, optimized together. The old values stay as they were.
template <operand... Xs, optimizer Optimizer>
  requires(std::same_as<Xs, graph::value> || ...)
auto optimize(const detail::output_list<Xs...>& subject, Optimizer /*optimizer*/) {
  namespace runtime = detail::runtime;
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    const auto nodes = runtime::graph_of(subject.template get<I>()...);
    const auto result = runtime::run_optimizer<Optimizer>(
        *nodes, {runtime::node_in(*nodes, subject.template get<I>())...});
    return outputs(graph::value{{}, nodes, result.roots[I]}...);
  }(std::index_sequence_for<Xs...>{});
}

template <optimizer Optimizer>
graph::value optimize(const graph::value& subject, Optimizer optimizer) {
  return optimize(outputs(subject), optimizer).template get<0>();
}

} // namespace sinter
