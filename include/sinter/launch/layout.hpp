// The shape and the strides of every value of one call. Whatever is wrong with them is found here.
#pragma once

#include <sinter/array/extent.hpp>
#include <sinter/array/scratch.hpp>
#include <sinter/launch/shapes.hpp>

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <sinter/core/bare_span.hpp>

namespace sinter::detail::inline SINTER_ISA {

/// A slot during a call. Stages are counted from 1, and an input is born in 0.
struct placement {
  region where;
  /// The slot whose memory it is in: itself, unless it is a view or lives in a buffer.
  slot_index base = 0;
  std::uint32_t birth = 0;
  std::uint32_t death = 0;
  /// A loop stores it, element by element, in its only run.
  bool is_streamed = false;
  /// Its stage has nothing to do.
  bool is_view = false;

  // These two are for launch/buffers.hpp: where it starts in that memory, and the bytes of the
  // buffer that it heads.
  std::size_t shift = 0;
  std::size_t reserved = 0;

  // The rest is for launch/memory.hpp.
  std::uint32_t output = no_index;
  /// The slot that it overwrites.
  slot_index donor = no_index;
  /// The last stage that reads it through another slot.
  std::uint32_t last_view_read = 0;
  bool has_heir = false;
  bool has_offset = false;
  std::size_t offset = 0;

  [[nodiscard]] std::size_t bytes() const {
    return reserved != 0 ? reserved : whole_lines(where.extents.size() * where.width);
  }
};

template <class Rules = shape_rules<>>
class call_layout {
public:
  const schedule& route;
  bare_span<shape> shapes;
  bare_span<placement> slots;
  /// Loops take the axes from the first to the last, and values are column-major.
  bool reversed = false;

  static std::size_t room(const schedule& route) {
    return room_for<shape>(1 + route.inputs + route.shapes.size()) +
           room_for<placement>(route.slots.size());
  }

  /// A part of a call is given the order of the `whole`.
  call_layout(const schedule& given, bump_allocator& memory, const region* inputs,
              const call_layout* whole)
      : route(given), shapes(memory.take<shape>(1 + route.inputs + route.shapes.size())),
        slots(memory.take<placement>(route.slots.size())) {
    shapes[0] = {};
    std::size_t largest = 0;
    for (slot_index i = 0; i < route.inputs; ++i) {
      slots[i] = {inputs[i], i, 0, route.slots[i].last_read};
      shapes[1 + i] = inputs[i].extents;
      if (const int order = order_of(inputs[i]); order != 0 && shapes[1 + i].size() > largest) {
        largest = shapes[1 + i].size();
        reversed = order < 0;
      }
    }
    reversed = whole != nullptr ? whole->reversed : reversed && !route.is_row_major;
    Rules::infer(route, shapes.data());
    for (const stage& each : route.stages) {
      ++now_;
      if (each.is == array_kind::none) {
        lay_out_loop(each);
      } else if (each.is == array_kind::bucket) {
        lay_out_bucket(each);
      } else {
        lay_out_array_op(each, route.sinks[each.first_sink]);
      }
    }
    for (const result_info& result : route.results) {
      require_broadcast(slots[result.slot].where.extents, shapes[result.shape]);
    }
  }

  /// The shape that a loop runs over for a sink.
  [[nodiscard]] const shape& domain_of(const sink& each) const {
    return each.fold == array_kind::none ? slots[each.slot].where.extents : shapes[each.domain];
  }

  /// In the order of its loops.
  [[nodiscard]] bool is_dense(const region& array) const {
    return array.is_laid_out_as(region::dense(nullptr, array.width, array.extents, reversed));
  }

  /// Once they have their addresses. For a loop with very many operands and results it says yes,
  /// which is always safe, and quicker than comparing each with each.
  [[nodiscard]] bool lies_on_operand(slot_index result, const stage& loop) const {
    return is_crowded(loop.operands, loop.results) ||
           std::ranges::any_of(route.operands_of(loop), [&](const stage_port& port) {
             return slots[port.slot].where.data == slots[result].where.data;
           });
  }

private:
  /// 1 if it is row-major, -1 if it is column-major, and 0 if it does not matter.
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

  static void require_broadcast(const shape& from, const shape& to) {
    if (!broadcasts_to(from, to)) {
      refuse_shapes("shape %s cannot be broadcast to %s", from, to);
    }
  }

