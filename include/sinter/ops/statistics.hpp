// Reductions that are made of others: the variance, and the positions of extremes.
#pragma once

#include <sinter/core/index.hpp>
#include <sinter/ops/reductions.hpp>

#include <cstdint>
#include <limits>

namespace sinter {

/// The last argument of `variance`, which then divides by the count less this number.
struct ddof {
  double value;

  constexpr explicit ddof(double degrees = 0) : value(degrees) {}
};

namespace detail {

/// The first of the `positions` at which x has its extreme, or a NaN, reduced to the shape `to`.
template <array_kind Extreme>
constexpr auto first_extreme(auto x, auto positions, auto to) {
  constexpr constant<dtype::int64, std::numeric_limits<std::int64_t>::max()> none;
  const auto is_extreme = (x == apply_array<Extreme>(x, to)) | (x != x);
  return apply_array<array_kind::min>(
      pinned(where(is_extreme, apply_array<array_kind::positions>(positions), none), x), to);
}

template <array_kind Extreme>
constexpr auto first_extreme_along(auto x, signed_index axis, auto... keeps) {
  using enum array_kind;
  const int code = axis_set(axis.value).code;
  const auto found =
      first_extreme<Extreme>(x, apply_array<single>(x, code), apply_array<kept>(x, code));
  return keeping_or_dropping(found, x, code, keeps...);
}

/// The mean is subtracted first, so that a large one costs no digits.
constexpr auto variance_to(auto x, auto to, ddof lost) {
  const auto deviation = x - apply_array<array_kind::mean>(x, to);
  const auto count = count_to(x, to);
  const auto squares = pinned(square(abs(deviation)), x);
  return apply_array<array_kind::mean>(squares, to) * (count / max(count - lost.value, 0_c));
}

} // namespace detail

/// The position of the first greatest element, or of the first NaN, in row-major order.
template <expression X>
constexpr auto argmax(X x) {
  return detail::first_extreme<detail::array_kind::max>(x, x, detail::no_axes{});
}

template <expression X, class... Keep>
  requires detail::keeping_axes<Keep...>
constexpr auto argmax(X x, detail::signed_index axis, Keep... keep) {
  return detail::first_extreme_along<detail::array_kind::max>(x, axis, keep...);
}

template <expression X>
constexpr auto argmin(X x) {
  return detail::first_extreme<detail::array_kind::min>(x, x, detail::no_axes{});
}

template <expression X, class... Keep>
  requires detail::keeping_axes<Keep...>
constexpr auto argmin(X x, detail::signed_index axis, Keep... keep) {
  return detail::first_extreme_along<detail::array_kind::min>(x, axis, keep...);
}

/// The mean of the squared deviations from the mean.
template <expression X>
constexpr auto variance(X x, ddof lost = ddof()) {
  return detail::variance_to(x, detail::no_axes{}, lost);
}

template <expression X>
constexpr auto variance(X x, detail::axis_set axes, detail::keep_axes /*keep*/,
                        ddof lost = ddof()) {
  return detail::variance_to(x, detail::apply_array<detail::array_kind::kept>(x, axes.code), lost);
}

template <expression X>
constexpr auto variance(X x, detail::axis_set axes, ddof lost = ddof()) {
  return detail::keeping_or_dropping(variance(x, axes, keepdims, lost), x, axes.code);
}

} // namespace sinter
