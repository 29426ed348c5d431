// Trying rules on one node of a runtime graph.
#pragma once

#include <sinter/rewrite/divider.hpp>
#include <sinter/runtime/graph/differentiate.hpp>
#include <sinter/runtime/optimize/graph_tape.hpp>
#include <sinter/runtime/optimize/pattern_match.hpp>
#include <sinter/runtime/optimize/supervisor.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

/// Thrown out of a walk whose rules keep rewriting their own result.
struct endless_rules {
  std::vector<std::string> names;
  node_ref at;
};

/// What a rule replaces a node by: a pattern that is yet to be built, or else a node.
struct proposal {
  bool may_descend = true;
  const form* pattern = nullptr;
  bound_refs bound{};
  node_ref node = nullptr;
  /// From a function: replacements for other nodes.
  std::vector<node_pair> others{};
  /// From a rewrite template: the existing nodes that the replacement is built on.
  node_list parts{};
  /// For the lowering of a result, its call's operands, which may be too many for `bound`.
  node_list arguments{};

  /// What the pattern's variables stand for.
  [[nodiscard]] std::span<const node_ref> variables() const {
    return arguments.empty() ? std::span<const node_ref>(bound) : arguments;
  }
};

/// What the walks have in common.
class rule_driver {
public:
  rule_driver(const pass_entry& walk, shared_arena nodes, supervisor& watcher)
      : walk_(walk), shared_(std::move(nodes)), nodes_(*shared_), watcher_(watcher) {}
  rule_driver(const rule_driver&) = delete;
  rule_driver& operator=(const rule_driver&) = delete;
  virtual ~rule_driver() = default;

protected:
  /// Finds what each node of a graph reaches, if a rule will ask.
  void find_reach(const node_list& roots) {
    if (!any_asks(walk_.table)) {
      return;
    }
    const graph_tape flat(roots);
    std::vector<reach> found(flat.steps.size());
    survey_uses(flat.steps.data(), flat.size(), flat.roots, found.data());
    for (step_index i = 0; i < flat.size(); ++i) {
      reaches_[flat.order[i]] = found[i];
    }
  }

  [[nodiscard]] reach reach_of(node_ref node) const {
    return reaches_.at(node).value_or(reaches::anything);
  }

  /// Calls `carry_out(rule, proposal)` for each rule that matches, until one call returns a node.
  /// Returns that node, or null.
  node_ref first_hit(const rule_table& table, node_ref node, const auto& carry_out,
                     bool may_descend = true) {
    if (is_hidden(node) || !admits(walk_.ops, node)) {
      return nullptr;
    }
    node_ref result = nullptr;
    (void)table.any_for(*node, [&](const rule_entry& rule) {
      proposal found{.may_descend = may_descend};
      if (admits(rule.ops, node) && (may_descend || !rule.is_descending) &&
          (rule.members != nullptr ||
           (attempt(rule, node, found) && is_approved(rule, node, found)))) {
        result = carry_out(rule, found);
      }
      return result != nullptr;
    });
    return result;
  }

  /// Applies a rule, and returns the result of `build()` in the dtype of the node that it replaces.
  /// Returns null if a pattern turns out to be ill-typed.
  node_ref fire(const rule_entry& rule, node_ref node, const proposal& found, const auto& build) {
    node_ref result = nullptr;
    const auto make = [&] {
      result = with_effects(nodes_.convert(build(), node->type), node, rule, found);
    };
    if (rule.is != rule_form::kind::pattern) {
      make();
    } else if (!watcher_.guarded(nodes_, rule.name, node, make, false)) {
      return nullptr;
    }
    watcher_.count_fired(rule.name);
    append(pending_, found.others);
    last_pending_ = found.others.empty() ? last_pending_ : &rule;
    return result;
  }

  node_ref instance_of(const proposal& found) {
    return found.pattern == nullptr ? found.node
                                    : nodes_.substitute(*found.pattern, found.variables().data());
  }

  /// Only the deeper half of a chain of rules is blamed; the rest may have led into it.
  [[noreturn]] static void throw_endless(const std::vector<const rule_entry*>& chain, node_ref at) {
    std::vector<std::string> names;
    for (std::size_t i = chain.size() / 2; i < chain.size(); ++i) {
      if (std::ranges::find(names, chain[i]->name) == names.end()) {
        names.push_back(chain[i]->name);
      }
    }
    throw endless_rules{names, at};
  }

