// The short ways to native code: a whole function on contiguous ranges, and a short loop of a bound
// call.
#pragma once

#include <sinter/array/scratch.hpp>
#include <sinter/runtime/compile/flat_argument.hpp>
#include <sinter/runtime/compile/short_loop.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

inline bool runs_whole(const model& code, const team& threads) {
  return code.native.whole != nullptr && threads.size == 1;
}

/// False if it has done nothing. The call then goes the long way, which also says what is wrong
/// with it, if anything is.
bool run_whole(const model& code, std::span<const given* const> inputs, auto& outputs) {
  scratch<2048> memory(room_for<flat_argument>(inputs.size() + outputs.size()));
  flat_argument* const all = memory.take<flat_argument>(inputs.size() + outputs.size()).data();
  flat_argument* next = all;
  for (const given* input : inputs) {
    *next++ = flattened(*input);
  }
  for (auto& output : outputs) {
    *next++ = flattened(given_in(output));
  }
  return code.native.whole({all, inputs.size()}, {all + inputs.size(), outputs.size()});
}

/// Like `short_loop`, for a stage that is native.
class short_native_loop {
public:
  /// The slots have their addresses.
  short_native_loop(const loop_kernel& kernel, const call_layout<>& layout, const stage& own)
      : kernel_(kernel), ports_(own.operands + own.results) {
    const const_span<sink> sinks = layout.route.sinks_of(own);
    const shape& domain = layout.domain_of(sinks[0]);
    size_ = domain.size();
    is_short_ = size_ != 0 && size_ <= longest && sinks.size() == own.results;
    const auto take = [&](std::size_t port, slot_index slot, bool fits) {
      const region& where = layout.slots[slot].where;
      is_short_ = is_short_ && fits && ports_[port] == nullptr && layout.is_dense(where) &&
                  layout.route.slots[slot].type != dtype::float16;
      ports_[port] = where.data;
    };
    const const_span<stage_port> operands = layout.route.operands_of(own);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const stage_port& each = operands[i];
      take(i, each.slot, !each.is_array || layout.slots[each.slot].where.extents == domain);
    }
    for (const sink& each : sinks) {
      take(each.port, each.slot,
           each.port >= own.operands && layout.domain_of(each) == domain &&
               layout.slots[each.slot].where.extents.size() == size_);
    }
  }

  /// Whether each result is stored once, and all arrays are dense, of one shape, and too short for
  /// threads.
  [[nodiscard]] bool is_short() const { return is_short_; }

  /// The actions refer to this object.
  void add_to(action_list& actions) {
    state_ = {kernel_.state_size, for_overwrite{}};
    actions.add([](void* own, auto... /*rest*/) { static_cast<short_native_loop*>(own)->run(); },
                this);
  }

private:
  static constexpr std::size_t longest = 4096;

  void run() {
    auto* const state = reinterpret_cast<std::byte*>(state_.data());
    kernel_.prepare(kernel_.code, state, ports_.data(), true);
    kernel_.run(state, ports_.data(), size_);
  }

  const loop_kernel& kernel_;
  std::vector<void*> ports_;
  array<std::uint8_t> state_;
  std::size_t size_ = 0;
  bool is_short_ = false;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
