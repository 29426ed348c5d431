// Going through several strided arrays of one shape together, in row-major order.
#pragma once

#include <sinter/array/region.hpp>

#include <array>
#include <cstddef>
#include <cstring>

namespace sinter::detail {

/// Evenly spaced elements. They are copied as bytes, since the caller's int64 may be a `long long`.
struct run {
  std::byte* first = nullptr;
  std::ptrdiff_t step = 0;

  template <class T>
  [[nodiscard]] T get(std::ptrdiff_t index, std::ptrdiff_t shift = 0) const {
    T element; // NOLINT(*-member-init): filled below
    std::memcpy(static_cast<void*>(&element), first + (index * step + shift), sizeof element);
    return element;
  }

  template <class T>
  void set(T element, std::ptrdiff_t index, std::ptrdiff_t shift = 0) const {
    std::memcpy(first + (index * step + shift), &element, sizeof element);
  }
};

/// Calls `visit(count, runs)` for the longest runs that all the arrays have.
template <std::size_t Count>
void for_each_run(const std::array<region, Count>& all, const auto& visit) {
  const shape& extents = all[0].extents;
  std::array<run, Count> runs;
  std::ptrdiff_t count = 1;
  std::size_t outer = extents.rank();
  for (; outer != 0; count *= static_cast<std::ptrdiff_t>(extents[--outer])) {
    bool merges = true;
    for (std::size_t k = 0; k < Count; ++k) {
      runs[k].step = count == 1 ? all[k].strides[outer - 1] : runs[k].step;
      merges = merges && all[k].strides[outer - 1] == runs[k].step * count;
    }
    if (!merges && extents[outer - 1] != 1) {
      break;
    }
  }
  std::size_t index[max_rank]{};
  for (std::size_t left = extents.size(); left != 0; left -= static_cast<std::size_t>(count)) {
    for (std::size_t k = 0; k < Count; ++k) {
      runs[k].first = all[k].data;
      for (std::size_t axis = 0; axis < outer; ++axis) {
        runs[k].first += static_cast<std::ptrdiff_t>(index[axis]) * all[k].strides[axis];
      }
    }
    visit(count, runs);
    for (std::size_t axis = outer; axis-- > 0;) {
      if (++index[axis] != extents[axis]) {
        break;
      }
      index[axis] = 0;
    }
  }
}

} // namespace sinter::detail
