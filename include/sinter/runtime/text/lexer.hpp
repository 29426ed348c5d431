// Splits a formula into tokens, each with its line and column.
#pragma once

#include <sinter/runtime/text/diagnosis.hpp>
#include <sinter/runtime/text/names.hpp>
#include <sinter/runtime/text/numerals.hpp>
#include <sinter/runtime/text/symbols.hpp>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>

namespace sinter::detail::runtime::io {

/// In bytes.
inline constexpr std::size_t max_text_size = std::size_t{64} << 20;

struct token {
  token_kind kind = token_kind::end;
  /// Whether a line break lies between it and the one before.
  bool starts_line = false;
  bool is_quoted = false;
  text_place at{};
  /// The token's source text.
  std::string_view text{};
  const symbol_entry* symbol = nullptr;
  literal value{};
  /// A name without its quotes or its prefix, and the family that the prefix selects.
  std::string_view name{};
  std::string_view family{};
};

class lexer {
public:
  explicit lexer(const source_text& source) : source_(source), rest_(source.text) {
    if (constexpr std::string_view mark = "\xEF\xBB\xBF"; rest_.starts_with(mark)) {
      rest_.remove_prefix(mark.size());
      at_.line_start = mark.size();
    }
  }

  /// Returns the next token. The end token is located right after the last real one.
  token next() {
    const text_place before = at_;
    skip_space();
    token result{.starts_line = broke_line_, .at = rest_.empty() ? before : at_};
    if (!rest_.empty()) {
      result.text = rest_.substr(0, read(result));
      advance(result.text.size());
    }
    return result;
  }

private:
  [[nodiscard]] char32_t code_at(std::size_t offset) const {
    return offset < rest_.size() ? first_character(rest_.substr(offset)).code : malformed;
  }

  void advance(std::size_t bytes) {
    for (const std::size_t left = rest_.size() - bytes; rest_.size() > left; ++at_.column) {
      rest_.remove_prefix(first_character(rest_).size);
    }
  }

