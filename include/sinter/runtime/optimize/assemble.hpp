// Putting plans together at run time. A plan never changes; a new one shares its parts.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/core/nearest_name.hpp>
#include <sinter/runtime/graph/traverse.hpp>
#include <sinter/runtime/optimize/pass_entry.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

SINTER_RUNTIME rule_entry::rule_entry(const rule_form& described) : rule_form(described) {
  for (const std::string_view text : labels) {
    if (name.empty()) {
      name = text;
    } else if (!text.empty()) {
      tags.emplace_back(text);
    }
  }
}

SINTER_RUNTIME rule_table::rule_table(rule_list rules) : rules_(std::move(rules)) {
  for (const rule_entry& rule : rules_) {
    append(op_names_, rule.members != nullptr ? rule.members->op_names() : rule.ops.names);
  }
  // A row for each of the library's ops, one for leaves, and one with every rule.
  for (std::size_t row = 0; row < library_size + 2; ++row) {
    const op_entry* const op = row < library_size ? library_entries()[row].data() : nullptr;
    for (std::size_t i = 0; i < rules_.size(); ++i) {
      if (row > library_size || rules_[i].suits(op)) {
        add_candidates(i);
      }
    }
    starts_.push_back(candidates_.size());
  }
}

SINTER_RUNTIME void rule_table::add_candidates(std::size_t index) {
  const rule_entry& rule = rules_[index];
  if (rule.pattern != nullptr) {
    const heads first = wanted_by(rule.pattern->operands[0]);
    const heads second = wanted_by(rule.pattern->operands[1]);
    candidates_.push_back({first, second, index});
    if (rule.pattern->may_swap) {
      candidates_.push_back({second, first, index});
    }
  } else if (rule.is == rule_form::kind::fold_exact || rule.is == rule_form::kind::fold_any) {
    candidates_.push_back({constants, constants, index});
  } else {
    candidates_.push_back({any, any, index});
  }
}

SINTER_RUNTIME rule_list rules_from(std::initializer_list<rule_source> sources) {
  rule_list all;
  for (const rule_source& source : sources) {
    for (const rule_form& form : source.forms) {
      all.emplace_back(form);
    }
    if (source.group != nullptr) {
      all.push_back(repeating_group(source.group()));
    }
  }
  return all;
}

/// The rules, with each repeating group replaced by its members.
inline rule_list ungrouped(const rule_list& rules) {
  rule_list all;
  for (const rule_entry& rule : rules) {
    if (rule.members == nullptr) {
      all.push_back(rule);
    } else {
      append(all, rule.members->rules());
    }
  }
  return all;
}

SINTER_RUNTIME rule_entry repeating_group(const rule_list& rules) {
  rule_entry group({rule_form::kind::repeating});
  group.members = std::make_shared<rule_table>(ungrouped(rules));
  group.single_use = std::ranges::any_of(rules, &rule_entry::single_use);
  return group;
}

inline void set_rules(pass_entry& walk, rule_list rules) {
  if (walk.is != pass_entry::kind::top_down &&
      std::ranges::any_of(rules, &rule_entry::single_use)) {
    throw argument_error("sinter: only top_down(...) knows how often a node is used; put a "
                         "single_use() rule there, as in sequence(top_down(rule), stable)");
  }
  walk.table =
      rule_table(walk.is == pass_entry::kind::fixed_point ? ungrouped(rules) : std::move(rules));
}

SINTER_RUNTIME pass_ref make_walk(pass_entry::kind is, rule_list rules) {
  const auto walk = std::make_shared<pass_entry>(pass_entry{is});
  set_rules(*walk, std::move(rules));
  return walk;
}

SINTER_RUNTIME pass_ref make_pass(pass_entry::kind is, std::vector<pass_ref> parts,
                                  std::vector<std::size_t> numbers) {
  return std::make_shared<pass_entry>(
      pass_entry{.is = is, .parts = std::move(parts), .numbers = std::move(numbers)});
}

