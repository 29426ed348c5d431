// From a tape to two lists of instructions: those before the loop, and those in it.
// Code comes from these flat lists and never from the tree, so a shared node is computed once.
#pragma once

#include <sinter/codegen/allocation.hpp>
#include <sinter/codegen/branches.hpp>
#include <sinter/typed/flatten.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

// Where a value is, other than in a `constant`.

/// A pack, in the loop. Slots are reused, so many instructions are of one type.
template <class T, std::uint32_t Slot>
struct varying_at {};

/// A scalar, computed before the loop.
template <class T, std::uint32_t Slot>
struct uniform_at {};

template <class Op, class Result, class... Operands>
struct compute;

/// It may be skipped, unless the condition is `Wanted` in some lane.
template <class Condition, bool Wanted, class Instruction>
struct only_where;

template <std::size_t Position, class Result>
struct fetch;

/// Converts a plain integer, and throws if it does not fit.
template <dtype From, dtype To, class Result, class Operand>
struct admit;

template <class T, std::uint32_t Count>
struct slots_of;

template <class Plan, step_index I, bool IsConstant, bool Varying>
extern constant<Plan::steps[I].node->type, Plan::steps[I].node->payload> locate;

template <class Plan, step_index I>
extern uniform_at<held_t<Plan::steps[I].node->type>, Plan::layout.slot[I]>
    locate<Plan, I, false, false>;

template <class Plan, step_index I>
extern varying_at<held_t<Plan::steps[I].node->type>, Plan::layout.slot[I]>
    locate<Plan, I, false, true>;

template <class Plan, step_index I>
using place = decltype(locate<Plan, I, Plan::steps[I].node->kind == role::constant,
                              Plan::steps[I].node->varying>);

/// A pointer to the instruction for step I, which is X, with operands `Slots`.
template <class Plan, step_index I, class X, class Slots>
extern fetch<X::info.payload, place<Plan, I>>* instruct;

template <class Plan, step_index I, class Op, class... Xs, std::size_t... K>
extern compute<Op, place<Plan, I>, place<Plan, Plan::steps[I].operands[K]>...>*
    instruct<Plan, I, node<Op, Xs...>, std::index_sequence<K...>>;

template <class Plan, step_index I, class Op, class X>
  requires(needs_admission(node<Op, X>::info))
extern admit<X::info.type, node<Op, X>::info.type, place<Plan, I>,
             place<Plan, Plan::steps[I].operands[0]>>*
    instruct<Plan, I, node<Op, X>, std::index_sequence<0>>;

/// That pointer, or one to the same instruction in the branch that it serves.
template <class Plan, class Instruction, std::uint32_t Branch, bool IsTrunk>
extern Instruction guarded_by;

template <class Plan, class Instruction, std::uint32_t Branch>
extern only_where<place<Plan, Plan::steps[Branch / 2].operands[0]>, Branch % 2 == 0, Instruction>*
    guarded_by<Plan, Instruction, Branch, false>;

template <class Tape>
struct plan {
  static constexpr const step* steps = Tape::value.steps;
  static constexpr allocation<Tape::value.size> layout{steps};
  static constexpr branches<Tape::value.size> branch{steps};

  template <step_index I>
  using instruction =
      decltype(guarded_by<plan,
                          decltype(instruct<plan, I, unfolded<node_at<Tape, I>>,
                                            std::make_index_sequence<steps[I].node->arity>>),
                          branch.of[I], branch.of[I] == branches<Tape::value.size>::trunk>);

  template <bool Inside, std::size_t... K>
  static auto list_banks(std::index_sequence<K...>)
      -> mp_list<slots_of<storage_t<layout.parts[Inside].banks[K]>,
                          layout.parts[Inside].slots[index_of(layout.parts[Inside].banks[K])]>...>;

  template <bool Inside>
  using banks =
      decltype(list_banks<Inside>(std::make_index_sequence<layout.parts[Inside].bank_count>{}));

  /// The K-th instruction before the loop, or in it.
  template <bool Inside, std::size_t K>
  using nth_instruction = instruction<layout.parts[Inside].steps[K]>;

  using prologue = std::make_index_sequence<layout.parts[0].length>;
  using body = std::make_index_sequence<layout.parts[1].length>;

  template <std::size_t Root>
  using result = place<plan, Tape::value.roots[Root]>;
};

} // namespace sinter::detail::inline SINTER_ISA
