// The node of a runtime graph, a depth-first traversal, and a sparse map keyed by nodes.
#pragma once

#include <sinter/runtime/registry/op_entry.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

/// Where a node was written. A node that a rule makes has that of the node it replaces.
struct provenance {
  /// The index of its source file and name scope in the arena's `source_table`.
  std::uint32_t context = 0;
  /// From 1; 0 if it is not known.
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// Every term in an arena is one of these.
struct vertex : term {
  /// Whether this node, or any node under it, is a collective or a routine with effects.
  bool effects = false;
  /// Its position in the arena. Operands have smaller indices than their users.
  std::uint32_t index = 0;
  provenance from;
};

using node_ref = const term*;
using node_list = std::vector<node_ref>;
using operand_refs = std::array<node_ref, max_arity>;

/// A node, and what takes its place.
using node_pair = std::pair<node_ref, node_ref>;

/// Cheaper to compile than `insert`, which also instantiates the code for inserting in the middle.
template <class T>
void append(std::vector<T>& all, const auto& more) {
  for (const T& each : more) {
    all.push_back(each);
  }
}

inline const vertex& vertex_at(node_ref node) {
  return static_cast<const vertex&>(*node); // NOLINT(*-static-cast-downcast)
}

inline const op_entry& op_at(node_ref node) {
  return static_cast<const op_entry&>(*node->op); // NOLINT(*-static-cast-downcast)
}

inline std::span<const node_ref> operands_of(node_ref node) {
  return {node->operands, node->arity};
}

/// Calls `visit` in post-order on each node under the root that is not `is_done`. `visit` must make
/// the node done. Only the first `width(node)` operands of a node are followed.
void depth_first(node_ref root, const auto& is_done, const auto& visit, const auto& width) {
  if (is_done(root)) {
    return;
  }
  std::vector<std::pair<node_ref, std::size_t>> path{{root, 0}};
  while (!path.empty()) {
    const auto [node, slot] = path.back();
    if (slot == width(node)) {
      path.pop_back();
      visit(node);
    } else if (++path.back().second; !is_done(node->operands[slot])) {
      path.emplace_back(node->operands[slot], 0);
    }
  }
}

void depth_first(node_ref root, const auto& is_done, const auto& visit) {
  depth_first(root, is_done, visit, [](node_ref node) { return std::size_t{node->arity}; });
}

/// Maps the nodes of one arena to a T, which is T{} until it is set. Storage is paged, so a small
/// part of a large graph is cheap. References to entries stay valid.
template <class T>
class node_map {
public:
  T& operator[](node_ref node) {
    const std::size_t index = vertex_at(node).index;
    if (index / page_size >= pages_.size()) {
      pages_.resize(index / page_size + 1);
    }
    auto& page = pages_[index / page_size];
    if (page == nullptr) {
      page = std::make_unique<std::array<T, page_size>>();
    }
    return (*page)[index % page_size];
  }

  [[nodiscard]] T at(node_ref node) const {
    const std::size_t index = vertex_at(node).index;
    const bool is_set = index / page_size < pages_.size() && pages_[index / page_size] != nullptr;
    return is_set ? (*pages_[index / page_size])[index % page_size] : T{};
  }

private:
  static constexpr std::size_t page_size = 256;

  std::vector<std::unique_ptr<std::array<T, page_size>>> pages_;
};

} // namespace sinter::detail::runtime