  placement& add(slot_index slot, const shape& extents, bool is_reversed) {
    const slot_info& info = route.slots[slot];
    return slots[slot] = {region::dense(nullptr, bytes_of(info.type), extents, is_reversed), slot,
                          now_, std::max(now_, info.last_read)};
  }

  void lay_out_loop(const stage& loop) {
    bool runs_once = true;
    for (const sink& each : route.sinks_of(loop)) {
      shape domain;
      route.for_each_need(loop, each, [&](const stage_port& operand) {
        domain = broadcast(domain, slots[operand.slot].where.extents);
      });
      if (each.domain != no_index) {
        require_broadcast(domain, shapes[each.domain]);
        require_broadcast(shapes[each.target], shapes[each.domain]);
        (void)shapes[each.domain].size();
      }
      add(each.slot, each.domain == no_index ? domain : shapes[each.target], reversed);
      if ((each.fold == array_kind::min || each.fold == array_kind::max) && each.gate == no_index) {
        require_elements(shapes[each.domain], shapes[each.target]);
      }
      runs_once = runs_once && domain_of(each) == domain_of(route.sinks[loop.first_sink]);
    }
    for (const sink& each : route.sinks_of(loop)) {
      slots[each.slot].is_streamed = runs_once && each.fold == array_kind::none;
    }
  }

  void lay_out_bucket(const stage& own) {
    for (std::uint32_t i = 0; i < own.sinks; ++i) {
      const sink& each = route.sinks[own.first_sink + i];
      require_broadcast(slots[route.operands_of(own)[i % own.operands].slot].where.extents,
                        add(each.slot, shapes[each.target], reversed).where.extents);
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
    const shape& to = shapes[result.target];
    placement& own = add(result.slot, op.is == array_kind::count ? shape{} : to, false);
    if (op.is == array_kind::count) {
      return;
    }
    const placement& first = slots[route.operands_of(op)[0].slot];
    if (op.is >= array_kind::gather) {
      check_whole(op, first.where.extents, slots[route.operands_of(op)[1].slot].where.extents, to);
    } else if (see_as(op.is, first.where, own.where)) {
      own.base = first.base;
      own.is_view = true;
      slots[own.base].death = std::max(slots[own.base].death, own.death);
    }
  }

  /// Whether the same memory can be seen in the view's shape. If so, it gets its strides.
  static bool see_as(array_kind is, const region& from, region& view) {
    if (is == array_kind::pin) {
      require_broadcast(from.extents, view.extents);
      view = from.stretched(view.extents);
      return true;
    }
    if (is == array_kind::transpose ? from.transposed().extents != view.extents
                                    : from.extents.size() != view.extents.size()) {
      refuse_shapes("shape %s cannot be reshaped to %s", from.extents, view.extents);
    }
    if (is == array_kind::transpose) {
      view = from.transposed();
      return true;
    }
    // Axes of extent 1 may come and go, whatever the strides.
    region same = view;
    std::size_t source = 0;
    for (std::size_t axis = 0; axis < view.extents.rank(); ++axis) {
      while (source < from.extents.rank() && from.extents[source] == 1) {
        ++source;
      }
      if (view.extents[axis] != 1) {
        if (source == from.extents.rank() || from.extents[source] != view.extents[axis]) {
          return from.is_row_major();
        }
        same.strides[axis] = from.strides[source++];
      }
    }
    view = same;
    return true;
  }

  /// A graph from a text or a file may give an op any shape for its result.
  static void check_whole(const stage& op, const shape& a, const shape& b, const shape& to) {
    const auto require = [](const shape& given, const shape& wanted) {
      if (given != wanted) {
        refuse_shapes("an array op has shape %s where it needs %s", given, wanted);
      }
    };
    const auto is_huge = [](const shape& extents) {
      return std::max(from_last(extents, 0), from_last(extents, 1)) > INT_MAX;
    };
    if (op.is >= array_kind::matmul && (is_huge(a) || is_huge(b))) {
      refuse_shapes("BLAS counts in int, and so cannot multiply shapes %s and %s", a, b);
    }
    switch (op.is) {
    case array_kind::gather:
      return require(to, Rules::taken(a, b, op.axis));
    case array_kind::scatter:
      return require(a, Rules::taken(to, b, op.axis));
    case array_kind::matmul:
      return require(to, Rules::product(a, b));
    case array_kind::matmul_left:
      return require(a, Rules::product(to, b));
    default:
      return require(b, Rules::product(a, to));
    }
  }

  std::uint32_t now_ = 0;
};

} // namespace sinter::detail::inline SINTER_ISA
