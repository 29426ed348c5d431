// A loop program as types: one for each statement, which names its op and the slots that it uses.
// Code comes from these lists and never from the tree, so a shared node is computed once.
#pragma once

#include <sinter/codegen/loop_nest.hpp>
#include <sinter/codegen/planner.hpp>
#include <sinter/codegen/shortcut.hpp>
#include <sinter/ops/loop_parts.hpp>
#include <sinter/typed/flatten.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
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

/// Result K of a call, and its slot.
template <std::size_t K, std::uint32_t Slot>
struct result_at;

/// A call. `Results` lists those that are used, which are all held as T.
template <class Op, class T, class Results, class... Operands>
struct compute_all;

/// A region. It may be skipped, unless the condition is `Wanted` in some lane.
template <class Condition, bool Wanted, class... Instructions>
struct only_where;

template <class State, class Start, class Next>
struct carried;

/// A loop. `Carries` is a list of `carried`.
template <class Count, class Going, class Carries, class... Instructions>
struct repeat_while;

/// The first instruction of a loop that has rewound states.
template <class Carries, class... Instructions>
struct replay;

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
extern uniform_at<held_t<Plan::steps[I].node->type>, Plan::program.homes[I].slot>
    locate<Plan, I, false, false>;

template <class Plan, step_index I>
extern varying_at<held_t<Plan::steps[I].node->type>, Plan::program.homes[I].slot>
    locate<Plan, I, false, true>;

template <class Plan, step_index I>
using place = decltype(locate<Plan, I, Plan::steps[I].node->kind == role::constant,
                              Plan::is_in_packs || Plan::steps[I].is_in_body()>);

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

template <class Plan, step_index I, class Op, class Loop, class State>
  requires(op_of<Op>.loop == loop_part::result)
extern compute<Op, place<Plan, I>, place<Plan, Plan::steps[I].operands[1]>>*
    instruct<Plan, I, node<Op, Loop, State>, std::index_sequence<0, 1>>;

/// The results of a call that are on the tape, from step I on.
template <class Plan, step_index I, class Done = type_list<>>
extern Done used_results;

template <class Plan, step_index I, class... Done>
  requires(I != no_step)
extern decltype(used_results<Plan, Plan::program.homes[I].next_result,
                             type_list<Done..., result_at<Plan::steps[I].node->payload,
                                                          Plan::program.homes[I].slot>>>)
    used_results<Plan, I, type_list<Done...>>;

template <class Plan, step_index I, class Op, std::size_t... K>
auto instruct_call(std::index_sequence<K...>)
    -> compute_all<Op, held_t<Plan::steps[I].node->type>,
                   decltype(used_results<Plan, Plan::program.homes[I].next_result>),
                   place<Plan, operand_step(Plan::steps, I, K)>...>*;

template <class Plan, step_index I, class Op, class List>
extern decltype(instruct_call<Plan, I, Op>(std::make_index_sequence<Op::traits.arity>{}))
    instruct<Plan, I, node<invoke_op<Op>, List>, std::index_sequence<0>>;

/// A pointer to the instruction for the K-th statement of the program.
template <class Plan, std::size_t K, step_index I, class Nested>
extern decltype(instruct<Plan, I, unfolded<node_at<typename Plan::tape, Plan::origin_of(I)>>,
                         std::make_index_sequence<Plan::steps[I].node->arity>>) expand;

template <class Plan, std::size_t K>
using instruction_at =
    decltype(expand<Plan, K, Plan::program.statements[K].step,
                    std::make_index_sequence<Plan::program.statements[K].nested.size>>);

template <class Plan, std::size_t K, step_index I, std::size_t... J>
  requires(Plan::program.statements[K].is_region())
extern only_where<place<Plan, I>, Plan::program.statements[K].wanted,
                  instruction_at<Plan, Plan::program.statements[K].nested.first + J>...>*
    expand<Plan, K, I, std::index_sequence<J...>>;

/// The step of a loop's carry number K, or `no_step` after the last.
constexpr step_index nth_carry(const step_home* homes, step_index loop, std::size_t k) {
  for (loop = homes[loop].next_result; k != 0 && loop != no_step; --k) {
    loop = homes[loop].next_result;
  }
  return loop;
}

constexpr std::size_t carry_count(const step_home* homes, step_index loop) {
  std::size_t count = 0;
  for (; homes[loop].next_result != no_step; loop = homes[loop].next_result) {
    ++count;
  }
  return count;
}

template <class Plan, step_index I>
using carry_at =
    carried<place<Plan, Plan::steps[I].operands[0]>, place<Plan, Plan::steps[I].operands[1]>,
            place<Plan, Plan::steps[I].operands[2]>>;

template <class Plan, step_index I, std::size_t... K>
auto list_carries(std::index_sequence<K...>)
    -> type_list<carry_at<Plan, nth_carry(Plan::program.homes, I, K)>...>;

