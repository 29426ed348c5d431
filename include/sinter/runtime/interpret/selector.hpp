// Instruction selection: which of the interpreter's kernels run each statement of a loop program.
#pragma once

#include <sinter/runtime/interpret/assembler.hpp>
#include <sinter/runtime/interpret/casts.hpp>
#include <sinter/runtime/interpret/checkpoint_kernels.hpp>
#include <sinter/runtime/interpret/library_kernels.hpp>
#include <sinter/runtime/interpret/loop_tape.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

class selector {
public:
  program code;

  /// An input may be any node, whose value the program then reads instead of computing it.
  [[gnu::cold]] selector(const arena& nodes, const node_list& inputs, const node_list& roots)
      : nodes_(nodes), loop_(nodes, inputs, roots), out_(code), values_(loop_.steps.size()) {
    place_values(inputs);
    for (const section where : {prologue, body}) {
      where_ = where;
      translate(loop_.program.sections[where == body ? 1 : 0].code);
    }
    for (std::size_t i = 0; i < roots.size(); ++i) {
      move({code.outputs[i].at, values_[loop_.roots[i]].type}, values_[loop_.roots[i]]);
    }
    out_.finish(granule_of);
  }

private:
  /// Each of the first values that the body takes from the prologue has a register, which is filled
  /// once. Any more are repeated at each use, so that scratch memory does not grow with them.
  static constexpr std::size_t most_hoisted = 24;

  [[nodiscard]] node_ref node_at(step_index i) const { return loop_.steps[i].node; }

  /// Inputs and outputs have places of their own, which a call may point at the caller's memory.
  void place_values(const node_list& inputs) {
    std::vector<location> given;
    given.reserve(inputs.size());
    for (const node_ref each : inputs) {
      given.push_back(out_.add_port(each->varying ? code.arrays : code.parameters, each->type));
    }
    for (const step_index root : loop_.roots) {
      const location own = out_.add_port(code.outputs, node_at(root)->type);
      if (node_at(root)->varying && values_[root].at == nowhere) {
        values_[root] = own;
      }
    }
    for (step_index i = 0; i < values_.size(); ++i) {
      const term& node = *node_at(i);
      if (node.kind == role::constant) {
        values_[i] = out_.constant(node.type, scalar_of(node.type, node.payload));
      } else if (node.kind == role::argument) {
        values_[i] = given[node.payload];
      } else if (values_[i].at == nowhere && !is_hidden(&node) && !is_loop_frame(node)) {
        values_[i] = out_.in_slot(loop_.steps[i].is_in_body() ? body : prologue, node.type,
                                  loop_.program.homes[i].slot);
      }
      values_[i].uses = loop_.steps[i].uses;
    }
  }

  void translate(statement_block block) {
    for (const statement& each :
         std::span(loop_.program.statements).subspan(block.first, block.size)) {
      if (each.is_region()) {
        const std::size_t skip =
            out_.emit_jump(body, jump::unless_any, in_lanes(values_[each.step]), each.wanted);
        translate(each.nested);
        out_.land(body, skip);
      } else if (each.is_loop) {
        repeat(each);
      } else if (loop_part_of(*node_at(each.step)) == loop_part::result) {
        move(values_[each.step], values_[loop_.steps[each.step].operands[1]]);
      } else if (has_list(*node_at(each.step))) {
        op_call(each.step);
      } else if (is_call(node_at(each.step))) {
        routine_call(each.step);
      } else if (node_at(each.step)->arity != 0) {
        operation(each.step);
      }
      out_.end_statement();
    }
  }

  void repeat(const statement& own) {
    const step_index* const operands = loop_.steps[own.step].operands;
    const bool replays = is_replay(loop_.steps.data(), loop_.program.homes.data(), own.step);
    const location left = out_.constant(dtype::float64, {});
    const location position = out_.constant(dtype::uint32, {});
    std::vector<location> checkpoints;
    assign_states(own.step, 1);
    if (replays) {
      const location counts[] = {values_[operands[0]], outer_left_, left, position};
      out_.emit(where_, {.kernel = to_start, .is_exact = true}, {}, {&position, 1});
      move_checkpoint(own.step, checkpoints, position, save_checkpoint);
      out_.emit(where_, {.kernel = to_restart, .is_exact = true}, {}, counts);
      move_checkpoint(own.step, checkpoints, position, load_checkpoint);
    } else {
      out_.emit(where_, {.kernel = copy_first<double>}, {&left, 1}, {&values_[operands[0]], 1});
    }
    const std::size_t top = out_.emit_jump(where_, jump::count_down, left);
    const bool ends_early = !node_at(operands[1])->is_constant();
    const std::size_t exit =
        ends_early ? out_.emit_jump(where_, jump::unless_any, values_[operands[1]]) : top;
    outer_left_ = left;
    translate(own.nested);
    assign_states(own.step, 2);
    if (replays) {
      out_.emit(where_, {.kernel = to_next_position, .is_exact = true}, {}, {&position, 1});
      move_checkpoint(own.step, checkpoints, position, save_checkpoint);
    }
    out_.emit_jump_back(where_, top, left);
    out_.land(where_, top);
    out_.land(where_, exit);
  }

