// The array ops that only a runtime graph has: reshape, transpose, gather and scatter.
#pragma once

#include <sinter/runtime/graph/graph.hpp>

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime {

/// Ties indices to an axis. A uint64 is clamped, so that a huge one cannot wrap into range.
inline value indices_along(const value& indices, std::int64_t axis) {
  const value limited = about(indices.type()).held == dtype::uint64
                            ? min(indices, std::numeric_limits<std::int64_t>::max())
                            : indices;
  return apply_array<array_kind::along>(limited, indices, axis);
}

} // namespace detail::runtime

/// The elements in row-major order, in another shape. One extent may be -1, for whatever is left.
inline graph::value reshape(graph::value x, const std::vector<std::int64_t>& extents) {
  using enum detail::array_kind;
  graph::value wanted = x.owner().convert(detail::no_axes{});
  for (const std::int64_t extent : extents) {
    wanted = detail::apply_array<extended>(wanted, extent);
  }
  return detail::apply_array<reshape>(x, detail::apply_array<fitted>(x, wanted));
}

inline graph::value reshape(graph::value x, std::initializer_list<detail::signed_index> extents) {
  std::vector<std::int64_t> all;
  for (const detail::signed_index extent : extents) {
    all.push_back(extent.value);
  }
  return reshape(std::move(x), all);
}

/// Reverses the order of the axes.
inline graph::value transpose(graph::value x) {
  using enum detail::array_kind;
  return detail::apply_array<transpose>(x, detail::apply_array<reversed>(x));
}

/// NumPy's `take`: the axes of the indices take the place of one of x. A negative index counts from
/// the end.
inline graph::value gather(graph::value x, graph::value indices, detail::signed_index axis = 0) {
  using enum detail::array_kind;
  return detail::apply_array<gather>(x, detail::runtime::indices_along(indices, axis.value),
                                     detail::apply_array<taken>(x, indices, axis.value));
}

/// Adds each value to the element of x that `gather` would read for its index. Values with the same
/// index accumulate.
template <detail::runtime::graph_operand Values>
graph::value scatter_add(graph::value x, graph::value indices, Values values,
                         detail::signed_index axis = 0) {
  using enum detail::array_kind;
  // Multiplying by a scalar 1 promotes a plain number or a condition, and keeps the shape.
  const dtype counted = x.type() == dtype::boolean ? dtype::int64 : x.type();
  const graph::value typed = values * x.owner().constant(1, counted);
  const graph::value spread =
      detail::pinned(typed, detail::apply_array<taken>(x, indices, axis.value));
  return x + detail::apply_array<scatter>(spread,
                                          detail::runtime::indices_along(indices, axis.value), x);
}

/// The derivatives of one value in several variables. They share one reverse sweep.
inline std::vector<graph::value> diff(graph::value e, std::vector<graph::value> xs) {
  for (graph::value& x : xs) {
    x = diff(e, x);
  }
  return xs;
}

/// The gradients of one cost in several variables. They share one reverse sweep.
inline std::vector<graph::value> grad(graph::value cost, std::vector<graph::value> xs) {
  for (graph::value& x : xs) {
    x = grad(cost, x);
  }
  return xs;
}

} // namespace sinter
