// The operators and punctuation of a formula, and their other spellings.
#pragma once

#include <sinter/runtime/registry/op_entry.hpp>

#include <cstdint>
#include <string_view>

namespace sinter::detail::runtime::io {

/// The meaning of an operator or function is a pattern in its operands, so text makes the same
/// graph as the same formula in C++.
template <class Pattern>
constexpr const form* formula(Pattern /*pattern*/) {
  return &form_of<Pattern>;
}

/// How tightly an operator binds. The order is Python's; `chain` joins the links of `a < b < c`.
enum class strength : std::uint8_t {
  none,
  choice,
  disjunction,
  conjunction,
  negation,
  chain,
  comparison,
  either,
  both,
  shift,
  sum,
  product,
  prefix,
  power,
};

enum class token_kind : std::uint8_t {
  end,
  number,
  superscript,
  name,
  sign,
  open,
  close,
  comma,
  equals,
  semicolon,
  question,
  colon,
};

struct meaning {
  strength binding = strength::none;
  const form* formula = nullptr;
};

struct symbol_entry {
  std::string_view text;
  meaning infix{};
  meaning prefix{};
  token_kind kind = token_kind::sign;
};

namespace syntax {

using namespace patterns;

/// A symbol comes before its own prefixes, so that the first match is the longest.
inline constexpr symbol_entry symbols[] = {
    {.text = "(", .kind = token_kind::open},
    {.text = ")", .kind = token_kind::close},
    {.text = "[", .kind = token_kind::open},
    {.text = "]", .kind = token_kind::close},
    {.text = ",", .kind = token_kind::comma},
    {.text = ";", .kind = token_kind::semicolon},
    {.text = "?", .kind = token_kind::question},
    {.text = ":", .kind = token_kind::colon},
    {"+", {strength::sum, formula(a + b)}, {strength::prefix, formula(+a)}},
    {"-", {strength::sum, formula(a - b)}, {strength::prefix, formula(-a)}},
    {"**", {strength::power, formula(pow(a, b))}},
    {"*", {strength::product, formula(a* b)}},
    {"//", {strength::product, formula(floor_div(a, b))}},
    {"/", {strength::product, formula(a / b)}},
    {"%", {strength::product, formula(a % b)}},
    {"^", {strength::power, formula(pow(a, b))}},
    {"<<", {strength::shift, formula(a << b)}},
    {">>", {strength::shift, formula(a >> b)}},
    {"<=", {strength::comparison, formula(a <= b)}},
    {">=", {strength::comparison, formula(a >= b)}},
    {"<>", {strength::comparison, formula(a != b)}},
    {"<", {strength::comparison, formula(a < b)}},
    {">", {strength::comparison, formula(a > b)}},
    {"===", {strength::comparison, formula(a == b)}},
    {"!==", {strength::comparison, formula(a != b)}},
    {"==", {strength::comparison, formula(a == b)}},
    {"!=", {strength::comparison, formula(a != b)}},
    {"=", {strength::comparison, formula(a == b)}, {}, token_kind::equals},
    {"&&", {strength::conjunction, formula(a&& b)}},
    {"||", {strength::disjunction, formula(a || b)}},
    {"&", {strength::both, formula(a& b)}},
    {"|", {strength::either, formula(a | b)}},
    {"~", {}, {strength::prefix, formula(~a)}},
    {"!", {}, {strength::prefix, formula(!a)}},
    {"\xE2\x88\x9A", {}, {strength::prefix, formula(sqrt(a))}},
};

inline constexpr symbol_entry keywords[] = {
    {"and", {strength::conjunction, formula(a&& b)}},
    {"or", {strength::disjunction, formula(a || b)}},
    {"not", {}, {strength::negation, formula(!a)}},
};

/// C's casts, which stand where a value may start.
inline constexpr symbol_entry casts[] = {
    {"(double)", {}, {strength::prefix, formula(sinter::cast<double>(a))}},
    {"(float)", {}, {strength::prefix, formula(sinter::cast<float>(a))}},
};

inline constexpr meaning choosing{strength::choice, formula(where(a, b, c))};
inline constexpr const form* hundredth =
    formula(a / constant<dtype::weak_integer, weak_bits(100)>{});
inline constexpr meaning chained{strength::chain, formula(a& b)};
inline constexpr const form* raising = formula(pow(a, b));
inline constexpr const form* minus = formula(-a);

} // namespace syntax

/// Unicode characters that word processors, web pages and other keyboards use in place of a symbol.
struct lookalike {
  std::u32string_view codes;
  std::string_view symbol;
};

inline constexpr lookalike lookalikes[] = {
    {U"\u2212\u2010\u2011\u2012\u2013\u2014\uFE63\uFF0D", "-"},
    {U"\u00D7\u00B7\u22C5\u2219\u2022\u2217\u2715\u2A2F\u2062\uFF0A", "*"},
    {U"\u00F7\u2215\u2044\uFF0F", "/"},
    {U"\uFF0B", "+"},
    {U"\u02C6\uFF3E", "^"},
    {U"\u2264\u2266\u2A7D", "<="},
    {U"\u2265\u2267\u2A7E", ">="},
    {U"\u2260", "!="},
    {U"\u2227", "&&"},
    {U"\u2228", "||"},
    {U"\uFF08", "("},
    {U"\uFF09", ")"},
    {U"\uFF0C", ","},
    {U"\uFF1D", "="},
};

/// The digits from 0 to 9, then plus and minus.
inline constexpr std::u32string_view superscripts =
    U"\u2070\u00B9\u00B2\u00B3\u2074\u2075\u2076\u2077\u2078\u2079\u207A\u207B";

/// Characters that are invalid in a formula, with advice for the error message.
struct stranger {
  std::u32string_view codes;
  std::string_view advice;
};

inline constexpr stranger strangers[] = {
    {U"{}", "; brackets are ( ) or [ ]"},
    {{U"\0", 1}, "; save the text as UTF-8, or as UTF-16 with a byte-order mark"},
    {U"\uFFFD", "; it stands for bytes that were not valid in their encoding"},
    {U"\"'`\u2018\u2019\u201C\u201D", "; a formula has no quotes, except in a name like $\"a b\""},
    {U"\\", "; a formula is plain text, not LaTeX"},
    {U".", "; a name has no point, and a number has one at most"},
    {U"\u00B0", "; for degrees, write deg2rad(x)"},
};

/// The longest symbol that the text starts with, or null.
constexpr const symbol_entry* leading_symbol(std::string_view text) {
  for (const symbol_entry& symbol : syntax::symbols) {
    if (text[0] == symbol.text[0] && text.starts_with(symbol.text)) {
      return &symbol;
    }
  }
  return nullptr;
}

constexpr const symbol_entry* find_keyword(std::string_view word) {
  for (const symbol_entry& keyword : syntax::keywords) {
    if (word == keyword.text) {
      return &keyword;
    }
  }
  return nullptr;
}

} // namespace sinter::detail::runtime::io