  /// Saves or loads each state of a replay. The first call makes the room for that.
  void move_checkpoint(step_index loop, std::vector<location>& checkpoints,
                       const location& position, block_kernel kernel) {
    std::size_t k = 0;
    for (step_index carry = loop; (carry = loop_.program.homes[carry].next_result) != no_step;
         ++k) {
      const location& state = values_[loop_.steps[carry].operands[0]];
      if (k == checkpoints.size()) {
        checkpoints.push_back(out_.checkpoints(state.type));
      }
      const location width =
          out_.constant(dtype::uint32, scalar_of(dtype::uint32, held_size(state.type)));
      const location given[] = {state, checkpoints[k], position, width};
      out_.emit(where_, {.kernel = kernel, .is_exact = true}, {&state, 1}, given);
    }
  }

  /// Moves one operand of each carry to its state. A value that is a state itself is copied first.
  void assign_states(step_index loop, std::size_t slot) {
    std::vector<std::pair<location, location>> moves;
    for (step_index carry = loop; (carry = loop_.program.homes[carry].next_result) != no_step;) {
      const step_index given = loop_.steps[carry].operands[slot];
      auto& [to, from] =
          moves.emplace_back(values_[loop_.steps[carry].operands[0]], values_[given]);
      if (loop_part_of(*node_at(given)) == loop_part::state && to.at != from.at) {
        from = apply(movers_of(from.type).copies, out_.temporary(where_, from.type), from);
      }
    }
    for (const auto& [to, from] : moves) {
      move(to, from);
    }
    out_.end_statement();
  }

  location apply(block_kernel kernel, const location& result, const location& operand) {
    out_.emit(where_, {kernel}, {&result, 1}, {&operand, 1});
    return result;
  }

  /// Whether it lacks some of the lanes that a kernel of this section reads.
  [[nodiscard]] bool is_short(const location& value) const {
    return value.is_single || (value.is_number && where_ == body);
  }

  void move(const location& to, const location& from) {
    if (is_short(from) || to.at != from.at) {
      apply(is_short(from) ? movers_of(from.type).spreads : movers_of(from.type).copies, to, from);
    } else {
      // The value gets other uses under its new name, so a superinstruction must store it.
      out_.end_superinstruction();
    }
  }

  /// The value in every lane that a kernel of this section reads.
  location in_lanes(const location& value) {
    if (!is_short(value)) {
      return value;
    }
    const block_kernel spreads = movers_of(value.type).spreads;
    for (const auto& [number, repeated] : hoisted_) {
      if (number == value.at) {
        return repeated;
      }
    }
    if (where_ == prologue || hoisted_.size() == most_hoisted) {
      return apply(spreads, out_.temporary(where_, value.type), value);
    }
    const location& repeated = hoisted_.emplace_back(value.at, out_.reserved(value.type)).second;
    out_.emit(setup, {spreads}, {&repeated, 1}, {&value, 1});
    return repeated;
  }

  /// A weak dtype is cast like the type that holds it. Without a `result`, the value stays where it
  /// is if none of its bits change.
  location cast(location value, dtype to, const location* result = nullptr) {
    const dtype target = is_weak(to) ? about(to).held : to;
    for (dtype type = value.type; type != target;) {
      const cast_step next = step_towards(type, target);
      type = next.to;
      if (next.kernel != nullptr) {
        const bool is_last = type == target && result != nullptr;
        value = apply(next.kernel, is_last ? *result : out_.temporary(where_, type), value);
      }
    }
    value.type = about(target).held;
    if (result != nullptr) {
      move(*result, value);
    }
    return value;
  }

  /// Where the results of a call go. One that is not used has a temporary.
  std::vector<location> results_of(step_index i, std::span<const dtype> types) {
    std::vector<location> results(types.size());
    while ((i = loop_.program.homes[i].next_result) != no_step) {
      if (results.empty()) {
        move(values_[i], out_.constant(dtype::boolean, scalar_of(dtype::boolean, 1)));
      } else {
        results[node_at(i)->payload] = values_[i];
      }
    }
    for (std::size_t k = 0; k < results.size(); ++k) {
      results[k] = results[k].at != nowhere ? results[k] : out_.temporary(where_, types[k]);
    }
    return results;
  }

  void op_call(step_index i) {
    const node_ref node = node_at(i);
    std::vector<location> operands;
    for_each_operand(loop_.steps.data(), i,
                     [&](step_index each) { operands.push_back(in_lanes(values_[each])); });
    const std::vector results = results_of(i, std::vector(result_count(node), node->type));
    append(operands, results);
    out_.emit(where_, {.kernel = user_kernel_for(node), .is_exact = true}, results, operands);
  }

