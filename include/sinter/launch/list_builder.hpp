// Makes the entries of a launch list, for stages whose values have their addresses.
#pragma once

#include <sinter/launch/launch_list.hpp>
#include <sinter/launch/pass_group.hpp>
#include <sinter/launch/tiles.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>

namespace sinter::detail::inline SINTER_ISA {

template <class Layout = call_layout<>, class Group = pass_group<>>
class list_builder {
public:
  /// The bytes for all that the entries refer to.
  static std::size_t room(const Layout& layout) {
    return room_for<pass<>>(layout.passes) + room_for<Group>(layout.passes) +
           room_for<pass_port>(layout.pass_ports) + room_for<void*>(layout.pass_ports) +
           room_for<pass_reduction>(layout.schedule.sinks.size());
  }

  list_builder(launch_list& list, const stage_code& code, bare_span<const output_region> outputs,
               const team& threads, bump_allocator& memory)
      : list_(list), layout_(list.layout), schedule_(layout_.schedule), code_(code),
        outputs_(outputs), threads_(threads), passes_(memory.take<pass<>>(layout_.passes).data()),
        groups_(memory.take<Group>(layout_.passes).data()),
        ports_(memory.take<pass_port>(layout_.pass_ports).data()),
        pointers_(memory.take<void*>(layout_.pass_ports).data()),
        reductions_(memory.take<pass_reduction>(schedule_.sinks.size()).data()) {}

  void add_stage(const stage& own) {
    const sink& result = schedule_.sinks[own.first_sink];
    if (own.is == array_kind::none) {
      layout_.for_each_pass(own, [&](std::uint32_t first) { add_pass(own, first); });
    } else if (own.is == array_kind::count) {
      add_count(result);
    } else if (own.is == array_kind::scan) {
      code_.add_scan(own, kernel_of(own), threads_, list_);
    } else if (own.is >= array_kind::matmul) {
      code_.add_array_stage(code_.context, own, list_);
    } else if (own.is == array_kind::concatenate || own.is == array_kind::placed) {
      add_assembly(own);
    } else if (own.is >= array_kind::gather) {
      add_whole_op(own, where(result.slot));
    } else if (!layout_.slots[result.slot].is_view) {
      add_reshape(where(result.slot), where(schedule_.operands_of(own)[0].slot));
    }
  }

  /// Each thread has `tile_bytes` for its tiles.
  void add_tiled(const stage_group& group, std::size_t tile_bytes) {
    pass<>* const first = passes_;
    for (const stage& own : schedule_.stages.subspan(group.first, group.end - group.first)) {
      if (own.is == array_kind::none) {
        layout_.for_each_pass(own, [&](std::uint32_t each) { make_pass(own, each, group.rows); });
      }
    }
    add_group(*std::construct_at(groups_++,
                                 bare_span(first, static_cast<std::size_t>(passes_ - first)),
                                 group.rows, group.tile_rows, threads_, group.workers, tile_bytes));
  }

  /// Copies or converts a result that was not made in its output.
  void add_output(std::size_t index) {
    const slot_index slot = schedule_.results[index].slot;
    const output_region& output = outputs_[index];
    if (layout_.slots[slot].output == index) {
      return;
    }
    list_.count_pass(layout_.shapes[schedule_.results[index].shape].size());
    if (output.type == schedule_.slots[slot].type) {
      list_.add_copy(output.where, where(slot));
    } else {
      list_.add(
          [cast = code_.convert, &output, &from = where(slot),
           type = schedule_.slots[slot].type](std::byte*) { convert(cast, output, from, type); });
    }
  }

private:
  alignas(16) static constexpr std::byte zero[16]{};

  [[nodiscard]] const region& where(slot_index slot) const { return layout_.slots[slot].where; }

  [[nodiscard]] const loop_kernel& kernel_of(const stage& loop) const {
    return code_.kernels[&loop - schedule_.stages.data()];
  }

  // Loops

  void add_pass(const stage& loop, std::uint32_t first) {
    const std::size_t size = layout_.shapes[schedule_.sinks[first].domain].size();
    if (size == 0) {
      add_empty_pass(loop, first);
      return;
    }
    pass<>& own = make_pass(loop, first, 0);
    const Group& group = *std::construct_at(groups_++, own, size, loop.cost + 2 * own.ports.size(),
                                            loop.has_effects ? team{} : threads_);
    if (!group.is_direct()) {
      add_group(group);
      return;
    }
    void** const pointers = pointers_;
    for (const pass_port& port : own.ports) {
      *pointers_++ = port.elements.data();
    }
    add_kernel(*own.kernel, pointers, size);
  }

  void add_group(const Group& group) {
    list_.add([&group](std::byte* workspace) { group.run(workspace); }, group.room());
  }

