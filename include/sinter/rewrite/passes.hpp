// Making optimizers: groups of rules, walks, sequences, equilibria and choices.
// runtime/optimize/passes.hpp has the same functions for parts that are known only at run time.
#pragma once

#include <sinter/rewrite/measure.hpp>
#include <sinter/rewrite/optimizer.hpp>

#include <cstddef>

namespace sinter {
namespace detail {

/// A list of what a walk tries in turn.
template <class Rules>
using items_of = mp_if<mp_similar<Rules, mp_list<>>, Rules, mp_list<Rules>>;

template <class Plan>
struct planned : optimizer_base<planned<Plan>> {
  using plan = Plan;
  static constexpr bool is_strict = false;
};

template <class Walk>
struct walk : optimizer_base<walk<Walk>> {
  using plan = Walk;
  static constexpr bool is_strict = false;

  /// Only at the nodes of these ops, which are named by patterns such as `exp(a)`.
  template <op_pattern... Ops>
  [[nodiscard]] constexpr planned<on_ops<op_set<true, head_of<Ops>...>, Walk>>
  on(Ops... /*ops*/) const {
    return {};
  }
};

template <template <class...> class Strategy, class... Rules>
using walk_of = walk<phase<Strategy, items_of<Rules>...>>;

/// An optimizer, or rules that stand for one walk.
template <class T>
concept static_pass = optimizer<T> || static_rules<T>;

template <class T>
struct as_pass : mp_if_c<counts_uses<T>, walk_of<downwards, T>, walk_of<upwards, T>> {};

template <optimizer T>
struct as_pass<T> : T {};

template <class T>
using plan_of = typename as_pass<T>::plan;

template <class... Passes>
struct sequence_of : optimizer_base<sequence_of<Passes...>> {
  using plan = in_sequence<plan_of<Passes>...>;
  static constexpr bool is_strict = (as_pass<Passes>::is_strict || ...);
};

template <class Limits, class Steps, class Finals = mp_list<>, class Cleaners = mp_list<>>
struct equilibrium_of;

template <class Limits, class... Steps, class... Finals, class... Cleaners>
struct equilibrium_of<Limits, mp_list<Steps...>, mp_list<Finals...>, mp_list<Cleaners...>>
    : optimizer_base<
          equilibrium_of<Limits, mp_list<Steps...>, mp_list<Finals...>, mp_list<Cleaners...>>> {
  template <class Step>
  using cleaned = mp_list<plan_of<Step>, plan_of<Cleaners>...>;

  using plan = until_settled<Limits, phase<in_sequence, cleaned<Steps>..., cleaned<Finals>...>>;
  static constexpr bool is_strict = sequence_of<Steps..., Finals..., Cleaners...>::is_strict;

  /// Adds passes that run at the end of each round.
  template <static_pass... More>
  [[nodiscard]] constexpr auto finally(More... /*passes*/) const {
    return equilibrium_of<Limits, mp_list<Steps...>, mp_list<Finals..., More...>,
                          mp_list<Cleaners...>>{};
  }

  /// Adds passes that run after each of the other passes.
  template <static_pass... More>
  [[nodiscard]] constexpr auto cleaning(More... /*passes*/) const {
    return equilibrium_of<Limits, mp_list<Steps...>, mp_list<Finals...>,
                          mp_list<Cleaners..., More...>>{};
  }

  /// It stops after so many rounds, or when the graph is so many times as large as at the start.
  template <std::size_t Rounds, std::size_t Growth = default_growth>
    requires(Rounds > 0 && Growth > 0)
  [[nodiscard]] constexpr auto limit() const {
    return equilibrium_of<limits<Rounds, Growth>, mp_list<Steps...>, mp_list<Finals...>,
                          mp_list<Cleaners...>>{};
  }
};

template <class Cost, class... Passes>
struct cheapest_of : optimizer_base<cheapest_of<Cost, Passes...>> {
  using plan = least_cost<Cost, plan_of<Passes>...>;
  static constexpr bool is_strict = sequence_of<Passes...>::is_strict;

  /// Compares the alternatives by a constexpr cost function of each op's name and dtype.
  template <auto Function>
    requires std::is_invocable_r_v<double, decltype(Function), std::string_view, dtype>
  [[nodiscard]] constexpr cheapest_of<given_cost<Function>, Passes...> by() const {
    return {};
  }
};

template <class... Ops>
struct lowering_to : optimizer_base<lowering_to<Ops...>> {
  using plan = in_sequence<on_ops<op_set<false, Ops...>, to_fixed_point<folding<true>, lowering>>,
                           within_ops<op_set<true, Ops...>>>;
  static constexpr bool is_strict = true;
};

} // namespace detail

/// A rule by which any op on constants becomes a constant. Its name is "fold".
inline constexpr detail::folding<false> fold_constants{};

/// A group of rules, of which the first that matches applies.
template <detail::static_rules... Rules>
constexpr auto first_of(Rules... /*rules*/) {
  return detail::phase<detail::mp_list, detail::items_of<Rules>...>{};
}

/// A group of rules that applies to one node again and again, until none matches.
template <detail::static_rules... Rules>
constexpr auto repeated(Rules... /*rules*/) {
  return detail::phase<detail::repeating, detail::rules_of<Rules>...>{};
}

/// Tries the rules once on each node, after its operands, and not on what they make.
template <detail::static_rules... Rules>
constexpr auto bottom_up(Rules... /*rules*/) {
  static_assert(detail::voiced<detail::uncounted_walk<detail::counts_uses<Rules...>>>);
  return detail::walk_of<detail::upwards, Rules...>{};
}

/// Tries the rules once on each node, before its operands, and not on what they make.
template <detail::static_rules... Rules>
constexpr auto top_down(Rules... /*rules*/) {
  return detail::walk_of<detail::downwards, Rules...>{};
}

/// Tries the rules on each node, after its operands, and on what they make, until none matches.
template <detail::static_rules... Rules>
constexpr auto fixed_point(Rules... /*rules*/) {
  static_assert(detail::voiced<detail::uncounted_walk<detail::counts_uses<Rules...>>>);
  return detail::walk_of<detail::to_fixed_point, detail::rules_of<Rules>...>{};
}

template <detail::static_pass... Passes>
constexpr detail::sequence_of<Passes...> sequence(Passes... /*passes*/) {
  return {};
}

/// Runs the passes in turn, round after round, until a round changes nothing.
template <detail::static_pass... Passes>
constexpr auto equilibrium(Passes... /*passes*/) {
  using namespace detail;
  return equilibrium_of<limits<default_rounds, default_growth>, mp_list<Passes...>>{};
}

/// Runs each alternative on the same graph, and keeps the first of the cheapest results.
template <detail::static_pass First, detail::static_pass... Others>
constexpr detail::cheapest_of<detail::estimated_cost, First, Others...>
cheapest(First /*first*/, Others... /*others*/) {
  return {};
}

/// Rewrites every op but these, which are named by patterns such as `exp(a)`, by its own `lower`
/// and the rules that `with` adds. Any that is left, other than a cast, is an error.
template <detail::op_pattern... Ops>
constexpr detail::lowering_to<detail::head_of<Ops>...> lower_to(Ops... /*ops*/) {
  return {};
}

} // namespace sinter
