// The edits of rewrite/loops/ on types: the links that a derivative needs to pass through loops.
#pragma once

#include <sinter/rewrite/loops/linking.hpp>
#include <sinter/rewrite/loops/unlinking.hpp>
#include <sinter/typed/differentiate.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace sinter::detail {

/// `Source::make()` returns an edit of the tape of its `root`, with its `ops`.
template <class Source>
struct frozen_edit {
  static constexpr std::size_t size = Source::make().steps.size();

  struct table {
    edit_step at[size + 1]{};
    bool is_refused = false;
  };

  static constexpr table all = [] {
    const graph_edit made = Source::make();
    table kept{.is_refused = made.is_refused};
    std::copy(made.steps.begin(), made.steps.end(), kept.at);
    return kept;
  }();
};

template <class E, class X>
auto elementwise_derivative();

/// typed/gradient.hpp defines it.
template <class Op, class E, class X>
auto slope_through_loops();

template <class Source>
struct edit_lifter {
  using tape = tape_of<typename Source::root>;
  using kind = edit_step::kind;
  static constexpr const edit_step* steps = frozen_edit<Source>::all.at;

  template <std::size_t I, kind = steps[I].is, class = std::make_index_sequence<steps[I].arity>>
  struct at {
    using type = node_at<tape, steps[I].subject>;
  };

  template <std::size_t I, std::size_t Slot>
  using operand = typename at<steps[I].operands[Slot]>::type;

  template <std::size_t I>
  struct at<I, kind::constant, std::index_sequence<>> {
    using type = constant<steps[I].type, steps[I].subject>;
  };

  template <std::size_t I, std::size_t... Slot>
  struct at<I, kind::remade, std::index_sequence<Slot...>> {
    using type = make<head_of<node_at<tape, steps[I].subject>>, operand<I, Slot>...>;
  };

  template <std::size_t I, std::size_t... Slot>
  struct at<I, kind::applied, std::index_sequence<Slot...>> {
    using type = make<mp_at_c<typename Source::ops, steps[I].subject>, operand<I, Slot>...>;
  };

  template <std::size_t I>
  struct at<I, kind::converted, std::index_sequence<0>> {
    using type = converted<operand<I, 0>, steps[I].type>;
  };

  template <std::size_t I>
  struct at<I, kind::derivative, std::index_sequence<0, 1>> {
    using type = decltype(elementwise_derivative<operand<I, 0>, operand<I, 1>>());
  };

  template <std::size_t I>
  struct at<I, kind::gradient, std::index_sequence<0, 1>> {
    using type = decltype(slope_through_loops<grad_op, operand<I, 0>, operand<I, 1>>());
  };

  template <std::size_t I>
  struct at<I, kind::called, std::index_sequence<0>> {
    using type = decltype(Source::template call<node_at<tape, steps[I].subject>>(
        static_cast<unlinked<operand<I, 0>>*>(nullptr)));
  };

  /// Going through the steps in order keeps the recursion shallow.
  template <std::size_t... I>
  static auto last(std::index_sequence<I...>) -> mp_second<
      type_list<type_list<typename at<I>::type...>, typename at<sizeof...(I) - 1>::type>>;
};

template <bool IsRefused>
struct complex_state {
  static_assert(!IsRefused,
                "sinter: a derivative passes through complex states only if their step is "
                "holomorphic; keep the real and the imaginary part as two states.");
};

/// Applies the edit that `Editor<E>` makes, until that is empty.
template <template <class> class Editor, class E>
auto edited() {
  // NOLINTBEGIN(bugprone-branch-clone): a test instantiates what the one before it must avoid
  if constexpr (E::info.loops.highest == 0) {
    return E{};
  } else if constexpr (!tape_of<E>::complete) {
    return constant<E::info.type, 0>{};
  } else if constexpr (frozen_edit<Editor<E>>::size == 0) {
    return E{};
    // NOLINTEND(bugprone-branch-clone)
  } else {
    using edit = frozen_edit<Editor<E>>;
    static_assert(voiced<complex_state<edit::all.is_refused>>);
    return edited<Editor,
                  decltype(edit_lifter<Editor<E>>::last(std::make_index_sequence<edit::size>{}))>();
  }
}

template <class X, sweep_kind Kind>
struct linking {
  template <class E>
  struct editor {
    using root = E;
    using ops = edit_ops;
    static constexpr graph_edit make() {
      constexpr const auto& tape = tape_of<E>::value;
      return loop_linker(tape.steps, tape.size, tape.find(X::info), Kind).edit;
    }
  };
};

template <class E>
struct unlinking {
  using root = E;
  using ops = edit_ops;
  static constexpr graph_edit make() {
    return loop_unlinker(tape_of<E>::value.steps, tape_of<E>::value.size).edit;
  }
};

template <class E, class X, sweep_kind Kind>
using with_links = decltype(edited<linking<X, Kind>::template editor, E>());

template <class E>
using without_links = decltype(edited<unlinking, E>());

template <class E, class X>
auto elementwise_derivative() {
  using linked = with_links<E, X, sweep_kind::elementwise>;
  return without_links<
      finished_slope<linked, X, typename reverse_sweep<linked>::template adjoint_of<X>>>{};
}

} // namespace sinter::detail
