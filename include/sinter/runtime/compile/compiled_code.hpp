// What `compile` makes: a schedule, and a kernel for each loop.
#pragma once

#include <sinter/launch/dense.hpp>
#include <sinter/launch/whole_ops.hpp>
#include <sinter/runtime/compile/bucket_list.hpp>
#include <sinter/runtime/compile/loop_compiler.hpp>
#include <sinter/runtime/compile/signature.hpp>
#include <sinter/runtime/interpret/interpreter.hpp>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

inline loop_kernel kernel_for(const native_loop& entry) {
  const auto prepare = [](const void* own, std::byte* state, void* const* ports) {
    char complaint[longest_complaint];
    if (!static_cast<const native_loop*>(own)->prepare(state, ports, complaint)) {
      throw argument_error(complaint);
    }
  };
  return {&entry, entry.state_size, prepare, entry.run, entry.sum_leaves};
}

template <array_kind Kind, dtype... Types>
const reduction_kernel* reduction_kernel_among(dtype type) {
  const reduction_kernel* found = nullptr;
  (void)((type == Types && (found = &reduction_kernel_of<Kind, Types>) != nullptr) || ...);
  return found;
}

/// Returns null for a sink that stores and does not reduce.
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

/// Returns null for a stage that has no such function.
inline whole_op whole_op_of(array_kind kind, dtype type) {
  return mp_with_index<strong_dtypes>(
      index_of(is_weak(type) ? about(type).held : type), [&](auto i) {
        using enum array_kind;
        const auto among = [&]<array_kind... Kinds>() {
          whole_op found = nullptr;
          ((found = kind == Kinds ? whole_op_for<Kinds, static_cast<dtype>(i.value)>() : found),
           ...);
          return found;
        };
        return among
            .template operator()<gather, scatter, positions, search_left, search_right, spline>();
      });
}

struct compiled_code {
  signature ports;
  basic_schedule<list> lists;
  array_schedule schedule{lists};
  /// Whether a dense call can run it.
  bool can_be_dense = can_run_dense(schedule) && schedule.inputs == ports.inputs.size();

  std::vector<loop_kernel> kernels{};
  /// These three own the code of the kernels.
  std::deque<program> loops{};
  std::shared_ptr<const void> machine_code{};
  native_code native{};
  /// Empty if no loop is.
  std::string why_interpreted{};
  std::vector<const reduction_kernel*> reductions{};
  std::vector<whole_op> whole_ops{};
  /// The array constants, which the schedule has as inputs after the caller's.
  std::vector<std::shared_ptr<const any_array>> tables{};
  void (*gemm)(const matrix_product&) = nullptr;
  bucket_list buckets{};

  compiled_code(signature given, basic_schedule<list> stages)
      : ports(std::move(given)), lists(std::move(stages)) {
    for (const sink& each : schedule.sinks) {
      reductions.push_back(reduction_kernel_for(each.fold, schedule.slots[each.slot].type));
    }
    for (const stage& each : schedule.stages) {
      whole_ops.push_back(whole_op_of(each.is, schedule.element_type(each)));
    }
  }
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
