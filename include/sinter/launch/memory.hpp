// The memory planner: where each value of one call lives.
//
// A result is made in the caller's output, unless that could spoil an input which is yet to be
// read, or be left half done by an error. A loop writes over an operand that it is the last to
// read, so a value may also live in the output that it will become. The rest share one buffer, in
// which each takes the first gap that is free for its lifetime.
#pragma once

#include <sinter/launch/outputs.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <sinter/core/bare_span.hpp>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

template <class Layout = call_layout<>>
class memory_plan {
public:
  /// The size of the shared buffer.
  std::size_t peak = 0;

  static std::size_t room(const schedule& route) {
    return room_for<slot_index>(route.slots.size()) + span_index::room(route.inputs);
  }

  memory_plan(Layout& layout, bare_span<const output_region> outputs, bump_allocator& memory)
      : route_(layout.route), slots_(layout.slots), outputs_(outputs),
        inputs_(memory, route_.inputs, [&](std::size_t i) { return slots_[i].where.bytes(); }) {
    const auto end = static_cast<std::uint32_t>(route_.stages.size() + 1);
    for (std::uint32_t now = 1; now < end; ++now) {
      for (const stage_port& port : route_.operands_of(route_.stages[now - 1])) {
        if (const slot_index base = slots_[port.slot].base; base != port.slot) {
          slots_[base].last_view_read = now;
        }
      }
      // A bucket may fail when it has begun to write.
      if (const stage& each = route_.stages[now - 1]; each.may_refuse) {
        last_refusal_ = each.is == array_kind::bucket ? now + 1 : now;
      }
    }
    for (std::uint32_t i = 0; i < outputs.size(); ++i) {
      place_result(i);
      slots_[slots_[route_.results[i].slot].base].death = end;
    }
    for (std::uint32_t now = end; --now > 0;) {
      const_span<stage_port> operands = route_.operands_of(route_.stages[now - 1]);
      for (const sink& each : route_.sinks_of(route_.stages[now - 1])) {
        while (!operands.empty() && !may_donate(operands[0], now)) {
          operands = operands.subspan(1);
        }
        find_donor(each.slot, operands);
      }
    }
    allocate(memory.take<slot_index>(slots_.size()).data());
  }

private:
  /// It is not a view, and has nothing to do with a buffer.
  [[nodiscard]] bool is_alone(slot_index slot) const {
    return slots_[slot].base == slot && slots_[slot].reserved == 0;
  }

  void place_result(std::uint32_t index) {
    const slot_index slot = route_.results[index].slot;
    placement& own = slots_[slot];
    const output_region& output = outputs_[index];
    const bool takes_any_strides = own.is_streamed && route_.slots[slot].last_read == 0;
    if (is_alone(slot) && own.output == no_index && output.type == route_.slots[slot].type &&
        (takes_any_strides ? output.where.extents == own.where.extents
                           : output.where.is_laid_out_as(own.where)) &&
        may_write(output.where, own.birth, own.is_streamed)) {
      own.output = index;
      own.where = output.where;
    }
  }

  /// Whether a stage may begin to write an output. A loop may, over an input that lies exactly
  /// there.
  [[nodiscard]] bool may_write(const region& output, std::uint32_t now, bool is_streamed) const {
    if (output.data == nullptr || now < last_refusal_) {
      return output.data == nullptr;
    }
    return !inputs_.any_meeting(output.bytes(), [&](std::size_t i) {
      const placement& input = slots_[i];
      return input.death >= now && overlap(output, input.where) &&
             !(is_streamed && input.where.data == output.data &&
               is_read_in_step(static_cast<slot_index>(i), output, now));
    });
  }

  /// Whether a loop is the last to read a slot, and reads each element just before it would write
  /// the same one of this region.
  [[nodiscard]] bool is_read_in_step(slot_index slot, const region& written,
                                     std::uint32_t now) const {
    return slots_[slot].death == now && slots_[slot].where.is_laid_out_as(written) &&
           slots_[slot].last_view_read != now;
  }

  /// Whether a later result of the loop that reads it could still overwrite it.
  [[nodiscard]] bool may_donate(const stage_port& port, std::uint32_t now) const {
    return port.is_array && port.slot >= route_.inputs && is_alone(port.slot) &&
           !slots_[port.slot].has_heir && slots_[port.slot].death == now;
  }

  void find_donor(slot_index slot, const_span<stage_port> operands) {
    placement& own = slots_[slot];
    if (!own.is_streamed || !is_alone(slot)) {
      return;
    }
    for (const stage_port& port : operands) {
      placement& donor = slots_[port.slot];
      if (may_donate(port, own.birth) && is_read_in_step(port.slot, own.where, own.birth) &&
          (own.output == no_index || may_write(own.where, donor.birth, false))) {
        own.donor = port.slot;
        donor.has_heir = true;
        donor.output = own.output;
        donor.where.data = own.where.data;
        donor.death = own.death;
        return;
      }
    }
  }

  /// `live` lists the slots that have memory, in the order of their offsets. A buffer gets its
  /// memory with its first tenant.
  void allocate(slot_index* live) {
    slot_index* end = live;
    // Those before `packed` leave no gap up to the offset `filled`, and none dies before `soonest`.
    slot_index* packed = live;
    std::size_t filled = 0;
    std::uint32_t soonest = no_index;
    for (const placement& made : slots_) {
      placement& own = slots_[made.base];
      if (made.base < route_.inputs || own.output != no_index ||
          std::exchange(own.has_offset, true)) {
        continue;
      }
      if (own.donor != no_index) {
        own.offset = slots_[own.donor].offset;
        continue;
      }
      if (soonest < own.birth) {
        end = std::remove_if(live, end,
                             [&](slot_index other) { return slots_[other].death < own.birth; });
        packed = live;
        filled = 0;
        soonest = own.birth;
      }
      for (; packed != end && slots_[*packed].offset == filled; ++packed) {
        filled += slots_[*packed].bytes();
      }
      soonest = std::min(soonest, own.death);
      own.offset = filled;
      slot_index* next = packed;
      for (; next != end && own.offset + own.bytes() > slots_[*next].offset; ++next) {
        own.offset = std::max(own.offset, slots_[*next].offset + slots_[*next].bytes());
      }
      std::copy_backward(next, end, end + 1);
      *next = made.base;
      ++end;
      if (own.bytes() > PTRDIFF_MAX / 2 - own.offset || own.offset > PTRDIFF_MAX / 2) {
        refuse("this call would need more memory than can be addressed");
      }
      peak = std::max(peak, own.offset + own.bytes());
    }
  }

  const schedule& route_;
  bare_span<placement> slots_;
  bare_span<const output_region> outputs_;
  span_index inputs_;
  std::uint32_t last_refusal_ = 0;
};

} // namespace sinter::detail::inline SINTER_ISA
