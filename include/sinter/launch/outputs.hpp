// The caller's memory for the results of a call, and what is checked before any is written.
#pragma once

#include <sinter/launch/layout.hpp>
#include <sinter/launch/span_index.hpp>

#include <cstddef>
#include <sinter/core/bare_span.hpp>

namespace sinter::detail::inline SINTER_ISA {

/// Without an address, it stands for a new array.
struct output_region {
  region where;
  dtype type{};
};

/// `memory` has room for an index of the outputs.
template <class Layout>
void require_fit(const Layout& layout, bare_span<const output_region> outputs,
                 bump_allocator& memory) {
  const span_index spans(memory, outputs.size(), [&](std::size_t i) {
    return outputs[i].where.data == nullptr ? byte_span{} : outputs[i].where.bytes();
  });
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const region& output = outputs[i].where;
    const shape& result = layout.shapes[layout.route.results[i].shape];
    if (!broadcasts_to(result, output.extents) ||
        (!layout.route.fills_outputs && output.extents.size() != result.size())) {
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
