// Trying rules on one node.
#pragma once

#include <sinter/typed/differentiate.hpp>
#include <sinter/typed/index.hpp>
#include <sinter/typed/match.hpp>
#include <sinter/typed/nest.hpp>

namespace sinter::detail {

struct miss;

/// The rule of this name replaces the node by a pattern, with these bindings.
template <class Name, class Replacement, class Bound = mp_list<>>
struct hit;

/// As a replacement: a whole new graph.
template <class X>
struct whole;

template <class Entry, class X>
struct attempt {
  using type = miss;
};

template <class Spelling, class Rule, class X>
  requires(!std::is_same_v<Spelling, void>) &&
          is_match<typename Rule::condition, aligned<Spelling, X>>
struct attempt<entry<Spelling, Rule>, X> {
  using type = hit<typename Rule::name, typename Rule::after, aligned<Spelling, X>>;
};

template <bool OnlyExact, class X>
struct attempt<entry<void, folding<OnlyExact>>, X> {
  static constexpr folded result = fold<head_of<X>>(X::info, OnlyExact);
  using name = typename folding<OnlyExact>::name;
  using type = mp_if_c<result.done, hit<name, constant<X::info.type, result.bits>>, miss>;
};

template <class X>
struct attempt<entry<void, lowering>, X> {
  using type =
      hit<lowering::name, lowered<head_of<X>>, mp_apply<bound_operands, mp_rest<unfolded<X>>>>;
};

template <class X>
struct attempt<entry<void, differentiation>, X> {
  using type = hit<differentiation::name,
                   whole<typename mp_apply<differentiate, mp_rest<unfolded<X>>>::type>>;
};

template <class X>
struct attempt<entry<void, inlining>, X> {
  using type = hit<inlining::name, whole<inlined<mp_second<unfolded<X>>, mp_third<unfolded<X>>>>>;
};

template <class Found>
struct or_else {
  template <class Search, class X>
  using fn = Found;
};

template <>
struct or_else<miss> {
  template <class Search, class X>
  using fn = typename Search::template fn<X>;
};

/// fn<X> is the `hit` of the first entry that applies to X, or `miss`.
template <class Entries>
struct search {
  template <class X>
  using fn = miss;
};

template <class Entry, class... Rest>
struct search<mp_list<Entry, Rest...>> {
  template <class X>
  using fn =
      typename or_else<typename attempt<Entry, X>::type>::template fn<search<mp_list<Rest...>>, X>;
};

template <class Phase, class X>
using first_hit = typename search<candidates<Phase, X>>::template fn<X>;

} // namespace sinter::detail