  void add_kernel(const loop_kernel& kernel, void* const* pointers, std::size_t count) {
    const auto run = [&kernel, pointers, count](std::byte* state) {
      kernel.prepare(kernel.code, state, pointers);
      if (count != 0) {
        kernel.run(state, pointers, count);
      }
    };
    list_.add(run, whole_lines(kernel.state_size));
  }

  /// The prologue of a map may have effects, or refuse a number, though there are no elements.
  void add_empty_pass(const stage& loop, std::uint32_t first) {
    for (const sink& each : schedule_.sinks_of(loop)) {
      if (each.fold != array_kind::none && layout_.slots[each.slot].pass == first) {
        const void* const neutral = code_.reductions[&each - schedule_.sinks.data()]->of_nothing;
        list_.add([&all = where(each.slot), neutral](std::byte*) {
          copy_region(all, region::dense(neutral != nullptr ? neutral : zero, all.width, {}));
        });
      }
    }
    if (schedule_.is_map) {
      add_kernel(kernel_of(loop), pointers_, 0);
      for (const stage_port& port : schedule_.operands_of(loop)) {
        *pointers_++ = where(port.slot).data;
      }
    }
  }

  /// Swapped axes cost a gather of each operand, so they gain only if those are all repeated.
  [[nodiscard]] loop_order order_of(const stage& loop, const sink& first) const {
    const shape& domain = layout_.shapes[first.domain];
    const auto is_repeated = [&](const stage_port& port) {
      return where(port.slot).extents.size() < domain.size();
    };
    loop_order order(domain, layout_.reversed);
    if (const inner_order wanted = layout_.slots[first.slot].order;
        wanted == inner_order::swapped ||
        (wanted == inner_order::either && first.gate == no_index &&
         std::ranges::all_of(schedule_.operands_of(loop), is_repeated))) {
      order.swap_inner_axes();
    }
    return order;
  }

  /// `rows` are those of its tiled group, or 0. The results for the sinks of other passes are
  /// computed too, from zeros if need be, and dropped.
  pass<>& make_pass(const stage& loop, std::uint32_t first, std::size_t rows) {
    const shape& domain = layout_.shapes[schedule_.sinks[first].domain];
    const loop_order order = order_of(loop, schedule_.sinks[first]);
    const std::size_t size = domain.size();
    pass<>& own = *std::construct_at(passes_++);
    own.convert = code_.convert;
    own.operands = loop.operands;
    own.row = rows == 0 ? 1 : size / rows;
    own.is_gated = is_gated(schedule_.sinks_of(loop));
    own.gated_run = size / where(schedule_.sinks[first].slot).extents.size();
    list_.count_pass(own.is_gated ? 0 : size);

    for (std::size_t i = 0; i < loop.operands + loop.results; ++i) {
      const stage_port& port = schedule_.ports[loop.first_port + i];
      pass_port& made =
          *std::construct_at(ports_ + i, pass_port{pass_port::use::buffered, port.type, port.type});
      if (i < loop.operands && !port.is_array) {
        made.is = pass_port::use::number;
        made.elements = cursor<>(where(port.slot).data);
      } else if (i < loop.operands && broadcasts_to(where(port.slot).extents, domain)) {
        connect(made, pass_port::use::read, port.slot, order, rows);
      } else if (i < loop.operands) {
        made.is = pass_port::use::read;
        made.elements = cursor<>(order.arranged(region::dense(zero, bytes_of(port.type), {})));
      }
    }
    pass_reduction* const reductions = reductions_;
    for (const sink& each : schedule_.sinks_of(loop)) {
      if (layout_.slots[each.slot].pass == first) {
        own.kernel = each.port >= loop.operands ? &kernel_of(loop) : own.kernel;
        add_sink(own, each, order, rows);
      }
    }
    own.ports = {ports_, loop.operands + (own.kernel != nullptr ? loop.results : 0)};
    own.reductions = {reductions, static_cast<std::size_t>(reductions_ - reductions)};
    own.gated_run = own.is_gated ? own.gated_run : 0;
    ports_ += own.ports.size();
    return own;
  }

  void connect(pass_port& port, pass_port::use is, slot_index slot, const loop_order& order,
               std::size_t rows) const {
    const placement& base = layout_.slots[layout_.slots[slot].base];
    if (where(slot).counts) {
      connect_counter(port, where(slot), order);
      return;
    }
    port.is = is;
    port.elements = cursor<>(order.arranged(where(slot)));
    port.is_external = base.birth == 0 || base.output != no_index;
    port.row_bytes = base.tile_rows == 0 ? 0 : base.where.extents.size() / rows * base.where.width;
  }

  /// The axes that come after its own in the order of the loop repeat each of its elements.
  static void connect_counter(pass_port& port, region range, const loop_order& order) {
    port.is = pass_port::use::counted;
    std::memcpy(&port.counter.first, range.data, sizeof port.counter.first);
    port.counter.length = range.extents[0];
    range.strides[0] = 1;
    const region arranged = order.arranged(range);
    for (std::size_t end = arranged.rank(); end > 0 && arranged.strides[end - 1] == 0; --end) {
      port.counter.run *= arranged.extents[end - 1];
    }
  }

