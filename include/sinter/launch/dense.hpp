// A call whose arrays all have one shape, and lie in one order without gaps. Their axes merge into
// one, so a schedule that is a map, or only reduces to numbers, runs without a layout or a plan.
#pragma once

#include <sinter/array/scratch.hpp>
#include <sinter/launch/kernel.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>

namespace sinter::detail::inline SINTER_ISA {

/// A schedule with more slots, ports or results than this goes through the general launcher, which
/// does not compare each output with each other array.
inline constexpr std::size_t most_dense_ports = 128;

/// Whether a stage counts elements, reduces inputs to numbers, or makes numbers of numbers.
/// `is_long` says of each shape whether it is that of the inputs.
constexpr bool makes_only_numbers(const array_schedule& schedule, const stage& own,
                                  const list<bool>& is_long) {
  bool reads_inputs = false;
  bool reads_others = false;
  for (const stage_port& port : schedule.operands_of(own)) {
    (port.slot < schedule.inputs ? reads_inputs : reads_others) |= port.is_array;
  }
  const bool counts = own.is == array_kind::count;
  bool holds =
      (own.is == array_kind::none || counts) && !own.has_effects && !(reads_inputs && reads_others);
  for (const sink& each : schedule.sinks_of(own)) {
    const shape_index target = counts ? each.source : schedule.slots[each.slot].shape;
    const bool is_total = target == 0 && is_long[each.domain];
    holds = holds && (each.fold != array_kind::none) == reads_inputs &&
            (is_total || !(reads_inputs || counts));
  }
  return holds;
}

/// Whether it is a map, or only reduces its inputs to numbers, as a likelihood does.
constexpr bool can_run_dense(const array_schedule& schedule) {
  bool holds = std::max({schedule.slots.size(), schedule.ports.size(), schedule.results.size()}) <=
               most_dense_ports;
  if (schedule.is_map || !holds) {
    return holds;
  }
  list<bool> is_long;
  while (is_long.size() <= schedule.inputs) {
    is_long.add(is_long.size() != 0);
  }
  for (const shape_step& step : schedule.shapes) {
    holds = holds && step.is == array_kind::broadcast;
    is_long.add(is_long[step.first] || is_long[step.second]);
  }
  for (const stage& each : schedule.stages) {
    holds = holds && makes_only_numbers(schedule, each, is_long);
  }
  for (const result_info& result : schedule.results) {
    holds = holds && result.shape == 0 && result.slot >= schedule.inputs;
  }
  return holds;
}

/// Whether a dense call would use the `sum_leaves` of this loop's kernel.
constexpr bool is_one_sum(const array_schedule& schedule, const stage& loop) {
  const sink& first = schedule.sinks[loop.first_sink];
  return loop.sinks == 1 && first.fold == array_kind::sum && first.gate == no_index;
}

/// A dense call of a schedule that `can_run_dense` and is not a map. It is all inlined, so that the
/// compiler can fold a schedule that it knows. A loop works in up to `OnStack` bytes of the stack.
template <std::size_t OnStack>
struct dense_totals {
  const array_schedule& schedule;
  const stage_code& code;
  /// The inputs, each a number or `length` elements, and then the totals, which do not overlap.
  void* const* ports;
  /// It is not 0.
  std::size_t length;

  SINTER_INLINE void run() const {
    alignas(16) number_room numbers[most_dense_ports];
    // Unrolled, the loop has a constant for each stage.
#pragma GCC unroll 4
    for (const stage& each : schedule.stages) {
      if (each.is == array_kind::count) {
        const auto count = static_cast<double>(length);
        std::memcpy(numbers[schedule.sinks[each.first_sink].slot], &count, sizeof count);
      } else if (is_skipped(each, numbers)) {
        for (const sink& own : schedule.sinks_of(each)) {
          std::memset(numbers[own.slot], 0, sizeof(number_room));
        }
      } else {
        run_loop(each, numbers);
      }
    }
    for (std::size_t i = 0; i < schedule.results.size(); ++i) {
      const slot_index slot = schedule.results[i].slot;
      std::memcpy(ports[schedule.inputs + i], numbers[slot], bytes_of(schedule.slots[slot].type));
    }
  }

private:
  using number_room = std::byte[16];

  /// The buffers of a loop's results take about this many bytes of the first cache.
  static constexpr std::size_t buffer_bytes = 8192;

