// Writes one node of a runtime graph as C++: checks that it can be written, selects its operands,
// and formats the expression.
#pragma once

#include <sinter/rewrite/print.hpp>
#include <sinter/runtime/export/cpp_words.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace sinter::detail::runtime::io {

/// Why `fuse` cannot compute a node that is not among the inputs; empty if it can.
inline std::string why_not_cpp(const arena& nodes, node_ref node) {
  if (node->kind != role::operation) {
    const std::string name = legible(node->name != nullptr ? node->name : "an input");
    return nodes.table_of(node) != nullptr
               ? joined({"the array constant ", name, " cannot be written as C++"})
               : joined({"an output needs ", name, ", which is not among the inputs"});
  }
  const op_entry& op = op_at(node);
  if (op.position == library_size) {
    return joined({op.owner != nullptr ? "the routine " : "the op ", legible(op.name),
                   " cannot be written as C++, as it is not one of the library's"});
  }
  const bool is_product = op.array == array_kind::product || op.array >= array_kind::matmul;
  return is_product || is_a<after_op>(*node)
             ? joined({is_product ? "matmul" : op.name,
                       " cannot be written as C++, as only a runtime graph has it"})
             : "";
}

inline bool reduces_all_axes(node_ref node) {
  return is_reduction(kind_of(*node)) && !node->varying;
}

/// The operands to write. Pins that an array op would insert again are omitted, as is a scalar's
/// shape.
inline node_list cpp_operands(arena& nodes, node_ref node) {
  node_list all(node->operands, node->operands + (reduces_all_axes(node) ? 1 : node->arity));
  for (std::size_t i = 0; i < about(kind_of(*node)).values && !is_pin(kind_of(*node)); ++i) {
    if (kind_of(*all[i]) == array_kind::pin &&
        nodes.shape_of(all[i]->operands[0]) == all[i]->operands[1]) {
      all[i] = all[i]->operands[0];
    }
  }
  return all;
}

/// For each operand, a plain literal if it is a constant that needs no cast there.
inline std::array<std::string, max_arity> plain_operands(node_ref node) {
  std::array<std::string, max_arity> texts;
  const op_info& op = *node->op;
  if (op.array != array_kind::none) {
    for (std::size_t i = about(op.array).values; i < op.arity; ++i) {
      const term& operand = *node->operands[i];
      texts[i] =
          operand.kind == role::constant ? number_text(operand.payload, operand.type) + "_c" : "";
    }
    return texts;
  }
  term given[max_arity];
  for (std::size_t i = 0; i < op.arity; ++i) {
    given[i] = *node->operands[i];
    given[i].type = strong(given[i].type);
  }
  const auto makes_the_node = [&] {
    dtype types[max_arity]{};
    for (std::size_t i = 0; i < op.arity; ++i) {
      types[i] = op.arity == 2 ? typed_as(op, given[i], given[1 - i]) : given[i].type;
    }
    const typing::signature typed = op.typing({types, op.arity});
    return typed.error == type_error::none && typed.result == strong(node->type) &&
           std::equal(node->operands, node->operands + op.arity, typed.operands,
                      [](node_ref operand, dtype type) { return strong(operand->type) == type; });
  };
  for (std::size_t i = 0; i < op.arity && op.arity > 1; ++i) {
    const term typed = given[i];
    if (const auto plain = typed.kind == role::constant ? literal_for(typed) : std::nullopt) {
      given[i] = plain->value;
      const bool suits = makes_the_node();
      texts[i] = suits ? plain->text : "";
      given[i] = suits ? given[i] : typed;
    }
  }
  return texts;
}

inline phrase<> cpp_conversion(node_ref node, const phrase<>& operand) {
  const dtype from = node->operands[0]->type;
  if (needs_admission(*node)) {
    // Only casts from plain integers are range-checked, so convert the operand back to one first.
    return {cpp_cast(node->type, phrase<>::call(by_name(name_of(from)), &operand, 1).text)};
  }
  return is_idle_cast(strong(from), strong(node->type))
             ? operand
             : phrase<>{cpp_cast(node->type, operand.text)};
}

/// Formats an op. `operands` holds the text of the nodes that `cpp_operands` returns.
inline phrase<> cpp_operation(node_ref node, std::span<phrase<>> operands) {
  own_traits op = *node->op; // NOLINT(*-slicing)
  if (op.is_cast) {
    return cpp_conversion(node, operands[0]);
  }
  if (is_a<xor_op>(*node)) {
    op.sign = "^";
    op.binding = precedence::either;
  }
  if (op.binding != precedence::atom) {
    // C++ and Python give bitwise operators different precedence, and compilers warn when they are
    // mixed, so add parentheses.
    const precedence least =
        op.binding == precedence::comparison ? precedence::sum : precedence::prefix;
    for (phrase<>& operand : operands) {
      if (op.binding < precedence::sum && operand.binding < least) {
        operand = {joined({"(", operand.text, ")"})};
      }
    }
    return phrase<>::operation(op, operands.data());
  }
  const std::string function =
      reduces_all_axes(node)
          ? joined({kind_of(*node) >= array_kind::min ? "sinter::reduce_" : "sinter::",
                    op.name.substr(0, op.name.find('_'))})
          : cpp_function(op.name);
  const phrase<> call = phrase<>::call(function, operands.data(), operands.size());
  return kind_of(*node) == array_kind::count ? phrase<>{cpp_cast(node->type, call.text)} : call;
}

} // namespace sinter::detail::runtime::io
