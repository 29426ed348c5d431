// The shape and the strides of every value of one call. All errors in shapes are found here.
#pragma once

#include <sinter/array/scratch.hpp>
#include <sinter/launch/array_checks.hpp>
#include <sinter/launch/loop_order.hpp>
#include <sinter/launch/shapes.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// How the stages of a tiled group may read a slot; see launch/tiles.hpp.
enum class row_access : std::uint8_t { any, same_rows, none };

/// A slot during a call. Stages are counted from 1, and an input is born in 0.
struct placement {
  region where;
  /// The slot whose memory it is in: itself, unless it is a view or lives in a buffer.
  slot_index base = 0;
  std::uint32_t birth = 0;
  std::uint32_t death = 0;
  /// A loop's kernel writes it, element by element. If that is in its only pass, it is streamed.
  bool is_stored = false;
  bool is_streamed = false;
  /// It is a view of its operand, so its stage does nothing.
  bool is_view = false;

  /// For a sink of a loop: the first of those that share its pass, and the first of the next pass.
  std::uint32_t pass = no_index;
  std::uint32_t next_pass = no_index;
  inner_order order = inner_order::as_given;

  /// Where it starts in the memory of its base.
  std::ptrdiff_t shift = 0;
  /// It is made right in its part of a concatenation.
  bool is_in_place = false;
  /// For launch/buffers.hpp: the bytes of the buffer that it heads.
  std::size_t reserved = 0;

  // These two are for launch/tiles.hpp. If only a tile of it is ever in memory, that has so many
  // rows.
  row_access access = row_access::any;
  std::size_t tile_rows = 0;

  // The rest is for launch/memory.hpp.
  std::uint32_t output = no_index;
  /// The operand whose memory it takes over.
  slot_index donor = no_index;
  /// The last stage that reads it through another slot.
  std::uint32_t last_view_read = 0;
  /// The next slot that dies in the same stage.
  slot_index next_dying = no_index;
  bool has_heir = false;
  bool has_offset = false;
  std::size_t offset = 0;
};

template <class Rules = shape_rules<>, class Checks = array_checks<>>
class call_layout {
public:
  const array_schedule& schedule;
  bare_span<shape> shapes;
  bare_span<placement> slots;
  /// Loops take the first axis innermost, and values are column-major.
  bool reversed = false;
  /// The number of passes, that of all their ports, and the elements of the largest pass.
  std::size_t passes = 0;
  std::size_t pass_ports = 0;
  std::size_t largest_pass = 0;

  static std::size_t room(const array_schedule& schedule) {
    return room_for<shape>(1 + schedule.inputs + schedule.shapes.size()) +
           room_for<placement>(schedule.slots.size()) + room_for<bool>(schedule.ports.size());
  }

  call_layout(const array_schedule& given, bump_allocator& memory, const region* inputs)
      : schedule(given), shapes(memory.take<shape>(1 + schedule.inputs + schedule.shapes.size())),
        slots(memory.take<placement>(schedule.slots.size())),
        is_taken_(memory.take<bool>(schedule.ports.size()).data()) {
    shapes[0] = {};
    std::size_t largest = 0;
    for (slot_index i = 0; i < schedule.inputs; ++i) {
      slots[i] = {inputs[i], i, 0, schedule.slots[i].last_read};
      shapes[1 + i] = inputs[i].extents;
      if (const int order = order_of(inputs[i]); order != 0 && shapes[1 + i].size() > largest) {
        largest = shapes[1 + i].size();
        reversed = order < 0;
      }
    }
    reversed = reversed && !schedule.is_row_major;
    Rules::infer(schedule, shapes.data());
    for (const stage& each : schedule.stages) {
      ++now_;
      if (each.is == array_kind::none) {
        lay_out_loop(each);
      } else if (each.is == array_kind::bucket) {
        lay_out_bucket(each);
      } else if (each.is == array_kind::scan) {
        lay_out_scan(each);
      } else {
        lay_out_array_op(each, schedule.sinks[each.first_sink]);
      }
    }
    for (const result_info& result : schedule.results) {
      require_broadcast(slots[result.slot].where.extents, shapes[result.shape]);
      slots[slots[result.slot].base].death = now_ + 1;
    }
    make_operands_in_place();
  }

