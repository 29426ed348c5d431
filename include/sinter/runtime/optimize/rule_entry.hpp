// Rules as data.
#pragma once

#include <sinter/rewrite/rewrite_template.hpp>
#include <sinter/rewrite/strategy.hpp>
#include <sinter/runtime/graph/value.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

/// Whether a rule would rewrite a pairing.
using pair_test = std::function<bool(const pairing&)>;

/// What is known of a rule during compilation.
struct rule_form {
  enum class kind : std::uint8_t {
    pattern,
    fold_exact,
    fold_any,
    differentiate,
    inline_call,
    lower,
    computed,
    termwise,
    stated,
    algebra,
    function,
    repeating
  };

  kind is = kind::pattern;
  /// Its name, and then its tags. A tag that has no name is an empty string.
  std::span<const std::string_view> labels{};
  const form* pattern = nullptr;
  const form* replacement = nullptr;
  bool (*holds)(bindings, reach) = nullptr;
  bool single_use = false;
  bool is_paired = false;
  bool is_descending = false;
  bool asks_reach = false;
  bool recovers = false;
  drift moves_by = drift::none;

  /// For a computed rule: the ops that it is tried on, and those that its rewrite templates use.
  /// For a termwise rule, the second list has the ops that join the terms.
  std::span<const digest> heads{};
  std::span<const op_entry& (*const)()> template_ops{};
  /// Returns an empty template if the rule does not apply.
  rewrite_template (*template_for)(const term&, const pair_test&) = nullptr;

  /// For a step of the algebra.
  unsigned bit = 0;
};

template <class Name, class Tags>
inline constexpr int labels_of = 0;

template <class Name, class... Tags>
inline constexpr std::array<std::string_view, 1 + sizeof...(Tags)>
    labels_of<Name, mp_list<Tags...>>{Name::value, label_of<Tags>...};

template <class Rule>
rewrite_template computed_template(const term& node, const pair_test& is_wanted) {
  if constexpr (pairing_rule<Rule>) {
    const auto all = Rule::pairings_of(node);
    const auto* found = std::find_if(all.at, all.at + all.size, [&](const pairing& pair) {
      return pair.is_certain || is_wanted(pair);
    });
    return found == all.at + all.size ? rewrite_template{} : Rule::template_for(node, *found);
  } else {
    return Rule::template_for(node);
  }
}

template <class Ops>
inline constexpr int entries_for = 0;

template <class... Ops>
inline constexpr std::array<const op_entry& (*)(), sizeof...(Ops)> entries_for<mp_list<Ops...>>{
    entry_of<Ops>...};

template <class Rule>
struct guard_of : always {};

template <guarded_computed_rule Rule>
struct guard_of<Rule> : Rule::condition {};

template <single_rule Rule>
constexpr rule_form describe_rule() {
  constexpr const auto& labels = labels_of<typename Rule::name, typename Rule::tags>;
  if constexpr (rewrite_rule<Rule>) {
    return {rule_form::kind::pattern,
            labels,
            &form_of<typename Rule::before>,
            &form_of<typename Rule::after>,
            Rule::condition::holds,
            is_single_use<Rule>::value,
            mp_contains<typename Rule::tags, paired>::value,
            descends<Rule>,
            asks_reach<Rule>,
            recovers<Rule>,
            drift_by<Rule>()};
  } else if constexpr (computed_rule<Rule>) {
    return {.is = rule_form::kind::computed,
            .labels = labels,
            .holds = guard_of<Rule>::holds,
            .asks_reach = guarded_computed_rule<Rule>,
            .moves_by = drift_by<Rule>(),
            .heads = ids_of<typename Rule::head>,
            .template_ops = entries_for<typename Rule::ops>,
            .template_for = computed_template<Rule>};
  } else if constexpr (termwise_rule<Rule>) {
    return {.is = rule_form::kind::termwise,
            .labels = labels,
            .heads = ids_of<typename Rule::head>,
            .template_ops = entries_for<typename Rule::joins>};
  } else if constexpr (std::same_as<Rule, stating>) {
    return {.is = rule_form::kind::stated, .labels = labels, .heads = ids_of<stating::head>};
  } else if constexpr (requires { Rule::bit; }) {
    return {.is = rule_form::kind::algebra, .labels = labels, .bit = Rule::bit};
  } else {
    using kinds = mp_list<void, folding<true>, folding<false>, differentiation, inlining, lowering>;
    return {static_cast<rule_form::kind>(mp_find<kinds, Rule>::value), labels};
  }
}

/// Some ops by name, or all but those.
struct op_filter {
  bool inside = false;
  std::vector<std::string> names;

  [[nodiscard]] bool admits(std::string_view op) const {
    return (std::ranges::find(names, op) != names.end()) == inside;
  }
};

class rule_table;

struct rule_entry : rule_form {
  std::string name;
  std::vector<std::string> tags;
  op_filter ops;
  std::function<replacements(const value&)> function;
  /// The rules of a repeating group; null for a single rule.
  std::shared_ptr<const rule_table> members;

  /// runtime/optimize/assemble.hpp defines it.
  explicit rule_entry(const rule_form& described);

  /// Whether it could fire on a node of this op, which is null for a leaf.
  [[nodiscard]] bool suits(const op_entry* op) const {
    switch (is) {
    case kind::pattern:
      return pattern->is != form::kind::operation || (op != nullptr && op->id == pattern->op_id);
    case kind::fold_exact:
    case kind::fold_any:
      return op != nullptr && op->fold != nullptr;
    case kind::differentiate:
      return op != nullptr && op->stands_for_graph && op->owner == nullptr;
    case kind::inline_call:
      return op != nullptr && op->owner != nullptr && !op->owner->run;
    case kind::computed:
    case kind::termwise:
    case kind::stated:
      return op != nullptr && std::ranges::find(heads, op->id) != heads.end();
    case kind::lower:
      return op != nullptr && op->lower != nullptr;
    default:
      return op == nullptr || !op->is_strict;
    }
  }
};

using rule_list = std::vector<rule_entry>;

} // namespace sinter::detail::runtime
