// Trying rules on one node.
#pragma once

#include <sinter/rewrite/stated.hpp>
#include <sinter/typed/gradient.hpp>
#include <sinter/typed/index.hpp>
#include <sinter/typed/match.hpp>
#include <sinter/typed/nest.hpp>

namespace sinter::detail {

struct miss;

/// The rule of this name replaces the node by a pattern, with these bindings.
template <class Name, class Replacement, class Bound = type_list<>, drift By = drift::none>
struct hit;

/// As a replacement: a whole new graph.
template <class X>
struct whole;

template <class X, class Bound>
extern X substitute<whole<X>, Bound>;

/// In a replacement: a part of the node.
template <class X>
struct given;

template <class X, class Bound>
extern X substitute<given<X>, Bound>;

/// The `hit` of an entry on X, or `miss`.
template <class Entry, class X>
extern miss attempt;

template <class Spelling, class Rule, class X>
  requires(!std::is_same_v<Spelling, void>) &&
          is_match<typename Rule::condition, aligned<Spelling, X>>
extern hit<typename Rule::name, typename Rule::after, aligned<Spelling, X>, drift_by<Rule>()>
    attempt<entry<Spelling, Rule>, X>;

template <class X, bool OnlyExact>
inline constexpr folded fold_of = fold<head_of<X>>(X::info, OnlyExact);

template <bool OnlyExact, class X>
  requires(fold_of<X, OnlyExact>.done)
extern hit<typename folding<OnlyExact>::name, constant<X::info.type, fold_of<X, OnlyExact>.bits>,
           type_list<>, drift_by_folding(X::info)>
    attempt<entry<void, folding<OnlyExact>>, X>;

template <class X>
extern hit<lowering::name, lowered<head_of<X>>, mp_apply<bound_operands, mp_rest<unfolded<X>>>>
    attempt<entry<void, lowering>, X>;

template <class X>
  requires(has_list(X::info))
extern hit<lowering::name, lowered<head_of<X>>, mp_apply<bound_operands, call_operands_of<X>>>
    attempt<entry<void, lowering>, X>;

template <class X>
extern hit<differentiation::name, whole<mp_apply<derivative, unfolded<X>>>>
    attempt<entry<void, differentiation>, X>;

template <class X>
extern hit<inlining::name, whole<inlined<mp_second<unfolded<X>>, mp_third<unfolded<X>>>>>
    attempt<entry<void, inlining>, X>;

template <std::size_t Form, class F, class Y, class D>
auto stated_hit(node<stated_op<Form>, F, Y, D>)
    -> hit<stating::name, stated_form<head_of<F>, Form>,
           bound_operands<D, nth_operand<F, Form>, Y, nth_operand<F, F::info.arity - 1 - Form>>>;

template <class F>
auto stated_hit(node<stated_op<secant_form>, F>)
    -> hit<stating::name, stated_form<head_of<F>, secant_form>,
           bound_operands<F, nth_operand<F, 0>>>;

template <class X>
  requires(has_stated_form(X::info, head_of<X>::form))
extern decltype(stated_hit(unfolded<X>{})) attempt<entry<void, stating>, X>;

/// A marker with these further operands, on each term of a sum.
template <class Joins, class Marker, class... Others>
struct on_each_term {
  template <class X>
  struct visit {
    using type = make<Marker, X, Others...>;
  };

  template <class X>
    requires(is_sum_of_exponentials(X::info))
  struct visit<X> {
    using type =
        make<mp_at_c<Joins, class_of(X::info) == op_class::sum ? 0 : 1>,
             typename visit<nth_operand<X, 0>>::type, typename visit<nth_operand<X, 1>>::type>;
  };
};

template <class Joins, class Marker, class Sum, class... Others>
auto marked_terms(node<Marker, Sum, Others...>)
    -> passed<on_each_term<Joins, Marker, Others...>::template visit, Sum>;

template <termwise_rule Rule, class X>
  requires(is_sum_of_exponentials(*X::info.operands[0]))
extern hit<typename Rule::name, whole<decltype(marked_terms<typename Rule::joins>(unfolded<X>{}))>>
    attempt<entry<void, Rule>, X>;

/// What was `Found` so far, or else the `hit` of the first of these entries that applies to X.
template <class Phase, class Found, class Entries, class X>
extern Found search;

template <class Phase, class Entry, class... Rest, class X>
extern decltype(search<Phase, decltype(attempt<Entry, X>), type_list<Rest...>, X>)
    search<Phase, miss, type_list<Entry, Rest...>, X>;

struct unknown_reach {
  static constexpr reach of(const term& /*node*/) { return reaches::anything; }
};

/// A walk from the leaves up makes a tape only for a rule that asks.
template <class Phase, class... Roots>
using reach_if_asked =
    mp_if_c<asks_reach<typename Phase::type>, reach_on<tape_of<Roots...>>, unknown_reach>;

template <class Phase, class X>
using first_hit = decltype(search<Phase, miss, candidates<Phase, X>, X>);

} // namespace sinter::detail
