// From a lowered graph to instructions: which kernels compute each node, and in which section.
#pragma once

#include <sinter/runtime/graph/traverse.hpp>
#include <sinter/runtime/interpret/assembler.hpp>
#include <sinter/runtime/interpret/casts.hpp>
#include <sinter/runtime/interpret/library_kernels.hpp>
#include <sinter/runtime/interpret/messages.hpp>
#include <sinter/runtime/interpret/rare_branches.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

inline std::string name_of_input(node_ref input) {
  return input->name != nullptr ? input->name : joined({"x", std::size_t{input->payload}});
}

inline port& describe_input(program& code, std::uint32_t position, node_ref node) {
  port& input = code.inputs[position];
  input.name = name_of_input(node);
  input.name_id = digest_of(input.name);
  input.type = node->type;
  input.is_array = node->varying;
  code.names[code.entry_for(input.name_id)] = position + 1;
  return input;
}

/// `weak` is the root's dtype before it was made one that can be stored.
inline void describe_output(port& output, node_ref root, dtype weak) {
  output.type = root->type;
  output.converts = !is_weak(weak) || (is_inexact(weak) && about(weak).held == root->type);
}

/// An input may be any node, whose value the program then reads instead of computing it.
class planner {
public:
  planner(const arena& nodes, const node_list& inputs, const node_list& roots, program& code)
      : nodes_(nodes), inputs_(inputs), rare_(inputs, roots), out_(code) {
    for (const node_ref input : inputs) {
      known_[input] =
          1 + (input->varying ? out_.incoming(input->type) : out_.in_cell(input->type, {}));
    }
  }

  void add_output(port& output, node_ref root, dtype weak) {
    depth_first(
        root, [&](node_ref node) { return known_[node] != 0; },
        [&](node_ref node) {
          if (node->varying) {
            enter_branch(rare_.condition_of(node));
          }
          known_[node] = 1 + translate(node);
        },
        [](node_ref node) { return is_pin(kind_of(*node)) ? std::size_t{1} : node->arity; });
    enter_branch(nullptr);
    value_index value = value_of(root);
    if (out_.made_in(value) != body) {
      value = step(body, movers_of(root->type).spreads, root->type, value);
    } else if (out_.has_place(value)) {
      value = step(body, movers_of(root->type).copies, root->type, value);
    }
    describe_output(output, root, weak);
    out_.send_out(value, output);
  }

  void finish() {
    program& code = out_.code;
    for (std::uint32_t i = 0; i < inputs_.size(); ++i) {
      out_.take_in(value_of(inputs_[i]), describe_input(code, i, inputs_[i]));
    }
    out_.finish(granule_of(out_.has_floats()));
  }

private:
  /// Each of the first values that the body takes from the prologue has a register, which is filled
  /// once. Any more are repeated at each use, so that scratch memory does not grow with them.
  static constexpr std::size_t most_hoisted = 24;

  [[noreturn, gnu::cold]] void refuse(node_ref node, message cause) const {
    throw argument_error(nodes_.sources.cite(vertex_at(node).from, joined(cause)));
  }

  [[nodiscard]] value_index value_of(node_ref node) const { return known_.at(node) - 1; }

  static section section_of(node_ref node) { return node->varying ? body : prologue; }

  [[gnu::noinline]] value_index step(section where, instruction what, dtype type,
                                     std::span<const value_index> operands) {
    const value_index result = out_.result(where, type);
    out_.emit(where, what, {&result, 1}, operands);
    return result;
  }
  value_index step(section where, block_kernel kernel, dtype type, value_index operand) {
    return step(where, {kernel}, type, {&operand, 1});
  }

  /// The body's next instructions are needed only where this condition holds, unless it is null.
  void enter_branch(node_ref condition) {
    if (condition != branch_ && branch_ != nullptr) {
      out_.end_branch();
    }
    if (condition != branch_ && condition != nullptr) {
      out_.begin_branch(in_lanes(body, value_of(condition)));
    }
    branch_ = condition;
  }

  /// The value in every lane that a kernel of this section reads.
  value_index in_lanes(section where, value_index value) {
    const dtype type = out_.type_of(value);
    if (out_.made_in(value) == where && !out_.is_single(value)) {
      return value;
    }
    if (where == prologue) {
      return step(prologue, movers_of(type).spreads, type, value);
    }
    for (std::size_t i = 0; i < hoisted_count_; ++i) {
      if (hoisted_[i].single == value) {
        return hoisted_[i].repeated;
      }
    }
    const bool hoists = hoisted_count_ < most_hoisted;
    const value_index repeated = step(hoists ? setup : body, movers_of(type).spreads, type, value);
    if (hoists) {
      hoisted_[hoisted_count_++] = {value, repeated};
    }
    return repeated;
  }

  /// A weak dtype is cast like the type that holds it.
  value_index cast(section where, value_index value, dtype to) {
    const dtype target = is_weak(to) ? about(to).held : to;
    for (dtype type = out_.type_of(value); type != target;) {
      const cast_step next = step_towards(type, target);
      type = next.to;
      if (next.kernel != nullptr || type == target) {
        value =
            step(where, next.kernel != nullptr ? next.kernel : movers_of(type).copies, type, value);
      }
    }
    return value;
  }

