// A loop in machine code as a kernel: which of its functions run on which elements.
#pragma once

#include <sinter/runtime/interpret/interpreter.hpp>
#include <sinter/runtime/jit/unroller.hpp>
#include <sinter/simd/memory.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

/// It runs the elements from `start` to `end`, of which there is at least one.
using machine_function = void (*)(std::byte* state, void* const* ports, std::size_t start,
                                  std::size_t end);

/// The part of a prologue that has no machine code. The interpreter runs it first.
struct interpreted_prologue {
  exec::program code;
  loop_kernel kernel{};
  /// The ports that are numbers. Both prologues get a table of those, and then of the results of
  /// this one.
  std::vector<std::uint32_t> numbers{};

  [[nodiscard]] std::size_t table_size() const { return numbers.size() + code.outputs.size(); }

  [[nodiscard]] std::size_t state_size() const {
    return whole_lines(kernel.state_size) + room_for<void*>(table_size()) +
           room_for<exec::scalar>(code.outputs.size());
  }

  [[gnu::noinline]] void* const* run(bump_allocator memory, void* const* ports) const {
    std::byte* const state = memory.take<std::byte>(kernel.state_size).data();
    void** const table = memory.take<void*>(table_size()).data();
    void** next =
        std::ranges::transform(numbers, table, [&](std::uint32_t i) { return ports[i]; }).out;
    for (exec::scalar& result : memory.take<exec::scalar>(code.outputs.size())) {
      *next++ = &result;
    }
    kernel.prepare(kernel.code, state, table);
    kernel.run(state, table, 1);
    return table;
  }
};

struct machine_loop {
  std::uint8_t* code = nullptr;
  /// Where the function of each `routine_kind` starts in the code, or 0. Only the edge and the wide
  /// loop are always there.
  std::array<std::size_t, 6> starts{};
  /// The elements in a pack of the wide loop.
  std::size_t lanes = 0;
  /// From this length on, the wide loop starts where the first result meets a cache line.
  std::size_t least_aligned = 0;
  /// The inputs, and then the results.
  std::vector<array_port> arrays;
  std::size_t first_result = 0;
  std::size_t state_size = 0;
  std::shared_ptr<const interpreted_prologue> interpreted;

  [[nodiscard]] loop_kernel kernel() const {
    const auto sums = arrays.back().stride == 4 ? sum_leaves<float> : sum_leaves<double>;
    return {this,
            state_size + (interpreted != nullptr ? interpreted->state_size() : 0),
            prepare,
            run,
            has(routine_kind::sums) ? sums : nullptr,
            has(routine_kind::in_order) ? run_in_order : nullptr};
  }

private:
  [[nodiscard]] bool has(routine_kind kind) const {
    return starts[static_cast<std::size_t>(kind)] != 0;
  }

  [[nodiscard]] machine_function function(routine_kind kind) const {
    return reinterpret_cast<machine_function>(code + starts[static_cast<std::size_t>(kind)]);
  }

  static const machine_loop& in(const std::byte* state) {
    return *static_cast<const machine_loop*>(reinterpret_cast<const state_header*>(state)->loop);
  }

  static void prepare(const void* loop, std::byte* state, void* const* ports) {
    const machine_loop& own = *static_cast<const machine_loop*>(loop);
    reinterpret_cast<state_header*>(state)->loop = loop;
    if (own.interpreted != nullptr) [[unlikely]] {
      ports = own.interpreted->run({state + own.state_size}, ports);
    }
    if (own.has(routine_kind::prologue)) {
      own.function(routine_kind::prologue)(state, ports, 0, 1);
    }
  }

  static void run(std::byte* state, void* const* ports, std::size_t count) {
    if (const machine_loop& own = in(state); count >= own.lanes) {
      own.run_long(state, ports, count);
    } else if (count != 0) {
      own.function(routine_kind::edge)(state, ports, 0, count);
    }
  }

  static void run_in_order(std::byte* state, void* const* ports, std::size_t count) {
    in(state).function(routine_kind::in_order)(state, ports, 0, count);
  }

  [[gnu::noinline]] void run_long(std::byte* state, void* const* ports, std::size_t count) const {
    const array_port& first = arrays[first_result];
    const std::size_t head =
        count >= least_aligned ? simd::short_of_a_line(ports[first.position]) / first.stride : 0;
    const std::size_t end = head + ((count - head) & -lanes);
    if (head != 0) {
      function(routine_kind::edge)(state, ports, 0, head);
    }
    if (count >= least_aligned && streams(ports, head, count)) {
      function(routine_kind::streaming)(state, ports, head, end);
      simd::end_streaming();
    } else {
      function(routine_kind::wide)(state, ports, head, end);
    }
    if (end != count) {
      function(routine_kind::edge)(state, ports, end, count);
    }
  }

  /// Large results that all meet a line together go past the caches, unless they lie on inputs.
  [[nodiscard]] bool streams(void* const* ports, std::size_t head, std::size_t count) const {
    const std::span results = std::span(arrays).subspan(first_result);
    std::size_t size = 0;
    for (const array_port& each : results) {
      size += count * each.stride;
    }
    const auto can_stream = [&](const array_port& result) {
      const auto* const start = static_cast<const std::byte*>(ports[result.position]);
      return simd::short_of_a_line(start + head * result.stride) == 0 &&
             std::none_of(arrays.data(), results.data(),
                          [&](const array_port& input) { return ports[input.position] == start; });
    };
    return has(routine_kind::streaming) && size >= simd::least_streamed &&
           std::ranges::all_of(results, can_stream);
  }

  template <class T>
  static void sum_leaves(std::byte* state, void* const* ports, std::size_t count) {
    const machine_loop& own = in(state);
    std::fill_n(static_cast<T*>(ports[own.arrays.back().position]),
                count / leaf_length * leaf_lanes, -T{0});
    own.function(routine_kind::sums)(state, ports, 0, count);
  }
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
