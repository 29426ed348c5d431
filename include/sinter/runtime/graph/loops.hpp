// A loop whose number of states is known only at run time.
#pragma once

#include <sinter/ops/loops.hpp>
#include <sinter/runtime/graph/graph.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <vector>

namespace sinter {

/// `step(i, state)` returns as many values as the start has.
template <operand Count, std::same_as<graph::value> Value,
          std::invocable<const Value&, const std::vector<Value>&> Step>
std::vector<Value> iterate(const Count& count, const std::vector<Value>& start, const Step& step) {
  using namespace detail;
  std::vector<var> starts(1 + start.size());
  std::copy(start.begin(), start.end(), starts.begin() + 1);
  std::vector<var> states(starts.size());
  std::vector<var> nexts(starts.size());
  settle_states(starts, states, nexts, count, most_trials, [&] {
    const std::vector<graph::value> next =
        step(graph::value(states[0]), std::vector<graph::value>(states.begin() + 1, states.end()));
    if (next.size() != start.size()) {
      refuse("a step has returned %zu values for a state of %zu", next.size(), start.size());
    }
    nexts[0] = states[0] + 1;
    std::copy(next.begin(), next.end(), nexts.begin() + 1);
  });
  var carries = apply_op<carry_op>(states.back(), starts.back(), nexts.back());
  for (std::size_t k = start.size(); k-- > 0;) {
    carries = carry_list(apply_op<carry_op>(states[k], starts[k], nexts[k]), carries);
  }
  const var loop = apply_op<loop_op>(apply_op<step_count_op>(count), true, carries);
  std::vector<graph::value> results(start.size());
  std::transform(states.begin() + 1, states.end(), results.begin(),
                 [&](const var& state) { return apply_op<loop_result_op>(loop, state); });
  return results;
}

} // namespace sinter