template <class Plan, step_index I, class Carries, class... Instructions>
using loop_at =
    mp_if_c<is_replay(Plan::steps, Plan::program.homes, I), replay<Carries, Instructions...>,
            repeat_while<place<Plan, Plan::steps[I].operands[0]>,
                         place<Plan, Plan::steps[I].operands[1]>, Carries, Instructions...>>;

template <class Plan, std::size_t K, step_index I, std::size_t... J>
  requires(Plan::program.statements[K].is_loop)
extern loop_at<Plan, I,
               decltype(list_carries<Plan, I>(
                   std::make_index_sequence<carry_count(Plan::program.homes, I)>{})),
               instruction_at<Plan, Plan::program.statements[K].nested.first + J>...>*
    expand<Plan, K, I, std::index_sequence<J...>>;

/// The version of a tape that has loops; see codegen/loop_nest.hpp.
template <class Tape>
struct nest_of {
  static constexpr loop_nest make() {
    return {Tape::value.steps, Tape::value.size, Tape::value.roots};
  }

  template <std::size_t Size>
  struct tables {
    step steps[Size]{};
    step_index origins[Size]{};
    step_index roots[std::extent_v<decltype(Tape::value.roots)>]{};
    step_index size = Size;

    constexpr explicit tables(const loop_nest& made) {
      std::copy(made.steps.begin(), made.steps.end(), steps);
      std::copy(made.origins.begin(), made.origins.end(), origins);
      std::copy(made.roots.begin(), made.roots.end(), roots);
    }
  };

  /// It is 0 if the loops are malformed.
  static constexpr std::size_t length = [] {
    const loop_nest made = make();
    return made.is_malformed ? 0 : made.steps.size();
  }();

  static_assert(voiced<wrong_loop<length == 0 ? loop_misuse::malformed : loop_misuse::none>>);
  static constexpr tables<length> value = [] {
    const loop_nest made = make();
    return tables<length>(made);
  }();
};

template <class Tape>
inline constexpr bool has_loops = false;

template <class... Roots>
inline constexpr bool has_loops<tape_of<Roots...>> = ((Roots::info.loops.highest != 0) || ...);

template <class Tape>
using whole_version = mp_if_c<has_loops<Tape>, nest_of<Tape>, Tape>;

template <class Version>
inline constexpr auto program_of = plan_loop<Version::value.size>(Version::value.steps);

/// `Version` has the tape's own steps and roots, or its shortcut. A prologue that has no body after
/// it may keep its values `InPacks`.
template <class Tape, class Version = whole_version<Tape>, bool InPacks = false>
struct plan {
  using tape = Tape;
  static constexpr bool is_shortcut = !std::is_same_v<Version, whole_version<Tape>>;
  static constexpr bool is_in_packs = InPacks;
  static constexpr const step* steps = Version::value.steps;
  static constexpr const auto& program = program_of<Version>;

  /// The step of the tape that has the type of one of these.
  static constexpr step_index origin_of(step_index i) {
    if constexpr (has_loops<Tape>) {
      return Version::value.origins[i];
    } else {
      return i;
    }
  }

  template <bool InBody, std::size_t... K>
  static auto list_banks(std::index_sequence<K...>) -> mp_list<
      slots_of<storage_t<program.sections[InBody].banks[K]>,
               program.sections[InBody].slots[index_of(program.sections[InBody].banks[K])]>...>;

  template <bool InBody>
  using banks =
      decltype(list_banks<InBody>(std::make_index_sequence<program.sections[InBody].bank_count>{}));

  /// The K-th instruction of the prologue, or of the body.
  template <bool InBody, std::size_t K>
  using nth_instruction = instruction_at<plan, program.sections[InBody].code.first + K>;

  using prologue = std::make_index_sequence<program.sections[0].code.size>;
  using body = std::make_index_sequence<program.sections[1].code.size>;

  template <std::size_t Root>
  using result = place<plan, Version::value.roots[Root]>;

  /// Those of a shortcut.
  template <class Own = Version, std::size_t... K>
  static auto list_tests(std::index_sequence<K...>)
      -> type_list<place<plan, Own::value.tests[K]>...>*;
};

template <class Tape>
struct shortcut_of {
  static constexpr shortcut<Tape::value.size, std::extent_v<decltype(Tape::value.roots)>> value{
      Tape::value.steps, Tape::value.roots};
  static constexpr std::size_t cost = usual_cost(value.steps, Tape::value.size, value.has_body);
  static constexpr std::size_t whole_cost =
      usual_cost(Tape::value.steps, Tape::value.size, value.has_body);
};

/// A second version costs time to compile, so it must save a third, and many instructions.
template <class Tape>
concept has_shortcut = !has_loops<Tape> && Tape::value.size > 128 &&
                       shortcut_of<Tape>::whole_cost >= shortcut_of<Tape>::cost + 64 &&
                       2 * shortcut_of<Tape>::whole_cost >= 3 * shortcut_of<Tape>::cost;

template <class Plan>
using tests_of = decltype(Plan::list_tests(
    std::make_index_sequence<shortcut_of<typename Plan::tape>::value.test_count>{}));

} // namespace sinter::detail::inline SINTER_ISA