  void routine_call(step_index i) {
    const std::shared_ptr<const routine>& called = nodes_.called_by(node_at(i));
    if (!called->run) {
      reject_node(nodes_, node_at(i),
                  {"the nested function ", called->name, " was not replaced by its body"});
    }
    code.routines.push_back(called);
    std::vector<location> operands;
    for_each_operand(loop_.steps.data(), i, [&](step_index each) {
      const bool is_array = called->operands[operands.size()].is_array;
      operands.push_back(is_array ? in_lanes(values_[each]) : values_[each]);
    });
    const std::vector results = results_of(i, called->results);
    out_.emit(where_, {.called = called.get(), .is_exact = true}, results, operands);
  }

  void operation(step_index i) {
    const node_ref node = node_at(i);
    const op_entry& op = op_at(node);
    location& result = values_[i];
    location all[max_arity]{};
    const std::span operands(all, node->arity);
    bool is_uniform = about(result.type).kind == reals;
    for (std::size_t k = 0; k < operands.size(); ++k) {
      operands[k] = values_[loop_.steps[i].operands[k]];
      is_uniform = is_uniform && operands[k].type == result.type;
    }
    if (is_a<after_op>(*node)) {
      move(result, operands[0]);
      return;
    }
    if (is_uniform && position_among(op, tile_ops{}) != 0) {
      out_.emit_cheap(where_, op, result, operands);
      return;
    }
    for (location& each : operands) {
      each = in_lanes(each);
    }
    if (op.is_cast) {
      if (needs_admission(*node)) {
        check_range(operands[0], node->operands[0]->type, node->type);
      }
      cast(operands[0], node->type, &result);
    } else if (op.position != library_size) {
      library_operation(node, result, operands);
    } else {
      out_.emit(where_, {.kernel = user_kernel_for(node), .is_exact = true}, {&result, 1},
                operands);
    }
  }

  [[nodiscard]] block_kernel user_kernel_for(node_ref node) const {
    const block_kernel kernel = op_at(node).kernel == nullptr ? nullptr : op_at(node).kernel(*node);
    if (kernel == nullptr) {
      lacks_kernel(node, "give it an `eval` that takes them, and name them in its `dtypes`");
    }
    return kernel;
  }

  /// An op without a kernel for its types computes in wider ones.
  void library_operation(node_ref node, location& result, std::span<location> operands) {
    const op_entry& op = op_at(node);
    dtype types[max_arity]{};
    std::ranges::transform(operands, types, &location::type);
    if (const block_kernel kernel = library_kernel(op, types)) {
      const std::uint32_t lanes = where_ == prologue ? least_lanes(op, types[0]) : 0;
      out_.emit(where_, {.kernel = kernel, .lanes = lanes}, {&result, 1}, operands);
      result.is_single = lanes != 0;
      return;
    }
    const dtype common = promote(types[0], types[op.arity - 1]);
    const dtype hub = is_inexact(common) ? common : wider(common);
    const typing::signature typed = signature_for(op, {hub, hub});
    const block_kernel kernel = library_kernel(op, typed.operands);
    if (kernel == nullptr) {
      lacks_kernel(node, "the optimizer should have replaced it");
    }
    for (std::size_t k = 0; k < operands.size(); ++k) {
      operands[k] = cast(operands[k], typed.operands[k]);
    }
    const location wide_result = out_.temporary(where_, typed.result);
    out_.emit(where_, {kernel}, {&wide_result, 1}, operands);
    cast(wide_result, result.type, &result);
  }

  void check_range(const location& plain, dtype from, dtype to) {
    const auto named = [&](dtype type) {
      return out_.constant(dtype::uint8, scalar_of(dtype::uint8, index_of(type)));
    };
    const location operands[] = {plain, named(from), named(to)};
    out_.emit(prologue, {.kernel = admit, .is_exact = true}, {}, operands);
  }

  [[noreturn]] void lacks_kernel(node_ref node, const char* remedy) const {
    std::string types;
    for (std::size_t slot = 0; slot < operand_count(*node); ++slot) {
      types = joined({types, types.empty() ? "" : " and ", operand_at(*node, slot).type});
    }
    reject_node(nodes_, node, {node->op->name, " has no kernel for ", types, "; ", remedy});
  }

  const arena& nodes_;
  loop_tape loop_;
  assembler out_;
  /// For each step.
  std::vector<location> values_;
  section where_ = prologue;
  /// The steps that are left of the loop that has begun last.
  location outer_left_;
  /// The place of a number, and the register that repeats it.
  std::vector<std::pair<place, location>> hoisted_;
};

inline program program_for(const arena& nodes, const node_list& inputs, const node_list& roots) {
  return selector(nodes, inputs, roots).code;
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
