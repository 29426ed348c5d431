// Running the stage of a bucket, and what a call's collectives look like to the other ranks.
#pragma once

#include <sinter/launch/buffers.hpp>
#include <sinter/runtime/compile/scheduled_code.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// Tells `worker` what the stage has to do. All copies come first, as a run may overwrite a value
/// that two slices have.
void walk_bucket(const model& code, call_layout<>& layout, const stage& own, auto&& worker) {
  const routine& called = *code.buckets.at(own).called;
  const bucket_slices slices(layout, own);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    if (slices.is_copied(i)) {
      worker.copy(slices.before(i).where, slices.operand(i));
    }
  }
  slices.for_each_buffer(called.whole->max_bytes, [&](const bucket_slices::buffer& each) {
    for (std::size_t i = each.first; i + 1 < each.end; ++i) {
      const placement& slice = slices.before(i);
      const std::size_t used = slice.where.extents.size() * slice.where.width;
      if (const std::size_t gap = slices.before(i + 1).shift - slice.shift - used; gap != 0) {
        worker.clear(slice.where, used, gap);
      }
    }
    if (each.elements != 0) {
      worker.run(called, slices.before(each.first).where.data, slices.after(each.first).where.data,
                 each.elements);
    }
  });
}

/// See `stage_code::bucket`.
inline void visit_bucket(const void* context, call_layout<>& layout, const stage& own,
                         call_plan* tally) {
  struct doing {
    static void copy(const region& to, const region& from) { copy_region(to, from); }
    static void clear(const region& slice, std::size_t start, std::size_t bytes) {
      std::memset(slice.data + start, 0, bytes);
    }
    static void run(const routine& called, const void* from, void* to, std::size_t count) {
      called.run(&from, &to, count);
    }
  };
  struct counting {
    call_plan& plan;

    void copy(const region& to, const region& /*from*/) const {
      plan.passes += to.extents.size() > 1 ? 1U : 0U;
      plan.packed_bytes += to.extents.size() * to.width;
    }
    static void clear(const region& /*slice*/, std::size_t /*start*/, std::size_t /*bytes*/) {}
    void run(const routine& called, const void* /*from*/, void* /*to*/, std::size_t count) const {
      (called.whole->ranks != nullptr ? plan.collectives : plan.passes) +=
          called.whole->ranks != nullptr || count > 1 ? 1U : 0U;
    }
  };
  const model& code = *static_cast<const model*>(context);
  if (tally == nullptr) {
    walk_bucket(code, layout, own, doing{});
  } else {
    walk_bucket(code, layout, own, counting{*tally});
  }
}

/// A line for each slice of each collective, in the order in which they are sent.
[[gnu::cold]] inline std::string agenda_of(const model& code, call_layout<>& layout) {
  std::string lines;
  std::size_t sent = 0;
  for (const stage& each : code.route.stages) {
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
