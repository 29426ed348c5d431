// The strategies `upwards` and `downwards`, on types. A `Run` has the `phase_for` a node of the
// graph as it stood, whether it is `reporting`, and for the way down that graph's `tape`.
#pragma once

#include <sinter/typed/computed.hpp>
#include <sinter/typed/outcome.hpp>

#include <cstddef>
#include <type_traits>

namespace sinter::detail {

/// Whether the ops of a pattern are on nodes that have no other use. A new node has none.
template <class Tape>
constexpr bool is_unshared(const Tape& /*graph*/, const void* /*leaf*/, const term& /*node*/,
                           bool /*is_root*/ = false) {
  return true;
}

template <class Tape, class Op, class... Ps>
constexpr bool is_unshared(const Tape& graph, const pattern<Op, Ps...>* /*pattern*/,
                           const term& node, bool is_root = false) {
  std::size_t slot = 0;
  return (is_root || graph.uses(node) <= 1) &&
         (is_unshared(graph, static_cast<Ps*>(nullptr), *node.operands[slot++]) && ...);
}

template <class Tape, class P, class... Ops>
constexpr bool is_unshared(const Tape& graph, const skipping<P, Ops...>* skip, const term& node) {
  return (applies<Ops>(node) || ...)
             ? graph.uses(node) <= 1 && is_unshared(graph, skip, *node.operands[0])
             : is_unshared(graph, static_cast<P*>(nullptr), node);
}

/// What rules have made of a node, their names, and all that their variables matched.
template <class X, class Fired, class Matched>
struct rewritten;

/// What the first of these entries that applies makes of X; or `miss`.
template <class Run, class X, class Entries>
extern miss choose;

template <class Run, class Phase, class X>
using chosen = decltype(choose<Run, X, candidates<Phase, X>>);

template <class Run, class X, class Found, class... Rest>
extern Found take;

template <class Run, class X, class... Rest>
extern decltype(choose<Run, X, type_list<Rest...>>) take<Run, X, miss, Rest...>;

template <class Run, class X, class Name, class Replacement, class... Vs, class... Xs, drift By,
          class... Rest>
extern rewritten<converted<substituted<Replacement, type_list<mp_list<Vs, Xs>...>>, X::info.type>,
                 mp_list<Name>, mp_list<Xs...>>
    take<Run, X, hit<Name, Replacement, type_list<mp_list<Vs, Xs>...>, By>, Rest...>;

template <class Run, class X, class Entry>
extern decltype(attempt<Entry, X>) try_entry;

template <class Run, class X, class P, class Rule>
  requires(!std::is_same_v<decltype(attempt<entry<P, Rule>, X>), miss> &&
           is_single_use<Rule>::value &&
           !is_unshared(Run::tape::value, static_cast<P*>(nullptr), X::info, true))
extern miss try_entry<Run, X, entry<P, Rule>>;

/// Goes on from what a group has made so far.
template <class Run, class Group, class SoFar, class Next = chosen<Run, Group, mp_front<SoFar>>>
extern mp_if<mp_empty<mp_second<SoFar>>, miss, SoFar> repeat;

template <class Run, class Group, class X, class... Fired, class Matched, class Y, class Name,
          class More>
extern decltype(repeat<Run, Group, rewritten<Y, mp_list<Fired..., Name>, mp_append<Matched, More>>>)
    repeat<Run, Group, rewritten<X, mp_list<Fired...>, Matched>, rewritten<Y, mp_list<Name>, More>>;

template <class Run, class Group, class X, class... Fired, class Matched, class Y, class Name,
          class More>
  requires(sizeof...(Fired) == max_rewrite_depth)
extern mp_if_c<voiced<loop_error<mp_unique<mp_drop_c<mp_list<Fired...>, sizeof...(Fired) / 2>>>>,
               miss, void>
    repeat<Run, Group, rewritten<X, mp_list<Fired...>, Matched>, rewritten<Y, mp_list<Name>, More>>;

template <class Run, class X, class... Rules>
extern decltype(repeat<Run, mp_identity<repeating<Rules...>>, rewritten<X, mp_list<>, mp_list<>>>)
    try_entry<Run, X, entry<void, repeating<Rules...>>>;

template <class Run, class X, class Entry, class... Rest>
extern decltype(take<Run, X, decltype(try_entry<Run, X, Entry>), Rest...>)
    choose<Run, X, type_list<Entry, Rest...>>;

/// An op on the outcomes of its operands.
template <bool Reporting, class Op, class... Outcomes>
extern Op rejoin;

template <bool Reporting, class Op, class... Xs, class... Fired>
extern after<Reporting, settled<make<Op, Xs...>>, Fired...>
    rejoin<Reporting, Op, settled<Xs, Fired>...>;

// Upwards

template <class Run, class Old, class Before,
          class Next = chosen<Run, typename Run::template phase_for<Old>, image_in<Before>>>
extern Before apply_once;

template <class Run, class Old, class X, class Fired, class Y, class More, class Matched>
extern after<Run::reporting, settled<Y>, Fired, More>
    apply_once<Run, Old, settled<X, Fired>, rewritten<Y, More, Matched>>;

template <class Run, class X, class Node = unfolded<X>>
extern decltype(apply_once<Run, X, settled<X>>) ascend;

template <class Run, class X, class Op, class... Xs>
extern decltype(apply_once<Run, X,
                           decltype(rejoin<Run::reporting, Op, decltype(ascend<Run, Xs>)...>)>)
    ascend<Run, X, node<Op, Xs...>>;

template <class Phase, bool Reporting>
struct upward_rewriter {
  template <class Reach>
  struct run {
    template <class X>
    using phase_for = with_reach<Phase, Reach::of(X::info)>;
    static constexpr bool reporting = Reporting;

