// Between the values of a runtime graph and `var`s, vecs and mats. These are the definitions for
// runtime/graph/value.hpp and runtime/graph/graph.hpp.
#pragma once

#include <sinter/array/results.hpp>
#include <sinter/core/linkage.hpp>
#include <sinter/rewrite/tape.hpp>
#include <sinter/runtime/graph/arrays.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

inline node_ref replayed_op(arena& nodes, const op_use& op, const operand_refs& operands) {
  if (op.how == nullptr) {
    // NOLINTNEXTLINE(*-static-cast-downcast)
    return nodes.make_as_written(static_cast<const op_entry&>(*op.info), operands);
  }
  if (op.how->replay != nullptr) {
    return op.how->replay(&nodes, operands.data());
  }
  for (const op_pair& each : library_entries()) {
    if (op.info != nullptr && each[0].id == op.info->id) {
      return nodes.make_as_written(each[0], operands);
    }
  }
  nodes.refuse("a file must include <sinter/runtime.hpp> before it applies an op of its own, or a "
               "fused function, to a var that holds a value of a graph");
}

/// The link of one arena. When that is destroyed, it waits in a list for another.
struct arena_link : graph_link {
  std::weak_ptr<arena> nodes;
  arena_link* next_idle = nullptr;

  static inline std::mutex guard;
  static inline arena_link* idle = nullptr;

  static std::shared_ptr<const graph_link> make(const std::shared_ptr<arena>& nodes) {
    arena_link* own = nullptr;
    {
      const std::lock_guard lock(guard);
      own = idle == nullptr ? new arena_link : std::exchange(idle, idle->next_idle);
    }
    own->nodes = nodes;
    own->apply = apply_in_graph;
    return {own, [](arena_link* done) {
              ++done->generation;
              done->nodes.reset();
              const std::lock_guard lock(guard);
              done->next_idle = std::exchange(idle, done);
            }};
  }

  /// Null unless the var holds a node.
  static std::shared_ptr<arena> arena_of(const var& x) {
    const auto* link = static_cast<const arena_link*>(of(x)); // NOLINT(*-static-cast-downcast)
    return link == nullptr ? nullptr : link->nodes.lock();
  }

  static var apply_in_graph(const op_use& op, bare_span<const var> given) {
    const std::shared_ptr<arena> nodes = arena_of(*std::ranges::find_if(given, of));
    operand_refs operands{};
    for (std::size_t i = 0; i < given.size(); ++i) {
      operands[i] = replayed_in(*nodes, given[i]);
    }
    return nodes->link_for_vars->holding(nodes->pinned(replayed_op(*nodes, op, operands)));
  }
};

SINTER_RUNTIME var as_var(const value& x) {
  if (!access::has_graph(x)) {
    return access::constant_in(x);
  }
  const std::shared_ptr<arena>& nodes = access::arena_of(x);
  if (nodes->link_for_vars == nullptr) {
    nodes->link_for_vars = arena_link::make(nodes);
  }
  access::locate(x);
  return nodes->link_for_vars->holding(access::node_of(x));
}

SINTER_RUNTIME value applied_to_constants(const op_entry& op, std::initializer_list<var> operands) {
  return recorder::applied({nullptr, &op, op.id}, {operands.begin(), operands.size()}, op.fold);
}

SINTER_RUNTIME node_ref replayed_in(arena& nodes, const var& x) {
  if (const graph_link* link = graph_link::of(x)) {
    if (link != nodes.link_for_vars.get()) {
      throw argument_error("sinter: values of two different graphs cannot be combined");
    }
    return graph_link::node_of(x);
  }
  term number;
  const term* const root[] = {&graph_link::term_of(x, number)};
  if (root[0]->arity == 0) {
    return nodes.constant(root[0]->type, root[0]->payload);
  }
  node_list made;
  for (const tape<> records(root); const step& each : records.steps) {
    const record& own = record::of(*each.node);
    operand_refs operands{};
    for (std::size_t i = 0; i < own.arity; ++i) {
      operands[i] = made[each.operands[i]];
    }
    made.push_back(own.arity == 0 ? nodes.constant(own.type, own.payload)
                                  : replayed_op(nodes, {own.how, own.op}, operands));
  }
  return made.back();
}

SINTER_RUNTIME value::value(const var& x, site where) : constant_(x), site_(where) {
  if (const std::shared_ptr<arena> nodes = arena_link::arena_of(x)) {
    *this = access::wrap(nodes, replayed_in(*nodes, x), where);
  }
}

SINTER_RUNTIME var component_of(const value& array, std::span<const std::size_t> extents,
                                std::size_t k) {
  std::vector<std::int64_t> integers(2 * extents.size());
  axis_set inner;
  for (std::size_t axis = extents.size(); axis-- > 0; k /= extents[axis]) {
    integers[axis] = static_cast<std::int64_t>(extents[axis]);
    integers[extents.size() + axis] = static_cast<std::int64_t>(k % extents[axis]);
    inner.add(-1 - static_cast<std::int64_t>(axis), extents.size() == 1);
  }
  const value selection =
      apply_array<array_kind::component>(array, integers_in(array.owner(), integers));
  return apply_array<array_kind::part>(array, apply_array<array_kind::dropped>(array, inner.code),
                                       selection);
}

/// The components get one dtype and one shape, with an axis of extent 1 for each of the new ones.
SINTER_RUNTIME value value::stacked(std::span<const var> components,
                                    std::span<const std::size_t> extents, site where) {
  std::vector<value> parts;
  for (const var& each : components) {
    parts.emplace_back(each, where);
  }
  if (std::ranges::none_of(parts, access::has_graph)) {
    throw argument_error("sinter: a vec or mat of constants alone belongs to no graph; make one of "
                         "its components a value, with graph::convert");
  }
  const std::shared_ptr<arena> nodes = access::arena_of(parts);
  const auto whole = [&](node_ref node) { return access::wrap(nodes, node, where); };
  const node_list each = access::nodes_in(*nodes, parts);
  dtype type = each[0]->type;
  node_ref all = each[0];
  for (const node_ref next : each) {
    type = promote(type, next->type);
    all = nodes->make<second_op>(all, next);
  }
  type =
      stored_as(type, default_real_of(nodes->inputs(), [](node_ref input) { return input->type; }));
  value wider = whole(all);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    wider = extended_by(wider, 1);
  }
  for (std::size_t k = 0; k < each.size(); ++k) {
    parts[k] = apply_array<array_kind::reshape>(
        detail::pinned(whole(nodes->convert(each[k], type)), whole(all)), wider);
  }
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    const std::size_t groups = parts.size() / extents[axis];
    for (std::size_t i = 0; i < groups; ++i) {
      parts[i] = joined_values(std::span(parts).subspan(i * extents[axis], extents[axis]),
                               static_cast<std::int64_t>(axis - extents.size()));
    }
    parts.resize(groups);
  }
  return parts[0];
}

} // namespace sinter::detail::runtime
