// The short way for a function that reduces contiguous ranges of one length to numbers, as a
// likelihood does. Its shapes and its memory are known in advance, so it runs without a layout.
#pragma once

#include <sinter/array/extent.hpp>
#include <sinter/launch/stage_runner.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>

namespace sinter::detail::inline SINTER_ISA {

/// It takes no more slots, ports, shapes or results than this.
inline constexpr std::size_t most_in_totals = 64;

/// Whether each loop either reduces inputs to numbers, or makes numbers of numbers.
constexpr bool has_only_totals(const schedule& route) {
  if (route.is_map || std::max({route.slots.size(), route.ports.size(), route.shapes.size(),
                                route.results.size()}) > most_in_totals) {
    return false;
  }
  bool holds = true;
  bool is_long[1 + 2 * most_in_totals]{};
  std::size_t known = 1;
  while (known <= route.inputs) {
    is_long[known++] = true;
  }
  for (const shape_step& step : route.shapes) {
    holds = holds && step.is == array_kind::broadcast;
    is_long[known++] = is_long[step.first] || is_long[step.second];
  }
  for (const stage& each : route.stages) {
    bool reads[2]{};
    for (const stage_port& port : route.operands_of(each)) {
      reads[port.slot < route.inputs ? 1 : 0] |= port.is_array;
    }
    const bool reduces = reads[1] || each.is == array_kind::count;
    holds = holds && !each.has_effects && !(reads[0] && reads[1]) &&
            (each.is == array_kind::none || each.is == array_kind::count);
    for (const sink& own : route.sinks_of(each)) {
      holds = holds && (own.fold != array_kind::none) == (reduces && each.is == array_kind::none) &&
              (!reduces || (own.target == 0 && is_long[own.domain]));
    }
  }
  for (const result_info& result : route.results) {
    holds = holds && result.shape == 0 && result.slot >= route.inputs;
  }
  return holds;
}

/// One call of a route that `has_only_totals`. It is all inlined, so that the compiler can fold a
/// route that it knows.
template <class Code = stage_code>
struct totals_call {
  const schedule& route;
  const Code& code;
  /// A number, or else `length` elements, for each input.
  const void* const* inputs;
  std::size_t length;

  /// Each output has its result's dtype. False, with nothing written, if the call must go the long
  /// way.
  [[nodiscard]] SINTER_INLINE bool run(void* const* outputs) const {
    const auto width = [&](std::size_t i) {
      return bytes_of(route.slots[route.results[i].slot].type);
    };
    for (std::size_t i = 0; i < route.results.size(); ++i) {
      for (std::size_t other = 0; other < i; ++other) {
        if (extent(outputs[i], 1, width(i)).overlaps({outputs[other], 1, width(other)})) {
          return false;
        }
      }
    }
    alignas(16) number_room numbers[most_in_totals];
    // Unrolled, the loop has a constant for each stage.
#pragma GCC unroll 4
    for (const stage& each : route.stages) {
      if (each.is == array_kind::count) {
        const auto count = static_cast<double>(length);
        std::memcpy(numbers[route.sinks[each.first_sink].slot], &count, sizeof count);
      } else if (is_skipped(each, numbers)) {
        for (const sink& own : route.sinks_of(each)) {
          std::memset(numbers[own.slot], 0, sizeof(number_room));
        }
      } else if (length == 0 || !run_loop(each, numbers)) {
        return false;
      }
    }
    for (std::size_t i = 0; i < route.results.size(); ++i) {
      std::memcpy(outputs[i], numbers[route.results[i].slot], width(i));
    }
    return true;
  }

private:
  using number_room = std::byte[16];

  /// The buffers of a loop's results take about this many bytes of the first cache.
  static constexpr std::size_t buffer_bytes = 8192;

