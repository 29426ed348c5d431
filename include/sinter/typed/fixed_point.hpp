// The strategy `to_fixed_point`, on types. A `Run` is a `settling`, from the end of this file.
#pragma once

#include <sinter/typed/computed.hpp>
#include <sinter/typed/outcome.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// What became of a rule's replacement, as the outcome of that rule. A replacement keeps the dtype
/// of what it replaces. Only the deeper half of a chain is blamed; the rest may have led into it.
template <class Outcome, class Name, dtype Type, drift By, bool Reporting, bool Blame>
struct credit {
  using type = Outcome;
};

template <class X, class Fired, drift Before, class Name, dtype Type, drift By, bool Reporting,
          bool Blame>
struct credit<settled<X, Fired, Before>, Name, Type, By, Reporting, Blame> {
  using type =
      after<Reporting, settled<converted<X, Type>, Fired, worse(Before, By)>, mp_list<Name>>;
};

template <class Looping, class Name, dtype Type, drift By, bool Reporting>
struct credit<unsettled<Looping>, Name, Type, By, Reporting, true> {
  using type = unsettled<mp_set_push_front<Looping, Name>>;
};

template <class Run, class Reach>
struct walking;

/// Rewrites a graph.
template <class Walk, class X>
extern X visit;

/// Instantiates a replacement, settling each node as it is made.
template <class Run, std::size_t Depth, class P, class Bound>
extern P build;

/// What becomes of a node on which a rule has fired, or none.
template <class Run, std::size_t Depth, class X, class Hit>
extern settled<X> fire;

/// Rewrites a node whose operands are settled.
template <class Run, std::size_t Depth, class X>
using settle = decltype(fire<Run, Depth, X,
                             first_hit<typename Run::template phase_at<(Depth < max_descent)>, X>>);

template <class Run, std::size_t Depth, class X, class Name, class Replacement, class Bound,
          drift By>
extern typename credit<decltype(build<Run, Depth + 1, Replacement, Bound>), Name, X::info.type, By,
                       Run::reporting, (2 * Depth >= max_rewrite_depth)>::type
    fire<Run, Depth, X, hit<Name, Replacement, Bound, By>>;

template <class Run, std::size_t Depth, class X, class Name, class Replacement, class Bound,
          drift By>
  requires(Depth >= max_rewrite_depth)
extern unsettled<mp_list<Name>> fire<Run, Depth, X, hit<Name, Replacement, Bound, By>>;

template <class... Outcomes>
struct first_unsettled {
  using type = mp_at<mp_list<Outcomes...>, mp_find_if<mp_list<Outcomes...>, is_unsettled>>;
};

/// Makes and settles a node from operands that are `Done`, and patterns still `ToBuild`. It stops
/// at the first that does not settle, or a rule that grows both would take exponential time.
template <class Run, std::size_t Depth, class Op, class ToBuild, class Bound, class... Done>
extern typename first_unsettled<Done...>::type assemble;

template <class Run, std::size_t Depth, class Op, class P, class... Ps, class Bound, class... Xs,
          class... Fired, drift... By>
extern decltype(assemble<Run, Depth, Op, mp_list<Ps...>, Bound, settled<Xs, Fired, By>...,
                         decltype(build<typename Run::blind, Depth + 1, P, Bound>)>)
    assemble<Run, Depth, Op, mp_list<P, Ps...>, Bound, settled<Xs, Fired, By>...>;

template <class Run, std::size_t Depth, class Op, class Bound, class... Xs, class... Fired,
          drift... By>
extern after<Run::reporting,
             typename moved<settle<Run, Depth, make<Op, Xs...>>, worse(By...)>::type, Fired...>
    assemble<Run, Depth, Op, mp_list<>, Bound, settled<Xs, Fired, By>...>;

template <class Run, std::size_t Depth, std::size_t I, bool ConstantsOnly, class Bound>
extern settled<substituted<variable<I, ConstantsOnly>, Bound>>
    build<Run, Depth, variable<I, ConstantsOnly>, Bound>;

template <class Run, std::size_t Depth, dtype Type, std::uint64_t Bits, class Bound>
extern settled<constant<Type, Bits>> build<Run, Depth, constant<Type, Bits>, Bound>;

