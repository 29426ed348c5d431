// What `into` keeps of an output until the call is made.
#pragma once

#include <sinter/array/adapt.hpp>

#include <cstddef>
#include <type_traits>

namespace sinter::detail {

template <class T, std::size_t Rank>
struct strided_target {
  using element_type = T;
  fixed_region<Rank> where;

  /// It copies member by member. GCC would copy the whole in vector registers, and so wait for the
  /// narrower stores that have just made it.
  SINTER_INLINE explicit strided_target(const fixed_region<Rank>& from)
      : where{from.data, sizeof(T), {}, {}, from.own_rank} {
#pragma GCC unroll 8
    for (std::size_t axis = 0; axis < fixed_region<Rank>::room; ++axis) {
      where.extents[axis] = from.extents[axis];
      where.strides[axis] = from.strides[axis];
    }
  }
  SINTER_INLINE strided_target(const strided_target& other) : strided_target(other.where) {}
  strided_target& operator=(const strided_target&) = default;
  ~strided_target() = default;
};

template <class T, std::size_t Rank>
struct array_access<const strided_target<T, Rank>> {
  using element_type = T;
  static constexpr std::size_t rank = Rank;

  SINTER_INLINE static const fixed_region<Rank>& locate(const strided_target<T, Rank>& target) {
    return target.where;
  }
};

/// What `into` takes, as it was passed.
template <class T>
concept writable = writable_array<std::remove_reference_t<T>> ||
                   (std::is_lvalue_reference_v<T> && element<std::remove_reference_t<T>>);

/// An output, as a span if it can be one. A variable for a number is an array without axes.
template <class T>
SINTER_INLINE auto target_of(T& output) {
  if constexpr (flat<T>) {
    return span_of(output);
  } else if constexpr (number<T>) {
    return strided_target<T, 0>(fixed_region<0>{as_bytes(&output)});
  } else {
    return strided_target<element_of<T>, rank_of<T>()>(array_access<T>::locate(output));
  }
}

} // namespace sinter::detail
