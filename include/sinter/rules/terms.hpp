// The terms of a sum and the factors of a product, however they are bracketed.
#pragma once

#include <sinter/ops/all.hpp>
#include <sinter/rewrite/guard.hpp>
#include <sinter/rewrite/rewrite_template.hpp>

#include <cstddef>

namespace sinter::detail::rules {

constexpr bool is_sum(const term& x) { return applies<add_op>(x) || applies<sub_op>(x); }

constexpr bool is_product(const term& x) { return applies<mul_op>(x) || applies<div_op>(x); }

constexpr bool is_square(const term& x) {
  return applies<mul_op>(x) && x.operands[0]->id == x.operands[1]->id;
}

/// Whether it is a sum that has been regrouped for rules/changes.hpp, and has its derivatives from
/// the new form. A later term may still belong with that difference.
constexpr bool is_regrouped_difference(const term& x) {
  return applies<regrouped_op>(x) && applies<with_slope_op>(*x.operands[1]);
}

struct addend {
  const term* node;
  path way;
  /// It is subtracted, or divided by.
  bool is_inverse;
};

/// The last few terms of a sum, or factors of a product. All that comes before them counts as one,
/// so the work at a node is bounded.
struct addends {
  static constexpr std::size_t most = 8;
  static constexpr path deepest = 1U << 12;

  addend at[most]{};
  std::size_t size = 0;

  /// Whether it looks into a sum that has been regrouped around a difference.
  bool looks_further = false;

  constexpr addends(const term& node, bool of_product, path way = the_node, bool is_inverse = false,
                    bool further = false)
      : looks_further(further) {
    add(node, of_product, way, is_inverse, 0);
  }

  [[nodiscard]] constexpr const addend* begin() const { return at; }
  [[nodiscard]] constexpr const addend* end() const { return at + size; }

  /// Whether one of them is the inverse of x.
  [[nodiscard]] constexpr bool undo(const addend& x) const {
    for (const addend& each : *this) {
      if (each.is_inverse != x.is_inverse && each.node->id == x.node->id) {
        return true;
      }
    }
    return false;
  }

private:
  /// `waiting` counts the operands that are yet to be added, and room is kept for each.
  constexpr void add(const term& node, bool of_product, path way, bool is_inverse,
                     std::size_t waiting) {
    if (node.arity != 0 && way < deepest) {
      const bool inverts = applies<div_op>(node) || applies<sub_op>(node);
      if ((of_product ? is_product(node) : is_sum(node)) && size + waiting + 2 <= most) {
        // The shallower operand is the later one in a chain, whichever side it is on.
        const std::size_t first = node.operands[0]->height < node.operands[1]->height ? 0 : 1;
        for (const std::size_t slot : {first, 1 - first}) {
          add(*node.operands[slot], of_product, operand_path(way, slot),
              is_inverse != (inverts && slot == 1), waiting + (slot == first ? 1 : 0));
        }
        return;
      }
      const bool negates = applies<neg_op>(node);
      if (!of_product && (negates || (looks_further && is_regrouped_difference(node)))) {
        add(*node.operands[0], false, operand_path(way, 0), is_inverse != negates, waiting);
        return;
      }
    }
    at[size++] = {&node, way, is_inverse};
  }
};

constexpr wide signed_value(const addend& x) {
  return x.is_inverse ? -x.node->value() : x.node->value();
}

} // namespace sinter::detail::rules
