// Shape inference: the shapes of a call's values, from those of its arguments.
#pragma once

#include <sinter/array/shape.hpp>
#include <sinter/launch/schedule.hpp>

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

template <class Shape = shape>
struct shape_rules {
  static constexpr Shape after(const shape_step& step, const Shape& a, const Shape& b) {
    Shape result;
    switch (step.is) {
    case array_kind::broadcast:
      return broadcast(a, b);
    case array_kind::kept:
    case array_kind::dropped:
      return reduced(a, step.constant, step.is == array_kind::kept);
    case array_kind::extended:
      result = a;
      result.push_back(step.constant == -1 ? open_extent : as_extent(step.constant));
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
    default:
      return product(a, b);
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
  static constexpr void infer(const array_schedule& schedule, Shape* all) {
    Shape* next = all + 1 + schedule.inputs;
    for (const shape_step& step : schedule.shapes) {
      *next++ = after(step, all[step.first], all[step.second]);
    }
  }
};

} // namespace sinter::detail::inline SINTER_ISA
