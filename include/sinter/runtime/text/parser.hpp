// The parser. A text is definitions and then a formula, in which operands and operators alternate.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/text/operator_stack.hpp>
#include <sinter/runtime/text/utf16.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sinter {
namespace detail::runtime::io {

class parser {
public:
  parser(const source_text& source, node_builder& maker)
      : source_(source), maker_(maker), lexer_(source), stack_(source, maker),
        current_(lexer_.next()) {}

  /// Parses the whole text, and returns the value of the last statement.
  node_ref text() {
    node_ref result = nullptr;
    if (current_.kind == token_kind::equals) {
      stack_.read_as_spreadsheet();
      advance();
    }
    for (;;) {
      while (current_.kind == token_kind::semicolon) {
        advance();
      }
      if (current_.kind == token_kind::end) {
        break;
      }
      if (result != nullptr && defined_.name.empty()) {
        source_.fail(current_.at, {"a second formula starts here; all but the last need a name, "
                                   "as in t = ..., and a line that goes on ends in an operator"});
      }
      result = statement();
    }
    if (result == nullptr) {
      source_.fail(current_.at, {"there is no formula in the text"});
    }
    return result;
  }

private:
  /// A name, and whether the current statement has read it.
  struct watched {
    std::string_view name{};
    bool is_read = false;
  };

  void advance() {
    previous_ = current_;
    current_ = lexer_.next();
  }

  /// Whether the current token is on the same line as the previous one, or is inside brackets.
  [[nodiscard]] bool is_attached() const {
    return !current_.starts_line || stack_.is_in_brackets();
  }

  [[nodiscard]] bool is_sign(std::string_view text) const {
    return current_.kind == token_kind::sign && current_.symbol->text == text;
  }

  /// The text from the current token on.
  [[nodiscard]] std::string_view rest() const {
    return source_.text.substr(
        static_cast<std::size_t>(current_.text.data() - source_.text.data()));
  }

  /// The byte after the current token.
  [[nodiscard]] char next_byte() const {
    return rest().size() == current_.text.size() ? '\0' : rest()[current_.text.size()];
  }

  [[nodiscard]] bool precedes_blank() const { return next_byte() == ' ' || next_byte() == '\t'; }

  [[nodiscard]] bool touches_previous() const {
    return previous_.text.data() + previous_.text.size() == current_.text.data();
  }

  [[nodiscard]] bool touches_number() const {
    return previous_.kind == token_kind::number && touches_previous();
  }

  // Statements

  node_ref statement() {
    const token first = current_;
    const bool may_go_on =
        first.starts_line && previous_.kind != token_kind::semicolon && is_sign("-");
    earlier_ = {defined_.name};
    defined_ = {};
    joined_at_.reset();
    margin_ = first.at.column;

    const bool starts_with_name = first.kind == token_kind::name;
    if (starts_with_name) {
      if (advance(); current_.kind == token_kind::equals && !stack_.is_spreadsheet()) {
        return definition(first);
      }
    }
    if (!starts_with_name || !named_operand()) {
      operand();
    }
    const node_ref result = rest_of_formula();
    if (may_go_on && !earlier_.name.empty() && !earlier_.is_read) {
      refuse_line(first.at);
    }
    return result;
  }

  node_ref definition(const token& name) {
    if (!name.family.empty() || (!name.is_quoted && is_reserved(name.name))) {
      source_.fail(name.at, {cited(name.text), " cannot be defined"});
    }
    defined_ = {name.name};
    advance();
    operand();
    const node_ref result = rest_of_formula();
    if (!defined_.is_read && maker_.is_new_input(name.name)) {
      source_.fail(name.at, {cited(name.text), " is used before it is defined"});
    }
    maker_.define(name, result);
    return result;
  }

  /// Whether a new line continues the formula. It does if it starts with an infix operator, except
  /// for a minus that touches its operand and is not indented. This guess is checked later against
  /// the names that the line reads.
  bool goes_on() {
    if (current_.kind == token_kind::question) {
      return true;
    }
    if (current_.kind != token_kind::sign || current_.symbol->infix.formula == nullptr) {
      return false;
    }
    if (is_sign("-") && !precedes_blank() && current_.at.column <= margin_) {
      return false;
    }
    if (current_.symbol->prefix.formula != nullptr) {
      joined_at_ = current_.at;
    }
    return true;
  }

