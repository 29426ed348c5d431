// Writes a part of a runtime graph as a generic lambda for `fuse`. One pass counts the uses of each
// node, and a second writes them.
#pragma once

#include <sinter/runtime/export/cpp_phrases.hpp>
#include <sinter/runtime/graph/traverse.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::io {

enum class cpp_use : std::uint8_t {
  /// Code for a user to paste. It has the user's names, and takes its parameters as plain numbers.
  pasted,
  /// One loop of native code. It has no names and ignores shapes. Its inputs may be any nodes, and
  /// it is traced with their exact dtypes.
  loop,
};

/// Throws `argument_error` if a node cannot be written.
class cpp_writer {
public:
  /// For each input, a line that says what to pass.
  std::string comment;
  /// The lambda's source. Lines after the first are indented to suit a function argument.
  std::string lambda;

  /// `shapes` holds the results' shapes as they were written. It is empty for an elementwise
  /// formula.
  cpp_writer(arena& nodes, const node_list& inputs, node_list results, const node_list& shapes,
             cpp_use use)
      : nodes_(nodes), use_(use) {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      if (nodes.shape_of(results[i]) != shapes[i]) {
        results[i] = nodes.make(entry_of(array_kind::pin), {results[i], shapes[i]});
      }
    }
    const node_list order = survey(inputs, results);
    const std::string head = declare(inputs, std::ranges::any_of(inputs, &term::narrow) ||
                                                 std::ranges::any_of(results, &term::narrow));
    for (const node_ref node : order) {
      if (entries_[node].uses != 0 && node->kind != role::constant) {
        write(node);
      }
    }
    finish(results, !shapes.empty() && std::ranges::none_of(results, &term::shaped));
    lambda = joined(
        {head, has_constants_ ? "      using namespace sinter::literals;\n" : "", body_, "    }"});
  }

