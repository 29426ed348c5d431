// Which rules are worth trying on a node, going by its op and the ops of its first two operands.
#pragma once

#include <sinter/runtime/optimize/rule_entry.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

class rule_table {
public:
  rule_table() = default;

  /// runtime/optimize/assemble.hpp defines it.
  explicit rule_table(rule_list rules);

  [[nodiscard]] const rule_list& rules() const { return rules_; }

  /// The op names that its rules are restricted to. A walk checks that they exist before it starts.
  [[nodiscard]] const std::vector<std::string>& op_names() const { return op_names_; }

  /// Whether `test` accepts one of the rules that could fire on a node. They come in order.
  [[nodiscard]] bool any_for(const term& node, const auto& test) const {
    // The last row is for strict ops and users' ops.
    const bool is_rare =
        node.op != nullptr && (node.op->is_strict || op_at(&node).position == library_size);
    const std::size_t common = node.op == nullptr ? library_size : op_at(&node).position;
    const std::size_t row = is_rare ? library_size + 1 : common;
    // The operand of a result is its call, which says nothing of whether it folds.
    const heads first = node.arity > 0 && !has_list(node) ? head_of(*node.operands[0]) : any;
    const heads second = node.arity > 1 ? head_of(*node.operands[1]) : any;
    const rule_entry* last = nullptr;
    for (std::size_t i = starts_[row]; i < starts_[row + 1]; ++i) {
      const candidate& next = candidates_[i];
      if ((next.first & first) != 0 && (next.second & second) != 0) {
        const rule_entry& rule = rules_[next.rule];
        if (std::exchange(last, &rule) != &rule && (!is_rare || rule.suits(&op_at(&node))) &&
            test(rule)) {
          return true;
        }
      }
    }
    return false;
  }

private:
  /// A set of ops as a bit mask. Several ops may share a bit.
  using heads = std::uint64_t;
  static constexpr heads any = ~heads{0};
  static constexpr heads constants = heads{1} << 62;
  static constexpr heads inputs = heads{1} << 63;

  /// A rule, with its first two operands in one order.
  struct candidate {
    heads first;
    heads second;
    std::size_t rule;
  };

  static heads head_of(digest op) { return heads{1} << op.low % 62; }

  static heads head_of(const term& node) {
    if (node.op != nullptr) {
      return head_of(node.op->id);
    }
    return node.kind == role::constant ? constants : inputs;
  }

  static heads wanted_by(const form* operand) {
    if (operand == nullptr || operand->is == form::kind::variable ||
        operand->is == form::kind::skipping) {
      return any;
    }
    return operand->is == form::kind::operation ? head_of(operand->op_id) : constants;
  }

  void add_candidates(std::size_t index);

  rule_list rules_;
  std::vector<std::string> op_names_;
  std::vector<candidate> candidates_;
  std::vector<std::size_t> starts_{0};
};

} // namespace sinter::detail::runtime
