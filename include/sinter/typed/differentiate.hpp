// Reverse-mode differentiation of a type. rewrite/adjoint.hpp describes the method.
#pragma once

#include <sinter/ops/complex.hpp>
#include <sinter/ops/safeguards.hpp>
#include <sinter/rewrite/adjoint.hpp>
#include <sinter/rewrite/builtin.hpp>
#include <sinter/rewrite/flatness.hpp>
#include <sinter/typed/flatten.hpp>
#include <sinter/typed/match.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace sinter::detail {

template <class Value, class Mask, class Flat = truth<false>>
struct adjoint;

/// The adjoint of a node from which no derivative reaches the root.
struct no_adjoint;

/// M & N or M | N, where `Neutral` leaves the other as it is, and the opposite constant decides.
template <class Op, bool Neutral, class M, class N>
struct combined {
  using type = make<Op, M, N>;
};

template <class Op, bool Neutral, class M, class N>
  requires(constant_term(M::info) || constant_term(N::info))
struct combined<Op, Neutral, M, N>
    : std::conditional<std::is_same_v<M, truth<Neutral>> || std::is_same_v<N, truth<!Neutral>>, N,
                       M> {};

template <class M, class N>
using both = typename combined<and_op, true, M, N>::type;

template <class M, class N>
using either = typename combined<or_op, false, M, N>::type;

template <class Value, class Flat>
using flattened =
    mp_eval_if_c<std::is_same_v<Flat, truth<false>>, Value, make, known_zero_op, Flat, Value>;

/// An adjoint as a plain value.
template <class Adjoint>
struct apply_mask {
  using type = constant<dtype::weak_real, 0>;
};

template <class Value, class Flat>
struct apply_mask<adjoint<Value, truth<true>, Flat>> {
  using type = flattened<Value, Flat>;
};

template <class Value, class Mask, class Flat>
struct apply_mask<adjoint<Value, Mask, Flat>> {
  using type = make<where_op, Mask, flattened<Value, Flat>, constant<dtype::weak_real, 0>>;
};

template <class A, class B>
struct accumulate : std::conditional<std::is_same_v<A, no_adjoint>, B, A> {};

template <class U, class V, class Mask, class Flat>
struct accumulate<adjoint<U, Mask, Flat>, adjoint<V, Mask, Flat>> {
  using type = adjoint<make<add_op, U, V>, Mask, Flat>;
};

template <class U, class F, class V, class G, class Mask>
struct accumulate<adjoint<U, Mask, F>, adjoint<V, Mask, G>> {
  using type = adjoint<make<add_op, flattened<U, F>, flattened<V, G>>, Mask, both<F, G>>;
};

template <class U, class M, class F, class V, class N, class G>
struct accumulate<adjoint<U, M, F>, adjoint<V, N, G>> {
  using type = adjoint<make<add_op, typename apply_mask<adjoint<U, M, F>>::type,
                            typename apply_mask<adjoint<V, N, G>>::type>,
                       either<M, N>, both<F, G>>;
};

template <class Name>
struct op_without_derivative {
  static_assert(sizeof(Name) == 0,
                "sinter: the op named in op_without_derivative<...> has no derivative; give it a "
                "pullback, or wrap its result in stop_gradient.");
};

template <class Name, std::size_t Operand>
struct operand_without_derivative {
  static_assert(sizeof(Name) == 0,
                "sinter: the op named in operand_without_derivative<...> has a missing_slope for "
                "that operand, counted from 1; write its derivative, or wrap it in stop_gradient.");
};

template <class Op, std::size_t Slot, class Flow>
auto written_flow(Flow given) {
  if constexpr (std::is_same_v<Flow, missing_flow>) {
    static_assert(voiced<operand_without_derivative<legible<name_of_op<Op>>, Slot + 1>>);
    return flow<void, truth<false>>{};
  } else {
    return given;
  }
}

template <class Op, std::size_t Slot, bool IsComplex>
auto flow_to() {
  if constexpr (IsComplex && mp_valid<complex_flows, Op>::value) {
    return written_flow<Op, Slot>(mp_at_c<complex_flows<Op>, Slot>{});
  } else if constexpr (mp_valid<flows, Op>::value) {
    return written_flow<Op, Slot>(mp_at_c<flows<Op>, Slot>{});
  } else {
    static_assert(voiced<op_without_derivative<legible<name_of_op<Op>>>>);
    return flow<void, truth<false>>{};
  }
}

