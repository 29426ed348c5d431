// Loops that each element runs by itself.
#pragma once

#include <sinter/ops/logic.hpp>
#include <sinter/ops/recurrence.hpp>

namespace sinter {
namespace detail {

/// Calls a user's function on these leading operands, and on a state in the form of its start.
template <class Form, class... States>
constexpr auto on_state(const auto& function, const output_list<States...>& flat,
                        const auto&... leading) {
  return unpacked(outputs(state_like<Form>(flat)),
                  [&](const auto&... state) { return function(leading..., state...); });
}

} // namespace detail

/// The state after `step(i, state...)` for i = 0 to count - 1. A state is one value, a vec, a mat
/// or `outputs` of those, and the count is a constant or a parameter.
template <operand Count, detail::output Start, class Step>
constexpr auto iterate(const Count& count, const Start& start, const Step& step) {
  using namespace detail;
  const auto advance = [&](const auto& i, const auto&... state) {
    return outputs(i + 1_c, next_states(on_state<Start>(step, outputs(state...), i), state...));
  };
  const auto all =
      recurrence_of(outputs(0_c, flattened_state(start)), count, advance, components_in<Start>);
  const auto loop = all.loop(count, truth<true>{});
  return state_like<Start>(unpacked(all.states, [&](const auto& /*i*/, const auto&... state) {
    return outputs(apply_op<loop_result_op>(loop, state)...);
  }));
}

/// The state after `step(state...)` has run while `condition(state...)` holds, for each element
/// alone. An element for which it still holds after `limit` steps gives NaN in its real states.
template <operand Limit, detail::output Start, class Condition, class Step>
constexpr auto iterate_while(const Limit& limit, const Start& start, const Condition& condition,
                             const Step& step) {
  using namespace detail;
  const auto goes_on = [&](const auto& state) {
    return cast<bool>(on_state<Start>(condition, state));
  };
  const auto advance = [&](const auto& going, const auto&... state) {
    using holder = holder_for<std::remove_cvref_t<decltype(going)>>;
    const auto next =
        flattened_state<holder>(next_states(on_state<Start>(step, outputs(state...)), state...));
    const auto moved = [&](const auto& to, const auto& from) { return where(going, to, from); };
    return outputs(going & goes_on(next), zipped(moved, next, outputs(state...)));
  };
  const auto starts = flattened_state<holder_for<Limit>>(start);
  const auto all =
      recurrence_of(outputs(goes_on(starts), starts), limit, advance, components_in<Start>);
  const auto loop = all.loop(limit, all.states.template get<0>());
  return state_like<Start>(unpacked(all.states, [&](const auto& going, const auto&... state) {
    const auto is_unfinished = apply_op<loop_result_op>(loop, going);
    return outputs(
        apply_op<unfinished_op>(is_unfinished, apply_op<loop_result_op>(loop, state))...);
  }));
}

} // namespace sinter
