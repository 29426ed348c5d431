// Running an optimizer's plan over the roots of a graph, on types.
#pragma once

#include <sinter/rewrite/measure.hpp>
#include <sinter/typed/algebra_pass.hpp>
#include <sinter/typed/fixed_point.hpp>
#include <sinter/typed/walk.hpp>

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace sinter::detail {

/// An equilibrium that did not settle, and the rules of its last round.
template <stop_reason Reason, class Unsettled>
struct cut_short {};

template <class Note>
using is_name = mp_bool<requires { Note::value; }>;

/// `Notes` has the names of the rules that fired, and any `cut_short`; but only if `Reporting`.
template <class Roots, class Notes = mp_list<>>
struct optimization {
  using roots = Roots;
  using notes = Notes;
};

// GCC spells out the arguments of every class that it instantiates, and a list of rules is
// kilobytes long. So a part of a plan goes by a short name, whose `type` it is, and no class of
// Mp11's gets to see it.

template <class Optimizer>
struct whole_plan {
  using type = typename Optimizer::plan;
};

template <std::size_t I, class Strategy>
extern Strategy part_at;

template <std::size_t I, template <class...> class Strategy, class... Parts>
extern pack_at<I, Parts...> part_at<I, Strategy<Parts...>>;

template <class Pass, std::size_t I>
struct part {
  using type = decltype(part_at<I, typename Pass::type>);
};

/// The `optimization` after a pass.
template <class State, class Pass, bool Reporting, class Strategy>
extern State run_strategy;

template <class State, class Pass, bool Reporting>
using ran = decltype(run_strategy<State, Pass, Reporting, typename Pass::type>);

// Walks

/// Takes in the outcomes of a walk, one for each root. If one is a loop, nothing changes.
template <class State, class Outcomes>
struct take_in;

template <class Roots, class Notes, class... Outcomes>
struct take_in<optimization<Roots, Notes>, mp_list<Outcomes...>> {
  static_assert(voiced<loop_error<mp_front<typename first_unsettled<Outcomes...>::type>>>);
  using type = optimization<Roots, Notes>;
};

template <class Roots, class Notes, class... Xs, class... Fired, drift... By>
struct take_in<optimization<Roots, Notes>, mp_list<settled<Xs, Fired, By>...>> {
  using type = optimization<mp_list<Xs...>, mp_set_union<Notes, Fired...>>;
};

template <class State, class Rewriter>
using walked =
    typename take_in<State, mp_apply<Rewriter::template outcomes, typename State::roots>>::type;

template <class State, class Pass, bool Reporting, class... Rules>
extern walked<State, fixed_point_rewriter<Pass, Reporting>>
    run_strategy<State, Pass, Reporting, to_fixed_point<Rules...>>;

template <class State, class Pass, bool Reporting, class... Rules>
extern walked<State, upward_rewriter<Pass, Reporting>>
    run_strategy<State, Pass, Reporting, upwards<Rules...>>;

template <class State, class Pass, bool Reporting, class... Rules>
extern walked<State, downward_rewriter<Pass, Reporting>>
    run_strategy<State, Pass, Reporting, downwards<Rules...>>;

/// The index of rules reads the set.
template <class State, class Pass, bool Reporting, class Set, class Walk>
extern decltype(run_strategy<State, Pass, Reporting, Walk>)
    run_strategy<State, Pass, Reporting, on_ops<Set, Walk>>;

// Sequences

template <class State, class Pass, bool Reporting, class Parts>
extern State run_parts;

template <class State, class Pass, bool Reporting, std::size_t I, std::size_t... Rest>
extern decltype(run_parts<ran<State, part<Pass, I>, Reporting>, Pass, Reporting,
                          std::index_sequence<Rest...>>)
    run_parts<State, Pass, Reporting, std::index_sequence<I, Rest...>>;

template <class State, class Pass, bool Reporting, class... Passes>
extern decltype(run_parts<State, Pass, Reporting, std::index_sequence_for<Passes...>>)
    run_strategy<State, Pass, Reporting, in_sequence<Passes...>>;

// The others are rare, and so are written for the reader, as functions.

/// The sum of `measure` over the ops of a graph.
template <class... Roots>
constexpr double total(mp_list<Roots...> /*roots*/, auto measure) {
  double sum = 0;
  for (step_index i = 0; i < tape_of<Roots...>::value.size; ++i) {
    const term& node = *tape_of<Roots...>::value.steps[i].node;
    sum += counts_as_op(node) ? measure(node) : 0;
  }
  return sum;
}

template <class Roots>
inline constexpr auto op_count =
    static_cast<std::size_t>(total(Roots{}, [](const term& /*node*/) { return 1.0; }));

template <class Round, bool Reporting, std::size_t Rounds, std::size_t Growth, std::size_t Start,
          std::size_t Count = 1, class Roots, class Notes>
constexpr auto run_rounds(optimization<Roots, Notes> /*state*/) {
  using last = ran<optimization<Roots>, Round, Reporting>;
  using roots = typename last::roots;
  using notes = mp_set_union<Notes, typename last::notes>;
  constexpr stop_reason reason = limit_reached(Count, Rounds, op_count<roots>, Start, Growth);
  if constexpr (std::is_same_v<roots, Roots>) {
    return optimization<roots, notes>{};
  } else if constexpr (reason != stop_reason::finished) {
    return optimization<roots,
                        mp_set_union<notes, mp_list<cut_short<reason, typename last::notes>>>>{};
  } else {
    return run_rounds<Round, Reporting, Rounds, Growth, Start, Count + 1>(
        optimization<roots, notes>{});
  }
}

template <class State, class Pass, bool Reporting, std::size_t Rounds, std::size_t Growth,
          class Round>
extern decltype(run_rounds<part<Pass, 1>, Reporting, Rounds, Growth,
                           op_count<typename State::roots>>(
    State{})) run_strategy<State, Pass, Reporting, until_settled<limits<Rounds, Growth>, Round>>;

template <class Walk, bool Reporting, class Steps, std::size_t Count = 1, class... Roots,
          class Notes>
constexpr auto run_algebra(optimization<mp_list<Roots...>, Notes> state) {
  using swept = algebra_on<Steps, Roots...>;
  if constexpr (std::is_same_v<typename swept::roots, mp_list<Roots...>>) {
    return state;
  } else {
    using fired = mp_if_c<Reporting, typename swept::fired, mp_list<>>;
    using last = ran<optimization<typename swept::roots, fired>, Walk, Reporting>;
    using roots = typename last::roots;
    using notes = mp_set_union<Notes, typename last::notes>;
    if constexpr (std::is_same_v<roots, mp_list<Roots...>>) {
      return optimization<roots, notes>{};
    } else if constexpr (Count == default_rounds) {
      using limit = cut_short<stop_reason::round_limit, typename last::notes>;
      return optimization<roots, mp_set_union<notes, mp_list<limit>>>{};
    } else {
      return run_algebra<Walk, Reporting, Steps, Count + 1>(optimization<roots, notes>{});
    }
  }
}

/// A graph that has nothing for the steps costs no tape.
template <class State, class Walk, bool Reporting, class Steps>
extern State run_algebra_if_any;

template <class... Roots, class Notes, class Walk, bool Reporting, class... Steps>
  requires(needs_algebra((0U | ... | Steps::bit), (Roots::info.wrapping || ...)))
extern decltype(run_algebra<Walk, Reporting, mp_list<Steps...>>(
    optimization<mp_list<Roots...>, Notes>{}))
    run_algebra_if_any<optimization<mp_list<Roots...>, Notes>, Walk, Reporting, mp_list<Steps...>>;

template <class State, class Pass, bool Reporting, class Walk, class... Steps>
extern decltype(run_algebra_if_any<ran<State, part<Pass, 0>, Reporting>, part<Pass, 0>, Reporting,
                                   mp_list<Steps...>>)
    run_strategy<State, Pass, Reporting, with_algebra<Walk, Steps...>>;

template <class Cost, class State, class Pass, bool Reporting, std::size_t... I>
constexpr auto run_cheapest(std::index_sequence<I...> /*alternatives*/) {
  using results = mp_list<ran<State, part<Pass, I + 1>, Reporting>...>;
  constexpr auto measure = [](const term& node) { return Cost::of(node) * weight_of(node); };
  constexpr double costs[] = {total(typename mp_at_c<results, I>::roots{}, measure)...};
  return mp_at_c<results, std::min_element(costs, costs + sizeof...(I)) - costs>{};
}

template <class State, class Pass, bool Reporting, class Cost, class... Passes>
extern decltype(run_cheapest<Cost, State, Pass, Reporting>(std::index_sequence_for<Passes...>{}))
    run_strategy<State, Pass, Reporting, least_cost<Cost, Passes...>>;

template <bool Exist>
struct chosen_outputs {
  static_assert(Exist, "sinter: from<...>() needs the positions of outputs, counted from 0.");
};

template <class Pass, bool Reporting, class... Roots, class Notes, std::size_t... Chosen,
          std::size_t... I>
constexpr auto run_chosen(optimization<mp_list<Roots...>, Notes> state,
                          positions<Chosen...> /*chosen*/, std::index_sequence<I...> /*all*/) {
  constexpr bool exist = sizeof...(Chosen) != 0 && ((Chosen < sizeof...(Roots)) && ...);
  if constexpr (voiced<chosen_outputs<exist>> && exist) {
    using result =
        ran<optimization<mp_list<mp_at_c<mp_list<Roots...>, Chosen>...>, Notes>, Pass, Reporting>;
    // The new roots come first, and so are found first.
    using places = mp_list<mp_size_t<Chosen>..., mp_size_t<I>...>;
    using both = mp_append<typename result::roots, mp_list<Roots...>>;
    return optimization<mp_list<mp_at<both, mp_find<places, mp_size_t<I>>>...>,
                        typename result::notes>{};
  } else {
    return state;
  }
}

template <class... Roots, class Notes, class Pass, bool Reporting, class Positions, class Inner>
extern decltype(run_chosen<part<Pass, 1>, Reporting>(
    optimization<mp_list<Roots...>, Notes>{}, Positions{},
    std::index_sequence_for<Roots...>{})) run_strategy<optimization<mp_list<Roots...>, Notes>, Pass,
                                                       Reporting, from_outputs<Positions, Inner>>;

template <class Name>
struct op_left_over {
  static_assert(sizeof(Name) == 0, "sinter: lower_to(...) cannot express the op named in "
                                   "op_left_over<...>; allow it, or add a rule for it by .with().");
};

template <class... Ops, class... Roots, class Notes>
constexpr auto require_ops(optimization<mp_list<Roots...>, Notes> state) {
  using tape = tape_of<Roots...>;
  constexpr step_index stray = [] {
    const auto is_allowed = [](const step& at) {
      return !counts_as_op(*at.node) || at.node->op->is_cast ||
             ((at.node->op->name == Ops::traits.name) || ...);
    };
    return static_cast<step_index>(
        std::find_if_not(tape::value.steps, tape::value.steps + tape::value.size, is_allowed) -
        tape::value.steps);
  }();
  if constexpr (stray != tape::value.size) {
    static_assert(voiced<op_left_over<legible<name_of_op<head_of<node_at<tape, stray>>>>>>);
  }
  return state;
}

template <class State, class Pass, bool Reporting, class... Ops>
extern decltype(require_ops<Ops...>(
    State{})) run_strategy<State, Pass, Reporting, within_ops<op_set<true, Ops...>>>;

/// The `optimization` of a list of roots.
template <class Roots, class Optimizer, bool Reporting = false>
using optimized = ran<optimization<Roots>, whole_plan<Optimizer>, Reporting>;

} // namespace sinter::detail
