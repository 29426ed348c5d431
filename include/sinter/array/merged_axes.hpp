// Whether the arrays of a call have one shape, and lie in one order without gaps. Their axes then
// merge into one, and the call is dense.
#pragma once

#include <sinter/array/adapt.hpp>

#include <cstddef>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

class merged_axes {
public:
  /// The order is row-major, or column-major if it is `reversed`.
  explicit merged_axes(bool reversed) : reversed_(reversed) {}

  /// Returns whether this `region` or `fixed_region` merges with those before it. One without a
  /// width is a number, and is left out.
  SINTER_INLINE bool add(const auto& array) {
    if (takes(array)) [[likely]] {
      return true;
    }
    length_ = 0;
    return false;
  }

  /// The number of elements in each array, or 0 if some have not merged.
  [[nodiscard]] std::size_t length() const { return length_; }

  [[nodiscard]] shape extents() const {
    shape all;
    for (std::size_t axis = 0; rank_ != any_rank && axis < rank_; ++axis) {
      all.push_back(extents_[axis]);
    }
    return all;
  }

private:
  SINTER_INLINE bool takes(const auto& array) {
    if (array.width == 0) {
      return true;
    }
    const std::size_t rank = array.rank();
    const bool is_first = rank_ == any_rank;
    if (!is_first && rank != rank_) [[unlikely]] {
      return false;
    }
    rank_ = rank;
    // The strides come first, so that the compiler can see those of a `sinter::array` to be right.
    std::size_t stride = array.width;
#pragma GCC unroll 4
    for (std::size_t i = 0; i != rank; ++i) {
      const std::size_t axis = reversed_ ? i : rank - 1 - i;
      if (static_cast<std::size_t>(array.strides[axis]) != stride && array.extents[axis] != 1)
          [[unlikely]] {
        return false;
      }
      stride *= array.extents[axis];
    }
#pragma GCC unroll 4
    for (std::size_t axis = 0; axis != rank; ++axis) {
      const std::size_t count = array.extents[axis];
      if (is_first ? __builtin_mul_overflow(length_, count, &length_) : count != extents_[axis])
          [[unlikely]] {
        return false;
      }
      extents_[axis] = count;
    }
    return !is_first || length_ - 1 < most_elements;
  }

  /// Those of the first array.
  std::size_t extents_[max_rank]{};
  std::size_t rank_ = any_rank;
  std::size_t length_ = 1;
  bool reversed_;
};

/// Where an array lies. Anything else is a number, which has an address but no width.
template <class T>
SINTER_INLINE decltype(auto) port_of(const T& given) {
  if constexpr (readable_array<const T>) {
    return array_access<const T>::locate(given);
  } else {
    return fixed_region<0>{as_bytes(&given)};
  }
}

/// The axes of these arrays in row-major order, or in `EitherOrder`. If they do not merge, its
/// length is 0.
template <bool EitherOrder, std::size_t... Rank>
SINTER_INLINE merged_axes merge_axes(const fixed_region<Rank>&... all) {
  merged_axes axes(false);
  if ((axes.add(all) && ...)) [[likely]] {
    return axes;
  }
  if constexpr (EitherOrder && ((Rank > 1) || ...)) {
    axes = merged_axes(true);
    (void)(axes.add(all) && ...);
  }
  return axes;
}

/// The length of a call on these ports, or 0 if it is not dense or cannot write its outputs in
/// step. The outputs follow the arguments. If they are `Totals`, they must have no axes.
template <std::size_t Arguments, bool Totals, std::size_t... I, std::size_t... Rank>
SINTER_INLINE std::size_t dense_length(std::index_sequence<I...> /*positions*/,
                                       const fixed_region<Rank>&... ports) {
  const std::size_t length =
      merge_axes<true>((Totals && I >= Arguments ? fixed_region<Rank>{} : ports)...).length();
  if (length == 0 || ((Totals && I >= Arguments && ports.rank() != 0) || ...)) {
    return 0;
  }
  const extent all[] = {extent(ports.data, Totals && I >= Arguments ? 1 : length, ports.width)...};
  return can_write_in_step({all, sizeof...(I)}, Arguments) ? length : 0;
}

} // namespace sinter::detail::inline SINTER_ISA
