// From primitives on whole values to primitives on single registers, for one of a loop's functions.
#pragma once

#include <sinter/runtime/jit/layout.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

/// The functions that a loop has in machine code.
enum class routine_kind : std::uint8_t {
  prologue,
  /// Any number of elements, a register at a time and under a mask.
  edge,
  /// Whole packs of several registers.
  wide,
  /// The same, with stores that go past the caches.
  streaming,
  /// Whole leaves of a sum. The registers of a pack are `leaf_lanes` elements apart.
  sums,
  /// The step of a scan, on one element after another. Each is repeated in all the lanes.
  in_order,
};

struct loop_format {
  routine_kind kind;
  std::uint32_t register_size;
  /// The elements in a pack.
  std::uint32_t lanes;
};

class unroller {
public:
  std::vector<primitive> code;

  unroller(const loop_layout& loop, const loop_format& format)
      : loop_(loop), source_(loop.primitives), format_(format), parts_(source_.size()) {
    code.reserve(source_.size() * (format.kind > routine_kind::edge ? usual_parts + 1 : 2));
    const bool is_body = format.kind != routine_kind::prologue;
    if (format.kind == routine_kind::in_order) {
      begin_scan();
    }
    for (value_id i = 0; i < source_.size(); ++i) {
      const primitive& each = source_[i];
      if (!loop.is_live[i] || std::ranges::count(states_, i, &scan_state::load) != 0) {
        continue;
      }
      if (each.code == opcode::constant) {
        parts_[i].fill(add(each));
      } else if (each.varying == is_body) {
        unroll(i);
      } else if (is_body && each.home != 0) {
        parts_[i].fill(add({.code = opcode::kept,
                            .width = each.width,
                            .is_mask = each.is_mask,
                            .home = each.home}));
      }
    }
    if (format.kind == routine_kind::in_order) {
      end_scan();
    }
  }

private:
  /// A state of a scan that stays in a register. One of another width goes through memory.
  struct scan_state {
    value_id load;
    value_id next;
  };

  /// The stores are the last primitives, and the first of them follows the last input.
  void begin_scan() {
    const auto stores = std::ranges::find(source_, opcode::store, &primitive::code);
    for (value_id i = 0; i < source_.size(); ++i) {
      const primitive& each = source_[i];
      if (loop_.is_live[i] && each.code == opcode::load && each.stride == each.width &&
          each.immediate < static_cast<std::size_t>(source_.end() - stores)) {
        unroll(i);
        for (std::uint32_t part = 0; part < part_count(each); ++part) {
          parts_[i][part] = add(opcode::copy, each, parts_[i][part]);
        }
        states_.push_back({i, stores[static_cast<std::ptrdiff_t>(each.immediate)].operands[0]});
      }
    }
    open_loops_.push_back(add({.code = opcode::begin_loop}));
  }

  void end_scan() {
    for (const auto [load, next] : states_) {
      for (std::uint32_t part = 0; part < part_count(source_[load]); ++part) {
        add(opcode::assign, source_[load], parts_[load][part], parts_[next][part]);
      }
    }
    add({.code = opcode::end_loop});
    hold_outer_values();
  }

  /// After the end of a loop: the next step needs all that this one has read from before the loop.
  void hold_outer_values() {
    const value_id start = open_loops_.back();
    open_loops_.pop_back();
    std::vector<value_id> outer;
    for (const primitive& each : std::span(code).subspan(start + 1)) {
      std::ranges::copy_if(each.operands, std::back_inserter(outer),
                           [&](value_id operand) { return operand < start; });
    }
    std::ranges::sort(outer);
    for (const value_id id : std::span(outer.begin(), std::unique(outer.begin(), outer.end()))) {
      add({.code = opcode::hold, .operands = {id, no_value, no_value}});
    }
  }

  value_id add(const primitive& made) {
    code.push_back(made);
    return static_cast<value_id>(code.size() - 1);
  }

  value_id add(opcode what, const primitive& like, value_id x, value_id y = no_value) {
    return add({what, like.width, {x, y, no_value}, like.immediate, like.is_mask, like.varying});
  }

  [[nodiscard]] std::uint32_t part_count(const primitive& each) const {
    return each.varying ? format_.lanes * each.width / format_.register_size : 1;
  }

