// Lifting a recorded formula: it runs on `var`s in one constant expression, and its records become
// the same types that a generic lambda would have made.
#pragma once

#include <sinter/core/list.hpp>
#include <sinter/expr/parameters.hpp>
#include <sinter/typed/flatten.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace sinter::detail {

/// What is kept of a record once its memory has been freed.
struct recorded_step {
  role kind{};
  dtype type{};
  std::uint8_t arity = 0;
  std::uint64_t payload = 0;
  const recorded_op* how = nullptr;
  step_index operands[max_arity]{};
};

/// The distinct records under some roots, each after its operands. If there are too many, it is not
/// `complete`.
template <std::size_t Roots>
struct recording {
  recorded_step steps[max_nodes]{};
  step_index roots[Roots]{};
  step_index size = 0;
  bool complete = false;

  template <class F, std::size_t Count>
  constexpr recording(mp_identity<F> /*formula*/, mp_size_t<Count> /*components*/) {
    record_list records;
    const auto results = run_on_placeholders<F, Count>(records);
    std::size_t capacity = 0;
    for (std::size_t i = 0; i < Roots; ++i) {
      capacity = std::min(capacity + results[i]->size, max_nodes);
    }
    const list<step> tape(capacity);
    const list<step_index> table(table_size(capacity));
    tape_writer writer{tape.begin(), table.begin(), capacity};
    for (std::size_t i = 0; i < Roots; ++i) {
      roots[i] = writer.add(*results[i], unsalted{});
      if (roots[i] == no_step) {
        return;
      }
    }
    for (const step* at = tape.begin(); size < writer.size; ++at) {
      const record& own = record::of(*at->node);
      steps[size++] = {own.kind,    own.type, own.arity,
                       own.payload, own.how,  {at->operands[0], at->operands[1], at->operands[2]}};
    }
    complete = true;
  }
};

/// It does not depend on the dtypes, so all calls of a formula share it.
template <class F, std::size_t Count>
inline constexpr recording<components_in<result_of<F>>> recording_of{mp_identity<F>{},
                                                                     mp_size_t<Count>{}};

template <class F, std::size_t Count>
constexpr bool runs_to_its_end() {
  (void)recording<components_in<result_of<F>>>(mp_identity<F>{}, mp_size_t<Count>{});
  return true;
}

template <class Op, class... Xs>
extern make<Op, Xs...> replayed;

template <class Op, class E, class X>
  requires std::is_base_of_v<diff_op, Op> && (!independent_variable<X>)
extern mp_if_c<voiced<variable_of_derivative<sizeof(X) == 0>>, E, void> replayed<Op, E, X>;

template <class F, class... Arguments>
struct recording_lifter {
  static constexpr const auto& all = recording_of<F, sizeof...(Arguments)>;

  template <step_index I, role = all.steps[I].kind,
            class = std::make_index_sequence<all.steps[I].arity>>
  struct at {
    using type = constant<all.steps[I].type, all.steps[I].payload>;
  };

  template <step_index I>
  struct at<I, role::argument, std::index_sequence<>> {
    using type = mp_at_c<mp_list<Arguments...>, all.steps[I].payload>;
  };

  template <step_index I, std::size_t... Slot>
  struct at<I, role::operation, std::index_sequence<Slot...>> {
    using type = decltype(replayed<op_at_address<all.steps[I].how>,
                                   typename at<all.steps[I].operands[Slot]>::type...>);
  };

  /// Going through the steps in order keeps the recursion shallow.
  template <step_index... I, std::size_t... R>
  static auto lifted(std::integer_sequence<step_index, I...>, std::index_sequence<R...>)
      -> mp_second<
          mp_list<mp_list<typename at<I>::type...>, mp_list<typename at<all.roots[R]>::type...>>>;

  /// If there are too many steps, zeros take the place of the roots.
  static auto roots() {
    constexpr std::size_t count = components_in<result_of<F>>;
    if constexpr (voiced<node_limit<all.complete>> && all.complete) {
      return decltype(lifted(std::make_integer_sequence<step_index, all.size>{},
                             std::make_index_sequence<count>{})){};
    } else {
      return mp_repeat_c<mp_list<constant<dtype::float64, 0>>, count>{};
    }
  }
};

} // namespace sinter::detail
