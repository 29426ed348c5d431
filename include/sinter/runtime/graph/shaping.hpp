// Array ops and their shapes in a runtime graph, in the normal form of expr/array_op.hpp.
#pragma once

#include <sinter/runtime/graph/routine_entry.hpp>

#include <algorithm>
#include <cstddef>

namespace sinter::detail::runtime {

/// The part of an arena that makes array ops and infers shapes. The arena resets this cache of
/// shapes when it moves nodes.
template <class Arena>
class shaping {
public:
  node_ref shape_of(Arena& nodes, node_ref root) {
    const auto width = [](node_ref node) -> std::size_t {
      const bool is_told = !node->varying || kind_of(*node) != array_kind::none;
      return is_told ? 0 : node->arity;
    };
    depth_first(
        root, [&](node_ref node) { return known_[node] != nullptr; },
        [&](node_ref node) {
          const node_ref found = find(nodes, node);
          known_[node] = found;
        },
        width);
    return known_[root];
  }

  node_ref make(Arena& nodes, const op_entry& op, const typing::signature& typed,
                operand_refs operands) {
    const array_kind_info& slots = about(op.array);
    const bool is_half =
        rounds_to_half(op.array, operands[0]->type, operands[op.arity / 2]->type, typed.result);
    for (std::size_t i = 0; i < slots.values + slots.shapes; ++i) {
      const node_ref given = nodes.convert(operands[i], typed.operands[i]);
      if (i >= slots.values) {
        operands[i] = shape_of(nodes, given);
      } else {
        operands[i] = is_pin(op.array) ? given : pin(nodes, given, shape_of(nodes, given));
      }
    }
    const node_ref axis = operands[op.arity - std::max<std::size_t>(slots.constants, 1)];
    if (slots.constants != 0 && op.array < array_kind::scanned &&
        (!axis->is_constant() || !is_integer(axis->type))) {
      nodes.refuse("an axis or an extent must be a whole number");
    }
    const node_ref made = array_node(nodes, op, typed.result, operands);
    return is_half ? nodes.convert(made, dtype::float16) : made;
  }

private:
  static node_ref number(Arena& nodes) { return nodes.constant(no_axes::info.type, 0); }

  static node_ref raw(Arena& nodes, array_kind kind, dtype type, const operand_refs& operands) {
    return nodes.intern(operation_term(entry_of(kind), type, operands.data()));
  }

  node_ref array_node(Arena& nodes, const op_entry& op, dtype type, const operand_refs& operands) {
    if (op.array == array_kind::pin) {
      return pin(nodes, operands[0], operands[1]);
    }
    if (op.array == array_kind::lined && operands[0]->is_constant()) {
      return operands[0];
    }
    const bool may_be_idle = is_reduction(op.array) || op.array == array_kind::reshape;
    return may_be_idle && shape_of(nodes, operands[0]) == operands[1]
               ? operands[0]
               : raw(nodes, op.array, type, operands);
  }

  node_ref pin(Arena& nodes, node_ref x, node_ref to) {
    return keeps_its_shape(*x) && shape_of(nodes, x) == to
               ? x
               : raw(nodes, array_kind::pin, x->type, {x, to});
  }

  /// Computes the shape of a node. The shapes of the operands that it needs are already cached.
  node_ref find(Arena& nodes, node_ref node) {
    if (!node->varying || node->arity == 0) {
      return node->varying ? node : number(nodes);
    }
    if (const array_kind kind = kind_of(*node); kind != array_kind::none) {
      return is_shape(kind) ? node : node->operands[about(kind).values];
    }
    if (is_a<grad_op>(*node) || is_a<after_op>(*node)) {
      return known_[node->operands[is_a<grad_op>(*node) ? 1 : 0]];
    }
    if (const routine* called = routine_of(node);
        called != nullptr && !called->body.empty() && called->body[node->payload]->shaped) {
      Arena& inner = *called->body_nodes;
      return imported(nodes, inner.shape_of(called->body[node->payload]),
                      arguments_of(node->operands[0]));
    }
    node_ref all = number(nodes);
    for (const node_ref operand : operands_of(node)) {
      all = merged(nodes, all, known_[operand]);
    }
    return all;
  }

  /// Copies a shape out of the body of a nested function, with these arguments for its inputs.
  node_ref imported(Arena& nodes, node_ref inner, const node_list& arguments) {
    node_map<node_ref> images;
    const auto copy = [&](node_ref node) {
      operand_refs operands{};
      for (std::size_t i = 0; i < node->arity; ++i) {
        operands[i] = images[node->operands[i]];
      }
      if (node->arity != 0) {
        images[node] = nodes.make(op_at(node), operands);
      } else {
        images[node] = node->kind == role::constant ? nodes.constant(node->type, node->payload)
                                                    : arguments[node->payload];
      }
    };
    depth_first(inner, [&](node_ref node) { return images[node] != nullptr; }, copy);
    return shape_of(nodes, images[inner]);
  }

  static node_ref joined(Arena& nodes, node_ref a, node_ref b) {
    return raw(nodes, array_kind::broadcast, dtype::boolean, {a, b});
  }

  static node_ref chained(Arena& nodes, node_ref chain, node_ref link) {
    const bool is_long = kind_of(*chain) == array_kind::broadcast;
    const node_ref last = is_long ? chain->operands[1] : chain;
    if (last == link || !precedes(*link, *last)) {
      return last == link ? chain : joined(nodes, chain, link);
    }
    return joined(nodes, is_long ? chained(nodes, chain->operands[0], link) : link, last);
  }

  static node_ref merged(Arena& nodes, node_ref a, node_ref b) {
    if (a == b || b->kind == role::constant || is_reduced_from(*b, *a)) {
      return a;
    }
    if (a->kind == role::constant || is_reduced_from(*a, *b)) {
      return b;
    }
    if (a->size + b->size > largest_sorted_shape) {
      return joined(nodes, a, b);
    }
    return kind_of(*b) == array_kind::broadcast
               ? merged(nodes, merged(nodes, a, b->operands[0]), b->operands[1])
               : chained(nodes, a, b);
  }

  node_map<node_ref> known_;
};

} // namespace sinter::detail::runtime
