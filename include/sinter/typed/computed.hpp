// The rules of rewrite/rewrite_template.hpp, on types.
#pragma once

#include <sinter/rewrite/rewrite_template.hpp>
#include <sinter/typed/attempt.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace sinter::detail {

template <class X, ingredient::kind Is, std::uint64_t Payload>
extern constant<X::info.type, Payload> fetched;

template <class X>
extern X fetched<X, ingredient::kind::part, the_node>;

template <class X, std::uint64_t Way>
extern nth_operand<decltype(fetched<X, ingredient::kind::part, Way / 2>), Way % 2>
    fetched<X, ingredient::kind::part, Way>;

/// Step I of the rewrite template `Source::value` for X, as a pattern.
template <class Source, class X, std::size_t I,
          bool IsOperation = Source::value.steps[I].is == ingredient::kind::operation>
struct instantiated {
  using type =
      given<decltype(fetched<X, Source::value.steps[I].is, Source::value.steps[I].payload>)>;
};

template <class Source, class X, std::size_t I>
struct instantiated<Source, X, I, true> {
  using op = mp_at_c<typename Source::ops, Source::value.steps[I].op>;

  template <std::size_t... Slot>
  static auto of(std::index_sequence<Slot...>)
      -> pattern<op,
                 typename instantiated<Source, X, Source::value.steps[I].operands[Slot]>::type...>;
  using type = decltype(of(std::make_index_sequence<op::traits.arity>{}));
};

template <class Rule, class X>
inline constexpr auto pairings_of = Rule::pairings_of(X::info);

template <class Rule, class X, std::size_t... Pairing>
struct template_of {
  using ops = typename Rule::ops;
  static constexpr rewrite_template value =
      Rule::template_for(X::info, pairings_of<Rule, X>.at[Pairing]...);
};

template <class Rule, class X>
struct template_of<Rule, X> {
  using ops = typename Rule::ops;
  static constexpr rewrite_template value = Rule::template_for(X::info);
};

/// The leaves of a rewrite template, as if variables had matched them.
template <class X, class Source, class Steps>
extern type_list<> leaves_of;

template <class X, class Source, std::size_t... I>
extern type_list<mp_list<mp_size_t<I>, decltype(fetched<X, Source::value.steps[I].is,
                                                        Source::value.steps[I].payload>)>...>
    leaves_of<X, Source, std::index_sequence<I...>>;

template <class Rule, class X, class Source>
using hit_by =
    hit<typename Rule::name, typename instantiated<Source, X, Source::value.size - 1>::type,
        decltype(leaves_of<
                 X, Source,
                 std::make_index_sequence<guarded_computed_rule<Rule> ? Source::value.size : 0>>),
        drift_by<Rule>()>;

template <computed_rule Rule, class X>
  requires(!pairing_rule<Rule>) && (template_of<Rule, X>::value.size != 0)
extern hit_by<Rule, X, template_of<Rule, X>> attempt<entry<void, Rule>, X>;

template <class Entries>
extern Entries paired_only;

template <class... Spellings, class... Rules>
extern join_all<
    kept_if<mp_contains<typename Rules::tags, paired>::value, entry<Spellings, Rules>>...>
    paired_only<type_list<entry<Spellings, Rules>...>>;

/// Whether a rule for pairs matches an op on these operands. That node joins no graph.
template <class Phase, class Op, class Left, class Right>
inline constexpr bool is_wanted = !std::is_same_v<
    miss, decltype(search<Phase, miss,
                          decltype(paired_only<
                                   candidates_at<Phase, mp_list<Op, head_of<Left>, head_of<Right>>,
                                                 node<Op, Left, Right>>>),
                          node<Op, Left, Right>>)>;

template <class Phase, class Rule, class X, std::size_t... I>
constexpr std::size_t first_wanted(std::index_sequence<I...> /*pairings*/) {
  constexpr const auto& all = pairings_of<Rule, X>;
  std::size_t first = 0;
  (void)((all.at[I].is_certain ||
          is_wanted<Phase, mp_at_c<typename Rule::ops, all.at[I].op>,
                    decltype(fetched<X, all.at[I].left.is, all.at[I].left.payload>),
                    decltype(fetched<X, all.at[I].right.is, all.at[I].right.payload>)> ||
          ++first == 0) ||
         ...);
  return first;
}

template <class Phase, class Rule, class X>
inline constexpr std::size_t chosen_pairing =
    first_wanted<Phase, Rule, X>(std::make_index_sequence<pairings_of<Rule, X>.size>{});

template <class Phase, pairing_rule Rule, class... Rest, class X>
  requires(pairings_of<Rule, X>.size != 0) &&
          (chosen_pairing<Phase, Rule, X> != pairings_of<Rule, X>.size)
extern hit_by<Rule, X, template_of<Rule, X, chosen_pairing<Phase, Rule, X>>> search<
    Phase, miss, type_list<entry<void, Rule>, Rest...>, X>;

} // namespace sinter::detail
