// A rule: a name, a pattern, what replaces it, and when.
#pragma once

#include <sinter/core/label.hpp>
#include <sinter/expr/make.hpp>
#include <sinter/rewrite/drift.hpp>
#include <sinter/rewrite/guard.hpp>
#include <sinter/rewrite/rewrite_template.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace sinter {
namespace detail {

/// Among a rule's tags: the nodes that its pattern absorbs must have no other use.
struct used_once;

/// Among a rule's tags: it is one of the library's.
struct own_rule;

template <class P>
concept function_pattern = head_of<P>::traits.lengthy;

/// Whether rules/regroup.hpp offers every pair that it could match.
template <class P>
inline constexpr bool is_pair_of_functions = false;

template <class Op, class P, class Q>
inline constexpr bool is_pair_of_functions<pattern<Op, P, Q>> =
    op_of<Op>.name == "add" || op_of<Op>.name == "sub"
        ? function_pattern<P> || function_pattern<Q>
        : (op_of<Op>.name == "mul" || op_of<Op>.name == "div") && function_pattern<P> &&
              function_pattern<Q>;

template <class P, class Op>
inline constexpr bool mentions = false;

template <class Head, class... Ps, class Op>
inline constexpr bool mentions<pattern<Head, Ps...>, Op> =
    std::is_same_v<Head, Op> || (mentions<Ps, Op> || ...);

struct change_op;

/// Whether a library rule's replacement contains the op that it matched, or an op that stands for
/// differences of its operands, so that it may fire again at each level of a graph; see
/// `max_descent`.
template <class Rule>
concept descends =
    mp_contains<typename Rule::tags, own_rule>::value &&
    (mentions<typename Rule::after, head_of<Rule>> || mentions<typename Rule::after, change_op>);

/// A pattern that looks through these ops, wherever it wants an op or a constant as an operand.
template <class P, class... Ops>
extern P seeing_through;

template <class P, class... Ops>
extern mp_if_c<std::is_same_v<head_of<P>, any_head> || (std::is_same_v<head_of<P>, Ops> || ...),
               decltype(seeing_through<P, Ops...>),
               skipping<decltype(seeing_through<P, Ops...>), Ops...>>
    operand_through;

template <class Op, class... Ps, class... Ops>
extern pattern<Op, decltype(operand_through<Ps, Ops...>)...>
    seeing_through<pattern<Op, Ps...>, Ops...>;

template <label Name, class Pattern, class Replacement, class Guard = always, class... Tags>
struct pattern_rule {
  using name = named<Name>;
  using tags = mp_list<Tags...>;
  using head = head_of<Pattern>;
  using before = Pattern;
  using after = Replacement;
  using condition = Guard;

  /// The rule, where this guard holds as well.
  template <guard G>
  [[nodiscard]] constexpr auto when(G /*g*/) const {
    static_assert((G::variables & ~variables_of<Pattern>) == 0,
                  "sinter: a rule's guard uses a variable that its pattern does not have.");
    return pattern_rule<Name, Pattern, Replacement, conjunction<Guard, G>, Tags...>{};
  }

  /// The rule, with more names by which `without` finds it.
  template <label... More>
  [[nodiscard]] constexpr auto tagged() const {
    return pattern_rule<Name, Pattern, Replacement, Guard, Tags..., named<More>...>{};
  }

  /// The rule, only where the ops inside its pattern have no other use. It needs `top_down`.
  template <class Tag = used_once>
  [[nodiscard]] constexpr auto single_use() const {
    return pattern_rule<Name, Pattern, Replacement, Guard, Tags..., Tag>{};
  }

  /// The rule, for two terms or two factors wherever they stand in a sum or a product of reals.
  template <class Tag = paired>
  [[nodiscard]] constexpr auto anywhere() const {
    static_assert(is_pair_of_functions<Pattern>,
                  "sinter: anywhere() is for a product or a quotient of two functions such as "
                  "sin(a), or for a sum or a difference that has one.");
    return pattern_rule<Name, Pattern, Replacement, Guard, Tags..., Tag>{};
  }

