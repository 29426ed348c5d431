// Reading and writing the elements of an array at computed indices, and finding such indices.
#pragma once

#include <sinter/core/index.hpp>
#include <sinter/ops/reductions.hpp>

#include <cstdint>
#include <limits>

namespace sinter {

/// Where `searchsorted` puts a value among equal entries: before them, or after.
enum class side : std::uint8_t { left, right };

namespace detail {

template <array_kind Inverse>
struct indexed_slopes {
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto indices, auto to) {
    return slopes(apply_array<Inverse>(pinned(g, to), indices, x), no_slope, no_slope);
  }
};

template <>
struct array_slopes<array_kind::gather> : indexed_slopes<array_kind::scatter> {};

template <>
struct array_slopes<array_kind::scatter> : indexed_slopes<array_kind::gather> {};

/// Ties indices to an axis.
template <array_kind Kind>
constexpr auto indices_on(auto indices, auto axis) {
  return apply_array<Kind>(indices, indices, axis);
}

template <array_kind Indexing, array_kind Shape>
constexpr auto gathered(auto x, auto indices, auto axis) {
  return apply_array<array_kind::gather>(x, indices_on<Indexing>(indices, axis),
                                         apply_array<Shape>(x, indices, axis));
}

} // namespace detail

/// NumPy's `take`: the axes of the indices take the place of one of x. A negative index counts from
/// the end.
template <expression X, operand Indices>
constexpr auto gather(X x, Indices indices, detail::signed_index axis = 0) {
  using enum detail::array_kind;
  return detail::gathered<along, taken>(x, indices, axis.value);
}

/// The indices have as many axes as x. They choose along one, and broadcast with x on the others.
template <expression X, expression Indices>
constexpr auto take_along_axis(X x, Indices indices, detail::signed_index axis = -1) {
  using enum detail::array_kind;
  return detail::gathered<beside, aligned>(x, indices, axis.value);
}

/// Adds each value to the element of x that `gather` would read for its index. Values with the same
/// index accumulate.
template <expression X, operand Indices, operand Values>
constexpr auto scatter_add(X x, Indices indices, Values values, detail::signed_index axis = 0) {
  using enum detail::array_kind;
  // The values take the dtype of a sum with x, in which conditions count, and keep their own shape.
  const auto typed = where(true, values, zeros_like(x + 0_c));
  const auto spread = detail::pinned(typed, detail::apply_array<taken>(x, indices, axis.value));
  return x +
         detail::apply_array<scatter>(spread, detail::indices_on<along>(indices, axis.value), x);
}

/// The number of entries that are less than each value, or on the `right` side not greater. The
/// entries must be in ascending order, with any NaN at the end.
template <side Side = side::left, expression Entries, operand X>
constexpr auto searchsorted(Entries entries, X x) {
  using enum detail::array_kind;
  return detail::apply_array < Side == side::left ? search_left : search_right > (entries, x, x);
}

} // namespace sinter
