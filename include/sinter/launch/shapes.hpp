// Shape inference: the shapes of a call's values, from those of its arguments.
#pragma once

#include <sinter/array/shape.hpp>
#include <sinter/launch/schedule.hpp>
#include <sinter/launch/selection.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace sinter::detail::inline SINTER_ISA {

/// Stands for the -1 in a `reshape`, whose extent is inferred.
inline constexpr std::size_t open_extent = SIZE_MAX;

/// Whether an array of this rank has all the axes that a constant stands for.
constexpr bool has_axes(std::size_t rank, std::int64_t code) {
  const auto count = static_cast<std::int64_t>(rank);
  if (code >= several_axes) {
    return ((code | code >> 8) & 0xff) >> count == 0;
  }
  return code >= -count && code < count;
}

/// The rank of a result, if an array lacks an axis that it is reduced along.
inline constexpr std::size_t bad_rank = max_rank + 1;

/// The rank of a shape, from those of its operands. The call finds any other mistake.
constexpr std::size_t rank_after(const shape_step& step, std::size_t a, std::size_t b) {
  using enum array_kind;
  if (a == bad_rank || b == bad_rank ||
      ((step.is == kept || step.is == dropped) && !has_axes(a, step.constant))) {
    return bad_rank;
  }
  std::size_t left = step.constant < several_axes ? a - 1 : 0;
  switch (step.is) {
  case broadcast:
    return std::max(a, b);
  case dropped:
    for (std::size_t axis = 0; step.constant >= several_axes && axis < a; ++axis) {
      left += (step.constant >> axis | step.constant >> (7 + a - axis)) % 2 == 0 ? 1 : 0;
    }
    return left;
  case extended:
    return std::min(a + 1, max_rank);
  case fitted:
    return b;
  case lined:
    return a + 1 == b ? b : a;
  case taken:
    return std::clamp<std::size_t>(a + b, 1, max_rank + 1) - 1;
  default:
    return a;
  }
}

template <class Shape = shape>
struct shape_rules {
  static Shape after(const shape_step& step, const Shape& a, const Shape& b) {
    Shape result;
    switch (step.is) {
    case array_kind::broadcast:
      return broadcast(a, b);
    case array_kind::kept:
    case array_kind::dropped:
      return reduced(a, step.constant, step.is == array_kind::kept);
    case array_kind::extended:
      result = a;
      result.push_back(static_cast<std::size_t>(step.constant));
      return result;
    case array_kind::fitted:
      return fitted(a, b);
    case array_kind::reversed:
      for (std::size_t back = 0; back < a.rank(); ++back) {
        result.push_back(from_last(a, back));
      }
      return result;
    case array_kind::taken:
      return taken(a, b, step.constant);
    case array_kind::product:
      return product(a, b);
    case array_kind::aligned:
      return aligned(a, b, step.constant);
    case array_kind::joined:
      return joined(a, b, step.constant);
    case array_kind::single:
      result = reduced(a, several_axes | ((1 << a.rank()) - 1), true);
      result[axis_of(a, step.constant)] = a[axis_of(a, step.constant)];
      return result;
    case array_kind::lined:
      return lined(a, b, step.constant);
    case array_kind::matched:
      if (a != b || a.rank() != 1 || a[0] == 0) {
        refuse_shapes("the knots have shape %s, and their values %s; both need one axis, of one "
                      "length that is not 0",
                      a, b);
      }
      return a;
    default:
      (void)a.size();
      return array_part(step.is, {nullptr, 0, a}, b).part.extents;
    }
  }

  static constexpr Shape reduced(const Shape& from, std::int64_t code, bool keeps) {
    unsigned axes = code < several_axes ? 1U << axis_of(from, code) : 0;
    for (std::int64_t bit = 0; bit < 16 && code >= several_axes; ++bit) {
      axes |= (code >> bit & 1) != 0 ? 1U << axis_of(from, bit < 8 ? bit : 7 - bit) : 0;
    }
    Shape result;
    for (std::size_t axis = 0; axis < from.rank(); ++axis) {
      if (const bool stays = (axes >> axis & 1) == 0; stays || keeps) {
        result.push_back(stays ? from[axis] : 1);
      }
    }
    return result;
  }

