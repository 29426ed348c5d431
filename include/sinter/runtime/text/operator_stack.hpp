// The stacks of the operator-precedence parser. They are explicit, so that deeply nested text
// cannot overflow the call stack.
#pragma once

#include <sinter/runtime/text/node_builder.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinter::detail::runtime::io {

/// The limit on the total number of open brackets and pending operators.
inline constexpr std::size_t max_text_depth = 250'000;

class operator_stack {
public:
  operator_stack(const source_text& source, node_builder& maker) : source_(source), maker_(maker) {
    operands_.reserve(16);
    operators_.reserve(16);
    brackets_.reserve(8);
  }

  [[nodiscard]] bool is_in_brackets() const { return !brackets_.empty(); }
  [[nodiscard]] bool is_in_call() const { return is_in_brackets() && brackets_.back().called; }

  /// From here on, functions and operators mean what they do in a spreadsheet, or are refused.
  void read_as_spreadsheet() { is_spreadsheet_ = true; }
  [[nodiscard]] bool is_spreadsheet() const { return is_spreadsheet_; }

  /// Whether a single `=` compares here.
  [[nodiscard]] bool takes_conditions() const {
    return is_spreadsheet_ || (is_in_brackets() && brackets_.back().takes_conditions);
  }

  /// Whether an axis of a reduction is about to start.
  [[nodiscard]] bool awaits_axis() const {
    return is_in_brackets() &&
           brackets_.back().called.value_or(callee{}).entry.takes == argument_kind::axes &&
           operands_.size() > brackets_.back().operands && innermost() == strength::none;
  }

  void push(node_ref operand) { operands_.push_back(operand); }

  void prefix(const token& sign) {
    const meaning what = sign.symbol->prefix;
    if (what.binding == strength::negation && innermost() > strength::negation) {
      source_.fail(sign.at, {"'not' needs brackets around it here"});
    }
    wait(what, 1, sign);
  }

  void infix(const token& sign) {
    const meaning what = sign.symbol->infix;
    if (is_spreadsheet_) {
      require_same_in_spreadsheet(sign);
    }
    reduce_above(what.binding);
    if (what.binding == strength::comparison && innermost() == strength::comparison) {
      if (is_spreadsheet_) {
        source_.fail(sign.at,
                     {"a spreadsheet does not chain comparisons; write AND(a < b, b < c)"});
      }
      const node_ref middle = operands_.back();
      reduce_above(strength::negation);
      wait(syntax::chained, 2, sign);
      push(middle);
    } else if (what.binding != strength::power && innermost() == what.binding) {
      reduce();
    }
    wait(what, 2, sign);
  }

  /// Applies a superscript exponent at once, since it binds tighter than any operator.
  void superscript(const token& exponent) {
    push(maker_.number(exponent.value, exponent.at));
    wait({strength::power, syntax::raising}, 2, exponent);
    reduce();
  }

  /// Applies a spreadsheet's percent sign at once, since it binds tighter than any operator.
  void percent(const token& sign) {
    wait({strength::power, syntax::hundredth}, 1, sign);
    reduce();
  }

  /// The text between `?` and `:` is parsed as if it were in brackets.
  void question(const token& sign) {
    reduce_above(strength::choice);
    open(sign);
  }

  void colon(const token& sign) {
    if (!is_in_brackets() || brackets_.back().shape != '?') {
      source_.fail(sign.at, {"this ':' follows no '?'; a formula has no ranges or slices"});
    }
    reduce_above(strength::none);
    brackets_.pop_back();
    wait(syntax::choosing, 3, sign);
  }

  /// `function` is the name before the bracket, if there is one.
  void open(const token& sign, const token* function = nullptr) {
    require_room(sign.at);
    bracket opened{sign.symbol->text[0], sign.at, operators_.size(), operands_.size()};
    opened.takes_conditions = takes_conditions();
    if (function != nullptr) {
      opened.called = maker_.function_of(*function, is_spreadsheet_ ? spreadsheet_family : "");
      opened.takes_conditions = opened.called->entry.takes == argument_kind::conditions;
      opened.name = function->text;
      opened.name_at = function->at;
    }
    brackets_.push_back(opened);
  }

  void next_argument(text_place comma, bool is_between_digits, bool is_spaced) {
    reduce_above(strength::none);
    if (is_between_digits) {
      brackets_.back().doubtful_comma = comma;
    }
    brackets_.back().has_spaced_comma = brackets_.back().has_spaced_comma || is_spaced;
  }

