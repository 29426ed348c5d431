// From the bytes of a table to its lines, and from a line to its fields.
#pragma once

#include "words.hpp"

#include <sinter/runtime/text/utf16.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fit {

/// In UTF-8, with a line feed at the end of each line.
inline std::string text_of(std::istream& in, const std::string& source) {
  namespace io = sinter::detail::runtime::io;
  std::string bytes;
  std::array<char, 65536> block{};
  while (in.read(block.data(), block.size()) || in.gcount() != 0) {
    bytes.append(block.data(), static_cast<std::size_t>(in.gcount()));
  }
  if (in.bad()) {
    refuse("cannot read " + source);
  }
  if (io::is_utf16(bytes)) {
    bytes = io::utf8_of(bytes);
  }
  if (bytes.find('\0') != std::string::npos) {
    refuse(source + " is not text in UTF-8, or in UTF-16 with a byte-order mark; save it as CSV");
  }
  std::string text;
  for (std::size_t i = bytes.starts_with("\uFEFF") ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r' || bytes[i + 1] != '\n') {
      text += bytes[i] == '\r' ? '\n' : bytes[i];
    }
  }
  return text + '\n';
}

/// As a separator, it stands for any run of spaces and tabs.
inline constexpr char any_blanks = ' ';

using fields = std::vector<std::string>;

/// The fields of the line that a text starts with. One in quotes may go on over further lines.
class record {
public:
  fields cells;
  /// In bytes, with its last line feed.
  std::size_t size = 0;

  record(std::string_view text, char separator) : text_(text), separator_(separator) {
    do {
      skip_padding();
      if (separator != any_blanks || !is_at_end()) {
        const std::optional<std::string> quoted = take_quoted();
        cells.emplace_back(trimmed(quoted ? std::string_view(*quoted) : take_plain()));
      }
    } while (!is_at_end() && ++size != 0);
    size = std::min(size + 1, text.size());
  }

private:
  [[nodiscard]] bool is_at_end() const { return size == text_.size() || text_[size] == '\n'; }

  [[nodiscard]] bool is_at_separator() const {
    return is_at_end() || text_[size] == separator_ ||
           (separator_ == any_blanks && text_[size] == '\t');
  }

  void skip_padding() {
    while (!is_at_end() && (text_[size] == ' ' || (text_[size] == '\t' && separator_ != '\t'))) {
      ++size;
    }
  }

  std::string_view take_plain() {
    const std::size_t start = size;
    while (!is_at_separator()) {
      ++size;
    }
    return text_.substr(start, size - start);
  }

  /// Two quotes stand for one. Unless its closing quote ends the field, it is a plain one.
  std::optional<std::string> take_quoted() {
    const std::size_t start = size;
    std::string cell;
    while (text_.substr(size).starts_with('"')) {
      const std::size_t closing = text_.find('"', size + 1);
      if (closing == std::string_view::npos) {
        break;
      }
      cell.append(size == start ? "" : "\"").append(text_.substr(size + 1, closing - size - 1));
      size = closing + 1;
      if (separator_ != any_blanks && !text_.substr(size).starts_with('"')) {
        skip_padding();
      }
      if (is_at_separator()) {
        return cell;
      }
    }
    size = start;
    return std::nullopt;
  }

  std::string_view text_;
  char separator_;
};

inline std::string_view first_line(std::string_view text) {
  return text.substr(0, text.find('\n'));
}

inline bool are_empty(const fields& cells) {
  return std::ranges::all_of(cells, &std::string::empty);
}

} // namespace fit
