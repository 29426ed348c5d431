// One sweep of the algebra, on types: from a tape to cells in constant evaluation, and back.
#pragma once

#include <sinter/expr/make.hpp>
#include <sinter/rewrite/algebra/sweep.hpp>
#include <sinter/typed/flatten.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace sinter::detail {

/// Clang ends a constant evaluation after about a million statements. So each goes on from a copy
/// of the last, for this much work.
inline constexpr std::size_t work_in_a_chunk = 8000;

template <step_index Size>
struct sweep_state {
  cell cells[cell_room(Size)]{};
  cell_index buckets[table_size(Size)]{};
  step_facts facts[Size]{};
  sweep_progress progress;
};

template <step_index Size, class Survey = algebra_survey<algebra_ops>>
constexpr sweep_state<Size> surveyed(const step* steps, unsigned enabled) {
  sweep_state<Size> state;
  Survey{steps, state.facts, enabled}.run(Size);
  return state;
}

template <step_index Size, class Sweep = algebra_sweep<>>
constexpr sweep_state<Size> advanced(sweep_state<Size> state, const step* steps, unsigned enabled) {
  monomial terms[scratch_room(Size)]{};
  factor factors[scratch_room(Size)]{};
  pending_cell stack[scratch_room(Size)]{};
  const sweep_memory memory{state.cells, state.buckets, state.facts, terms, factors, stack};
  Sweep(steps, Size, enabled, memory, state.progress).advance(work_in_a_chunk);
  return state;
}

template <class Tape, unsigned Enabled, std::size_t Chunks>
inline constexpr auto sweep_after =
    advanced(sweep_after<Tape, Enabled, Chunks - 1>, Tape::value.steps, Enabled);

template <class Tape, unsigned Enabled>
inline constexpr auto sweep_after<Tape, Enabled, 0> =
    surveyed<Tape::value.size>(Tape::value.steps, Enabled);

template <class Tape, unsigned Enabled, std::size_t Chunks>
struct finished_sweep {
  using tape = Tape;
  static constexpr const auto& state = sweep_after<Tape, Enabled, Chunks>;
};

template <class Tape, unsigned Enabled, std::size_t Chunks = 1>
constexpr auto finish_sweep() {
  if constexpr (sweep_after<Tape, Enabled, Chunks>.progress.steps == Tape::value.size) {
    return finished_sweep<Tape, Enabled, Chunks>{};
  } else {
    return finish_sweep<Tape, Enabled, Chunks + 1>();
  }
}

/// The expression for a cell. An old one is given the shape of a key, which no other has.
template <class Sweep, cell_index I, cell_op Is, std::size_t Arity>
extern node_at<typename Sweep::tape, Sweep::state.cells[I].source> raise_cell;

template <class Sweep, cell_index I>
using raised = decltype(raise_cell < Sweep, I,
                        Sweep::state.cells[I].is_old ? cell_op::key : Sweep::state.cells[I].is,
                        Sweep::state.cells[I].is_old ? 0 : Sweep::state.cells[I].arity >);

template <class Sweep, cell_index I, cell_op Is>
extern mp_at_c<algebra_ops, static_cast<std::size_t>(Is)>* op_of_cell;

template <class Sweep, cell_index I>
extern head_of<node_at<typename Sweep::tape, Sweep::state.cells[I].source>>*
    op_of_cell<Sweep, I, cell_op::opaque>;

template <class Sweep, cell_index I, cell_op Is, std::size_t... Slot>
using remade = make<std::remove_pointer_t<decltype(op_of_cell<Sweep, I, Is>)>,
                    raised<Sweep, Sweep::state.cells[I].operands[Slot]>...>;

template <class Sweep, cell_index I>
extern constant<Sweep::state.cells[I].type, Sweep::state.cells[I].payload>
    raise_cell<Sweep, I, cell_op::constant, 0>;

template <class Sweep, cell_index I, cell_op Is>
extern remade<Sweep, I, Is, 0> raise_cell<Sweep, I, Is, 1>;

template <class Sweep, cell_index I, cell_op Is>
extern remade<Sweep, I, Is, 0, 1> raise_cell<Sweep, I, Is, 2>;

template <class Sweep, cell_index I, cell_op Is>
extern remade<Sweep, I, Is, 0, 1, 2> raise_cell<Sweep, I, Is, 3>;

template <class Sweep>
struct raised_graph {
  struct list {
    cell_index at[Sweep::state.progress.cells]{};
    std::size_t count = 0;
  };

  static constexpr list made = [] {
    list found{};
    for (cell_index i = 1; i < Sweep::state.progress.cells; ++i) {
      if (Sweep::state.cells[i].uses != 0 && !Sweep::state.cells[i].is_old) {
        found.at[found.count++] = i;
      }
    }
    return found;
  }();

  /// Going through the new cells in order keeps the recursion shallow.
  template <std::size_t... I, std::size_t... R>
  static auto roots(std::index_sequence<I...>, std::index_sequence<R...>) -> mp_second<
      mp_list<std::void_t<raised<Sweep, made.at[I]>...>,
              mp_list<raised<Sweep, Sweep::state.facts[Sweep::tape::value.roots[R]].image>...>>>;
};

/// The new `roots`, and the names of the steps that `fired`.
template <class Steps, class... Roots>
struct algebra_on {
  using roots = mp_list<constant<Roots::info.type, 0>...>;
  using fired = mp_list<>;
};

template <class... Steps, class... Roots>
  requires(tape_of<Roots...>::complete)
struct algebra_on<mp_list<Steps...>, Roots...> {
  using sweep = decltype(finish_sweep<tape_of<Roots...>, (Steps::bit | ...)>());
  using graph = raised_graph<sweep>;
  using roots = decltype(graph::roots(std::make_index_sequence<graph::made.count>{},
                                      std::index_sequence_for<Roots...>{}));
  using fired = mp_apply<
      mp_list,
      join_all<kept_if<(sweep::state.progress.fired & Steps::bit) != 0, typename Steps::name>...>>;
};

} // namespace sinter::detail
