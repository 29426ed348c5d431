// A prepared call as a flat list of kernels with their addresses. A short loop then costs a few
// nanoseconds for each op, where setting up its sweep would take hundreds.
#pragma once

#include <sinter/runtime/compile/flat_call.hpp>
#include <sinter/runtime/compile/native_call.hpp>
#include <sinter/runtime/compile/prepared_call.hpp>
#include <sinter/runtime/compile/short_loop.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <list>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

class recording : public action_list {
public:
  /// It refers to the outputs.
  recording(prepared_call& call, argument_list outputs, const team& threads)
      : call_(call), layout_(call.route.stages.layout()), outputs_(outputs) {
    if (runs_whole(call.code, threads) && flat_shape(call.inputs, {}) != nullptr) {
      add([](void* own, auto... /*rest*/) { static_cast<recording*>(own)->run_natively(); }, this);
      return;
    }
    if (call.cut.count() != 1) {
      add([](void* own, auto... /*rest*/) { static_cast<prepared_call*>(own)->run(); }, &call);
      return;
    }
    std::size_t room = call.code.whole.data_size;
    for (const program& each : call.code.loops) {
      room = std::max(room, each.data_size);
    }
    registers_ = {room, for_overwrite{}};
    for (const stage& each : layout_.route.stages) {
      add_stage(each);
    }
    for (std::size_t i = 0; i < call.route.outputs.size(); ++i) {
      add_delivery(i);
    }
  }

  // As the worker of `walk_bucket`

  void copy(const region& to, const region& from) {
    if (from.is_laid_out_as(to) && layout_.is_dense(to)) {
      copy_bytes(to.data, from.data, to.extents.size() * to.width);
    } else {
      add(
          [](void* /*result*/, const void* const* both, std::size_t /*count*/) {
            copy_region(*static_cast<const region*>(both[0]), *static_cast<const region*>(both[1]));
          },
          nullptr, &regions_.emplace_back(to), 0, &regions_.emplace_back(from));
    }
  }

  void clear(const region& slice, std::size_t start, std::size_t bytes) {
    add([](void* gap, const void* const* /*none*/, std::size_t size) { std::memset(gap, 0, size); },
        slice.data + start, nullptr, bytes);
  }

  void run(const routine& called, const void* from, void* to, std::size_t count) {
    add(
        [](void* result, const void* const* operands, std::size_t size) {
          static_cast<const routine*>(operands[1])->run(operands, &result, size);
        },
        to, from, count, &called);
  }

private:
  [[nodiscard]] const region& where(slot_index slot) const { return layout_.slots[slot].where; }

  void run_natively() {
    if (!run_whole(call_.code, call_.inputs, outputs_)) {
      call_.run();
    }
  }

  /// False if the stage is no short loop.
  bool add_short_loop(const stage& own) {
    const auto index = static_cast<std::size_t>(&own - layout_.route.stages.data());
    if (call_.code.is_native(index)) {
      short_native_loop& loop = native_.emplace_back(call_.code.kernels[index], layout_, own);
      if (loop.is_short()) {
        loop.add_to(*this);
      }
      return loop.is_short();
    }
    short_loop loop(call_.code, layout_, own);
    const bool is_short = loop.is_short();
    if (is_short) {
      loop.add_to(*this, registers_.data());
    }
    return is_short;
  }

  void add_stage(const stage& own) {
    if (own.is == array_kind::bucket) {
      walk_bucket(call_.code, layout_, own, *this);
    } else if (!add_short_loop(own) &&
               !layout_.slots[layout_.route.sinks[own.first_sink].slot].is_view) {
      add(
          [](void* stages, const void* const* which, std::size_t /*count*/) {
            static_cast<execution<>*>(stages)->run_stage(*static_cast<const stage*>(which[0]));
          },
          &call_.route.stages, &own);
    }
  }

  void add_delivery(std::size_t index) {
    const output_region& output = call_.route.outputs[index];
    const slot_index slot = layout_.route.results[index].slot;
    if (output.type != layout_.route.slots[slot].type) {
      add(
          [](void* stages, const void* const* to, std::size_t which) {
            static_cast<execution<>*>(stages)->deliver(*static_cast<const output_region*>(to[0]),
                                                       which);
          },
          &call_.route.stages, &output, index);
    } else if (layout_.slots[slot].output != index) {
      copy(output.where, where(slot));
    }
  }

  prepared_call& call_;
  call_layout<>& layout_;
  argument_list outputs_;
  /// All short loops share them.
  array<std::uint8_t> registers_;
  std::deque<region> regions_;
  std::list<short_native_loop> native_;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
