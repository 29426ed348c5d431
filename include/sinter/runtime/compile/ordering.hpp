// What must run before what, in a graph with array ops.
#pragma once

#include <sinter/runtime/graph/collective.hpp>
#include <sinter/runtime/graph/frontier.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// `after` orders element by element. Where the shapes differ, it waits for a reduction of the
/// earlier value instead.
[[gnu::cold]] inline node_list with_whole_waits(arena& nodes, node_list roots) {
  images known;
  return edit_graph(nodes, std::move(roots), known, [&](node_ref node, operand_refs operands) {
    if (is_a<after_op>(*node) && nodes.shape_of(operands[0]) != nodes.shape_of(operands[1])) {
      operands[1] = nodes.make(entry_of(array_kind::any),
                               {operands[1], nodes.constant(no_axes::info.type, 0)});
    }
    return nodes.remake(node, operands);
  });
}

/// A call of a collective, and the instance of its first slice.
using listed_collective = std::pair<node_ref, instance>;

/// Orders the collectives. Of those that are ready, the least instance goes first. Unlike the order
/// of a tape, that is the same on ranks whose graphs were written in another order or have other
/// constants.
[[gnu::cold]] inline std::vector<listed_collective> collectives_in(const node_list& roots) {
  const node_list order = in_order(roots);
  node_list calls = order;
  std::erase_if(calls, [](node_ref node) { return !is_collective(node) || !is_call(node); });
  std::vector<listed_collective> all;
  if (calls.empty()) {
    return all;
  }
  const node_map<std::size_t> outputs = first_outputs(order, roots);
  frontier line(order, calls);
  std::multimap<instance, node_ref> ready;
  while (all.size() < calls.size()) {
    for (const node_ref call : line.advance()) {
      instance first = bucket_of(call)->slices[0];
      first.output = bucket_of(call)->slices.size() == 1 ? outputs.at(call) : first.output;
      ready.emplace(std::move(first), call);
    }
    const auto next = ready.extract(ready.begin());
    all.emplace_back(next.mapped(), next.key());
    line.release(next.mapped());
  }
  return all;
}

/// The largest communicator of some roots, or null.
[[gnu::cold]] inline std::shared_ptr<const communicator> widest_in(const node_list& roots) {
  std::shared_ptr<const communicator> widest;
  for (const listed_collective& each : collectives_in(roots)) {
    const auto& ranks = bucket_of(each.first)->ranks;
    widest = widest == nullptr || ranks->size() > widest->size() ? ranks : widest;
  }
  return widest;
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