  void add_sink(pass<>& own, const sink& each, const loop_order& order, std::size_t rows) {
    const placement& made = layout_.slots[each.slot];
    if (made.is_stored) {
      pass_port& port = ports_[each.port];
      connect(port, pass_port::use::written, each.slot, order, rows);
      const bool is_result =
          made.output != no_index && schedule_.results[made.output].slot == each.slot;
      port.stored = is_result ? outputs_[made.output].type : port.type;
      return;
    }
    const reduction_kernel& kernel = *code_.reductions[&each - schedule_.sinks.data()];
    own.is_gated = own.is_gated && layout_.is_dense(where(each.gate));
    const reducer<> steps(kernel, order.extents, order.arranged(made.where.extents));
    if (own.is_gated && (steps.run_per_result() != own.gated_run ||
                         where(each.gate).extents != made.where.extents)) {
      own.gated_run = 0;
    }
    *reductions_++ = {each.port, steps, rows_of(each.slot, order, rows),
                      own.is_gated ? rows_of(each.gate, order, rows) : row_array{}};
  }

  [[nodiscard]] row_array rows_of(slot_index slot, const loop_order& order,
                                  std::size_t rows) const {
    const region& all = where(slot);
    const bool has_rows = rows != 0 && order.has_axis(all.extents, 0);
    return {all.data, all.extents.size(), has_rows ? all.extents.size() / rows : 0,
            layout_.slots[layout_.slots[slot].base].tile_rows != 0, schedule_.slots[slot].type};
  }

  // Other stages

  /// It is written on each run, since its memory may serve other values too.
  void add_count(const sink& result) {
    const shape& from = layout_.shapes[result.domain];
    std::size_t count = 1;
    for (std::size_t back = 0; back < from.rank(); ++back) {
      count *= from_last(layout_.shapes[result.source], back) == 1 ? from_last(from, back) : 1;
    }
    list_.add([to = where(result.slot).data, real = static_cast<double>(count)](std::byte*) {
      std::memcpy(to, &real, sizeof real);
    });
  }

  /// Copies the operands into their parts of the result, unless they were made there.
  void add_assembly(const stage& op) {
    for (std::size_t k = 0; k < op.operands; ++k) {
      const placement& given = layout_.slots[schedule_.operands_of(op)[k].slot];
      if (given.is_in_place) {
        continue;
      }
      list_.count_pass(given.where.extents.size());
      list_.add([&layout = layout_, &op, &given, k](std::byte*) {
        const region& whole = layout.slots[layout.schedule.sinks[op.first_sink].slot].where;
        if (op.is == array_kind::placed) {
          clear(whole);
        }
        copy_region(
            (op.is == array_kind::placed ? layout.selection_of(op, whole) : layout.corner_of(op, k))
                .located(),
            given.where);
      });
    }
  }

  void add_whole_op(const stage& op, const region& result) {
    const auto run = [code = code_.whole_ops[&op - schedule_.stages.data()], &layout = layout_, &op,
                      &result](std::byte* workspace) {
      const const_span<stage_port> given = layout.schedule.operands_of(op);
      const bool has_operands = !given.empty();
      code({op, result, has_operands ? layout.slots[given[0].slot].where : result,
            has_operands ? layout.slots[given[1].slot].where : result,
            has_operands ? given[1].type : dtype::int64, workspace});
    };
    list_.count_pass(result.extents.size());
    list_.add(run, op.is == array_kind::spline ? result.extents.size() * result.width : 0);
  }

  /// One that cannot be a view copies the elements in row-major order.
  void add_reshape(const region& result, const region& operand) {
    list_.count_pass(result.extents.size());
    list_.add([&result, &operand](std::byte*) {
      copy_region(region::dense(result.data, operand.width, operand.extents), operand);
    });
  }

  static void convert(block_converter cast, const output_region& to, const region& source,
                      dtype type) {
    constexpr std::size_t block = 128;
    const region from = source.stretched(to.where.extents);
    alignas(64) std::byte blocks[2][block * 16]{};
    for (std::size_t start = 0, size = from.extents.size(); start < size; start += block) {
      const std::size_t count = std::min(block, size - start);
      cursor<>(from).read(blocks[0], start, count);
      cast(blocks[1], to.type, blocks[0], type, count);
      cursor<>(to.where).write(blocks[1], start, count);
    }
  }

  launch_list& list_;
  Layout& layout_;
  const array_schedule& schedule_;
  const stage_code& code_;
  bare_span<const output_region> outputs_;
  team threads_;
  /// Where the next of each goes.
  pass<>* passes_;
  Group* groups_;
  pass_port* ports_;
  void** pointers_;
  pass_reduction* reductions_;
};

} // namespace sinter::detail::inline SINTER_ISA
