// The caller's memory for the results of a call, and what is checked before any is written.
#pragma once

#include <sinter/array/merged_axes.hpp>
#include <sinter/launch/layout.hpp>
#include <sinter/launch/span_index.hpp>

#include <algorithm>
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

/// Throws unless the results fit the outputs, and those share no element. If it `fills`, a result
/// may be repeated. `memory` has room for an index of the outputs.
void require_fit(bare_span<const output_region> outputs, const auto& shape_of, bool fills,
                 bump_allocator& memory) {
  const span_index spans = spans_of(outputs, memory);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const region& output = outputs[i].where;
    const shape& result = shape_of(i);
    if (!broadcasts_to(result, output.extents) ||
        (!fills && output.extents.size() != result.size())) {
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

template <std::size_t Count>
void require_fit(const region (&outputs)[Count], const shape (&results)[Count], bool fills) {
  output_region all[Count];
  for (std::size_t i = 0; i < Count; ++i) {
    all[i].where = outputs[i];
  }
  scratch<1024> memory(span_index::room(Count));
  require_fit(all, [&](std::size_t i) -> const shape& { return results[i]; }, fills, memory);
}

/// Throws if outputs share an element. It is quick for those that have no gaps.
template <std::size_t... Rank>
SINTER_INLINE void require_apart(const fixed_region<Rank>&... outputs) {
  const extent all[] = {extent(outputs.data, merge_axes<true>(outputs).length(), outputs.width)...};
  const bool have_gaps =
      std::ranges::any_of(all, [](const extent& each) { return each.length == 0; });
  if (have_gaps || !can_write_in_step(all, 0)) [[unlikely]] {
    require_fit({outputs.full()...}, {outputs.full().extents...}, false);
  }
}

} // namespace sinter::detail::inline SINTER_ISA
