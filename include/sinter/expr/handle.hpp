// Short names for large graphs.
//
// The name of a nested type repeats a shared operand once for each path to it, so it grows
// exponentially with sharing, and compilers build those names for debug information: a formula of
// 60 nodes can take gigabytes. So a node above a dozen is known by a handle, named after its
// digest.
//
// Getting back from the handle to the node needs a table that grows during compilation, and friend
// injection is the only such table C++ has. This one is pure: a digest only ever maps to one node,
// and its handle cannot be obtained before the entry exists.
#pragma once

#include <sinter/expr/node.hpp>

#include <cstdint>

namespace sinter::detail {

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif

template <std::uint64_t High, std::uint64_t Low>
struct table_key {
  friend constexpr auto look_up(table_key);
};

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

template <std::uint64_t High, std::uint64_t Low>
struct handle : closed_expression {
  using self = decltype(look_up(table_key<High, Low>{}));
  using head = head_of<self>;
  static constexpr const term& info = self::info;
};

template <class Op, bool NameIsTaken>
struct name_entry {
  friend constexpr auto look_up(table_key<op_of<Op>.id.high, op_of<Op>.id.low> /*key*/) {
    return 0;
  }
};

template <class Op>
struct name_entry<Op, true> {
  static_assert(sizeof(Op) == 0, "sinter: another op has the name of the one in name_entry<...>; "
                                 "ops are told apart by name, so give each its own.");
};

/// The table also has the name of every op in use, as equal names would give equal digests.
template <class Op>
struct named_op {
  static_assert(
      voiced<
          name_entry<Op, requires { look_up(table_key<op_of<Op>.id.high, op_of<Op>.id.low>{}); }>>);
};

template <class Node>
struct enter {
  friend constexpr auto look_up(table_key<Node::info.id.high, Node::info.id.low> /*key*/) {
    return Node{};
  }
  using type = handle<Node::info.id.high, Node::info.id.low>;
};

template <class Op, bool IsLarge>
struct intern : named_op<Op> {
  template <class Node>
  using fn = Node;
};

template <class Op>
struct intern<Op, true> : named_op<Op> {
  template <class Node>
  using fn = typename enter<Node>::type;
};

/// The node, or its handle.
template <class Node>
using interned =
    typename intern<head_of<Node>, (Node::info.spelling > longest_spelling)>::template fn<Node>;

} // namespace sinter::detail