template <class Slope, bool IsReal>
extern Slope projected;

template <class Slope>
  requires(is_complex(Slope::info.type))
extern make<real_op, Slope> projected<Slope, true>;

template <class Flow, class Mask, class Flat, class Bound, bool IsReal>
extern no_adjoint follow;

template <class Slope, class Condition, class Mask, class Flat, class Bound, bool IsReal>
  requires(!std::is_same_v<Condition, truth<false>>)
extern adjoint<decltype(projected<substituted<Slope, Bound>, IsReal>),
               both<Mask, substituted<Condition, Bound>>, Flat>
    follow<flow<Slope, Condition>, Mask, Flat, Bound, IsReal>;

template <flat_where Where, class Tape, step_index Deciding, step_index Witness>
extern substituted<mp_at_c<flat_conditions, static_cast<std::size_t>(Where)>,
                   bound_operands<node_at<Tape, Deciding>, node_at<Tape, Witness>>>
    flat_if;

template <class Tape>
extern truth<false> flat_if<flat_where::nowhere, Tape, 0, 0>;

/// Binds the operands, the adjoint and the results to the variables of a `pullback`.
template <class Value, dtype Type, class... Xs, std::size_t... I, class... Results,
          std::size_t... K>
auto bind_for_slopes(type_list<Xs...>*, std::index_sequence<I...>, type_list<Results...>*,
                     std::index_sequence<K...>)
    -> type_list<mp_list<variable<I>, converted<Xs, type_for_slopes(Xs::info)>>...,
                 mp_list<adjoint_variable<sizeof...(Xs)>,
                         converted<Value, widened_for(Value::info.type, Type)>>,
                 mp_list<result_variable<sizeof...(Xs), K>, converted<Results, as_real(Type)>>...>;

template <class Value, class X, class Operands, class Results>
using bound_for_slopes = decltype(bind_for_slopes<Value, X::info.type>(
    static_cast<Operands*>(nullptr), std::make_index_sequence<operand_count(X::info)>{},
    static_cast<Results*>(nullptr), std::make_index_sequence<mp_size<Results>::value>{}));

template <class Op, class Call, std::size_t... K>
auto all_results(std::index_sequence<K...>) -> type_list<make<result_op<Op, K>, Call>...>*;

/// The bindings for the `pullback` of X, which is this node.
template <class Value, class X, class Node>
extern Node pullback_bindings;

template <class Value, class X, class Op, class... Xs>
extern bound_for_slopes<Value, X, type_list<Xs...>, type_list<X>>
    pullback_bindings<Value, X, node<Op, Xs...>>;

template <class Value, class X, class Op, std::size_t K, class Call>
extern bound_for_slopes<Value, X, call_operands_of<X>,
                        std::remove_pointer_t<decltype(all_results<Op, Call>(
                            std::make_index_sequence<Op::traits.results>{}))>>
    pullback_bindings<Value, X, node<result_op<Op, K>, Call>>;

/// What operand `Slot` receives from X, which is this node, with this adjoint.
template <class Adjoint, class X, class Node, std::size_t Slot, bool RealRoot, class FlatHere>
extern no_adjoint pull_back;

template <class Value, class Mask, class Flat, class X, class Op, class... Xs, std::size_t Slot,
          bool RealRoot, class FlatHere>
extern decltype(follow<decltype(flow_to<Op, Slot, is_complex(operand_at(X::info, 0).type)>()), Mask,
                       either<Flat, FlatHere>,
                       decltype(pullback_bindings<Value, X, node<Op, Xs...>>),
                       has_real_adjoint(RealRoot, operand_at(X::info, Slot))>)
    pull_back<adjoint<Value, Mask, Flat>, X, node<Op, Xs...>, Slot, RealRoot, FlatHere>;

template <class Value, class Mask, class Flat, class X, class Op, class... Xs, std::size_t Slot,
          bool RealRoot, class FlatHere>
  requires(has_relative_adjoint(X::info, Value::info))
