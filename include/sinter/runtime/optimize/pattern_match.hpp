// Matching a rule's pattern against a node of a runtime graph.
#pragma once

#include <sinter/runtime/optimize/rule_entry.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace sinter::detail::runtime {

using bound_refs = std::array<node_ref, max_variables>;

/// How often each node is used, as an operand or as a root.
using use_counts = node_map<std::uint32_t>;

/// With `uses`, each op in the pattern but its root must be on a node that has no other use.
class pattern_matcher {
public:
  bound_refs bound{};

  explicit pattern_matcher(const use_counts* uses) : uses_(uses) {}

  /// Each of the pattern's `choices` takes one bit of `swaps`, as in `respell`.
  bool matches(const form& pattern, std::size_t swaps, node_ref node, bool is_root = false) {
    switch (pattern.is) {
    case form::kind::operation:
      return node->op != nullptr && node->op->id == pattern.op_id &&
             (is_root || is_unshared(node)) && operands_match(pattern, swaps, node);
    case form::kind::skipping:
      while (node->op != nullptr && is_unshared(node) &&
             std::ranges::find(pattern.skipped, node->op->id) != pattern.skipped.end()) {
        node = node->operands[0];
      }
      return matches(*pattern.operands[0], swaps, node);
    case form::kind::constant:
      return node->kind == role::constant &&
             is_same_constant(pattern.payload, pattern.type, node->payload, node->type);
    default:
      node_ref& place = bound[pattern.payload];
      place = place == nullptr ? node : place;
      return place == node && (pattern.is == form::kind::variable || node->kind == role::constant);
    }
  }

private:
  bool operands_match(const form& pattern, std::size_t swaps, node_ref node) {
    const std::size_t own = pattern.may_swap ? 1 : 0;
    const std::size_t turn = swaps & own;
    swaps >>= own;
    for (std::size_t i = 0; i < node->arity; ++i) {
      const form& inner = *pattern.operands[i];
      if (!matches(inner, swaps, node->operands[i < 2 ? i ^ turn : i])) {
        return false;
      }
      swaps >>= inner.choices;
    }
    return true;
  }

  [[nodiscard]] bool is_unshared(node_ref node) const {
    return uses_ == nullptr || uses_->at(node) <= 1;
  }

  const use_counts* uses_;
};

/// Whether a pattern rule matches, with its commutative operands in some order that its guard
/// accepts.
inline bool match_rule(const rule_form& rule, node_ref node, bound_refs& bound,
                       const use_counts* uses = nullptr, reach use = reaches::anything) {
  const std::size_t spellings =
      rule.pattern == nullptr ? 0 : std::size_t{1} << rule.pattern->choices;
  for (std::size_t swaps = 0; swaps < spellings; ++swaps) {
    pattern_matcher matcher(rule.single_use ? uses : nullptr);
    if (matcher.matches(*rule.pattern, swaps, node, true) &&
        rule.holds(matcher.bound.data(), use)) {
      bound = matcher.bound;
      return true;
    }
  }
  return false;
}

/// A bit for each variable in a replacement.
inline unsigned variables_in(const form& pattern) {
  if (pattern.is != form::kind::operation) {
    return pattern.is == form::kind::constant ? 0 : 1U << pattern.payload;
  }
  unsigned all = 0;
  for (const form* operand : pattern.operands) {
    all |= operand == nullptr ? 0 : variables_in(*operand);
  }
  return all;
}

/// The matched nodes that the replacement does not use.
inline node_list left_out(const form& replacement, std::span<const node_ref> bound) {
  const unsigned kept = variables_in(replacement);
  node_list all;
  for (std::size_t i = 0; i < bound.size(); ++i) {
    if (bound[i] != nullptr && (kept >> i & 1U) == 0) {
      all.push_back(bound[i]);
    }
  }
  return all;
}

} // namespace sinter::detail::runtime
