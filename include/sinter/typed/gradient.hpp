// The gradient of a cost, through broadcasting and reductions. rewrite/adjoint.hpp has the method.
#pragma once

#include <sinter/ops/reductions.hpp>
#include <sinter/typed/loop_slopes.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace sinter::detail {

/// An adjoint, and the shape over which it is yet to be summed.
template <class Adjoint, class Domain>
struct spread_adjoint {
  using adjoint_type = Adjoint;
  using domain = Domain;
};

template <array_kind Kind, class X, class From, class To>
using reduced_to = make<array_op<Kind>, make<array_op<array_kind::pin>, X, From>, To>;

template <class Spread, class To>
struct summed : mp_identity<spread_adjoint<typename Spread::adjoint_type, To>> {};

template <class Value, class Mask, class Flat, class From, class To>
  requires(!std::is_same_v<From, To>)
struct summed<spread_adjoint<adjoint<Value, Mask, Flat>, From>, To> {
  static auto mask() {
    if constexpr (std::is_same_v<Mask, truth<true>>) {
      return Mask{};
    } else {
      return reduced_to<array_kind::any, Mask, From, To>{};
    }
  }
  using total =
      reduced_to<array_kind::sum, typename apply_mask<adjoint<Value, Mask, Flat>>::type, From, To>;
  using type = spread_adjoint<adjoint<total, decltype(mask())>, To>;
};

/// Two adjoints of X, as one.
template <class X, class A, class B>
auto both_spreads() {
  using a = typename A::adjoint_type;
  using b = typename B::adjoint_type;
  if constexpr (std::is_same_v<a, no_adjoint> || std::is_same_v<b, no_adjoint>) {
    return mp_if<std::is_same<a, no_adjoint>, B, A>{};
  } else if constexpr (std::is_same_v<typename A::domain, typename B::domain>) {
    return spread_adjoint<typename accumulate<a, b>::type, typename A::domain>{};
  } else {
    using own = shape_as_written<X>;
    return both_spreads<X, typename summed<A, own>::type, typename summed<B, own>::type>();
  }
}

template <class Adjoint, bool Applies>
struct unmasked : mp_identity<Adjoint> {};

template <class Value, class Mask, class Flat>
struct unmasked<adjoint<Value, Mask, Flat>, true>
    : mp_identity<adjoint<typename apply_mask<adjoint<Value, Mask, Flat>>::type, truth<true>>> {};

/// Binds a mask in place of the adjoint.
template <class Mask, class Binding>
using with_mask = mp_if<std::is_same<mp_front<Binding>, adjoint_variable<max_arity>>,
                        mp_list<mp_front<Binding>, Mask>, Binding>;

template <class Mask, class... Bindings>
auto bound_to_mask(type_list<Bindings...>*) -> type_list<with_mask<Mask, Bindings>...>;

/// Through an op that moves elements, a mask goes the way of its derivative.
template <class Slope, class Above, class User, std::size_t Slot>
struct remasked : mp_identity<Slope> {};

template <class Slope, class Flat, class Value, class Mask, class Before, class User,
          std::size_t Slot>
  requires(needs_moved_mask(User::info, !std::is_same_v<Mask, truth<true>>))
struct remasked<adjoint<Slope, truth<true>, Flat>, adjoint<Value, Mask, Before>, User, Slot> {
  using bound = decltype(pullback_bindings<Value, User, unfolded<User>>);
  using type = adjoint<Slope,
                       substituted<typename mp_at_c<flows<head_of<User>>, Slot>::slope,
                                   decltype(bound_to_mask<Mask>(static_cast<bound*>(nullptr)))>,
                       Flat>;
};

template <class Root>
struct gradient_sweep {
  using plain = reverse_sweep<Root>;
  using tape = typename plain::tape;

  template <step_index I, input_set Variable>
  struct adjoint_at;

  template <step_index I, input_set Variable>
  using adjoint_for = typename adjoint_at<I, Variable & plain::uses.facts[I].exceptions>::type;