private:
  static constexpr std::size_t longest_line = 100;
  static constexpr std::size_t longest_operands = 48;

  struct entry {
    phrase<> words;
    std::size_t uses = 0;
    bool is_seen = false;
  };

  static bool is_identifier(const phrase<>& words) {
    return std::ranges::all_of(words.text, [](char c) { return is_alphanumeric(c) || c == '_'; });
  }

  /// Appends an item to a comma-separated list, and starts a new line if the last one is full.
  static void add_to_list(std::string& text, std::string_view item) {
    constexpr std::size_t margin = 10; // For the first line's indent, and for what ends a list.
    if (!text.ends_with('(')) {
      const std::size_t column = text.size() - (text.rfind('\n') + 1);
      text += column + item.size() + margin > longest_line ? ",\n          " : ", ";
    }
    text += item;
  }

  [[nodiscard]] bool passes_on(node_ref node) const {
    return use_ == cpp_use::loop && is_pin(kind_of(*node));
  }

  node_list parts_of(node_ref node) {
    return passes_on(node) ? node_list{node->operands[0]} : cpp_operands(nodes_, node);
  }

  [[nodiscard]] std::string tail_of(node_ref node) const {
    return use_ == cpp_use::pasted && node->name != nullptr ? identifier_tail(node->name) : "";
  }

  /// Counts the uses of each node, and returns all but the inputs, each after its operands.
  node_list survey(const node_list& inputs, const node_list& results) {
    for (const node_ref input : inputs) {
      entries_[input].is_seen = true;
    }
    node_list order;
    for (const node_ref result : results) {
      ++entries_[result].uses;
      depth_first(
          result, [&](node_ref node) { return entries_[node].is_seen; },
          [&](node_ref node) {
            require_writable(node);
            entries_[node].is_seen = true;
            order.push_back(node);
          },
          [&](node_ref node) { return passes_on(node) ? std::size_t{1} : node->arity; });
    }
    if (inputs.size() + order.size() > max_nodes) {
      throw argument_error(
          joined({"sinter: a graph of ", std::to_string(inputs.size() + order.size()),
                  " nodes cannot be written as C++, as fuse takes ", std::to_string(max_nodes)}));
    }
    for (std::size_t i = order.size(); i-- > 0;) {
      for (const node_ref part : entries_[order[i]].uses != 0 ? parts_of(order[i]) : node_list{}) {
        ++entries_[part].uses;
      }
    }
    return order;
  }

  void require_writable(node_ref node) const {
    if (node->kind != role::constant && !passes_on(node)) {
      if (const std::string cause = why_not_cpp(nodes_, node); !cause.empty()) {
        throw argument_error(nodes_.sources.cite(vertex_at(node).from, cause));
      }
    }
  }

  /// Returns the lambda up to its body. `fuse` takes a scalar argument as a plain number, which
  /// acts as a float64 only if `is_narrow` is false, so other scalars are cast explicitly.
  std::string declare(const node_list& inputs, bool is_narrow) {
    std::string head = "[](";
    std::vector<std::string> tails;
    for (const node_ref input : inputs) {
      const std::string tail = tail_of(input);
      const bool is_distinct = !tail.empty() && std::ranges::find(tails, tail) == tails.end();
      const std::string suffix = (is_distinct ? "" : std::to_string(tails.size())) + tail;
      entry& own = entries_[input];
      const dtype type = strong(input->type);
      const bool is_cast = use_ == cpp_use::pasted && own.uses != 0 && !input->varying &&
                           type != dtype::boolean && (type != dtype::float64 || is_narrow);
      const std::string parameter = (is_cast ? "given" : "in") + suffix;
      own.words = {"in" + suffix};
      if (is_cast) {
        define(own.words.text, cpp_cast(type, parameter));
      }
      append(comment,
             {"// ", parameter, ": ", commented_name(input->name != nullptr ? input->name : ""),
              input->varying ? ", an array of " : ", one ", cpp_type(type), "\n"});
      add_to_list(head, (own.uses == 0 ? "[[maybe_unused]] auto " : "auto ") + parameter);
      tails.push_back(tail);
    }
    return head + ") {\n";
  }

  void define(std::string_view name, std::string_view text) {
    append(body_, {"      const auto ", name, " = ", text, ";\n"});
  }

  void give_a_line(phrase<>& words, const std::string& tail = "") {
    if (!is_identifier(words)) {
      std::string name = numbered("t", lines_++) + tail;
      define(name, words.text);
      words = {std::move(name)};
    }
  }

  phrase<> take(node_ref node) {
    has_constants_ = has_constants_ || node->kind == role::constant;
    return node->kind == role::constant ? phrase<>{typed_literal(*node)} : entries_[node].words;
  }

  void write(node_ref node) {
    entry& own = entries_[node];
    own.words = passes_on(node) ? take(node->operands[0]) : operation(node);
    if (own.uses > 1 || !tail_of(node).empty()) {
      give_a_line(own.words, tail_of(node));
    }
  }

  /// Formats an op. Its longest operands move into temporaries until the total is short enough.
  phrase<> operation(node_ref node) {
    const auto plain = plain_operands(node);
    std::vector<phrase<>> operands;
    std::vector<phrase<>*> movable;
    std::size_t length = 0;
    operands.reserve(max_arity);
    for (const node_ref part : parts_of(node)) {
      const std::string& literal = plain[operands.size()];
      phrase<>& words = operands.emplace_back(take(part));
      if (literal.empty()) {
        movable.push_back(&words);
      } else {
        words = phrase<>::number(literal);
      }
      length += words.text.size();
    }
    while (length > longest_operands && !movable.empty()) {
      const auto longest =
          std::ranges::max_element(movable, {}, [](phrase<>* words) { return words->text.size(); });
      length -= (*longest)->text.size();
      give_a_line(**longest);
      length += (*longest)->text.size();
      movable.erase(longest);
    }
    return cpp_operation(node, operands);
  }

  /// Writes the return statement. Without any array op, `fuse` would broadcast each result to the
  /// shape of all arguments. So if the formula has lost its array ops (`has_lost_them`), add a
  /// dummy one.
  void finish(const node_list& results, bool has_lost_them) {
    std::string line = results.size() == 1 ? "      return " : "      return sinter::outputs(";
    for (std::size_t i = 0; i < results.size(); ++i) {
      phrase<> words = take(results[i]);
      if (i == 0 && has_lost_them) {
        has_constants_ = true;
        words = {joined({"sinter::second(", by_name("count_to"), "(0_c, 0_c), ", words.text, ")"})};
      }
      if (results.size() > 1 && !is_identifier(words)) {
        define(numbered("out", i), words.text);
        words = {numbered("out", i)};
      }
      if (results.size() == 1) {
        line += words.text;
      } else {
        add_to_list(line, words.text);
      }
    }
    append(body_, {line, results.size() == 1 ? ";\n" : ");\n"});
  }

  arena& nodes_;
  cpp_use use_;
  node_map<entry> entries_;
  std::string body_;
  std::size_t lines_ = 0;
  bool has_constants_ = false;
};

} // namespace sinter::detail::runtime::io
