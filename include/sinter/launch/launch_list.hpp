// What a call comes down to: a list of kernels, each with its operands and its count.
#pragma once

#include <sinter/array/cursor.hpp>
#include <sinter/launch/call_plan.hpp>
#include <sinter/launch/kernel.hpp>
#include <sinter/launch/layout.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace sinter::detail::inline SINTER_ISA {

struct launch_entry {
  /// It is given this entry, and the memory that all entries work in.
  void (*run)(const launch_entry&, std::byte* workspace) = nullptr;
  /// What these are is up to that function.
  const void* code = nullptr;
  const void* from = nullptr;
  void* to = nullptr;
  std::size_t count = 0;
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

  void add(const launch_entry& entry, std::size_t workspace = 0) {
    entries_[size_++] = entry;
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
      add({[](const launch_entry& own, std::byte*) { std::memmove(own.to, own.from, own.count); },
           nullptr, from.data, to.data, to.extents.size() * to.width});
    } else {
      add({[](const launch_entry& own, std::byte*) {
             copy_region<Cursor>(*static_cast<const region*>(own.code),
                                 *static_cast<const region*>(own.from));
           },
           &to, &from});
    }
  }

  void run(std::byte* workspace) const {
    for (std::size_t i = 0; i < size_; ++i) {
      entries_[i].run(entries_[i], workspace);
    }
  }

private:
  launch_entry* entries_;
  std::size_t size_ = 0;
};

} // namespace sinter::detail::inline SINTER_ISA
