// Running an optimizer's phases over the roots of a graph.
#pragma once

#include <sinter/expr/outputs.hpp>
#include <sinter/typed/rewrite.hpp>

#include <cstddef>

namespace sinter {
namespace detail {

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
using optimized = mp_fold_q<mp_iota<mp_size<typename Optimizer::phases>>, optimization<Roots>,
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
