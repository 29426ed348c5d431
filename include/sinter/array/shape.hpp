// The extents of an array, and NumPy's broadcasting.
#pragma once

#include <sinter/core/array_kind.hpp>
#include <sinter/core/errors.hpp>
#include <sinter/core/index.hpp>
#include <sinter/core/limits.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdio>

namespace sinter {
namespace detail {

template <std::integral T>
constexpr std::size_t as_extent(T given) {
  if (static_cast<std::int64_t>(given) < 0) {
    refuse("an extent of %lld is negative, or too large", static_cast<long long>(given));
  }
  return static_cast<std::size_t>(given);
}

/// For `extent(axis)` and `stride(axis)`, which count from the first axis.
constexpr std::size_t existing_axis(std::size_t axis, std::size_t rank) {
  if (axis >= rank) {
    refuse("an array of rank %zu has no axis %zu", rank, axis);
  }
  return axis;
}

/// The widest element has 16 bytes, and an array's bytes must be countable.
inline constexpr std::size_t most_elements = PTRDIFF_MAX / 16;

} // namespace detail

/// The extents of up to 8 axes. With none, it is the shape of a number.
class shape {
public:
  constexpr shape() = default;

  template <std::integral... Extents>
    requires(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_rank)
  constexpr shape(Extents... extents)
      : extents_{detail::as_extent(extents)...}, rank_(sizeof...(Extents)) {}

  [[nodiscard]] constexpr std::size_t rank() const { return rank_; }
  constexpr std::size_t& operator[](std::size_t axis) { return extents_[axis]; }
  constexpr std::size_t operator[](std::size_t axis) const { return extents_[axis]; }
  [[nodiscard]] constexpr const std::size_t* begin() const { return extents_; }
  [[nodiscard]] constexpr const std::size_t* end() const { return extents_ + rank_; }

  /// Adds a last axis.
  constexpr void push_back(std::size_t extent) {
    if (rank_ == detail::max_rank) {
      detail::refuse("an array may have at most 8 axes");
    }
    extents_[rank_++] = extent;
  }

  /// The number of elements. Throws if no array could have so many, even were it not empty.
  [[nodiscard]] constexpr std::size_t size() const;

  friend constexpr bool operator==(const shape& a, const shape& b) {
    bool same = a.rank_ == b.rank_;
    for (std::size_t axis = 0; same && axis < a.rank_; ++axis) {
      same = a[axis] == b[axis];
    }
    return same;
  }

private:
  std::size_t extents_[detail::max_rank]{};
  std::size_t rank_ = 0;
};

namespace detail {

/// As NumPy prints it: (), (3,) or (3, 4).
struct shape_text {
  char text[24 * max_rank] = "(";

  [[gnu::cold]] explicit shape_text(const shape& extents) {
    char* end = text + 1;
    for (const std::size_t extent : extents) {
      end += std::snprintf(end, 23, end == text + 1 ? "%td" : ", %td",
                           static_cast<std::ptrdiff_t>(extent));
    }
    (void)std::snprintf(end, 3, "%s)", extents.rank() == 1 ? "," : "");
  }
};

/// Throws; the format has a %s for each shape.
[[noreturn, gnu::cold]] inline void refuse_shapes(const char* format, const shape& a,
                                                  const shape& b = {}) {
  refuse(format, +shape_text(a).text, +shape_text(b).text);
}

/// The extent that broadcasting gives an array on an axis that is counted from the last, which is
/// 0.
constexpr std::size_t from_last(const shape& extents, std::size_t back) {
  return back < extents.rank() ? extents[extents.rank() - 1 - back] : 1;
}

/// Whether repeating an array of one shape gives the other.
constexpr bool broadcasts_to(const shape& from, const shape& to) {
  bool fits = from.rank() <= to.rank();
  for (std::size_t back = 0; fits && back < from.rank(); ++back) {
    fits = from_last(from, back) == 1 || from_last(from, back) == from_last(to, back);
  }
  return fits;
}

constexpr shape broadcast(const shape& a, const shape& b) {
  shape both = a.rank() < b.rank() ? b : a;
  for (std::size_t back = 0; back < both.rank(); ++back) {
    const std::size_t x = from_last(a, back);
    const std::size_t y = from_last(b, back);
    if (x != y && x != 1 && y != 1) {
      refuse_shapes("shapes %s and %s cannot be broadcast together", a, b);
    }
    both[both.rank() - 1 - back] = x == 1 ? y : x;
  }
  return both;
}

/// An axis may count from the end, where the last is -1.
constexpr std::size_t axis_of(const shape& extents, std::int64_t axis) {
  const auto rank = static_cast<std::int64_t>(extents.rank());
  if (axis < -rank || axis >= rank) {
    refuse(axis < several_axes - 1 ? "an array of shape %s has no axis %lld"
                                   : "an array of shape %s has no axis %lld or higher; an unsigned "
                                     "number may have wrapped around",
           +shape_text(extents).text, static_cast<long long>(axis));
  }
  return static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
}

/// A shape whose rank is known during compilation.
template <std::size_t Rank>
struct ranked : shape {
  template <std::integral... Extents>
    requires(sizeof...(Extents) == Rank)
  constexpr ranked(Extents... extents) : shape(extents...) {}

  constexpr ranked(const shape& extents) : shape(extents) {
    if (extents.rank() != Rank) {
      refuse("the shape %s does not have %zu axes", +shape_text(extents).text, Rank);
    }
  }
};

} // namespace detail

constexpr std::size_t shape::size() const {
  std::size_t product = 1;
  bool is_empty = false;
  for (const std::size_t extent : *this) {
    is_empty = is_empty || extent == 0;
    if (__builtin_mul_overflow(product, extent == 0 ? 1 : extent, &product) ||
        product > detail::most_elements) {
      detail::refuse_shapes("an array of shape %s would be too large", *this);
    }
  }
  return is_empty ? 0 : product;
}

} // namespace sinter
