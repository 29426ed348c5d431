// The part of an array that a selection stands for: its axes in another order, a slice, a component
// of its vectors, or a corner. It is always a view.
#pragma once

#include <sinter/array/region.hpp>
#include <sinter/core/array_kind.hpp>
#include <sinter/core/slice.hpp>

#include <cstddef>

namespace sinter::detail {

struct array_part {
  /// Its address is still that of the whole.
  region part;
  /// From there to its first element.
  std::ptrdiff_t shift = 0;

  /// `given` has the integers of the selection for its extents, or is the shape of a corner.
  array_part(array_kind is, const region& whole, const shape& given) : part(whole) {
    if (is == array_kind::permuted) {
      permute(whole, given);
    } else if (is == array_kind::sliced) {
      cut(given);
    } else if (is == array_kind::component) {
      take_component(whole, given);
    } else {
      take_corner(given, is == array_kind::trailing);
    }
    shift = part.extents.size() == 0 ? 0 : shift;
  }

  [[nodiscard]] region located() const {
    region all = part;
    all.data += shift;
    return all;
  }

private:
  static std::ptrdiff_t integer(const shape& given, std::size_t position) {
    return static_cast<std::ptrdiff_t>(given[position]);
  }

  void permute(const region& whole, const shape& axes) {
    unsigned seen = 0;
    for (std::size_t axis = 0; axis < axes.rank(); ++axis) {
      const std::size_t from = axis_of(whole.extents, integer(axes, axis));
      seen |= 1U << from;
      part.extents[axis] = whole.extents[from];
      part.strides[axis] = whole.strides[from];
    }
    if (axes.rank() != whole.rank() || seen + 1 != 1U << whole.rank()) {
      refuse_shapes("the axes %s are not those of an array of shape %s, each once", axes,
                    whole.extents);
    }
  }

  /// The integers are the axis, the start, the stop and the step.
  void cut(const shape& given) {
    if (given.rank() != 4) {
      refuse("a slice needs an axis, a start, a stop and a step");
    }
    const std::size_t axis = axis_of(part.extents, integer(given, 0));
    const sliced_axis taken(slice(integer(given, 1), integer(given, 2), integer(given, 3)),
                            integer(part.extents, axis));
    shift = taken.first * part.strides[axis];
    part.extents[axis] = static_cast<std::size_t>(taken.count);
    part.strides[axis] *= taken.step;
  }

  /// The integers are the extents of the last axes, and then an index on each.
  void take_component(const region& whole, const shape& given) {
    shape inner;
    bool fits = given.rank() / 2 <= whole.rank();
    const std::size_t outer = fits ? whole.rank() - given.rank() / 2 : 0;
    for (std::size_t i = 0; i < given.rank() / 2; ++i) {
      const std::size_t index = given[given.rank() / 2 + i];
      inner.push_back(given[i]);
      fits = fits && whole.extents[outer + i] == given[i] && index < given[i];
      shift += fits ? static_cast<std::ptrdiff_t>(index) * whole.strides[outer + i] : 0;
    }
    if (!fits) {
      refuse_shapes("a vec or mat of shape %s needs those extents on the last axes of its array, "
                    "which has shape %s",
                    inner, whole.extents);
    }
    part.extents = {};
    for (std::size_t axis = 0; axis < outer; ++axis) {
      part.extents.push_back(whole.extents[axis]);
    }
  }

  void take_corner(const shape& corner, bool is_last) {
    bool fits = corner.rank() == part.rank();
    for (std::size_t axis = 0; fits && axis < part.rank(); ++axis) {
      fits = corner[axis] <= part.extents[axis];
      const auto before = static_cast<std::ptrdiff_t>(part.extents[axis] - corner[axis]);
      shift += fits && is_last ? before * part.strides[axis] : 0;
    }
    if (!fits) {
      refuse_shapes("shape %s is no part of %s", corner, part.extents);
    }
    part.extents = corner;
  }
};

} // namespace sinter::detail
