// The definitions for runtime/graph/traverse.hpp.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/graph/traverse.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace sinter::detail::runtime {

SINTER_RUNTIME node_list in_order(std::span<const node_ref> roots) {
  node_list order;
  node_map<bool> seen;
  for (const node_ref root : roots) {
    depth_first(
        root, [&](node_ref node) { return seen[node]; },
        [&](node_ref node) {
          seen[node] = true;
          order.push_back(node);
        });
  }
  return order;
}

SINTER_RUNTIME std::size_t count_ops(std::span<const node_ref> roots) {
  return static_cast<std::size_t>(total(roots, [](const term& /*node*/) { return 1.0; }));
}

SINTER_RUNTIME node_list transplant(arena& nodes, const arena& from, node_list roots,
                                    std::span<const node_ref> arguments, bool makes_strict) {
  images known;
  const auto image = [&](node_ref node, const operand_refs& operands) {
    if (node->arity == 0) {
      return node->kind == role::constant ? nodes.constant(node->type, node->payload)
                                          : arguments[node->payload];
    }
    if (is_call(node)) {
      node_list given = arguments_of(node);
      std::ranges::transform(given, given.begin(), [&](node_ref x) { return known[x]; });
      return has_list(*node)
                 ? nodes.call(makes_strict ? op_at(node).strict_twin() : op_at(node), given)
                 : nodes.call(from.called_by(node), given);
    }
    if (is_result(node)) {
      return nodes.output(operands[0], node->payload);
    }
    return is_hidden(node)
               ? operands[0]
               : nodes.make(makes_strict ? op_at(node).strict_twin() : op_at(node), operands);
  };
  for (node_ref& root : roots) {
    root = map_graph(root, known, image);
  }
  return roots;
}

SINTER_RUNTIME node_ref inlined(arena& nodes, node_ref output, const arena& from, node_ref body) {
  const node_list arguments = arguments_of(output->operands[0]);
  return nodes.convert(transplant(nodes, from, {body}, arguments)[0], output->type);
}

} // namespace sinter::detail::runtime