  SINTER_INLINE bool is_skipped(const stage& loop, const number_room* numbers) const {
    bool all = true;
    for (const sink& each : route.sinks_of(loop)) {
      all = all && each.gate != no_index &&
            are_normal(route.slots[each.gate].type, numbers[each.gate], 1);
    }
    return all;
  }

  SINTER_INLINE bool run_loop(const stage& loop, number_room* numbers) const {
    const stage_port* const ports = route.ports.data() + loop.first_port;
    const const_span<sink> sinks = route.sinks_of(loop);
    const loop_kernel& kernel = code.kernels[&loop - route.stages.data()];
    const bool reduces = sinks[0].fold != array_kind::none;
    const std::size_t size = reduces ? length : 1;

    std::size_t widths = 0;
    for (std::size_t i = 0; i < loop.results; ++i) {
      widths += bytes_of(ports[loop.operands + i].type);
    }
    const std::size_t block = std::min(
        size, widths == 0 ? size : std::max(leaf_length, buffer_bytes / std::bit_ceil(widths)));
    const std::size_t tree = room_of_leaves(size, sizeof(number_room));
    const std::size_t room = whole_lines(kernel.state_size) + block * widths +
                             whole_lines(1) * loop.results + tree * sinks.size();
    if (room > sweep_stack) {
      return false;
    }

    alignas(64) std::byte state[sweep_stack];
    bump_allocator memory{state + whole_lines(kernel.state_size)};
    void* at[most_in_totals];
    for (std::size_t i = 0; i < loop.operands + loop.results; ++i) {
      const slot_index slot = ports[i].slot;
      if (i >= loop.operands) {
        at[i] = memory.take<std::byte>(block * bytes_of(ports[i].type)).data();
      } else {
        at[i] = slot < route.inputs ? const_cast<void*>(inputs[slot]) : numbers[slot];
      }
    }
    if (loop.results != 0) {
      kernel.prepare(kernel.code, state, at, false);
    }
    if (reduces) {
      reduce(loop, {state, at, memory.next, tree, block}, numbers);
      return true;
    }
    kernel.run(state, at, 1);
    for (const sink& each : sinks) {
      std::memcpy(numbers[each.slot], at[each.port], bytes_of(ports[each.port].type));
    }
    return true;
  }

  /// What a loop works in.
  struct desk {
    std::byte* state;
    void** ports;
    /// Those of the sinks, each of `tree` bytes.
    std::byte* trees;
    std::size_t tree;
    std::size_t block;
  };

  SINTER_INLINE void reduce(const stage& loop, const desk& own, number_room* numbers) const {
    const loop_kernel& kernel = code.kernels[&loop - route.stages.data()];
    for (std::size_t start = 0, count = 0; start < length; start += count) {
      const bool condenses = kernel.condense != nullptr && length - start >= leaf_length;
      const std::size_t each_leaf = condenses ? leaf_lanes : leaf_length;
      std::size_t written = std::min(own.block, length - start);
      if (condenses) {
        written = std::min(own.block, (length - start) / leaf_length * leaf_lanes);
        count = written / leaf_lanes * leaf_length;
        kernel.condense(own.state, own.ports, count);
      } else if (count = written; loop.results != 0) {
        kernel.run(own.state, own.ports, count);
      }
      for (std::size_t i = 0; i < loop.sinks; ++i) {
        const sink& each = route.sinks[loop.first_sink + i];
        code.reductions[loop.first_sink + i]->climb(
            numbers[each.slot], own.trees + i * own.tree,
            static_cast<const std::byte*>(own.ports[each.port]), start / leaf_length, written,
            each_leaf);
      }
      for (std::size_t i = 0; i < loop.operands; ++i) {
        const stage_port& port = route.ports[loop.first_port + i];
        own.ports[i] = static_cast<std::byte*>(own.ports[i]) +
                       (port.is_array ? count * bytes_of(port.type) : 0);
      }
    }
  }
};

} // namespace sinter::detail::inline SINTER_ISA
