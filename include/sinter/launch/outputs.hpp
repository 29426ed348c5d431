// The caller's memory for the results of a call, and what is checked before any is written.
#pragma once

#include <sinter/launch/layout.hpp>
#include <sinter/launch/span_index.hpp>

#include <cstddef>

namespace sinter::detail::inline SINTER_ISA {

/// An output without an address stands for an array that is yet to be allocated.
struct output_region {
  region where;
  dtype type{};
};

template <class Index = span_index>
Index spans_of(bare_span<const output_region> outputs, bump_allocator& memory) {
  return {memory, outputs.size(), [&](std::size_t i) {
            return outputs[i].where.data == nullptr ? byte_span{} : outputs[i].where.bytes();
          }};
}

/// Throws unless the results fit the outputs, and those share no element. `memory` has room for an
/// index of them.
template <class Layout>
void require_fit(const Layout& layout, bare_span<const output_region> outputs,
                 bump_allocator& memory) {
  const span_index spans = spans_of(outputs, memory);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const region& output = outputs[i].where;
    const shape& result = layout.shapes[layout.schedule.results[i].shape];
    if (!broadcasts_to(result, output.extents) ||
        (!layout.schedule.fills_outputs && output.extents.size() != result.size())) {
      refuse("output %zu has shape %s, and its result has shape %s", i + 1,
             +shape_text(output.extents).text, +shape_text(result).text);
    }
    if (output.data != nullptr && !output.is_row_major() && overlaps_itself(output)) {
      refuse("output %zu has elements that overlap each other", i + 1);
    }
    (void)spans.any_meeting(output.data == nullptr ? byte_span{} : output.bytes(),
                            [&](std::size_t other) {
                              if (other < i && overlap(outputs[other].where, output)) {
                                refuse("output %zu and output %zu overlap", other + 1, i + 1);
                              }
                              return false;
                            });
  }
}

} // namespace sinter::detail::inline SINTER_ISA
