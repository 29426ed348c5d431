// Runs the step of a loop on its states, and finds their dtypes and their level. A state takes the
// dtype that its start and its next value promote to, so the step runs a few times.
#pragma once

#include <sinter/core/list.hpp>
#include <sinter/expr/parameters.hpp>
#include <sinter/ops/loop_parts.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace sinter::detail {

/// What holds the states of a loop that has these operands: a runtime value, a `var`, or else void,
/// if they can be types.
template <class... Xs>
struct holder_among : mp_identity<void> {};

template <class... Xs>
using holder_for = typename holder_among<Xs...>::type;

template <class X, class... Rest>
struct holder_among<X, Rest...>
    : std::conditional<runtime_value<X>, X,
                       mp_if_c<recorded_parameter<X> && std::is_void_v<holder_for<Rest...>>, var,
                               holder_for<Rest...>>> {};

template <class... Xs, class... Rest>
struct holder_among<output_list<Xs...>, Rest...> : holder_among<Xs..., Rest...> {};

/// Calls a function on the members of a list.
template <class... Xs>
constexpr auto unpacked(const output_list<Xs...>& all, const auto& function) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return function(all.template get<I>()...);
  }(std::index_sequence_for<Xs...>{});
}

/// Applies a function to the members of some lists, position by position.
template <class... Xs>
constexpr auto zipped(const auto& function, const output_list<Xs...>& first, const auto&... more) {
  const auto at = [&]<std::size_t I>(mp_size_t<I> /*position*/) {
    return function(first.template get<I>(), more.template get<I>()...);
  };
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return outputs(at(mp_size_t<I>{})...);
  }(std::index_sequence_for<Xs...>{});
}

/// A list of expressions, with the components of any vec or mat in its place.
template <class Holder = void, output X>
constexpr auto flattened_state(const X& x) {
  if constexpr (std::is_void_v<holder_for<Holder, X>>) {
    return transformed(outputs(x), []<class Each>(const Each& each) {
      if constexpr (expression<Each>) {
        return each;
      } else {
        return as_draft(each);
      }
    });
  } else {
    component_list<components_in<X>> all;
    all.add(x);
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return outputs(holder_for<Holder, X>(all.at[I])...);
    }(std::make_index_sequence<components_in<X>>{});
  }
}

/// The inverse of that: a list like `Form`, which may have vecs and mats.
template <class Form, class... Xs>
constexpr auto gathered_state(const Xs&... xs) {
  if constexpr (has_tensors<Form>) {
    return component_list<sizeof...(Xs)>{{xs...}}.template take<listed<Form>>();
  } else {
    return outputs(xs...);
  }
}

/// The same, but one value unless `Form` is a list.
template <class Form, class... Xs>
constexpr auto state_like(const output_list<Xs...>& flat) {
  auto all = unpacked(flat, [](const auto&... xs) { return gathered_state<Form>(xs...); });
  if constexpr (is_outputs<Form>) {
    return all;
  } else {
    return all.template get<0>();
  }
}

template <bool Fits>
struct result_of_step {
  static_assert(Fits, "sinter: a step must return as many values as the state has: one, or "
                      "sinter::outputs(...) like the start.");
};

/// What a step has returned, as a flat list. After an error, the states take its place.
template <class Result, class... States>
constexpr auto next_states([[maybe_unused]] const Result& next,
                           [[maybe_unused]] const States&... states) {
  constexpr bool fits = output<Result> && components_in<Result> == sizeof...(States);
  if constexpr (voiced<result_of_step<fits>> && fits) {
    return flattened_state(next);
  } else {
    return outputs(states...);
  }
}

constexpr auto carry_list(const auto& carry) { return carry; }

constexpr auto carry_list(const auto& first, const auto&... rest) {
  return apply_op<carries_op>(first, carry_list(rest...));
}

template <class States, class Starts, class Nexts>
struct recurrence {
  States states;
  Starts starts;
  Nexts nexts;

  /// `start_of(start, state)` may change each start.
  [[nodiscard]] constexpr auto carries(const auto& start_of) const {
    const auto carry = [&](const auto& state, const auto& start, const auto& next) {
      return apply_op<carry_op>(state, start_of(start, state), next);
    };
    return unpacked(zipped(carry, states, starts, nexts),
                    [](const auto&... all) { return carry_list(all...); });
  }

  [[nodiscard]] constexpr auto loop(const auto& count, const auto& going) const {
    return apply_op<loop_op>(apply_op<step_count_op>(count), going,
                             carries([](const auto& start, const auto&) { return start; }));
  }
};

template <class States, class Starts, class Nexts>
recurrence(States, Starts, Nexts) -> recurrence<States, Starts, Nexts>;

// States that are types

template <std::size_t Level, dtype... Types, std::size_t... I>
constexpr auto typed_states(std::index_sequence<I...> /*positions*/) {
  return outputs(
      make<state_op, constant<dtype::int64, state_key(Level, I)>, constant<Types, 0>>{}...);
}

