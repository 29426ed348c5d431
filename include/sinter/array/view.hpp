// A strided view of the caller's memory, and NumPy's ways to take a part of one.
#pragma once

#include <sinter/array/shape.hpp>
#include <sinter/core/dtype.hpp>
#include <sinter/core/slice.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sinter {

namespace detail {

struct new_axis {};

template <class T>
concept subscript = std::integral<T> || std::same_as<T, slice> || std::same_as<T, new_axis>;

template <class T>
concept viewable = element<std::remove_const_t<T>>;

template <std::size_t Rank>
concept array_rank = Rank >= 1 && Rank <= max_rank;

/// A view while subscripts are applied to it, axis by axis.
struct selector {
  const std::size_t* extents = nullptr;
  const std::ptrdiff_t* strides = nullptr;
  std::ptrdiff_t offset = 0;
  shape kept{};
  std::ptrdiff_t kept_strides[max_rank]{};

  constexpr void take(std::integral auto given) {
    const auto extent = static_cast<std::ptrdiff_t>(*extents++);
    const std::ptrdiff_t index = as_index(given);
    if (index < -extent || index >= extent) {
      refuse("index %td is outside an axis of %td elements", index, extent);
    }
    offset += (index < 0 ? index + extent : index) * *strides++;
  }

  constexpr void take(new_axis /*tag*/) { keep(1, 0); }

  constexpr void take(slice part) {
    const sliced_axis taken(part, static_cast<std::ptrdiff_t>(*extents++));
    offset += taken.first * *strides;
    keep(taken.count, taken.step * *strides++);
  }

private:
  constexpr void keep(std::ptrdiff_t extent, std::ptrdiff_t stride) {
    kept_strides[kept.rank()] = stride;
    kept.push_back(static_cast<std::size_t>(extent));
  }
};

} // namespace detail

/// As a subscript, it adds an axis of extent 1.
inline constexpr detail::new_axis newaxis{};

/// Refers to elements that it does not own. Strides count elements, and may be negative or 0.
template <detail::viewable T, std::size_t Rank = 1>
  requires detail::array_rank<Rank>
class view {
public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;

  constexpr view() = default;

  /// Row-major, without gaps.
  constexpr view(T* data, const detail::ranked<Rank>& extents) : view(data, extents, {}) {
    std::ptrdiff_t stride = 1;
    for (std::size_t axis = Rank; axis-- > 0;) {
      strides_[axis] = stride;
      stride *= static_cast<std::ptrdiff_t>(extents[axis]);
    }
  }

  constexpr view(T* data, const detail::ranked<Rank>& extents,
                 const std::array<std::ptrdiff_t, Rank>& strides)
      : data_(data), strides_(strides) {
    (void)extents.size();
    std::copy_n(extents.begin(), Rank, extents_.begin());
  }

  constexpr operator view<const T, Rank>() const
    requires(!std::is_const_v<T>)
  {
    return {data_, shape(), strides_};
  }

  [[nodiscard]] static constexpr std::size_t rank() { return Rank; }
  [[nodiscard]] constexpr std::size_t extent(std::size_t axis) const {
    return extents_[detail::existing_axis(axis, Rank)];
  }
  [[nodiscard]] constexpr std::ptrdiff_t stride(std::size_t axis) const {
    return strides_[detail::existing_axis(axis, Rank)];
  }
  [[nodiscard]] constexpr std::size_t size() const { return shape().size(); }
  /// The element whose indices are all 0.
  [[nodiscard]] constexpr T* data() const { return data_; }

  [[nodiscard]] constexpr sinter::shape shape() const {
    sinter::shape all;
    for (const std::size_t extent : extents_) {
      all.push_back(extent);
    }
    return all;
  }

  /// An element, from an index for each axis; or else a view, which has all of the axes that are
  /// left out at the end. Throws if an index is out of range.
  template <detail::subscript... Subscripts>
  constexpr decltype(auto) operator()(Subscripts... subscripts) const {
    constexpr std::size_t dropped = (std::size_t{std::integral<Subscripts>} + ... + 0);
    constexpr std::size_t added =
        (std::size_t{std::same_as<Subscripts, detail::new_axis>} + ... + 0);
    static_assert(sizeof...(Subscripts) - added <= Rank, "sinter: more subscripts than axes.");
    detail::selector part{extents_.data(), strides_.data()};
    (part.take(subscripts), ...);
    for (std::size_t axis = sizeof...(Subscripts) - added; axis < Rank; ++axis) {
      part.take(slice());
    }
    if constexpr (constexpr std::size_t left = Rank + added - dropped; left == 0) {
      return data_[part.offset];
    } else {
      std::array<std::ptrdiff_t, left> strides{};
      std::copy_n(part.kept_strides, left, strides.begin());
      return view<T, left>(data_ + part.offset, part.kept, strides);
    }
  }

  /// With its axes in this order, or else reversed.
  template <std::integral... Axes>
    requires(sizeof...(Axes) == 0 || sizeof...(Axes) == Rank)
  [[nodiscard]] constexpr view transposed(Axes... axes) const {
    const std::int64_t order[Rank + 1]{detail::as_index(axes)...};
    view turned = *this;
    unsigned seen = 0;
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      const std::size_t from =
          sizeof...(Axes) == 0 ? Rank - 1 - axis : detail::axis_of(shape(), order[axis]);
      if ((seen >> from & 1U) != 0) {
        detail::refuse("transposed(...) was given axis %zu twice", from);
      }
      seen |= 1U << from;
      turned.extents_[axis] = extents_[from];
      turned.strides_[axis] = strides_[from];
    }
    return turned;
  }

  /// The same elements in another shape. Throws unless they are row-major, without gaps.
  template <std::integral... Extents>
  [[nodiscard]] constexpr view<T, sizeof...(Extents)> reshaped(Extents... extents) const {
    const view<T, sizeof...(Extents)> other(data_, {extents...});
    if (other.size() != size()) {
      detail::refuse_shapes("shape %s cannot be reshaped to %s", shape(), other.shape());
    }
    const view dense(data_, shape());
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      if (extents_[axis] > 1 && strides_[axis] != dense.strides_[axis] && size() != 0) {
        detail::refuse("only a row-major view without gaps can be reshaped; copy it to an array");
      }
    }
    return other;
  }

private:
  T* data_ = nullptr;
  std::array<std::size_t, Rank> extents_{};
  std::array<std::ptrdiff_t, Rank> strides_{};
};

} // namespace sinter