  /// The body to inline for one output of a nested function. It is a node of that function's graph.
  virtual node_ref body_of(node_ref output) = 0;

  const pass_entry& walk_;
  shared_arena shared_;
  arena& nodes_;
  supervisor& watcher_;
  differentiator slopes_{nodes_};
  /// Only a top-down walk counts uses.
  use_counts uses_;
  /// What the node that is being rewritten reaches.
  reach use_ = reaches::anything;
  /// Replacements that are made when the walk is over.
  std::vector<node_pair> pending_;
  const rule_entry* last_pending_ = nullptr;

private:
  static bool any_asks(const rule_table& table) {
    return std::ranges::any_of(table.rules(), [](const rule_entry& rule) {
      return rule.members != nullptr ? any_asks(*rule.members) : rule.asks_reach;
    });
  }

  static bool admits(const op_filter& ops, node_ref node) {
    return ops.names.empty() ? !ops.inside : ops.admits(op_name(node));
  }

  bool attempt(const rule_entry& rule, node_ref node, proposal& found) {
    return watcher_.timed(rule.name, [&] { return propose(rule, node, found); });
  }

  /// A replacement waits for any effects that it might otherwise drop.
  node_ref with_effects(node_ref replacement, node_ref node, const rule_entry& rule,
                        const proposal& found) {
    if (!vertex_at(node).effects ||
        (found.pattern == nullptr && rule.is != rule_form::kind::inline_call)) {
      return replacement;
    }
    for (const node_ref operand : found.pattern == nullptr
                                      ? direct_operands(node)
                                      : left_out(*found.pattern, found.variables())) {
      replacement =
          vertex_at(operand).effects ? nodes_.make<after_op>(replacement, operand) : replacement;
    }
    return replacement;
  }

  /// A guard may be a user's code. If it throws, the rule fails at the node `at`.
  bool is_match(const rule_entry& rule, node_ref subject, node_ref at, bound_refs& bound,
                const use_counts* uses) {
    bool matched = false;
    watcher_.guarded(nodes_, rule.name, at,
                     [&] { matched = match_rule(rule, subject, bound, uses, use_); });
    return matched;
  }

  bool propose(const rule_entry& rule, node_ref node, proposal& found) {
    using kind = rule_form::kind;
    switch (rule.is) {
    case kind::pattern:
      found.pattern = rule.replacement;
      return is_match(rule, node, node, found.bound, &uses_);
    case kind::lower:
      found.pattern = op_at(node).lower;
      if (has_list(*node)) {
        found.arguments = direct_operands(node);
      } else {
        std::ranges::copy(operands_of(node), found.bound.begin());
      }
      return true;
    case kind::differentiate:
      found.node = slopes_.spelled_out(node);
      return true;
    case kind::inline_call:
      found.node = inlined(nodes_, node, *routine_of(node)->body_nodes, body_of(node));
      return true;
    case kind::computed:
      return rule.holds(nullptr, use_) && compute(rule, node, found);
    case kind::termwise:
      found.node = is_sum_of_exponentials(*node->operands[0]) ? marked_terms(rule, node) : nullptr;
      return found.node != nullptr;
    case kind::stated:
      return find_stated(node, found);
    case kind::function:
      return call(rule, node, found);
    default:
      found.node = fold(node, rule.is == kind::fold_exact);
      return found.node != nullptr;
    }
  }

  static bool find_stated(node_ref node, proposal& found) {
    const std::size_t which = op_at(node).position - library_position<stated_op<0>>;
    if (!has_stated_form(*node, which)) {
      return false;
    }
    const node_ref function = node->operands[0];
    const std::size_t slot = which % secant_form;
    found.pattern = op_at(function).stated[which];
    found.bound = {node->operands[2], function->operands[slot], node->operands[1],
                   function->operands[function->arity - 1 - slot]};
    return true;
  }

  node_ref fetch(node_ref node, const ingredient& leaf) {
    return leaf.is == ingredient::kind::part ? &at_path(*node, static_cast<path>(leaf.payload))
                                             : nodes_.constant(node->type, leaf.payload);
  }