template <std::size_t Level, dtype... Types, class... Starts>
constexpr auto typed_recurrence(const output_list<Starts...>& starts, const auto& step) {
  constexpr auto states = typed_states<Level, Types...>(std::index_sequence_for<Starts...>{});
  return [&]<class... Nexts>(output_list<Nexts...>* /*types*/) {
    if constexpr (Level != 0 && ((promote(Types, shape_of<Nexts>::info.type) == Types) && ...)) {
      return recurrence{states, starts, unpacked(states, step)};
    } else {
      constexpr std::size_t level =
          Level != 0 ? Level : 1U + std::max({shape_of<Nexts>::info.loops.highest_on_trial...});
      return typed_recurrence<level, promote(Types, shape_of<Nexts>::info.type)...>(starts, step);
    }
  }(static_cast<decltype(unpacked(states, step))*>(nullptr));
}

// States that are `var`s

/// Whether the dtype of this zero holds the next value. `presumed` is the answer for records.
constexpr bool is_wide_enough(const var& zero, const var& next, bool presumed) {
  const dtype type = recorder::type_of(zero);
  const bool are_typed = recorder::has_type(zero) && recorder::has_type(next);
  return are_typed ? promote(type, recorder::type_of(next)) == type : presumed;
}

/// Runs `step()`, which reads the states and writes the next values, until their dtypes have
/// settled. Records have no dtypes to compare, so they get a fixed number of `trials`. `owner` is a
/// value of the formula, if one is known.
constexpr void settle_states(bare_span<const var> starts, bare_span<var> states,
                             bare_span<var> nexts, var owner, std::size_t trials,
                             const auto& step) {
  const list<var> zeros(starts.size());
  const auto widen = [&](bare_span<const var> values, bool is_first) {
    for (const var& each : values) {
      owner = recorder::has_owner(owner) || !recorder::has_owner(each) ? owner : each;
    }
    for (std::size_t k = 0; k < values.size(); ++k) {
      zeros[k] = apply_op<common_zero_op>(is_first ? values[k] : zeros[k], values[k], owner);
    }
  };
  widen(starts, true);
  for (std::size_t level = 0, round = 0;; ++round) {
    for (std::size_t k = 0; k < states.size(); ++k) {
      states[k] = apply_op<state_op>(static_cast<std::int64_t>(state_key(level, k)), zeros[k]);
    }
    step();
    bool is_settled = level != 0;
    for (std::size_t k = 0; k < states.size(); ++k) {
      is_settled = is_settled && is_wide_enough(zeros[k], nexts[k], round >= trials);
      if (round == 0) {
        level = std::max<std::size_t>(level, 1U + recorder::loops_in(nexts[k]).highest_on_trial);
      }
    }
    if (is_settled) {
      return;
    }
    widen({nexts.data(), nexts.size()}, false);
  }
}

/// A wider dtype passes from one state to the next in each trial, and three of them are enough for
/// most steps.
inline constexpr std::size_t most_trials = 3;

template <class Holder, class... Starts>
constexpr auto held_recurrence(const output_list<Starts...>& starts, const auto& step,
                               const var& owner, std::size_t trials) {
  constexpr std::size_t count = sizeof...(Starts);
  component_list<count> first;
  component_list<count> states;
  component_list<count> nexts;
  first.add(starts);
  const auto held = []<std::size_t... I>(const auto& all, std::index_sequence<I...>) {
    return outputs(Holder(all.at[I])...);
  };
  constexpr std::index_sequence_for<Starts...> each;
  settle_states({first.at, count}, {states.at, count}, {nexts.at, count}, owner, trials, [&] {
    nexts.next = 0;
    nexts.add(unpacked(held(states, each), step));
  });
  return recurrence{held(states, each), held(first, each), held(nexts, each)};
}

/// `step` takes a state for each of the starts, and returns a flat list of their next values. What
/// holds them depends on the starts, on one `other` operand of the loop, and on what the step
/// captures.
template <class... Starts, class Other>
constexpr auto recurrence_of(const output_list<Starts...>& starts, const Other& other,
                             const auto& step, [[maybe_unused]] std::size_t trials) {
  using given = holder_for<Starts..., Other>;
  if constexpr (!std::is_void_v<given>) {
    return held_recurrence<given>(starts, step, other, std::min(trials, most_trials));
  } else {
    using trial = decltype(typed_states<0, shape_of<Starts>::info.type...>(
        std::index_sequence_for<Starts...>{}));
    using captured = holder_for<decltype(unpacked(trial{}, step))>;
    if constexpr (std::is_void_v<captured>) {
      return typed_recurrence<0, shape_of<Starts>::info.type...>(starts, step);
    } else {
      return held_recurrence<captured>(starts, step, 0, std::min(trials, most_trials));
    }
  }
}

/// The constant 0, of the dtype that x and y promote to.
template <operand X, operand Y>
constexpr auto common_zero([[maybe_unused]] const X& x, [[maybe_unused]] const Y& y) {
  if constexpr (std::is_void_v<holder_for<X, Y>>) {
    return constant<promote(shape_of<X>::info.type, shape_of<Y>::info.type), 0>{};
  } else {
    return apply_op<common_zero_op>(x, y, x);
  }
}

} // namespace sinter::detail
