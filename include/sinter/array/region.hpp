// Where the elements of an array lie, whatever their type, and whether two arrays share any.
#pragma once

#include <sinter/array/shape.hpp>
#include <sinter/core/compiler.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>

namespace sinter::detail {

/// Every part of a call's memory starts on a cache line.
constexpr std::size_t whole_lines(std::size_t bytes) { return (bytes + 63) / 64 * 64; }

inline std::byte* as_bytes(const void* data) {
  return static_cast<std::byte*>(const_cast<void*>(data));
}

/// Some addresses that follow each other.
struct byte_span {
  std::uintptr_t first = 0;
  std::uintptr_t end = 0;

  [[nodiscard]] bool meets(byte_span other) const { return first < other.end && other.first < end; }
};

struct region {
  std::byte* data = nullptr;
  /// In bytes, like the strides.
  std::size_t width = 0;
  shape extents{};
  std::ptrdiff_t strides[max_rank]{};
  /// It is an `arange`: only its first element is in memory, and its stride is 0.
  bool counts = false;

  [[nodiscard]] std::size_t rank() const { return extents.rank(); }

  /// Without gaps: row-major, or column-major if it is `reversed`.
  static region dense(const void* data, std::size_t width, const shape& extents,
                      bool reversed = false) {
    region all{as_bytes(data), width, extents};
    (void)extents.size();
    std::size_t stride = width;
    for (std::size_t i = 0; i < extents.rank(); ++i) {
      const std::size_t axis = reversed ? i : extents.rank() - 1 - i;
      all.strides[axis] = static_cast<std::ptrdiff_t>(stride);
      stride *= extents[axis];
    }
    return all;
  }

  /// Repeated to a shape that it broadcasts to.
  [[nodiscard]] region stretched(const shape& to) const {
    region all{data, width, to};
    for (std::size_t axis = 0; axis < extents.rank(); ++axis) {
      all.strides[to.rank() - extents.rank() + axis] = extents[axis] == 1 ? 0 : strides[axis];
    }
    return all;
  }

  /// With `added` axes of extent 1 in place of `removed` of its own, from `first` on.
  [[nodiscard]] region with_axes(std::size_t first, std::size_t removed, std::size_t added) const {
    region all{data, width};
    for (std::size_t axis = 0; axis < rank() + added - removed; ++axis) {
      const bool is_new = axis >= first && axis < first + added;
      const std::size_t from = axis < first ? axis : axis + removed - added;
      all.extents.push_back(is_new ? 1 : extents[from]);
      all.strides[axis] = is_new ? 0 : strides[from];
    }
    return all;
  }

  [[nodiscard]] region transposed() const {
    region all = *this;
    for (std::size_t axis = 0, other = extents.rank(); other-- > 0; ++axis) {
      all.extents[axis] = extents[other];
      all.strides[axis] = strides[other];
    }
    return all;
  }

  /// Whether it has another's shape, and each element as far from the first.
  [[nodiscard]] bool is_laid_out_as(const region& other) const {
    bool same = width == other.width && extents == other.extents;
    for (std::size_t axis = 0; same && axis < extents.rank(); ++axis) {
      same = extents[axis] == 1 || strides[axis] == other.strides[axis];
    }
    return same;
  }

  /// It has all the elements. Comparing two of them is far quicker than `overlap`.
  [[nodiscard]] byte_span bytes() const {
    const auto start = reinterpret_cast<std::uintptr_t>(data);
    byte_span all{start, start + width};
    for (std::size_t axis = 0; axis < extents.rank(); ++axis) {
      (strides[axis] < 0 ? all.first : all.end) +=
          static_cast<std::uintptr_t>(strides[axis]) * (extents[axis] - 1);
    }
    return all;
  }

  [[nodiscard]] bool is_row_major() const { return is_laid_out_as(dense(data, width, extents)); }
};

/// Fills an array without gaps with zeros.
inline void clear(const region& array) {
  if (array.extents.size() != 0) {
    std::memset(array.data, 0, array.extents.size() * array.width);
  }
}

/// That of an array that knows its own only at run time.
inline constexpr std::size_t any_rank = SIZE_MAX;

/// A region with room for no more axes than it has, so that a compiler can keep it in registers.
template <std::size_t Rank>
struct fixed_region {
  static constexpr std::size_t room = Rank == any_rank ? max_rank : Rank + (Rank == 0 ? 1 : 0);

