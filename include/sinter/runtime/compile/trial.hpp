// Optimizers that run the graph on samples: to check each rewrite, or to choose the fastest result.
// trial_runs.hpp defines what is only declared here.
#pragma once

#include <sinter/runtime/compile/compiled_function.hpp>
#include <sinter/runtime/optimize/passes.hpp>

#include <array>
#include <memory>

namespace sinter {

class sample_inputs;

namespace detail::runtime {

struct owned_arguments;

/// Throws if the two sides differ on a sample.
void require_same_results(const rewrite& change, double tolerance);

/// The plans of `fastest`.
pipeline timed_choice(pass_list alternatives);
pipeline timed_choice(pass_list alternatives, const sample_inputs& samples);

} // namespace detail::runtime

/// Arguments for `fastest` to time its alternatives on: numbers and arrays, first by position in
/// `graph::inputs()`, and then by name. It copies the arrays, and its own copies share those.
class sample_inputs {
public:
  explicit sample_inputs(detail::runtime::exec::argument_list arguments);

  template <class... Given>
    requires detail::runtime::exec::call_arguments<const Given&...>
  explicit sample_inputs(const Given&... given)
      : sample_inputs(detail::runtime::exec::argument_list(
            std::array<any_argument, sizeof...(Given)>{given...})) {}

  // Moving copies, so that an object is never empty.
  sample_inputs(const sample_inputs&) = default;
  sample_inputs& operator=(const sample_inputs&) = default;
  ~sample_inputs() = default;

private:
  friend pipeline detail::runtime::timed_choice(detail::runtime::pass_list alternatives,
                                                const sample_inputs& samples);

  std::shared_ptr<const detail::runtime::owned_arguments> content_;
};

/// An optimizer that evaluates both sides of each rewrite on sample inputs, and vetoes one that
/// changes a finite result by more than `tolerance` times (1 + its size). It is for finding a wrong
/// rule: each check takes time for all the graph under the rewrite.
pipeline checking(const pipeline& optimizer, double tolerance = 1e-6);

/// Runs each alternative on the same graph, times the results on generated inputs, and keeps the
/// fastest. Close alternatives may come out differently from run to run.
template <detail::runtime::any_passes... Passes>
pipeline fastest(const Passes&... alternatives) {
  return detail::runtime::timed_choice(detail::runtime::alternatives_of(alternatives...));
}

/// The same on the caller's inputs, so that graphs with array ops are timed too. `optimize` throws
/// an `argument_error` if the samples do not fit the graph.
template <detail::runtime::any_passes... Passes>
pipeline fastest(const sample_inputs& samples, const Passes&... alternatives) {
  return detail::runtime::timed_choice(detail::runtime::alternatives_of(alternatives...), samples);
}

} // namespace sinter
