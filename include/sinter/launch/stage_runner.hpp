// Running one stage of a call, or counting what that takes.
#pragma once

#include <sinter/launch/call_plan.hpp>
#include <sinter/launch/memory.hpp>
#include <sinter/launch/sweep.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <sinter/core/bare_span.hpp>

namespace sinter::detail::inline SINTER_ISA {

/// An engine's code for a schedule.
struct stage_code {
  /// One for each stage, and for each sink.
  const loop_kernel* kernels;
  const reduction_kernel* const* reductions;

  // The rest is only in the runtime engine.

  const void* context = nullptr;
  /// Runs a stage that takes whole arrays, if it is to, and returns the bytes that it works in.
  std::size_t (*whole)(const void* context, const stage& op, dtype type, const region& first,
                       const region& second, const region& result, bool runs) = nullptr;
  void (*convert)(const output_region& to, const region& from, dtype type) = nullptr;
  /// Runs the stage of a bucket; or else, given a tally, adds to that.
  void (*bucket)(const void* context, call_layout<>& layout, const stage& own,
                 call_plan* tally) = nullptr;
};

/// On the bits, so that the compiler vectorizes it.
template <class T>
SINTER_INLINE bool are_normal(const std::byte* numbers, std::size_t count) {
  using bits = mp_if_c<sizeof(T) == 4, std::int32_t, std::int64_t>;
  constexpr auto least = std::bit_cast<bits>(std::numeric_limits<T>::min());
  constexpr auto infinite = std::bit_cast<bits>(std::numeric_limits<T>::infinity());
  bits below_zero = 0;
  for (std::size_t i = 0; i < count; ++i) {
    bits x = 0;
    std::memcpy(&x, numbers + i * sizeof x, sizeof x);
    below_zero |= ((x & infinite) - least) | (infinite - 1 - (x & infinite));
  }
  return below_zero >= 0;
}

/// The test of a gate, on floats or doubles.
SINTER_INLINE bool are_normal(dtype type, const std::byte* numbers, std::size_t count) {
  return type == dtype::float32 ? are_normal<float>(numbers, count)
                                : are_normal<double>(numbers, count);
}

template <class Layout>
class stage_runner {
protected:
  /// Its books have `more` bytes left.
  stage_runner(const schedule& route, const stage_code& code, const region* inputs,
               const team& threads, const Layout* whole, std::size_t more)
      : route_(route), code_(code), threads_(threads),
        books_(Layout::room(route) + room_for<strand>(route.ports.size()) +
               room_for<strand_total>(route.sinks.size()) + more),
        layout_(route, books_, inputs, whole),
        strands_(books_.take<strand>(route.ports.size()).data()),
        totals_(books_.take<strand_total>(route.sinks.size()).data()) {}

  [[nodiscard]] const region& where(slot_index slot) const { return layout_.slots[slot].where; }

  void count_pass(const shape& over) { tally_.passes += over.size() > 1 ? 1 : 0; }

  /// Runs a stage, if it is to, and returns the bytes that it works in.
  std::size_t visit(const stage& each, bool runs) {
    const const_span<sink> sinks = route_.sinks_of(each);
    std::size_t room = 0;
    if (runs && is_skipped(each)) {
      std::ranges::for_each(sinks, [&](const sink& own) { fill(own, zero); });
    } else if (each.is == array_kind::none) {
      for (std::size_t i = 0; i < sinks.size(); ++i) {
        const shape& domain = layout_.domain_of(sinks[i]);
        const auto is_same = [&](const sink& other) { return layout_.domain_of(other) == domain; };
        if (std::ranges::none_of(sinks.first(i), is_same)) {
          room = std::max(room, visit_loop(each, domain, runs));
          count_pass(is_gated(sinks) ? shape{} : domain);
        }
      }
    } else if (each.is == array_kind::bucket) {
      code_.bucket(code_.context, layout_, each, runs ? nullptr : &tally_);
    } else if (each.is != array_kind::count) {
      room = visit_array_op(each, runs);
    } else if (runs) {
      const double count =
          count_to(layout_.shapes[sinks[0].domain], layout_.shapes[sinks[0].target]);
      std::memcpy(where(sinks[0].slot).data, &count, sizeof count);
    }
    return room;
  }

  const schedule& route_;
  stage_code code_;
  team threads_;
  scratch<16384> books_;
  Layout layout_;
  call_plan tally_;
  prefetcher* coming_ = nullptr;

private:
  alignas(16) static constexpr std::byte zero[16]{};

  [[nodiscard]] bool is_skipped(const stage& loop) const {
    const auto is_shut = [&](const sink& each) {
      const region& totals = where(each.gate);
      return totals.extents.size() == 0 ||
             (layout_.is_dense(totals) &&
              are_normal(route_.slots[each.gate].type, totals.data, totals.extents.size()));
    };
    return is_gated(route_.sinks_of(loop)) && std::ranges::all_of(route_.sinks_of(loop), is_shut);
  }