  void close(const token& sign) {
    if (brackets_.empty()) {
      source_.fail(sign.at, {cited(sign.text), " closes no bracket"});
    }
    const bracket last = brackets_.back();
    if (last.shape == '?') {
      require_closed();
    }
    if ((last.shape == '(') != (sign.symbol->text == ")")) {
      source_.fail(sign.at,
                   {cited(sign.text), " does not match the ", cited({&last.shape, 1}),
                    numbered(" at line ", last.at.line), numbered(", column ", last.at.column)});
    }
    reduce_above(strength::none);
    brackets_.pop_back();
    if (last.called) {
      const auto arguments = std::span(operands_).subspan(last.operands);
      require_count(last, last.called->entry, arguments.size());
      replace(arguments.size(), maker_.call(*last.called, arguments, last.name, last.name_at));
    }
  }

  void require_closed() const {
    if (is_in_brackets()) {
      source_.fail(brackets_.back().at,
                   {"this ", cited({&brackets_.back().shape, 1}),
                    brackets_.back().shape == '?' ? " has no ':'" : " is never closed"});
    }
  }

  /// Applies the pending operators, and returns the formula's value. The stacks are left empty.
  node_ref finish() {
    require_closed();
    reduce_above(strength::none);
    const node_ref result = operands_.back();
    operands_.clear();
    return result;
  }

private:
  struct waiting {
    meaning what;
    std::size_t arity;
    std::string_view text;
    text_place at;
  };

  struct bracket {
    char shape;
    text_place at;
    /// The heights of the two stacks when the bracket was opened.
    std::size_t operators;
    std::size_t operands;
    std::optional<callee> called{};
    std::string_view name{};
    text_place name_at{};
    /// A comma that could be a decimal comma, and whether any comma of the call has a blank after
    /// it.
    std::optional<text_place> doubtful_comma{};
    bool has_spaced_comma = false;
    bool takes_conditions = false;
  };

  /// The precedence of the last pending operator inside the innermost bracket.
  [[nodiscard]] strength innermost() const {
    const std::size_t outside = brackets_.empty() ? 0 : brackets_.back().operators;
    return operators_.size() == outside ? strength::none : operators_.back().what.binding;
  }

  void require_room(text_place at) const {
    if (operators_.size() + brackets_.size() == max_text_depth) {
      source_.fail(at, {numbered("the formula is nested too deep; the limit is ", max_text_depth),
                        " levels"});
    }
  }

  void require_count(const bracket& call, const function_entry& entry, std::size_t given) const {
    if (given >= entry.arity && given <= entry.most) {
      // Reject a call that would also be valid with a decimal comma: `log(1,5)`, `max(x, 1,5)`.
      if (given > entry.arity && call.doubtful_comma && !is_spreadsheet_ &&
          entry.takes != argument_kind::axes &&
          (entry.most != any_number || call.has_spaced_comma)) {
        source_.fail(*call.doubtful_comma, {"this ',' could be a decimal comma; write a decimal "
                                            "with a point, or put a space after the comma"});
      }
      return;
    }
    const std::size_t limit = given < entry.arity ? entry.arity : entry.most;
    const char* const bound = given < entry.arity ? " takes at least " : " takes at most ";
    const std::string cause =
        joined({cited(call.name), numbered(entry.arity == entry.most ? " takes " : bound, limit),
                limit == 1 ? " argument" : " arguments", numbered(", and was given ", given)});
    if (given > entry.most && call.doubtful_comma) {
      source_.fail(*call.doubtful_comma, {cause, "; write a decimal with a point"});
    }
    source_.fail(call.name_at, {cause, limit == 0 ? "; to multiply, write * after it" : ""});
  }

  /// Rejects operators that a spreadsheet reads differently from ordinary notation.
  void require_same_in_spreadsheet(const token& sign) const {
    if (sign.symbol->text == "&") {
      source_.fail(sign.at, {"in a spreadsheet, '&' joins texts; write AND(a, b)"});
    }
    if (sign.symbol->infix.binding == strength::power && innermost() >= strength::prefix &&
        operators_.back().text != "+") {
      source_.fail(sign.at, {"a spreadsheet reads -a^b as (-a)^b, and a^b^c as (a^b)^c; add "
                             "brackets to say which is meant"});
    }
  }

  void wait(meaning what, std::size_t arity, const token& sign) {
    require_room(sign.at);
    operators_.push_back({what, arity, sign.text, sign.at});
  }

  void reduce() {
    const waiting last = operators_.back();
    operators_.pop_back();
    const node_ref* operands = &operands_[operands_.size() - last.arity];
    replace(last.arity, maker_.apply(*last.what.formula, operands, last.text, last.at));
  }

  void reduce_above(strength binding) {
    while (innermost() > binding) {
      reduce();
    }
  }

  void replace(std::size_t count, node_ref result) {
    operands_.resize(operands_.size() - count);
    operands_.push_back(result);
  }

  const source_text& source_;
  node_builder& maker_;
  node_list operands_;
  std::vector<waiting> operators_;
  std::vector<bracket> brackets_;
  bool is_spreadsheet_ = false;
};

} // namespace sinter::detail::runtime::io
