// The general call, for either engine: shapes, then tiles and memory, and then a launch list.
// Nothing is written until all of those have been made.
#pragma once

#include <sinter/array/array.hpp>
#include <sinter/launch/list_builder.hpp>
#include <sinter/launch/memory.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace sinter::detail::inline SINTER_ISA {

/// It is a template so that a file which makes no such call only parses it.
template <class Layout = call_layout<>>
class launcher {
  stage_code code_;
  team threads_;
  /// For the layout, and for planning.
  scratch<12288> tables_;
  /// The elements of each `arange` that is read whole.
  array<std::int64_t> counted_;

  static constexpr std::size_t most_values_on_stack = 8192;

public:
  /// The bytes that `run` has on the stack. The workspace may take all that the values leave.
  static constexpr std::size_t stack_for_run = 32768;

  Layout layout;

  launcher(const array_schedule& schedule, const stage_code& code, const region* inputs,
           const team& threads)
      : code_(code), threads_(threads),
        tables_(room_for<region>(schedule.inputs) + Layout::room(schedule) +
                span_index::room(schedule.results.size()) + tiling<Layout>::room(schedule) +
                memory_plan<Layout>::room(schedule)),
        layout(schedule, tables_, with_whole_ranges(schedule, inputs)),
        entries_(room_for<launch_entry>(launch_list::most_entries(schedule)) +
                 list_builder<Layout>::room(layout)),
        list_(layout, entries_.take<launch_entry>(launch_list::most_entries(schedule)).data()) {}

  [[nodiscard]] const shape& shape_of(std::size_t result) const {
    return layout.shapes[layout.schedule.results[result].shape];
  }

  /// Makes the list, once. `allocate(bytes)` returns the memory for the values, or null if the list
  /// will not be run. The outputs must outlive the list.
  const launch_list& prepare(bare_span<const output_region> outputs, const auto& allocate) {
    if (!is_checked_) {
      require_fit(
          outputs, [&](std::size_t i) -> const shape& { return shape_of(i); },
          layout.schedule.fills_outputs, tables_);
    }
    const tiling<Layout> tiles(layout, outputs, threads_, tables_);
    const memory_plan<Layout> plan(layout, tiles, outputs, tables_);
    value_bytes_ = plan.shared_bytes + tiles.most_workers * plan.tile_bytes;
    if (std::byte* const memory = allocate(value_bytes_)) {
      assign_addresses(memory, memory + plan.shared_bytes);
    }
    make_list(tiles, plan.tile_bytes, outputs);
    return list_;
  }

  [[gnu::noinline]] void run(bare_span<const output_region> outputs) {
    alignas(64) std::byte stack[stack_for_run];
    std::size_t taken = 0;
    borrowed_buffer<> values;
    prepare(outputs, [&](std::size_t bytes) {
      taken = bytes <= most_values_on_stack ? whole_lines(bytes) : 0;
      return bytes <= taken ? stack : values.borrow(bytes);
    });
    borrowed_buffer<> workspace;
    const std::size_t peak = list_.tally.peak_bytes;
    list_.run(peak <= stack_for_run - taken ? stack + taken : workspace.borrow(peak));
  }

  /// For outputs that the caller has checked. A result is repeated to fill its own.
  void run_checked(bare_span<const output_region> outputs) {
    is_checked_ = true;
    run(outputs);
  }

  call_plan plan(bare_span<const output_region> outputs) {
    call_plan all = prepare(outputs, [](std::size_t) -> std::byte* { return nullptr; }).tally;
    all.peak_bytes += value_bytes_;
    return all;
  }

private:
  /// A pass counts the elements of an `arange` as it goes. Any other stage needs them in memory.
  const region* with_whole_ranges(const array_schedule& schedule, const region* inputs) {
    return std::any_of(inputs, inputs + schedule.inputs, [](const region& x) { return x.counts; })
               ? fill_ranges(schedule, inputs)
               : inputs;
  }

  [[gnu::noinline]] const region* fill_ranges(const array_schedule& schedule,
                                              const region* inputs) {
    region* const all = tables_.take<region>(schedule.inputs).data();
    std::uninitialized_copy_n(inputs, schedule.inputs, all);
    for (const stage& each : schedule.stages) {
      for (const stage_port& port : schedule.operands_of(each)) {
        if (each.is != array_kind::none && port.slot < schedule.inputs) {
          all[port.slot].counts = false;
        }
      }
    }
    std::size_t size = 0;
    for (std::size_t i = 0; i < schedule.inputs; ++i) {
      size += inputs[i].counts && !all[i].counts ? inputs[i].extents[0] : 0;
    }
    counted_ = {size, for_overwrite{}};
    std::int64_t* next = counted_.data();
    for (std::size_t i = 0; i < schedule.inputs; ++i) {
      if (inputs[i].counts && !all[i].counts) {
        all[i] = region::dense(next, sizeof *next, inputs[i].extents);
        std::int64_t value = *reinterpret_cast<const std::int64_t*>(inputs[i].data);
        next = std::generate_n(next, inputs[i].extents[0], [&] { return value++; });
      }
    }
    return all;
  }

  void assign_addresses(std::byte* shared, std::byte* tiles) {
    for (placement& own : layout.slots.subspan(layout.schedule.inputs)) {
      const placement& base = layout.slots[own.base];
      std::byte* const memory = base.tile_rows != 0 ? tiles : shared;
      own.where.data = (base.has_offset ? memory + base.offset : base.where.data) + own.shift;
    }
  }

  [[gnu::noinline]] void make_list(const tiling<Layout>& tiles, std::size_t tile_bytes,
                                   bare_span<const output_region> outputs) {
    list_builder<Layout> builder(list_, code_, outputs, threads_, entries_);
    for (std::uint32_t i = 0; i < layout.schedule.stages.size(); ++i) {
      if (const stage_group* group = tiles.group_at(i + 1); group == nullptr) {
        builder.add_stage(layout.schedule.stages[i]);
      } else if (group->first == i) {
        builder.add_tiled(*group, tile_bytes);
      }
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      builder.add_output(i);
    }
  }

  scratch<8192> entries_;
  launch_list list_;
  std::size_t value_bytes_ = 0;
  bool is_checked_ = false;
};

} // namespace sinter::detail::inline SINTER_ISA
