// The operands and results of a pass, and the places of their buffers.
#pragma once

#include <sinter/array/cursor.hpp>
#include <sinter/core/bare_span.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// An operand or a result of a pass's kernel.
struct pass_port {
  /// A result that is only reduced, or is not wanted in this pass, is `buffered`. An `arange` is
  /// `counted` into its buffer.
  enum class use : std::uint8_t { number, read, written, buffered, counted };

  use is{};
  /// That of the kernel's elements, and that of those in memory.
  dtype type{};
  dtype stored{};
  /// It is an input or an output of the call.
  bool is_external = false;
  cursor<> elements = cursor<>();
  /// See `tile::shift`.
  std::size_t row_bytes = 0;
  /// An operand that repeats itself is laid out once, and a block may start anywhere in it.
  std::size_t period = 0;
  /// It has one value for each long run, so its buffer is filled only when a run begins.
  bool is_constant_in_run = false;
  /// Where its buffer starts in a thread's memory.
  std::size_t buffer = 0;
  /// The first of some interleaved arrays moves the blocks of them all. The others have 0 `arrays`.
  interleaving moves{};
  /// An `arange` is at `first + position / run % length` for each position in the pass.
  struct {
    std::int64_t first = 0;
    std::size_t run = 1;
    std::size_t length = 0;
  } counter{};

  void count_into(std::byte* block, std::size_t start, std::size_t count) const {
    auto* next = reinterpret_cast<std::int64_t*>(block);
    std::size_t index = start / counter.run % counter.length;
    for (std::size_t left = counter.run - start % counter.run; count != 0; left = counter.run) {
      const std::int64_t slope = counter.run == 1 ? 1 : 0;
      const std::int64_t value = counter.first + static_cast<std::int64_t>(index);
      const std::size_t some = std::min(count, slope != 0 ? counter.length - index : left);
      for (std::int64_t k = 0; k < static_cast<std::int64_t>(some); ++k) {
        *next++ = value + slope * k;
      }
      index = slope != 0 || index + 1 == counter.length ? 0 : index + 1;
      count -= some;
    }
  }

  /// Whether its blocks could be moved together with those of its neighbours in memory.
  [[nodiscard]] bool may_interleave() const {
    return (is == use::read || is == use::written) && type == stored &&
           (bytes_of(type) == 4 || bytes_of(type) == 8) && period == 0 && row_bytes == 0 &&
           elements.contiguous_run() == 1 && elements.constant_run() == 1;
  }

  [[nodiscard]] bool is_direct() const {
    return is == use::number || (is < use::buffered && elements.is_dense() && type == stored);
  }
};

/// Gives each port a buffer from `offset` on, which is not 0, and returns where they end. If they
/// `are_long`, interleaved arrays get theirs in the order of their addresses, and move together.
std::size_t lay_out_buffers(bare_span<pass_port> ports, std::size_t offset, bool are_long,
                            const auto& room_of) {
  // The search takes the square of the number of ports.
  const bool searches = are_long && ports.size() <= 256;
  const auto neighbour_of = [&](const pass_port& own, bool is_next) -> pass_port* {
    if (!searches || !own.may_interleave()) {
      return nullptr;
    }
    pass_port* const found = std::find_if(ports.begin(), ports.end(), [&](const pass_port& each) {
      return (is_next ? each : own).elements.follows((is_next ? own : each).elements) &&
             each.buffer == 0 && each.is == own.is && each.may_interleave();
    });
    return found == ports.end() ? nullptr : found;
  };
  const auto lay_out_with = [&](pass_port* first) {
    while (pass_port* const before = neighbour_of(*first, false)) {
      first = before;
    }
    const std::size_t room = room_of(*first);
    std::ptrdiff_t arrays = 0;
    for (pass_port* next = first; next != nullptr; next = neighbour_of(*next, true), ++arrays) {
      next->buffer = std::exchange(offset, offset + room);
      next->moves.arrays = 0;
    }
    first->moves = {arrays, static_cast<std::ptrdiff_t>(room)};
  };
  for (pass_port& each : ports) {
    each.buffer = 0;
  }
  for (pass_port& each : ports) {
    while (each.buffer == 0) {
      lay_out_with(&each);
    }
  }
  return offset;
}

} // namespace sinter::detail::inline SINTER_ISA
