// The functions of rewrite/passes.hpp, for parts of which some are known only at run time.
// Where they take passes, a `std::vector<pipeline>` stands for its elements.
// runtime/optimize/passes_definitions.hpp defines what is only declared here.
#pragma once

#include <sinter/runtime/optimize/pipeline.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime {

template <class... Ts>
concept dynamic_rules = (any_rules<Ts> && ...) && !(static_rules<Ts> && ...);

template <class T>
concept any_passes = std::convertible_to<T, pipeline> || std::same_as<T, std::vector<pipeline>>;

template <class... Ts>
concept dynamic_passes = (any_passes<Ts> && ...) && !(static_pass<Ts> && ...);

using pass_list = std::vector<pass_ref>;

inline void add_plans(pass_list& all, const pipeline& one) { all.push_back(plans::of(one)); }

inline void add_plans(pass_list& all, const std::vector<pipeline>& some) {
  for (const pipeline& each : some) {
    add_plans(all, each);
  }
}

template <any_passes... Passes>
pass_list plans_of(const Passes&... passes) {
  pass_list all;
  (add_plans(all, passes), ...);
  return all;
}

template <any_passes... Passes>
pass_list alternatives_of(const Passes&... passes) {
  pass_list all = plans_of(passes...);
  if (all.empty()) {
    throw argument_error("sinter: a choice needs at least one alternative");
  }
  return all;
}

template <any_rules... Rules>
rule_list listed_rules(const Rules&... rules) {
  rule_group all;
  (all.add(rules), ...);
  return plans::of(all);
}

class equilibrium_pipeline : public pipeline {
public:
  explicit equilibrium_pipeline(pass_list steps, pass_list cleaners = {},
                                std::vector<std::size_t> limits = {default_rounds, default_growth});

  /// Adds passes that run at the end of each round.
  template <any_passes... More>
  [[nodiscard]] equilibrium_pipeline finally(const More&... more) const {
    return equilibrium_pipeline(joined(steps_, plans_of(more...)), cleaners_, limits_);
  }

  /// Adds passes that run after each of the other passes.
  template <any_passes... More>
  [[nodiscard]] equilibrium_pipeline cleaning(const More&... more) const {
    return equilibrium_pipeline(steps_, joined(cleaners_, plans_of(more...)), limits_);
  }

  /// It stops after so many rounds, or when the graph is so many times as large as at the start.
  [[nodiscard]] equilibrium_pipeline limit(std::size_t rounds,
                                           std::size_t growth = default_growth) const;
  template <std::size_t Rounds, std::size_t Growth = default_growth>
  [[nodiscard]] equilibrium_pipeline limit() const {
    return limit(Rounds, Growth);
  }

private:
  static pass_list joined(pass_list first, const pass_list& second);

  static pipeline woven(const pass_list& steps, const pass_list& cleaners,
                        const std::vector<std::size_t>& limits);

  pass_list steps_;
  pass_list cleaners_;
  std::vector<std::size_t> limits_;
};

class choice_pipeline : public pipeline {
public:
  explicit choice_pipeline(pass_list alternatives);

  /// Compares the alternatives by a cost function of each op's name and dtype.
  [[nodiscard]] pipeline by(std::function<double(std::string_view, dtype)> cost) const;
  template <auto Cost>
  [[nodiscard]] pipeline by() const {
    return by(Cost);
  }
};

} // namespace detail::runtime

template <class... Rules>
  requires detail::runtime::dynamic_rules<Rules...>
rule_group first_of(const Rules&... rules) {
  using namespace detail::runtime;
  return plans::wrap<rule_group>(listed_rules(rules...));
}

template <class... Rules>
  requires detail::runtime::dynamic_rules<Rules...>
rule_group repeated(const Rules&... rules) {
  using namespace detail::runtime;
  return plans::wrap<rule_group>({repeating_group(listed_rules(rules...))});
}

template <class... Rules>
  requires detail::runtime::dynamic_rules<Rules...>
pipeline bottom_up(const Rules&... rules) {
  using namespace detail::runtime;
  return plans::wrap<pipeline>(make_walk(pass_entry::kind::bottom_up, listed_rules(rules...)));
}

template <class... Rules>
  requires detail::runtime::dynamic_rules<Rules...>
pipeline top_down(const Rules&... rules) {
  using namespace detail::runtime;
  return plans::wrap<pipeline>(make_walk(pass_entry::kind::top_down, listed_rules(rules...)));
}

template <class... Rules>
  requires detail::runtime::dynamic_rules<Rules...>
pipeline fixed_point(const Rules&... rules) {
  using namespace detail::runtime;
  return plans::wrap<pipeline>(make_walk(pass_entry::kind::fixed_point, listed_rules(rules...)));
}

template <class... Passes>
  requires detail::runtime::dynamic_passes<Passes...>
pipeline sequence(const Passes&... passes) {
  using namespace detail::runtime;
  return plans::wrap<pipeline>(make_pass(pass_entry::kind::sequence, plans_of(passes...)));
}

template <class... Passes>
  requires detail::runtime::dynamic_passes<Passes...>
auto equilibrium(const Passes&... passes) {
  return detail::runtime::equilibrium_pipeline(detail::runtime::plans_of(passes...));
}

template <class... Passes>
  requires detail::runtime::dynamic_passes<Passes...>
auto cheapest(const Passes&... passes) {
  return detail::runtime::choice_pipeline(detail::runtime::alternatives_of(passes...));
}

} // namespace sinter
