// Consecutive integers, as an argument that takes no memory.
#pragma once

#include <sinter/array/region.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter {
namespace detail {

/// An array of int64 with one axis. Only a call can read it.
struct integer_range {
  std::int64_t first = 0;
  std::size_t count = 0;

  [[nodiscard]] std::size_t size() const { return count; }

  /// It refers to this object.
  [[nodiscard]] region located() const {
    region all{as_bytes(&first), sizeof first, shape(count)};
    (void)all.extents.size();
    all.counts = true;
    return all;
  }
};

template <class T>
concept counting = std::same_as<std::remove_cvref_t<T>, integer_range>;

} // namespace detail

/// An argument that stands for the integers from `first` to `end - 1`, as an array of int64.
template <std::integral First, std::integral End>
detail::integer_range arange(First first, End end) {
  std::int64_t count = 0;
  if (!std::in_range<std::int64_t>(first) || !std::in_range<std::int64_t>(end) ||
      __builtin_sub_overflow(end, first, &count) || count < 0) {
    detail::refuse("arange needs a start that is not above its end, and both within int64");
  }
  return {static_cast<std::int64_t>(first), static_cast<std::size_t>(count)};
}

/// The same, from 0.
template <std::integral End>
detail::integer_range arange(End end) {
  return arange(0, end);
}

} // namespace sinter
