// The view of a graph that text and drawings show. A call is one node that takes its
// arguments directly. If it has several outputs, each is a further node that takes the call.
#pragma once

#include <sinter/runtime/graph/traverse.hpp>

#include <span>

namespace sinter::detail::runtime::io {

inline bool has_several_outputs(node_ref node) { return result_count(node) > 1; }

inline bool is_one_of_several(node_ref node) { return has_several_outputs(node) && !is_call(node); }

inline node_list shown_operands(node_ref node) {
  if (is_one_of_several(node)) {
    return {node->operands[0]};
  }
  return is_call(node) ? arguments_of(node) : direct_operands(node);
}

/// The nodes to show, each after its operands. Constants are omitted, as they are shown at each
/// use.
inline node_list shown_nodes(std::span<const node_ref> roots) {
  node_list order = in_order(roots);
  std::erase_if(order, [](node_ref node) {
    return node->kind == role::constant || (is_hidden(node) && !has_several_outputs(node));
  });
  return order;
}

} // namespace sinter::detail::runtime::io
