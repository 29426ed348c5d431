// Names and numbers, as people and spreadsheets write them.
#pragma once

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace fit {

[[noreturn]] inline void refuse(const std::string& cause) { throw std::invalid_argument(cause); }

/// A word as a message has it: short, and without control characters.
inline std::string cited(std::string_view word) {
  std::string text(word.substr(0, 60));
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
  return '\'' + text + (text.size() < word.size() ? "...'" : "'");
}

/// With the no-break, thin and zero-width spaces, and the byte-order mark.
inline constexpr std::string_view blanks[] = {" ",      "\t",     "\r",     "\n",    "\u00A0",
                                              "\u2009", "\u202F", "\u200B", "\uFEFF"};

inline std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : blanks) {
      text.remove_prefix(text.starts_with(blank) ? blank.size() : 0);
      text.remove_suffix(text.ends_with(blank) ? blank.size() : 0);
    }
  }
  return text;
}

/// What is left of a column's name without its case, its spaces and a unit in brackets. So
/// `Body mass (kg)` answers to `body_mass`.
inline std::string plain_name(std::string_view name) {
  std::string plain;
  for (const char c : trimmed(name.substr(0, name.find_first_of("([")))) {
    if (c != ' ' && c != '_' && c != '-') {
      plain += c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
    }
  }
  return plain;
}

/// A number in decimal digits that neither overflows nor underflows to zero. The program never
/// leaves the C locale, so its mark is the point.
inline std::optional<double> finite_number(std::string_view word) {
  if (word.empty() || word.find_first_not_of("0123456789+-.eE") != std::string_view::npos) {
    return std::nullopt;
  }
  const std::string text(word);
  char* end = nullptr;
  errno = 0;
  const double number = std::strtod(text.c_str(), &end);
  const bool is_in_range = std::isfinite(number) && (number != 0 || errno != ERANGE);
  return *end == '\0' && is_in_range ? std::optional(number) : std::nullopt;
}

/// A number whose decimal mark is this point or comma. The other of the two, a space or an
/// apostrophe may part its thousands.
inline std::optional<double> number_in(std::string_view cell, char mark) {
  std::string plain;
  const auto take = [&](std::string_view part) {
    const bool is_next = cell.starts_with(part);
    cell.remove_prefix(is_next ? part.size() : 0);
    return is_next;
  };
  const auto digits = [&] { return std::min(cell.find_first_not_of("0123456789"), cell.size()); };
  const auto take_digits = [&] {
    plain += cell.substr(0, digits());
    cell.remove_prefix(digits());
  };
  if (take("-") || take("\u2212")) {
    plain += '-';
  }
  const bool may_group = digits() >= 1 && digits() <= 3 && cell[0] != '0';
  take_digits();
  while (may_group && (take(mark == '.' ? "," : ".") || take("'") || take(" ") || take("\u00A0") ||
                       take("\u2009") || take("\u202F"))) {
    if (digits() != 3) {
      return std::nullopt;
    }
    take_digits();
  }
  if (mark == ',' && cell.find('.') != std::string_view::npos) {
    return std::nullopt;
  }
  plain += cell;
  std::ranges::replace(plain, mark, '.');
  return finite_number(plain);
}

inline bool is_number(std::string_view cell) {
  return number_in(cell, '.') || number_in(cell, ',');
}

} // namespace fit
