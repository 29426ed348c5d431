// Recurrences along an axis.
//
// The op itself gives the states before each element. Those after it are the step of these, element
// by element. That way round, the derivative of a scan is another scan.
#pragma once

#include <sinter/core/index.hpp>
#include <sinter/ops/loops.hpp>
#include <sinter/ops/reductions.hpp>

#include <algorithm>
#include <cstdint>

namespace sinter {
namespace detail {

/// A formula with the shape that all of these broadcast to.
constexpr auto shaped_like(const auto& only) { return only; }

constexpr auto shaped_like(const auto& first, const auto&... rest) {
  return apply_op<second_op>(first, shaped_like(rest...));
}

} // namespace detail

/// The state after each element along an axis, by `step(state..., x...)`. `xs` is one array, or
/// `outputs` of several. A start has one value for each series: it lacks the axis, or has an extent
/// of 1 there.
template <detail::output Xs, detail::output Start, class Step>
  requires(!detail::has_tensors<Xs>)
constexpr auto scan(const Xs& xs, const Start& start, const Step& step,
                    detail::signed_index axis = -1) {
  using namespace detail;
  const auto elements = flattened_state(xs);
  const auto advance = [&](const auto&... state) {
    const auto on_elements = [&](const auto&... given) {
      return unpacked(elements, [&](const auto&... x) { return step(given..., x...); });
    };
    return next_states(on_state<Start>(on_elements, outputs(state...)), state...);
  };
  const auto all = recurrence_of(flattened_state(start), elements.template get<0>(), advance,
                                 components_in<Start>);
  const auto shape_of = [](const auto&... each) { return shaped_like(each...); };
  const auto series = unpacked(outputs(elements, all.nexts), shape_of);
  // An axis that no array has is refused by the call.
  const std::int64_t along = std::clamp(axis.value, -several_axes / 4, several_axes / 4);
  const auto lined = [&](const auto& first, const auto& state) {
    return apply_array<array_kind::reshape>(
        where(true, first, common_zero(state, state)),
        apply_array<array_kind::lined>(first, series, static_cast<int>(along)));
  };
  const auto whole = unpacked(outputs(series, zipped(lined, all.starts, all.states)), shape_of);
  const auto node = apply_array<array_kind::scan>(whole, static_cast<int>(scan_code(along, false)),
                                                  all.carries(lined));
  const auto before = transformed(all.states, [&](const auto& state) {
    return apply_array<array_kind::scanned>(node, node, state);
  });
  const auto typed = [](const auto& after, const auto& state) { return where(true, after, state); };
  return state_like<Start>(zipped(typed, unpacked(before, advance), before));
}

/// The running sum along an axis, from the first element on. Integers widen to 64 bits.
template <expression X>
constexpr auto cumsum(const X& x, detail::signed_index axis = -1) {
  const auto total = sum(x);
  return scan(
      x, -detail::common_zero(total, total), [](auto so_far, auto next) { return so_far + next; },
      axis);
}

/// The running product.
template <expression X>
constexpr auto cumprod(const X& x, detail::signed_index axis = -1) {
  using namespace literals;
  const auto total = sum(x);
  return scan(
      x, detail::common_zero(total, total) + 1_c,
      [](auto so_far, auto next) { return so_far * next; }, axis);
}

} // namespace sinter
