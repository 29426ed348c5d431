// Expands `diff` and `grad` in a runtime graph.
#pragma once

#include <sinter/runtime/graph/loop_slopes.hpp>

#include <optional>
#include <tuple>

namespace sinter::detail::runtime {

/// Expands the derivatives in a graph, and inlines the routines that have a formula. The arena must
/// not be compacted while this object lives.
class differentiator {
public:
  explicit differentiator(arena& nodes) : nodes_(nodes) {}

  node_ref spelled_out(node_ref root) {
    return edit_graph(nodes_, root, known_, [&](node_ref old, const operand_refs& operands) {
      const node_ref node = nodes_.remake(old, operands);
      if (const routine* called = routine_of(node); called != nullptr && !called->body.empty()) {
        return body_of(node, *called);
      }
      if (kind_of(*node) == array_kind::slice && !is_collective(node)) {
        return spelled_out(transplant(nodes_, *bucket_of(node)->formula_nodes,
                                      {bucket_of(node)->formula}, {node->operands + 1, 1})[0]);
      }
      return is_derivative(*node) ? derivative(node) : node;
    });
  }

private:
  /// Inlines a routine's body. Graphs may share the body, so its derivatives are expanded in a
  /// copy.
  node_ref body_of(node_ref output, const routine& called) {
    arena copy;
    for (const routine::operand operand : called.operands) {
      copy.input("", operand.type, operand.is_array);
    }
    const node_ref body =
        transplant(copy, *called.body_nodes, {called.body[output->payload]}, copy.inputs())[0];
    return inlined(nodes_, output, copy, differentiator(copy).spelled_out(body));
  }

  node_ref derivative(node_ref node) {
    const node_ref e = node->operands[0];
    const bool sums = is_a<grad_op>(*node) || (e->shaped && !e->varying);
    if (sums) {
      nodes_.require_variable(entry_of<grad_op>(), e, node->operands[1]);
    }
    const auto slope_of = [&](node_ref of) {
      const node_ref root =
          loops_.with_links(of, node->operands[1], sweep_for(sums, *node->operands[1]));
      if (const std::tuple wanted(root, sums, is_a<grad_op>(*node)); !sweep_ || last_ != wanted) {
        sweep_.emplace(nodes_, root, sums, is_a<grad_op>(*node));
        last_ = wanted;
      }
      const node_ref slope = sweep_->derivative(node->operands[1], node->type);
      return root == of ? slope : loops_.without_links(slope);
    };
    if (!needs_two_sweeps(*e)) {
      return slope_of(e);
    }
    const auto part = [&](node_ref of) { return nodes_.make<real_op>(slope_of(of)); };
    return nodes_.make<complex_op>(part(nodes_.make<real_op>(e)), part(nodes_.make<imag_op>(e)));
  }

  arena& nodes_;
  images known_;
  loop_slopes loops_{nodes_};
  std::optional<reverse_sweep> sweep_;
  std::tuple<node_ref, bool, bool> last_{};
};

inline node_ref spelled_out(arena& nodes, node_ref root) {
  return differentiator(nodes).spelled_out(root);
}

} // namespace sinter::detail::runtime
