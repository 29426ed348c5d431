// From the statements of a loop program to primitives.
#pragma once

#include <sinter/runtime/interpret/casts.hpp>
#include <sinter/runtime/interpret/loop_tape.hpp>
#include <sinter/runtime/interpret/scalars.hpp>
#include <sinter/runtime/jit/coverage.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

class translator {
public:
  primitive_list list;

  /// Each node of the tape `is_emitted`. `ports` has the position of each input, and then of each
  /// result. It stops when the list has more than `most_primitives`.
  translator(const exec::loop_tape& loop, std::span<const std::uint32_t> ports,
             std::uint32_t register_size)
      : list(register_size), loop_(loop), ports_(ports), values_(loop.steps.size()) {
    for (step_index i = 0; i < values_.size(); ++i) {
      if (node_at(i).kind == role::constant) {
        values_[i] = constant(node_at(i));
      }
    }
    for (const loop_section& section : loop.program.sections) {
      translate(section.code);
    }
    if (!is_full()) {
      store_results();
    }
  }

private:
  [[nodiscard]] const term& node_at(step_index i) const { return *loop_.steps[i].node; }

  [[nodiscard]] bool is_full() const { return list.all.size() > most_primitives; }

  static std::uint8_t lane_width(dtype type) { return exec::held_size(type) == 8 ? 8 : 4; }

  void translate(statement_block block) {
    const auto statements = std::span(loop_.program.statements).subspan(block.first, block.size);
    for (auto each = statements.begin(); each != statements.end() && !is_full(); ++each) {
      if (each->is_region()) {
        // A rare choice has one region, just before it.
        region(*each,
               !each[1].is_region() && class_of(node_at(each[1].step)) == op_class::rare_choice);
      } else if (each->is_loop) {
        repeat(*each);
      } else {
        values_[each->step] = value_of(each->step);
      }
    }
  }

  value_id value_of(step_index i) {
    const term& node = node_at(i);
    if (node.arity == 0) {
      return input(node);
    }
    if (node.op->loop == loop_part::result) {
      return copy_of(operand_of(i, 1), loop_.steps[i].is_in_body());
    }
    if (!node.op->is_cast) {
      const std::array types = held_operands(node);
      const op_entry& op = op_at(&node);
      return traced(i, trace_of(node), exec::library_kernel(op, types.data()));
    }
    if (node.operands[0]->type == dtype::weak_integer && is_long(node.type)) {
      return traced(i, whole_to_long,
                    exec::direct_step(dtype::float64, about(node.type).held)->kernel);
    }
    return cast(operand_of(i, 0), node.operands[0]->type, node.type);
  }

  [[nodiscard]] value_id operand_of(step_index i, std::size_t slot) const {
    return values_[loop_.steps[i].operands[slot]];
  }

  /// A value of its own, which is never merged with another.
  value_id copy_of(value_id x, bool varying) {
    return list.add(
        {opcode::copy, list[x].width, {x, no_value, no_value}, 0, list[x].is_mask, varying});
  }

  /// A state is a `copy` of its start, and is assigned its next value at the end of each step.
  void repeat(const statement& own) {
    const bool varying = loop_.steps[own.step].is_in_body();
    std::vector<step_index> carries;
    for (step_index i = own.step; (i = loop_.program.homes[i].next_result) != no_step;) {
      carries.push_back(i);
      const value_id start = operand_of(i, 1);
      values_[loop_.steps[i].operands[0]] =
          copy_of(list[start].is_mask ? list.resized(start, mask_width_) : start, varying);
    }
    const bool replays = is_replay(loop_.steps.data(), loop_.program.homes.data(), own.step);
    if (replays) {
      move_checkpoint(to_start, carries, varying);
      move_checkpoint(to_restart, carries, varying);
    }
    list.loop(replays ? no_value : operand_of(own.step, 0), varying, [&] {
      translate(own.nested);
      const value_id ended =
          is_full() ? no_value : assign_states(carries, loop_.steps[own.step].operands[1], varying);
      if (replays) {
        move_checkpoint(to_next, carries, varying);
      }
      return ended;
    });
  }

  /// The states of a replay are loaded where it restarts, and saved at any other position.
  void move_checkpoint(seeking where, const std::vector<step_index>& carries, bool varying) {
    list.add({.code = opcode::seek, .immediate = where, .varying = varying});
    for (const step_index carry : carries) {
      value_id& state = values_[loop_.steps[carry].operands[0]];
      const bool loads = where == to_restart;
      const value_id moved = list.add({loads ? opcode::restore : opcode::save,
                                       list[state].width,
                                       {loads ? no_value : state, no_value, no_value},
                                       carry,
                                       loads && list[state].is_mask,
                                       varying});
      state = loads ? moved : state;
    }
  }

  /// Returns the lanes in which the loop has ended, or `no_value` if it runs to its count.
  value_id assign_states(const std::vector<step_index>& carries, step_index going, bool varying) {
    value_id ended = no_value;
    std::vector<value_id> nexts;
    for (const step_index carry : carries) {
      const value_id next = list.resized(operand_of(carry, 2), list[operand_of(carry, 0)].width);
      nexts.push_back(list[next].is_variable() ? copy_of(next, varying) : next);
      if (loop_.steps[carry].operands[0] == going) {
        const value_id stopped = list.invert(nexts.back());
        ended = list.across(
            unneeded_ == no_value ? stopped : list.combine(opcode::either, stopped, unneeded_));
      }
    }
    for (std::size_t k = 0; k < carries.size(); ++k) {
      const value_id state = operand_of(carries[k], 0);
      list.add({opcode::assign, list[state].width, {state, nexts[k], no_value}, 0, false, varying});
    }
    return ended;
  }

