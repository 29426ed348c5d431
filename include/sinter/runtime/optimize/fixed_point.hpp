// The strategy `to_fixed_point`, on a runtime graph.
// Only patterns and chains of rewrites recurse, and both are bounded.
#pragma once

#include <sinter/runtime/optimize/attempt.hpp>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

class fixed_point_walk final : public rule_driver {
public:
  using rule_driver::rule_driver;

  node_list run(node_list roots) {
    find_reach(roots);
    for (node_ref& root : roots) {
      root = visit(root);
    }
    return roots;
  }

  [[nodiscard]] const std::vector<node_pair>& pending() const { return pending_; }
  [[nodiscard]] const std::string& last_pending_rule() const { return last_pending_->name; }

private:
  /// How the walk has changed one node of the original graph.
  struct change {
    drift by = drift::none;
    /// Whether a rule moved this node itself, and not only its operands.
    bool is_own = false;
    /// The rewritten node before a `recover` was put around it; null if none was.
    node_ref unguarded = nullptr;
  };

  node_ref visit(node_ref root) {
    return edit_graph(nodes_, root, visited_, [&](node_ref node, operand_refs operands) {
      if (recovers_ && is_derivative(*node)) {
        use_ = reaches::anything;
        operands[0] = for_slopes(node->operands[0]);
      }
      use_ = chain_.empty() ? reach_of(node) : reaches::anything;
      const drift outer = std::exchange(moved_, drift::none);
      const node_ref own =
          settle(0, is_inlined_as_written(node) ? node : nodes_.remake(node, operands));
      const bool has_moved = moved_ != drift::none;
      const node_ref image = recovers_ ? recovered(node, operands, own) : own;
      changes_[node] = {std::exchange(moved_, outer), has_moved, image != own ? own : nullptr};
      return image;
    });
  }

  /// The final rewritten form of a node. `image` is its op on the rewritten operands, and gets a
  /// `recover` around it if their drift could make the op fail.
  node_ref recovered(node_ref node, const operand_refs& operands, node_ref image) {
    drifted given[max_arity]{};
    for (std::size_t slot = 0; slot < node->arity; ++slot) {
      given[slot] = {operands[slot], changes_[node->operands[slot]].by};
    }
    if (moved_ != drift::redefined && needs_recovery(*node, given)) {
      use_ = reaches::anything;
      operand_refs written{};
      std::ranges::transform(operands_of(node), written.begin(),
                             [&](node_ref operand) { return as_it_stood(operand); });
      image = settle(
          0, nodes_.make<recover_op>(image, nodes_.make(op_at(node).strict_twin(), written)));
    }
    moved_ = worse(moved_, drift_through(*node, given));
    return image;
  }

  /// Rebuilds the nodes that have drifted, from the leaves up, by `remake(node, operands)`. It
  /// descends only into those that `opened` accepts. All others keep their rewritten forms.
  node_ref remade(node_ref root, images& known, const auto& opened, const auto& remake) {
    const auto is_open = [&](node_ref node) {
      return has_drifted(changes_[node].by) && can_be_repeated(*node) && opened(node);
    };
    depth_first(
        root, [&](node_ref node) { return known[node] != nullptr; },
        [&](node_ref node) {
          operand_refs operands{};
          std::ranges::transform(operands_of(node), operands.begin(),
                                 [&](node_ref operand) { return known[operand]; });
          known[node] = is_open(node) ? remake(node, operands) : visited_[node];
        },
        [&](node_ref node) -> std::size_t { return is_open(node) ? node->arity : 0; });
    return known[root];
  }

  /// The node as it was written, made of strict ops. It shares every part that has not drifted.
  node_ref as_it_stood(node_ref root) {
    return remade(
        root, as_it_stood_, [](node_ref /*node*/) { return true; },
        [&](node_ref node, const operand_refs& operands) {
          return nodes_.make(op_at(node).strict_twin(), operands);
        });
  }

  /// The form of a node to differentiate: the rewritten one, except that some sums keep the
  /// derivative of their written form.
  node_ref for_slopes(node_ref root) {
    return remade(
        root, for_slopes_,
        [&](node_ref node) { return !changes_[node].is_own || keeps_written_slope(*node); },
        [&](node_ref node, operand_refs operands) {
          const change own = changes_[node];
          if (!own.is_own && own.unguarded == nullptr) {
            const drift outer = moved_;
            const node_ref made = settle(0, nodes_.remake(node, operands));
            moved_ = outer;
            return made;
          }
          if (!own.is_own && visited_[node] == as_it_stood(node)) {
            return visited_[node];
          }
          for (std::size_t slot = 0; slot < node->arity && !own.is_own; ++slot) {
            if (has_drifted(changes_[node->operands[slot]].by)) {
              const node_ref bound[] = {operands[slot], as_it_stood(node->operands[slot]),
                                        own.unguarded};
              operands[slot] = nodes_.substitute(form_of<recovered_operand_form>, bound);
            }
          }
          return nodes_.make<with_slope_op>(visited_[node],
                                            nodes_.make(op_at(node).strict_twin(), operands));
        });
  }