template <class Run, std::size_t Depth, class X, class Bound>
extern settled<X> build<Run, Depth, given<X>, Bound>;

template <class Run, std::size_t Depth, class Op, class... Ps, class Bound>
extern decltype(assemble<Run, Depth, Op, mp_list<Ps...>, Bound>)
    build<Run, Depth, pattern<Op, Ps...>, Bound>;

template <class Run, std::size_t Depth, class X, class Bound>
extern passed<walking<typename Run::blind, unknown_reach>::template pass, X>
    build<Run, Depth, whole<X>, Bound>;

// From here on, `Walk` is a `walking`, and X a node of the graph as it stood.

/// X with its original value, in strict form so that no rule matches it. It shares all that has not
/// drifted.
template <class Walk>
struct as_it_stood {
  template <class X, class Outcome = decltype(visit<Walk, X>), class Node = unfolded<X>>
  struct at {
    using type = image_in<Outcome>;
  };

  template <class X>
  struct pass : at<X> {};

  template <class X, class Y, class Fired, drift By, class Op, class... Xs>
    requires(has_drifted(By) && can_be_repeated(X::info))
  struct at<X, settled<Y, Fired, By>, node<Op, Xs...>> {
    using type = make<strict_twin<Op>, typename pass<Xs>::type...>;
  };

  template <class X, class Y, class Fired, drift By, class Body, class Arguments>
    requires(has_drifted(By) && !Body::info.unexpanded)
  struct at<X, settled<Y, Fired, By>, node<call_op, Body, Arguments>> {
    using type = passed<as_it_stood<walking<typename Walk::run, unknown_reach>>::template pass,
                        inlined<Body, Arguments>>;
  };
};

/// X as it is to be differentiated: rewritten, but with the written derivatives of some sums.
template <class Walk>
struct for_slopes {
  template <class X, class Outcome = decltype(visit<Walk, X>), class Node = unfolded<X>>
  struct at {
    using type = image_in<Outcome>;
  };

  template <class X>
  struct pass : at<X> {};

  template <class X, class Y, class Fired, drift By, class Op, class... Xs>
    requires(has_drifted(By) && can_be_repeated(X::info))
  struct at<X, settled<Y, Fired, By>, node<Op, Xs...>> {
    using own = settle<typename Walk::template run_at<X>, 0,
                       make<Op, image_in<decltype(visit<Walk, Xs>)>...>>;

    template <class Operand>
    static auto guarded() {
      using own_slopes = typename pass<Operand>::type;
      if constexpr (has_drifted(drift_in<decltype(visit<Walk, Operand>)>)) {
        using written = passed<as_it_stood<Walk>::template pass, Operand>;
        return substituted<recovered_operand_form,
                           bound_operands<own_slopes, written, image_in<own>>>{};
      } else {
        return own_slopes{};
      }
    }

    static auto find() {
      if constexpr (drift_in<own> == drift::none && std::is_same_v<image_in<own>, Y>) {
        return image_in<settle<typename Walk::run, 0, make<Op, typename pass<Xs>::type...>>>{};
      } else if constexpr (drift_in<own> == drift::none) {
        if constexpr (std::is_same_v<Y, passed<as_it_stood<Walk>::template pass, X>>) {
          return Y{};
        } else {
          return make<with_slope_op, Y, make<strict_twin<Op>, decltype(guarded<Xs>())...>>{};
        }
      } else if constexpr (keeps_written_slope(X::info)) {
        return make<with_slope_op, Y, make<strict_twin<Op>, typename pass<Xs>::type...>>{};
      } else {
        return Y{};
      }
    }

    using type = decltype(find());
  };
};

/// The outcome of a node, given that of its op on operands that have drifted.
template <class Walk, class Node, class Outcome, drift Inherited, bool NeedsRecovery>
extern typename moved<Outcome, Inherited>::type recovered;

template <class Walk, class Op, class... Xs, class Y, class Fired, drift By, drift Inherited>
  requires(By != drift::redefined)
extern typename moved<
    after<Walk::run::reporting,
          settle<typename Walk::run, 0,
                 make<recover_op, Y,
                      make<strict_twin<Op>, passed<as_it_stood<Walk>::template pass, Xs>...>>>,
          Fired>,
    worse(By, Inherited)>::type
    recovered<Walk, node<Op, Xs...>, settled<Y, Fired, By>, Inherited, true>;

