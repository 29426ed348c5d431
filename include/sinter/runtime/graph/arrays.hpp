// The array ops and derivatives whose arguments are lists of a length known only at run time.
#pragma once

#include <sinter/runtime/graph/graph.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime {

inline value integers_in(graph g, std::span<const std::int64_t> all) {
  value list = g.convert(no_axes{});
  for (const std::int64_t next : all) {
    list = extended_by(list, next);
  }
  return list;
}

inline std::vector<std::int64_t> integers_of(std::initializer_list<signed_index> given) {
  std::vector<std::int64_t> all;
  for (const signed_index each : given) {
    all.push_back(each.value);
  }
  return all;
}

inline value joined_values(std::span<const value> parts, std::int64_t axis) {
  const std::size_t half = parts.size() / 2;
  return half == 0 ? parts[0]
                   : joined_along(joined_values(parts.first(half), axis),
                                  joined_values(parts.subspan(half), axis), axis);
}

} // namespace detail::runtime

// These take the integers in a std::vector, or in braces.

template <std::same_as<graph::value> X>
graph::value reshape(X x, const std::vector<std::int64_t>& extents) {
  using enum detail::array_kind;
  const graph::value wanted = detail::runtime::integers_in(x.owner(), extents);
  return detail::apply_array<reshape>(x, detail::apply_array<fitted>(x, wanted));
}

template <std::same_as<graph::value> X>
graph::value reshape(X x, std::initializer_list<detail::signed_index> extents) {
  return reshape(std::move(x), detail::runtime::integers_of(extents));
}

template <std::same_as<graph::value> X>
graph::value transpose(X x, const std::vector<std::int64_t>& axes) {
  using enum detail::array_kind;
  const graph::value order =
      detail::apply_array<permuted>(x, detail::runtime::integers_in(x.owner(), axes));
  return detail::apply_array<part>(x, order, order);
}

template <std::same_as<graph::value> X>
graph::value transpose(X x, std::initializer_list<detail::signed_index> axes) {
  return transpose(std::move(x), detail::runtime::integers_of(axes));
}

inline graph::value concatenate(const std::vector<graph::value>& parts,
                                detail::signed_index axis = 0) {
  if (parts.empty()) {
    throw argument_error("sinter: concatenate needs at least one array");
  }
  return detail::runtime::joined_values(parts, axis.value);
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
