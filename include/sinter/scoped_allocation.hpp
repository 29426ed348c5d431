// A pass that merges many small instances of an op into one, which works on one buffer.
#pragma once

#include <sinter/core/prologue.hpp>

#include <sinter/runtime.hpp>
#include <sinter/runtime/distributed/grouping.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sinter {

struct scoped_allocation_options {
  /// `all_reduce`, and elementwise ops or routines of one operand.
  std::vector<std::string> ops{std::string(detail::runtime::all_reduce_name)};
  /// A call splits a group whose buffer would be larger. A slice is never split.
  std::size_t max_bytes = std::size_t{32} << 20;
};

namespace detail::runtime {

inline const op_entry* library_op_named(const std::string& name) {
  const auto all = library_entries();
  const auto found = std::ranges::find(all, name, [](const op_pair& op) { return op[0].name; });
  return found == all.end() ? nullptr : found->data();
}

/// The bucket that does to each slice what this node does to its operand.
inline std::shared_ptr<routine> bucket_like(const arena& nodes, node_ref node, bucket whole) {
  if (is_collective(node)) {
    whole.ranks = bucket_of(node)->ranks;
    whole.how = bucket_of(node)->how;
    return collective(std::move(whole), node->type);
  }
  const dtype from = only_operand(node)->type;
  const dtype to = node->type;
  const auto inner = whole.formula_nodes = std::make_shared<arena>();
  const node_ref x = inner->input("", from, true);
  whole.formula = inner->pinned(
      routine_of(node) == nullptr
          ? inner->make(op_at(node), {x})
          : inner->output(inner->call(nodes.called_by(node->operands[0]), {&x, 1}), 0));
  const auto run = [loop = compile_nodes(inner, {x}, {whole.formula}), from,
                    to](const void* const* operands, void* const* results, std::size_t count) {
    loop.into(any_argument(to, results[0], count))(any_argument(from, operands[0], count));
  };
  return std::make_shared<routine>(merged_name(op_name(node)), std::move(whole), from, to, run);
}

inline node_list with_groups_merged(arena& nodes, node_list roots,
                                    const scoped_allocation_options& options,
                                    std::vector<std::string>& notes) {
  const node_list order = in_order(roots);
  for (const std::string& name : options.ops) {
    if (name != all_reduce_name && library_op_named(name) == nullptr &&
        std::ranges::find(order, name, op_name) == order.end()) {
      require_op_name(name, nodes);
      nodes.refuse("neither the library nor the graph has an op named " + name);
    }
  }
  grouping found(nodes, roots, order, options.ops);
  images known;
  const auto remake = [&](node_ref node, const operand_refs& operands) {
    return nodes.remake(node, operands);
  };
  for (const auto& group : found.groups) {
    bucket whole;
    whole.max_bytes = options.max_bytes;
    node_list operands;
    for (const grouping::member* each : group) {
      whole.slices.push_back(each->which);
      operands.push_back(edit_graph(nodes, only_operand(each->node), known, remake));
    }
    nodes.sources.current = vertex_at(group[0]->node).from;
    const node_ref call =
        nodes.call(bucket_like(nodes, group[0]->node, std::move(whole)), operands);
    operands = arguments_of(call);
    for (std::size_t i = 0; i < group.size(); ++i) {
      nodes.sources.current = vertex_at(group[i]->node).from;
      known[group[i]->node] = nodes.heir(group[i]->node, nodes.slice(call, i, operands[i]));
    }
  }
  notes = std::move(found.notes);
  return edit_graph(nodes, std::move(roots), known, remake);
}

} // namespace detail::runtime

/// Merges the independent instances of some ops that have one dtype and one name scope, and for a
/// collective one reduction and one communicator. Rules cannot match what it has merged, so run it
/// last: `sequence(stable, scoped_allocation())`. A report's notes say what happened to each
/// instance.
inline pipeline scoped_allocation(scoped_allocation_options options = {}) {
  using namespace detail::runtime;
  for (const std::string& name : options.ops) {
    if (const op_entry* op = library_op_named(name);
        op != nullptr && (op->arity != 1 || op->array != detail::array_kind::none)) {
      throw argument_error("sinter: scoped_allocation merges elementwise ops of one operand, and " +
                           name + " is not one");
    }
  }
  if (options.max_bytes == 0) {
    throw argument_error("sinter: scoped_allocation needs max_bytes of at least 1");
  }
  const auto merge = [options = std::move(options)](const std::vector<value>& roots,
                                                    std::vector<std::string>& notes) {
    const shared_arena& nodes = access::arena_of(roots);
    return access::wrap_all(
        nodes, with_groups_merged(*nodes, access::nodes_in(*nodes, roots), options, notes));
  };
  return plans::wrap<pipeline>(std::make_shared<pass_entry>(pass_entry{
      .is = pass_entry::kind::function, .name = "scoped_allocation", .function = merge}));
}

} // namespace sinter

#include <sinter/core/epilogue.hpp>
