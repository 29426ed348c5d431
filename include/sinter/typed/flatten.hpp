// From types to a tape, and from a step of that tape back to its type.
#pragma once

#include <sinter/expr/array_op.hpp>
#include <sinter/rewrite/divider.hpp>
#include <sinter/rewrite/tape.hpp>

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace sinter::detail {

template <bool Complete>
struct node_limit {
  static_assert(Complete,
                "sinter: this formula has more than 4096 nodes, too many to compile; split it, or "
                "use the runtime graph of <sinter/runtime.hpp>.");
};

template <class... Roots>
inline constexpr std::size_t tape_capacity =
    std::min((std::size_t{Roots::info.size} + ...), max_nodes);

template <class... Roots>
struct tape_of {
  template <std::size_t I>
  using root = mp_at_c<mp_list<Roots...>, I>;

  static constexpr fixed_tape<tape_capacity<Roots...>, sizeof...(Roots)> value{{&Roots::info...}};
  static constexpr bool complete = voiced<node_limit<value.complete>> && value.complete;
};

/// What each step of a tape reaches.
template <class Tape>
struct reach_on {
  struct table {
    reach at[Tape::value.size + 1]{};
  };

  static constexpr table all = [] {
    table found;
    if (Tape::value.complete) {
      survey_uses(Tape::value.steps, Tape::value.size,
                  {Tape::value.roots, std::extent_v<decltype(Tape::value.roots)>}, found.at);
    }
    return found;
  }();

  /// A node that is not on the tape may reach anything.
  static constexpr reach of(const term& node) {
    const step_index index = Tape::value.complete ? Tape::value.find(node) : no_step;
    return index == no_step ? reaches::anything : all.at[index];
  }
};

template <class... Roots>
auto roots_if_complete(mp_list<Roots...>) -> mp_if_c<tape_of<Roots...>::complete, mp_list<Roots...>,
                                                     mp_list<constant<Roots::info.type, 0>...>>;

/// The roots. If their graph is too large, it is refused, and zeros take their place so that no
/// further errors follow.
template <class Roots>
using within_limit = decltype(roots_if_complete(Roots{}));

enum class reached : std::uint8_t { by_digest, as_operand, as_root };

constexpr reached way_to(const step& at) {
  if (at.node->spelling > longest_spelling) {
    return reached::by_digest;
  }
  return at.user == no_step ? reached::as_root : reached::as_operand;
}

constexpr std::size_t root_position(const step_index* roots, step_index index) {
  std::size_t position = 0;
  while (roots[position] != index) {
    ++position;
  }
  return position;
}

template <class Tape, step_index I, reached Way>
extern Tape recover;

/// The expression at step I. A large one is in the table of handles, and a small one is at most a
/// dozen operands below a large one or a root.
template <class Tape, step_index I>
using node_at = decltype(recover<Tape, I, way_to(Tape::value.steps[I])>);

template <class Tape, step_index I>
extern handle<Tape::value.steps[I].node->id.high, Tape::value.steps[I].node->id.low>
    recover<Tape, I, reached::by_digest>;

template <class Tape, step_index I>
extern nth_operand<node_at<Tape, Tape::value.steps[I].user>, Tape::value.steps[I].slot>
    recover<Tape, I, reached::as_operand>;

template <class Tape, step_index I>
extern typename Tape::template root<root_position(Tape::value.roots, I)>
    recover<Tape, I, reached::as_root>;

template <class Tape>
using steps_of = std::make_integer_sequence<step_index, Tape::value.size>;

/// A pass recurses on operands, and compilers allow only some 900 instantiations, one inside the
/// other. Above this height, it first visits the handles in tape order, so that it never goes a
/// dozen levels down without finding a result in the compiler's cache.
inline constexpr std::uint32_t tallest_recursion = 48;

template <class Tape>
struct handles_of {
  struct list {
    digest ids[Tape::value.size];
    std::size_t count = 0;
  };

  static constexpr list all = [] {
    list found;
    for (step_index i = 0; i < Tape::value.size; ++i) {
      if (way_to(Tape::value.steps[i]) == reached::by_digest) {
        found.ids[found.count++] = Tape::value.steps[i].node->id;
      }
    }
    return found;
  }();

  template <template <class> class Pass, std::size_t... I>
  static auto visit(std::index_sequence<I...>)
      -> std::void_t<typename Pass<handle<all.ids[I].high, all.ids[I].low>>::type...>;

  template <template <class> class Pass>
  using visited = decltype(visit<Pass>(std::make_index_sequence<all.count>{}));
};

template <template <class> class Pass, class X>
constexpr auto run_pass() {
  if constexpr (X::info.height <= tallest_recursion) {
    return mp_identity<Pass<X>>{};
  } else if constexpr (tape_of<X>::complete) {
    static_assert(std::is_void_v<typename handles_of<tape_of<X>>::template visited<Pass>>);
    return mp_identity<Pass<X>>{};
  } else {
    return mp_identity<Pass<constant<X::info.type, 0>>>{};
  }
}

/// Pass<X>::type, at any height. A graph that is too large is refused, and 0 takes its place so
/// that no further errors follow.
template <template <class> class Pass, class X>
using passed = typename decltype(run_pass<Pass, X>())::type::type;

template <class X>
struct shape_step_of : shape_finder<X> {};

template <class X>
struct shape_pass<X, true> : mp_identity<passed<shape_step_of, X>> {};

} // namespace sinter::detail
