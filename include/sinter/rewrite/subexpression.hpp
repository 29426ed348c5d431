// The read-only view of a matched subexpression that a user's guard sees, in either engine.
#pragma once

#include <sinter/core/errors.hpp>
#include <sinter/expr/structure.hpp>

#include <cstddef>
#include <string_view>

namespace sinter {
namespace detail {

template <auto Predicate, class... Variables>
struct view_fact;

} // namespace detail

/// What a pattern variable has matched, or a part of that. It refers to the graph, and is valid
/// only while the predicate that received it runs.
class subexpression {
public:
  /// The name of its op, as `graph::value::op` gives it; or "input", "parameter" or "constant".
  [[nodiscard]] constexpr std::string_view op() const {
    if (node_->arity != 0) {
      return node_->op->name;
    }
    if (is_constant()) {
      return "constant";
    }
    return is_array() ? "input" : "parameter";
  }

  [[nodiscard]] constexpr dtype type() const { return node_->type; }

  /// Whether it depends on an array. Otherwise it is computed once, before the loop.
  [[nodiscard]] constexpr bool is_array() const { return node_->varying; }

  [[nodiscard]] constexpr bool is_constant() const { return node_->kind == detail::role::constant; }

  /// The double nearest to a constant. Throws for anything else.
  [[nodiscard]] constexpr double value() const {
    if (!is_constant()) {
      throw argument_error("sinter: value() needs a constant; test is_constant() first");
    }
    return node_->value().rounded(dtype::float64);
  }

  /// Bounds that hold wherever the value is not NaN. They are infinite if nothing is known.
  [[nodiscard]] constexpr double lower_bound() const {
    return static_cast<double>(node_->range.low);
  }
  [[nodiscard]] constexpr double upper_bound() const {
    return static_cast<double>(node_->range.high);
  }

  /// The number of its operands.
  [[nodiscard]] constexpr std::size_t arity() const {
    if (!is_call()) {
      return is_after(*node_) ? 1 : node_->arity;
    }
    std::size_t count = 0;
    for (const detail::term* list = &arguments(); list->arity != 0; list = list->operands[1]) {
      ++count;
    }
    return count;
  }

  /// Throws unless the index is less than `arity()`.
  [[nodiscard]] constexpr subexpression operand(std::size_t index) const {
    if (index >= arity()) {
      throw argument_error("sinter: operand(i) needs i to be less than arity()");
    }
    if (is_call()) {
      const detail::term* list = &arguments();
      for (; index != 0; --index) {
        list = list->operands[1];
      }
      return subexpression(*list->operands[0]);
    }
    const detail::term* found = node_->operands[index];
    while (is_after(*node_) && is_after(*found)) {
      found = found->operands[0];
    }
    return subexpression(*found);
  }

  /// Whether the two are the same expression.
  [[nodiscard]] constexpr bool is(subexpression other) const {
    return node_->id == other.node_->id;
  }

private:
  template <auto Predicate, class... Variables>
  friend struct detail::view_fact;

  constexpr explicit subexpression(const detail::term& node) : node_(&node) {}

  template <class Op>
  static constexpr bool applies(const detail::term& node) {
    return node.arity != 0 && node.op->id == detail::op_of<Op>.id;
  }

  /// The values that a runtime graph's `after` waits for are not operands.
  static constexpr bool is_after(const detail::term& node) {
    return node.arity == 2 && node.op->name == "after";
  }

  /// A call keeps its arguments in a linked list of terms, which the view hides. A nested function
  /// on types is `call(body, list)`, and a result of a routine or an op is `result(call(list))`.
  [[nodiscard]] constexpr bool is_call() const {
    return applies<detail::call_op>(*node_) || detail::form_of(*node_) == detail::op_form::result;
  }

  [[nodiscard]] constexpr const detail::term& arguments() const {
    return applies<detail::call_op>(*node_) ? *node_->operands[1]
                                            : *node_->operands[0]->operands[0];
  }

  const detail::term* node_;
};

} // namespace sinter
