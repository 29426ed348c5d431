// Makes the nodes that an edit describes; see rewrite/loops/graph_edit.hpp.
#pragma once

#include <sinter/rewrite/loops/graph_edit.hpp>
#include <sinter/runtime/graph/arena.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

namespace sinter::detail::runtime {

template <class... Ops>
const op_entry& op_among(mp_list<Ops...> /*ops*/, std::size_t position) {
  return std::array{entry_of<Ops>...}[position]();
}

/// Returns the new root. `otherwise(step, operands)` makes a derivative or a call.
template <class Ops>
node_ref carried_out(arena& nodes, const graph_edit& edit, const tape<>& graph,
                     const auto& otherwise) {
  const auto node_for = [&](const edit_step& own, const operand_refs& operands) -> node_ref {
    switch (own.is) {
    case edit_step::kind::old:
      return graph.steps[own.subject].node;
    case edit_step::kind::constant:
      return nodes.constant(own.type, own.subject);
    case edit_step::kind::remade:
      return nodes.remake(graph.steps[own.subject].node, operands);
    case edit_step::kind::applied:
      return nodes.make(op_among(Ops{}, own.subject), operands);
    case edit_step::kind::converted:
      return nodes.convert(operands[0], own.type);
    default:
      return otherwise(own, operands);
    }
  };
  node_list made;
  for (const edit_step& own : edit.steps) {
    operand_refs operands{};
    std::transform(own.operands, own.operands + own.arity, operands.begin(),
                   [&](edit_index earlier) { return made[earlier]; });
    made.push_back(node_for(own, operands));
  }
  return made.back();
}

} // namespace sinter::detail::runtime