  void unroll(value_id i) {
    const primitive& each = source_[i];
    auto& own = parts_[i];
    const auto& first = parts_[each.operands[0] == no_value ? i : each.operands[0]];
    std::uint32_t count = 1;
    if (each.code == opcode::across || each.code == opcode::compare_across) {
      own[0] = across(each);
    } else if (each.code == opcode::pass || each.code == opcode::call) {
      prepare_call(each);
    } else if (each.code == opcode::store && format_.kind == routine_kind::sums) {
      // The additions are those of `folds::by_packs`.
      primitive made = each;
      made.code = opcode::accumulate;
      made.operands[0] = add(opcode::add, each, add(opcode::add, each, first[0], first[1]),
                             add(opcode::add, each, first[2], first[3]));
      add(made);
    } else {
      count = each.code >= opcode::begin_region ? 1 : part_count(each);
      for (std::uint32_t part = 0; part < count; ++part) {
        own[part] = part_of(each, static_cast<std::uint8_t>(part));
      }
    }
    std::fill(own.begin() + count, own.end(), own[0]);
    if (each.code == opcode::begin_loop) {
      open_loops_.push_back(own[0]);
    } else if (each.code == opcode::end_loop) {
      hold_outer_values();
    }
    if (each.home != 0) {
      add({.code = opcode::keep, .operands = {own[0], no_value, no_value}, .home = each.home});
    }
  }

  value_id part_of(primitive each, std::uint8_t part) {
    each.part = part;
    each.home = 0;
    if (each.code == opcode::widen) {
      const value_id both = parts_[each.operands[0]][part / 2];
      return add(opcode::widen, each, part % 2 == 0 ? both : add(opcode::upper_half, each, both));
    }
    if (each.code == opcode::narrow) {
      const value_id* const halves = &parts_[each.operands[0]][std::size_t{2} * part];
      const value_id lower = add(opcode::narrow, each, halves[0]);
      return add(opcode::join, each, lower,
                 each.varying ? add(opcode::narrow, each, halves[1]) : lower);
    }
    if (each.code == opcode::returned) {
      each.home = call_buffer(0) + part * format_.register_size;
    } else if (each.code == opcode::load && each.stride == each.width &&
               format_.kind != routine_kind::edge && format_.kind != routine_kind::in_order &&
               loop_.pointer_to(each.immediate) != most_pointers) {
      each.code = opcode::element;
    }
    for (value_id& operand : each.operands) {
      operand = operand == no_value ? no_value : parts_[operand][part];
    }
    return add(each);
  }

  value_id across(const primitive& each) {
    const bool compares = each.code == opcode::compare_across;
    const value_id earlier = each.operands[compares ? 2 : 1];
    const bool varies =
        source_[each.operands[0]].varying || (compares && source_[each.operands[1]].varying);
    value_id all = earlier == no_value ? no_value : parts_[earlier][0];
    for (std::uint32_t part = 0; part < (varies ? part_count(each) : 1); ++part) {
      value_id next = parts_[each.operands[0]][part];
      if (compares) {
        next = add(opcode::compare, each, next, parts_[each.operands[1]][part]);
        code[next].operands[2] =
            format_.register_size == 64 ? std::exchange(all, no_value) : no_value;
      }
      all = all == no_value ? next : add(opcode::both, each, all, next);
    }
    return all;
  }

  /// The interpreter's kernels take several of the build's registers, so a shorter pack is
  /// repeated.
  void prepare_call(const primitive& each) {
    const std::uint32_t count = part_count(each);
    const std::uint32_t size =
        std::max(count * format_.register_size,
                 static_cast<std::uint32_t>(exec::granule_of(true) * sizeof(float)));
    if (each.code == opcode::call) {
      add({.code = opcode::call, .immediate = each.immediate, .home = size / each.width});
      return;
    }
    for (std::uint32_t k = 0; k * format_.register_size < size; ++k) {
      add({.code = opcode::keep,
           .operands = {parts_[each.operands[0]][k % count], no_value, no_value},
           .home = call_buffer(1 + each.immediate) + k * format_.register_size});
    }
  }

  const loop_layout& loop_;
  const std::vector<primitive>& source_;
  loop_format format_;
  /// For each of the loop's primitives, its registers in `code`. A value of one register has it in
  /// every place.
  std::vector<std::array<value_id, most_parts>> parts_;
  std::vector<scan_state> states_;
  /// Where each loop that has not yet ended begins in `code`.
  std::vector<value_id> open_loops_;
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
