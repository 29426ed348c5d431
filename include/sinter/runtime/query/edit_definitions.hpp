// The definitions for runtime/query/edit.hpp.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/graph/substitute.hpp>
#include <sinter/runtime/query/edit.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime {

/// The values under the outputs for which `wanted` holds, each after its operands.
std::vector<value> values_under(const std::vector<value>& outputs, const auto& wanted) {
  if (outputs.empty()) {
    return {};
  }
  const auto& nodes = access::arena_of(outputs);
  node_list all = in_order(access::nodes_in(*nodes, outputs));
  std::erase_if(all, [&](node_ref node) { return is_hidden(node) || !wanted(node); });
  return access::wrap_all(nodes, all);
}

inline bool is_chain(node_ref node, std::span<const std::string> ops) {
  if (ops.empty() || op_name(node) != ops[0]) {
    return ops.empty();
  }
  const node_list operands = data_operands(node);
  const std::size_t eligible = node->op != nullptr && node->op->commutative ? 2 : 1;
  return ops.size() == 1 ||
         std::any_of(operands.data(), operands.data() + std::min(eligible, operands.size()),
                     [&](node_ref operand) { return is_chain(operand, ops.subspan(1)); });
}

} // namespace detail::runtime

SINTER_RUNTIME std::vector<graph::value> dependencies(const detail::runtime::value_list& outputs,
                                                      const std::vector<std::string>& ops) {
  using namespace detail::runtime;
  for (const std::string& name : ops) {
    outputs.empty() ? refuse_misspelt_op_name(name)
                    : require_op_name(name, *access::arena_of(outputs));
  }
  return values_under(outputs, [&](node_ref node) {
    return ops.empty() || std::ranges::find(ops, op_name(node)) != ops.end();
  });
}

SINTER_RUNTIME std::vector<graph::value> inputs_of(const detail::runtime::value_list& outputs) {
  using detail::runtime::access;
  std::vector<graph::value> found = dependencies(outputs, {"input", "parameter"});
  std::ranges::sort(found, {}, [](const graph::value& x) { return access::node_of(x)->payload; });
  return found;
}

SINTER_RUNTIME std::vector<graph::value> consumers(const graph::value& x,
                                                   const detail::runtime::value_list& outputs) {
  using namespace detail::runtime;
  const node_ref used = access::node_in(*access::arena_of(outputs.empty() ? x : outputs[0]), x);
  return values_under(
      outputs, [&](node_ref node) { return std::ranges::count(direct_operands(node), used) != 0; });
}

SINTER_RUNTIME bool is_chain(const graph::value& x, const std::vector<std::string>& ops) {
  using namespace detail::runtime;
  for (const std::string& name : ops) {
    require_op_name(name, *access::arena_of(x));
  }
  return detail::runtime::is_chain(access::node_of(x), ops);
}

SINTER_RUNTIME std::vector<graph::value> replace(const detail::runtime::value_list& outputs,
                                                 const replacements& changes,
                                                 detail::runtime::site where) {
  using namespace detail::runtime;
  if (outputs.empty()) {
    return {};
  }
  const auto& nodes = access::arena_of(outputs);
  nodes->sources.locate(where.file, where.line);
  std::vector<node_pair> pairs;
  images given;
  for (const auto& [before, after] : changes) {
    const node_ref old = access::node_in(*nodes, before);
    const node_ref fresh = nodes->fitted(access::node_in(*nodes, after), old);
    if (const node_ref earlier = std::exchange(given[old], fresh);
        earlier != nullptr && earlier != fresh) {
      nodes->refuse(before.name() + " has two different replacements");
    }
    pairs.emplace_back(old, fresh);
  }
  return access::wrap_all(nodes, substituted(*nodes, access::nodes_in(*nodes, outputs), pairs));
}

SINTER_RUNTIME std::vector<graph::value> replace_ops(const detail::runtime::value_list& outputs,
                                                     const replacements& changes,
                                                     detail::runtime::site where) {
  replacements each;
  for (const auto& [before, after] : changes) {
    const std::vector<graph::value> old = before.outputs();
    const std::vector<graph::value> fresh = after.outputs();
    if (old.size() != fresh.size()) {
      detail::runtime::arena& nodes = *detail::runtime::access::arena_of(before);
      nodes.sources.locate(where.file, where.line);
      nodes.refuse(before.name() + " has " + std::to_string(old.size()) + " outputs, and " +
                   after.name() + " has " + std::to_string(fresh.size()));
    }
    for (std::size_t i = 0; i < old.size(); ++i) {
      each.emplace_back(old[i], fresh[i]);
    }
  }
  return replace(outputs, each, where);
}

SINTER_RUNTIME bool equal_under(const graph::value& a, const graph::value& b,
                                const replacements& changes, detail::runtime::site where) {
  const std::vector<graph::value> both = replace({a, b}, changes, where);
  return both[0].is(both[1]);
}

} // namespace sinter
