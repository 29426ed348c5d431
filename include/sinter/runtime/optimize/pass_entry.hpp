// An optimizer's plan as data. rewrite/strategy.hpp says what the strategies do.
#pragma once

#include <sinter/rewrite/measure.hpp>
#include <sinter/rewrite/optimizer.hpp>
#include <sinter/rewrite/report.hpp>
#include <sinter/runtime/optimize/edit_pass.hpp>
#include <sinter/runtime/optimize/rule_table.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter {

/// What happens when a rule or a pass throws, changes a dtype or is vetoed. In each case, what it
/// did is dropped, and a report lists it.
enum class failure : std::uint8_t {
  /// `optimize` throws a `rewrite_error`.
  raise,
  /// A line goes to standard error.
  warn,
  ignore,
};

/// One replacement by a rule or a pass, as listeners and validators see it.
struct rewrite {
  std::string_view rule;
  detail::runtime::value before;
  detail::runtime::value after;
};

namespace detail::runtime {

using shared_arena = std::shared_ptr<arena>;

struct supervision {
  std::optional<failure> policy;
  std::vector<std::function<bool(const rewrite&)>> validators;
  std::vector<std::function<void(const rewrite&)>> listeners;
};

struct pass_entry;
using pass_ref = std::shared_ptr<const pass_entry>;

/// One pass of a plan. Each kind of pass uses only some of the members.
struct pass_entry {
  enum class kind : std::uint8_t {
    fixed_point,
    bottom_up,
    top_down,
    sequence,
    algebra,
    equilibrium,
    cheapest,
    from_outputs,
    within_ops,
    function,
    supervised
  };

  kind is = kind::sequence;
  std::vector<pass_ref> parts{};
  rule_table table{};
  op_filter ops{};
  /// Rounds and growth, or the positions of outputs.
  std::vector<std::size_t> numbers{};
  /// The name of a function pass, or the heading under which another kind is printed.
  std::string name{};
  /// For a choice: the cost of `result`, which an alternative has made of the roots `given`.
  std::function<double(const shared_arena&, const node_list& given, const node_list& result)>
      cost{};
  /// The body of a function pass. It may add notes for the report to its second argument.
  std::function<std::vector<value>(const std::vector<value>&, std::vector<std::string>&)>
      function{};
  supervision watch{};

  [[nodiscard]] bool is_walk() const { return is <= kind::top_down; }
};

/// Some rules, or else the members of one repeating group.
struct rule_source {
  std::span<const rule_form> forms{};
  rule_list (*group)() = nullptr;
};

// runtime/optimize/assemble.hpp defines these.

/// The rules that a group applies again and again.
rule_entry repeating_group(const rule_list& rules);
pass_ref make_walk(pass_entry::kind is, rule_list rules);
pass_ref make_pass(pass_entry::kind is, std::vector<pass_ref> parts,
                   std::vector<std::size_t> numbers = {});
pass_ref make_choice(std::vector<pass_ref> parts, std::function<double(const term&)> cost);
pass_ref make_algebra(pass_ref walk, rule_list steps);
pass_ref make_op_check(op_filter ops);
/// A copy of a walk that tries its rules only at these ops.
pass_ref restricted(const pass_ref& walk, op_filter ops);
/// These implement `with`, and `without` or `only`, as `extension` and `selection` do on types.
pass_ref extended(const pass_ref& plan, const rule_list& rules);
pass_ref selected(const pass_ref& plan, bool only, const std::vector<std::string>& names);
rule_list rules_from(std::initializer_list<rule_source> sources);

/// runtime/optimize/outline.hpp defines it.
std::string outline_of(const pass_entry& plan);

/// Optimizes roots, and adds to the report if there is one. runtime/optimize/run.hpp defines it.
node_list run_plan(const pass_entry& plan, const shared_arena& nodes, node_list roots,
                   report* record);

template <class Rules>
inline constexpr int forms_of = 0;

template <class... Rules>
inline constexpr std::array<rule_form, sizeof...(Rules)> forms_of<mp_list<Rules...>>{
    describe_rule<Rules>()...};

/// A rule, a lazy rule set or a list of those.
template <class Item>
inline constexpr rule_source source_of{forms_of<rules_of<Item>>};

template <class... Items>
rule_list describe_rules(mp_list<Items...> /*items*/) {
  return rules_from({source_of<Items>...});
}

template <class Item>
rule_list describe_rules(Item /*item*/) {
  return describe_rules(mp_list<Item>{});
}

template <class... Items>
inline constexpr rule_source source_of<repeating<Items...>>{
    .group = [] { return describe_rules(mp_list<Items...>{}); }};

template <bool Inside, class... Ops>
op_filter describe_set(op_set<Inside, Ops...> /*set*/) {
  return {Inside, {std::string(Ops::traits.name)...}};
}

/// Overloads in a class, so that each sees the others.
struct described {
  using kind = pass_entry::kind;

  template <class... Rules>
  static pass_ref of(to_fixed_point<Rules...> /*plan*/) {
    return make_walk(kind::fixed_point, describe_rules(mp_list<Rules...>{}));
  }
  template <class... Rules>
  static pass_ref of(upwards<Rules...> /*plan*/) {
    return make_walk(kind::bottom_up, describe_rules(mp_list<Rules...>{}));
  }
  template <class... Rules>
  static pass_ref of(downwards<Rules...> /*plan*/) {
    return make_walk(kind::top_down, describe_rules(mp_list<Rules...>{}));
  }
  template <class Set, class Walk>
  static pass_ref of(on_ops<Set, Walk> /*plan*/) {
    return restricted(of(Walk{}), describe_set(Set{}));
  }
  template <class... Passes>
  static pass_ref of(in_sequence<Passes...> /*plan*/) {
    return make_pass(kind::sequence, {of(Passes{})...});
  }
  template <class Walk, class... Steps>
  static pass_ref of(with_algebra<Walk, Steps...> /*plan*/) {
    return make_algebra(of(Walk{}), describe_rules(mp_list<Steps...>{}));
  }
  template <std::size_t Rounds, std::size_t Growth, class Round>
  static pass_ref of(until_settled<limits<Rounds, Growth>, Round> /*plan*/) {
    return make_pass(kind::equilibrium, of(Round{})->parts, {Rounds, Growth});
  }
  template <class Cost, class... Passes>
  static pass_ref of(least_cost<Cost, Passes...> /*plan*/) {
    return make_choice({of(Passes{})...}, Cost::of);
  }
  template <std::size_t... Positions, class Pass>
  static pass_ref of(from_outputs<positions<Positions...>, Pass> /*plan*/) {
    return make_pass(kind::from_outputs, {of(Pass{})}, {Positions...});
  }
  template <class Pass>
  static pass_ref of(by_edit<Pass> /*plan*/) {
    return std::make_shared<const pass_entry>(pass_entry{
        .is = kind::function, .name = std::string(Pass::name::value), .function = edited_by<Pass>});
  }
  template <class Set>
  static pass_ref of(within_ops<Set> /*plan*/) {
    return make_op_check(describe_set(Set{}));
  }
};

/// Made once, as indexing the rules takes longer than optimizing a formula.
template <optimizer Optimizer>
const pass_ref& plan_for() {
  static const pass_ref plan = described::of(typename Optimizer::plan{});
  return plan;
}

} // namespace detail::runtime
} // namespace sinter
