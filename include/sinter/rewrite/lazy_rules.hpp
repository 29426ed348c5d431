// A table of rules that the compiler reads only when a graph has a node for it.
//
// Making the types of a rule takes milliseconds, and a formula needs few of the library's. So a
// table is the body of a generic lambda, whose parameters are the variables `a`, `b` and so on.
#pragma once

#include <sinter/expr/pattern.hpp>

#include <cstddef>
#include <utility>

namespace sinter::detail {

/// The table is instantiated at a node whose op is among `Roots`, if an operand's op is among
/// `Operands` or that list is empty, and if the node's term passes the optional `Test`. No rule in
/// the table may match a node that fails these checks. A test helps where the ops are common and
/// the rules seldom apply.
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

/// The rules of a table, as a type list.
template <class Table>
using opened = decltype(open_table<Table, variable<0>>());

/// Joins lazy rule sets and single rules into one table.
template <class... Items>
constexpr mp_list<Items...> library(Items... /*items*/) {
  return {};
}

} // namespace sinter::detail