  [[noreturn, gnu::cold]] void refuse_line(text_place at) const {
    source_.fail(at, {"this line could go on with the one before, or be a formula of its own; end "
                      "that line with the sign, or with ';'"});
  }

  // Operands

  /// Reads signs and opening brackets, and then a number or a name.
  void operand() {
    for (;;) {
      if (current_.kind == token_kind::number) {
        number();
        return;
      }
      // Where a value starts, `and(a, b)` and `or(a, b)` are functions.
      if ((is_sign("and") || is_sign("or")) && next_byte() == '(') {
        current_.name = current_.text;
        current_.kind = token_kind::name;
      }
      if (current_.kind == token_kind::name) {
        if (advance(); named_operand()) {
          return;
        }
        continue;
      }
      if (current_.kind == token_kind::open) {
        open_or_cast();
      } else if (current_.kind == token_kind::sign && current_.symbol->prefix.formula != nullptr) {
        stack_.prefix(current_);
      } else {
        refuse_operand();
      }
      advance();
    }
  }

  /// Reads a number. A real may have C's float suffix, unless that letter also names a value.
  void number() {
    token read = current_;
    advance();
    if (touches_number() && read.value.type == dtype::weak_real &&
        (current_.text == "f" || current_.text == "F") && !maker_.knows(current_)) {
      read.value.bits = converted_bits(read.value.bits, dtype::weak_real, dtype::float32);
      advance();
    }
    stack_.push(maker_.number(read.value, read.at));
  }

  /// Handles an opening bracket. If it starts a C cast, this advances to the closing bracket.
  void open_or_cast() {
    for (const symbol_entry& cast : syntax::casts) {
      if (rest().starts_with(cast.text)) {
        stack_.prefix({.at = current_.at, .text = cast.text, .symbol = &cast});
        advance();
        advance();
        return;
      }
    }
    stack_.open(current_);
  }

  /// Handles the name just read. Returns false if an operand must still follow, because the name
  /// opens a call or is `axis=`.
  bool named_operand() {
    if (current_.kind == token_kind::equals && previous_.text == "axis" && stack_.awaits_axis()) {
      advance();
      return false;
    }
    if (current_.kind != token_kind::open || !is_attached()) {
      note_use(previous_.name);
      stack_.push(maker_.value_of(previous_));
      return true;
    }
    stack_.open(current_, &previous_);
    advance();
    return current_.kind == token_kind::close;
  }

  void note_use(std::string_view name) {
    earlier_.is_read = earlier_.is_read || name == earlier_.name;
    defined_.is_read = defined_.is_read || name == defined_.name;
    if (joined_at_ && name == defined_.name) {
      refuse_line(*joined_at_);
    }
  }

  [[noreturn, gnu::cold]] void refuse_percent() const {
    source_.fail(previous_.at,
                 {"'%' is a remainder here, not a percent sign; write 5 / 100 for 5%, "
                  "or a % (-b) for a remainder"});
  }

  /// Rejects a `%` that looks like a percent sign: one before what could be a binary plus or minus,
  /// or one that touches the number before it but has a blank after it.
  void require_remainder(bool follows_number) const {
    if (is_sign("+") || (is_sign("-") && (follows_number || precedes_blank())) ||
        (follows_number && !touches_previous())) {
      refuse_percent();
    }
  }

  [[noreturn, gnu::cold]] void refuse_operand() const {
    if (previous_.text == "%") {
      refuse_percent();
    }
    if (current_.kind != token_kind::end) {
      source_.fail(current_.at, {"a value is missing before ", cited(current_.text),
                                 is_sign("|") ? "; for a magnitude, write abs(x)" : ""});
    }
    if (previous_.kind == token_kind::open) {
      stack_.require_closed();
    }
    source_.fail(current_.at, {"a value is missing after ", cited(previous_.text)});
  }

  // Operators