  /// Visits the first sink of each pass. A loop has a pass for each domain and order of axes among
  /// its sinks.
  void for_each_pass(const stage& loop, const auto& visit) const {
    for (std::uint32_t i = loop.first_sink; i != no_index;
         i = slots[schedule.sinks[i].slot].next_pass) {
      visit(i);
    }
  }

  /// Whether it has no gaps, and lies in the order of the loops.
  [[nodiscard]] bool is_dense(const region& array) const {
    return array.is_laid_out_as(region::dense(nullptr, array.width, array.extents, reversed));
  }

  /// The part of an array that an op on a selection takes or fills.
  [[nodiscard]] array_part selection_of(const stage& op, const region& whole) const {
    const shape_step& step =
        schedule.shapes[static_cast<std::size_t>(op.axis) - 1 - schedule.inputs];
    return {step.is, whole, shapes[step.second]};
  }

  /// The part of a concatenation that an operand fills.
  [[nodiscard]] array_part corner_of(const stage& op, std::size_t operand) const {
    return {operand == 0 ? array_kind::leading : array_kind::trailing,
            slots[schedule.sinks[op.first_sink].slot].where,
            slots[schedule.operands_of(op)[operand].slot].where.extents};
  }

private:
  /// Returns 1 for a row-major array, -1 for a column-major one, and 0 if it is both.
  static int order_of(const region& array) {
    std::ptrdiff_t first = 0;
    std::ptrdiff_t last = 0;
    for (std::size_t axis = 0; axis < array.extents.rank(); ++axis) {
      last = array.extents[axis] > 1 && array.strides[axis] != 0 ? std::abs(array.strides[axis])
                                                                 : last;
      first = first == 0 ? last : first;
    }
    return static_cast<int>(first > last) - static_cast<int>(first < last);
  }

  placement& add(slot_index slot, bool is_reversed) {
    const slot_info& info = schedule.slots[slot];
    return slots[slot] = {
               region::dense(nullptr, bytes_of(info.type), shapes[info.shape], is_reversed), slot,
               now_, std::max(now_, info.last_read)};
  }

  void lay_out_loop(const stage& loop) {
    const const_span<sink> sinks = schedule.sinks_of(loop);
    for (const sink& each : sinks) {
      const shape& domain = shapes[each.domain];
      largest_pass = std::max(largest_pass, domain.size());
      placement& own = add(each.slot, reversed);
      if (each.fold != array_kind::none) {
        require_broadcast(shapes[each.source], domain);
        require_broadcast(own.where.extents, domain);
        own.order = domain.rank() < 3 ? own.order
                                      : loop_order(domain, reversed).wanted_for(own.where.extents);
      }
      if ((each.fold == array_kind::min || each.fold == array_kind::max) && each.gate == no_index) {
        require_elements(domain, own.where.extents);
      }
      assign_pass(loop, each);
    }
    choose_stores(loop);
  }

  /// A reduction with nothing to add up, as that of a gradient often is, becomes a store, unless
  /// its port is an operand or is stored elsewhere.
  void choose_stores(const stage& loop) {
    const const_span<sink> sinks = schedule.sinks_of(loop);
    std::fill_n(std::fill_n(is_taken_, loop.operands, true), loop.results, false);
    for (const sink& each : sinks) {
      is_taken_[each.port] = is_taken_[each.port] || each.fold == array_kind::none;
    }
    for (const sink& each : sinks) {
      placement& own = slots[each.slot];
      own.is_stored =
          each.fold == array_kind::none ||
          (each.gate == no_index && own.where.extents.size() == shapes[each.domain].size() &&
           !std::exchange(is_taken_[each.port], true));
      own.is_streamed = own.is_stored && slots[sinks[0].slot].next_pass == no_index;
    }
  }

  void assign_pass(const stage& loop, const sink& each) {
    const auto index = static_cast<std::uint32_t>(&each - schedule.sinks.data());
    placement& own = slots[each.slot];
    for (own.pass = loop.first_sink; own.pass != index;) {
      const sink& other = schedule.sinks[own.pass];
      placement& first = slots[other.slot];
      if (shapes[other.domain] == shapes[each.domain] &&
          (first.order == inner_order::swapped) == (own.order == inner_order::swapped)) {
        first.order = std::min(first.order, own.order);
        return;
      }
      own.pass = first.next_pass = std::min(first.next_pass, index);
    }
    ++passes;
    pass_ports += loop.operands + loop.results;
  }