SINTER_RUNTIME pass_ref make_choice(std::vector<pass_ref> parts,
                                    std::function<double(const term&)> cost) {
  const auto measure = [each = std::move(cost)](const shared_arena& /*nodes*/,
                                                const node_list& /*given*/,
                                                const node_list& roots) {
    return total(roots, [&](const term& node) { return each(node) * weight_of(node); });
  };
  return std::make_shared<pass_entry>(pass_entry{.is = pass_entry::kind::cheapest,
                                                 .parts = std::move(parts),
                                                 .name = "cheapest",
                                                 .cost = measure});
}

SINTER_RUNTIME pass_ref make_algebra(pass_ref walk, rule_list steps) {
  return std::make_shared<pass_entry>(pass_entry{.is = pass_entry::kind::algebra,
                                                 .parts = {std::move(walk)},
                                                 .table = rule_table(std::move(steps)),
                                                 .name = "in turn with the algebra"});
}

SINTER_RUNTIME pass_ref make_op_check(op_filter ops) {
  return std::make_shared<pass_entry>(
      pass_entry{.is = pass_entry::kind::within_ops, .ops = std::move(ops)});
}

SINTER_RUNTIME pass_ref restricted(const pass_ref& walk, op_filter ops) {
  const auto copy = std::make_shared<pass_entry>(*walk);
  copy->ops = std::move(ops);
  return copy;
}

SINTER_RUNTIME pass_ref extended(const pass_ref& plan, const rule_list& rules) {
  using kind = pass_entry::kind;
  const auto copy = std::make_shared<pass_entry>(*plan);
  rule_list all = ungrouped(rules);
  if (plan->is_walk()) {
    append(all, plan->table.rules());
    set_rules(*copy, std::move(all));
  } else if ((plan->is == kind::sequence || plan->is == kind::algebra ||
              plan->is == kind::supervised) &&
             !plan->parts.empty()) {
    copy->parts[0] = extended(plan->parts[0], rules);
  } else {
    return make_pass(kind::sequence, {make_walk(kind::fixed_point, std::move(all)), plan}, {});
  }
  return copy;
}

class selector {
public:
  selector(bool only, const std::vector<std::string>& names)
      : only_(only), names_(names), unseen_(names) {}

  pass_ref select(const pass_entry& plan) {
    if (plan.is == pass_entry::kind::function && is_named(plan.name) != only_) {
      return make_pass(pass_entry::kind::sequence, {}, {});
    }
    const auto copy = std::make_shared<pass_entry>(plan);
    for (pass_ref& part : copy->parts) {
      part = select(*part);
    }
    if (plan.is_walk() || plan.is == pass_entry::kind::algebra) {
      copy->table = rule_table(select(plan.table.rules()));
    }
    return copy;
  }

  /// Throws if one of the names was not in the plan.
  void require_all_seen() const {
    if (!unseen_.empty()) {
      throw argument_error("sinter: this optimizer has no rule, pass or tag named " + unseen_[0] +
                           nearest_among(unseen_[0], seen_).offer());
    }
  }

private:
  bool is_named(const std::string& name) {
    seen_.emplace_back(name);
    std::erase(unseen_, name);
    return std::ranges::find(names_, name) != names_.end();
  }

  rule_list select(const rule_list& rules) {
    rule_list kept;
    for (const rule_entry& rule : rules) {
      if (rule.members != nullptr) {
        kept.push_back(repeating_group(select(rule.members->rules())));
      } else if (is_essential(rule) || has_name(rule) == only_) {
        kept.push_back(rule);
      }
    }
    return kept;
  }

  bool has_name(const rule_entry& rule) {
    const auto tags = std::ranges::count_if(rule.tags, [&](auto& tag) { return is_named(tag); });
    return is_named(rule.name) || tags != 0;
  }

  static bool is_essential(const rule_entry& rule) {
    return rule.name == differentiation::name::value || rule.name == inlining::name::value;
  }

  bool only_;
  const std::vector<std::string>& names_;
  std::vector<std::string> unseen_;
  std::vector<std::string_view> seen_;
};

SINTER_RUNTIME pass_ref selected(const pass_ref& plan, bool only,
                                 const std::vector<std::string>& names) {
  selector choice(only, names);
  pass_ref result = choice.select(*plan);
  choice.require_all_seen();
  return result;
}

} // namespace sinter::detail::runtime