  static constexpr Shape fitted(const Shape& from, const Shape& wanted) {
    Shape result = wanted;
    std::size_t open = max_rank;
    for (std::size_t axis = 0; axis < wanted.rank(); ++axis) {
      if (wanted[axis] == open_extent) {
        if (open != max_rank) {
          refuse_shapes("in the shape %s, only one extent may be -1", wanted);
        }
        result[open = axis] = 1;
      }
      (void)as_extent(result[axis]);
    }
    const std::size_t known = result.size();
    if (open != max_rank && known != 0) {
      result[open] = from.size() / known;
    }
    if (result.size() != from.size() || (open != max_rank && known == 0)) {
      refuse_shapes("shape %s cannot be reshaped to %s", from, wanted);
    }
    return result;
  }

  static constexpr Shape taken(const Shape& from, const Shape& indices, std::int64_t along) {
    const std::size_t chosen = axis_of(from, along);
    Shape result;
    for (std::size_t axis = 0; axis < from.rank(); ++axis) {
      for (const std::size_t extent : axis == chosen ? indices : Shape(from[axis])) {
        result.push_back(extent);
      }
    }
    return result;
  }

  /// That of the start of a scan. If it has one axis fewer than the series, it gets theirs.
  static Shape lined(const Shape& start, const Shape& series, std::int64_t along) {
    return start.rank() + 1 != series.rank()
               ? start
               : region{nullptr, 0, start}.with_axes(axis_of(series, along), 0, 1).extents;
  }

  /// That of `take_along_axis`.
  static Shape aligned(const Shape& from, const Shape& indices, std::int64_t along) {
    if (from.rank() != indices.rank()) {
      refuse_shapes("take_along_axis needs as many axes in the indices, of shape %s, as in the "
                    "array, of shape %s",
                    indices, from);
    }
    return broadcast(reduced(from, along, true), indices);
  }

  static Shape joined(const Shape& a, const Shape& b, std::int64_t along) {
    const std::size_t axis = axis_of(a, along);
    if (a.rank() != b.rank() || reduced(a, along, true) != reduced(b, along, true)) {
      refuse("shapes %s and %s cannot be concatenated along axis %zu", +shape_text(a).text,
             +shape_text(b).text, axis);
    }
    Shape result = a;
    result[axis] = as_extent(a[axis]) + as_extent(b[axis]);
    return result;
  }

  /// The batch axes, which come before the two of a matrix.
  static constexpr Shape stack_of(const Shape& matrices) {
    Shape result;
    for (std::size_t axis = 0; axis + 2 < matrices.rank(); ++axis) {
      result.push_back(matrices[axis]);
    }
    return result;
  }

  static constexpr Shape product(const Shape& a, const Shape& b) {
    if (a.rank() == 0 || b.rank() == 0 || from_last(a, 0) != from_last(b, b.rank() == 1 ? 0 : 1)) {
      refuse_shapes("shapes %s and %s have no matrix product", a, b);
    }
    Shape result = broadcast(stack_of(a), stack_of(b));
    if (a.rank() > 1) {
      result.push_back(from_last(a, 1));
    }
    if (b.rank() > 1) {
      result.push_back(from_last(b, 0));
    }
    return result;
  }

  /// `all` has room for every shape, and has those of a number and of the inputs.
  static void infer(const array_schedule& schedule, Shape* all) {
    Shape* next = all + 1 + schedule.inputs;
    for (const shape_step& step : schedule.shapes) {
      *next++ = after(step, all[step.first], all[step.second]);
    }
  }
};

} // namespace sinter::detail::inline SINTER_ISA
