// The nodes of a runtime graph: immutable, interned, and only ever added.
// `make` keeps the normal form of expr/make.hpp, so equal graphs have equal digests in both
// engines.
#pragma once

#include <sinter/core/numbers.hpp>
#include <sinter/graph/description.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace sinter::detail::runtime {

using node_ref = const term*;
using operand_refs = std::array<node_ref, max_arity>;

inline const op_entry& op_at(node_ref node) {
  return static_cast<const op_entry&>(*node->op); // NOLINT(*-static-cast-downcast)
}

class arena {
public:
  node_ref input(std::string_view name, dtype type, bool varying) {
    term node = leaf_term(role::argument, type, varying, names_.size());
    node.name = names_.emplace_back(name).c_str();
    return intern(node);
  }

  node_ref constant(dtype type, std::uint64_t bits) {
    return intern(leaf_term(role::constant, type, false, bits));
  }

  node_ref convert(node_ref node, dtype to) { return node->type == to ? node : cast(node, to); }

  node_ref make(const op_entry& op, operand_refs operands) {
    dtype types[max_arity]{};
    for (std::size_t i = 0; i < op.arity; ++i) {
      types[i] = op.arity == 2 ? typed_as(op, *operands[i], *operands[1 - i]) : operands[i]->type;
    }
    const typing::signature typed = signature_of(op, types);
    if (op.is_cast && !op.verbatim) {
      return is_idle_cast(types[0], typed.result) ? operands[0] : cast(operands[0], typed.result);
    }
    for (std::size_t i = 0; i < op.arity; ++i) {
      operands[i] = convert(operands[i], typed.operands[i]);
    }
    if (op.commutative && precedes(*operands[1], *operands[0])) {
      std::swap(operands[0], operands[1]);
    }
    return intern(operation_term(op, typed.result, operands.data()));
  }

  template <class Op>
  node_ref make(std::same_as<node_ref> auto... operands) {
    return make(entry_of<Op>(), {operands...});
  }

  /// A pattern with its variables replaced.
  node_ref substitute(const form& pattern, bindings bound) {
    if (pattern.is == form::kind::constant) {
      return constant(pattern.type, pattern.payload);
    }
    if (pattern.is != form::kind::operation) {
      return bound[pattern.payload];
    }
    operand_refs operands{};
    for (std::size_t i = 0; i < pattern.op().arity; ++i) {
      operands[i] = substitute(*pattern.operands[i], bound);
    }
    return make(pattern.op(), operands);
  }

private:
  struct digest_hash {
    std::size_t operator()(digest id) const noexcept { return id.low; }
  };

  node_ref cast(node_ref node, dtype to) {
    signature_of(cast_to(to), &node->type);
    if (node->kind == role::constant) {
      if (is_checked(node->type, to) && !is_in_range(node->payload, node->type, to)) {
        throw_misfit(node->payload, node->type, to);
      }
      return constant(to, converted_bits(node->payload, node->type, to));
    }
    if (const dtype step = first_step(*node, to); step != to) {
      node = cast(node, step);
    }
    return intern(operation_term(cast_to(to), to, &node));
  }

  /// Throws if the op does not take operands of these types.
  static typing::signature signature_of(const op_info& op, const dtype* types) {
    const typing::signature typed = op.typing({types, op.arity});
    if (typed.error != type_error::none) {
      throw argument_error("sinter: " + std::string(op.name) + ' ' + explanation(typed.error));
    }
    return typed;
  }

  static const op_entry& cast_to(dtype type) {
    return *mp_with_index<std::size(dtypes)>(index_of(type), [](auto index) {
      return &entry_of<cast_op<static_cast<dtype>(index())>>();
    });
  }

  /// A map's elements never move, so its terms can point at each other.
  node_ref intern(const term& node) {
    if (node.op != nullptr && ops_.try_emplace(node.op->id, node.op).first->second != node.op) {
      throw argument_error("sinter: two different ops are named " + std::string(node.op->name));
    }
    return &nodes_.try_emplace(node.id, node).first->second;
  }

  std::unordered_map<digest, term, digest_hash> nodes_;
  std::unordered_map<digest, const op_info*, digest_hash> ops_;
  std::deque<std::string> names_;
};

} // namespace sinter::detail::runtime
