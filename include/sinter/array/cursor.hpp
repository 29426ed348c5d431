// Going through a strided array in blocks of elements, in row-major order.
// Classes here and in launch/ are templates, so that a file which needs none only parses them.
#pragma once

#include <sinter/array/region.hpp>
#include <sinter/array/transposing.hpp>
#include <sinter/core/dtype.hpp>
#include <sinter/simd/pack.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace sinter::detail::inline SINTER_ISA {

/// Fills each of several runs of a block with one element. A run has at least a register of them.
template <class Bits>
SINTER_INLINE void repeat_runs(std::byte* block, const std::byte* elements, std::ptrdiff_t leap,
                               std::size_t count, std::size_t runs) {
  constexpr std::size_t bytes = simd::register_lanes<std::uint8_t>;
  using line [[gnu::vector_size(bytes)]] = Bits;
  for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(runs); ++i) {
    Bits element = 0;
    std::memcpy(&element, elements + i * leap, sizeof element);
    const line each = line{} + element;
    std::byte* const last = block + count * sizeof element - bytes;
    for (; block < last; block += bytes) {
      std::memcpy(block, &each, bytes);
    }
    std::memcpy(last, &each, bytes);
    block = last + bytes;
  }
}

/// Moves several runs of `count` elements between a contiguous block and an array.
template <std::size_t Width>
void move_runs(std::byte* block, std::byte* array, const std::ptrdiff_t* strides, std::size_t count,
               std::size_t runs, bool writes) {
  constexpr auto width = static_cast<std::ptrdiff_t>(Width);
  const std::ptrdiff_t step = strides[0];
  const std::ptrdiff_t leap = strides[1];
  if constexpr (Width == 4 || Width == 8) {
    using bits = mp_if_c<Width == 4, std::uint32_t, std::uint64_t>;
    if (step == 0 && !writes && count >= simd::register_lanes<bits>) {
      repeat_runs<bits>(block, array, leap, count, runs);
      return;
    }
  }
  const std::ptrdiff_t to_step = writes ? step : width;
  const std::ptrdiff_t from_step = writes ? width : step;
  for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(runs); ++i, block += count * Width) {
    std::byte* const to = writes ? array + i * leap : block;
    const std::byte* const from = writes ? block : array + i * leap;
    if (step == width) {
      std::memcpy(to, from, count * Width);
      continue;
    }
    for (std::ptrdiff_t k = 0; k < static_cast<std::ptrdiff_t>(count); ++k) {
      std::memcpy(to + k * to_step, from + k * from_step, Width);
    }
  }
}

/// Several arrays whose elements are interleaved, as the components of vectors are, and the
/// distance from the block of each to that of the next.
struct interleaving {
  std::ptrdiff_t arrays = 1;
  std::ptrdiff_t pitch = 0;
};

/// `move_runs` for interleaved arrays, which starts at the first of them.
template <class Bits>
void move_interleaved(rows_in_memory blocks, rows_in_memory elements, std::ptrdiff_t leap,
                      std::ptrdiff_t arrays, std::ptrdiff_t count, std::size_t runs, bool writes) {
  for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(runs); ++i) {
    const rows_in_memory block = blocks.from(0, i * count * std::ptrdiff_t{sizeof(Bits)});
    if (const rows_in_memory run = elements.from(0, i * leap); writes) {
      transpose_into<Bits>(run, block, arrays, count);
    } else {
      transpose_into<Bits>(block, run, count, arrays);
    }
  }
}

/// A region with its axes merged: those of extent 1 are dropped, and neighbours without a gap
/// become one. It is not empty, and an index counts its elements in row-major order.
template <class Step = std::ptrdiff_t>
class cursor {
public:
  /// It only has an address.
  explicit cursor(std::byte* data = nullptr) : data_(data) {}

  explicit cursor(const region& array)
      : data_(array.data), width_(static_cast<Step>(array.width)), strides_{width_} {
    for (std::size_t axis = array.extents.rank(); axis-- > 0;) {
      if (array.extents[axis] == 1) {
        continue;
      }
      if (extents_[last_] == 1) {
        strides_[last_] = array.strides[axis];
      } else if (array.strides[axis] != strides_[last_] * static_cast<Step>(extents_[last_])) {
        extents_[++last_] = 1;
        strides_[last_] = array.strides[axis];
      }
      extents_[last_] *= array.extents[axis];
    }
  }

  [[nodiscard]] std::byte* data() const { return data_; }

  /// How many elements at a time lie side by side.
  [[nodiscard]] std::size_t contiguous_run() const {
    return strides_[0] == width_ ? extents_[0] : 1;
  }

  /// How many elements at a time are one and the same.
  [[nodiscard]] std::size_t constant_run() const { return strides_[0] == 0 ? extents_[0] : 1; }

