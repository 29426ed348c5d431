// Optimizers that run the graph on samples: to check each rewrite, or to choose by the clock.
// trial_runs.hpp defines what is only declared here.
#pragma once

#include <sinter/runtime/optimize/passes.hpp>

#include <memory>
#include <utility>

namespace sinter {
namespace detail::runtime {

/// Throws if the two sides differ on a sample.
void require_same_results(const rewrite& change, double tolerance);

/// For one call on arrays that fit in the cache.
double seconds_to_run(const shared_arena& nodes, const node_list& roots);

} // namespace detail::runtime

/// An optimizer that evaluates both sides of each rewrite on sample inputs, and vetoes one that
/// changes a finite result by more than `tolerance` times (1 + its size). It is for finding a wrong
/// rule: each check takes time for all the graph under the rewrite.
pipeline checking(const pipeline& optimizer, double tolerance = 1e-6);

/// Runs each alternative on the same graph, times the results on sample inputs, and keeps the
/// fastest. Close alternatives may come out differently from run to run.
template <detail::runtime::any_passes... Passes>
pipeline fastest(const Passes&... alternatives) {
  using namespace detail::runtime;
  return plans::wrap<pipeline>(
      std::make_shared<pass_entry>(pass_entry{.is = pass_entry::kind::cheapest,
                                              .parts = alternatives_of(alternatives...),
                                              .name = "fastest",
                                              .cost = seconds_to_run}));
}

} // namespace sinter
