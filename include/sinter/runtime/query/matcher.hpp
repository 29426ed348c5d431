// A description of the values to look for in a runtime graph, and what a search finds.
#pragma once

#include <sinter/runtime/graph/value_list.hpp>
#include <sinter/runtime/query/regular_expression.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime {

class match_search;

} // namespace detail::runtime

/// Each member returns a copy with one more condition. Those that are only declared here are
/// defined in runtime/query/matcher_definitions.hpp.
class matcher {
  using value = graph::value;

public:
  /// A wildcard: any value.
  matcher() = default;

  /// A value whose `op()` is exactly this.
  matcher(const char* name);

  /// Only this value.
  matcher(const value& x);

  /// Its `op()` is one of these.
  [[nodiscard]] matcher op(std::vector<std::string> names) const;

  /// Its whole `op()` matches a regular expression, such as a `std::regex`.
  template <detail::runtime::regular_expression Regex>
  [[nodiscard]] matcher op(Regex pattern) const {
    return where([wanted = std::move(pattern)](const value& x) {
      return detail::runtime::fits_regex(std::string(x.op()), wanted);
    });
  }

  /// Its whole `name()` fits, where `*` is anything and `?` is one character.
  [[nodiscard]] matcher named(std::string pattern) const;

  /// Its whole `name()` matches a regular expression, such as a `std::regex`. A search throws if it
  /// has to test a name of more than 1,024 bytes.
  template <detail::runtime::regular_expression Regex>
  [[nodiscard]] matcher named(Regex pattern) const {
    return where([wanted = std::move(pattern)](const value& x) {
      return detail::runtime::fits_regex(x.name(), wanted);
    });
  }

  /// It is this output of its node.
  [[nodiscard]] matcher output(std::size_t index) const;

  [[nodiscard]] matcher where(std::function<bool(const value&)> test) const;

  /// All its operands, in order; those of a commutative op in either order.
  [[nodiscard]] matcher operands(std::vector<matcher> each) const;

  /// All that it waits for, in any order.
  [[nodiscard]] matcher ordering_inputs(std::vector<matcher> each) const;

  /// All its consumers, in any order. One that uses it twice counts once.
  [[nodiscard]] matcher consumers(std::vector<matcher> each) const;

  /// One of its consumers, whatever the others are.
  [[nodiscard]] matcher some_consumer(const matcher& one) const;

  /// Captures the value. Where a name repeats, the value must too.
  [[nodiscard]] matcher as(std::string name) const;

private:
  friend detail::runtime::match_search;

  enum class edges : std::uint8_t { operands, ordering_inputs, consumers, some_consumers };

  struct neighbours {
    edges by;
    std::vector<matcher> each;
  };

  [[nodiscard]] matcher with(neighbours more) const;

  std::vector<std::function<bool(const value&)>> tests_;
  std::vector<neighbours> neighbours_;
  std::vector<std::string> names_;
  /// The names of ops in its tests, which a search checks.
  std::vector<std::string> ops_;
};

struct match_result {
  graph::value value;
  std::vector<std::pair<std::string, graph::value>> captures;

  const graph::value& operator[](std::string_view name) const;
};

// runtime/query/search.hpp defines these.

/// Consumers are those under `outputs`, which only a matcher that looks at them needs.
std::optional<match_result> match(const graph::value& x, const matcher& wanted,
                                  const detail::runtime::value_list& outputs = {});

/// Every value under the outputs that matches, each after its operands.
std::vector<match_result> find_all(const detail::runtime::value_list& outputs,
                                   const matcher& wanted);

} // namespace sinter
