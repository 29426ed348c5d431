// The strategies of rewrite/optimizer.hpp, on types.
#pragma once

#include <sinter/rewrite/optimizer.hpp>
#include <sinter/typed/attempt.hpp>

#include <cstddef>

namespace sinter::detail {

// Rewriting has one of two outcomes. Both carry the names of rules.

/// The new expression, and the rules that fired on the way.
template <class X, class Fired = mp_list<>>
struct settled {
  using expression = X;
  using fired = Fired;
};

/// The rules that were still at work when the limit came.
template <class Looping>
struct unsettled;

template <class Outcome, class... Earlier>
struct precede {
  using type = Outcome;
};

template <class X, class Fired, class... Earlier>
struct precede<settled<X, Fired>, Earlier...> {
  using type = settled<X, mp_set_union<Earlier..., Fired>>;
};

template <bool Reporting>
struct history {
  template <class Outcome, class... Earlier>
  using fn = typename precede<Outcome, Earlier...>::type;
};

template <>
struct history<false> {
  template <class Outcome, class...>
  using fn = Outcome;
};

/// An outcome, after the lists of rules that led up to it. Only `explain` pays to keep those.
template <bool Reporting, class Outcome, class... Earlier>
using after = typename history<Reporting>::template fn<Outcome, Earlier...>;

/// What became of a rule's replacement, as the outcome of that rule. A replacement keeps the dtype
/// of what it replaces. Only the deeper half of a chain is blamed; the rest may have led into it.
template <class Outcome, class Name, dtype Type, bool Reporting, bool Blame>
struct credit {
  using type = Outcome;
};

template <class X, class Fired, class Name, dtype Type, bool Reporting, bool Blame>
struct credit<settled<X, Fired>, Name, Type, Reporting, Blame> {
  using type = after<Reporting, settled<converted<X, Type>, Fired>, mp_list<Name>>;
};

template <class Looping, class Name, dtype Type, bool Reporting>
struct credit<unsettled<Looping>, Name, Type, Reporting, true> {
  using type = unsettled<mp_set_push_front<Looping, Name>>;
};

template <class Outcome>
using is_unsettled = mp_similar<Outcome, unsettled<void>>;

// The fixed point. A `Run` has the `phase`, and says whether it is `reporting`.

/// Rewrites a graph.
template <class Run, class X>
extern X visit;

/// Instantiates a replacement, settling each node as it is made.
template <class Run, std::size_t Depth, class P, class Bound>
extern P build;

/// What becomes of a node on which a rule has fired, or none.
template <class Run, std::size_t Depth, class X, class Hit>
extern settled<X> fire;

/// Rewrites a node whose operands are settled.
template <class Run, std::size_t Depth, class X>
using settle = decltype(fire<Run, Depth, X, first_hit<typename Run::phase, X>>);

template <class Run, std::size_t Depth, class X, class Name, class Replacement, class Bound>
extern typename credit<decltype(build<Run, Depth + 1, Replacement, Bound>), Name, X::info.type,
                       Run::reporting, (2 * Depth >= max_rewrite_depth)>::type
    fire<Run, Depth, X, hit<Name, Replacement, Bound>>;

template <class Run, std::size_t Depth, class X, class Name, class Replacement, class Bound>
  requires(Depth >= max_rewrite_depth)
extern unsettled<mp_list<Name>> fire<Run, Depth, X, hit<Name, Replacement, Bound>>;

template <class... Outcomes>
struct first_unsettled {
  using type = mp_at<mp_list<Outcomes...>, mp_find_if<mp_list<Outcomes...>, is_unsettled>>;
};

/// Makes and settles a node from operands that are `Done`, and patterns still `ToBuild`. It stops
/// at the first that does not settle, or a rule that grows both would take exponential time.
template <class Run, std::size_t Depth, class Op, class ToBuild, class Bound, class... Done>
extern typename first_unsettled<Done...>::type assemble;

template <class Run, std::size_t Depth, class Op, class P, class... Ps, class Bound, class... Xs,
          class... Fired>
extern decltype(assemble<Run, Depth, Op, mp_list<Ps...>, Bound, settled<Xs, Fired>...,
                         decltype(build<Run, Depth + 1, P, Bound>)>)
    assemble<Run, Depth, Op, mp_list<P, Ps...>, Bound, settled<Xs, Fired>...>;

template <class Run, std::size_t Depth, class Op, class Bound, class... Xs, class... Fired>
extern after<Run::reporting, settle<Run, Depth, make<Op, Xs...>>, Fired...>
    assemble<Run, Depth, Op, mp_list<>, Bound, settled<Xs, Fired>...>;

template <class Run, std::size_t Depth, std::size_t I, bool ConstantsOnly, class Bound>
extern settled<substituted<variable<I, ConstantsOnly>, Bound>>
    build<Run, Depth, variable<I, ConstantsOnly>, Bound>;

template <class Run, std::size_t Depth, dtype Type, std::uint64_t Bits, class Bound>
extern settled<constant<Type, Bits>> build<Run, Depth, constant<Type, Bits>, Bound>;

template <class Run, std::size_t Depth, class Op, class... Ps, class Bound>
extern decltype(assemble<Run, Depth, Op, mp_list<Ps...>, Bound>)
    build<Run, Depth, pattern<Op, Ps...>, Bound>;

template <class Run, std::size_t Depth, class X, class Bound>
extern passed<Run::template pass, X> build<Run, Depth, whole<X>, Bound>;

template <class Run, class X>
  requires(X::info.arity == 0)
extern settle<Run, 0, X> visit<Run, X>;

template <class Run, class Op, class... Xs>
extern decltype(assemble<Run, 0, Op, mp_list<>, void, decltype(visit<Run, Xs>)...>)
    visit<Run, node<Op, Xs...>>;

template <class Run, std::uint64_t High, std::uint64_t Low>
extern decltype(visit<Run, unfolded<handle<High, Low>>>) visit<Run, handle<High, Low>>;

template <class Phase, bool Reporting>
struct fixed_point_rewriter {
  using phase = Phase;
  static constexpr bool reporting = Reporting;

