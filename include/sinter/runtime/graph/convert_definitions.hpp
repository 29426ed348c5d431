// The definitions for runtime/graph/convert.hpp: the steps of a conversion that depend on no type.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/graph/convert.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace sinter::detail::runtime {

SINTER_RUNTIME std::shared_ptr<routine> composite_for(std::span<const node_ref> operands) {
  auto composite = std::make_shared<routine>("call");
  composite->body_nodes = std::make_shared<arena>();
  for (const node_ref operand : operands) {
    composite->operands.push_back({operand->type, operand->varying});
    composite->body_nodes->input("", operand->type, operand->varying);
  }
  return composite;
}

SINTER_RUNTIME void add_result(routine& composite, node_ref root) {
  composite.body.push_back(composite.body_nodes->pinned(root));
  composite.results.push_back(root->type);
}

SINTER_RUNTIME converter::converter(arena& nodes, const std::uint64_t* literals)
    : nodes_(nodes), literal_(literals) {}

SINTER_RUNTIME converter::~converter() = default;

SINTER_RUNTIME node_ref& converter::known_as(digest id) { return known_[{id.high, id.low}]; }

SINTER_RUNTIME node_ref converter::operation(const op_entry& op, const operand_refs& operands) {
  return nodes_.make(op, operands);
}

SINTER_RUNTIME node_ref converter::call(const std::shared_ptr<routine>& composite,
                                        const node_list& operands) {
  return nodes_.output(nodes_.call(composite, operands), 0);
}

SINTER_RUNTIME node_ref converter::terminal(const term& leaf) {
  if (leaf.kind == role::symbol) {
    return symbol(leaf);
  }
  return leaf.kind == role::argument
             ? nodes_.inputs().at(leaf.payload)
             : nodes_.constant(leaf.type, leaf.holes == 0 ? leaf.payload : *literal_++);
}

SINTER_RUNTIME node_ref converter::symbol(const term& leaf) {
  const node_ref known = nodes_.find(leaf.name);
  if (known != nullptr && known->type != leaf.type) {
    nodes_.refuse(std::string(leaf.name) + " is " + std::string(name_of(known->type)) +
                  " in the graph, and " + std::string(name_of(leaf.type)) + " as a symbol");
  }
  return known != nullptr ? known : nodes_.input(leaf.name, leaf.type, true);
}

} // namespace sinter::detail::runtime
