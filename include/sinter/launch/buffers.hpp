// Lays out the buffer of each bucket, so that its operands are computed right into their slices.
//
// A bucket's stage has a slot for each slice before it runs, and one for each after. An operand is
// copied in only if it is an input or a constant, has a slice already, or lies in another order.
// The bucket runs in place, unless an operand in it is needed afterwards.
#pragma once

#include <sinter/launch/layout.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace sinter::detail::inline SINTER_ISA {

/// A bucket's stage during a call.
class bucket_slices {
public:
  /// Consecutive slices that are sent together.
  struct buffer {
    std::size_t first;
    std::size_t end;
    /// The padding between the slices is counted too.
    std::size_t elements;
  };

  bucket_slices(call_layout<>& layout, const stage& own)
      : slots_(layout.slots), inputs_(layout.schedule.inputs),
        operands_(layout.schedule.operands_of(own)),
        first_(layout.schedule.sinks[own.first_sink].slot) {}

  [[nodiscard]] std::size_t size() const { return operands_.size(); }
  [[nodiscard]] placement& before(std::size_t slice) const { return slots_[first_ + slice]; }
  [[nodiscard]] placement& after(std::size_t slice) const { return before(size() + slice); }

  [[nodiscard]] const region& operand(std::size_t slice) const {
    return slots_[operands_[slice].slot].where;
  }

  /// Splits the slices into buffers of at most `max_bytes`. Each slice starts on a cache line.
  void for_each_buffer(std::size_t max_bytes, const auto& visit) const {
    const std::size_t widest = std::max(before(0).where.width, after(0).where.width);
    buffer own{0, 0, 0};
    for (; own.end < size(); ++own.end) {
      const std::size_t count = before(own.end).where.extents.size();
      const std::size_t most = std::min(max_bytes / widest, most_elements);
      if (own.elements != 0 && count != 0 && aligned(own.elements) + count > most) {
        visit(own);
        own = {own.end, own.end, 0};
      }
      own.elements = count == 0 ? own.elements : aligned(own.elements) + count;
    }
    visit(own);
  }

  /// Whether an operand has to be copied into its slice. Ask it after `arrange`.
  [[nodiscard]] bool is_copied(std::size_t slice) const {
    const placement& given = slots_[operands_[slice].slot];
    return before(slice).where.extents.size() != 0 &&
           (given.base != before(slice).base || given.shift != before(slice).shift ||
            !is_dense(slice));
  }

  /// One slice alone needs no buffer. It is read where it lies, and if it can, overwritten.
  void arrange(std::size_t max_bytes) const {
    if (size() != 1) {
      for_each_buffer(max_bytes, [&](const buffer& each) { arrange(each); });
      return;
    }
    if (is_dense(0)) {
      before(0).base = operands_[0].slot;
    }
    if (placement* made = made_in_place(0); made != nullptr && made->death == before(0).death) {
      after(0).base = index_of(*made);
      made->death = after(0).death;
    }
  }

private:
  [[nodiscard]] std::size_t aligned(std::size_t elements) const {
    const std::size_t line = whole_lines(1) / std::min(before(0).where.width, after(0).where.width);
    return (elements + line - 1) / line * line;
  }

  [[nodiscard]] bool is_dense(std::size_t slice) const {
    return operand(slice)
        .stretched(before(slice).where.extents)
        .is_laid_out_as(before(slice).where);
  }

  [[nodiscard]] slot_index index_of(const placement& slot) const {
    return static_cast<slot_index>(&slot - slots_.data());
  }

  /// The value that can be computed right into a slice, or null if the operand has to be copied.
  [[nodiscard]] placement* made_in_place(std::size_t slice) const {
    const slot_index base = slots_[operands_[slice].slot].base;
    placement& made = slots_[base];
    const bool fits = base >= inputs_ && made.base == base && made.reserved == 0 &&
                      is_dense(slice) &&
                      made.where.extents.size() == before(slice).where.extents.size();
    return fits ? &made : nullptr;
  }

  void arrange(const buffer& own) const {
    bool in_place = before(0).where.width == after(0).where.width;
    for (std::size_t i = own.first; i < own.end; ++i) {
      if (placement* made = made_in_place(i)) {
        made->base = index_of(before(i));
        in_place = in_place && made->death == before(i).death;
      }
    }
    line_up(own, &before(0));
    if (in_place) {
      for (std::size_t i = own.first; i < own.end; ++i) {
        after(i).base = index_of(before(i));
      }
    } else {
      line_up(own, &after(0));
    }
  }

  void line_up(const buffer& own, placement* slices) const {
    const std::size_t width = slices->where.width;
    for (std::size_t i = own.first, used = 0; i < own.end; ++i) {
      const std::size_t count = slices[i].where.extents.size();
      const std::size_t start = count == 0 ? used : aligned(used);
      slices[i].base = index_of(slices[own.first]);
      slices[i].shift = static_cast<std::ptrdiff_t>(start * width);
      used = start + count;
    }
    slices[own.first].reserved = whole_lines(std::max<std::size_t>(own.elements * width, 1));
  }

  bare_span<placement> slots_;
  slot_index inputs_;
  const_span<stage_port> operands_;
  slot_index first_;
};

/// Runs after the layout and before the memory plan. A buffer is alive from when its first slice is
/// written until its last is read.
void arrange_buffers(call_layout<>& layout, const auto& max_bytes_of) {
  const bare_span<placement> slots = layout.slots;
  for (const stage& each : layout.schedule.stages) {
    if (each.is == array_kind::bucket) {
      bucket_slices(layout, each).arrange(max_bytes_of(each));
    }
  }
  for (placement& own : slots) {
    for (; slots[own.base].base != own.base; own.base = slots[own.base].base) {
      own.shift += slots[own.base].shift;
    }
    slots[own.base].birth = std::min(slots[own.base].birth, own.birth);
    slots[own.base].death = std::max(slots[own.base].death, own.death);
  }
}

} // namespace sinter::detail::inline SINTER_ISA
