// Prints values of a runtime graph as text that `parse` reads back, or as a Graphviz drawing.
#pragma once

#include <sinter/rewrite/print.hpp>
#include <sinter/runtime/graph/value_list.hpp>

#include <concepts>
#include <cstddef>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace sinter {

/// Prints a formula, after a line `name = ...` for each term that is named, shared or long. Parsing
/// the text in the same graph gives the same value.
std::string to_text(const graph::value& x);

/// Prints the definitions of their terms, and then `out0 = ...` and so on. Each line ends in a
/// newline.
std::string to_text(const std::vector<graph::value>& all);

template <std::same_as<graph::value>... Values>
std::string to_text(const detail::output_list<Values...>& all) {
  return to_text(detail::runtime::value_list(all));
}

/// A drawing in Graphviz's language.
std::string to_dot(const detail::runtime::value_list& all);

namespace detail::runtime {

inline std::ostream& operator<<(std::ostream& out, const value& x) { return out << to_text(x); }

template <std::same_as<value>... Values>
std::ostream& operator<<(std::ostream& out, const output_list<value, Values...>& all) {
  return out << to_text(all);
}

} // namespace detail::runtime
} // namespace sinter