  static drift drift_by(const rule_entry& rule, node_ref node) {
    if (rule.is == rule_form::kind::fold_any) {
      return drift_by_folding(*node);
    }
    return rule.is == rule_form::kind::function ? drift::redefined : rule.moves_by;
  }

  /// Whether a nested function is inlined before its body is rewritten, so that this walk tracks
  /// the drift in it. That is done if it has no derivatives or effects.
  [[nodiscard]] bool is_inlined_as_written(node_ref node) const {
    const routine* const called = routine_of(node);
    return recovers_ && called != nullptr && !called->run && !vertex_at(node).effects &&
           !called->body[node->payload]->unexpanded;
  }

  node_ref body_of(node_ref output) override {
    const routine& composite = *routine_of(output);
    const node_ref body = composite.body[output->payload];
    return is_inlined_as_written(output)
               ? body
               : fixed_point_walk(walk_, composite.body_nodes, watcher_).visit(body);
  }

  /// Rewrites a node whose operands are settled.
  node_ref settle(std::size_t depth, node_ref node) {
    const node_ref result = first_hit(
        walk_.table, node,
        [&](const rule_entry& rule, const proposal& found) {
          const std::size_t links = chain_.size();
          chain_.push_back(&rule);
          if (depth >= max_rewrite_depth) {
            throw_endless(chain_, node);
          }
          const node_ref made =
              fire(rule, node, found, [&] { return build(depth + 1, rule, node, found); });
          chain_.resize(links);
          moved_ = worse(moved_, made == nullptr ? drift::none : drift_by(rule, node));
          return made;
        },
        depth < max_descent);
    if (result == nullptr) {
      settled_[node] = node;
    }
    return result == nullptr ? node : result;
  }

  node_ref build(std::size_t depth, const rule_entry& rule, node_ref node, const proposal& found) {
    if (found.pattern != nullptr) {
      return build(depth, *found.pattern, found.variables());
    }
    if (rule.is == rule_form::kind::computed) {
      return build(depth, found.node, found.parts);
    }
    if (rule.is == rule_form::kind::function) {
      // A function builds on settled nodes, so only its new nodes need settling.
      return found.node == node ? node
                                : map_graph(found.node, settled_,
                                            [&](node_ref made, const operand_refs& operands) {
                                              return settle(depth, nodes_.remake(made, operands));
                                            });
    }
    if (rule.is != rule_form::kind::differentiate && rule.is != rule_form::kind::inline_call &&
        rule.is != rule_form::kind::termwise) {
      return found.node;
    }
    const provenance place = nodes_.sources.current;
    const reach use = use_;
    const node_ref result = visit(found.node);
    moved_ = worse(moved_, changes_[found.node].by);
    if (is_inlined_as_written(node) && has_drifted(changes_[found.node].by)) {
      as_it_stood_[node] = as_it_stood(found.node);
    }
    use_ = use;
    nodes_.sources.current = place;
    return result;
  }

  /// Instantiates a replacement, settling each node as it is made.
  node_ref build(std::size_t depth, const form& pattern, std::span<const node_ref> bound) {
    if (pattern.is != form::kind::operation) {
      return nodes_.substitute(pattern, bound.data());
    }
    const op_entry& op = pattern.op();
    operand_refs operands{};
    const reach use = std::exchange(use_, reaches::anything);
    for (std::size_t i = 0; i < op.arity; ++i) {
      operands[i] = build(depth + 1, *pattern.operands[i], bound);
    }
    use_ = use;
    return settle(depth, nodes_.make(op, operands));
  }

  /// The same for the result of a rewrite template, whose leaves are these parts.
  node_ref build(std::size_t depth, node_ref made, const node_list& parts) {
    if (std::ranges::find(parts, made) != parts.end()) {
      return made;
    }
    operand_refs operands{};
    const reach use = std::exchange(use_, reaches::anything);
    for (std::size_t i = 0; i < made->arity; ++i) {
      operands[i] = build(depth + 1, made->operands[i], parts);
    }
    use_ = use;
    return settle(depth, nodes_.remake(made, operands));
  }

  images visited_;
  images settled_;
  images as_it_stood_;
  images for_slopes_;
  node_map<change> changes_;
  /// How far the rules have moved the node that is being visited.
  drift moved_ = drift::none;
  bool recovers_ = std::ranges::any_of(walk_.table.rules(), &rule_entry::recovers);
  /// The rules whose replacements are being built.
  std::vector<const rule_entry*> chain_;
};

} // namespace sinter::detail::runtime
