// An optimizer: a list of phases, each a strategy and its rules. All of it is in the type.
#pragma once

#include <sinter/rewrite/builtin.hpp>
#include <sinter/rewrite/rule.hpp>

#include <type_traits>

namespace sinter {
namespace detail {

/// From the leaves up, applies the first rule that matches, and again to whatever that makes, until
/// none matches. A rule therefore sees operands that are already in their final form.
template <class... Rules>
struct fixed_point {};

/// From the root down, applies at most one rule to each node as it stood, and only where the nodes
/// that the pattern absorbs have no other use. For fusing ops.
template <class... Rules>
struct fusing_sweep {};

template <class Phase, class... Tables>
extern Phase with_tables;

template <template <class...> class Strategy, class... Rules, class... More, class... Tables>
extern decltype(with_tables<Strategy<Rules..., More...>, Tables...>)
    with_tables<Strategy<Rules...>, const mp_list<More...>, Tables...>;

/// A phase from tables of rules. Not by mp_append, whose classes would each spell out every rule.
template <template <class...> class Strategy, class... Tables>
using phase = decltype(with_tables<Strategy<>, const Tables...>);

template <class Base, class... Rules>
struct with_rules;

template <class Base, class... Names>
struct without_rules;

/// What `without` finds a rule by. Some give formulas their meaning, and cannot be taken out.
template <class Rule>
using names_of =
    mp_if<mp_contains<mp_list<differentiation::name, inlining::name>, typename Rule::name>,
          mp_list<>, mp_push_front<typename Rule::tags, typename Rule::name>>;

template <class Optimizer>
using rules_of = mp_apply<mp_append, mp_push_front<typename Optimizer::phases, mp_list<>>>;

/// An optimizer derives from this, and has `phases` and `is_strict`. Each is a named struct, so
/// that its rules stay out of symbol names and error messages.
template <class Self>
struct optimizer_base {
  /// With these rules as well. They are tried first, before differentiation.
  template <rewrite_rule... Rules>
  [[nodiscard]] constexpr with_rules<Self, Rules...> with(Rules... /*rules*/) const {
    return {};
  }

  /// Without the rules that have one of these names or tags.
  template <label... Names>
  [[nodiscard]] constexpr without_rules<Self, named<Names>...> without() const {
    using known = mp_apply<mp_append, mp_transform<names_of, rules_of<Self>>>;
    static_assert((mp_contains<known, named<Names>>::value && ...),
                  "sinter: without<name>(): this optimizer has no rule or tag of that name.");
    return {};
  }
};

template <class Base, class... Rules>
struct with_rules : optimizer_base<with_rules<Base, Rules...>> {
  using phases = mp_replace_front<typename Base::phases,
                                  mp_push_front<mp_front<typename Base::phases>, Rules...>>;
  static constexpr bool is_strict = Base::is_strict;
};

template <class Base, class... Names>
struct without_rules : optimizer_base<without_rules<Base, Names...>> {
  template <class Rule>
  using is_named = mp_any<mp_contains<names_of<Rule>, Names>...>;
  template <class Phase>
  using reduced = mp_remove_if<Phase, is_named>;

  using phases = mp_transform<reduced, typename Base::phases>;
  static constexpr bool is_strict = Base::is_strict;
};

} // namespace detail

template <class T>
concept optimizer = std::is_base_of_v<detail::optimizer_base<T>, T>;

} // namespace sinter
