// The nodes of a runtime graph: immutable and interned, so equal pointers are equal values.
// `make` keeps the normal form of expr/make.hpp, so equal graphs have equal digests in both
// engines. runtime/graph/arena_definitions.hpp defines what is only declared here.
#pragma once

#include <sinter/array/any_array.hpp>
#include <sinter/core/numbers.hpp>
#include <sinter/expr/var.hpp>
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

/// The error that is thrown when a node cannot be made.
struct refusal : argument_error {
  /// The message without its source location.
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
  /// The BLAS matrix product. It is null until blas.hpp installs one for this graph.
  void (*gemm)(const matrix_product&) = nullptr;
  /// The number of collectives written so far in each name scope.
  std::map<std::string, std::uint64_t> collectives;
  /// Null until a `var` holds one of its nodes.
  std::shared_ptr<const graph_link> link_for_vars;

  /// Throws a `refusal` that cites the source location of the node being made.
  [[noreturn]] void refuse(const std::string& cause) const;

  [[nodiscard]] std::uint32_t size() const { return nodes_.size(); }

  // Leaves and names

  /// Arrays and parameters, in the order of their positions.
  [[nodiscard]] const node_list& inputs() const { return inputs_; }

  /// Adds an input. An unnamed one can stand for an operand in the body of a routine.
  node_ref input(const std::string& name, dtype type, bool varying);

  /// Adds a constant array, as an input whose elements the graph holds.
  node_ref table(const std::string& name, std::shared_ptr<const any_array> elements);

  [[nodiscard]] bool has_tables() const { return !tables_.empty(); }

  /// The elements of a node that `table` made, or null for any other node.
  [[nodiscard]] std::shared_ptr<const any_array> table_of(node_ref node) const;

  /// Removes unnamed inputs from the end of the list, but keeps at least `kept` inputs.
  void retract_unnamed_inputs(std::size_t kept) {
    while (inputs_.size() > kept && inputs_.back()->name == nullptr) {
      inputs_.pop_back();
    }
  }

  node_ref constant(dtype type, std::uint64_t bits) {
    return intern(leaf_term(role::constant, type, false, bits));
  }

  /// Prefixes a user's name with the current scope.
  [[nodiscard]] std::string scoped(std::string_view name) const;

  /// Null if no node has that name.
  [[nodiscard]] node_ref find(std::string_view name) const;

  [[nodiscard]] const auto& names() const { return names_; }

  /// Names a node. Equal values share a node, so it may get several names; it shows the first.
  void give_name(node_ref node, const std::string& name);

  /// Removes the name of a node without allocating. The node must have at most one name, which
  /// `heir` has not passed on.
  void take_name(node_ref node) {
    if (node->name != nullptr) {
      names_.erase(names_.find(std::exchange(nodes_[vertex_at(node).index].name, nullptr)));
    }
  }

  /// Returns `replacement`. If both nodes are ops and it has no name, it inherits that of `old`.
  node_ref heir(node_ref old, node_ref replacement) {
    if (old->name != nullptr && old->arity != 0 && replacement->arity != 0) {
      offer_name(replacement, old->name);
    }
    return replacement;
  }

  // Ops

  node_ref convert(node_ref node, dtype to) { return node->type == to ? node : cast(node, to); }

  /// Converts a user's replacement to the dtype of `old`. Throws unless it has that dtype already,
  /// or is a plain number that promotes to it.
  node_ref fitted(node_ref replacement, node_ref old);

  /// Makes a node for any op but those of a routine. Set `settled` for operands from a file: their
  /// plain integers were typed against each other once, and a second time could widen them.
  node_ref make(const op_entry& op, operand_refs operands, bool settled = false);

  /// The node for the shape of a value as it was written; see expr/array_op.hpp.
  node_ref shape_of(node_ref node);

  /// Throws unless `diff` or `grad` can take these operands.
  void require_variable(const op_entry& op, node_ref e, node_ref x);

  /// The same as `make`, after the checks for what a user has written.
  node_ref make_as_written(const op_entry& op, const operand_refs& operands) {
    if (op.position == library_position<diff_op> || op.position == library_position<grad_op>) {
      require_variable(op, operands[0], operands[1]);
    }
    return make(op, operands);
  }

  template <class Op>
  node_ref make(std::same_as<node_ref> auto... operands) {
    return make(entry_of<Op>(), {operands...});
  }