  /// For the outputs of a call, the first of their values.
  value_index translate(node_ref node) {
    if (node->kind == role::constant) {
      return out_.in_cell(node->type, cell_of(node->type, node->payload));
    }
    if (node->kind != role::operation) {
      refuse(node, {"an output needs ", name_of_input(node), ", which is not among the inputs"});
    }
    if (is_a<after_op>(*node) || is_a<arguments_op>(*node) || is_pin(kind_of(*node))) {
      return value_of(node->operands[0]);
    }
    if (routine_of(node) != nullptr) {
      return value_of(node->operands[0]) + static_cast<value_index>(node->payload);
    }
    return is_call(node) ? call(node) : operation(node);
  }

  [[gnu::cold]] value_index call(node_ref node) {
    const std::shared_ptr<const routine>& called = nodes_.called_by(node);
    if (!called->run) {
      refuse(node, {"the nested function ", called->name, " was not replaced by its body"});
    }
    out_.code.routines.push_back(called);
    const section where = section_of(node);
    std::vector<value_index> operands;
    for (const node_ref operand : arguments_of(node)) {
      const bool is_array = called->operands[operands.size()].is_array;
      operands.push_back(is_array ? in_lanes(where, value_of(operand)) : value_of(operand));
    }
    std::vector<value_index> results;
    for (const dtype type : called->results) {
      results.push_back(out_.result(where, type));
    }
    out_.emit(where, {.called = called.get(), .is_exact = true}, results, operands);
    return results.empty() ? out_.in_cell(dtype::boolean, cell_of(dtype::boolean, 1)) : results[0];
  }

  value_index operation(node_ref node) {
    const op_entry& op = op_at(node);
    const section where = section_of(node);
    value_index all[max_arity]{};
    const std::span operands(all, node->arity);
    const dtype held = about(node->type).held;
    bool is_uniform = about(held).kind == reals;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      operands[i] = value_of(node->operands[i]);
      is_uniform = is_uniform && out_.type_of(operands[i]) == held;
    }
    if (const std::uint8_t cheap = chain_number(op, chained_ops{}); cheap != 0 && is_uniform) {
      return step(where, {.cheap_op = cheap, .commutes = op.commutative}, held, operands);
    }
    for (value_index& each : operands) {
      each = in_lanes(where, each);
    }
    if (op.is_cast) {
      if (where == prologue && is_checked(node->operands[0]->type, node->type)) {
        check_range(operands[0], node->operands[0]->type, node->type);
      }
      return cast(where, operands[0], node->type);
    }
    if (op.position != library_size) {
      return library_operation(node, operands);
    }
    const block_kernel kernel = op.kernel == nullptr ? nullptr : op.kernel(*node);
    if (kernel == nullptr) {
      lacks_kernel(node, "give it an `eval` that takes them, and name them in its `dtypes`");
    }
    return step(where, {.kernel = kernel, .is_exact = true}, node->type, operands);
  }

  value_index library_operation(node_ref node, std::span<value_index> operands) {
    const op_entry& op = op_at(node);
    const section where = section_of(node);
    dtype types[max_arity]{};
    for (std::size_t i = 0; i < operands.size(); ++i) {
      types[i] = out_.type_of(operands[i]);
    }
    if (const block_kernel kernel = library_kernel(op, types)) {
      const std::uint32_t lanes = where == prologue ? least_lanes(op, types[0]) : 0;
      return step(where, {.kernel = kernel, .lanes = lanes}, node->type, operands);
    }
    const dtype common = promote(types[0], types[op.arity - 1]);
    const dtype hub = is_inexact(common) ? common : wider(common);
    const typing::signature typed = signature_for(op, {hub, hub});
    const block_kernel kernel = library_kernel(op, typed.operands);
    if (kernel == nullptr) {
      lacks_kernel(node, "the optimizer should have replaced it");
    }
    for (std::size_t i = 0; i < operands.size(); ++i) {
      operands[i] = cast(where, operands[i], typed.operands[i]);
    }
    return cast(where, step(where, {kernel}, typed.result, operands), about(node->type).held);
  }

  void check_range(value_index plain, dtype from, dtype to) {
    const auto named = [&](dtype type) {
      return out_.in_cell(dtype::uint8, cell_of(dtype::uint8, index_of(type)));
    };
    const value_index operands[] = {plain, named(from), named(to)};
    out_.emit(prologue, {.kernel = admit, .is_exact = true}, {}, operands);
  }

  [[noreturn, gnu::cold]] void lacks_kernel(node_ref node, const char* remedy) const {
    std::string types;
    for (const node_ref operand : operands_of(node)) {
      types = joined({types, types.empty() ? "" : " and ", operand->type});
    }
    refuse(node, {node->op->name, " has no kernel for ", types, "; ", remedy});
  }

  const arena& nodes_;
  const node_list& inputs_;
  rare_branches rare_;
  node_ref branch_ = nullptr;
  assembler out_;
  /// Each node's value, plus one.
  node_map<value_index> known_;
  struct {
    value_index single;
    value_index repeated;
  } hoisted_[most_hoisted]{};
  std::size_t hoisted_count_ = 0;
};

/// The roots stand for those that were `written`.
inline program program_for(const arena& nodes, const node_list& inputs, const node_list& roots,
                           const node_list& written) {
  program code(inputs.size(), roots.size());
  planner steps(nodes, inputs, roots, code);
  for (std::size_t i = 0; i < roots.size(); ++i) {
    steps.add_output(code.outputs[i], roots[i], written[i]->type);
  }
  steps.finish();
  return code;
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
