// A node of a graph as plain data.
//
// Every expression type has a `static constexpr term`, and the runtime graph is an arena of them,
// so whatever reads terms (ordering, guards, folding, flattening, printing) serves both engines.
#pragma once

#include <sinter/core/constant.hpp>
#include <sinter/expr/facts.hpp>
#include <sinter/expr/loop_facts.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sinter::detail {

/// In the order that commutative operands take.
enum class role : std::uint8_t { constant, argument, symbol, hole, operation };

struct term {
  role kind{};
  dtype type{};
  /// Whether it differs from element to element, or from step to step. What does not is computed
  /// before the loop over the elements.
  bool varying = false;
  /// Whether a symbol is anywhere in it.
  bool symbolic = false;
  /// Whether a float narrower than a double is anywhere in it.
  bool narrow = false;
  /// Whether every op on complex numbers in it is.
  bool holomorphic = true;
  std::uint8_t arity = 0;
  /// How many nodes the name of its type spells out; see expr/handle.hpp.
  std::uint8_t spelling = 1;
  digest id{};

  /// A constant's bits, an argument's position, the index of a result, or what tells apart the
  /// calls of a routine.
  std::uint64_t payload = 0;
  const char* name = nullptr;
  const op_info* op = nullptr;
  const term* operands[max_arity]{};

  /// These count a shared node once per path, and stop at `countless`.
  std::uint32_t size = 1;
  std::uint32_t holes = 0;

  std::uint32_t height = 0;
  /// Whether a `diff` or a nested function is anywhere in it.
  bool unexpanded = false;
  /// Whether a sum, product or power of integers that wrap is anywhere in it.
  bool wrapping = false;
  /// Whether an array op is anywhere in it.
  bool shaped = false;

  // What expr/facts.hpp has found, if it is a real number.

  /// No rounding in it can have changed its sign, or made it 0, other than by underflow.
  bool has_true_sign : 1 = true;
  bool may_be_negative_zero : 1 = true;
  /// It is made by sums and weights of at least one exp.
  bool is_exponential : 1 = false;
  /// It is the record of a fused function on `var`s, which has no `op`.
  bool is_nested_call : 1 = false;
  bounds range{};

  loop_facts loops{};

  [[nodiscard]] constexpr bool is_constant() const { return kind == role::constant; }
  [[nodiscard]] constexpr wide value() const { return exact_value(payload, type); }
};

inline constexpr std::uint32_t countless = 1U << 30;
inline constexpr std::uint8_t longest_spelling = 12;

constexpr bool is_narrow(dtype type) { return is_inexact(type) && about(type).width < 8; }

constexpr bool is_wrapping(dtype type) { return type > dtype::boolean && type < dtype::float16; }

constexpr bounds range_of_constant(std::uint64_t bits, dtype type) {
  if (has_integer_bits(type) || is_complex(type) || bits << 1 > std::uint64_t{0x7ff} << 53) {
    return range_of_type(type);
  }
  return between(std::bit_cast<double>(bits), std::bit_cast<double>(bits));
}

constexpr term leaf_term(role kind, dtype type, bool varying, std::uint64_t payload) {
  const auto header = static_cast<std::uint64_t>(kind) << 16 |
                      static_cast<std::uint64_t>(type) << 8 | static_cast<std::uint64_t>(varying);
  return {.kind = kind,
          .type = type,
          .varying = varying,
          .narrow = is_narrow(type),
          .id = absorb(absorb(digest{}, header), payload),
          .payload = payload,
          .holes = kind == role::hole ? 1U : 0U,
          .may_be_negative_zero =
              kind == role::constant ? payload == std::uint64_t{1} << 63 : is_inexact(type),
          .range = kind == role::constant ? range_of_constant(payload, type) : range_of_type(type)};
}

/// A symbol has no position, so unlike an argument it is known by its name.
constexpr term symbol_term(const char* name, dtype type) {
  term result = leaf_term(role::symbol, type, true, 0);
  result.id = absorb(result.id, digest_of(name));
  result.name = name;
  result.symbolic = true;
  return result;
}

/// A list of operands ends in a boolean constant with these bits, which are neither false nor true.
inline constexpr std::uint64_t end_of_list = 1;

/// Whether it is the call of an op, or one of its results.
constexpr bool has_list(const term& node) { return node.arity == 1 && node.op->call_operands != 0; }

// The operands as they were written: those of the list, if it has one.

constexpr std::size_t operand_count(const term& node) {
  return node.arity == 1 && node.op->call_operands != 0 ? node.op->call_operands : node.arity;
}

