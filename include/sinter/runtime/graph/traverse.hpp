// Traversals of a runtime graph, in linear time and without recursion.
// runtime/graph/traverse_definitions.hpp defines what is only declared here.
#pragma once

#include <sinter/runtime/graph/arena.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

/// Lists each node under the roots once, after its operands.
node_list in_order(std::span<const node_ref> roots);

/// The sum of `measure` over the ops under the roots. A call counts once.
double total(std::span<const node_ref> roots, const auto& measure) {
  double sum = 0;
  for (const node_ref node : in_order(roots)) {
    if (counts_as_op(*node)) {
      sum += measure(*node);
    }
  }
  return sum;
}

std::size_t count_ops(std::span<const node_ref> roots);

/// Maps each node to the node that replaces it.
using images = node_map<node_ref>;

/// Maps a graph bottom-up, and returns the image of the root. A node that is not yet in `known`
/// gets `image(node, its operands' images)`.
node_ref map_graph(node_ref root, images& known, const auto& image) {
  depth_first(
      root, [&](node_ref node) { return known[node] != nullptr; },
      [&](node_ref node) {
        operand_refs operands{};
        std::ranges::transform(operands_of(node), operands.begin(),
                               [&](node_ref operand) { return known[operand]; });
        const node_ref result = image(node, operands);
        known[node] = result;
      });
  return known[root];
}

/// `map_graph` within one arena, where a node's image inherits its origin and its name.
node_ref edit_graph(arena& nodes, node_ref root, images& known, const auto& image) {
  return map_graph(root, known, [&](node_ref node, const operand_refs& operands) {
    nodes.sources.current = vertex_at(node).from;
    return nodes.heir(node, image(node, operands));
  });
}

node_list edit_graph(arena& nodes, node_list roots, images& known, const auto& image) {
  for (node_ref& root : roots) {
    root = edit_graph(nodes, root, known, image);
  }
  return roots;
}

/// Copies nodes from another arena, with `arguments` in place of that arena's inputs. With
/// `makes_strict`, the copies use strict ops, which no rule matches.
node_list transplant(arena& nodes, const arena& from, node_list roots,
                     std::span<const node_ref> arguments, bool makes_strict = false);

/// Inlines an output of a routine: copies `body` from its arena, with the call's arguments as
/// inputs.
node_ref inlined(arena& nodes, node_ref output, const arena& from, node_ref body);

} // namespace sinter::detail::runtime
