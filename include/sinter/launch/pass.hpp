// A pass: one loop over one domain, block by block. Its kernel sees only elements that lie side by
// side: in their own memory where they do, and otherwise in a buffer.
#pragma once

#include <sinter/launch/kernel.hpp>
#include <sinter/launch/pass_port.hpp>
#include <sinter/launch/prefetcher.hpp>
#include <sinter/launch/reducer.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>

namespace sinter::detail::inline SINTER_ISA {

/// The rows that a thread is working on.
struct tile {
  std::size_t first = 0;
  std::size_t end = 0;
  /// From the first thread's memory for tiles to this one's.
  std::size_t thread_offset = 0;

  /// What to add to an address in a value of which only a tile is in memory. Such a value has so
  /// many bytes in a row, and any other is said to have 0.
  [[nodiscard]] std::ptrdiff_t shift(std::size_t row_bytes) const {
    return row_bytes == 0 ? 0 : static_cast<std::ptrdiff_t>(thread_offset - first * row_bytes);
  }
};

/// Contiguous elements that a reduction writes, or that its gate tests.
struct row_array {
  std::byte* data = nullptr;
  std::size_t count = 0;
  /// The elements in each row, or 0 if it does not have the rows of its pass.
  std::size_t row = 0;
  bool is_tile = false;
  dtype type{};

  [[nodiscard]] std::ptrdiff_t shift(const tile& at) const {
    return at.shift(is_tile ? row * bytes_of(type) : 0);
  }
  [[nodiscard]] std::byte* element(const tile& at, std::size_t index) const {
    return data + (shift(at) + static_cast<std::ptrdiff_t>(index * bytes_of(type)));
  }
  [[nodiscard]] std::byte* begin_in(const tile& at) const { return element(at, at.first * row); }
  [[nodiscard]] std::size_t count_in(const tile& at) const {
    return row == 0 ? count : (at.end - at.first) * row;
  }
};

struct pass_reduction {
  std::uint32_t port = 0;
  reducer<> order;
  row_array target;
  row_array gate;
  /// Where its memory starts in a thread's, and where the totals of the parts start in the group's.
  std::size_t memory = 0;
  std::size_t partials = 0;
};

template <class Kernel = loop_kernel>
struct pass {
  /// Null if no result of it is wanted.
  const Kernel* kernel = nullptr;
  block_converter convert = nullptr;
  /// The first `operands` are read.
  bare_span<pass_port> ports;
  std::size_t operands = 0;
  bare_span<pass_reduction> reductions;
  /// The elements in a row. Outside a tiled group, each element counts as a row.
  std::size_t row = 1;
  /// All its sinks have gates.
  bool is_gated = false;
  /// If each result of a gated pass is made of so many consecutive elements, and has an element of
  /// the gate to itself. Otherwise it is 0.
  std::size_t gated_run = 0;

  /// Whether the kernel can run once, right on the arrays.
  [[nodiscard]] bool is_direct() const {
    return reductions.empty() && std::ranges::all_of(ports, &pass_port::is_direct);
  }

  /// Chooses the blocks, and lays out a thread's memory from `offset` on. Returns where that ends.
  std::size_t lay_out(std::size_t offset, std::size_t size, std::size_t tile_size) {
    choose_blocks(size, tile_size);
    pointers_ = offset;
    reducers_ = pointers_ + room_for<void*>(ports.size());
    state_ = reducers_ + room_for<reducer<>>(reductions.size());
    offset = state_ + whole_lines(kernel == nullptr ? 0 : kernel->state_size);
    offset = lay_out_buffers(ports, offset, block_ >= shortest_block,
                             [&](const pass_port& each) { return buffer_room(each, size); });
    for (pass_reduction& each : reductions) {
      each.memory = offset;
      offset += each.order.room(each.target.row != 0 ? tile_size : size);
    }
    size_ = size;
    return offset;
  }

  /// Each thread calls it once, before any `run`.
  void prepare(std::byte* memory) const {
    void** const pointers = reinterpret_cast<void**>(memory + pointers_);
    for (std::size_t i = 0; i < ports.size(); ++i) {
      const pass_port& each = ports[i];
      pointers[i] = each.elements.data();
      if (each.period != 0) {
        each.elements.read(memory + each.buffer, 0, std::min(size_, block_ + each.period));
      }
    }
    if (kernel != nullptr) {
      kernel->prepare(kernel->code, memory + state_, pointers);
    }
  }

