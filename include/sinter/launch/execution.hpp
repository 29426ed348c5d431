// One call of a schedule, for either engine: shapes, then memory, and only then the stages.
#pragma once

#include <sinter/launch/stage_runner.hpp>
#include <sinter/launch/tiles.hpp>

#include <algorithm>
#include <cstddef>
#include <sinter/core/bare_span.hpp>

namespace sinter::detail::inline SINTER_ISA {

template <class Layout = call_layout<>>
class execution : stage_runner<Layout> {
  using runner = stage_runner<Layout>;
  using runner::books_, runner::code_, runner::layout_, runner::route_, runner::tally_,
      runner::threads_;
  using runner::count_pass, runner::visit, runner::where;

public:
  execution(const schedule& route, const stage_code& code, const region* inputs,
            const team& threads, const Layout* whole = nullptr)
      : runner(route, code, inputs, threads, whole,
               memory_plan<Layout>::room(route) + span_index::room(route.results.size())) {}

  [[nodiscard]] const shape& shape_of(std::size_t result) const {
    return layout_.shapes[route_.results[result].shape];
  }

  [[nodiscard]] Layout& layout() { return layout_; }

  /// Only one of these two may be called, once.
  call_plan plan(bare_span<const output_region> outputs) {
    const slabs<Layout> cut = checked(outputs);
    if (cut.count() == 1) {
      return plan_at_once(outputs);
    }
    call_plan first;
    in_slab(cut, 0, outputs, [&](execution& part, auto own) { first = part.plan_at_once(own); });
    return {first.passes, first.peak_bytes * std::min(threads_.size, cut.count())};
  }

  void run(bare_span<const output_region> outputs) {
    if (const slabs<Layout> cut = checked(outputs); cut.count() == 1) {
      run_at_once(outputs);
    } else {
      run_in_slabs(cut, outputs);
    }
  }

  // The steps of `run`. Those after `settle` may be taken again and again.

  slabs<Layout> checked(bare_span<const output_region> outputs) {
    require_fit(layout_, outputs, books_);
    return {layout_, outputs};
  }

  /// Returns the bytes of the memory that `settle` takes.
  std::size_t place(bare_span<const output_region> outputs) {
    return memory_plan<Layout>(layout_, outputs, books_).peak;
  }

  void settle(std::byte* memory) {
    for (placement& own : layout_.slots.subspan(route_.inputs)) {
      const placement& base = layout_.slots[own.base];
      own.where.data = base.has_offset ? memory + base.offset + own.shift : base.where.data;
    }
  }

  void run_settled(bare_span<const output_region> outputs) {
    for (const stage& each : route_.stages) {
      run_stage(each);
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      deliver(outputs[i], i);
    }
  }

  void run_stage(const stage& each) { visit(each, true); }

  void deliver(const output_region& output, std::size_t index) const {
    const slot_index slot = route_.results[index].slot;
    if (const dtype type = route_.slots[slot].type; output.type != type) {
      code_.convert(output, where(slot), type);
    } else if (layout_.slots[slot].output != index) {
      copy_region(output.where, where(slot));
    }
  }

  void run_in_slabs(const slabs<Layout>& cut, bare_span<const output_region> outputs) const {
    const std::size_t workers = std::min(threads_.size, cut.count());
    auto work = [&](std::size_t worker) {
      for (std::size_t i = worker * cut.count() / workers; i < (worker + 1) * cut.count() / workers;
           ++i) {
        in_slab(cut, i, outputs, [](execution& part, auto own) { part.run_at_once(own); });
      }
    };
    share_out(threads_, workers, work);
  }

private:
  void in_slab(const slabs<Layout>& cut, std::size_t index, bare_span<const output_region> outputs,
               const auto& action) const {
    scratch<4096> memory(room_for<region>(route_.inputs) + room_for<output_region>(outputs.size()));
    const auto inputs = memory.take<region>(route_.inputs);
    const auto own = memory.take<output_region>(outputs.size());
    for (slot_index i = 0; i < inputs.size(); ++i) {
      inputs[i] = cut.part(where(i), index);
    }
    for (std::size_t i = 0; i < own.size(); ++i) {
      own[i] = {cut.part(outputs[i].where, index), outputs[i].type};
    }
    execution part(route_, code_, inputs.data(), {}, &layout_);
    prefetcher coming = cut.after(index, layout_, outputs);
    part.coming_ = &coming;
    action(part, own);
  }

  call_plan plan_at_once(bare_span<const output_region> outputs) {
    const std::size_t shared = place(outputs);
    std::size_t room = 0;
    for (const stage& each : route_.stages) {
      room = std::max(room, visit(each, false));
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      count_pass(layout_.slots[route_.results[i].slot].output == i ? shape{} : shape_of(i));
    }
    tally_.peak_bytes = shared + room;
    return tally_;
  }

  [[gnu::noinline]] void run_at_once(bare_span<const output_region> outputs) {
    const scratch<8192> memory(place(outputs));
    settle(memory.next);
    run_settled(outputs);
  }
};

} // namespace sinter::detail::inline SINTER_ISA
