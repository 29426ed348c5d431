// Where the nodes of a runtime graph were written, and in which name scope.
// runtime/graph/store_definitions.hpp defines what is only declared here.
#pragma once

#include <sinter/runtime/graph/vertex.hpp>

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace sinter {

/// A line of a C++ file, or a line and a column of a text. They count from 1; 0 is unknown.
struct origin {
  std::string source;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  friend bool operator==(const origin&, const origin&) = default;

  /// `source:line:column`, as far as they are known.
  [[nodiscard]] std::string text() const {
    return source + (line == 0 ? "" : ':' + std::to_string(line)) +
           (column == 0 ? "" : ':' + std::to_string(column));
  }
};

namespace detail::runtime {

/// As a default argument, the place of the call. Clang 14 has no std::source_location.
struct site {
  const char* file;
  std::uint32_t line;

  explicit site(const char* in = __builtin_FILE(), std::uint32_t at = __builtin_LINE())
      : file(in), line(at) {}

  /// It goes by the last two folders of the path, as in include/sinter/. What comes before them
  /// may differ from file to file, since a compiler cache makes paths relative.
  [[nodiscard]] bool is_in_library() const {
    constexpr std::string_view here = __FILE__;
    constexpr std::string_view whole = here.substr(0, here.rfind("graph/"));
    constexpr std::size_t last = whole.rfind("/sinter/");
    constexpr std::string_view parent = whole.substr(0, last == std::string_view::npos ? 0 : last);
    constexpr std::string_view folders = whole.substr(parent.rfind('/') + 1);
    const std::string_view path = file;
    return path.ends_with(".hpp") && path.find(folders) != std::string_view::npos;
  }
};

class source_table {
public:
  struct context {
    std::string source;
    /// Empty, or it ends in a slash.
    std::string scope;
  };

  /// What nodes get as they are made.
  provenance current;
  /// The scope that the next `locate` takes.
  std::string scope;
  /// While a user's function stands in for a node, what it makes has that node's place.
  bool is_held = false;

  void locate(std::string_view source, std::uint32_t line, std::uint32_t column = 0);

  [[nodiscard]] const std::string& scope_of(provenance from) const {
    return contexts_[from.context].scope;
  }

  [[nodiscard]] origin origin_of(provenance from) const {
    return {contexts_[from.context].source, from.line, from.column};
  }

  /// A message that starts with the place it is about.
  [[nodiscard]] std::string cite(provenance from, std::string_view cause) const;

private:
  std::deque<context> contexts_{context{}};
  std::map<std::pair<std::string_view, std::string_view>, std::uint32_t> indices_;
};

/// Holds the current place for as long as it lives.
class held_place {
public:
  explicit held_place(source_table& table) : table_(table), was_held_(table.is_held) {
    table.is_held = true;
  }
  held_place(const held_place&) = delete;
  held_place& operator=(const held_place&) = delete;
  ~held_place() { table_.is_held = was_held_; }

private:
  source_table& table_;
  bool was_held_;
};

} // namespace detail::runtime
} // namespace sinter
