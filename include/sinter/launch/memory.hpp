// The memory planner: where each value of one call lives.
//
// A result is made in the caller's output, unless that could spoil an input which is yet to be
// read, or be left half done by an error. A loop writes over an operand that it is the last to
// read, so a value may also live in the output that it will become. The rest share one buffer, in
// which each takes the first gap that is free for its lifetime. The tiles of each thread share
// another.
#pragma once

#include <sinter/launch/free_list.hpp>
#include <sinter/launch/tiles.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

template <class Layout = call_layout<>>
class memory_plan {
public:
  /// The size of the shared buffer, and of that for one thread's tiles.
  std::size_t shared_bytes = 0;
  std::size_t tile_bytes = 0;

  static std::size_t room(const array_schedule& schedule) {
    return room_for<memory_gap>(schedule.slots.size() + 1) +
           room_for<slot_index>(schedule.stages.size() + 2) + span_index::room(schedule.inputs);
  }

  memory_plan(Layout& layout, const tiling<Layout>& tiles, bare_span<const output_region> outputs,
              bump_allocator& memory)
      : schedule_(layout.schedule), slots_(layout.slots), tiles_(tiles), outputs_(outputs),
        inputs_(memory, schedule_.inputs, [&](std::size_t i) { return slots_[i].where.bytes(); }) {
    const auto end = static_cast<std::uint32_t>(schedule_.stages.size() + 1);
    for (std::uint32_t now = 1; now < end; ++now) {
      for (const stage_port& port : schedule_.operands_of(schedule_.stages[now - 1])) {
        if (const slot_index base = slots_[port.slot].base; base != port.slot) {
          slots_[base].last_view_read = now;
        }
      }
      // Unlike other stages, a bucket may fail after it has begun to write.
      if (const stage& each = schedule_.stages[now - 1]; each.may_refuse) {
        last_refusal_ = each.is == array_kind::bucket ? now + 1 : now;
      }
    }
    for (std::uint32_t i = 0; i < outputs.size(); ++i) {
      place_result(i);
    }
    for (std::uint32_t now = end; --now > 0;) {
      const_span<stage_port> operands = schedule_.operands_of(schedule_.stages[now - 1]);
      for (const sink& each : schedule_.sinks_of(schedule_.stages[now - 1])) {
        while (!operands.empty() && !may_donate(operands[0], now)) {
          operands = operands.subspan(1);
        }
        find_donor(each.slot, operands);
      }
    }
    extend_lifetimes_over_groups();
    memory_gap* const gaps = memory.take<memory_gap>(slots_.size() + 1).data();
    const bare_span<slot_index> dying = memory.take<slot_index>(end + 1);
    shared_bytes = allocate(free_list<>(gaps), dying, false);
    tile_bytes = tiles.groups.empty() ? 0 : allocate(free_list<>(gaps), dying, true);
  }

private:
  /// It is not a view, and is in no bucket's buffer.
  [[nodiscard]] bool is_alone(slot_index slot) const {
    return slots_[slot].base == slot && slots_[slot].reserved == 0;
  }

  void place_result(std::uint32_t index) {
    const slot_index slot = schedule_.results[index].slot;
    placement& own = slots_[slot];
    const output_region& output = outputs_[index];
    // A loop can scatter and convert such a result on its way out.
    const bool takes_any_strides = own.is_streamed && schedule_.slots[slot].last_read == 0;
    if (is_alone(slot) && own.output == no_index &&
        (takes_any_strides ? output.where.extents == own.where.extents
                           : output.type == schedule_.slots[slot].type &&
                                 output.where.is_laid_out_as(own.where)) &&
        may_write(output.where, own.birth, own.is_streamed)) {
      own.output = index;
      own.where = output.where;
    }
  }

  /// Whether a stage may write an output without spoiling an input. A loop may write over an input
  /// that lies exactly there, if it is the last to read it.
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

  /// Whether a result of this loop could take over the memory of the operand.
  [[nodiscard]] bool may_donate(const stage_port& port, std::uint32_t now) const {
    return port.is_array && port.slot >= schedule_.inputs && is_alone(port.slot) &&
           !slots_[port.slot].has_heir && slots_[port.slot].death == now;
  }

  void find_donor(slot_index slot, const_span<stage_port> operands) {
    placement& own = slots_[slot];
    if (!own.is_streamed || !is_alone(slot)) {
      return;
    }
    const stage_group* const group = tiles_.group_at(own.birth);
    for (const stage_port& port : operands) {
      placement& donor = slots_[port.slot];
      // An earlier stage of a group may read an older value again for each tile.
      if ((group == nullptr || donor.birth > group->first) && may_donate(port, own.birth) &&
          is_read_in_step(port.slot, own.where, own.birth) &&
          (own.output == no_index || may_write(own.where, donor.birth, false))) {
        own.donor = port.slot;
        donor.has_heir = true;
        donor.output = own.output;
        donor.where.data = own.where.data;
        donor.death = own.death;
        donor.tile_rows = own.tile_rows;
        return;
      }
    }
  }

  /// The stages of a group take turns, so a whole value that one of them uses is alive in all.
  void extend_lifetimes_over_groups() {
    for (std::size_t i = 0; i < slots_.size() && !tiles_.groups.empty(); ++i) {
      placement& own = slots_[i];
      if (const stage_group* group = tiles_.group_at(own.birth);
          group != nullptr && own.tile_rows == 0) {
        own.birth = group->first + 1;
      }
      if (const stage_group* group = tiles_.group_at(own.death);
          group != nullptr && own.tile_rows == 0) {
        own.death = group->end;
      }
    }
  }

  [[nodiscard]] std::size_t bytes_of(const placement& own) const {
    const std::size_t whole = own.where.extents.size() * own.where.width;
    if (own.tile_rows != 0) {
      return whole_lines(whole / tiles_.group_at(own.birth)->rows * own.tile_rows);
    }
    return own.reserved != 0 ? own.reserved : whole_lines(whole);
  }

  /// Gives offsets to the tiles, or to the other values, and returns the bytes that they take.
  /// `dying` gets a list for each stage. A bucket's buffer gets its memory with the first value
  /// that is made in it.
  std::size_t allocate(free_list<> memory, bare_span<slot_index> dying, bool of_tiles) {
    std::fill(dying.begin(), dying.end(), no_index);
    std::uint32_t now = 0;
    for (const placement& made : slots_) {
      placement& own = slots_[made.base];
      if (made.base < schedule_.inputs || own.output != no_index ||
          (own.tile_rows != 0) != of_tiles || std::exchange(own.has_offset, true)) {
        continue;
      }
      if (own.donor != no_index) {
        own.offset = slots_[own.donor].offset;
        continue;
      }
      for (; now < own.birth; ++now) {
        for (slot_index dead = dying[now]; dead != no_index; dead = slots_[dead].next_dying) {
          memory.give_back(slots_[dead].offset, bytes_of(slots_[dead]));
        }
      }
      own.offset = memory.take(bytes_of(own));
      own.next_dying = std::exchange(dying[own.death], made.base);
    }
    return memory.peak;
  }

  const array_schedule& schedule_;
  bare_span<placement> slots_;
  const tiling<Layout>& tiles_;
  bare_span<const output_region> outputs_;
  span_index inputs_;
  std::uint32_t last_refusal_ = 0;
};

} // namespace sinter::detail::inline SINTER_ISA