  SINTER_INLINE bool is_skipped(const stage& loop, const number_room* numbers) const {
    bool all = true;
    for (const sink& each : schedule.sinks_of(loop)) {
      all = all && each.gate != no_index &&
            leading_normals(schedule.slots[each.gate].type, numbers[each.gate], 1) == 1;
    }
    return all;
  }

  SINTER_INLINE void run_loop(const stage& loop, number_room* numbers) const {
    const stage_port* const own = schedule.ports.data() + loop.first_port;
    const const_span<sink> sinks = schedule.sinks_of(loop);
    const loop_kernel& kernel = code.kernels[&loop - schedule.stages.data()];
    const bool reduces = sinks[0].fold != array_kind::none;
    const std::size_t size = reduces ? length : 1;
    const bool is_long = size >= leaf_length;

    std::size_t widths = 0;
    for (std::size_t i = 0; i < loop.results; ++i) {
      widths += bytes_of(own[loop.operands + i].type);
    }
    const std::size_t block =
        is_long && widths != 0 ? std::clamp(buffer_bytes / std::bit_ceil(widths), leaf_length, size)
                               : size;
    const std::size_t tree = is_long ? room_of_leaves(size, sizeof(number_room)) : 0;
    scratch<OnStack> memory(whole_lines(kernel.state_size) + block * widths +
                            whole_lines(1) * loop.results + tree * sinks.size());
    std::byte* const state = memory.template take<std::byte>(kernel.state_size).data();
    void* at[most_dense_ports];
    std::size_t i = 0;
    for (; i < loop.operands; ++i) {
      at[i] = own[i].slot < schedule.inputs ? ports[own[i].slot] : numbers[own[i].slot];
    }
    for (; i < loop.operands + loop.results; ++i) {
      at[i] = memory.template take<std::byte>(block * bytes_of(own[i].type)).data();
    }
    if (loop.results != 0) {
      kernel.prepare(kernel.code, state, at);
    }
    if (is_long) {
      reduce(loop, {state, at, memory.next, tree, block}, numbers);
      return;
    }
    if (loop.results != 0) {
      kernel.run(state, at, size);
    }
    for (const sink& each : sinks) {
      const auto* const elements = static_cast<const std::byte*>(at[each.port]);
      if (reduces) {
        code.reductions[&each - schedule.sinks.data()]->fold(numbers[each.slot], elements, size, 1);
      } else {
        std::memcpy(numbers[each.slot], elements, bytes_of(own[each.port].type));
      }
    }
  }

  struct workspace {
    std::byte* state;
    void** ports;
    /// The partial totals of the sinks, each in `tree` bytes.
    std::byte* trees;
    std::size_t tree;
    std::size_t block;
  };

  /// For a leaf or more. The order of the operations is that of a `reducer`.
  SINTER_INLINE void reduce(const stage& loop, const workspace& own, number_room* numbers) const {
    const loop_kernel& kernel = code.kernels[&loop - schedule.stages.data()];
    for (std::size_t start = 0, count = 0; start < length; start += count) {
      const bool sums_leaves = kernel.sum_leaves != nullptr && length - start >= leaf_length;
      std::size_t written = std::min(own.block, length - start);
      if (sums_leaves) {
        written = std::min(own.block, (length - start) / leaf_length * leaf_lanes);
        count = written / leaf_lanes * leaf_length;
        kernel.sum_leaves(own.state, own.ports, count);
      } else if (count = written; loop.results != 0) {
        kernel.run(own.state, own.ports, count);
      }
      for (std::size_t i = 0; i < loop.sinks; ++i) {
        const sink& each = schedule.sinks[loop.first_sink + i];
        code.reductions[loop.first_sink + i]->add_leaves(
            numbers[each.slot], own.trees + i * own.tree,
            static_cast<const std::byte*>(own.ports[each.port]), start / leaf_length, written,
            sums_leaves ? leaf_lanes : leaf_length);
      }
      for (std::size_t i = 0; i < loop.operands; ++i) {
        const stage_port& port = schedule.ports[loop.first_port + i];
        own.ports[i] = static_cast<std::byte*>(own.ports[i]) + count * port.width();
      }
    }
  }
};

} // namespace sinter::detail::inline SINTER_ISA