  void fill(const sink& each, const void* value) const {
    copy_region(where(each.slot), region::dense(value, where(each.slot).width, {}));
  }

  /// A view has nothing to do, unless it needs a copy.
  std::size_t visit_array_op(const stage& op, bool runs) {
    const slot_index slot = route_.sinks[op.first_sink].slot;
    const region& first = where(route_.operands_of(op)[0].slot);
    const region& result = where(slot);
    if (layout_.slots[slot].is_view) {
      return 0;
    }
    count_pass(result.extents);
    if (op.is >= array_kind::gather) {
      return code_.whole(code_.context, op, route_.slots[slot].type, first,
                         where(route_.operands_of(op)[1].slot), result, runs);
    }
    if (runs) {
      copy_region(region::dense(result.data, result.width, first.extents), first);
    }
    return 0;
  }

  static double count_to(const shape& from, const shape& to) {
    double count = 1;
    for (std::size_t back = 0; back < from.rank(); ++back) {
      count *= from_last(to, back) == 1 ? static_cast<double>(from_last(from, back)) : 1;
    }
    return count;
  }

  [[nodiscard]] region in_order(const region& array, const shape& domain) const {
    return layout_.reversed ? array.stretched(domain).transposed() : array.stretched(domain);
  }

  /// The sinks of other shapes are computed too, from zeros if need be, and dropped.
  std::size_t visit_loop(const stage& loop, const shape& domain, bool runs) {
    if (domain.size() == 0) {
      reduce_nothing(loop, domain, runs);
      if (runs && route_.is_map) {
        prepare_alone(loop);
      }
      return 0;
    }
    for (std::size_t i = 0; i < loop.operands + loop.results; ++i) {
      const stage_port& port = route_.ports[loop.first_port + i];
      strands_[i] = {strand::use::buffered, bytes_of(port.type), {}, nullptr};
      if (i < loop.operands && !port.is_array) {
        strands_[i] = {strand::use::number, 0, {}, where(port.slot).data};
      } else if (i < loop.operands) {
        const bool fits = broadcasts_to(where(port.slot).extents, domain);
        const region from = fits ? where(port.slot) : region::dense(zero, bytes_of(port.type), {});
        strands_[i] = {strand::use::read, from.width, cursor<>(in_order(from, domain)), nullptr};
      }
    }
    std::size_t totals = 0;
    bool computes = false;
    bool in_place = false;
    for (const sink& each : route_.sinks_of(loop)) {
      const placement& own = layout_.slots[each.slot];
      if (layout_.domain_of(each) != domain) {
        continue;
      }
      computes = computes || each.port >= loop.operands;
      if (each.fold == array_kind::none) {
        strands_[each.port].is = strand::use::written;
        strands_[each.port].elements = cursor<>(in_order(own.where, domain));
        in_place = in_place || layout_.lies_on_operand(each.slot, loop);
      } else {
        const reduction_kernel* loops = code_.reductions[&each - route_.sinks.data()];
        totals_[totals++] = {each.port, loops, order_of(*loops, own.where, domain), own.where.data,
                             nullptr};
      }
    }
    sweep<> pass(computes ? code_.kernels + (&loop - route_.stages.data()) : nullptr,
                 {strands_, loop.operands + (computes ? loop.results : 0)}, loop.operands,
                 {totals_, totals}, domain.size(), loop.cost, loop.has_effects ? team{} : threads_);
    if (runs) {
      pass.run(scratch<sweep_stack>(pass.room()).next, in_place, coming_);
    }
    return pass.room();
  }

  [[nodiscard]] reducer<> order_of(const reduction_kernel& loops, const region& target,
                                   const shape& domain) const {
    shape from;
    shape to;
    for (std::size_t i = 0; i < domain.rank(); ++i) {
      const std::size_t back = layout_.reversed ? i : domain.rank() - 1 - i;
      from.push_back(from_last(domain, back));
      to.push_back(from_last(target.extents, back));
    }
    return {loops, from, to};
  }

  /// What depends on no array may have effects, or refuse a number, though there are no elements.
  void prepare_alone(const stage& loop) const {
    const loop_kernel& kernel = code_.kernels[0];
    scratch<4096> memory(room_for<void*>(loop.operands) + kernel.state_size);
    void** const ports = memory.take<void*>(loop.operands).data();
    for (std::size_t i = 0; i < loop.operands; ++i) {
      ports[i] = where(route_.operands_of(loop)[i].slot).data;
    }
    kernel.prepare(kernel.code, memory.next, ports, false);
  }

  void reduce_nothing(const stage& loop, const shape& domain, bool writes) const {
    for (const sink& each : route_.sinks_of(loop)) {
      if (writes && each.fold != array_kind::none && layout_.domain_of(each) == domain) {
        const reduction_kernel& loops = *code_.reductions[&each - route_.sinks.data()];
        fill(each, loops.of_nothing != nullptr ? loops.of_nothing : zero);
      }
    }
  }

  strand* strands_;
  strand_total* totals_;
};

} // namespace sinter::detail::inline SINTER_ISA
