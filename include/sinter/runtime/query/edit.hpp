// Looking into a runtime graph, and making an edited one. The old values stay as they were.
// Each function takes time in proportion to the part of the graph under the values it is given.
// runtime/query/edit_definitions.hpp defines them.
#pragma once

#include <sinter/runtime/graph/value_list.hpp>
#include <sinter/runtime/query/regular_expression.hpp>

#include <string>
#include <vector>

namespace sinter {

/// The outputs and all that they depend on, each after its operands. With `ops`, only the values
/// whose `op()` is one of those.
std::vector<graph::value> dependencies(const detail::runtime::value_list& outputs,
                                       const std::vector<std::string>& ops = {});

/// The same, with only the values whose whole `op()` matches a regular expression.
template <detail::runtime::regular_expression Regex>
std::vector<graph::value> dependencies(const detail::runtime::value_list& outputs,
                                       const Regex& ops) {
  std::vector<graph::value> found = dependencies(outputs);
  std::erase_if(found, [&](const graph::value& x) {
    return !detail::runtime::fits_regex(std::string(x.op()), ops);
  });
  return found;
}

/// The inputs and parameters that the outputs depend on, in the order in which they were declared.
std::vector<graph::value> inputs_of(const detail::runtime::value_list& outputs);

/// The values under the outputs that have x as an operand. Of a routine, it lists each output.
std::vector<graph::value> consumers(const graph::value& x,
                                    const detail::runtime::value_list& outputs);

/// Whether x is of the first op, its first operand of the second, and so on. Either operand of a
/// commutative op counts as the first.
bool is_chain(const graph::value& x, const std::vector<std::string>& ops);

/// The outputs, with the second of each pair in place of the first. All happens at once, so two
/// values can be swapped, and nothing is replaced inside a replacement. A replacement has the dtype
/// of what it replaces, or is a plain number.
std::vector<graph::value> replace(const detail::runtime::value_list& outputs,
                                  const replacements& changes,
                                  detail::runtime::site where = detail::runtime::site());

/// The same for whole nodes: each output of the first value's node is replaced by that output of
/// the second value's node.
std::vector<graph::value> replace_ops(const detail::runtime::value_list& outputs,
                                      const replacements& changes,
                                      detail::runtime::site where = detail::runtime::site());

/// Whether two values are the same, once these replacements have been made in both.
bool equal_under(const graph::value& a, const graph::value& b, const replacements& changes,
                 detail::runtime::site where = detail::runtime::site());

} // namespace sinter
