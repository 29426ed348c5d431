// The nodes that serve only the rare branch of some choices, which the interpreter skips while no
// element of a block takes it.
#pragma once

#include <sinter/core/isa.hpp>
#include <sinter/runtime/graph/traverse.hpp>

#include <cstddef>
#include <optional>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

class rare_branches {
public:
  /// The search ends at the inputs, which may be any nodes.
  rare_branches(const node_list& inputs, const node_list& roots) {
    node_map<bool> is_listed;
    for (const node_ref input : inputs) {
      is_listed[input] = true;
    }
    node_list order;
    for (const node_ref root : roots) {
      conditions_[root] = nullptr;
      depth_first(
          root, [&](node_ref node) { return is_listed[node]; },
          [&](node_ref node) {
            is_listed[node] = true;
            order.push_back(node);
          });
    }
    for (std::size_t i = order.size(); i-- > 0;) {
      pass_on(order[i]);
    }
  }

  /// The condition without which a node is not needed, or null.
  [[nodiscard]] node_ref condition_of(node_ref node) const {
    // A routine may have effects.
    return node->arity == 0 || is_hidden(node) || routine_of(node) != nullptr
               ? nullptr
               : conditions_.at(node).value_or(nullptr);
  }

private:
  void pass_on(node_ref node) {
    const node_ref own = condition_of(node);
    for (std::size_t slot = 0; slot < node->arity; ++slot) {
      const bool begins = own == nullptr && slot == 1 && class_of(*node) == op_class::rare_choice;
      const node_ref wanted = begins ? node->operands[0] : own;
      std::optional<node_ref>& known = conditions_[node->operands[slot]];
      known = known.value_or(wanted) == wanted ? wanted : nullptr;
    }
  }

  node_map<std::optional<node_ref>> conditions_;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
