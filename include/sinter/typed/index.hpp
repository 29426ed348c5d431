// Which rules are worth trying on a node, going by its op and the ops of its operands.
// A graph has few such outlines, and the compiler remembers the answer for each.
#pragma once

#include <sinter/rewrite/strategy.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace sinter::detail {

template <class Head, class Wanted>
inline constexpr bool fits = __is_same(Wanted, any_head) || __is_same(Head, Wanted);

template <class Head, class... Heads>
inline constexpr bool fits<Head, one_of<Heads...>> =
    sizeof...(Heads) == 0 || (__is_same(Head, Heads) || ...);

/// A list and a call are not values, so no variable stands for one.
template <>
inline constexpr bool fits<arguments_op, any_head> = false;

template <class Op>
inline constexpr bool fits<invoke_op<Op>, any_head> = false;

/// One thing to try: a spelling of a rule's pattern, or void and a builtin rule or a group.
template <class Spelling, class Rule>
struct entry;

// What an entry wants of a node's operands. Many want the same, and so share the answer.

template <class... Wanted>
struct each_operand;

template <class Wanted>
struct some_operand;

struct constant_operands;
struct lowerable_op;

/// Whether a node of this outline has what is wanted, as an mp_bool. Void is nothing.
template <class Want, class Outline>
extern mp_bool<true> meets;

template <class... Wanted, class Head, class... Heads>
extern mp_bool<(fits<Heads, Wanted> && ...)>
    meets<each_operand<Wanted...>, mp_list<Head, Heads...>>;

template <class Wanted, class Head, class... Heads>
extern mp_bool<(fits<Heads, Wanted> || ...)> meets<some_operand<Wanted>, mp_list<Head, Heads...>>;

template <class Head, class... Heads>
extern mp_bool<sizeof...(Heads) != 0 && (fits<Heads, constant_head> && ...)>
    meets<constant_operands, mp_list<Head, Heads...>>;

/// An outline does not show the operands of a call, so `fold` tests those.
template <class Head, class Op>
extern mp_bool<true> meets<constant_operands, mp_list<Head, invoke_op<Op>>>;

template <class Head, class... Heads>
extern mp_bool<mp_valid<lowered, Head>::value> meets<lowerable_op, mp_list<Head, Heads...>>;

template <class Want, class Entry>
struct filed;

template <class Spelling, class Rule>
extern filed<void, entry<Spelling, Rule>> file_entry;

template <class Op, class... Ps, class Rule>
extern filed<each_operand<head_of<Ps>...>, entry<pattern<Op, Ps...>, Rule>>
    file_entry<pattern<Op, Ps...>, Rule>;

template <bool OnlyExact>
extern filed<constant_operands, entry<void, folding<OnlyExact>>>
    file_entry<void, folding<OnlyExact>>;

/// A partial specialization, as an explicit one would define the variable.
template <std::same_as<lowering> Rule>
extern filed<lowerable_op, entry<void, Rule>> file_entry<void, Rule>;

template <class Table, class Roots, class Operands, auto... Test>
extern filed<some_operand<Operands>, entry<void, lazy_rule_set<Table, Roots, Operands, Test...>>>
    file_entry<void, lazy_rule_set<Table, Roots, Operands, Test...>>;

template <class Rule, class Spellings>
extern Rule file_spellings;

template <class Rule, std::size_t... I>
extern type_list<decltype(file_entry<spelling<typename Rule::before, I>, Rule>)...>
    file_spellings<Rule, std::index_sequence<I...>>;

/// The `filed` entries of a rule, if it is for the op at hand.
template <bool Fits, class Rule>
extern type_list<decltype(file_entry<void, Rule>)> entries_of;

template <rewrite_rule Rule>
extern decltype(file_spellings<Rule, spellings_of<typename Rule::before>>) entries_of<true, Rule>;

template <class Rule>
extern type_list<> entries_of<false, Rule>;

template <class Head, class Strategy>
extern Strategy by_head;

template <class Head, template <class...> class Strategy, class... Rules>
extern join_all<decltype(entries_of<fits<Head, head_of<Rules>>, Rules>)...>
    by_head<Head, Strategy<Rules...>>;

/// A set of ops has all the results of an op, or none.
template <class Head>
extern Head* as_member;

template <class Op, std::size_t K>
extern Op* as_member<result_op<Op, K>>;

template <class Head, bool Inside, class... Ops, class Walk>
extern decltype(by_head<Head, mp_if<mp_same<mp_contains<mp_list<decltype(as_member<Ops>)...>,
                                                        decltype(as_member<Head>)>,
                                            mp_bool<Inside>>,
                                    Walk, mp_list<>>>)
    by_head<Head, on_ops<op_set<Inside, Ops...>, Walk>>;

/// Most outlines keep the same entries as some other.
template <class Entries, class... Keep>
extern Entries picked;

template <class... Entries, class... Keep>
extern join_all<kept_if<Keep::value, Entries>...> picked<type_list<Entries...>, Keep...>;

/// The entries that could fire on a node of this outline.
template <class Outline, class Filed>
extern Filed sift;

template <class Outline, class... Wants, class... Entries>
extern decltype(picked<type_list<Entries...>, decltype(meets<Wants, Outline>)...>)
    sift<Outline, type_list<filed<Wants, Entries>...>>;

