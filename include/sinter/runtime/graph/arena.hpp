// The nodes of a runtime graph: immutable and interned, so equal pointers are equal values.
// `make` keeps the normal form of expr/make.hpp, so equal graphs have equal digests in both
// engines. runtime/graph/arena_definitions.hpp defines what is only declared here.
#pragma once

#include <sinter/array/any_array.hpp>
#include <sinter/core/numbers.hpp>
#include <sinter/runtime/graph/routine_entry.hpp>
#include <sinter/runtime/graph/shaping.hpp>
#include <sinter/runtime/graph/sources.hpp>
#include <sinter/runtime/graph/store.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

/// A node that cannot be made.
struct refusal : argument_error {
  /// The message, without its place.
  std::shared_ptr<const std::string> cause;

  refusal(const std::string& message, std::string reason)
      : argument_error(message), cause(std::make_shared<std::string>(std::move(reason))) {}
};

/// c = a b, or c += a b, on row-major matrices, of which a and b may be stored transposed.
struct matrix_product {
  struct factor {
    const void* data;
    std::size_t leading;
    bool is_transposed;
  };

  dtype type;
  std::size_t rows, columns, depth;
  factor a, b;
  void* c;
  bool adds;
};

class arena {
public:
  source_table sources;
  /// Null until blas.hpp has seen the graph.
  void (*gemm)(const matrix_product&) = nullptr;
  /// How many have been written in each name scope.
  std::map<std::string, std::uint64_t> collectives;

  /// Throws, citing the place of the node that is being made.
  [[noreturn]] void refuse(const std::string& cause) const;

  [[nodiscard]] std::uint32_t size() const { return nodes_.size(); }

  // Leaves and names

  /// Arrays and parameters, in the order of their positions.
  [[nodiscard]] const node_list& inputs() const { return inputs_; }

  /// Without a name, it is an operand in the body of a routine.
  node_ref input(const std::string& name, dtype type, bool varying);

  /// An input that is given once and for all.
  node_ref table(const std::string& name, std::shared_ptr<const any_array> elements);

  [[nodiscard]] bool has_tables() const { return !tables_.empty(); }

  /// Null for any other node.
  [[nodiscard]] std::shared_ptr<const any_array> table_of(node_ref node) const;

  /// Takes back the last inputs, as long as they have no name and more than these would be left.
  void retract_unnamed_inputs(std::size_t kept) {
    while (inputs_.size() > kept && inputs_.back()->name == nullptr) {
      inputs_.pop_back();
    }
  }

  node_ref constant(dtype type, std::uint64_t bits) {
    return intern(leaf_term(role::constant, type, false, bits));
  }

  /// A user's name, after the current scope.
  [[nodiscard]] std::string scoped(std::string_view name) const;

  /// Null if no node has that name.
  [[nodiscard]] node_ref find(std::string_view name) const;

  [[nodiscard]] const auto& names() const { return names_; }

  /// Equal values are one node, so it may get several names. It goes by the first.
  void give_name(node_ref node, const std::string& name);

  /// For a node that has one name at most, and no heir. It allocates nothing.
  void take_name(node_ref node) {
    if (node->name != nullptr) {
      names_.erase(names_.find(std::exchange(nodes_[vertex_at(node).index].name, nullptr)));
    }
  }

  /// Returns the replacement. An op that replaces a named op goes by that name too.
  node_ref heir(node_ref old, node_ref replacement) {
    if (old->name != nullptr && old->arity != 0 && replacement->arity != 0) {
      offer_name(replacement, old->name);
    }
    return replacement;
  }

  // Ops

  node_ref convert(node_ref node, dtype to) { return node->type == to ? node : cast(node, to); }

  /// A user's replacement for a node. It has that node's dtype, or is a plain number that adopts
  /// it.
  node_ref fitted(node_ref replacement, node_ref old);

  /// For any op but those of a routine. Operands from a file are `settled`: plain integers among
  /// them have been fitted to each other once, and a second time may widen them.
  node_ref make(const op_entry& op, operand_refs operands, bool settled = false);

  /// As written; see expr/array_op.hpp.
  node_ref shape_of(node_ref node);

  /// Throws unless `diff` or `grad` can take these operands.
  void require_variable(const op_entry& op, node_ref e, node_ref x);

  template <class Op>
  node_ref make(std::same_as<node_ref> auto... operands) {
    return make(entry_of<Op>(), {operands...});
  }

  /// A node like this one, on other operands of the same dtypes.
  node_ref remake(node_ref node, const operand_refs& operands) {
    if (std::equal(node->operands, node->operands + node->arity, operands.begin())) {
      return node;
    }
    if (op_at(node).owner == nullptr && !is_a<arguments_op>(*node)) {
      return make(op_at(node), operands);
    }
    if (kind_of(*node) == array_kind::slice) {
      return link(op_at(node), node->type, node->payload,
                  {operands[0], operands[1], shape_of(operands[2])});
    }
    const node_ref result = link(op_at(node), node->type, node->payload, operands);
    if (kind_of(*node) == array_kind::bucket) {
      return link(op_at(node), node->type, node->payload,
                  {list_for(*op_at(node).owner, arguments_of(result), false)});
    }
    if (is_call(result) && op_at(result).owner->run) {
      std::size_t position = 0;
      for (const node_ref operand : arguments_of(result)) {
        passed(*op_at(result).owner, position++, operand);
      }
    }
    return result;
  }

