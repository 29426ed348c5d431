// The order in which a loop goes through the axes of its domain.
#pragma once

#include <sinter/array/region.hpp>
#include <sinter/core/isa.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// What a reduction asks of the order of the two innermost axes.
enum class inner_order : std::uint8_t {
  as_given,
  /// They are better swapped, and the result has the same bits either way.
  either,
  swapped
};

/// It has the axes of more than one element, from the outermost to the innermost.
class loop_order {
public:
  shape extents;

  /// A `reversed` loop takes the first axis innermost.
  loop_order(const shape& domain, bool reversed) {
    for (std::size_t i = 0; i < domain.rank(); ++i) {
      if (const std::size_t back = reversed ? i : domain.rank() - 1 - i;
          from_last(domain, back) != 1) {
        backs_[extents.rank()] = static_cast<std::uint8_t>(back);
        extents.push_back(from_last(domain, back));
      }
    }
  }

  /// A row is all that has one index on the outermost axis.
  [[nodiscard]] std::size_t rows() const { return extents.rank() == 0 ? 1 : extents[0]; }

  /// Whether an array that broadcasts to the domain has this axis, and is not repeated along it.
  [[nodiscard]] bool has_axis(const shape& array, std::size_t axis) const {
    return axis < extents.rank() && from_last(array, backs_[axis]) != 1;
  }

  /// Such an array, repeated to the domain and with its axes in this order.
  [[nodiscard]] region arranged(const region& array) const {
    region all{array.data, array.width, extents};
    for (std::size_t axis = 0; axis < extents.rank(); ++axis) {
      all.strides[axis] = has_axis(array.extents, axis)
                              ? array.strides[array.extents.rank() - 1 - backs_[axis]]
                              : 0;
    }
    return all;
  }

  /// The shape of a reduction's result, with its axes in this order.
  [[nodiscard]] shape arranged(const shape& target) const {
    shape all = extents;
    for (std::size_t axis = 0; axis < extents.rank(); ++axis) {
      all[axis] = has_axis(target, axis) ? extents[axis] : 1;
    }
    return all;
  }

  /// A short last axis, such as that of coordinates, would leave most lanes empty. If a reduction
  /// takes exactly one of the last two axes, they can change places without moving its results. The
  /// short axis is then unrolled, and the lanes go along the longer one. Rows stay as they are.
  [[nodiscard]] inner_order wanted_for(const shape& target) const {
    const std::size_t rank = extents.rank();
    if (rank < 3 || has_axis(target, rank - 1) == has_axis(target, rank - 2)) {
      return inner_order::as_given;
    }
    const std::size_t last = extents[rank - 1];
    const std::size_t next = extents[rank - 2];
    if (has_axis(target, rank - 1)) {
      return last <= 4 && next >= 32 ? inner_order::swapped : inner_order::as_given;
    }
    // Up to 16 terms are added one after another, along any axis.
    const bool is_alone = target.size() * last == extents.size();
    return is_alone && last <= 16 && next >= 8 ? inner_order::either : inner_order::as_given;
  }

  void swap_inner_axes() {
    std::swap(extents[extents.rank() - 1], extents[extents.rank() - 2]);
    std::swap(backs_[extents.rank() - 1], backs_[extents.rank() - 2]);
  }

private:
  /// Where each is in the domain, counted from the last as broadcasting does.
  std::uint8_t backs_[max_rank]{};
};

} // namespace sinter::detail::inline SINTER_ISA
