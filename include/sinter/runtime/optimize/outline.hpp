// The structure of an optimizer, as indented text.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/rewrite/print.hpp>
#include <sinter/runtime/optimize/pass_entry.hpp>

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

namespace sinter::detail::runtime {

/// Converts a pattern to terms for the printer. Their dtypes do not matter. Each op gets a digest
/// of its own, so that nothing is shared and the pattern prints on one line.
inline const term& sketch(const form& pattern, std::deque<term>& terms) {
  static constexpr const char* variables[max_variables] = {"a", "b", "c", "d", "e", "f", "j", "k"};
  if (pattern.is == form::kind::skipping) {
    return sketch(*pattern.operands[0], terms);
  }
  if (pattern.is == form::kind::constant) {
    return terms.emplace_back(leaf_term(role::constant, pattern.type, false, pattern.payload));
  }
  if (pattern.is != form::kind::operation) {
    return terms.emplace_back(symbol_term(variables[pattern.payload], dtype::float64));
  }
  operand_refs operands{};
  for (std::size_t i = 0; i < pattern.op().arity; ++i) {
    operands[i] = &sketch(*pattern.operands[i], terms);
  }
  term& node = terms.emplace_back(operation_term(pattern.op(), dtype::float64, operands.data()));
  node.id = absorb(node.id, terms.size());
  return node;
}

inline std::string pattern_text(const form& pattern) {
  std::deque<term> terms;
  return formula_text(sketch(pattern, terms));
}

inline std::string listed(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    text.append(text.empty() ? "" : ", ").append(name);
  }
  return text;
}

inline std::string ops_text(const op_filter& ops) {
  if (!ops.inside && ops.names.empty()) {
    return "";
  }
  return (ops.inside ? " on " : " on all but ") + listed(ops.names);
}

inline void add_outline(std::string& text, const rule_table& table, std::size_t depth) {
  for (const rule_entry& rule : table.rules()) {
    text.append(2 * depth, ' ').append(rule.members == nullptr ? rule.name : "repeated");
    text += (rule.tags.empty() ? "" : " [" + listed(rule.tags) + ']') + ops_text(rule.ops);
    if (rule.is == rule_form::kind::pattern) {
      text += ": " + pattern_text(*rule.pattern) + " -> " + pattern_text(*rule.replacement);
      text += rule.single_use ? ", for a single use" : "";
    }
    text += '\n';
    if (rule.members != nullptr) {
      add_outline(text, *rule.members, depth + 1);
    }
  }
}

inline std::string heading_of(const pass_entry& plan) {
  using kind = pass_entry::kind;
  std::vector<std::string> numbers(plan.numbers.size());
  std::ranges::transform(plan.numbers, numbers.begin(),
                         [](std::size_t n) { return std::to_string(n); });
  switch (plan.is) {
  case kind::fixed_point:
    return "fixed_point" + ops_text(plan.ops);
  case kind::bottom_up:
    return "bottom_up" + ops_text(plan.ops);
  case kind::top_down:
    return "top_down" + ops_text(plan.ops);
  case kind::sequence:
    return "sequence";
  case kind::equilibrium:
    return "equilibrium, up to " + numbers[0] + " rounds and " + numbers[1] + " times the size";
  case kind::from_outputs:
    return "from outputs " + listed(numbers);
  case kind::within_ops:
    return "no ops but " + listed(plan.ops.names);
  default:
    return plan.name;
  }
}

inline void add_outline(std::string& text, const pass_entry& plan, std::size_t depth) {
  text.append(2 * depth, ' ').append(heading_of(plan)) += '\n';
  add_outline(text, plan.table, depth + 1);
  for (const pass_ref& part : plan.parts) {
    add_outline(text, *part, depth + 1);
  }
}

SINTER_RUNTIME std::string outline_of(const pass_entry& plan) {
  std::string text;
  add_outline(text, plan, 0);
  return text;
}

} // namespace sinter::detail::runtime
