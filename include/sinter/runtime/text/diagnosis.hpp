// Formats parse errors: the location, the source line with a caret, and a suggested name.
#pragma once

#include <sinter/runtime/text/characters.hpp>
#include <sinter/runtime/text/parse.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace sinter::detail::runtime::io {

struct text_place {
  /// The offset of the line in the text, in bytes.
  std::uint32_t line_start = 0;
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

/// Quotes and shortens a piece of the text for a message.
inline std::string cited(std::string_view piece) { return joined({"'", abridged(piece, 40), "'"}); }

struct source_text {
  std::string_view name;
  std::string_view text;

  [[noreturn, gnu::cold]] void fail(text_place at,
                                    std::initializer_list<std::string_view> pieces) const {
    throw parse_error({legible(name), at.line, at.column}, legible(joined(pieces)), excerpt(at));
  }

private:
  /// The number of characters that an excerpt shows on each side of the error.
  static constexpr std::uint32_t reach = 36;

  [[nodiscard]] std::string excerpt(text_place at) const {
    const std::uint32_t first = at.column > reach ? at.column - reach : 1;
    std::string_view rest = text.substr(at.line_start);
    rest.remove_prefix(leading_characters(rest, first - 1).size());

    std::string line = first == 1 ? "  " : "  ...";
    std::size_t indent = line.size();
    for (std::uint32_t column = first; !rest.empty(); ++column) {
      const character next = first_character(rest);
      if (is_among(next.code, line_breaks)) {
        break;
      }
      if (column == first + 2 * reach) {
        line += "...";
        break;
      }
      const std::string shown =
          is_among(next.code, blanks) ? " " : legible(rest.substr(0, next.size));
      indent += column < at.column ? count_characters(shown) : 0;
      line += shown;
      rest.remove_prefix(next.size);
    }
    return joined({line, "\n", std::string(indent, ' '), "^"});
  }
};

/// Strips blanks and line breaks, which a name that was read from a file may still contain.
inline std::string visible(std::string_view name) {
  std::string kept;
  while (!name.empty()) {
    const character next = first_character(name);
    if (!is_among(next.code, blanks) && !is_among(next.code, line_breaks)) {
      kept += name.substr(0, next.size);
    }
    name.remove_prefix(next.size);
  }
  return kept;
}

/// The end of a message: "did you mean" if a name is close enough, or else `otherwise`.
inline std::string suggestion(const nearest_name& nearest, std::string_view otherwise) {
  return nearest.is_near() ? joined({"; did you mean ", cited(nearest.best()), "?"})
                           : joined({otherwise});
}

} // namespace sinter::detail::runtime::io
