// Stages that each keep to their rows, as those of a softmax do, need not each go through all of
// memory. They form a group, which runs on one tile of rows at a time. A value that is made and
// used up within a group is never in memory as a whole.
#pragma once

#include <sinter/launch/outputs.hpp>
#include <sinter/launch/threads.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace sinter::detail::inline SINTER_ISA {

/// The stages from `first` up to `end`. It is not tiled if it has no `tile_rows`.
struct stage_group {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::size_t rows = 0;
  std::size_t tile_rows = 0;
  std::size_t workers = 1;
};

template <class Layout = call_layout<>>
class tiling {
public:
  /// The group of each stage. It is empty if the call is too small to have any tiles.
  bare_span<stage_group> groups;
  std::size_t most_workers = 1;

  static std::size_t room(const array_schedule& schedule) {
    return room_for<stage_group>(schedule.stages.size()) +
           span_index::room(schedule.results.size());
  }

  tiling(Layout& layout, bare_span<const output_region> outputs, const team& threads,
         bump_allocator& memory)
      : layout_(layout), schedule_(layout.schedule), threads_(threads) {
    const auto is_bucket = [](const stage& each) { return each.is == array_kind::bucket; };
    if (layout.passes < 2 || layout.largest_pass <= longest_untiled ||
        std::ranges::any_of(schedule_.stages, is_bucket)) {
      return;
    }
    groups = memory.take<stage_group>(schedule_.stages.size());
    mark_overwritten_inputs(outputs, memory);
    for (std::uint32_t first = 0; first < groups.size(); first = groups[first].end) {
      const stage_group group = longest_from(first);
      std::fill(groups.begin() + first, groups.begin() + group.end, group);
      most_workers = std::max(most_workers, group.workers);
    }
  }

  /// The tiled group of the stage with this number, counted from 1; or else null.
  [[nodiscard]] const stage_group* group_at(std::uint32_t time) const {
    return time - 1 < groups.size() && groups[time - 1].tile_rows != 0 ? &groups[time - 1]
                                                                       : nullptr;
  }

private:
  /// The most bytes that an array has in one tile. Two of them fit in the first cache.
  static constexpr std::size_t tile_bytes = std::size_t{16} << 10;
  /// A call without a longer pass than this gains less from tiles than planning them takes.
  static constexpr std::size_t longest_untiled = 8192;
  /// Each pass of a group keeps its own buffers while the group runs.
  static constexpr std::size_t most_passes = 16;

  /// What is known of a group while it grows.
  struct candidate {
    std::uint32_t first = 0;
    std::size_t rows = 0;
    std::size_t row_bytes = 1;
    std::size_t row_cost = 0;
    std::size_t passes = 0;
    /// Some stage reads what an earlier one has made.
    bool gains = false;
  };

  /// A tile must not write what another has yet to read.
  void mark_overwritten_inputs(bare_span<const output_region> outputs, bump_allocator& memory) {
    const span_index spans = spans_of(outputs, memory);
    for (placement& input : layout_.slots.first(schedule_.inputs)) {
      (void)spans.any_meeting(input.where.bytes(), [&](std::size_t i) {
        if (const region& output = outputs[i].where; overlap(output, input.where)) {
          const bool is_exact =
              output.data == input.where.data && output.is_laid_out_as(input.where);
          input.access =
              std::max(input.access, is_exact ? row_access::same_rows : row_access::none);
          is_in_place_ = true;
        }
        return false;
      });
    }
  }

  stage_group longest_from(std::uint32_t first) {
    candidate all{first};
    std::uint32_t end = first;
    for (candidate next = all; end < groups.size() && admits(next, schedule_.stages[end]); ++end) {
      all = next;
    }
    stage_group group{first, std::max(end, first + 1), all.rows};
    const std::size_t tile_rows = std::max<std::size_t>(tile_bytes / all.row_bytes, 1);
    if (all.gains && all.rows > tile_rows) {
      group.tile_rows = tile_rows;
      group.workers = std::min(threads_worth(threads_, all.rows, all.row_cost),
                               (all.rows + tile_rows - 1) / tile_rows);
      shrink_temporaries(group);
    }
    return group;
  }

  bool admits(candidate& group, const stage& each) {
    if (each.is != array_kind::none) {
      return layout_.slots[schedule_.sinks[each.first_sink].slot].is_view;
    }
    bool fits = !each.has_effects && !each.may_refuse;
    layout_.for_each_pass(each, [&](std::uint32_t first) {
      fits = fits && ++group.passes <= most_passes && admits_pass(group, each, first);
    });
    return fits;
  }

  bool admits_pass(candidate& group, const stage& loop, std::uint32_t first) {
    const shape& domain = layout_.shapes[schedule_.sinks[first].domain];
    const loop_order order(domain, layout_.reversed);
    if (domain.size() < 2 || (group.rows != 0 && order.rows() != group.rows)) {
      return false;
    }
    group.rows = order.rows();
    const std::size_t row = domain.size() / group.rows;
    group.row_cost += row * (loop.cost + 2 * loop.operands);
    const auto count_bytes = [&](const region& array) {
      const std::size_t elements = order.has_axis(array.extents, 0) ? array.extents.size() : 0;
      group.row_bytes = std::max(group.row_bytes, elements / group.rows * array.width);
    };
    bool fits = true;
    for (const stage_port& port : schedule_.operands_of(loop)) {
      const region& given = layout_.slots[port.slot].where;
      count_bytes(given);
      fits = fits && (!broadcasts_to(given.extents, domain) || can_read(group, order, port.slot));
    }
    for (const sink& each : schedule_.sinks_of(loop)) {
      if (placement& own = layout_.slots[each.slot]; own.pass == first) {
        const bool keeps_rows = order.has_axis(own.where.extents, 0);
        own.access = keeps_rows ? row_access::same_rows : row_access::none;
        count_bytes(own.where);
        // A reduction over rows goes on from tile to tile, so it must see them in their order.
        fits = fits &&
               (keeps_rows || (threads_.size == 1 && !is_in_place_ && each.gate == no_index)) &&
               (each.gate == no_index || can_read(group, order, each.gate));
      }
    }
    return fits;
  }

  bool can_read(candidate& group, const loop_order& order, slot_index slot) const {
    const placement& given = layout_.slots[slot];
    const placement& base = layout_.slots[given.base];
    group.gains = group.gains || base.birth > group.first;
    if (base.access == row_access::any || (base.birth != 0 && base.birth <= group.first)) {
      return true;
    }
    return base.access == row_access::same_rows && order.has_axis(given.where.extents, 0) &&
           (!given.is_view || (layout_.is_dense(given.where) && layout_.is_dense(base.where) &&
                               given.where.extents.size() == base.where.extents.size()));
  }

  void shrink_temporaries(const stage_group& group) {
    for (const stage& loop : schedule_.stages.subspan(group.first, group.end - group.first)) {
      for (const sink& each : schedule_.sinks_of(loop)) {
        placement& own = layout_.slots[each.slot];
        if (own.access == row_access::same_rows && own.death <= group.end) {
          own.tile_rows = group.tile_rows;
        }
      }
    }
  }

  Layout& layout_;
  const array_schedule& schedule_;
  team threads_;
  bool is_in_place_ = false;
};

} // namespace sinter::detail::inline SINTER_ISA
