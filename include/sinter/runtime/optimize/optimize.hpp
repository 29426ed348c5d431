// `optimize`, for the values of a runtime graph. The old values stay as they were.
#pragma once

#include <sinter/runtime/graph/value_list.hpp>
#include <sinter/runtime/optimize/passes.hpp>

#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime {

/// Optimizes roots, and adds to the report if there is one.
inline node_list run(const pipeline& optimizer, const shared_arena& nodes, node_list roots,
                     report* record = nullptr) {
  return run_plan(*plans::of(optimizer), nodes, std::move(roots), record);
}

inline std::vector<value> optimized(const std::vector<value>& subject, const pipeline& optimizer,
                                    report* record = nullptr) {
  if (subject.empty()) {
    return {};
  }
  const shared_arena& nodes = access::arena_of(subject);
  return access::wrap_all(nodes, run(optimizer, nodes, access::nodes_in(*nodes, subject), record));
}

template <class... Xs>
auto optimized(const output_list<Xs...>& subject, const pipeline& optimizer,
               report* record = nullptr) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    const auto result = optimized(value_list(subject), optimizer, record);
    return outputs(result[I]...);
  }(std::index_sequence_for<Xs...>{});
}

} // namespace detail::runtime

/// Several values of one graph, optimized together.
inline std::vector<graph::value> optimize(const std::vector<graph::value>& subject,
                                          const pipeline& optimizer) {
  return detail::runtime::optimized(subject, optimizer);
}

/// The same, and adds what was done to a report.
inline std::vector<graph::value> optimize(const std::vector<graph::value>& subject,
                                          const pipeline& optimizer, report& record) {
  return detail::runtime::optimized(subject, optimizer, &record);
}

template <std::same_as<graph::value> Value, std::same_as<report>... Report>
  requires(sizeof...(Report) <= 1)
Value optimize(const Value& subject, const pipeline& optimizer, Report&... record) {
  return detail::runtime::optimized({subject}, optimizer, &record...)[0];
}

template <class... Xs, std::same_as<report>... Report>
  requires detail::runtime::graph_operands<Xs...> && (sizeof...(Report) <= 1)
auto optimize(const detail::output_list<Xs...>& subject, const pipeline& optimizer,
              Report&... record) {
  return detail::runtime::optimized(subject, optimizer, &record...);
}

} // namespace sinter