  /// Parses the rest of a formula after its first operand.
  node_ref rest_of_formula() {
    while (current_.kind != token_kind::end && current_.kind != token_kind::semicolon &&
           (is_attached() || goes_on() || current_.kind == token_kind::close)) {
      const bool follows_number = touches_number();
      const bool needs_operand = take_operator();
      advance();
      if (needs_operand) {
        if (previous_.text == "%") {
          require_remainder(follows_number);
        }
        operand();
      }
    }
    if (current_.kind == token_kind::semicolon && stack_.is_in_call()) {
      source_.fail(current_.at, {"unexpected ';' inside brackets; arguments are separated by ','"});
    }
    return stack_.finish();
  }

  /// Handles the current token as an operator, and returns whether an operand must follow.
  bool take_operator() {
    if (is_sign("%") && stack_.is_spreadsheet()) {
      stack_.percent(current_);
      return false;
    }
    if ((current_.kind == token_kind::sign && current_.symbol->infix.formula != nullptr) ||
        (current_.kind == token_kind::equals && stack_.takes_conditions())) {
      stack_.infix(current_);
      return true;
    }
    if (current_.kind == token_kind::comma && stack_.is_in_call()) {
      stack_.next_argument(current_.at, is_between_digits(), precedes_blank());
      return true;
    }
    if (current_.kind == token_kind::question || current_.kind == token_kind::colon) {
      current_.kind == token_kind::question ? stack_.question(current_) : stack_.colon(current_);
      return true;
    }
    if (current_.kind == token_kind::close) {
      stack_.close(current_);
    } else if (current_.kind == token_kind::superscript) {
      stack_.superscript(current_);
    } else {
      refuse_operator();
    }
    return false;
  }

  [[nodiscard]] bool is_between_digits() const {
    return touches_number() && is_integer(previous_.value.type) && is_digit(next_byte());
  }

  [[noreturn, gnu::cold]] void refuse_operator() const {
    if (current_.kind == token_kind::comma) {
      source_.fail(current_.at,
                   {"unexpected ','; ",
                    is_between_digits()
                        ? "write a decimal with a point, and thousands without a separator"
                        : "only the arguments of a function are separated by it"});
    }
    if (current_.kind == token_kind::equals) {
      source_.fail(current_.at, {"unexpected '='; only a name can be defined, and == compares",
                                 stack_.is_in_call() ? "; no argument has a name but axis" : ""});
    }
    source_.fail(current_.at, {"an operator is missing before ", cited(current_.text), advice()});
  }

  /// The hint for the error of two operands in a row.
  [[nodiscard]] std::string advice() const {
    if (current_.text == "if") {
      return "; to choose, write where(condition, a, b)";
    }
    if (is_sign("!")) {
      return "; for a factorial, write exp(lgamma(n + 1))";
    }
    if (touches_number() && current_.text.starts_with('.')) {
      return "; a number has one point at most";
    }
    if (previous_.kind == token_kind::name && find_function(previous_.name) != nullptr) {
      return "; a function's arguments go in brackets";
    }
    return joined({"; to multiply, write ", abridged(previous_.text, 20), " * ",
                   abridged(current_.text, 20)});
  }

  const source_text& source_;
  node_builder& maker_;
  lexer lexer_;
  operator_stack stack_;
  token previous_;
  token current_;

  /// The names that this statement and the previous one define.
  watched defined_;
  watched earlier_;
  /// The column where this statement starts, and the last ambiguous sign that continued it on a new
  /// line.
  std::uint32_t margin_ = 1;
  std::optional<text_place> joined_at_;
};

} // namespace detail::runtime::io

SINTER_RUNTIME graph::value parse(graph& g, std::string_view text, const parse_options& options) {
  using namespace detail::runtime;
  if (options.new_inputs && detail::is_weak(*options.new_inputs)) {
    throw argument_error("sinter: new_inputs needs one of the 14 dtypes of an array");
  }
  if (text.size() > io::max_text_size) {
    io::source_text{options.source, text}.fail({}, {"the text is too long; the limit is 64 MiB"});
  }
  const std::string decoded = io::is_utf16(text) ? io::utf8_of(text) : "";
  const io::source_text source{options.source, decoded.empty() ? text : decoded};
  io::node_builder maker(arena_of(g), source, options);
  try {
    const node_ref result = io::parser(source, maker).text();
    maker.commit();
    return access::wrap(arena_of(g), result);
  } catch (...) {
    maker.roll_back();
    throw;
  }
}

} // namespace sinter