  /// Whether a rule for pairs would match this pair. A temporary term stands for the pair, so that
  /// no node is added to the graph.
  bool is_wanted(const rule_entry& by, node_ref node, const pairing& pair, bool may_descend) {
    const term probe{.kind = role::operation,
                     .type = node->type,
                     .arity = 2,
                     .op = &by.template_ops[pair.op](),
                     .operands = {fetch(node, pair.left), fetch(node, pair.right)}};
    return walk_.table.any_for(probe, [&](const rule_entry& rule) {
      bound_refs bound{};
      return rule.is_paired && (may_descend || !rule.is_descending) &&
             is_match(rule, &probe, node, bound, nullptr);
    });
  }

  bool compute(const rule_entry& rule, node_ref node, proposal& found) {
    const auto test = [&](const pairing& pair) {
      return is_wanted(rule, node, pair, found.may_descend);
    };
    const rewrite_template steps = rule.template_for(*node, std::cref(test));
    node_list made;
    for (const ingredient& step : std::span(steps.steps, steps.size)) {
      if (step.is == ingredient::kind::operation) {
        operand_refs operands{};
        std::ranges::transform(step.operands, operands.begin(),
                               [&](std::size_t earlier) { return made[earlier]; });
        made.push_back(nodes_.make(rule.template_ops[step.op](), operands));
      } else {
        made.push_back(fetch(node, step));
        found.parts.push_back(made.back());
      }
    }
    found.node = made.empty() ? nullptr : made.back();
    return found.node != nullptr;
  }

  /// Distributes a marker op over the terms of the sum that is its first operand.
  node_ref marked_terms(const rule_entry& rule, node_ref node) {
    const auto marked = [&](node_ref part) {
      return nodes_.remake(node, {part, node->operands[1], node->operands[2]});
    };
    const auto expand = [&](node_ref part) {
      node_ref made = marked(part);
      if (is_sum_of_exponentials(*part)) {
        made = nodes_.make(
            rule.template_ops[class_of(*part) == op_class::sum ? 0 : 1](),
            {expansions_[marked(part->operands[0])], expansions_[marked(part->operands[1])]});
      }
      expansions_[marked(part)] = made;
    };
    depth_first(
        node->operands[0], [&](node_ref part) { return expansions_[marked(part)] != nullptr; },
        expand, [](node_ref part) -> std::size_t { return is_sum_of_exponentials(*part) ? 2 : 0; });
    return expansions_[node];
  }

  node_ref fold(node_ref node, bool only_exact) {
    const folded result = op_at(node).fold(*node, only_exact || node->op->is_strict);
    return result.done ? nodes_.constant(node->type, result.bits) : nullptr;
  }

  bool call(const rule_entry& rule, node_ref node, proposal& found) {
    const held_place place(nodes_.sources);
    std::vector<node_pair> changes;
    const auto ask = [&] {
      for (const auto& [before, after] : rule.function(access::wrap(shared_, node))) {
        changes.emplace_back(access::node_in(nodes_, before), access::node_in(nodes_, after));
      }
    };
    if (!watcher_.guarded(nodes_, rule.name, node, ask) ||
        !watcher_.keeps_types(nodes_, rule.name, changes)) {
      return false;
    }
    found.node = node;
    for (const node_pair& change : changes) {
      if (change.first == node) {
        found.node = change.second;
      } else if (change.first != change.second) {
        found.others.push_back(change);
      }
    }
    return found.node != node || !found.others.empty();
  }

  bool is_approved(const rule_entry& rule, node_ref node, const proposal& found) {
    if (!watcher_.is_watching()) {
      return true;
    }
    std::vector<node_pair> changes;
    const auto add = [&] {
      if (const node_ref after = nodes_.convert(instance_of(found), node->type); after != node) {
        changes.emplace_back(node, after);
      }
      append(changes, found.others);
    };
    return watcher_.guarded(nodes_, rule.name, node, add) &&
           watcher_.approves(shared_, rule.name, changes);
  }

  node_map<std::optional<reach>> reaches_;
  /// The result of `marked_terms` for each marker node.
  images expansions_;
};

} // namespace sinter::detail::runtime
