// From a tape to two lists of instructions: those before the loop, and those in it.
// Code comes from these flat lists and never from the tree, so a shared node is computed once.
#pragma once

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

/// Values are kept by storage type: bool, float and double.
inline constexpr std::size_t banks = 3;

constexpr std::size_t bank_of(dtype type) {
  return static_cast<std::size_t>(type == dtype::weak_real ? dtype::float64 : type);
}

template <std::size_t Size>
struct allocation {
  struct part {
    step_index steps[Size]{};
    std::uint32_t length = 0;
    std::uint32_t lengthy = 0;
    std::uint32_t slots[banks]{};
  };

  part before;
  part inside;
  std::uint32_t slot[Size]{};

  /// A root counts as a use that never comes, so its slot is kept to the end.
  constexpr explicit allocation(const step* steps) {
    std::uint32_t seen[Size]{};
    std::uint32_t vacant[banks][Size]{};
    std::uint32_t vacancies[banks]{};
    for (step_index i = 0; i < Size; ++i) {
      const term& node = *steps[i].node;
      if (node.kind == role::constant) {
        continue;
      }
      for (std::size_t k = 0; k < node.arity; ++k) {
        const step_index operand = steps[i].operands[k];
        if (node.operands[k]->varying && ++seen[operand] == steps[operand].uses) {
          const std::size_t bank = bank_of(node.operands[k]->type);
          vacant[bank][vacancies[bank]++] = slot[operand];
        }
      }
      part& where = node.varying ? inside : before;
      const std::size_t bank = bank_of(node.type);
      slot[i] = node.varying && vacancies[bank] > 0 ? vacant[bank][--vacancies[bank]]
                                                    : where.slots[bank]++;
      where.steps[where.length++] = i;
      where.lengthy += node.kind == role::operation && node.op->lengthy ? 1 : 0;
    }
  }
};

template <class Tape>
struct plan {
  static constexpr allocation<Tape::value.size> layout{Tape::value.steps};

  template <step_index I, role = Tape::value.steps[I].node->kind>
  struct locate {
    static constexpr const term& node = *Tape::value.steps[I].node;
    using type = mp_if_c<node.varying, varying_at<storage_t<node.type>, layout.slot[I]>,
                         uniform_at<storage_t<node.type>, layout.slot[I]>>;
  };

  template <step_index I>
  struct locate<I, role::constant> {
    using type = constant<Tape::value.steps[I].node->type, Tape::value.steps[I].node->payload>;
  };

  template <step_index I>
  using place = typename locate<I>::type;

  template <step_index I, class X = unfolded<node_at<Tape, I>>>
  struct instruct {
    using type = fetch<X::info.payload, place<I>>;
  };

  template <step_index I, class Op, class... Xs>
  struct instruct<I, node<Op, Xs...>> {
    template <std::size_t... K>
    static auto on(std::index_sequence<K...>)
        -> compute<Op, place<I>, place<Tape::value.steps[I].operands[K]>...>*;
    using type = std::remove_pointer_t<decltype(on(std::index_sequence_for<Xs...>{}))>;
  };

  template <bool Inside, std::size_t... K>
  static auto instructions(std::index_sequence<K...>)
      -> mp_list<typename instruct<(Inside ? layout.inside : layout.before).steps[K]>::type...>;

  using prologue = decltype(instructions<false>(std::make_index_sequence<layout.before.length>{}));
  using body = decltype(instructions<true>(std::make_index_sequence<layout.inside.length>{}));

  template <std::size_t Root>
  using result = place<Tape::value.roots[Root]>;
};

} // namespace sinter::detail
