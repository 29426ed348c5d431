// Going through a runtime graph, in linear time and without recursion.
// runtime/graph/traverse_definitions.hpp defines what is only declared here.
#pragma once

#include <sinter/runtime/graph/arena.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

/// Each node under the roots once, after its operands.
node_list in_order(std::span<const node_ref> roots);

/// The sum of `measure` over the ops under the roots. A routine counts once.
double total(std::span<const node_ref> roots, const auto& measure) {
  double sum = 0;
  for (const node_ref node : in_order(roots)) {
    if (node->arity != 0 && routine_of(node) == nullptr && !is_a<arguments_op>(*node)) {
      sum += measure(*node);
    }
  }
  return sum;
}

std::size_t count_ops(std::span<const node_ref> roots);

/// What each node has become.
using images = node_map<node_ref>;

/// The image of a root. A node that has none yet gets `image(node, its operands' images)`.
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

/// The same within one arena, where a node's image takes on its origin and its name.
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

/// Nodes of another arena, made in this one, with `arguments` for that one's inputs. With `seal`,
/// no rule can see them.
node_list transplant(arena& nodes, const arena& from, node_list roots,
                     std::span<const node_ref> arguments, bool makes_strict = false);

/// An output of a routine, as a formula of another arena on the operands.
node_ref inlined(arena& nodes, node_ref output, const arena& from, node_ref body);

} // namespace sinter::detail::runtime