  /// Begins a reduction of so many elements. It then goes on over any number of calls of `run`.
  void begin(std::byte* memory, std::size_t index, std::size_t count, std::byte* target) const {
    const pass_reduction& each = reductions[index];
    std::construct_at(reinterpret_cast<reducer<>*>(memory + reducers_) + index, each.order)
        ->begin(count, target, memory + each.memory);
  }

  /// If the gates allow it, writes zeros for these rows in place of running.
  [[nodiscard]] bool skip(const tile& rows) const {
    const auto is_normal = [&](const pass_reduction& each) {
      const std::size_t count = each.gate.count_in(rows);
      return leading_normals(each.gate.type, each.gate.begin_in(rows), count) == count;
    };
    if (!is_gated || !std::ranges::all_of(reductions, is_normal)) {
      return false;
    }
    for (const pass_reduction& each : reductions) {
      std::memset(each.target.begin_in(rows), 0,
                  each.target.count_in(rows) * bytes_of(each.target.type));
    }
    return true;
  }

  /// Runs on some elements of these rows.
  void run(std::byte* memory, const tile& rows, std::size_t start, std::size_t end,
           prefetcher& next_tile) const {
    for (std::size_t stop = std::min(end, (start / run_length_ + 1) * run_length_); start < end;
         stop = std::min(end, stop + run_length_)) {
      for (const std::size_t first = start; start < stop;) {
        const std::size_t count = std::min(block_, stop - start);
        next_tile.advance(count);
        run_block(memory, rows, start, count, start == first);
        start += count;
      }
    }
  }

  /// For a pass with a `gated_run`. It computes only the results whose gates are not normal, such
  /// as the distances on the diagonal of a matrix, and writes zeros for the others.
  void run_where_needed(std::byte* memory, const tile& rows) const {
    const std::size_t start = rows.first * row / gated_run;
    const std::size_t end = rows.end * row / gated_run;
    const auto next_needed = [&](std::size_t from) {
      std::size_t count = end - from;
      for (const pass_reduction& each : reductions) {
        count = leading_normals(each.gate.type, each.gate.element(rows, from), count);
      }
      return from + count;
    };
    for (const pass_reduction& each : reductions) {
      std::memset(each.target.element(rows, start), 0, (end - start) * bytes_of(each.target.type));
    }
    prefetcher none;
    for (std::size_t first = next_needed(start); first != end;) {
      // Results that are needed close together are computed in one go.
      std::size_t last = first + 1;
      std::size_t next = next_needed(last);
      for (; next != end && next < last + shortest_gap; next = next_needed(last)) {
        last = std::min(next + shortest_gap, end);
      }
      for (std::size_t i = 0; i < reductions.size(); ++i) {
        begin(memory, i, (last - first) * gated_run, reductions[i].target.element(rows, first));
      }
      run(memory, rows, first * gated_run, last * gated_run, none);
      first = next;
    }
  }

private:
  /// Between these lengths, a block is halved until the buffers take no more than `buffer_bytes`.
  static constexpr std::size_t longest_block = 2048;
  static constexpr std::size_t shortest_block = 64;
  static constexpr std::size_t buffer_bytes = 20480;
  /// An operand with gaps that repeats itself is gathered only once, up to this many elements.
  static constexpr std::size_t longest_period = 65536;
  /// Blocks end with the contiguous runs of an array, if those are at least this long.
  static constexpr std::size_t shortest_run = 256;
  /// The fewest results that `run_where_needed` skips.
  static constexpr std::size_t shortest_gap = 32;

  [[nodiscard]] std::size_t buffer_room(const pass_port& each, std::size_t size) const {
    const std::size_t length = each.is_direct() ? 0 : std::min(size, block_ + each.period);
    return whole_lines(length * bytes_of(each.type)) +
           (each.type == each.stored ? 0 : whole_lines(length * bytes_of(each.stored)));
  }

