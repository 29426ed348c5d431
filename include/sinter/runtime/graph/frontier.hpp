// A topological traversal of a runtime graph, in which the caller holds some nodes back.
#pragma once

#include <sinter/runtime/graph/traverse.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sinter::detail::runtime {

/// A node is ready once all its operands, including ordering inputs, have been passed. It is then
/// passed too, unless it is held, in which case it waits for `release`. The held nodes that are
/// ready at the same time are therefore independent of each other.
class frontier {
public:
  /// `order` is what `in_order` gives.
  frontier(const node_list& order, const node_list& held) {
    for (const node_ref node : held) {
      marks_[node].is_held = true;
    }
    for (const node_ref node : order) {
      marks_[node].waits = node->arity;
      for (const node_ref operand : operands_of(node)) {
        uses_.push_back({node, marks_[operand].last_use});
        marks_[operand].last_use = uses_.size();
      }
      if (node->arity == 0) {
        passing_.push_back(node);
      }
    }
  }

  void release(node_ref node) { passing_.push_back(node); }

  /// Returns the held nodes that have become ready.
  node_list advance() {
    node_list ready;
    while (!passing_.empty()) {
      std::size_t next = marks_[passing_.back()].last_use;
      for (passing_.pop_back(); next != 0; next = uses_[next - 1].earlier) {
        const node_ref user = uses_[next - 1].user;
        if (mark& own = marks_[user]; --own.waits == 0) {
          (own.is_held ? ready : passing_).push_back(user);
        }
      }
    }
    return ready;
  }

private:
  /// The uses of a node form a linked list. Links are indices from 1, and 0 ends the list.
  struct use {
    node_ref user;
    std::size_t earlier;
  };

  struct mark {
    std::size_t last_use = 0;
    std::uint8_t waits = 0;
    bool is_held = false;
  };

  node_map<mark> marks_;
  std::vector<use> uses_;
  node_list passing_;
};

} // namespace sinter::detail::runtime