  [[nodiscard]] bool is_dense() const { return last_ == 0 && strides_[0] == width_; }

  /// Whether each of its elements lies right after that of another array.
  [[nodiscard]] bool follows(const cursor& other) const {
    const auto address = [](const cursor& of) { return reinterpret_cast<std::intptr_t>(of.data_); };
    return address(*this) - address(other) == width_ && width_ == other.width_ &&
           last_ == other.last_ && std::equal(extents_, extents_ + last_ + 1, other.extents_) &&
           std::equal(strides_, strides_ + last_ + 1, other.strides_);
  }

  /// After how many elements it repeats itself; 0 if it does not.
  [[nodiscard]] std::size_t period() const {
    std::size_t count = strides_[last_] == 0 ? 1 : 0;
    for (std::size_t axis = 0; axis < last_; ++axis) {
      count *= extents_[axis];
    }
    return count;
  }

  /// Where these elements are, if they lie side by side; otherwise null. Here and below,
  /// `shift` is added to the address of each element.
  [[nodiscard]] std::byte* in_place(std::size_t start, std::size_t count, Step shift) const {
    if (is_dense()) {
      return data_ + (static_cast<Step>(start) * width_ + shift);
    }
    if (strides_[0] != width_ || count > extents_[0] || start % extents_[0] + count > extents_[0]) {
      return nullptr;
    }
    std::size_t indices[max_rank];
    return data_ + (locate(start, indices) + shift);
  }

  /// Only elements of 4 or 8 bytes can be moved together with those that follow them.
  void read(std::byte* block, std::size_t start, std::size_t count, Step shift = 0,
            interleaving with = {}) const {
    move(block, start, count, shift, with, false);
  }
  void write(std::byte* block, std::size_t start, std::size_t count, Step shift = 0,
             interleaving with = {}) const {
    move(block, start, count, shift, with, true);
  }

private:
  Step locate(std::size_t index, std::size_t* indices) const {
    Step offset = 0;
    for (std::size_t axis = 0; axis < last_; ++axis) {
      indices[axis] = index % extents_[axis];
      index /= extents_[axis];
      offset += static_cast<Step>(indices[axis]) * strides_[axis];
    }
    indices[last_] = index;
    return offset + static_cast<Step>(index) * strides_[last_];
  }

  [[gnu::noinline]] void move(std::byte* block, std::size_t start, std::size_t count, Step shift,
                              interleaving with, bool writes) const {
    constexpr decltype(&move_runs<1>) movers[] = {move_runs<1>, move_runs<2>, move_runs<4>,
                                                  move_runs<8>, move_runs<16>};
    const auto mover = movers[__builtin_ctzll(static_cast<unsigned long long>(width_))];
    std::size_t indices[max_rank];
    for (Step offset = locate(start, indices) + shift; count != 0;) {
      const std::size_t run = std::min(count, extents_[0] - indices[0]);
      const std::size_t runs =
          last_ == 0 || run != extents_[0] ? 1 : std::min(count / run, extents_[1] - indices[1]);
      if (with.arrays == 1) {
        mover(block, data_ + offset, strides_, run, runs, writes);
      } else {
        (width_ == 4 ? move_interleaved<std::uint32_t>
                     : move_interleaved<std::uint64_t>)({block, with.pitch},
                                                        {data_ + offset, strides_[0]}, strides_[1],
                                                        with.arrays, static_cast<Step>(run), runs,
                                                        writes);
      }
      block += static_cast<Step>(run * runs) * width_;
      count -= run * runs;
      if (runs > 1) {
        indices[1] += runs - 1;
        offset += static_cast<Step>(runs - 1) * strides_[1];
      }
      for (std::size_t axis = 0; axis < last_; ++axis) {
        offset += strides_[axis + 1] - static_cast<Step>(indices[axis]) * strides_[axis];
        indices[axis] = 0;
        if (++indices[axis + 1] != extents_[axis + 1]) {
          break;
        }
      }
    }
  }

  std::byte* data_ = nullptr;
  Step width_ = 0;
  /// The innermost first.
  std::size_t extents_[max_rank]{1};
  Step strides_[max_rank]{};
  std::size_t last_ = 0;
};

/// The source broadcasts to the target, and does not overlap it.
template <class Cursor = cursor<>>
void copy_region(const region& to, const region& from) {
  const std::size_t size = to.extents.size();
  if (size == 0) {
    return;
  }
  const Cursor target(to);
  const Cursor source(from.stretched(to.extents));
  if (target.is_dense()) {
    source.read(to.data, 0, size);
    return;
  }
  alignas(64) std::byte block[4096];
  for (std::size_t start = 0, each = sizeof block / to.width; start < size; start += each) {
    source.read(block, start, std::min(each, size - start));
    target.write(block, start, std::min(each, size - start));
  }
}

} // namespace sinter::detail::inline SINTER_ISA