extern decltype(follow<mp_at_c<flows<relative_quotient_op>, Slot>, Mask, either<Flat, FlatHere>,
                       decltype(pullback_bindings<nth_operand<Value, 0>, X, node<Op, Xs...>>),
                       true>)
    pull_back<adjoint<Value, Mask, Flat>, X, node<Op, Xs...>, Slot, RealRoot, FlatHere>;

/// The derivatives of one root share a node's adjoint, unless their variable is an exception there.
template <class Root>
struct reverse_sweep {
  using tape = tape_of<Root>;
  static constexpr step_index size = tape::value.size;

  struct use_lists {
    std::uint32_t first[size + 2]{};
    edge edges[count_edges(tape::value.steps, size) + 1]{};
    flatness facts[size]{};
  };

  static constexpr use_lists uses = [] {
    use_lists lists;
    list_uses(tape::value.steps, size, lists.first, lists.edges);
    flatness_survey{tape::value.steps, lists.facts}.run(size);
    return lists;
  }();

  template <std::uint32_t Edge, input_set Variable>
  static constexpr flat_test test_at =
      flat_condition(tape::value.steps, uses.facts, uses.edges[Edge], Variable);

  template <std::uint32_t Edge, input_set Variable>
  using flat_at =
      decltype(flat_if<test_at<Edge, Variable>.where, tape, test_at<Edge, Variable>.deciding,
                       test_at<Edge, Variable>.witness>);

  template <std::uint32_t First, std::uint32_t Count, input_set Variable>
  struct total : accumulate<typename total<First, Count / 2, Variable>::type,
                            typename total<First + Count / 2, Count - Count / 2, Variable>::type> {
  };

  template <step_index I, input_set Variable>
  struct adjoint_at : total<uses.first[I], uses.first[I + 1] - uses.first[I], Variable> {};

  template <step_index I, input_set Variable>
    requires(I + 1 == size)
  struct adjoint_at<I, Variable> {
    using type = adjoint<constant<promote(Root::info.type, dtype::weak_real), constant_bits(1)>,
                         truth<true>>;
  };

  template <step_index I, input_set Variable>
  using adjoint_for = typename adjoint_at<I, Variable & uses.facts[I].exceptions>::type;

  template <std::uint32_t Edge, input_set Variable>
  struct total<Edge, 1, Variable> {
    using user = node_at<tape, uses.edges[Edge].user>;
    using type = decltype(pull_back<adjoint_for<uses.edges[Edge].user, Variable>, user,
                                    unfolded<user>, uses.edges[Edge].slot,
                                    !is_complex(Root::info.type), flat_at<Edge, Variable>>);
  };

  template <std::uint32_t First, input_set Variable>
  struct total<First, 0, Variable> {
    using type = no_adjoint;
  };

  struct schedule {
    step_index order[size]{};
    step_index count = 0;
    bool is_elementwise = true;
    input_set variable = 0;
  };

  template <class X>
  static constexpr schedule dependents = [] {
    schedule result;
    std::uint8_t depends[size]{};
    result.count =
        list_dependents(tape::value.steps, size, tape::value.find(X::info), depends, result.order);
    result.is_elementwise =
        !Root::info.shaped || are_elementwise(tape::value.steps, result.order, result.count);
    result.variable = result.count == 0 ? 0 : uses.facts[result.order[result.count - 1]].inputs;
    return result;
  }();

  /// X is the last of its dependents. Going through them in order keeps the recursion shallow.
  template <class X, std::size_t... K>
    requires(sizeof...(K) != 0)
  static auto in_order(std::index_sequence<K...>) -> mp_second<
      type_list<type_list<adjoint_for<dependents<X>.order[K], dependents<X>.variable>...>,
                adjoint_for<dependents<X>.order[sizeof...(K) - 1], dependents<X>.variable>>>;

  template <class X>
  static auto in_order(std::index_sequence<>) -> no_adjoint;

  template <class X>
  using adjoint_of = decltype(in_order<X>(std::make_index_sequence<dependents<X>.count>{}));
};

/// The derivative of E in X, from the adjoint of X.
template <class E, class X, class Adjoint, class Slope = typename apply_mask<Adjoint>::type>
using finished_slope =
    converted<mp_eval_if_c<!is_complex(Slope::info.type) || is_complex(E::info.type), Slope, make,
                           conj_op, Slope>,
              checked<diff_op, E::info.type, X::info.type>::value.result>;

} // namespace sinter::detail
