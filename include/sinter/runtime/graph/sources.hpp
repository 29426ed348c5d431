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

/// As a default argument, this captures the caller's location. Clang 14 has no
/// std::source_location.
struct site {
  const char* file;
  std::uint32_t line;

  explicit site(const char* in = __builtin_FILE(), std::uint32_t at = __builtin_LINE())
      : file(in), line(at) {}

  /// Whether the file is one of Sinter's headers. Only the end of the folder's path is compared,
  /// since a compiler cache makes paths relative and so their start may differ from file to file.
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

  /// The provenance that new nodes get.
  provenance current;
  /// The name scope that the next call of `locate` records.
  std::string scope;
  /// While set, `locate` does nothing, so the nodes that a user's function makes to replace a node
  /// get the location of that node.
  bool is_held = false;

  void locate(std::string_view source, std::uint32_t line, std::uint32_t column = 0);

  [[nodiscard]] const std::string& scope_of(provenance from) const {
    return contexts_[from.context].scope;
  }

  [[nodiscard]] origin origin_of(provenance from) const {
    return {contexts_[from.context].source, from.line, from.column};
  }

  /// Formats a message that starts with a source location.
  [[nodiscard]] std::string cite(provenance from, std::string_view cause) const;

private:
  std::deque<context> contexts_{context{}};
  std::map<std::pair<std::string_view, std::string_view>, std::uint32_t> indices_;
};

/// Freezes the current source location for as long as it lives.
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