  /// Skips blanks, comments and line breaks. A line break after a backslash continues the line.
  void skip_space() {
    broke_line_ = false;
    bool in_comment = false;
    bool is_joined = false;
    // The length of the text that remains after the latest C-style comment.
    std::size_t after_block = rest_.size();
    while (!rest_.empty()) {
      const character next = first_character(rest_);
      const bool in_block = rest_.size() > after_block;
      if (is_among(next.code, line_breaks)) {
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : next.size);
        at_ = {static_cast<std::uint32_t>(source_.text.size() - rest_.size()), at_.line + 1, 1};
        broke_line_ = broke_line_ || !is_joined;
        in_comment = is_joined = false;
        continue;
      }
      if (!in_comment && !in_block && rest_.starts_with("/*")) {
        const std::size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos) {
          source_.fail(at_, {"this comment is never closed"});
        }
        after_block = rest_.size() - end - 2;
      }
      if (rest_.size() > after_block) {
        advance(next.size);
        continue;
      }
      in_comment = in_comment || next.code == '#';
      is_joined = !in_comment && next.code == '\\' && is_among(code_at(1), line_breaks);
      if (!in_comment && !is_joined && !is_among(next.code, blanks)) {
        return;
      }
      advance(next.size);
    }
  }

  // Each of these fills in a token, and returns its size.

  std::size_t read(token& result) {
    if (is_digit(rest_[0]) || (rest_[0] == '.' && rest_.size() > 1 && is_digit(rest_[1]))) {
      return read_number(result);
    }
    if (const std::string_view word = leading_word(rest_); !word.empty()) {
      return read_word(result, word);
    }
    if (const symbol_entry* symbol = leading_symbol(rest_)) {
      return as_symbol(result, *symbol, symbol->text.size());
    }
    return rest_.starts_with(opening_quote) ? read_quoted(result) : read_other(result);
  }

  static std::size_t as_symbol(token& result, const symbol_entry& symbol, std::size_t size) {
    result.kind = symbol.kind;
    result.symbol = &symbol;
    return size;
  }

  std::size_t read_number(token& result) const {
    const numeral number(rest_);
    if (number.is_too_wide()) {
      source_.fail(at_, {cited(rest_.substr(0, number.size)), " has more than 64 bits"});
    }
    result.kind = token_kind::number;
    result.value = number.value;
    return number.size;
  }

  std::size_t read_word(token& result, std::string_view word) {
    if (const symbol_entry* keyword = find_keyword(word)) {
      return as_symbol(result, *keyword, word.size());
    }
    result.kind = token_kind::name;
    result.name = word;
    if (const char32_t next = code_at(word.size()); next != '.' && next != ':') {
      return word.size();
    }
    std::size_t start = 0;
    for (const name_prefix& prefix : name_prefixes) {
      if (!rest_.starts_with(prefix.text)) {
        continue;
      }
      if (prefix.text == strict_prefix &&
          rest_.substr(prefix.text.size()).starts_with(opening_quote)) {
        result.family = prefix.family;
        return read_quoted(result, prefix.text.size());
      }
      if (is_among(code_at(prefix.text.size()), letters)) {
        start = prefix.text.size();
        result.name = leading_word(rest_.substr(start));
        result.family = prefix.family;
      }
    }
    return start + result.name.size();
  }

  std::size_t read_quoted(token& result, std::size_t start = 0) {
    std::string& name = quoted_.emplace_front();
    std::size_t size = start + opening_quote.size();
    while (code_at(size) != '"') {
      if (size == rest_.size() || is_among(code_at(size), line_breaks)) {
        source_.fail(at_, {"this name has no closing quote"});
      }
      name += rest_[size] == '\\' ? read_escape(size) : rest_[size++];
    }
    if (name.empty() || name.find('\0') != std::string::npos) {
      source_.fail(at_, {"a name must not be empty, or hold a null character"});
    }
    result.kind = token_kind::name;
    result.name = name;
    result.is_quoted = true;
    return size + 1;
  }

  /// Reads the escape sequence at `offset`, and moves `offset` past it.
  char read_escape(std::size_t& offset) {
    const std::string_view escape = rest_.substr(offset, 4);
    if (escape.starts_with("\\\\") || escape.starts_with("\\\"")) {
      offset += 2;
      return escape[1];
    }
    unsigned char byte = 0;
    if (const char* end = escape.data() + escape.size();
        escape.size() == 4 && escape[1] == 'x' &&
        std::from_chars(end - 2, end, byte, 16).ptr == end) {
      offset += 4;
      return static_cast<char>(byte);
    }
    advance(offset);
    source_.fail(at_, {R"(in a name, a backslash starts \\, \" or a byte like \x0A)"});
  }

  std::size_t read_superscript(token& result) const {
    std::string digits;
    std::size_t size = 0;
    for (std::size_t index = 0;
         (index = superscripts.find(code_at(size))) < (size == 0 ? 12 : 10);) {
      digits += "0123456789+-"[index];
      size += first_character(rest_.substr(size)).size;
    }
    const std::string_view magnitude = std::string_view(digits).substr(is_digit(digits[0]) ? 0 : 1);
    if (magnitude.empty()) {
      source_.fail(at_, {"this exponent has no digits; write it after ^"});
    }
    const literal exponent = numeral(magnitude).value;
    result.kind = token_kind::superscript;
    result.value = digits[0] == '-' ? negated(exponent) : exponent;
    return size;
  }

  std::size_t read_other(token& result) const {
    const character next = first_character(rest_);
    const std::string_view text = rest_.substr(0, next.size);
    if (superscripts.find(next.code) != std::u32string_view::npos) {
      return read_superscript(result);
    }
    for (const lookalike& other : lookalikes) {
      if (other.codes.find(next.code) != std::u32string_view::npos) {
        return as_symbol(result, *leading_symbol(other.symbol), next.size);
      }
    }
    // MATLAB's and Julia's elementwise operators.
    if (next.code == '.' && (code_at(1) == '*' || code_at(1) == '/' || code_at(1) == '^')) {
      return as_symbol(result, *leading_symbol(rest_.substr(1, 1)), 2);
    }
    if (find_constant(text) == nullptr) {
      refuse_character(next.code, text);
    }
    result.kind = token_kind::name;
    result.name = text;
    return next.size;
  }

  [[noreturn, gnu::cold]] void refuse_character(char32_t code, std::string_view text) const {
    if (code == malformed) {
      source_.fail(at_, {"the byte ", text, " is not UTF-8; save the text as UTF-8"});
    }
    std::string_view advice;
    for (const stranger& other : strangers) {
      advice = other.codes.find(code) == std::u32string_view::npos ? advice : other.advice;
    }
    if (code > ' ' && code <= '~') {
      source_.fail(at_, {"unexpected ", cited(text), advice});
    }
    source_.fail(at_, {"unexpected ", cited(text), " (U+", hexadecimal(code, 4), ")", advice});
  }

  const source_text& source_;
  std::string_view rest_;
  text_place at_;
  bool broke_line_ = false;
  std::forward_list<std::string> quoted_;
};

} // namespace sinter::detail::runtime::io