  /// The rule, looking through ops that only pass a value on, such as `identity_of(a)`.
  template <op_pattern... Identities>
  [[nodiscard]] constexpr auto through(Identities... /*ops*/) const {
    static_assert(((head_of<Identities>::traits.arity == 1) && ...),
                  "sinter: a rule can look through only ops of one operand.");
    return pattern_rule<Name, decltype(seeing_through<Pattern, head_of<Identities>...>),
                        Replacement, Guard, Tags...>{};
  }
};

template <class R>
concept rewrite_rule = requires {
  typename R::before;
  typename R::after;
  typename R::condition;
};

/// Among a rule's tags: it keeps every bit, though `strict` does not have it.
struct keeps_bits;

/// Among a rule's tags: it keeps the sign and the zeros of the written form.
struct keeps_zeros;

template <class Rule, class Tag>
inline constexpr bool has_tag = mp_contains<typename Rule::tags, Tag>::value;

/// How far a rule moves the value that it replaces.
template <class Rule>
constexpr drift drift_by() {
  if constexpr (!has_tag<Rule, own_rule>) {
    return rewrite_rule<Rule> ? drift::redefined : drift::none;
  } else if constexpr (has_tag<Rule, named<"exact">> || has_tag<Rule, keeps_bits> ||
                       has_tag<Rule, recovering>) {
    return drift::none;
  } else {
    return has_tag<Rule, named<"powers">> || has_tag<Rule, keeps_zeros> ? drift::rounded
                                                                        : drift::any;
  }
}

/// A table of library rules with a common tag, whose variables match only values of these kinds.
/// `Option` is a further tag for all of them.
template <label Tag, unsigned Kinds = reals, class Option = void, label... Names, class... Patterns,
          class... Replacements, class... Guards>
constexpr auto family(pattern_rule<Names, Patterns, Replacements, Guards>... /*rules*/) {
  return mp_list<pattern_rule<Names, Patterns, Replacements,
                              conjunction<over<Kinds, variables_of<Patterns>>, Guards>, named<Tag>,
                              own_rule, Option>...>{};
}

/// A pattern, with some of its commutative operands swapped: each of its `choices` takes one bit
/// of `Swaps`.
template <class P, std::size_t Swaps = 0>
struct respell {
  static constexpr std::size_t choices = 0;
  using type = P;
};

template <class Op, class P, std::size_t Swaps>
struct respell<pattern<Op, P>, Swaps> {
  static constexpr std::size_t choices = respell<P>::choices;
  using type = pattern<Op, typename respell<P, Swaps>::type>;
};

template <class P, class... Ops, std::size_t Swaps>
struct respell<skipping<P, Ops...>, Swaps> {
  static constexpr std::size_t choices = respell<P>::choices;
  using type = skipping<typename respell<P, Swaps>::type, Ops...>;
};

template <class Op, class P, class Q, class... Third, std::size_t Swaps>
struct respell<pattern<Op, P, Q, Third...>, Swaps> {
  static constexpr std::size_t own = Op::traits.commutative && !std::is_same_v<P, Q> ? 1 : 0;
  static constexpr std::size_t two = own + respell<P>::choices + respell<Q>::choices;
  static constexpr std::size_t choices = (two + ... + respell<Third>::choices);

  using type = typename ordering<(Swaps & own) != 0>::template fn<
      pattern, Op, typename respell<P, (Swaps >> own)>::type,
      typename respell<Q, (Swaps >> (own + respell<P>::choices))>::type,
      typename respell<Third, (Swaps >> two)>::type...>;
};

/// The spellings of a pattern have its commutative operands in every order, starting with the
/// written one. Trying each in turn gives commutative matching without backtracking.
template <class P>
using spellings_of = std::make_index_sequence<std::size_t{1} << respell<P>::choices>;

template <class P, std::size_t Index>
using spelling = typename respell<P, Index>::type;

} // namespace detail

/// Rewrites whatever matches `Pattern`, with commutative operands in any order.
template <detail::label Name, operand Pattern, operand Replacement>
constexpr auto rule(Pattern /*pattern*/, Replacement /*replacement*/) {
  using before = detail::as_pattern<Pattern>;
  using after = detail::as_pattern<Replacement>;
  static_assert((detail::variables_of<after> & ~detail::variables_of<before>) == 0,
                "sinter: a rule's replacement uses a variable that its pattern does not have.");
  return detail::pattern_rule<Name, before, after>{};
}

} // namespace sinter
