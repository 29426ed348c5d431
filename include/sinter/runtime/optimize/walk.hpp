// The strategies `upwards` and `downwards`, on a runtime graph.
#pragma once

#include <sinter/runtime/graph/substitute.hpp>
#include <sinter/runtime/optimize/attempt.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

/// Tries the rules once on each node.
class single_walk : public rule_driver {
public:
  using rule_driver::rule_driver;

  node_list upwards(node_list roots) {
    find_reach(roots);
    roots = edit_graph(nodes_, std::move(roots), done_,
                       [&](node_ref node, const operand_refs& operands) {
                         use_ = reach_of(node);
                         return rewritten(nodes_.remake(node, operands));
                       });
    return substituted(nodes_, std::move(roots), pending_);
  }

protected:
  node_ref rewritten(node_ref node) {
    matched_.clear();
    by_function_ = false;
    const node_ref result =
        first_hit(walk_.table, node, [&](const rule_entry& rule, const proposal& found) {
          return rule.members == nullptr ? apply(rule, node, found) : repeat(*rule.members, node);
        });
    return result == nullptr ? node : result;
  }

  images done_;
  /// About the last call of `rewritten`: what the variables matched, and whether a function rule
  /// fired.
  node_list matched_;
  bool by_function_ = false;

private:
  node_ref body_of(node_ref output) override { return routine_of(output)->body[output->payload]; }

  node_ref apply(const rule_entry& rule, node_ref node, const proposal& found) {
    append(matched_, found.variables());
    append(matched_, found.parts);
    by_function_ = by_function_ || rule.is == rule_form::kind::function;
    return fire(rule, node, found, [&] { return instance_of(found); });
  }

  /// Null if no rule of the group fires at all.
  node_ref repeat(const rule_table& group, node_ref node) {
    std::vector<const rule_entry*> chain;
    const auto step = [&](const rule_entry& rule, const proposal& found) {
      const node_ref made = apply(rule, node, found);
      if (made != nullptr) {
        chain.push_back(&rule);
      }
      return made;
    };
    // A function that has replaced only other nodes would be asked for the same again.
    for (node_ref last = nullptr; last != node || chain.back()->is != rule_form::kind::function;) {
      const node_ref next = first_hit(group, node, step);
      if (next == nullptr) {
        break;
      }
      if (chain.size() > max_rewrite_depth) {
        throw_endless(chain, node);
      }
      last = std::exchange(node, next);
    }
    return chain.empty() ? nullptr : node;
  }
};

/// Decides from the roots down, and then builds from the leaves up.
class downward_walk final : public single_walk {
public:
  using single_walk::single_walk;

  node_list downwards(node_list roots) {
    find_reach(roots);
    const node_list order = in_order(roots);
    for (std::uint32_t i = 0; i < order.size(); ++i) {
      states_[order[i]].rank = i + 1;
      std::ranges::for_each(operands_of(order[i]), [&](node_ref operand) { ++uses_[operand]; });
    }
    for (const node_ref root : roots) {
      ++uses_[root];
      states_[root].is_reached = true;
    }
    for (std::size_t i = order.size(); i-- > 0;) {
      if (states_[order[i]].is_reached) {
        decide(order[i]);
      }
    }
    for (; !decisions_.empty(); decisions_.pop_back()) {
      build(decisions_.back());
    }

    const auto image = [&](node_ref node) {
      return map_graph(node, done_, [&](node_ref old, const operand_refs& operands) {
        return nodes_.remake(old, operands);
      });
    };
    for (node_pair& change : pending_) {
      change = {image(change.first), image(change.second)};
    }
    std::ranges::transform(roots, roots.begin(), image);
    return substituted(nodes_, std::move(roots), pending_);
  }

private:
  struct state {
    /// Its position on the tape, plus one.
    std::uint32_t rank = 0;
    /// Its position in `made_`, plus one. That is valid only within the current decision.
    std::uint32_t place = 0;
    bool is_reached = false;
  };

  /// The replacement chosen for a node. It is built on nodes of the original graph, and its other
  /// nodes are in `made_`, from `first` on.
  struct decision {
    node_ref node;
    node_ref replacement;
    std::uint32_t first;
  };

  /// Whether the walk continues at this part of a node's replacement. A function rule does not say
  /// what it matched, so after one, any lower node of the original graph counts.
  bool goes_on_at(node_ref part, node_ref node) {
    const std::uint32_t rank = states_[part].rank;
    return rank != 0 && rank < states_[node].rank &&
           (std::ranges::count(operands_of(node), part) + std::ranges::count(matched_, part) != 0 ||
            (by_function_ && part->height < node->height));
  }

  void decide(node_ref node) {
    nodes_.sources.current = vertex_at(node).from;
    use_ = reach_of(node);
    const decision taken{node, rewritten(node), static_cast<std::uint32_t>(made_.size())};
    const auto is_done = [&](node_ref part) {
      const bool is_old = goes_on_at(part, node);
      states_[part].is_reached = states_[part].is_reached || is_old;
      return is_old || states_[part].place > taken.first;
    };
    depth_first(taken.replacement, is_done, [&](node_ref part) {
      made_.push_back(part);
      states_[part].place = static_cast<std::uint32_t>(made_.size());
    });
    decisions_.push_back(taken);
  }

  /// Rebuilds a replacement on the rewritten forms of the original nodes under it.
  void build(const decision& taken) {
    nodes_.sources.current = vertex_at(taken.node).from;
    const auto image = [&](node_ref part) {
      const std::uint32_t place = states_[part].place;
      return place > taken.first && place <= made_.size() ? made_[place - 1] : done_[part];
    };
    for (std::uint32_t i = taken.first; i < made_.size(); ++i) {
      operand_refs operands{};
      std::ranges::transform(operands_of(made_[i]), operands.begin(), image);
      states_[made_[i]].place = i + 1;
      made_[i] = nodes_.remake(made_[i], operands);
    }
    done_[taken.node] = nodes_.heir(taken.node, image(taken.replacement));
    made_.resize(taken.first);
  }

  node_map<state> states_;
  std::vector<decision> decisions_;
  node_list made_;
};

} // namespace sinter::detail::runtime
