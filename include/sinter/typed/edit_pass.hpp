// The strategy `by_edit`, on types.
#pragma once

#include <sinter/typed/loop_slopes.hpp>
#include <sinter/typed/run.hpp>

#include <utility>

namespace sinter::detail {

template <class Pass, class List>
struct edit_source {
  using root = List;
  using ops = typename Pass::ops;

  static constexpr graph_edit make() {
    return typename Pass::editor(tape_of<List>::value.steps, tape_of<List>::value.size).edit;
  }

  template <class X, class... Operands>
  static auto call(type_list<Operands...>*)
      -> decltype(apply_op<typename Pass::template called_op<X, sizeof...(Operands)>>(
          Operands{}...));
};

template <class... Roots>
auto as_roots(type_list<Roots...>*) -> mp_list<Roots...>;

template <class Pass, bool Reporting, class... Roots, class Notes>
constexpr auto run_edit(optimization<mp_list<Roots...>, Notes> state) {
  using list_type = decltype(argument_list(Roots{}...));
  using source = edit_source<Pass, list_type>;
  if constexpr (tape_of<list_type>::complete) {
    using edit = frozen_edit<source>;
    using made = decltype(edit_lifter<source>::last(std::make_index_sequence<edit::size>{}));
    if constexpr (edit::all.is_refused) {
      static_assert(Pass::template refuse<made>());
      return state;
    } else {
      return optimization<
          decltype(as_roots(static_cast<unlinked<made>*>(nullptr))),
          mp_if_c<Reporting, mp_set_union<Notes, mp_list<typename Pass::name>>, Notes>>{};
    }
  } else {
    return state;
  }
}

template <class State, class Whole, bool Reporting, class Pass>
extern decltype(run_edit<Pass, Reporting>(
    State{})) run_strategy<State, Whole, Reporting, by_edit<Pass>>;

} // namespace sinter::detail
