// What a call comes down to: a list of kernels, each with its operands and its count.
#pragma once

#include <sinter/array/cursor.hpp>
#include <sinter/launch/call_plan.hpp>
#include <sinter/launch/kernel.hpp>
#include <sinter/launch/layout.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>

namespace sinter::detail::inline SINTER_ISA {

/// A small closure, which is given the memory that all entries work in.
class launch_entry {
public:
  template <class Work>
  explicit launch_entry(const Work& work)
      : run_([](const std::byte* own, std::byte* workspace) {
          (*std::launder(reinterpret_cast<const Work*>(own)))(workspace);
        }) {
    static_assert(sizeof work <= sizeof closure_ && std::is_trivially_destructible_v<Work>);
    ::new (static_cast<void*>(closure_)) Work(work);
  }

  void run(std::byte* workspace) const { run_(closure_, workspace); }

private:
  void (*run_)(const std::byte* closure, std::byte* workspace);
  alignas(void*) std::byte closure_[4 * sizeof(void*)]{};
};

/// It refers to the layout and to the outputs. It can be run any number of times.
class launch_list {
public:
  call_layout<>& layout;
  /// Its `peak_bytes` are those of the workspace.
  call_plan tally;

  /// Buckets need the most: a copy, some padding and a call for each operand.
  static std::size_t most_entries(const array_schedule& schedule) {
    return schedule.sinks.size() + schedule.ports.size() + schedule.results.size();
  }

  launch_list(call_layout<>& given, launch_entry* entries) : layout(given), entries_(entries) {}

  void add(const auto& work, std::size_t workspace = 0) {
    ::new (entries_ + size_++) launch_entry(work);
    tally.peak_bytes = std::max(tally.peak_bytes, workspace);
  }

  void count_pass(std::size_t elements) { tally.passes += elements > 1 ? 1 : 0; }

  /// The source broadcasts to the target. Both regions must outlive the list.
  template <class Cursor = cursor<>>
  void add_copy(const region& to, const region& from) {
    if (to.extents.size() == 0) {
      return;
    }
    if (from.is_laid_out_as(to) && layout.is_dense(to)) {
      add([&to, &from, bytes = to.extents.size() * to.width](std::byte*) {
        std::memmove(to.data, from.data, bytes);
      });
    } else {
      add([&to, &from](std::byte*) { copy_region<Cursor>(to, from); });
    }
  }

  void run(std::byte* workspace) const {
    for (std::size_t i = 0; i < size_; ++i) {
      entries_[i].run(workspace);
    }
  }

private:
  launch_entry* entries_;
  std::size_t size_ = 0;
};

} // namespace sinter::detail::inline SINTER_ISA
