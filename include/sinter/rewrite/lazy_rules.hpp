// A table of rules that the compiler reads only when a graph has a node for it.
//
// Making the types of a rule takes milliseconds, and a formula needs few of the library's. So a
// table is the body of a generic lambda, whose parameters are the variables `a`, `b` and so on.
#pragma once

#include <sinter/expr/pattern.hpp>

#include <cstddef>
#include <utility>

namespace sinter::detail {

/// It is opened at a node of one of the `Roots`, if that has one of the `Operands`, or none is
/// listed; and if the node's term passes the `Test`, where there is one. Every rule on it must want
/// as much. A test is for a table whose ops are common, and whose rules seldom apply.
template <class Table, class Roots, class Operands, auto... Test>
struct lazy_rule_set {
  using head = Roots;
};

template <class Roots, class Operands = one_of<>, auto... Test, class Table>
constexpr lazy_rule_set<Table, Roots, Operands, Test...> lazy_rules(Table /*table*/) {
  return {};
}

template <class Table, class... Variables>
auto open_table() {
  if constexpr (requires(Table table) { table(Variables{}...); }) {
    return decltype(std::declval<Table>()(Variables{}...)){};
  } else {
    return open_table<Table, Variables..., variable<sizeof...(Variables)>>();
  }
}

/// A list of the rules.
template <class Table>
using opened = decltype(open_table<Table, variable<0>>());

/// Shelves and rules, as one table.
template <class... Items>
constexpr mp_list<Items...> library(Items... /*items*/) {
  return {};
}

} // namespace sinter::detail
