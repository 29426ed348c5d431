// Indices and axes, as users pass them.
#pragma once

#include <sinter/core/errors.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// An index or an axis, which counts from the end if it is negative. An unsigned number that has
/// wrapped around would pass for such a one, so it is refused.
template <std::integral T>
constexpr std::ptrdiff_t as_index(T given) {
  const auto index = static_cast<std::ptrdiff_t>(given);
  if ((index < 0) != (given < T{}) || static_cast<T>(index) != given) {
    refuse("an index or axis of %zu is too large; an unsigned number may have wrapped around",
           static_cast<std::size_t>(given));
  }
  return index;
}

/// A parameter that takes any type of integer through `as_index`.
struct signed_index {
  std::int64_t value;
  constexpr signed_index(std::integral auto given) : value(as_index(given)) {}
};

} // namespace sinter::detail
