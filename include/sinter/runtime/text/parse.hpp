// Parses the text of a formula into a value of a runtime graph. docs/text.md has the syntax.
#pragma once

#include <sinter/runtime/graph/graph.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinter {

/// The error for text that is not a valid formula. Its message has the location and the cause, and
/// then the line, with a caret under the location.
class parse_error : public argument_error {
public:
  parse_error(const origin& place, const std::string& cause, const std::string& excerpt)
      : argument_error("sinter: " + place.text() + ": " + cause + '\n' + excerpt),
        line_(place.line), column_(place.column), cause_(cause) {}

  /// Both count from 1. Columns are characters, not bytes.
  [[nodiscard]] std::uint32_t line() const noexcept { return line_; }
  [[nodiscard]] std::uint32_t column() const noexcept { return column_; }

  /// The message without the location, for an application that marks the location itself.
  [[nodiscard]] std::string_view cause() const noexcept { return cause_.what(); }

private:
  std::uint32_t line_;
  std::uint32_t column_;
  /// An exception serves as the string, because copying it cannot throw.
  argument_error cause_;
};

struct parse_options {
  /// A function that the application defines. `body` is given `arity` values.
  struct function {
    std::string name;
    std::size_t arity;
    std::function<graph::value(std::span<const graph::value>)> body;
  };

  /// The name of the text in errors and origins.
  std::string source = "formula";
  /// The dtype of the input that an unknown name becomes. Without one, that name is an error.
  std::optional<dtype> new_inputs = dtype::float64;
  /// These take precedence over the library's functions.
  std::vector<function> functions{};
};

/// Parses a formula, which may follow lines `name = formula`. If it throws, the graph's inputs and
/// names are unchanged.
graph::value parse(graph& g, std::string_view text, const parse_options& options = {});

} // namespace sinter
