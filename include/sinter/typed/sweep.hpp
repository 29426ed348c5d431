// The strategy `fusing_sweep`, on types.
#pragma once

#include <sinter/typed/attempt.hpp>
#include <sinter/typed/outcome.hpp>

#include <cstddef>
#include <type_traits>

namespace sinter::detail {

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

/// The `hit` of the first of these entries that applies to X and pays, or `miss`.
template <class Tape, class X, class Entries>
extern miss choose;

template <class Tape, class X, class Entry, class... Rest>
extern decltype(choose<Tape, X, mp_list<Rest...>>) choose<Tape, X, mp_list<Entry, Rest...>>;

template <class Tape, class X, class P, class Rule, class... Rest>
  requires(!std::is_same_v<decltype(attempt<entry<P, Rule>, X>), miss> &&
           absorbs_only_its_own(Tape::value, static_cast<P*>(nullptr), X::info, true))
extern decltype(attempt<entry<P, Rule>, X>) choose<Tape, X, mp_list<entry<P, Rule>, Rest...>>;

/// A node, or the replacement of its hit, on operands that have been swept.
template <class Run, class X, class Hit>
extern settled<X> replace;

template <class Run, class X>
extern decltype(replace<Run, unfolded<X>,
                        decltype(choose<typename Run::tape, unfolded<X>,
                                        candidates<typename Run::phase, X>>)>) sweep;

template <class Run, class X>
using swept = typename decltype(sweep<Run, X>)::expression;

template <class Run, class X>
using fired_in = typename decltype(sweep<Run, X>)::fired;

template <class Run, class Op, class... Xs>
extern after<Run::reporting, settled<make<Op, swept<Run, Xs>...>>, fired_in<Run, Xs>...>
    replace<Run, node<Op, Xs...>, miss>;

template <class Run, class X, class Name, class Replacement, class... Vs, class... Xs>
extern after<Run::reporting,
             settled<substituted<Replacement, mp_list<mp_list<Vs, swept<Run, Xs>>...>>>,
             fired_in<Run, Xs>..., mp_list<Name>>
    replace<Run, X, hit<Name, Replacement, mp_list<mp_list<Vs, Xs>...>>>;

template <class Phase, bool Reporting>
struct sweep_rewriter {
  template <class... Roots>
  struct run {
    using phase = Phase;
    using tape = tape_of<Roots...>;
    static constexpr bool reporting = Reporting;

    template <class X>
    struct pass {
      using type = decltype(sweep<run, X>);
    };
  };

  template <class... Roots>
  static constexpr auto sweep_all() {
    if constexpr (tape_of<Roots...>::complete) {
      return mp_list<passed<run<Roots...>::template pass, Roots>...>{};
    } else {
      return mp_list<settled<constant<Roots::info.type, 0>>...>{};
    }
  }

  template <class... Roots>
  using outcomes = decltype(sweep_all<Roots...>());
};

} // namespace sinter::detail
