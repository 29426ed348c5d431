// Classifies UTF-8 characters as letters, blanks or line breaks, and escapes arbitrary bytes for
// display. Nothing here depends on the locale.
#pragma once

#include <sinter/core/nearest_name.hpp>

#include <boost/nowide/utf/utf.hpp>

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace sinter::detail::runtime::io {

/// The code of a byte that starts no well-formed character.
inline constexpr char32_t malformed = 0x110000;

struct character {
  char32_t code;
  std::size_t size;
};

/// Decodes the first character. The text must not be empty.
inline character first_character(std::string_view text) {
  const char* next = text.data();
  const char32_t code = boost::nowide::utf::utf_traits<char>::decode(next, next + text.size());
  return code < malformed ? character{code, static_cast<std::size_t>(next - text.data())}
                          : character{malformed, 1};
}

/// Codes from `first` to `last`. A table of them is in ascending order.
struct code_range {
  char32_t first;
  char32_t last = first;
};

constexpr bool is_among(char32_t code, std::span<const code_range> table) {
  for (const code_range range : table) {
    if (code <= range.last) {
      return code >= range.first;
    }
  }
  return false;
}

// clang-format off

/// Latin, Greek, Cyrillic, letterlike symbols, kana, Han, Hangul and mathematical letters.
inline constexpr code_range letters[] = {
    {'A', 'Z'}, {'_'}, {'a', 'z'}, {0xB5}, {0xC0, 0xD6}, {0xD8, 0xF6}, {0xF8, 0x2AF}, {0x386},
    {0x388, 0x3F5}, {0x400, 0x481}, {0x48A, 0x52F}, {0x1E00, 0x1FBC}, {0x210A, 0x2113},
    {0x2126}, {0x212A, 0x2138}, {0x2206}, {0x3041, 0x30FA}, {0x30FC}, {0x4E00, 0x9FFF},
    {0xAC00, 0xD7A3}, {0x1D400, 0x1D7CB}};

/// The characters besides letters that may continue a name: digits, accents, subscripts and primes.
inline constexpr code_range name_endings[] = {
    {'0', '9'}, {0x300, 0x36F}, {0x1D62, 0x1D6A}, {0x2032, 0x2034}, {0x2080, 0x2089},
    {0x2090, 0x209C}, {0x2C7C}};

/// Spaces of every width, and the invisible marks that come along with pasted text.
inline constexpr code_range blanks[] = {
    {'\t'}, {'\v', '\f'}, {' '}, {0xA0}, {0x2000, 0x200B}, {0x200E}, {0x202F}, {0x205F, 0x2061},
    {0x3000}, {0xFEFF}};

inline constexpr code_range line_breaks[] = {{'\n'}, {'\r'}, {0x85}, {0x2028, 0x2029}};

/// Controls, and what is invisible or changes the direction of writing.
inline constexpr code_range unprintables[] = {
    {0, 0x1F}, {0x7F, 0x9F}, {0xAD}, {0x61C}, {0x200B, 0x200F}, {0x2028, 0x202E}, {0x2060, 0x206F},
    {0xFEFF}, {0xFFF9, 0xFFFB}, {0xFFFE, 0xFFFF}, {0xE0000, 0xE007F}, {malformed}};

// clang-format on

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr bool is_same_in_any_case(std::string_view a, std::string_view b) {
  bool same = a.size() == b.size();
  for (std::size_t i = 0; same && i < a.size(); ++i) {
    same = lowercase(a[i]) == lowercase(b[i]);
  }
  return same;
}

/// The identifier that the text starts with, which may be empty.
inline std::string_view leading_word(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size()) {
    const character next = first_character(text.substr(size));
    if (!is_among(next.code, letters) && (size == 0 || !is_among(next.code, name_endings))) {
      break;
    }
    size += next.size;
  }
  return text.substr(0, size);
}

/// The first `count` characters.
inline std::string_view leading_characters(std::string_view text, std::size_t count) {
  std::size_t size = 0;
  for (; count != 0 && size < text.size(); --count) {
    size += first_character(text.substr(size)).size;
  }
  return text.substr(0, size);
}

/// Out of line, since a chain of `+` on strings is a great deal of code to compile.
[[gnu::noinline]] inline void append(std::string& text,
                                     std::initializer_list<std::string_view> pieces) {
  for (const std::string_view piece : pieces) {
    text += piece;
  }
}

[[gnu::noinline]] inline std::string joined(std::initializer_list<std::string_view> pieces) {
  std::string text;
  append(text, pieces);
  return text;
}

[[gnu::noinline]] inline std::string numbered(std::string_view stem, std::size_t number) {
  return joined({stem, std::to_string(number)});
}

inline std::string hexadecimal(char32_t code, std::size_t least_digits) {
  char digits[8];
  std::size_t first = sizeof digits;
  for (; code != 0 || sizeof digits - first < least_digits; code >>= 4) {
    digits[--first] = "0123456789ABCDEF"[code & 15];
  }
  return joined({{digits + first, sizeof digits - first}});
}

/// Escapes text to valid UTF-8 on one line, with `\xNN` for each byte that cannot be printed, and a
/// backslash before each character in `escaped`.
inline std::string legible(std::string_view text, std::string_view escaped = {}) {
  std::string result;
  while (!text.empty()) {
    const character next = first_character(text);
    for (const char byte : text.substr(0, next.size)) {
      if (is_among(next.code, unprintables)) {
        append(result, {"\\x", hexadecimal(static_cast<unsigned char>(byte), 2)});
      } else {
        append(result, {escaped.find(byte) == std::string_view::npos ? "" : "\\", {&byte, 1}});
      }
    }
    text.remove_prefix(next.size);
  }
  return result;
}

/// Like `legible`, but cut short with "..." after `most` characters.
inline std::string abridged(std::string_view text, std::size_t most) {
  const std::string_view kept = leading_characters(text, most);
  return joined({legible(kept), kept.size() < text.size() ? "..." : ""});
}

inline std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) {
    text.remove_prefix(first_character(text).size);
  }
  return count;
}

} // namespace sinter::detail::runtime::io