  template <class X>
  struct pass {
    using type = decltype(visit<fixed_point_rewriter, X>);
  };

  template <class... Roots>
  using outcomes = mp_list<passed<pass, Roots>...>;
};

/// Whether the ops of a pattern, below its root, are on nodes that have one use.
template <class Tape>
constexpr bool absorbs_only_its_own(const Tape& /*graph*/, const void* /*leaf*/,
                                    const term& /*node*/, bool /*is_root*/ = false) {
  return true;
}

template <class Tape, class Op, class... Ps>
constexpr bool absorbs_only_its_own(const Tape& graph, const pattern<Op, Ps...>* /*pattern*/,
                                    const term& node, bool is_root = false) {
  std::size_t slot = 0;
  return (is_root || graph.steps[graph.find(node)].uses == 1) &&
         (absorbs_only_its_own(graph, static_cast<Ps*>(nullptr), *node.operands[slot++]) && ...);
}

template <class Phase, bool Reporting>
struct sweep_rewriter {
  template <class Tape>
  struct over {
    template <class X, class Candidates = candidates<Phase, X>>
    struct choose {
      using type = miss;
    };

    template <class X, class Entry, class... Rest>
    struct choose<X, mp_list<Entry, Rest...>> : choose<X, mp_list<Rest...>> {};

    template <class X, class P, class Rule, class... Rest>
      requires(!std::is_same_v<typename attempt<entry<P, Rule>, X>::type, miss> &&
               absorbs_only_its_own(Tape::value, static_cast<P*>(nullptr), X::info, true))
    struct choose<X, mp_list<entry<P, Rule>, Rest...>> : attempt<entry<P, Rule>, X> {};

    template <class X, class Hit = typename choose<X>::type>
    struct at {
      using type = settled<X>;
    };

    template <class X>
    struct visit : at<unfolded<X>> {};

    template <class X>
    using swept = typename visit<X>::type::expression;

    template <class X>
    using fired = typename visit<X>::type::fired;

    template <class Op, class... Xs>
    struct at<node<Op, Xs...>, miss> {
      using type = after<Reporting, settled<make<Op, swept<Xs>...>>, fired<Xs>...>;
    };

    template <class X, class Name, class Replacement, class... Vs, class... Xs>
    struct at<X, hit<Name, Replacement, mp_list<mp_list<Vs, Xs>...>>> {
      using type =
          after<Reporting, settled<substituted<Replacement, mp_list<mp_list<Vs, swept<Xs>>...>>>,
                fired<Xs>..., mp_list<Name>>;
    };
  };

  template <class... Roots>
  static constexpr auto sweep() {
    if constexpr (tape_of<Roots...>::complete) {
      return mp_list<passed<over<tape_of<Roots...>>::template visit, Roots>...>{};
    } else {
      return mp_list<settled<constant<Roots::info.type, 0>>...>{};
    }
  }

  template <class... Roots>
  using outcomes = decltype(sweep<Roots...>());
};

/// A phase by a short name. GCC spells out the arguments of every class that it instantiates, and
/// a list of rules is kilobytes long.
template <class Optimizer, class Index>
struct phase_of {
  using type = mp_at<typename Optimizer::phases, Index>;
};

template <class Phase, bool Reporting>
using rewriter = mp_if<mp_similar<typename Phase::type, fixed_point<>>,
                       fixed_point_rewriter<Phase, Reporting>, sweep_rewriter<Phase, Reporting>>;

} // namespace sinter::detail
