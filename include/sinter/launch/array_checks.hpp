// Checks that the operands of an array op have the shapes that it needs. A graph from a text or a
// file may give an op any shape for its result.
#pragma once

#include <sinter/launch/shapes.hpp>

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>

namespace sinter::detail::inline SINTER_ISA {

inline void require_broadcast(const shape& from, const shape& to) {
  if (!broadcasts_to(from, to)) {
    refuse_shapes("shape %s cannot be broadcast to %s", from, to);
  }
}

template <class Rules = shape_rules<>>
struct array_checks {
  static void require(const shape& given, const shape& wanted) {
    if (given != wanted) {
      refuse_shapes("an array op has shape %s where it needs %s", given, wanted);
    }
  }

  /// Whether the same memory can be seen in the view's shape. If so, it gets its strides.
  static bool see_as(array_kind is, const region& from, region& view) {
    if (is == array_kind::pin) {
      require_broadcast(from.extents, view.extents);
      view = from.stretched(view.extents);
      return true;
    }
    if (is == array_kind::transpose ? from.transposed().extents != view.extents
                                    : from.extents.size() != view.extents.size()) {
      refuse_shapes("shape %s cannot be reshaped to %s", from.extents, view.extents);
    }
    if (is == array_kind::transpose) {
      view = from.transposed();
      return true;
    }
    // Axes of extent 1 may come and go, whatever the strides.
    region same = view;
    std::size_t source = 0;
    for (std::size_t axis = 0; axis < view.extents.rank(); ++axis) {
      while (source < from.extents.rank() && from.extents[source] == 1) {
        ++source;
      }
      if (view.extents[axis] != 1) {
        if (source == from.extents.rank() || from.extents[source] != view.extents[axis]) {
          return from.is_row_major();
        }
        same.strides[axis] = from.strides[source++];
      }
    }
    view = same;
    return true;
  }

  /// For an op that takes two whole arrays.
  [[gnu::noinline]] static void check_whole(const stage& op, const shape& a, const shape& b,
                                            const shape& to) {
    const auto indexed = op.is_aligned ? Rules::aligned : Rules::taken;
    if (op.is == array_kind::gather) {
      require(to, indexed(a, b, op.axis));
    } else if (op.is == array_kind::scatter) {
      require(a, indexed(to, b, op.axis));
    } else if (op.is == array_kind::concatenate) {
      require(to, Rules::joined(a, b, joining_axis(a, b, to)));
    } else if (is_search(op.is)) {
      if (a.rank() != 1) {
        refuse_shapes("a table to search needs one axis, and has shape %s", a);
      }
      require(to, b);
    } else if (op.is == array_kind::spline) {
      require(b, to);
      require(to, shape(to.size()));
      require(a, shape(to.size() + 1));
    } else {
      check_product(op.is, a, b, to);
    }
  }

private:
  /// The axis on which the shapes differ, or else one that is empty in all of them.
  static std::int64_t joining_axis(const shape& a, const shape& b, const shape& to) {
    std::size_t found = 0;
    for (std::size_t axis = to.rank(); axis-- > 0;) {
      if (a[axis] != to[axis] || b[axis] != to[axis]) {
        return static_cast<std::int64_t>(axis);
      }
      found = to[axis] == 0 ? axis : found;
    }
    return static_cast<std::int64_t>(found);
  }

  static void check_product(array_kind is, const shape& a, const shape& b, const shape& to) {
    if (std::max({from_last(a, 0), from_last(a, 1), from_last(b, 0), from_last(b, 1)}) > INT_MAX) {
      refuse_shapes("BLAS counts in int, and so cannot multiply shapes %s and %s", a, b);
    }
    if (is == array_kind::matmul) {
      require(to, Rules::product(a, b));
    } else if (is == array_kind::matmul_left) {
      require(a, Rules::product(to, b));
    } else {
      require(b, Rules::product(a, to));
    }
  }
};

} // namespace sinter::detail::inline SINTER_ISA
