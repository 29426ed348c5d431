// Decides what the printer may omit: the dtype of a constant, or a conversion, wherever the parser
// would infer it again from the op that uses it.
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

/// Whether converting `given` to the dtype of `wanted` yields `wanted`.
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

/// The simplest untyped numeral for a constant that `suits` accepts, or an empty string.
inline std::string bare_number(const term& constant,
                               const std::function<bool(const term&)>& suits) {
  std::string text = number_text(constant.payload, constant.type);
  if (suits(read_back(text))) {
    return text;
  }
  // A float's shortest digits may round differently through a double, and digits without a point
  // parse as an integer. So try the digits of the double, written as a real.
  if (is_inexact(about(constant.type).held)) {
    text = number_text(constant.payload, dtype::float64);
    text += text.find_first_not_of("-0123456789") == std::string::npos ? ".0" : "";
  }
  return suits(read_back(text)) ? text : std::string();
}

/// The text of a constant that parses back to the same constant in any context.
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

/// Whether the node is a cast that type promotion could have inserted.
inline bool is_silent_cast(node_ref node) {
  return node->op != nullptr && node->op->is_cast && !node->op->is_strict && node->name == nullptr;
}

/// The shortest way to write the operands of an op.
class brief_operands {
public:
  /// Each operand, or its source where a cast can be omitted.
  operand_refs nodes{};
  /// For each constant operand, its text if it can be written without a dtype.
  std::array<std::string, max_arity> numbers;

  /// Constants are shortened before casts, which gives `0.5 * i`, but `2 * float64(i)`.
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
  /// Puts `other` in this slot if the op still makes the same node, and returns whether it did.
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
