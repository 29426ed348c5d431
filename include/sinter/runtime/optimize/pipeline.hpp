// Optimizers and groups of rules that are values at run time, and those made from plain functions.
// runtime/optimize/pipeline_definitions.hpp defines what is only declared here.
#pragma once

#include <sinter/rewrite/passes.hpp>
#include <sinter/runtime/graph/graph.hpp>
#include <sinter/runtime/optimize/pass_entry.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime {

/// Gives the engine access to the private content of a pipeline or a rule group.
struct plans {
  template <class Holder>
  static const auto& of(const Holder& holder) {
    return holder.content_;
  }

  template <class Holder>
  static Holder wrap(decltype(Holder::content_) content) {
    Holder holder;
    holder.content_ = std::move(content);
    return holder;
  }
};

template <class T>
concept name = std::convertible_to<T, std::string_view>;

/// What a function that is a rule returns: a replacement for its argument, or none, or several.
template <class F>
concept rule_function = std::is_invocable_r_v<std::optional<value>, F, const value&> ||
                        std::is_invocable_r_v<replacements, F, const value&>;

} // namespace detail::runtime

/// Rules in order. Any rule or group converts to one.
class rule_group {
public:
  rule_group() = default;

  template <detail::static_rules Rules>
  rule_group(Rules rules) : content_(detail::runtime::describe_rules(rules)) {}

  /// Appends rules, which are tried after those that the group already has.
  rule_group& add(const rule_group& more);

  /// The group, with more names by which `without` and `only` find its rules.
  template <detail::runtime::name... Tags>
  [[nodiscard]] rule_group tagged(const Tags&... tags) const {
    return each([&](rule_entry& rule) { (rule.tags.emplace_back(tags), ...); });
  }

  template <detail::label... Tags>
    requires(sizeof...(Tags) > 0)
  [[nodiscard]] rule_group tagged() const {
    return tagged(Tags.text...);
  }

  /// The group, tried only at the nodes of these ops.
  template <detail::runtime::name... Ops>
  [[nodiscard]] rule_group on(const Ops&... ops) const {
    (detail::runtime::refuse_misspelt_op_name(ops), ...);
    return each([&](rule_entry& rule) { rule.ops = {true, {std::string(ops)...}}; });
  }

private:
  friend detail::runtime::plans;
  using rule_entry = detail::runtime::rule_entry;

  [[nodiscard]] rule_group each(const auto& change) const {
    rule_group result = *this;
    for (rule_entry& rule : result.content_) {
      if (rule.members == nullptr) {
        change(rule);
      } else {
        detail::runtime::rule_list members = rule.members->rules();
        std::ranges::for_each(members, change);
        rule = detail::runtime::repeating_group(members);
      }
    }
    return result;
  }

  detail::runtime::rule_list content_;
};

/// An optimizer for runtime graphs. Any optimizer converts to one, and so do rules, as one walk.
/// It never changes, and any number of threads may use it.
class pipeline {
  using kind = detail::runtime::pass_entry::kind;

public:
  /// A pipeline that changes nothing.
  pipeline() : pipeline(detail::planned<detail::in_sequence<>>{}) {}

  template <optimizer Optimizer>
  pipeline(Optimizer /*optimizer*/) : content_(detail::runtime::plan_for<Optimizer>()) {}

  template <detail::any_rules Rules>
  pipeline(const Rules& rules) {
    const detail::runtime::rule_list all = detail::runtime::plans::of(rule_group(rules));
    const bool counts = std::ranges::any_of(all, &detail::runtime::rule_entry::single_use);
    content_ = make_walk(counts ? kind::top_down : kind::bottom_up, all);
  }

  // Moving copies, so that a pipeline is never empty.
  pipeline(const pipeline&) = default;
  pipeline& operator=(const pipeline&) = default;
  ~pipeline() = default;

  /// With these rules as well. They are tried first, before differentiation.
  template <detail::any_rules... Rules>
  [[nodiscard]] pipeline with(const Rules&... rules) const {
    rule_group all;
    (all.add(rules), ...);
    return pipeline(extended(content_, detail::runtime::plans::of(all)));
  }

  /// Without the rules and passes that have one of these names or tags.
  [[nodiscard]] pipeline without(const std::vector<std::string>& names) const {
    return pipeline(selected(content_, false, names));
  }
  template <detail::runtime::name... Names>
  [[nodiscard]] pipeline without(const Names&... names) const {
    return without(std::vector{std::string(names)...});
  }

  /// With no rules and passes but those.
  [[nodiscard]] pipeline only(const std::vector<std::string>& names) const {
    return pipeline(selected(content_, true, names));
  }
  template <detail::runtime::name... Names>
  [[nodiscard]] pipeline only(const Names&... names) const {
    return only(std::vector{std::string(names)...});
  }

  /// For these outputs alone, counted from 0.
  [[nodiscard]] pipeline from(std::vector<std::size_t> positions) const;

  // The same members with template arguments, as a compile-time optimizer has them.

  template <detail::label First, detail::label... Others>
  [[nodiscard]] pipeline without() const {
    return without(First.text, Others.text...);
  }
  template <detail::label First, detail::label... Others>
  [[nodiscard]] pipeline only() const {
    return only(First.text, Others.text...);
  }
  template <std::size_t... Positions>
  [[nodiscard]] pipeline from() const {
    return from({Positions...});
  }

  /// The default is to raise. Of nested pipelines that have a policy, the innermost decides.
  [[nodiscard]] pipeline on_failure(failure policy) const;

  /// The validator sees each rewrite before it is made, and vetoes it by false or an exception.
  [[nodiscard]] pipeline validate(std::function<bool(const rewrite&)> validator) const;

  /// The listener sees each rewrite that has passed the validators.
  [[nodiscard]] pipeline listen(std::function<void(const rewrite&)> listener) const;

private:
  friend detail::runtime::plans;

  explicit pipeline(detail::runtime::pass_ref plan) : content_(std::move(plan)) {}

  [[nodiscard]] pipeline supervised(std::string name, detail::runtime::supervision watch) const;

  detail::runtime::pass_ref content_;
};

/// Its structure: a line for each pass and each rule.
inline std::ostream& operator<<(std::ostream& out, const pipeline& optimizer) {
  return out << outline_of(*detail::runtime::plans::of(optimizer));
}

namespace detail {

template <static_pass Pass>
std::ostream& operator<<(std::ostream& out, Pass optimizer) {
  return out << pipeline(optimizer);
}

} // namespace detail

/// A rule from a function of one value. That returns the value's replacement, or `std::nullopt`;
/// or `replacements`, which may be of other values too, and are made all together or not at all.
template <detail::runtime::rule_function F>
rule_group rule(std::string_view name, F function) {
  using namespace detail::runtime;
  rule_entry entry({rule_form::kind::function});
  entry.name = name;
  if constexpr (std::is_invocable_r_v<replacements, F, const value&>) {
    entry.function = std::move(function);
  } else {
    entry.function = [function = std::move(function)](const value& x) mutable {
      const std::optional<value> result = function(x);
      return result ? replacements{{x, *result}} : replacements{};
    };
  }
  return plans::wrap<rule_group>({std::move(entry)});
}

/// A pass from a function of all the outputs, which returns as many, of the same dtypes.
pipeline pass(std::string_view name,
              std::function<std::vector<graph::value>(const std::vector<graph::value>&)> function);

} // namespace sinter
