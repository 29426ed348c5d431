// The same elements in another arrangement: reshapes, transposes, slices and concatenation.
#pragma once

#include <sinter/core/slice.hpp>
#include <sinter/ops/reductions.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter {
namespace detail {

template <>
struct array_slopes<array_kind::transpose> {
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto to) {
    return slopes(apply_array<array_kind::transpose>(pinned(g, to), x), no_slope);
  }
};

/// `part` takes a selection of an array, and `placed` puts one among zeros.
template <array_kind Inverse>
struct selection_slopes {
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto to, auto selection) {
    return slopes(apply_array<Inverse>(pinned(g, to), x, selection), no_slope, no_slope);
  }
};

template <>
struct array_slopes<array_kind::part> : selection_slopes<array_kind::placed> {};

template <>
struct array_slopes<array_kind::placed> : selection_slopes<array_kind::part> {};

template <>
struct array_slopes<array_kind::concatenate> {
  static constexpr auto pullback(auto g, auto /*result*/, auto a, auto b, auto to) {
    using enum array_kind;
    return slopes(apply_array<part>(pinned(g, to), a, apply_array<leading>(to, a)),
                  apply_array<part>(pinned(g, to), b, apply_array<trailing>(to, b)), no_slope);
  }
};

/// A shape with more extents after its own.
constexpr auto extended_by(auto shape) { return shape; }

constexpr auto extended_by(auto shape, auto next, auto... rest) {
  return extended_by(apply_array<array_kind::extended>(shape, next), rest...);
}

/// A few integers, as the extents of a shape.
constexpr auto integer_list(auto... all) { return extended_by(no_axes{}, all...); }

/// The view of x that a selection of this kind makes, given these integers.
template <array_kind Kind>
constexpr auto selected(auto x, auto... integers) {
  const auto selection = apply_array<Kind>(x, integer_list(integers...));
  return apply_array<array_kind::part>(x, selection, selection);
}

constexpr auto joined_along(auto a, auto b, auto axis) {
  using enum array_kind;
  return apply_array<concatenate>(a, b, apply_array<joined>(a, b, axis));
}

template <std::size_t First, std::size_t Count>
constexpr auto joined_range(const auto& parts, std::int64_t axis) {
  if constexpr (Count == 1) {
    return parts.template get<First>();
  } else {
    return joined_along(joined_range<First, Count / 2>(parts, axis),
                        joined_range<First + Count / 2, Count - Count / 2>(parts, axis), axis);
  }
}

} // namespace detail

/// The elements in row-major order, in another shape. One extent may be -1, for whatever is left.
template <expression X, std::size_t Rank>
constexpr auto reshape(X x, const detail::signed_index (&extents)[Rank]) {
  using enum detail::array_kind;
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return detail::apply_array<reshape>(
        x, detail::apply_array<fitted>(x, detail::integer_list(extents[I].value...)));
  }(std::make_index_sequence<Rank>{});
}

/// Reverses the order of the axes.
template <expression X>
constexpr auto transpose(X x) {
  using enum detail::array_kind;
  return detail::apply_array<transpose>(x, detail::apply_array<reversed>(x));
}

/// Axis i of the result is axis `axes[i]` of x.
template <expression X, std::size_t Rank>
constexpr auto transpose(X x, const detail::signed_index (&axes)[Rank]) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return detail::selected<detail::array_kind::permuted>(x, axes[I].value...);
  }(std::make_index_sequence<Rank>{});
}

/// A slice along one axis: `sliced(x, slice(1, -1), 1)` is NumPy's `x[:, 1:-1]`.
template <expression X>
constexpr auto sliced(X x, slice part, detail::signed_index axis = 0) {
  return detail::selected<detail::array_kind::sliced>(x, axis.value, part.start, part.stop,
                                                      part.step);
}

/// Joins arrays along an axis. They must agree in all other extents.
template <expression... Xs>
constexpr auto concatenate(const detail::output_list<Xs...>& parts, detail::signed_index axis = 0) {
  return detail::joined_range<0, sizeof...(Xs)>(parts, axis.value);
}

template <expression A, expression B>
constexpr auto concatenate(A a, B b, detail::signed_index axis = 0) {
  return detail::joined_along(a, b, axis.value);
}

} // namespace sinter
