// The edits of rewrite/loops/ on a runtime graph: the links that a derivative needs to pass through
// loops.
#pragma once

#include <sinter/rewrite/loops/linking.hpp>
#include <sinter/rewrite/loops/unlinking.hpp>
#include <sinter/runtime/graph/edits.hpp>
#include <sinter/runtime/graph/reverse_sweep.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>

namespace sinter::detail::runtime {

/// The arena must not be compacted while this object lives.
class loop_slopes {
public:
  explicit loop_slopes(arena& nodes) : nodes_(nodes) {}

  node_ref with_links(node_ref root, node_ref x, sweep_kind kind) {
    if (!enters_a_loop(root, x)) {
      return root;
    }
    return edited(root, [&](const tape<>& graph, step_index size) {
      return loop_linker(graph.steps.data(), size, graph.find(*x), kind).edit;
    });
  }

  node_ref without_links(node_ref root) {
    return edited(root, [](const tape<>& graph, step_index size) {
      return loop_unlinker(graph.steps.data(), size).edit;
    });
  }

private:
  /// The derivative of a loop needs that of each loop before it, and those calls recurse.
  static constexpr std::size_t longest_chain = 256;

  /// One search serves all the variables of a root, so that those outside its loops cost nothing.
  bool enters_a_loop(node_ref root, node_ref x) {
    if (root->loops.highest != 0 && std::exchange(searched_, root) != root) {
      in_loops_ = {};
      const node_list all = in_order({&root, 1});
      for (std::size_t i = all.size(); i-- > 0;) {
        for (const node_ref operand : operands_of(all[i])) {
          in_loops_[operand] |= in_loops_[all[i]] || all[i]->op->loop >= loop_part::loop;
        }
      }
    }
    return root->loops.highest != 0 && in_loops_[x];
  }

  /// Applies the edit that `editor` makes, until that is empty.
  node_ref edited(node_ref root, const auto& editor) {
    while (root->loops.highest != 0) {
      const tape<> graph(std::span(&root, 1));
      const graph_edit edit = editor(graph, static_cast<step_index>(graph.steps.size()));
      if (edit.is_refused) {
        nodes_.refuse("a derivative passes through complex states only if their step is "
                      "holomorphic; keep the real and the imaginary part as two states");
      }
      if (edit.steps.size() == 0) {
        break;
      }
      root = carried_out<edit_ops>(
          nodes_, edit, graph, [&](const edit_step& own, const operand_refs& operands) {
            return derivative(operands[0], operands[1], own.is == edit_step::kind::gradient);
          });
    }
    return root;
  }

  node_ref derivative(node_ref e, node_ref x, bool sums) {
    if (const auto found = known_.find({e, x, sums}); found != known_.end()) {
      return found->second;
    }
    if (++depth_ > longest_chain) {
      depth_ = 0;
      nodes_.refuse("a derivative passes through at most " + std::to_string(longest_chain) +
                    " loops that follow each other; make them the steps of one loop");
    }
    const node_ref linked = with_links(e, x, sums ? sweep_kind::sums : sweep_kind::elementwise);
    const dtype given[] = {e->type, x->type};
    if (const std::pair wanted(linked, sums); std::exchange(swept_, wanted) != wanted || !sweep_) {
      sweep_.emplace(nodes_, linked, sums, sums);
    }
    const node_ref slope = sweep_->derivative(x, diff_op::differentiable(given).result, true);
    --depth_;
    return known_[{e, x, sums}] = without_links(slope);
  }

  arena& nodes_;
  std::map<std::tuple<node_ref, node_ref, bool>, node_ref> known_;
  std::size_t depth_ = 0;
  /// The derivatives of one next value in all the states share a sweep.
  std::optional<reverse_sweep> sweep_;
  std::pair<node_ref, bool> swept_{};
  node_ref searched_ = nullptr;
  node_map<bool> in_loops_;
};

} // namespace sinter::detail::runtime
