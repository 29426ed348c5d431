// What the printer may leave unsaid: the type of a constant, and a conversion, wherever the op that
// takes them would bring them back.
#pragma once

#include <sinter/runtime/graph/arena.hpp>
#include <sinter/runtime/text/functions.hpp>
#include <sinter/runtime/text/names.hpp>
#include <sinter/runtime/text/numerals.hpp>

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace sinter::detail::runtime::io {

/// The plain number that the parser makes of what `number_text` writes.
inline term read_back(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  const constant_entry* named = is_digit(text[0]) ? nullptr : find_constant(text);
  literal value =
      named == nullptr ? numeral(text).value : literal{named->type, constant_bits(named->value)};
  value = is_negative ? negated(value) : value;
  return {.kind = role::constant, .type = value.type, .payload = value.bits};
}

/// Whether converting one node to the dtype of another makes that other.
inline bool converts_to(const term& given, const term& wanted) {
  if (&given == &wanted) {
    return true;
  }
  if (given.kind != role::constant) {
    return given.type != wanted.type && first_step(given, wanted.type) == wanted.type;
  }
  if (given.type == wanted.type) {
    return given.payload == wanted.payload;
  }
  return (!is_checked(given.type, wanted.type) ||
          is_in_range(given.payload, given.type, wanted.type)) &&
         converted_bits(given.payload, given.type, wanted.type) == wanted.payload;
}

/// The simplest bare number for a constant that `suits`; empty if none does.
inline std::string bare_number(const term& constant,
                               const std::function<bool(const term&)>& suits) {
  std::string text = number_text(constant.payload, constant.type);
  if (suits(read_back(text))) {
    return text;
  }
  // A float's own digits may round otherwise by way of a double, and a whole number is no real.
  if (is_inexact(about(constant.type).held)) {
    text = number_text(constant.payload, dtype::float64);
    text += text.find_first_not_of("-0123456789") == std::string::npos ? ".0" : "";
  }
  return suits(read_back(text)) ? text : std::string();
}

/// A constant that reads back wherever it stands.
inline std::string typed_number(const term& constant) {
  const auto converts = [&](const term& plain) { return converts_to(plain, constant); };
  std::string text = bare_number(
      constant, [&](const term& plain) { return plain.type == constant.type && converts(plain); });
  if (!text.empty()) {
    return text;
  }
  text = bare_number(constant, converts);
  if (!text.empty()) {
    return joined({name_of(constant.type), "(", text, ")"});
  }
  term single = constant;
  single.type = dtype::float32;
  text = bare_number(single, [&](const term& plain) { return converts_to(plain, single); });
  return joined({unrounded_half, "(", text, ")"});
}

/// A conversion that may have been made for an op, rather than written.
inline bool is_silent_cast(node_ref node) {
  return node->op != nullptr && node->op->is_cast && !node->op->is_strict && node->name == nullptr;
}

/// The shortest way to write the operands of an op.
class brief_operands {
public:
  /// Each operand, or what it converts.
  operand_refs nodes{};
  /// For a constant, its text if that needs no type.
  std::array<std::string, max_arity> numbers;

  /// Constants go first, so it is `0.5 * i`, but `2 * float64(i)`.
  explicit brief_operands(node_ref node) : node_(*node) {
    std::ranges::copy(operands_of(node), nodes.begin());
    for (std::size_t slot = 0; slot < node->arity; ++slot) {
      if (nodes[slot]->kind == role::constant) {
        numbers[slot] = bare_number(*nodes[slot], [&](const term& plain) {
          plain_[slot] = plain;
          return tries(slot, &plain_[slot]);
        });
      }
    }
    for (std::size_t slot = 0; slot < node->arity; ++slot) {
      if (is_silent_cast(nodes[slot])) {
        tries(slot, nodes[slot]->operands[0]);
      }
    }
  }
  brief_operands(const brief_operands&) = delete;
  brief_operands& operator=(const brief_operands&) = delete;
  ~brief_operands() = default;

private:
  /// Keeps another operand if the op makes the same node with it.
  bool tries(std::size_t slot, node_ref other) {
    nodes[slot] = other;
    const bool is_same = makes_the_node();
    nodes[slot] = is_same ? other : node_.operands[slot];
    return is_same;
  }

  [[nodiscard]] bool makes_the_node() const {
    const op_info& op = *node_.op;
    dtype types[max_arity]{};
    for (std::size_t i = 0; i < op.arity; ++i) {
      types[i] = op.arity == 2 ? typed_as(op, *nodes[i], *nodes[1 - i]) : nodes[i]->type;
    }
    const typing::signature typed = op.typing({types, op.arity});
    bool same = typed.error == type_error::none && typed.result == node_.type;
    for (std::size_t i = 0; same && i < op.arity; ++i) {
      same = typed.operands[i] == node_.operands[i]->type &&
             converts_to(*nodes[i], *node_.operands[i]);
    }
    return same;
  }

  const term& node_;
  term plain_[max_arity];
};

} // namespace sinter::detail::runtime::io