  template <step_index I, input_set Variable, std::uint32_t First, std::uint32_t Count>
  static auto total() {
    if constexpr (Count == 0) {
      return spread_adjoint<no_adjoint, no_axes>{};
    } else if constexpr (Count > 1) {
      return both_spreads<node_at<tape, I>, decltype(total<I, Variable, First, Count / 2>()),
                          decltype(total<I, Variable, First + Count / 2, Count - Count / 2>())>();
    } else {
      constexpr edge use = plain::uses.edges[First];
      using user = node_at<tape, use.user>;
      using above = adjoint_for<use.user, Variable>;
      using given =
          typename unmasked<typename above::adjoint_type, moves_elements(user::info)>::type;
      using slope = typename remasked<
          decltype(pull_back<given, user, unfolded<user>, use.slot, !is_complex(Root::info.type),
                             typename plain::template flat_at<First, Variable>>),
          typename above::adjoint_type, user, use.slot>::type;
      return spread_adjoint<slope, mp_eval_if_c<!has_own_domain(user::info), typename above::domain,
                                                shape_as_written, node_at<tape, I>>>{};
    }
  }

  template <step_index I, input_set Variable>
  struct adjoint_at {
    static auto find() {
      using own = node_at<tape, I>;
      constexpr std::uint32_t first = plain::uses.first[I];
      constexpr std::uint32_t count = plain::uses.first[I + 1] - first;
      if constexpr (I + 1 == plain::size) {
        return spread_adjoint<typename plain::template adjoint_at<I, 0>::type, no_axes>{};
      } else if constexpr (ends_domain(own::info)) {
        return typename summed<decltype(total<I, Variable, first, count>()),
                               shape_as_written<own>>::type{};
      } else {
        return total<I, Variable, first, count>();
      }
    }
    using type = decltype(find());
  };

  template <class X, std::size_t... K>
  static auto in_order(std::index_sequence<K...>)
      -> mp_list<spread_adjoint<no_adjoint, no_axes>,
                 adjoint_for<plain::template dependents<X>.order[K],
                             plain::template dependents<X>.variable>...>;

  template <class X>
  using adjoint_of = typename mp_back<decltype(in_order<X>(
      std::make_index_sequence<plain::template dependents<X>.count>{}))>::adjoint_type;
};

template <bool IsNumber>
struct scalar_cost {
  static_assert(IsNumber, "sinter: grad(cost, x) needs a cost that is one number; write sum(cost) "
                          "or mean(cost), or diff(e, x) for a derivative element by element.");
};

template <bool Passes>
struct elementwise_slope {
  static_assert(Passes, "sinter: diff goes element by element, and so not through a reduction; "
                        "write grad(cost, x) for a cost that is one number.");
};

template <class Op, class E, class X>
auto slope_of_type() {
  if constexpr (!tape_of<E>::complete) {
    return constant<dtype::weak_real, 0>{};
  } else if constexpr (std::is_same_v<Op, diff_op> && (E::info.varying || !E::info.shaped)) {
    constexpr bool passes = reverse_sweep<E>::template dependents<X>.is_elementwise;
    if constexpr (voiced<elementwise_slope<passes>> && passes) {
      return finished_slope<E, X, typename reverse_sweep<E>::template adjoint_of<X>>{};
    } else {
      return constant<dtype::weak_real, 0>{};
    }
  } else if constexpr (voiced<scalar_cost<!E::info.varying>> && !E::info.varying) {
    using slope = finished_slope<E, X, typename gradient_sweep<E>::template adjoint_of<X>>;
    return make<array_op<array_kind::pin>, slope, X>{};
  } else {
    return constant<dtype::weak_real, 0>{};
  }
}

template <class Op, class E, class X>
auto slope_through_loops() {
  if constexpr (E::info.loops.highest == 0) {
    return slope_of_type<Op, E, X>();
  } else {
    constexpr bool sums = !std::is_same_v<Op, diff_op> || (E::info.shaped && !E::info.varying);
    using linked = with_links<E, X, sweep_for(sums, X::info)>;
    return without_links<decltype(slope_of_type<Op, linked, X>())>{};
  }
}

/// What a node of `diff` or `grad` stands for.
template <class Op, class E, class X>
using derivative = decltype(slope_through_loops<Op, E, X>());

} // namespace sinter::detail