  /// A node like this one, on other operands of the same dtypes.
  node_ref remake(node_ref node, const operand_refs& operands) {
    if (std::equal(node->operands, node->operands + node->arity, operands.begin())) {
      return node;
    }
    if (op_at(node).owner == nullptr) {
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

  /// Instantiates a pattern, with the nodes in `bound` for its variables.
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

  /// The user-defined ops that this graph has used.
  [[nodiscard]] const std::vector<const op_entry*>& user_ops() const { return user_ops_; }

  /// Whether `test` accepts the name of a user-defined op or a routine that this graph has used.
  [[nodiscard]] bool any_own_op_name(const auto& test) const {
    return std::ranges::any_of(user_ops_, test, &op_entry::name) ||
           std::ranges::any_of(routines_,
                               [&](const auto& each) { return test(each.second.first->name); });
  }

  // Calls

  /// Makes the call of an op, which converts the operands.
  node_ref call(const op_entry& op, std::span<const node_ref> operands);

  /// Makes the call of a routine. `settled` operands come from a file, and already have their shape
  /// pins.
  node_ref call(const std::shared_ptr<const routine>& called, std::span<const node_ref> operands,
                bool settled = false);

  /// Recreates a call from a file with its original payload, so that its digest is the same.
  node_ref recall(const std::shared_ptr<const routine>& called, std::span<const node_ref> operands,
                  std::uint64_t serial) {
    const std::uint64_t reached = std::max(serials_, serial);
    serials_ = serial - (called->effects ? 2 : 1);
    const node_ref result = call(called, operands, true);
    serials_ = reached;
    return result;
  }

  node_ref output(node_ref call, std::size_t index) {
    if (has_list(*call)) {
      const op_entry& result = op_at(call).result_entries[index]();
      return make(call->op->is_strict ? result.strict_twin() : result, {call});
    }
    const routine& called = *op_at(call).owner;
    const dtype type = called.results.empty() ? dtype::boolean : called.results[index];
    return called.whole != nullptr ? slice(call, index, arguments_of(call)[index])
                                   : link(called.output, type, index, {call});
  }

  /// Makes an output of a bucket, given the operand that corresponds to it.
  node_ref slice(node_ref call, std::size_t index, node_ref operand) {
    const routine& called = *op_at(call).owner;
    return link(called.output, called.results[index], index, {call, operand, shape_of(operand)});
  }

  /// The routine that a call node of this arena refers to.
  [[nodiscard]] const std::shared_ptr<const routine>& called_by(node_ref call) const;

  // Memory

  /// Records that something outside the engine refers to this node, so `compact` must not move it.
  node_ref pinned(node_ref node) {
    unpinned_ = std::max(unpinned_, vertex_at(node).index + 1);
    return node;
  }

  /// Frees the nodes from index `since` on that the roots do not need, and updates the roots. All
  /// nodes up to the last pinned one stay in place.
  void compact(std::uint32_t since, std::span<node_ref> roots);

private:
  friend shaping<arena>;
  using routine_key = std::tuple<const void*, std::uint64_t, std::uint64_t>;
  using enrolled_routine = std::pair<std::shared_ptr<const routine>, std::uint64_t>;

  node_ref intern(const term& node, bool effects = false);

  /// Throws for a node that is a part of a loop, or is above one, and could not be run.
  void require_sound_loop(const term& node, bool effects) const;

  /// Makes a call or output node of a routine, without running type rules.
  node_ref link(const op_entry& op, dtype type, std::uint64_t payload,
                const operand_refs& operands) {
    term node = operation_term(op, type, operands.data(), payload);
    node.unexpanded = node.unexpanded || !op.owner->run;
    node.shaped = node.shaped || op.owner->is_shaped();
    for (const node_ref root : op.owner->run ? std::span<const node_ref>() : op.owner->body) {
      node.loops.enclose_in(root->loops.highest);
    }
    if (op.array == array_kind::slice) {
      node.varying = operands[2]->kind != role::constant;
    }
    // No rule may drop a collective, as it might do so on one rank alone.
    return intern(node, op.owner->effects || op.owner->is_collective());
  }

  node_ref list_for(const routine& called, std::span<const node_ref> operands, bool settled) {
    node_ref list = constant(dtype::boolean, end_of_list);
    for (std::size_t i = operands.size(); i-- > 0;) {
      node_ref given = passed(called, i, operands[i]);
      // The body's array ops need their operands' shapes, but get the operands only after
      // optimization, so pin the shapes now.
      given =
          called.is_shaped() && !settled ? make<array_op<array_kind::pin>>(given, given) : given;
      list = make<arguments_op>(given, list);
    }
    return list;
  }

  node_ref cast(node_ref node, dtype to);

  /// Throws if the op does not take operands of these types.
  typing::signature signature_of(const op_info& op, const dtype* types) const {
    const typing::signature typed =
        op.typing({types, op.part == op_form::call ? operand_count(op) : op.arity});
    if (typed.error != type_error::none) {
      refuse(std::string(op.name) + ' ' + explanation(typed.error));
    }
    return typed;
  }

  /// Converts an operand to the dtype that the routine takes, or throws if it does not fit.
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

  /// Registers a user-defined op. Ops are identified by name, so two with one name are an error.
  void enrol(const op_entry& given);

  /// The key under which routines merge. Composites are equal if their bodies are, and the
  /// derivatives of one collective if their roles and dtypes are. Any other routine equals only
  /// itself.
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
