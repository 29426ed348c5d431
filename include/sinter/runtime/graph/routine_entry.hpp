// A routine: an op that is defined at run time, with any number of operands and outputs.
//
// A term has three operands and one result, so a use of a routine takes several terms: a list
// `arguments(x, arguments(y, ...))` that ends in a constant, a `call` of that list, and one
// `output` of that call for each result, with the result's index as its payload. Users see only the
// outputs. An op that a term cannot hold has the same form; see expr/call.hpp.
//
// The output of a bucket is an array op, `slice(call, operand, shape)`. Its derivative goes
// straight to that operand: the call has a boolean dtype, so no derivative flows through it.
#pragma once

#include <sinter/runtime/graph/bucket.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

struct routine {
  struct operand {
    dtype type;
    /// If false, the operand must not depend on any array.
    bool is_array;
  };

  std::string name;
  declared_name declared{name};
  std::vector<operand> operands;
  /// A routine without results still has one output, `true`, which is used for ordering.
  std::vector<dtype> results;

  /// A routine with effects never merges, and runs once for each element.
  bool effects = false;

  /// Runs on `count` elements of each operand and result. No result overlaps another, or an
  /// operand. If this is empty, the routine is a composite, which an optimizer replaces by its
  /// body.
  std::function<void(const void* const* operands, void* const* results, std::size_t count)> run;

  /// The routine's formula, if any: a root for each result, in a graph whose inputs are the
  /// operands.
  std::shared_ptr<arena> body_nodes;
  node_list body;

  /// Set for a bucket. Its `run` takes one operand buffer and one result buffer, which may be the
  /// same.
  std::unique_ptr<const bucket> whole;

  op_entry call;
  op_entry output;

  explicit routine(std::string_view given) : name(given) {
    call.name = name;
    call.id = absorb(digest_of(name), 2);
    call.lengthy = true;
    call.owner = this;
    output = call;
    output.id = absorb(digest_of(name), 3);
    output.lengthy = false;
    call.part = op_form::call;
    output.part = op_form::result;
  }

  routine(std::string_view given, bucket slices, dtype from, dtype to, decltype(run) on_buffer)
      : routine(given) {
    operands.assign(slices.slices.size(), {from, true});
    results.assign(slices.slices.size(), to);
    run = std::move(on_buffer);
    whole = std::make_unique<bucket>(std::move(slices));
    call.array = array_kind::bucket;
    output.array = array_kind::slice;
    output.arity = 3;
  }

  routine(const routine&) = delete;
  routine& operator=(const routine&) = delete;
  ~routine() = default;

  [[nodiscard]] bool is_collective() const { return whole != nullptr && whole->ranks != nullptr; }

  [[nodiscard]] bool is_shaped() const {
    return whole != nullptr || std::ranges::any_of(body, &term::shaped);
  }
};

/// The routine of which this node is an output, or null.
inline const routine* routine_of(node_ref node) {
  const routine* owner = node->op == nullptr ? nullptr : op_at(node).owner;
  return owner != nullptr && node->op == &owner->output ? owner : nullptr;
}

/// The bucket of which this node is the call or a slice, or null.
inline const bucket* bucket_of(node_ref node) {
  return kind_of(*node) >= array_kind::bucket ? op_at(node).owner->whole.get() : nullptr;
}

inline bool is_collective(node_ref node) {
  return bucket_of(node) != nullptr && op_at(node).owner->is_collective();
}

/// Names the collective, if the node is a result of `all_reduce` that has no name yet. For float16,
/// that result is a cast of the collective.
inline void name_collective(node_ref node, const std::string& name) {
  node = node->type == dtype::float16 && node->arity == 1 && node->op->is_cast ? node->operands[0]
                                                                               : node;
  if (is_collective(node) && bucket_of(node)->slices[node->payload].name.empty() &&
      bucket_of(node)->slices.size() == 1) {
    bucket_of(node)->slices[0].name = name;
  }
}

inline bool is_call(node_ref node) { return detail::form_of(*node) == op_form::call; }

inline bool is_result(node_ref node) { return detail::form_of(*node) == op_form::result; }

/// The number of results of an op or a routine, given its call or one of them. It is 1 for any
/// other node.
inline std::size_t result_count(node_ref node) {
  if (!is_call(node) && !is_result(node)) {
    return 1;
  }
  return has_list(*node) ? node->op->call_results
                         : std::max<std::size_t>(op_at(node).owner->results.size(), 1);
}

/// Whether the node is a call or a part of its argument list, and so not a value that users see.
inline bool is_hidden(node_ref node) {
  return node->kind == role::constant ? node->type == dtype::boolean && node->payload == end_of_list
                                      : is_a<arguments_op>(*node) || is_call(node);
}

inline node_list operands_in_list(node_ref list) {
  node_list all;
  for (; list->arity != 0; list = list->operands[1]) {
    all.push_back(list->operands[0]);
  }
  return all;
}

inline node_list arguments_of(node_ref call) { return operands_in_list(call->operands[0]); }

/// The name of its op or routine; or "input", "parameter" or "constant".
inline std::string_view op_name(node_ref node) {
  if (node->kind == role::argument) {
    return node->varying ? "input" : "parameter";
  }
  return node->kind == role::constant ? "constant" : node->op->name;
}

/// The operands of a value, including ordering inputs. For a result, they are the call's
/// arguments.
inline node_list direct_operands(node_ref node) {
  return is_result(node) ? arguments_of(node->operands[0])
                         : node_list(node->operands, node->operands + node->arity);
}

/// A value's operands, as users see them.
inline node_list data_operands(node_ref node) {
  if (!is_a<after_op>(*node)) {
    return direct_operands(node);
  }
  while (is_a<after_op>(*node)) {
    node = node->operands[0];
  }
  return {node};
}

/// The ordering inputs of a node. `after(x, a, b)` is stored as `after(after(x, b), a)`.
inline node_list waited_for(node_ref node) {
  node_list all;
  for (; is_a<after_op>(*node); node = node->operands[0]) {
    all.push_back(node->operands[1]);
  }
  return all;
}

} // namespace sinter::detail::runtime