template <class X, drift By>
inline constexpr drifted drifted_to{&X::info, By};

/// Makes and settles a node from the outcomes of its operands.
template <class Walk, class Node, class... Outcomes>
extern typename first_unsettled<Outcomes...>::type arrive;

template <class Walk, class Node, class... Xs, class... Fired, drift... By>
  requires(!(Walk::run::recovers && (has_drifted(By) || ...)))
extern after<Walk::run::reporting,
             settle<typename Walk::template run_at<Node>, 0, make<head_of<Node>, Xs...>>, Fired...>
    arrive<Walk, Node, settled<Xs, Fired, By>...>;

template <class Walk, class Node, class... Xs, class... Fired, drift... By>
  requires(Walk::run::recovers && (has_drifted(By) || ...) && !is_derivative(Node::info))
extern after<
    Walk::run::reporting,
    decltype(recovered<Walk, Node,
                       settle<typename Walk::template run_at<Node>, 0, make<head_of<Node>, Xs...>>,
                       drift_through(Node::info, {drifted_to<Xs, By>...}),
                       needs_recovery(Node::info, {drifted_to<Xs, By>...})>),
    Fired...>
    arrive<Walk, Node, settled<Xs, Fired, By>...>;

template <class Walk, class Op, class E, class X, class Y, class Fired, drift By, class Variable>
  requires(Walk::run::recovers && has_drifted(By) && is_derivative(node<Op, E, X>::info))
extern after<Walk::run::reporting,
             settle<typename Walk::template run_at<node<Op, E, X>>, 0,
                    make<Op, passed<for_slopes<Walk>::template pass, E>, X>>,
             Fired>
    arrive<Walk, node<Op, E, X>, settled<Y, Fired, By>, Variable>;

template <class Walk, class X>
  requires(X::info.arity == 0)
extern settle<typename Walk::template run_at<X>, 0, X> visit<Walk, X>;

template <class Walk, class Op, class... Xs>
extern decltype(arrive<Walk, node<Op, Xs...>, decltype(visit<Walk, Xs>)...>)
    visit<Walk, node<Op, Xs...>>;

/// A nested function without derivatives is put in place as written, so that no drift is lost.
template <class Walk, class Body, class Arguments>
  requires(Walk::run::recovers && !Body::info.unexpanded)
extern settle<typename Walk::run, 0, node<call_op, Body, Arguments>>
    visit<Walk, node<call_op, Body, Arguments>>;

template <class Walk, std::uint64_t High, std::uint64_t Low>
extern decltype(visit<Walk, unfolded<handle<High, Low>>>) visit<Walk, handle<High, Low>>;

/// The rules of a phase, at a node that has this reach. What a rule makes in its place has it too,
/// and the new nodes under that may reach anything.
template <class Phase, bool Reporting, reach Use = reaches::anything>
struct settling {
  template <bool MayDescend>
  using rules = mp_if_c<MayDescend, Phase, at_the_bottom<Phase>>;
  template <bool MayDescend>
  using phase_at =
      mp_if_c<Use == reaches::anything, rules<MayDescend>, with_reach<rules<MayDescend>, Use>>;

  template <reach Other>
  using at = settling<Phase, Reporting, Other>;
  using blind = at<reaches::anything>;

  static constexpr bool reporting = Reporting;
  static constexpr bool recovers = detail::recovers<typename Phase::type>;
};

template <class Run, class Reach>
struct walking {
  using run = Run;
  template <class X>
  using run_at = typename Run::template at<Reach::of(X::info)>;

  template <class X>
  struct pass {
    using type = decltype(visit<walking, X>);
  };
};

template <class Phase, bool Reporting>
struct fixed_point_rewriter {
  template <class... Roots>
  static auto settle_all() -> mp_list<
      passed<walking<settling<Phase, Reporting>, reach_if_asked<Phase, Roots...>>::template pass,
             Roots>...>;

  template <class... Roots>
  using outcomes = decltype(settle_all<Roots...>());
};

} // namespace sinter::detail
