// Runs a scan. Its kernel is one step: the operands are the states and then what the step reads,
// and the results are the next states.
//
// Each port has a buffer with a row for each position along the axis, and a column for each series.
// With many series, the kernel runs on one row after another, and its lanes go across the series.
// With few, each runs by itself.
#pragma once

#include <sinter/array/scratch.hpp>
#include <sinter/launch/launch_list.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace sinter::detail::inline SINTER_ISA {

template <class Layout = call_layout<>>
class scan_runner {
public:
  static void add(const stage& own, const loop_kernel& step, const team& threads,
                  launch_list& list) {
    const scan_runner plan(list.layout, own, step);
    const std::size_t size = plan.series_ * plan.length_;
    list.count_pass(size);
    if (size == 0) {
      return;
    }
    const auto workers = static_cast<std::uint32_t>(
        std::min(threads_worth(threads, size, own.cost), plan.block_count()));
    const auto index = static_cast<std::uint32_t>(&own - list.layout.schedule.stages.data());
    list.add(
        [&layout = list.layout, &step, start = threads.run, index, workers](std::byte* memory) {
          const scan_runner scan(layout, layout.schedule.stages[index], step);
          auto work = [&](std::size_t worker) {
            const std::size_t blocks = scan.block_count();
            scan.run({memory + worker * scan.room()}, blocks * worker / workers,
                     blocks * (worker + 1) / workers);
          };
          share_out({workers, start}, workers, work);
        },
        workers * plan.room());
  }

private:
  /// The elements in a buffer, the most series that run together, and the fewest.
  static constexpr std::size_t buffer_length = 512;
  static constexpr std::size_t widest_block = 32;
  static constexpr std::size_t narrowest_block = 8;

  /// Where the series of a block are in an array.
  struct port {
    std::byte* buffer;
    std::size_t width;
    /// From one position to the next, in the order of the scan.
    std::ptrdiff_t stride;
    std::byte* first[widest_block];
  };

  scan_runner(const Layout& layout, const stage& own, const loop_kernel& step)
      : layout_(layout), own_(own), step_(step),
        ports_(layout.schedule.ports.subspan(own.first_port, own.operands + own.results)),
        whole_(layout.shapes[layout.schedule.sinks[own.first_sink].domain]),
        axis_(axis_of(whole_, own.axis >> 1)), length_(whole_[axis_]),
        series_(length_ == 0 ? 0 : whole_.size() / length_),
        block_(series_ < narrowest_block && step.run_in_order != nullptr ? 1 : widest_block) {}

  [[nodiscard]] std::size_t block_count() const { return (series_ + block_ - 1) / block_; }

  /// A state has one more row, for its value after the last position.
  static std::size_t buffer_room(const stage_port& each) {
    return whole_lines((buffer_length + widest_block) * each.width());
  }

  [[nodiscard]] std::size_t room() const {
    std::size_t bytes = whole_lines(step_.state_size) + room_for<void*>(ports_.size()) +
                        room_for<port>(ports_.size());
    for (const stage_port& each : ports_.first(own_.operands)) {
      bytes += buffer_room(each);
    }
    return bytes;
  }

  [[nodiscard]] const region& array_of(std::size_t i) const {
    return layout_
        .slots[i < own_.operands ? ports_[i].slot
                                 : layout_.schedule.sinks[own_.first_sink + i - own_.operands].slot]
        .where;
  }

  void run(bump_allocator memory, std::size_t first_block, std::size_t end_block) const {
    std::byte* const state = memory.take<std::byte>(step_.state_size).data();
    void** const pointers = memory.take<void*>(ports_.size()).data();
    port* const all = memory.take<port>(ports_.size()).data();
    for (std::size_t i = 0; i < ports_.size(); ++i) {
      pointers[i] = array_of(i).data;
      all[i].width = ports_[i].width();
      all[i].buffer = i < own_.operands ? memory.take<std::byte>(buffer_room(ports_[i])).data()
                                        : all[i - own_.operands].buffer;
    }
    step_.prepare(step_.code, state, pointers);
    for (std::size_t block = first_block; block < end_block; ++block) {
      const std::size_t count = std::min(block_, series_ - block * block_);
      for (std::size_t i = 0; i < ports_.size(); ++i) {
        locate(all[i], array_of(i).stretched(whole_), block * block_, count);
      }
      run_block(state, pointers, all, count);
    }
  }

