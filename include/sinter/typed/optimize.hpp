// Running an optimizer's phases over the roots of a graph.
#pragma once

#include <sinter/expr/outputs.hpp>
#include <sinter/rewrite/optimizer.hpp>
#include <sinter/typed/fixed_point.hpp>
#include <sinter/typed/sweep.hpp>

#include <cstddef>

namespace sinter {
namespace detail {

// GCC spells out the arguments of every class that it instantiates, and a list of rules is
// kilobytes long. So a phase goes by a short name, and no class of Mp11's gets to see it.

template <std::size_t I, class Phases>
extern Phases phase_at;

template <std::size_t I, class... Phases>
extern pack_at<I, Phases...> phase_at<I, mp_list<Phases...>>;

template <class Optimizer, class Index>
struct phase_of {
  using type = decltype(phase_at<Index::value, typename Optimizer::phases>);
};

template <class Phases>
extern Phases positions_of;

template <class... Phases>
extern mp_iota_c<sizeof...(Phases)> positions_of<mp_list<Phases...>>;

template <class Phase, bool Reporting, class Strategy>
extern sweep_rewriter<Phase, Reporting> rewriter_for;

template <class Phase, bool Reporting, class... Rules>
extern fixed_point_rewriter<Phase, Reporting> rewriter_for<Phase, Reporting, fixed_point<Rules...>>;

template <class Phase, bool Reporting>
using rewriter = decltype(rewriter_for<Phase, Reporting, typename Phase::type>);

template <class... Names>
struct rules_that_loop {
  static_assert(sizeof...(Names) == 0,
                "sinter: the rules named in rules_that_loop<...> kept rewriting their own result, "
                "48 levels deep; guard one of them with .when(), or take it out with .without().");
};

template <class Roots, class Fired = mp_list<>>
struct optimization {
  using roots = Roots;
  using fired = Fired;
};

/// Takes in the outcomes of a phase, one for each root. If one is a loop, nothing changes.
template <class State, class Outcomes>
struct take_in;

template <class Roots, class Fired, class... Outcomes>
struct take_in<optimization<Roots, Fired>, mp_list<Outcomes...>> {
  using first = mp_at<mp_list<Outcomes...>, mp_find_if<mp_list<Outcomes...>, is_unsettled>>;
  static_assert(voiced<mp_apply<rules_that_loop, mp_transform<legible, mp_front<first>>>>);
  using type = optimization<Roots, Fired>;
};

template <class Roots, class Fired, class... Xs, class... More>
struct take_in<optimization<Roots, Fired>, mp_list<settled<Xs, More>...>> {
  using type = optimization<mp_list<Xs...>, mp_set_union<Fired, More...>>;
};

template <class Optimizer, bool Reporting>
struct run_phase {
  template <class State, class Index>
  using fn =
      typename take_in<State,
                       mp_apply<rewriter<phase_of<Optimizer, Index>, Reporting>::template outcomes,
                                typename State::roots>>::type;
};

/// The `optimization` of a list of roots. It lists the rules that fired only if `Reporting`.
template <class Roots, class Optimizer, bool Reporting = false>
using optimized = mp_fold_q<decltype(positions_of<typename Optimizer::phases>), optimization<Roots>,
                            run_phase<Optimizer, Reporting>>;

template <class X>
concept compile_time_expression = operand<X> && domain_of<X> <= domain::draft;

} // namespace detail

/// Several formulas, optimized together.
template <detail::compile_time_expression... Xs, optimizer Optimizer>
constexpr auto optimize(const detail::output_list<Xs...>& subject, Optimizer /*optimizer*/) {
  if constexpr ((detail::closed<Xs> && ...)) {
    using roots = typename detail::optimized<detail::mp_list<Xs...>, Optimizer>::roots;
    return detail::mp_apply<detail::output_list, roots>{};
  } else {
    static_assert((detail::closed<Xs> && ...),
                  "sinter: outside fuse, a plain literal's value is not in the type that optimize "
                  "rewrites; write 2_c for 2, with `using namespace sinter::literals`.");
    return subject;
  }
}

/// A formula, optimized. Rewriting is a function from types to types: the result is a new type.
template <detail::compile_time_expression X, optimizer Optimizer>
constexpr auto optimize(X subject, Optimizer optimizer) {
  return optimize(outputs(subject), optimizer).template get<0>();
}

} // namespace sinter
