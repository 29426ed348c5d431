// An optimizer: a value whose type has a plan, and the ways to derive one from another.
#pragma once

#include <sinter/rewrite/strategy.hpp>

#include <concepts>
#include <cstddef>
#include <string_view>
#include <type_traits>

namespace sinter {

class pipeline;
class rule_group;

namespace detail {

template <class T>
concept static_rules =
    single_rule<T> || mp_similar<T, mp_list<>>::value || mp_similar<T, repeating<>>::value;

template <class T>
concept any_rules = static_rules<T> || std::same_as<T, rule_group>;

template <class... Rules>
inline constexpr bool counts_uses = mp_any_of<rules_of<mp_list<Rules...>>, is_single_use>::value;

template <bool CountsUses>
struct uncounted_walk {
  static_assert(!CountsUses, "sinter: only top_down(...) knows how often a node is used; put a "
                             "single_use() rule there, as in sequence(top_down(rule), stable).");
};

template <class Base, class... Rules>
struct with_rules;

template <class Base, bool Only, class... Names>
struct selected_rules;

template <class Base, std::size_t... Positions>
struct on_outputs;

/// Makes `pipeline` a dependent type, since only <sinter/runtime.hpp> defines it.
template <class Pipeline, class...>
struct runtime_optimizer {
  static_assert(
      requires { sizeof(Pipeline); },
      "sinter: for fuse, write without<\"name\">() or only<\"name\">(); the forms that take "
      "a string are for the runtime graph, and need <sinter/runtime.hpp>.");
  using type = Pipeline;
};

/// An optimizer derives from this, and has a `plan` and `is_strict`. Each is a named struct, so
/// that its rules stay out of symbol names and error messages.
template <class Self>
struct optimizer_base {
  /// With these rules as well. They are tried first, before differentiation.
  template <any_rules... Rules>
  [[nodiscard]] constexpr auto with(const Rules&... rules) const {
    if constexpr ((static_rules<Rules> && ...)) {
      static_assert(voiced<uncounted_walk<counts_uses<Rules...>>>);
      return mp_apply<with_rules, mp_push_front<rules_of<mp_list<Rules...>>, Self>>{};
    } else {
      return at_run_time<Rules...>(Self{}).with(rules...);
    }
  }

  /// Without the rules that have one of these names or tags.
  template <label... Names>
  [[nodiscard]] constexpr auto without() const {
    return selected_rules<Self, false, named<Names>...>{};
  }

  /// With no rules but those.
  template <label... Names>
  [[nodiscard]] constexpr auto only() const {
    return selected_rules<Self, true, named<Names>...>{};
  }

  /// For these outputs alone, counted from 0.
  template <std::size_t... Positions>
  [[nodiscard]] constexpr on_outputs<Self, Positions...> from() const {
    return {};
  }

  // With names that are strings, the result is a `pipeline`, for the runtime graph.

  template <std::convertible_to<std::string_view> Name,
            std::convertible_to<std::string_view>... More>
  [[nodiscard]] auto without(const Name& name, const More&... more) const {
    return at_run_time<Name>(Self{}).without(name, more...);
  }

  template <std::convertible_to<std::string_view> Name,
            std::convertible_to<std::string_view>... More>
  [[nodiscard]] auto only(const Name& name, const More&... more) const {
    return at_run_time<Name>(Self{}).only(name, more...);
  }

private:
  template <class... Ts>
  using at_run_time = typename runtime_optimizer<pipeline, Ts...>::type;
};

template <class Base, class... Rules>
struct with_rules : optimizer_base<with_rules<Base, Rules...>> {
  using plan = decltype(extension<typename Base::plan, Rules...>);
  static constexpr bool is_strict = Base::is_strict;
};

template <class Name, class Nearest>
struct no_such_rule {
  static_assert(sizeof(Name) == 0,
                "sinter: without<name>() or only<name>(): this optimizer has no rule or tag of "
                "that name; no_such_rule<...> shows it, and the nearest.");
};

template <class Name, class Plan>
constexpr bool require_rule() {
  if constexpr (mp_empty<mp_remove_if<rules_of<decltype(selection<Plan, true, Name>)>,
                                      is_essential>>::value) {
    using names = mp_apply<mp_append, mp_transform<names_of, rules_of<Plan>>>;
    return voiced<no_such_rule<legible<Name>, legible<nearest_label<Name, names>>>>;
  } else {
    return true;
  }
}

template <class Base, bool Only, class... Names>
struct selected_rules : optimizer_base<selected_rules<Base, Only, Names...>> {
  static_assert((require_rule<Names, typename Base::plan>() && ...));

  using plan = mp_front<decltype(selection<typename Base::plan, Only, Names...>)>;
  static constexpr bool is_strict = Base::is_strict;
};

template <class Base, std::size_t... Positions>
struct on_outputs : optimizer_base<on_outputs<Base, Positions...>> {
  using plan = from_outputs<positions<Positions...>, typename Base::plan>;
  static constexpr bool is_strict = Base::is_strict;
};

} // namespace detail

template <class T>
concept optimizer = std::is_base_of_v<detail::optimizer_base<T>, T>;

} // namespace sinter
