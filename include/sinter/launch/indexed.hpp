// Gather and scatter: the elements of an array that some indices choose.
#pragma once

#include <sinter/array/runs.hpp>
#include <sinter/launch/kernel.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace sinter::detail::inline SINTER_ISA {

/// It is a template so that a file without a gather only parses it.
template <class Index = std::int64_t>
class indexed_elements {
public:
  template <class T>
  static void gather(const whole_arrays& all) {
    const indexed_elements chosen(all, all.first, all.result);
    for_each_run(chosen.regions_, [&](std::ptrdiff_t count, const std::array<run, 3>& runs) {
      const auto [to, from, indices] = runs;
      const indexed_axis axis = chosen.axis_;
      if (indices.step == 0 && from.step == sizeof(T) && to.step == sizeof(T)) {
        std::memcpy(to.first, from.first + axis.shift(indices, 0),
                    static_cast<std::size_t>(count) * sizeof(T));
        return;
      }
      for (std::ptrdiff_t i = 0; i < count; ++i) {
        to.set(from.get<T>(i, axis.shift(indices, i)), i);
      }
    });
  }

  /// A sum of conditions is their `or`.
  template <class T>
  static void scatter(const whole_arrays& all) {
    const indexed_elements chosen(all, all.result, all.first);
    clear(all.result);
    for_each_run(chosen.regions_, [&](std::ptrdiff_t count, const std::array<run, 3>& runs) {
      const auto [from, to, indices] = runs;
      const indexed_axis axis = chosen.axis_;
      for (std::ptrdiff_t i = 0; i < count; ++i) {
        const std::ptrdiff_t shift = axis.shift(indices, i);
        to.set(static_cast<T>(to.get<T>(i, shift) + from.get<T>(i)), i, shift);
      }
    });
  }

private:
  struct indexed_axis {
    Index extent = 0;
    std::ptrdiff_t stride = 0;

    [[nodiscard]] std::ptrdiff_t shift(run indices, std::ptrdiff_t i) const {
      const auto index = indices.get<Index>(i);
      return (index + (index < 0 ? extent : 0)) * stride;
    }
  };

  /// `other` has an element for each that is chosen. Throws if an index is out of range.
  indexed_elements(const whole_arrays& all, const region& indexed, const region& other)
      : regions_{other, indexed, all.second} {
    const std::size_t axis = axis_of(indexed.extents, all.op.axis);
    axis_ = {static_cast<Index>(indexed.extents[axis]), indexed.strides[axis]};
    check(indexed.extents, axis, is_unsigned(all.second_type));
    region& rows = regions_[1];
    region& indices = regions_[2];
    rows.extents[axis] = 1;
    if (!all.op.is_aligned) {
      rows = rows.with_axes(axis, 1, indices.rank());
      indices = indices.with_axes(indices.rank(), 0, indexed.rank() - 1 - axis);
    }
    rows = rows.stretched(other.extents);
    indices = indices.stretched(other.extents);
  }

  /// The least and the greatest of some indices, and of those before them.
  static std::array<Index, 2> widened(std::array<Index, 2> range, run indices,
                                      std::ptrdiff_t count) {
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      range = {std::min(range[0], indices.get<Index>(i)),
               std::max(range[1], indices.get<Index>(i))};
    }
    return range;
  }

  void check(const shape& indexed, std::size_t axis, bool are_unsigned) const {
    std::array<Index, 2> range{0, -axis_.extent - 1};
    for_each_run(std::array{regions_[2]}, [&](std::ptrdiff_t count,
                                              const std::array<run, 1>& runs) {
      // With a constant step, the compiler vectorizes the loop.
      range = runs[0].step == sizeof(Index) ? widened(range, {runs[0].first, sizeof(Index)}, count)
                                            : widened(range, runs[0], count);
    });
    const auto [least, most] = range;
    if (are_unsigned && least < 0) {
      refuse("index %llu is outside axis %zu of an array of shape %s",
             static_cast<unsigned long long>(least), axis, +shape_text(indexed).text);
    }
    if (least < -axis_.extent || most >= axis_.extent) {
      refuse("index %lld is outside axis %zu of an array of shape %s",
             static_cast<long long>(least < -axis_.extent ? least : most), axis,
             +shape_text(indexed).text);
    }
  }

  indexed_axis axis_;
  /// The other array, the start of each row that is indexed, and the indices, all in one shape.
  std::array<region, 3> regions_;
};

} // namespace sinter::detail::inline SINTER_ISA
