// Graphs as text, and the report that `explain` returns.
// These are templates so that a file that prints nothing does not pay to compile them.
#pragma once

#include <sinter/core/numbers.hpp>
#include <sinter/expr/draft.hpp>
#include <sinter/expr/outputs.hpp>
#include <sinter/rewrite/tape.hpp>

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter {
namespace detail {

/// A piece of a formula, and how tightly it holds together.
template <class Text = std::string>
struct phrase {
  Text text{};
  precedence binding = precedence::atom;

  static phrase number(Text digits) {
    const precedence binding = digits.front() == '-' ? precedence::prefix : precedence::atom;
    return {std::move(digits), binding};
  }

  static phrase call(std::string_view name, const phrase* operands, std::size_t count) {
    Text text(name);
    for (std::size_t slot = 0; slot < count; ++slot) {
      text.append(slot == 0 ? "(" : ", ").append(operands[slot].text);
    }
    return {text + ')'};
  }

  static phrase operation(const own_traits& op, const phrase* operands) {
    if (op.binding == precedence::atom) {
      return call(op.name, operands, op.arity);
    }
    if (op.binding == precedence::prefix) {
      return {Text(op.sign) + operands[0].beside(op.binding, false), op.binding};
    }
    const bool chains = op.binding != precedence::comparison;
    return {operands[0].beside(op.binding, chains) + ' ' + Text(op.sign) + ' ' +
                operands[1].beside(op.binding, false),
            op.binding};
  }

  /// Whether it is long enough to get a line of its own.
  [[nodiscard]] bool is_long() const { return text.size() > 100; }

private:
  /// Brackets stay wherever dropping them would change the order of rounding, or read badly.
  [[nodiscard]] Text beside(precedence outer, bool chains) const {
    // C++ and Python disagree on whether & binds tighter than ==.
    const precedence least = outer == precedence::comparison ? precedence::both : outer;
    return binding > least || (binding == outer && chains) ? text : '(' + text + ')';
  }
};

/// A graph as lines `t0 = ...` for the terms that are shared or long, and a formula for each root.
template <class Tape, class Phrase = phrase<>>
class listing {
public:
  /// The lines that depend on no array, if `hoisting`, and the rest.
  std::string before;
  std::string inside;

  listing(const Tape& graph, bool hoisting, const std::uint64_t* literals = nullptr) {
    for (const step& at : graph.steps) {
      Phrase current = at.node->arity == 0 ? leaf(at, literals) : operation(at);
      // An operand in a list is used by each call that has that list.
      bool is_shared = at.uses > 1;
      step_index user = at.user;
      for (; user != no_step && form_of(*graph.steps[user].node) == op_form::list;
           user = graph.steps[user].user) {
        is_shared = is_shared || graph.steps[user].uses > 1;
      }
      const bool hoisted = hoisting && !at.node->varying;
      const bool leaves_the_prologue =
          hoisted && (user == no_step || graph.steps[user].node->varying);
      if (can_be_named(*at.node) && (is_shared || leaves_the_prologue || current.is_long())) {
        std::string name = std::to_string(names_++).insert(0, 1, 't');
        (hoisted ? before : inside) += name + " = " + current.text + '\n';
        current = {std::move(name)};
      }
      phrases_.push_back(std::move(current));
    }
  }

  [[nodiscard]] const std::string& formula(step_index index) const { return phrases_[index].text; }

private:
  /// A call of one result is shown as that result.
  static bool can_be_named(const term& node) {
    return node.arity != 0 && node.op->part != op_form::list &&
           (node.op->part != op_form::call || node.op->call_results > 1);
  }

  static Phrase leaf(const step& at, const std::uint64_t* literals) {
    const term& node = *at.node;
    if (node.kind == role::argument || node.kind == role::symbol) {
      return {node.name != nullptr ? node.name : std::to_string(node.payload).insert(0, 1, 'x')};
    }
    const auto bits = literals != nullptr && node.holes != 0 ? literals[at.offset] : node.payload;
    return Phrase::number(number_text(bits, node.type));
  }

  [[nodiscard]] Phrase operation(const step& at) const {
    Phrase operands[max_arity];
    for (std::size_t slot = 0; slot < at.node->arity; ++slot) {
      operands[slot] = phrases_[at.operands[slot]];
    }
    const op_info& op = *at.node->op;
    if (op.part == op_form::list) {
      const bool is_last = at.node->operands[1]->arity == 0;
      return {is_last ? operands[0].text : operands[0].text + ", " + operands[1].text};
    }
    if (op.part == op_form::result) {
      if (op.call_results > 1) {
        operands[0].text.append("[").append(std::to_string(op.result_index)).append("]");
      }
      return operands[0];
    }
    return Phrase::operation(op, operands);
  }

  std::vector<Phrase> phrases_;
  std::size_t names_ = 0;
};

/// The text of a formula. For a draft, `bits` has the values of its literals.
template <std::size_t Count = 0>
std::string formula_text(const term& root, const literal_bits<Count>& bits = {}) {
  const std::uint64_t* literals = first_literal(bits);
  const auto salt = [literals](std::uint32_t offset, std::uint32_t count) {
    digest state;
    for (std::uint32_t i = 0; i < count; ++i) {
      state = absorb(state, literals[offset + i]);
    }
    return state.low;
  };
  const term* const roots[] = {&root};
  const tape graph(roots, salt);
  const listing lines(graph, false, literals);
  return lines.inside + lines.formula(graph.roots[0]);
}

template <class Text>
Text argument_line(Text name, dtype type, bool is_array) {
  return name.insert(0, "# ")
      .append(": ")
      .append(name_of(type))
      .append(is_array ? " array\n" : " parameter\n");
}

std::string rules_line(const auto& fired) {
  std::string text = fired.empty() ? "# rules: none" : "# rules: ";
  for (std::size_t i = 0; i < fired.size(); ++i) {
    text.append(i == 0 ? "" : ", ").append(fired[i]);
  }
  return text + '\n';
}

/// An optimized function: its arguments, its graph, and the rules that fired. It is written as
/// formulas, with everything else in comments.
std::string explained(const auto& arguments, const auto& results, const auto& fired) {
  std::string text;
  for (const term* argument : arguments) {
    text += argument_line(formula_text(*argument), argument->type, argument->varying);
  }
  const tape graph(results, unsalted{});
  // With reductions or loops, there are numbers to compute in between too.
  bool is_map = true;
  for (const term* result : results) {
    is_map = is_map && !result->shaped && result->loops.highest == 0;
  }
  const listing lines(graph, is_map);
  if (!lines.before.empty()) {
    text.append("# once\n").append(lines.before);
  }
  text.append(is_map ? "# for each element\n" : "").append(lines.inside);
  for (std::size_t i = 0; i < results.size(); ++i) {
    text.append("out").append(std::to_string(i)).append(" = ");
    text.append(lines.formula(graph.roots[i])).append("\n");
  }
  return text + rules_line(fired);
}

} // namespace detail

/// Prints a formula, after a line for each term that it uses more than once.
template <expression X>
  requires(detail::domain_of<X> <= detail::domain::draft)
std::ostream& operator<<(std::ostream& out, const X& x) {
  return out << detail::formula_text(X::info, detail::as_draft(x).literals);
}

namespace detail {

/// Prints each of several formulas, and a line break after it.
template <class... Xs>
std::ostream& operator<<(std::ostream& out, const output_list<Xs...>& all) {
  for_each_output(all, [&](const auto& each) { out << each << '\n'; });
  return out;
}

} // namespace detail
} // namespace sinter
