// From a tape to two lists of instructions: those before the loop, and those in it.
// Code comes from these flat lists and never from the tree, so a shared node is computed once.
#pragma once

#include <sinter/kernel/allocation.hpp>
#include <sinter/typed/flatten.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail {

// Where a value is, other than in a `constant`.

/// A pack, in the loop. Slots are reused, so many instructions are of one type.
template <class T, std::uint32_t Slot>
struct varying_at {};

/// A scalar, computed before the loop.
template <class T, std::uint32_t Slot>
struct uniform_at {};

template <class Op, class Result, class... Operands>
struct compute;

template <std::size_t Position, class Result>
struct fetch;

/// Converts a plain integer, and throws if it does not fit.
template <dtype From, dtype To, class Result, class Operand>
struct admit;

template <class T, std::uint32_t Count>
struct slots_of;

constexpr bool needs_admission(const term& node) {
  return !node.varying && node.op->is_cast && is_checked(node.operands[0]->type, node.type);
}

template <class Tape>
struct plan {
  static constexpr allocation<Tape::value.size> layout{Tape::value.steps};

  template <step_index I, role = Tape::value.steps[I].node->kind,
            bool Varying = Tape::value.steps[I].node->varying>
  struct locate {
    using type = uniform_at<held_t<Tape::value.steps[I].node->type>, layout.slot[I]>;
  };

  template <step_index I, role Kind>
  struct locate<I, Kind, true> {
    using type = varying_at<held_t<Tape::value.steps[I].node->type>, layout.slot[I]>;
  };

  template <step_index I>
  struct locate<I, role::constant, false> {
    using type = constant<Tape::value.steps[I].node->type, Tape::value.steps[I].node->payload>;
  };

  template <step_index I>
  using place = typename locate<I>::type;

  template <step_index I, class X = unfolded<node_at<Tape, I>>>
  struct instruct {
    using type = fetch<X::info.payload, place<I>>*;
  };

  template <step_index I, class Op, class... Xs>
  struct instruct<I, node<Op, Xs...>> {
    template <std::size_t... K>
    static auto on(std::index_sequence<K...>)
        -> compute<Op, place<I>, place<Tape::value.steps[I].operands[K]>...>*;
    using type = decltype(on(std::index_sequence_for<Xs...>{}));
  };

  template <step_index I, class Op, class X>
    requires(needs_admission(node<Op, X>::info))
  struct instruct<I, node<Op, X>> {
    using type = admit<X::info.type, node<Op, X>::info.type, place<I>,
                       place<Tape::value.steps[I].operands[0]>>*;
  };

  template <bool Inside, std::size_t... K>
  static auto list_banks(std::index_sequence<K...>)
      -> mp_list<slots_of<storage_t<layout.parts[Inside].banks[K]>,
                          layout.parts[Inside].slots[index_of(layout.parts[Inside].banks[K])]>...>;

  template <bool Inside>
  using banks =
      decltype(list_banks<Inside>(std::make_index_sequence<layout.parts[Inside].bank_count>{}));

  template <bool Inside, std::size_t... K>
  static auto instructions(std::index_sequence<K...>)
      -> mp_list<typename instruct<layout.parts[Inside].steps[K]>::type...>;

  using prologue =
      decltype(instructions<false>(std::make_index_sequence<layout.parts[0].length>{}));
  using body = decltype(instructions<true>(std::make_index_sequence<layout.parts[1].length>{}));

  template <std::size_t Root>
  using result = place<Tape::value.roots[Root]>;
};

} // namespace sinter::detail