  /// The length that suits the buffers and the reductions.
  [[nodiscard]] std::size_t best_block() const {
    std::size_t widths = 0;
    for (const pass_port& each : ports) {
      widths += each.is_direct() ? 0 : bytes_of(each.type);
    }
    std::size_t block = std::clamp(std::bit_floor(buffer_bytes / std::max<std::size_t>(widths, 1)),
                                   shortest_block, longest_block);
    for (const pass_reduction& each : reductions) {
      block = each.order.has_leaves() && 2 * block == leaf_length ? leaf_length : block;
      if (const std::size_t group = each.order.group(); group != 0 && group <= block) {
        block -= block % group;
      }
    }
    return block;
  }

  void choose_blocks(std::size_t size, std::size_t tile_size) {
    block_ = is_direct() ? tile_size : std::min(best_block(), tile_size);
    run_length_ = size;
    for (pass_port& each : ports) {
      if (each.is_direct() || each.is >= pass_port::use::buffered) {
        continue;
      }
      const bool is_read = each.is == pass_port::use::read;
      const std::size_t run = each.elements.contiguous_run();
      const std::size_t period = is_read ? each.elements.period() : 0;
      const bool is_worth_gathering =
          run < shortest_run && period <= std::min(longest_period, size / 4);
      each.period = period <= block_ / 2 || is_worth_gathering ? period : 0;
      each.is_constant_in_run =
          is_read && each.period == 0 && each.elements.constant_run() > block_;
      if (each.is_constant_in_run) {
        run_length_ = std::min(run_length_, each.elements.constant_run());
      } else if (each.period == 0 && run >= shortest_run) {
        run_length_ = std::min(run_length_, run);
      }
    }
  }

  void run_block(std::byte* memory, const tile& rows, std::size_t start, std::size_t count,
                 bool begins_run) const {
    void** const pointers = reinterpret_cast<void**>(memory + pointers_);
    for (std::size_t i = 0; i < ports.size(); ++i) {
      if (ports[i].is != pass_port::use::number && (begins_run || !ports[i].is_constant_in_run)) {
        pointers[i] = locate(ports[i], memory + ports[i].buffer, rows, start, count);
      }
    }
    // The kernel may overwrite an operand.
    reduce(memory, count, false);
    if (kernel != nullptr) {
      kernel->run(memory + state_, pointers, count);
    }
    reduce(memory, count, true);
    for (std::size_t i = operands; i < ports.size(); ++i) {
      const pass_port& each = ports[i];
      std::byte* block = memory + each.buffer;
      if (each.is != pass_port::use::written || pointers[i] != block || each.moves.arrays == 0) {
        continue;
      }
      if (each.type != each.stored) {
        block += whole_lines(std::min(size_, block_) * bytes_of(each.type));
        convert(block, each.stored, memory + each.buffer, each.type, count);
      }
      each.elements.write(block, start, count, rows.shift(each.row_bytes), each.moves);
    }
  }

  /// Where the kernel finds a block, or is to put it.
  static std::byte* locate(const pass_port& port, std::byte* buffer, const tile& rows,
                           std::size_t start, std::size_t count) {
    if (port.period != 0) {
      return buffer + start % port.period * bytes_of(port.type);
    }
    if (port.is == pass_port::use::counted) {
      port.count_into(buffer, start, count);
    }
    if (port.is >= pass_port::use::buffered || port.type != port.stored || port.moves.arrays == 0) {
      return buffer;
    }
    const std::ptrdiff_t shift = rows.shift(port.row_bytes);
    if (std::byte* const own = port.elements.in_place(start, count, shift)) {
      return own;
    }
    if (port.is == pass_port::use::read) {
      port.elements.read(buffer, start, count, shift, port.moves);
    }
    return buffer;
  }

  void reduce(std::byte* memory, std::size_t count, bool of_results) const {
    for (std::size_t i = 0; i < reductions.size(); ++i) {
      if (const std::size_t port = reductions[i].port; (port >= operands) == of_results) {
        const void* const block = reinterpret_cast<void**>(memory + pointers_)[port];
        reinterpret_cast<reducer<>*>(memory + reducers_)[i].take(
            static_cast<const std::byte*>(block), count);
      }
    }
  }

  std::size_t size_ = 0;
  std::size_t block_ = 0;
  /// No block crosses a multiple of it.
  std::size_t run_length_ = 0;
  /// Offsets in a thread's memory.
  std::size_t pointers_ = 0;
  std::size_t reducers_ = 0;
  std::size_t state_ = 0;
};

} // namespace sinter::detail::inline SINTER_ISA
