// Going up through a runtime graph while some of its nodes are held back.
#pragma once

#include <sinter/runtime/graph/traverse.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sinter::detail::runtime {

/// A node is ready when all its operands have passed, those that it only waits for among them. It
/// then passes too, unless it is held. So the held nodes that are ready at one time are
/// independent.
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
  /// The uses of a node are a list, which counts from 1.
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