/// The entries, with each lazy rule set replaced by its own entries.
template <class Outline, class Done, class Entries>
extern Done open_lazy_rules;

template <class Outline, class... Done, class Entry, class... Rest>
extern decltype(open_lazy_rules<Outline, type_list<Done..., Entry>, type_list<Rest...>>)
    open_lazy_rules<Outline, type_list<Done...>, type_list<Entry, Rest...>>;

template <class Outline, class... Done, class Table, class Roots, class Operands, class... Rest>
extern decltype(open_lazy_rules<
                Outline,
                decltype(join_three<type_list<Done...>,
                                    decltype(sift<Outline, decltype(by_head<mp_front<Outline>,
                                                                            opened<Table>>)>)>),
                type_list<Rest...>>)
    open_lazy_rules<Outline, type_list<Done...>,
                    type_list<entry<void, lazy_rule_set<Table, Roots, Operands>>, Rest...>>;

/// What `open_lazy_rules` gives if it reaches a lazy rule set with a test, which depends on the
/// node.
template <auto Test, class Outline, class Done, class LazyRules, class... Rest>
struct undecided;

template <class Outline, class... Done, class Table, class Roots, class Operands, auto Test,
          class... Rest>
extern undecided<Test, Outline, type_list<Done...>,
                 entry<void, lazy_rule_set<Table, Roots, Operands>>, Rest...>
    open_lazy_rules<Outline, type_list<Done...>,
                    type_list<entry<void, lazy_rule_set<Table, Roots, Operands, Test>>, Rest...>>;

/// `Phase::type` is a strategy and its rules.
template <class Phase, class Outline>
extern Outline by_outline;

template <class Phase, class Head, class... Heads>
extern decltype(open_lazy_rules<mp_list<Head, Heads...>, type_list<>,
                                decltype(sift<mp_list<Head, Heads...>,
                                              decltype(by_head<Head, typename Phase::type>)>)>)
    by_outline<Phase, mp_list<Head, Heads...>>;

/// A phase, without the rules that descend.
template <class Phase>
struct at_the_bottom;

template <class Phase, class Head, class... Heads>
extern at_the_bottom<decltype(by_outline<Phase, mp_list<Head, Heads...>>)>
    by_outline<at_the_bottom<Phase>, mp_list<Head, Heads...>>;

template <class Entries>
extern Entries not_descending;

template <class... Spellings, class... Rules>
extern join_all<kept_if<!descends<Rules>, entry<Spellings, Rules>>...>
    not_descending<type_list<entry<Spellings, Rules>...>>;

/// A phase, at a node that has this reach.
template <class Phase, reach Use>
struct with_reach;

template <class Phase, reach Use, class Head, class... Heads>
extern with_reach<decltype(by_outline<Phase, mp_list<Head, Heads...>>), Use>
    by_outline<with_reach<Phase, Use>, mp_list<Head, Heads...>>;

template <class Guard, reach Use>
struct told {
  static constexpr bool holds(bindings bound, reach /*unknown*/) {
    return Guard::holds(bound, Use);
  }
};

/// Entries, an entry, a group or a rule, with the answer in each guard that asks.
template <class T, reach Use>
extern T informed;

template <label Name, class Before, class After, class Guard, class... Tags, reach Use>
  requires asks<Guard>
extern pattern_rule<Name, Before, After, told<Guard, Use>, Tags...>
    informed<pattern_rule<Name, Before, After, Guard, Tags...>, Use>;

/// In place of a computed rule whose guard fails.
struct ruled_out;

template <guarded_computed_rule Rule, reach Use>
extern mp_if_c<Rule::condition::holds(nullptr, Use), Rule, ruled_out> informed<Rule, Use>;

template <class... Rules, reach Use>
extern repeating<decltype(informed<Rules, Use>)...> informed<repeating<Rules...>, Use>;

template <class... Spellings, class... Rules, reach Use>
extern type_list<entry<Spellings, decltype(informed<Rules, Use>)>...>
    informed<type_list<entry<Spellings, Rules>...>, Use>;

/// The entries for X, from what its outline has settled.
template <class Entries, class X>
extern Entries for_node;

template <auto Test, class Outline, class Done, class LazyRules, class... Rest, class X>
extern decltype(for_node<
                decltype(open_lazy_rules<Outline, Done,
                                         decltype(join_three<kept_if<Test(X::info), LazyRules>,
                                                             type_list<Rest...>>)>),
                X>) for_node<undecided<Test, Outline, Done, LazyRules, Rest...>, X>;

template <class Entries, class X>
extern decltype(not_descending<decltype(for_node<Entries, X>)>) for_node<at_the_bottom<Entries>, X>;

template <class Entries, reach Use, class X>
extern decltype(informed<decltype(for_node<Entries, X>), Use>)
    for_node<with_reach<Entries, Use>, X>;

template <class Phase, class Outline, class X>
using candidates_at = decltype(for_node<decltype(by_outline<Phase, Outline>), X>);

/// What to try on X, in the order of the rules.
template <class Phase, class X>
using candidates = candidates_at<Phase, typename unfolded<X>::outline, X>;

} // namespace sinter::detail
