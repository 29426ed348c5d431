// What `compile` makes: a schedule, and a register program or native code for each of its loops.
#pragma once

#include <sinter/array/results.hpp>
#include <sinter/launch/execution.hpp>
#include <sinter/launch/totals.hpp>
#include <sinter/runtime/compile/bucket_list.hpp>
#include <sinter/runtime/compile/executable.hpp>
#include <sinter/runtime/compile/loop_compiler.hpp>
#include <sinter/runtime/interpret/interpreter.hpp>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// An interpreter at the start of a stage's state, and then its memory.
struct interpreted {
  static void prepare(const void* untyped, std::byte* state, void* const* ports, bool in_place) {
    const program& code = *static_cast<const program*>(untyped);
    bump_allocator memory{state + room_for<interpreter>(1)};
    interpreter& own = *std::construct_at(reinterpret_cast<interpreter*>(state), code, memory);
    std::uint32_t last_read = 0;
    for (std::size_t i = 0; i < code.inputs.size(); ++i) {
      const port& input = code.inputs[i];
      own.inputs[i] = {input.is_array ? state : nullptr, input.type, input.type != dtype::float16};
      last_read = std::max(last_read, input.is_array ? input.time : 0);
      if (!input.is_array) {
        own.set(input, ports[i], 1);
      }
    }
    for (std::size_t i = 0; i < code.outputs.size(); ++i) {
      const port& output = code.outputs[i];
      const bool waits = output.type == dtype::float16 || (in_place && output.time < last_read);
      own.outputs[i] = {nullptr, output.type, !waits};
    }
    own.prepare(code.block);
  }

  static void run(std::byte* state, void* const* ports, std::size_t count) {
    interpreter& own = *reinterpret_cast<interpreter*>(state);
    for (range_binding& input : own.inputs) {
      input.data = input.data == nullptr ? nullptr : static_cast<std::byte*>(*ports);
      ++ports;
    }
    for (range_binding& output : own.outputs) {
      output.data = static_cast<std::byte*>(*ports++);
    }
    own.run(count);
  }

  static loop_kernel kernel_for(const program& code) {
    return {&code, room_for<interpreter>(1) + interpreter::room(code), prepare, run};
  }
};

inline loop_kernel kernel_for(const native_loop& entry) {
  const auto prepare = [](const void* own, std::byte* state, void* const* ports,
                          bool /*in_place*/) {
    char complaint[longest_complaint];
    if (!static_cast<const native_loop*>(own)->prepare(state, ports, complaint)) {
      throw argument_error(complaint);
    }
  };
  return {&entry, entry.state_size, prepare, entry.run};
}

template <array_kind Kind, dtype... Types>
const reduction_kernel* reduction_kernel_among(dtype type) {
  const reduction_kernel* found = nullptr;
  (void)((type == Types && (found = &reduction_kernel_of<Kind, Types>) != nullptr) || ...);
  return found;
}

/// Null for a store.
inline const reduction_kernel* reduction_kernel_for(array_kind kind, dtype type) {
  using enum dtype;
  const auto adding = [type]<array_kind Kind>() {
    return reduction_kernel_among<Kind, int64, float32, float64, complex64, complex128>(
        type == uint64 ? int64 : type);
  };
  const auto comparing = [type]<array_kind Kind>() {
    return reduction_kernel_among<Kind, boolean, int8, int16, int32, int64, uint8, uint16, uint32,
                                  uint64, float32, float64>(type);
  };
  switch (kind) {
  case array_kind::sum:
    return adding.operator()<array_kind::sum>();
  case array_kind::prod:
    return adding.operator()<array_kind::prod>();
  case array_kind::min:
    return comparing.operator()<array_kind::min>();
  case array_kind::max:
    return comparing.operator()<array_kind::max>();
  case array_kind::any:
    return &reduction_kernel_of<array_kind::any, boolean>;
  default:
    return kind == array_kind::all ? &reduction_kernel_of<array_kind::all, boolean> : nullptr;
  }
}

struct model {
  /// Its inputs and outputs. For a map, also all its instructions.
  program whole;
  basic_schedule<list> lists;
  schedule route{lists};
  bool only_totals = has_only_totals(route) && route.inputs == whole.inputs.size();

  std::deque<program> loops{};
  std::vector<loop_kernel> kernels{};
  native_code native{};
  std::vector<const reduction_kernel*> reductions{};
  /// The inputs that follow the caller's.
  std::vector<std::shared_ptr<const any_array>> tables{};
  void (*gemm)(const matrix_product&) = nullptr;
  bucket_list buckets{};

  model(program ports, basic_schedule<list> stages)
      : whole(std::move(ports)), lists(std::move(stages)) {
    for (const sink& each : route.sinks) {
      reductions.push_back(reduction_kernel_for(each.fold, route.slots[each.slot].type));
    }
  }

  [[nodiscard]] bool is_native(std::size_t stage) const {
    return !native.loops.empty() && native.loops[stage] != nullptr;
  }
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