  void locate(port& own, const region& array, std::size_t first_series, std::size_t count) const {
    const bool is_backward = (own_.axis & 1) != 0;
    own.stride = is_backward ? -array.strides[axis_] : array.strides[axis_];
    for (std::size_t k = 0; k < count; ++k) {
      std::ptrdiff_t offset =
          is_backward ? static_cast<std::ptrdiff_t>(length_ - 1) * -own.stride : 0;
      for (std::size_t axis = whole_.rank(), rest = first_series + k; axis-- > 0 && rest != 0;) {
        if (axis != axis_) {
          offset += static_cast<std::ptrdiff_t>(rest % whole_[axis]) * array.strides[axis];
          rest /= whole_[axis];
        }
      }
      own.first[k] = array.data + offset;
    }
  }

  void run_block(std::byte* state, void** pointers, const port* all, std::size_t count) const {
    for (std::size_t i = 0; i < own_.results; ++i) {
      move(all[i], 0, 1, count, false);
    }
    const std::size_t most_rows = buffer_length / block_;
    for (std::size_t done = 0, rows = 0; done < length_; done += rows) {
      rows = std::min(most_rows, length_ - done);
      for (std::size_t i = own_.results; i < own_.operands; ++i) {
        move(all[i], done, rows, count, false);
      }
      for (std::size_t row = 0; row < (block_ == 1 ? 1 : rows); ++row) {
        point_at(row, pointers, all, count);
        block_ == 1 ? step_.run_in_order(state, pointers, rows) : step_.run(state, pointers, count);
      }
      for (std::size_t i = own_.operands; i < ports_.size(); ++i) {
        move(all[i], done, rows, count, true);
        std::memcpy(all[i].buffer, all[i].buffer + rows * count * all[i].width,
                    count * all[i].width);
      }
    }
  }

  /// The results go to the next row. A number has no buffer, and stays where it is.
  void point_at(std::size_t row, void** pointers, const port* all, std::size_t count) const {
    for (std::size_t i = 0; i < ports_.size(); ++i) {
      if (const std::size_t pitch = count * all[i].width; pitch != 0) {
        pointers[i] = all[i].buffer + (row + (i < own_.operands ? 0 : 1)) * pitch;
      }
    }
  }

  /// Moves some rows between a port's array and its buffer.
  static void move(const port& own, std::size_t first_row, std::size_t rows, std::size_t count,
                   bool writes) {
    constexpr decltype(&move_rows<1>) movers[] = {move_rows<1>, move_rows<2>, move_rows<4>,
                                                  move_rows<8>, move_rows<16>};
    if (own.width != 0) {
      movers[std::countr_zero(own.width)](own, static_cast<std::ptrdiff_t>(first_row) * own.stride,
                                          rows, count, writes);
    }
  }

  template <std::size_t Width>
  static void move_rows(const port& own, std::ptrdiff_t offset, std::size_t rows, std::size_t count,
                        bool writes) {
    const auto pitch = static_cast<std::ptrdiff_t>(count * Width);
    const std::ptrdiff_t to_step = writes ? own.stride : pitch;
    const std::ptrdiff_t from_step = writes ? pitch : own.stride;
    for (std::size_t k = 0; k < count; ++k) {
      std::byte* const to = writes ? own.first[k] + offset : own.buffer + k * Width;
      const std::byte* const from = writes ? own.buffer + k * Width : own.first[k] + offset;
      if (to_step == from_step && count == 1) {
        std::memcpy(to, from, rows * Width);
        return;
      }
      for (std::ptrdiff_t row = 0; row < static_cast<std::ptrdiff_t>(rows); ++row) {
        std::memcpy(to + row * to_step, from + row * from_step, Width);
      }
    }
  }

  const Layout& layout_;
  const stage& own_;
  const loop_kernel& step_;
  const_span<stage_port> ports_;
  const shape& whole_;
  std::size_t axis_;
  std::size_t length_;
  std::size_t series_;
  /// The series that run together.
  std::size_t block_;
};

} // namespace sinter::detail::inline SINTER_ISA
