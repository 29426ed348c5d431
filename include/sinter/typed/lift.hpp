// Lifting: a draft's literals go into its holes, and its graph is then all in the type.
#pragma once

#include <sinter/expr/draft.hpp>
#include <sinter/typed/flatten.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail {

/// Each subtree gets only its own literals, so one that is used twice is lifted once.
template <class Shape, auto Literals>
struct fill {
  using type = Shape;
};

template <dtype Type, auto Literals>
struct fill<hole<Type>, Literals> {
  using type = constant<Type, Literals.at[0]>;
};

template <std::uint64_t High, std::uint64_t Low, auto Literals>
  requires(handle<High, Low>::info.holes > 0)
struct fill<handle<High, Low>, Literals> : fill<unfolded<handle<High, Low>>, Literals> {};

constexpr std::size_t holes_before(const term& node, std::size_t slot) {
  return slot == 0 ? 0 : holes_before(node, slot - 1) + node.operands[slot - 1]->holes;
}

template <class Op, class... Xs, auto Literals>
  requires(node<Op, Xs...>::info.holes > 0)
struct fill<node<Op, Xs...>, Literals> {
  template <std::size_t... I>
  static auto filled(std::index_sequence<I...>)
      -> make<Op, typename fill<Xs, slice<holes_before(node<Op, Xs...>::info, I), Xs::info.holes>(
                                        Literals)>::type...>;
  using type = decltype(filled(std::index_sequence_for<Xs...>{}));
};

/// The tape of `Source::value`, a draft. It only says in which order to fill, so it does no harm
/// that this salt confuses a run of literals with its permutations.
template <class Source>
struct draft_tape {
  using shape = typename decltype(Source::value)::shape;
  template <std::size_t>
  using root = shape;

  static constexpr auto value = [] {
    std::uint64_t sums[shape::info.holes + 1]{};
    for (std::size_t i = 0; i < shape::info.holes; ++i) {
      sums[i + 1] = sums[i] + scramble(Source::value.literals.at[i] + 1);
    }
    return fixed_tape<tape_capacity<shape>, 1>({&shape::info},
                                               [&](std::uint32_t offset, std::uint32_t count) {
                                                 return sums[offset + count] - sums[offset];
                                               });
  }();

  template <step_index I>
  using filled_at =
      fill<node_at<draft_tape, I>,
           slice<value.steps[I].offset, value.steps[I].node->holes>(Source::value.literals)>;

  template <step_index... I>
  static auto fill_in_order(std::integer_sequence<step_index, I...>)
      -> mp_back<mp_list<typename filled_at<I>::type...>>;
};

template <class Source>
constexpr auto lift() {
  using shape = typename decltype(Source::value)::shape;
  using refused = constant<shape::info.type, 0>;
  if constexpr (is_overfull<shape>) {
    static_assert(!is_overfull<shape>,
                  "sinter: this formula carries more than 4096 plain literals, as each use of a "
                  "result copies those in it; write them as 0.5_c, or make the repeated step a "
                  "nested fused function.");
    return refused{};
  } else if constexpr (shape::info.holes == 0 || shape::info.height <= tallest_recursion) {
    return typename fill<shape, Source::value.literals>::type{};
  } else if constexpr (voiced<node_limit<draft_tape<Source>::value.complete>> &&
                       draft_tape<Source>::value.complete) {
    return decltype(draft_tape<Source>::fill_in_order(steps_of<draft_tape<Source>>{})){};
  } else {
    return refused{};
  }
}

/// The closed expression for the draft `Source::value`.
template <class Source>
using lifted = decltype(lift<Source>());

} // namespace sinter::detail