constexpr const term& operand_at(const term& node, std::size_t slot) {
  // The first test only keeps GCC from warning of a slot that is out of bounds.
  if (slot < max_arity && node.op->call_operands == 0) {
    return *node.operands[slot];
  }
  const term* list = (node.op->part == op_form::call ? node : *node.operands[0]).operands[0];
  for (; slot != 0; --slot) {
    list = list->operands[1];
  }
  return *list->operands[0];
}

/// Fills in what is particular to a list, a call or a result.
constexpr void complete_part(term& part, std::uint64_t serial) {
  part.payload = serial + part.op->result_index;
  part.id = absorb(part.id, part.payload);
  part.holomorphic =
      part.holomorphic && (part.op->holomorphic || !is_complex(operand_at(part, 0).type));
}

/// `serial` tells apart the calls of a routine, and its outputs.
constexpr term operation_term(const op_info& op, dtype type, const term* const* operands,
                              std::uint64_t serial = 0) {
  term result{.kind = role::operation, .type = type, .id = op.id, .op = &op};
  result.arity = static_cast<std::uint8_t>(op.arity);
  result.narrow = is_narrow(type);
  result.unexpanded = op.stands_for_graph;
  result.shaped = op.is_shaped;
  result.wrapping = is_wrapping(type) &&
                    (op.binding == precedence::atom ? op.lengthy : op.binding >= precedence::sum);
  result.holomorphic = op.holomorphic || !is_complex(operands[0]->type);
  bool has_loops = op.loop > loop_part::function;
  for (std::size_t i = 0; i < op.arity; ++i) {
    const term& operand = *operands[i];
    result.operands[i] = &operand;
    result.varying = result.varying || operand.varying;
    result.symbolic = result.symbolic || operand.symbolic;
    result.narrow = result.narrow || operand.narrow;
    result.unexpanded = result.unexpanded || operand.unexpanded;
    result.wrapping = result.wrapping || operand.wrapping;
    result.shaped = result.shaped || operand.shaped;
    has_loops = has_loops || operand.loops.highest != 0;
    result.holomorphic = result.holomorphic && operand.holomorphic;
    result.id = absorb(result.id, operand.id);
    result.size = result.size + operand.size < countless ? result.size + operand.size : countless;
    result.holes =
        result.holes + operand.holes < countless ? result.holes + operand.holes : countless;
    result.height = result.height > operand.height ? result.height : operand.height + 1;
    result.spelling = static_cast<std::uint8_t>(
        result.spelling + (operand.spelling > longest_spelling ? 1 : operand.spelling));
  }
  if (op.array != array_kind::none) {
    result.varying = op.array != array_kind::count &&
                     (!is_reduction(op.array) || operands[1]->kind != role::constant);
  }
  if (op.part != op_form::plain) {
    complete_part(result, serial);
  }
  if (has_loops) {
    infer_loop_facts(result);
  }
  infer_facts(result);
  return result;
}

constexpr array_kind kind_of(const term& node) {
  return node.arity == 0 ? array_kind::none : node.op->array;
}

constexpr op_form form_of(const term& node) {
  return node.arity == 0 ? op_form::plain : node.op->part;
}

/// Whether it is an op as users count them. A call counts once, and its list and results do not.
constexpr bool counts_as_op(const term& node) {
  return node.arity != 0 && (node.op->part == op_form::plain || node.op->part == op_form::call);
}

constexpr op_class class_of(const term& node) {
  return node.arity == 0 ? op_class::opaque : node.op->behaves.is;
}

/// Whatever rules make of it; see expr/array_op.hpp.
constexpr bool keeps_its_shape(const term& node) {
  return node.arity == 0 || !node.varying || node.op->array != array_kind::none;
}

/// Whether a shape is another with some extents set to 1.
constexpr bool is_reduced_from(const term& part, const term& whole) {
  return kind_of(part) == array_kind::kept && part.operands[0]->id == whole.id;
}

/// Whether a derivative can be taken in it: an input, one component of an input's vectors, or the
/// state of a loop.
constexpr bool is_variable(const term& node) {
  if (kind_of(node) == array_kind::part) {
    return node.operands[0]->arity == 0 && kind_of(*node.operands[2]) == array_kind::component;
  }
  if (node.arity != 0) {
    return node.op->loop == loop_part::state || node.op->loop == loop_part::held ||
           node.op->loop == loop_part::scanned;
  }
  return node.kind == role::argument || node.kind == role::symbol;
}

/// The order of commutative operands: as people write leaves, then by digest.
constexpr bool precedes(const term& a, const term& b) {
  if (a.kind != b.kind) {
    return a.kind < b.kind;
  }
  if (a.kind == role::symbol && std::string_view(a.name) != b.name) {
    return std::string_view(a.name) < b.name;
  }
  if (a.payload != b.payload) {
    return a.payload < b.payload;
  }
  return a.id.high != b.id.high ? a.id.high < b.id.high : a.id.low < b.id.low;
}

} // namespace sinter::detail
