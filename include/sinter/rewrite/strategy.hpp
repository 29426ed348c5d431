// The plan of an optimizer: a tree of strategies, with rules as its leaves. Both engines read it.
#pragma once

#include <sinter/rewrite/builtin.hpp>
#include <sinter/rewrite/lazy_rules.hpp>
#include <sinter/rewrite/rule.hpp>

#include <array>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <type_traits>

namespace sinter::detail {

// Walks. At each node they apply the first of their rules that matches.

/// From the leaves up, and again to whatever a rule makes, until none matches. A rule therefore
/// sees operands that are already in their final form.
template <class... Rules>
struct to_fixed_point {};

/// From the leaves up, once.
template <class... Rules>
struct upwards {};

/// From the roots down, once, on each node of the original graph. After a replacement, it continues
/// at the old operands and at what the variables matched, if those come earlier on the tape. So the
/// walk always ends.
template <class... Rules>
struct downwards {};

/// In a walk, a group of rules that is applied to one node until none matches.
template <class... Rules>
struct repeating {
  using head = any_head;
};

/// These ops, or all but these.
template <bool Inside, class... Ops>
struct op_set {};

template <class Set, class Walk>
struct on_ops {};

// Passes made of passes

template <class... Passes>
struct in_sequence {};

/// A walk, and then these steps of rewrite/algebra/sweep.hpp and the walk in turn, until nothing
/// changes.
template <class Walk, class... Steps>
struct with_algebra {};

template <std::size_t Rounds, std::size_t Growth>
struct limits {};

/// Runs a pass until it changes nothing, or reaches a limit.
template <class Limits, class Round>
struct until_settled {};

/// Runs each pass on the same graph, and keeps the first result with the least sum of `Cost::of`
/// over its nodes.
template <class Cost, class... Passes>
struct least_cost {};

template <std::size_t... Positions>
struct positions {};

/// Runs a pass on the roots at these positions, and leaves the others as they are.
template <class Positions, class Pass>
struct from_outputs {};

/// Replaces the whole graph by the edit that `Pass::editor` makes of its tape. A call in that edit
/// is a `Pass::called_op` on types, and a routine from `Pass::routine_maker` on a runtime graph.
template <class Pass>
struct by_edit {};

/// An error, if any op but a cast is outside the set.
template <class Set>
struct within_ops {};

template <class Walk, class... Tables>
extern Walk with_tables;

/// Appends the tables four at a time, until fewer are left.
template <template <class...> class Strategy, class... Rules, class... As, class... Bs, class... Cs,
          class... Ds, class... Tables>
extern decltype(with_tables<Strategy<Rules..., As..., Bs..., Cs..., Ds...>, Tables...>)
    with_tables<Strategy<Rules...>, const mp_list<As...>, const mp_list<Bs...>,
                const mp_list<Cs...>, const mp_list<Ds...>, Tables...>;

/// A walk from tables of rules. It avoids mp_append, whose helper classes would each have every
/// rule in their names.
template <template <class...> class Strategy, class... Tables>
using phase = decltype(with_tables<Strategy<>, const Tables..., const mp_list<>, const mp_list<>,
                                   const mp_list<>>);

/// A strategy, a group or a list.
template <class T>
inline constexpr bool is_branch = false;

template <template <class...> class Branch, class... Parts>
inline constexpr bool is_branch<Branch<Parts...>> = true;

template <class T>
concept single_rule = !is_branch<T> && requires {
  typename T::name;
  typename T::tags;
};

template <class T>
extern mp_if_c<single_rule<T>, mp_list<T>, mp_list<>> rules_in;

/// The rules in a plan, a group or a list.
template <class T>
using rules_of = decltype(rules_in<T>);

template <template <class...> class Branch, class... Parts>
extern mp_append<mp_list<>, rules_of<Parts>...> rules_in<Branch<Parts...>>;

template <class Table, class Roots, class Operands, auto... Test>
extern opened<Table> rules_in<lazy_rule_set<Table, Roots, Operands, Test...>>;

/// The same without the lazy rule sets, which only the library has, and which are slow to
/// instantiate.
template <class T>
extern mp_if_c<single_rule<T>, mp_list<T>, mp_list<>> eager_rules_in;

template <template <class...> class Branch, class... Parts>
extern mp_append<mp_list<>, decltype(eager_rules_in<Parts>)...> eager_rules_in<Branch<Parts...>>;

template <class... Rules>
constexpr auto rule_names(mp_list<Rules...> /*rules*/) {
  return std::array<std::string_view, sizeof...(Rules)>{Rules::name::value...};
}

template <class Rule>
using is_single_use = mp_contains<typename Rule::tags, used_once>;

/// Clang allows only 256 terms in a fold expression.
constexpr bool any_among(std::initializer_list<bool> all) {
  bool any = false;
  for (const bool each : all) {
    any = any || each;
  }
  return any;
}

/// Whether a rule of a walk asks what its node reaches. A lazy rule set is not instantiated for
/// this, so one whose rules ask must be in a top-down walk, which always computes the reach.
template <class T>
inline constexpr bool asks_reach = false;

template <rewrite_rule Rule>
inline constexpr bool asks_reach<Rule> = asks<typename Rule::condition>;

template <template <class...> class Branch, class... Parts>
inline constexpr bool asks_reach<Branch<Parts...>> = any_among({asks_reach<Parts>...});

/// Whether a walk keeps track of drift.
template <class T>
inline constexpr bool recovers = false;

template <rewrite_rule Rule>
inline constexpr bool recovers<Rule> = has_tag<Rule, recovering>;

template <template <class...> class Branch, class... Parts>
inline constexpr bool recovers<Branch<Parts...>> = any_among({recovers<Parts>...});

/// Some rules give formulas their meaning, and cannot be taken out.
template <class Rule>
using is_essential =
    mp_contains<mp_list<differentiation::name, inlining::name>, typename Rule::name>;

/// The name and the tags by which `without` and `only` select a rule.
template <class Rule>
using names_of =
    mp_if<is_essential<Rule>, mp_list<>, mp_push_front<typename Rule::tags, typename Rule::name>>;

/// A list of what is left of T without the rules that have one of the names, or with only those.
template <class T, bool Only, class... Names>
extern mp_list<T> selection;

template <single_rule Rule, bool Only, class... Names>
extern mp_if_c<is_essential<Rule>::value ||
                   (mp_contains<names_of<Rule>, Names>::value || ...) == Only,
               mp_list<Rule>, mp_list<>>
    selection<Rule, Only, Names...>;

template <template <class...> class Branch, class... Parts, bool Only, class... Names>
extern mp_list<
    mp_apply<Branch, mp_append<mp_list<>, decltype(selection<Parts, Only, Names...>)...>>>
    selection<Branch<Parts...>, Only, Names...>;

template <class Table, class Roots, class Operands, auto... Test, bool Only, class... Names>
extern mp_front<decltype(selection<opened<Table>, Only, Names...>)>
    selection<lazy_rule_set<Table, Roots, Operands, Test...>, Only, Names...>;

/// A plan that tries these rules first in its first walk, or in a new one before it.
template <class Plan, class... Rules>
extern in_sequence<to_fixed_point<Rules...>, Plan> extension;

template <class... Old, class... Rules>
extern to_fixed_point<Rules..., Old...> extension<to_fixed_point<Old...>, Rules...>;

template <class... Old, class... Rules>
extern upwards<Rules..., Old...> extension<upwards<Old...>, Rules...>;

template <class... Old, class... Rules>
extern downwards<Rules..., Old...> extension<downwards<Old...>, Rules...>;

template <class Set, class Walk, class... Rules>
extern on_ops<Set, decltype(extension<Walk, Rules...>)> extension<on_ops<Set, Walk>, Rules...>;

template <class Walk, class... Steps, class... Rules>
extern with_algebra<decltype(extension<Walk, Rules...>), Steps...>
    extension<with_algebra<Walk, Steps...>, Rules...>;

template <class First, class... Rest, class... Rules>
extern in_sequence<decltype(extension<First, Rules...>), Rest...>
    extension<in_sequence<First, Rest...>, Rules...>;

} // namespace sinter::detail