  std::byte* data = nullptr;
  std::size_t width = 0;
  std::size_t extents[room]{};
  std::ptrdiff_t strides[room]{};
  /// It is used only if the rank is not known during compilation.
  std::size_t own_rank = 0;

  [[nodiscard]] std::size_t rank() const { return Rank == any_rank ? own_rank : Rank; }

  [[nodiscard]] bool is_empty() const {
    bool any = false;
    for (std::size_t axis = 0; axis != rank(); ++axis) {
      any = any || extents[axis] == 0;
    }
    return any;
  }

  /// Throws if no array could have so many elements.
  [[nodiscard]] SINTER_INLINE region full() const {
    region all{data, width};
    for (std::size_t axis = 0; axis != rank(); ++axis) {
      all.extents.push_back(as_extent(extents[axis]));
      all.strides[axis] = strides[axis];
    }
    (void)all.extents.size();
    return all;
  }
};

/// Asks whether a sum of whole multiples of some strides can fall in a range. That is hard in
/// general, and takes a few steps for parts of one array.
template <class Count = std::ptrdiff_t>
class stride_search {
public:
  /// Adds its axes, and returns the address of its lowest element and the distance to its highest.
  std::pair<std::uintptr_t, Count> add(const region& array) {
    auto lowest = reinterpret_cast<std::uintptr_t>(array.data);
    Count span = 0;
    for (std::size_t axis = 0; axis < array.extents.rank(); ++axis) {
      const Count stride = std::max(array.strides[axis], -array.strides[axis]);
      const auto most = static_cast<Count>(array.extents[axis]) - 1;
      lowest -= array.strides[axis] < 0 ? static_cast<std::uintptr_t>(stride * most) : 0;
      span += stride * most;
      std::size_t at = 0;
      while (at < size_ && terms_[at].stride > stride) {
        ++at;
      }
      if (at == size_ || terms_[at].stride != stride) {
        std::copy_backward(terms_ + at, terms_ + size_, terms_ + size_ + 1);
        terms_[at] = {stride, 0};
        ++size_;
      }
      terms_[at].most += most;
    }
    return {lowest, span};
  }

  /// It says yes if it runs out of steps.
  bool may_reach(Count low, Count high, std::size_t first = 0) {
    Count span = 0;
    Count unit = 0;
    for (std::size_t i = first; i < size_; ++i) {
      span += terms_[i].stride * terms_[i].most;
      unit = terms_[i].most == 0 ? unit : std::gcd(unit, terms_[i].stride);
    }
    if (high < 0 || low > span || (unit != 0 && high / unit * unit < low)) {
      return false;
    }
    if (span == 0) {
      return true;
    }
    const auto [stride, most] = terms_[first];
    const Count rest = span - stride * most;
    for (Count times = std::min(most, high / stride); times >= 0 && times * stride + rest >= low;
         --times) {
      if (--steps_ < 0 || may_reach(low - times * stride, high - times * stride, first + 1)) {
        return true;
      }
    }
    return false;
  }

private:
  /// The longest stride first.
  struct {
    Count stride;
    Count most;
  } terms_[2 * max_rank]{};
  std::size_t size_ = 0;
  int steps_ = 4096;
};

/// Whether they may have a byte in common. Two columns of one matrix do not.
template <class Search = stride_search<>>
bool overlap(const region& a, const region& b) {
  if (a.extents.size() == 0 || b.extents.size() == 0) {
    return false;
  }
  // An element of a, counted from its lowest, meets one of b, counted from its highest.
  Search search;
  const std::uintptr_t lowest = search.add(a).first;
  const auto [start, span] = search.add(b);
  const std::ptrdiff_t distance = static_cast<std::ptrdiff_t>(start - lowest) + span;
  return search.may_reach(distance - static_cast<std::ptrdiff_t>(a.width) + 1,
                          distance + static_cast<std::ptrdiff_t>(b.width) - 1);
}

/// Whether it may have one element at two indices.
template <class Search = stride_search<>>
bool overlaps_itself(region array) {
  for (std::size_t axis = 0; axis < array.extents.rank() && array.extents.size() > 1; ++axis) {
    // Two such indices first differ on some axis, and then one may be taken to be 0 there.
    region later = array;
    later.data += array.strides[axis];
    --later.extents[axis];
    array.extents[axis] = 1;
    if (overlap<Search>(array, later)) {
      return true;
    }
  }
  return false;
}

} // namespace sinter::detail
