// A runtime graph as a tape, for the analyses that both engines share.
#pragma once

#include <sinter/rewrite/tape.hpp>
#include <sinter/runtime/graph/traverse.hpp>

#include <cstddef>
#include <vector>

namespace sinter::detail::runtime {

/// It uses the nodes' indices in place of a hash table. A node that depends on an effect gets a
/// salt, which keeps the algebra from dropping or repeating it.
struct graph_tape {
  node_list order;
  std::vector<step> steps;
  std::vector<step_index> roots;

  explicit graph_tape(const node_list& from) : order(in_order(from)), steps(order.size()) {
    node_map<step_index> places;
    for (step_index i = 0; i < size(); ++i) {
      const node_ref node = order[i];
      places[node] = i;
      steps[i].node = node;
      steps[i].salt = vertex_at(node).effects ? 1 : 0;
      for (std::size_t slot = 0; slot < node->arity; ++slot) {
        ++steps[steps[i].operands[slot] = places[node->operands[slot]]].uses;
      }
    }
    for (const node_ref root : from) {
      ++steps[roots.emplace_back(places[root])].uses;
    }
  }

  [[nodiscard]] step_index size() const { return static_cast<step_index>(order.size()); }
};

} // namespace sinter::detail::runtime
