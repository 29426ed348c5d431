// The definitions for runtime/query/matcher.hpp: each condition on one value becomes a test.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/core/nearest_name.hpp>
#include <sinter/runtime/query/matcher.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime {

/// Whether a whole text fits a pattern in which `*` is any run of bytes, and `?` any one character.
inline bool fits_wildcards(std::string_view text, std::string_view pattern) {
  // On a mismatch, it is enough to let the last star take one more character.
  std::string_view retry_text;
  std::optional<std::string_view> retry_pattern;
  const auto after_one = [](std::string_view rest) {
    do {
      rest.remove_prefix(1);
    } while (!rest.empty() && (rest[0] & 0xc0) == 0x80);
    return rest;
  };
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      retry_pattern = pattern = pattern.substr(1);
      retry_text = text;
    } else if (pattern.starts_with('?') || pattern.starts_with(text[0])) {
      text = pattern[0] == '?' ? after_one(text) : text.substr(1);
      pattern.remove_prefix(1);
    } else if (retry_pattern) {
      text = retry_text = after_one(retry_text);
      pattern = *retry_pattern;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

} // namespace detail::runtime

SINTER_RUNTIME matcher::matcher(const char* name) : matcher(matcher().op({name})) {}

SINTER_RUNTIME matcher::matcher(const value& x)
    : tests_{[x](const value& other) { return other.is(x); }} {}

SINTER_RUNTIME matcher matcher::op(std::vector<std::string> names) const {
  std::ranges::for_each(names, detail::runtime::refuse_misspelt_op_name);
  matcher result =
      where([names](const value& x) { return std::ranges::find(names, x.op()) != names.end(); });
  detail::runtime::append(result.ops_, names);
  return result;
}

SINTER_RUNTIME matcher matcher::named(std::string pattern) const {
  return where([wanted = std::move(pattern)](const value& x) {
    return detail::runtime::fits_wildcards(x.name(), wanted);
  });
}

SINTER_RUNTIME matcher matcher::output(std::size_t index) const {
  (void)detail::as_index(index);
  return where([index](const value& x) { return x.output_index() == index; });
}

SINTER_RUNTIME matcher matcher::where(std::function<bool(const value&)> test) const {
  matcher result = *this;
  result.tests_.push_back(std::move(test));
  return result;
}

SINTER_RUNTIME matcher matcher::operands(std::vector<matcher> each) const {
  return with({edges::operands, std::move(each)});
}

SINTER_RUNTIME matcher matcher::ordering_inputs(std::vector<matcher> each) const {
  return with({edges::ordering_inputs, std::move(each)});
}

SINTER_RUNTIME matcher matcher::consumers(std::vector<matcher> each) const {
  return with({edges::consumers, std::move(each)});
}

SINTER_RUNTIME matcher matcher::some_consumer(const matcher& one) const {
  return with({edges::some_consumers, {one}});
}

SINTER_RUNTIME matcher matcher::as(std::string name) const {
  matcher result = *this;
  result.names_.push_back(std::move(name));
  return result;
}

SINTER_RUNTIME matcher matcher::with(neighbours more) const {
  matcher result = *this;
  result.neighbours_.push_back(std::move(more));
  return result;
}

SINTER_RUNTIME const graph::value& match_result::operator[](std::string_view name) const {
  detail::nearest_name nearest(name);
  for (const auto& [key, captured] : captures) {
    if (key == name) {
      return captured;
    }
    nearest.consider(key);
  }
  throw argument_error("sinter: the matcher captures nothing as " + std::string(name) +
                       nearest.offer());
}

} // namespace sinter
