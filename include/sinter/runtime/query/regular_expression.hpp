// Regular expressions for names. Sinter does not include <regex>, which takes seconds to compile:
// it finds `regex_match` by argument-dependent lookup, in the files that pass an expression.
#pragma once

#include <sinter/core/errors.hpp>

#include <concepts>
#include <cstddef>
#include <string>

namespace sinter::detail::runtime {

/// A `std::regex`, or any other type that has a `regex_match`, such as `boost::regex`.
template <class Regex>
concept regular_expression =
    std::copy_constructible<Regex> && requires(const std::string& name, const Regex& pattern) {
      { regex_match(name, pattern) } -> std::convertible_to<bool>;
    };

/// libstdc++ recurses on each byte that it matches, so a much longer name would overflow the stack.
inline constexpr std::size_t longest_name_for_regex = 1024;

/// Whether the whole name matches. Throws if the name is too long to match safely.
template <regular_expression Regex>
bool fits_regex(const std::string& name, const Regex& pattern) {
  if (name.size() > longest_name_for_regex) {
    throw argument_error("sinter: a regular expression takes names of up to " +
                         std::to_string(longest_name_for_regex) +
                         " bytes, and this graph has one of " + std::to_string(name.size()) +
                         "; use wildcards or where(...)");
  }
  return regex_match(name, pattern);
}

} // namespace sinter::detail::runtime
