// The strategy `by_edit`, on a runtime graph.
#pragma once

#include <sinter/runtime/graph/edits.hpp>
#include <sinter/runtime/graph/value.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

/// A routine on doubles. It calls the function with the first operand and a span of the others, for
/// each element whose first operand is not 0.
node_ref call_where_wanted(arena& nodes, std::string_view name, auto function,
                           const node_list& operands) {
  auto called = std::make_shared<routine>(name);
  called->operands.assign(operands.size(), {dtype::float64, true});
  called->results = {dtype::float64};
  called->run = [function = std::move(function), width = operands.size()](
                    const void* const* from, void* const* to, std::size_t count) {
    const auto* const wanted = static_cast<const double*>(from[0]);
    auto* const results = static_cast<double*>(to[0]);
    std::vector<double> row;
    for (std::size_t i = 0; i < count; ++i) {
      results[i] = 0;
      if (wanted[i] != 0) {
        row.clear();
        for (const void* column : std::span(from, width).subspan(1)) {
          row.push_back(static_cast<const double*>(column)[i]);
        }
        results[i] = function(wanted[i], row);
      }
    }
  };
  return nodes.output(nodes.call(called, operands), 0);
}

template <class Pass>
std::vector<value> edited_by(const std::vector<value>& roots, std::vector<std::string>& /*notes*/) {
  const std::shared_ptr<arena>& owner = access::arena_of(roots.front());
  arena& nodes = *owner;
  node_ref list = nodes.constant(dtype::boolean, end_of_list);
  for (std::size_t i = roots.size(); i-- > 0;) {
    list = nodes.make<arguments_op>(access::node_of(roots[i]), list);
  }
  const tape<> graph(std::span(&list, 1));
  const auto size = static_cast<step_index>(graph.steps.size());
  const graph_edit edit = typename Pass::editor(graph.steps.data(), size).edit;
  if (edit.is_refused) {
    const node_ref culprit = graph.steps[edit.steps[0].subject].node;
    nodes.sources.current = vertex_at(culprit).from;
    nodes.refuse(Pass::refusal(*culprit));
  }
  typename Pass::routine_maker maker(graph.steps.data(), size);
  const auto call = [&](const edit_step& own, const operand_refs& operands) {
    return call_where_wanted(nodes, Pass::routine_name, maker(static_cast<step_index>(own.subject)),
                             operands_in_list(operands[0]));
  };
  return access::wrap_all(
      owner, operands_in_list(carried_out<typename Pass::ops>(nodes, edit, graph, call)));
}

} // namespace sinter::detail::runtime
