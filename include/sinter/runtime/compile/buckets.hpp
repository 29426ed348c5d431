// Running the stage of a bucket, and what a call's collectives look like to the other ranks.
#pragma once

#include <sinter/launch/buffers.hpp>
#include <sinter/launch/launch_list.hpp>
#include <sinter/runtime/compile/compiled_code.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// All copies come first, as a call of the routine may overwrite a value that two slices have.
inline void add_bucket(const compiled_code& code, const stage& own, launch_list& list) {
  const routine& called = *code.buckets.at(own).called;
  const bucket_slices slices(list.layout, own);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    if (const region& to = slices.before(i).where; slices.is_copied(i)) {
      list.add_copy(to, slices.operand(i));
      list.count_pass(to.extents.size());
      list.tally.packed_bytes += to.extents.size() * to.width;
    }
  }
  slices.for_each_buffer(called.whole->max_bytes, [&](const bucket_slices::buffer& each) {
    for (std::size_t i = each.first; i + 1 < each.end; ++i) {
      const placement& padded = slices.before(i);
      const std::size_t used = padded.where.extents.size() * padded.where.width;
      if (const std::size_t gap =
              static_cast<std::size_t>(slices.before(i + 1).shift - padded.shift) - used;
          gap != 0 && padded.where.data != nullptr) {
        list.add([to = padded.where.data + used, gap](std::byte*) { std::memset(to, 0, gap); });
      }
    }
    if (each.elements != 0) {
      const void* const from = slices.before(each.first).where.data;
      void* const to = slices.after(each.first).where.data;
      list.add([&called, from, to, count = each.elements](std::byte*) {
        called.run(&from, &to, count);
      });
      list.tally.collectives += called.is_collective() ? 1U : 0U;
      list.count_pass(called.is_collective() ? 0 : each.elements);
    }
  });
}

/// A line for each slice of each collective, in the order in which they are sent.
[[gnu::cold]] inline std::string agenda_of(const compiled_code& code, call_layout<>& layout) {
  std::string lines;
  std::size_t sent = 0;
  for (const stage& each : code.schedule.stages) {
    if (each.is != array_kind::bucket || code.buckets.at(each).labels.empty()) {
      continue;
    }
    const bucket_stage& own = code.buckets.at(each);
    const bucket_slices slices(layout, each);
    slices.for_each_buffer(own.called->whole->max_bytes, [&](const bucket_slices::buffer& part) {
      ++sent;
      for (std::size_t i = part.first; i < part.end; ++i) {
        lines +=
            joined({own.labels[i], " of shape ", +shape_text(slices.before(i).where.extents).text,
                    ", in message ", sent, "\n"});
      }
    });
  }
  return lines;
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
