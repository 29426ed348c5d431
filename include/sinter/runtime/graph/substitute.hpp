// Simultaneous substitution of nodes in a runtime graph.
#pragma once

#include <sinter/runtime/graph/differentiate.hpp>
#include <sinter/runtime/graph/traverse.hpp>

#include <span>
#include <utility>

namespace sinter::detail::runtime {

/// Replaces the first node of each pair by the second, under the roots. Nothing is replaced inside
/// a replacement.
inline node_list substituted(arena& nodes, node_list roots, std::span<const node_pair> changes) {
  if (changes.empty()) {
    return roots;
  }
  images known;
  for (const auto& [before, after] : changes) {
    known[before] = nodes.heir(before, after);
  }
  struct editor {
    arena& nodes;
    images& known;

    /// The variable of a derivative must stay an input, so the derivative is expanded before its
    /// variable is replaced.
    node_ref operator()(node_ref node, const operand_refs& operands) const {
      return is_derivative(*node) && operands[1] != node->operands[1]
                 ? edit_graph(nodes, spelled_out(nodes, node), known, *this)
                 : nodes.remake(node, operands);
    }
  };
  return edit_graph(nodes, std::move(roots), known, editor{nodes, known});
}

} // namespace sinter::detail::runtime