  void lay_out_bucket(const stage& own) {
    for (std::uint32_t i = 0; i < own.sinks; ++i) {
      const sink& each = schedule.sinks[own.first_sink + i];
      require_broadcast(slots[schedule.operands_of(own)[i % own.operands].slot].where.extents,
                        add(each.slot, reversed).where.extents);
    }
  }

  [[gnu::noinline]] void lay_out_scan(const stage& own) {
    const shape& whole = shapes[schedule.sinks[own.first_sink].domain];
    const std::size_t back = whole.rank() - 1 - axis_of(whole, own.axis >> 1);
    for (std::uint32_t i = 0; i < own.operands; ++i) {
      const shape& given = slots[schedule.operands_of(own)[i].slot].where.extents;
      require_broadcast(given, whole);
      if (i < own.results && from_last(given, back) != 1) {
        refuse_shapes(
            "a start of shape %s has several values for each series of a scan of shape %s", given,
            whole);
      }
    }
    for (const sink& each : schedule.sinks_of(own)) {
      add(each.slot, false);
    }
  }

  static void require_elements(const shape& from, const shape& to) {
    for (std::size_t back = 0; back < from.rank(); ++back) {
      if (from_last(from, back) == 0 && from_last(to, back) != 0) {
        refuse_shapes("an array of shape %s has no least or greatest element along an empty axis",
                      from);
      }
    }
  }

  void lay_out_array_op(const stage& op, const sink& result) {
    placement& own = add(result.slot, false);
    if (op.operands == 0) {
      return;
    }
    const placement& first = slots[schedule.operands_of(op)[0].slot];
    const placement& last = slots[schedule.operands_of(op)[op.operands - 1].slot];
    if (op.is == array_kind::placed) {
      Checks::require(first.where.extents, selection_of(op, own.where).part.extents);
    } else if (op.is >= array_kind::gather) {
      Checks::check_whole(op, first.where.extents, last.where.extents, own.where.extents);
    } else if (op.is == array_kind::part) {
      const array_part taken = selection_of(op, first.where);
      Checks::require(own.where.extents, taken.part.extents);
      own.where = taken.part;
      make_view(own, first, taken.shift);
    } else if (Checks::see_as(op.is, first.where, own.where)) {
      make_view(own, first, 0);
    }
  }

  void make_view(placement& own, const placement& of, std::ptrdiff_t shift) {
    own.base = of.base;
    own.shift = of.shift + shift;
    own.is_view = true;
    slots[own.base].death = std::max(slots[own.base].death, own.death);
  }

  /// Going backwards, it reaches a concatenation before those that are its operands.
  void make_operands_in_place() {
    for (std::size_t i = schedule.stages.size(); i-- > 0;) {
      const stage& op = schedule.stages[i];
      for (std::size_t k = 0; op.is == array_kind::concatenate && k < 2; ++k) {
        const placement& whole = slots[schedule.sinks[op.first_sink].slot];
        const array_part corner = corner_of(op, k);
        place(schedule.operands_of(op)[k].slot, corner.part, whole.base,
              whole.shift + corner.shift);
      }
    }
  }

  /// Moves a value that has one reader into the memory of another, if its stage can write it there.
  bool place(slot_index slot, const region& where, slot_index base, std::ptrdiff_t shift) {
    placement& own = slots[slot];
    if (slot < schedule.inputs || schedule.slots[slot].readers != 1) {
      return false;
    }
    const stage& maker = schedule.stages[own.birth - 1];
    bool is_written = own.is_stored || maker.is == array_kind::concatenate;
    if (own.is_view && (maker.is == array_kind::pin || maker.is == array_kind::reshape)) {
      const slot_index source = schedule.operands_of(maker)[0].slot;
      region seen = region::dense(nullptr, where.width, slots[source].where.extents);
      is_written = seen.extents.size() == where.extents.size() &&
                   Checks::see_as(array_kind::reshape, where, seen) &&
                   place(source, seen, base, shift);
    }
    if (is_written) {
      own.where = where;
      own.base = base;
      own.shift = shift;
      own.is_in_place = true;
      slots[base].birth = std::min(slots[base].birth, own.birth);
    }
    return is_written;
  }

  /// Whether each port of the loop at hand already has a place in memory.
  bool* is_taken_;
  std::uint32_t now_ = 0;
};

} // namespace sinter::detail::inline SINTER_ISA