  /// A pattern with its variables replaced.
  node_ref substitute(const form& pattern, const node_ref* bound) {
    if (pattern.is == form::kind::constant) {
      return constant(pattern.type, pattern.payload);
    }
    if (pattern.is != form::kind::operation) {
      return bound[pattern.payload];
    }
    const op_entry& op = pattern.op();
    operand_refs operands{};
    for (std::size_t i = 0; i < op.arity; ++i) {
      operands[i] = substitute(*pattern.operands[i], bound);
    }
    return make(op, operands);
  }

  /// The users' ops that have been used in it.
  [[nodiscard]] const std::vector<const op_entry*>& user_ops() const { return user_ops_; }

  /// Whether `test` accepts the name of one of those, or of a routine that has been called in it.
  [[nodiscard]] bool any_own_op_name(const auto& test) const {
    return std::ranges::any_of(user_ops_, test, &op_entry::name) ||
           std::ranges::any_of(routines_,
                               [&](const auto& each) { return test(each.second.first->name); });
  }

  // Routines

  /// Operands that are `settled` come from a file, and have what pins they need.
  node_ref call(const std::shared_ptr<const routine>& called, std::span<const node_ref> operands,
                bool settled = false);

  /// A call that a file recorded. It gets the payload that it had, and so its digest.
  node_ref recall(const std::shared_ptr<const routine>& called, std::span<const node_ref> operands,
                  std::uint64_t serial) {
    const std::uint64_t reached = std::max(serials_, serial);
    serials_ = serial - (called->effects ? 2 : 1);
    const node_ref result = call(called, operands, true);
    serials_ = reached;
    return result;
  }

  node_ref output(node_ref call, std::size_t index) {
    const routine& called = *op_at(call).owner;
    const dtype type = called.results.empty() ? dtype::boolean : called.results[index];
    return called.whole != nullptr ? slice(call, index, arguments_of(call)[index])
                                   : link(called.output, type, index, {call});
  }

  /// An output of a bucket, for a caller who has its operand at hand.
  node_ref slice(node_ref call, std::size_t index, node_ref operand) {
    const routine& called = *op_at(call).owner;
    return link(called.output, called.results[index], index, {call, operand, shape_of(operand)});
  }

  /// The routine that a call of this arena calls.
  [[nodiscard]] const std::shared_ptr<const routine>& called_by(node_ref call) const;

  // Memory

  /// Says that something outside the engine refers to this node.
  node_ref pinned(node_ref node) {
    unpinned_ = std::max(unpinned_, vertex_at(node).index + 1);
    return node;
  }

  /// Frees what has been made since the arena had this size, but for the pinned and the roots.
  void compact(std::uint32_t since, std::span<node_ref> roots);

private:
  friend shaping<arena>;
  using routine_key = std::tuple<const void*, std::uint64_t, std::uint64_t>;
  using enrolled_routine = std::pair<std::shared_ptr<const routine>, std::uint64_t>;

  node_ref intern(const term& node, bool effects = false);

  /// A part of a routine's use, which needs no typing.
  node_ref link(const op_entry& op, dtype type, std::uint64_t payload,
                const operand_refs& operands) {
    term node = operation_term(op, type, operands.data());
    node.payload = payload;
    node.unexpanded = node.unexpanded || (op.owner != nullptr && !op.owner->run);
    node.shaped = node.shaped || (op.owner != nullptr && op.owner->is_shaped());
    if (op.array == array_kind::slice) {
      node.varying = operands[2]->kind != role::constant;
    }
    node.id = absorb(node.id, payload);
    // No rule may drop a collective, as it might do so on one rank alone.
    return intern(node, op.owner != nullptr && (op.owner->effects || op.owner->is_collective()));
  }

  node_ref list_for(const routine& called, std::span<const node_ref> operands, bool settled) {
    node_ref list = constant(dtype::boolean, end_of_list);
    for (std::size_t i = operands.size(); i-- > 0;) {
      node_ref given = passed(called, i, operands[i]);
      // Its array ops need their shapes, and get them only once they have been optimized.
      given =
          called.is_shaped() && !settled ? make<array_op<array_kind::pin>>(given, given) : given;
      list = link(entry_of<arguments_op>(), dtype::float64, 0, {given, list});
    }
    return list;
  }

  node_ref cast(node_ref node, dtype to);

  /// Throws if the op does not take operands of these types.
  typing::signature signature_of(const op_info& op, const dtype* types) const {
    const typing::signature typed = op.typing({types, op.arity});
    if (typed.error != type_error::none) {
      refuse(std::string(op.name) + ' ' + explanation(typed.error));
    }
    return typed;
  }

  /// An operand of a routine, in the type that it takes.
  node_ref passed(const routine& called, std::size_t position, node_ref given);

  void offer_name(node_ref node, const char* name) {
    if (node->name == nullptr) {
      nodes_[vertex_at(node).index].name = name;
    }
  }

  void require_unused(const std::string& name) const {
    if (find(name) != nullptr) {
      refuse("the graph already has a value named " + name);
    }
  }

  /// Ops are told apart by name.
  void enrol(const op_entry& given);

  /// Composites are equal if their bodies are, and the slopes of one collective if their roles and
  /// dtypes are. Any other routine is equal only to itself.
  static routine_key key_of(const routine& called);

  const enrolled_routine& enrol(const std::shared_ptr<const routine>& called);

  node_store nodes_;
  shaping<arena> shapes_;
  node_list inputs_;
  std::map<std::uint64_t, std::shared_ptr<const any_array>> tables_;
  std::map<std::string, node_ref, std::less<>> names_;
  std::vector<const op_entry*> user_ops_;
  std::map<routine_key, enrolled_routine> routines_;
  std::uint64_t serials_ = 0;
  std::uint32_t unpinned_ = 0;
};

} // namespace sinter::detail::runtime
