// A range of indices along one axis.
#pragma once

#include <sinter/core/index.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace sinter {

/// Python's `start:stop:step`. A negative bound counts from the end, and one beyond it is cut.
struct slice {
  /// In place of a bound: as far as the axis goes.
  static constexpr std::ptrdiff_t none = PTRDIFF_MIN;

  std::ptrdiff_t start = none;
  std::ptrdiff_t stop = none;
  std::ptrdiff_t step = 1;

  constexpr slice() = default;

  template <std::integral Start, std::integral Stop = std::ptrdiff_t,
            std::integral Step = std::ptrdiff_t>
  constexpr explicit slice(Start from, Stop to = none, Step by = 1)
      : start(detail::as_index(from)), stop(detail::as_index(to)), step(detail::as_index(by)) {}
};

namespace detail {

/// The elements that a slice takes of an axis.
struct sliced_axis {
  /// It is 0 if there are none.
  std::ptrdiff_t first = 0;
  std::ptrdiff_t count = 0;
  /// It is 1 unless there are several.
  std::ptrdiff_t step = 1;

  constexpr sliced_axis(slice part, std::ptrdiff_t extent) {
    if (part.step == 0 || part.step == slice::none) {
      refuse("a slice cannot have a step of %td", part.step);
    }
    const std::ptrdiff_t least = part.step < 0 ? -1 : 0;
    const auto bound = [&](std::ptrdiff_t given, bool is_upper) {
      if (given == slice::none) {
        return is_upper ? least + extent : least;
      }
      return std::clamp(given < 0 ? given + extent : given, least, least + extent);
    };
    const std::ptrdiff_t start = bound(part.start, part.step < 0);
    const std::ptrdiff_t way = bound(part.stop, part.step > 0) - start;
    if (way != 0 && (way < 0) == (part.step < 0)) {
      first = start;
      count = (way - 2 * least - 1) / part.step + 1;
      step = count > 1 ? part.step : 1;
    }
  }
};

} // namespace detail
} // namespace sinter
