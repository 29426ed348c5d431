// The definitions for runtime/optimize/passes.hpp.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/optimize/passes.hpp>

#include <cstddef>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

SINTER_RUNTIME equilibrium_pipeline::equilibrium_pipeline(pass_list steps, pass_list cleaners,
                                                          std::vector<std::size_t> limits)
    : pipeline(woven(steps, cleaners, limits)), steps_(std::move(steps)),
      cleaners_(std::move(cleaners)), limits_(std::move(limits)) {}

SINTER_RUNTIME equilibrium_pipeline equilibrium_pipeline::limit(std::size_t rounds,
                                                                std::size_t growth) const {
  if (rounds == 0 || growth == 0) {
    throw argument_error("sinter: an equilibrium's limits must be at least 1");
  }
  return equilibrium_pipeline(steps_, cleaners_, {rounds, growth});
}

SINTER_RUNTIME pass_list equilibrium_pipeline::joined(pass_list first, const pass_list& second) {
  append(first, second);
  return first;
}

SINTER_RUNTIME pipeline equilibrium_pipeline::woven(const pass_list& steps,
                                                    const pass_list& cleaners,
                                                    const std::vector<std::size_t>& limits) {
  pass_list round;
  for (const pass_ref& step : steps) {
    round = joined(joined(std::move(round), {step}), cleaners);
  }
  return plans::wrap<pipeline>(make_pass(pass_entry::kind::equilibrium, round, limits));
}

SINTER_RUNTIME choice_pipeline::choice_pipeline(pass_list alternatives)
    : pipeline(plans::wrap<pipeline>(make_choice(std::move(alternatives), estimated_cost::of))) {}

SINTER_RUNTIME pipeline
choice_pipeline::by(std::function<double(std::string_view, dtype)> cost) const {
  const auto of_node = [each = std::move(cost)](const term& node) {
    return each(node.op->name, node.type);
  };
  return plans::wrap<pipeline>(make_choice(plans::of<pipeline>(*this)->parts, of_node));
}

} // namespace sinter::detail::runtime