  void region(const statement& own, bool is_rare) {
    const value_id elsewhere = own.wanted ? list.invert(values_[own.step]) : values_[own.step];
    const value_id outer = unneeded_;
    unneeded_ = outer == no_value ? elsewhere : list.combine(opcode::either, outer, elsewhere);
    list.region(list.across(unneeded_), is_rare, true, [&] { translate(own.nested); });
    unneeded_ = outer;
  }

  value_id constant(const term& node) {
    const auto bits =
        std::bit_cast<std::array<std::uint64_t, 2>>(exec::scalar_of(node.type, node.payload));
    const value_id own = list.constant(lane_width(node.type), bits[0]);
    return node.type == dtype::boolean ? byte_to_mask(own) : own;
  }

  value_id byte_to_mask(value_id extended) {
    return list.compare(is_less, list.number(4, 0), list.apply(opcode::int32_to_float, extended));
  }

  value_id input(const term& node) {
    const auto stride = static_cast<std::uint8_t>(exec::held_size(node.type));
    const value_id read = list.add({.code = node.varying ? opcode::load : opcode::parameter,
                                    .width = lane_width(node.type),
                                    .immediate = ports_[node.payload],
                                    .varying = node.varying,
                                    .stride = stride});
    if (stride >= 4) {
      return read;
    }
    const value_id extended = list.merged({.code = opcode::extend,
                                           .width = 4,
                                           .operands = {read, no_value, no_value},
                                           .immediate = is_unsigned(node.type) ? 0U : 1U,
                                           .stride = stride});
    return node.type == dtype::boolean ? byte_to_mask(extended) : extended;
  }

  value_id cast(value_id x, dtype from, dtype to) {
    const std::uint8_t width = lane_width(to);
    if (is_long(to)) {
      return is_long(from)
                 ? x
                 : list.merged({opcode::widen, 8, {x, no_value, no_value}, int32_to_int64});
    }
    if (from == dtype::boolean) {
      return to == dtype::boolean ? x : list.indicator(x, width);
    }
    if (to == dtype::boolean) {
      return list.invert(list.compare(is_equal, x, list.number(list[x].width, 0)));
    }
    if (is_computed(from)) {
      return list.resized(x, width);
    }
    if (lane_width(from) == 8) {
      return long_to_double(list, x, !is_unsigned(from));
    }
    return width == 4 ? list.apply(opcode::int32_to_float, x)
                      : list.merged({opcode::widen, 8, {x, no_value, no_value}, from_int32});
  }

  /// `kernel` does the same as `record`, for any operands.
  value_id traced(step_index i, trace record, block_kernel kernel) {
    const term& node = node_at(i);
    value_id operands[max_arity]{};
    for (std::size_t k = 0; k < node.arity; ++k) {
      operands[k] = operand_of(i, k);
    }
    recorder own{list, lane_width(node.operands[node.arity - 1]->type), unneeded_};
    recorder::current = &own;
    const value_id common = record(operands);
    recorder::current = nullptr;
    return own.assumed == no_value
               ? common
               : with_rare_case(common, own.assumed, loop_.steps[i].is_in_body(), kernel,
                                {operands, node.arity});
  }

  /// A pack in which the op's assumption fails goes to the interpreter's kernel for the op.
  value_id with_rare_case(value_id common, value_id assumed, bool varying, block_kernel kernel,
                          std::span<const value_id> operands) {
    const auto add = [&, width = list[common].width](opcode code, value_id x, value_id y = no_value,
                                                     std::uint64_t immediate = 0) {
      return list.add({code, width, {x, y, no_value}, immediate, false, varying});
    };
    const value_id result = add(opcode::copy, common);
    list.region(assumed, true, varying, [&] {
      for (std::size_t k = 0; k < operands.size(); ++k) {
        add(opcode::pass, operands[k], no_value, k);
      }
      add(opcode::call, no_value, no_value, reinterpret_cast<std::uintptr_t>(kernel));
      add(opcode::assign, result, add(opcode::returned, no_value));
    });
    // The prologue keeps a value as soon as it is made, so that must be its last state.
    return varying ? result : add(opcode::copy, result);
  }

  /// A result may lie on an input, so all that is read from arrays is read before the first store.
  void store_results() {
    std::vector<primitive> stores;
    for (const step_index root : loop_.roots) {
      value_id result = values_[root];
      if (list[result].is_mask) {
        // Of the bits of 1.0f, this leaves a 1.
        result =
            list.apply(opcode::pack_bytes,
                       list.apply(opcode::shift_right, list.indicator(result, 4), no_value, 29));
      } else if (list[result].code == opcode::load) {
        result = list.apply(opcode::copy, result);
      }
      stores.push_back({opcode::store,
                        list[result].width,
                        {result, no_value, no_value},
                        ports_[ports_.size() - loop_.roots.size() + stores.size()],
                        false,
                        true,
                        static_cast<std::uint8_t>(exec::held_size(node_at(root).type))});
    }
    list.all.insert(list.all.end(), stores.begin(), stores.end());
  }

  const exec::loop_tape& loop_;
  std::span<const std::uint32_t> ports_;
  /// For each step.
  std::vector<value_id> values_;
  /// The lanes that do not take the current region.
  value_id unneeded_ = no_value;
  /// That of the states that are conditions.
  std::uint8_t mask_width_ = lane_width(loop_.program.carrier);
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