    template <class X>
    struct pass {
      using type = decltype(ascend<run, X>);
    };
  };

  template <class... Roots>
  static auto ascend_all()
      -> mp_list<passed<run<reach_if_asked<Phase, Roots...>>::template pass, Roots>...>;

  template <class... Roots>
  using outcomes = decltype(ascend_all<Roots...>());
};

// Downwards

/// What becomes of a node of the tape.
template <class Run, class X, class Node = unfolded<X>,
          class Next = chosen<Run, typename Run::template phase_for<X>, X>>
extern settled<X> descend;

template <class Run, class X, class Op, class... Xs>
extern decltype(rejoin<Run::reporting, Op, decltype(descend<Run, Xs>)...>)
    descend<Run, X, node<Op, Xs...>, miss>;

template <class Tape, class... Matched>
constexpr bool goes_on_at(const term& node, const term& replaced,
                          mp_list<Matched...>* /*matched*/) {
  bool is_old = ((Matched::info.id == node.id) || ...);
  for (std::size_t slot = 0; slot < replaced.arity; ++slot) {
    is_old = is_old || replaced.operands[slot]->id == node.id;
  }
  return is_old && Tape::value.find(node) < Tape::value.find(replaced);
}

/// What becomes of a part X of the replacement of `Old`.
template <class Run, class Old, class Matched, class X, class Node = unfolded<X>,
          bool = goes_on_at<typename Run::tape>(X::info, Old::info, static_cast<Matched*>(nullptr))>
extern settled<X> resume;

template <class Run, class Old, class Matched, class X, class Node>
extern decltype(descend<Run, X>) resume<Run, Old, Matched, X, Node, true>;

template <class Run, class Old, class Matched, class X, class Op, class... Xs>
extern decltype(rejoin<Run::reporting, Op, decltype(resume<Run, Old, Matched, Xs>)...>)
    resume<Run, Old, Matched, X, node<Op, Xs...>, false>;

template <class Run, class X, class Node, class Y, class Fired, class Matched>
extern after<Run::reporting, decltype(resume<Run, X, Matched, Y>), Fired>
    descend<Run, X, Node, rewritten<Y, Fired, Matched>>;

template <class Phase, bool Reporting>
struct downward_rewriter {
  template <class... Roots>
  struct run {
    using tape = tape_of<Roots...>;
    template <class X>
    using phase_for = with_reach<Phase, reach_on<tape>::of(X::info)>;
    static constexpr bool reporting = Reporting;

    template <class X>
    struct pass {
      using type = decltype(descend<run, X>);
    };
  };

  template <class... Roots>
  static constexpr auto descend_all() {
    if constexpr (tape_of<Roots...>::complete) {
      return mp_list<passed<run<Roots...>::template pass, Roots>...>{};
    } else {
      return mp_list<settled<constant<Roots::info.type, 0>>...>{};
    }
  }

  template <class... Roots>
  using outcomes = decltype(descend_all<Roots...>());
};

} // namespace sinter::detail
