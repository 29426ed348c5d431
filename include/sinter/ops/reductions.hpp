// Reductions, whole or along axes, and the gradient of a cost.
#pragma once

#include <sinter/expr/array_op.hpp>
#include <sinter/ops/exponential.hpp>
#include <sinter/ops/identity.hpp>
#include <sinter/ops/selection.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>

namespace sinter {
namespace detail {

constexpr auto pinned(auto x, auto to) { return apply_array<array_kind::pin>(x, to); }
constexpr auto sum_to(auto x, auto to) { return apply_array<array_kind::sum>(x, to); }
constexpr auto count_to(auto x, auto to) { return apply_array<array_kind::count>(x, to); }

// A derivative broadcasts to the shape of its operand. The sweep sums it over any more axes.

template <>
struct array_slopes<array_kind::pin> {
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto /*to*/) {
    return slopes(g, no_slope);
  }
};

template <>
struct array_slopes<array_kind::sum> : array_slopes<array_kind::pin> {};

template <>
struct array_slopes<array_kind::mean> {
  static constexpr auto lower(auto x, auto to) { return sum_to(x, to) / count_to(x, to); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto to) {
    return slopes(g / count_to(x, to), no_slope);
  }
};

template <>
struct array_slopes<array_kind::prod> {
  /// The derivative is the product of the other elements. The zeros among them enter as a
  /// polynomial, which has the right derivatives. The rest is divided, by way of its root if it is
  /// out of range.
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto to) {
    const auto product_of = [to, x](auto factors) {
      return apply_array<array_kind::prod>(pinned(factors, x), to);
    };
    const auto is_zero = x == 0_c;
    const auto nonzero = where(is_zero, 1_c, x);
    const auto rest = product_of(nonzero);
    const auto is_lost = ~is_normal(abs(rest));
    const auto root = product_of(sqrt(abs(nonzero)));
    const auto direction = stop_gradient(product_of(nonzero / abs(nonzero)));
    const auto others =
        where(is_lost & isfinite(root), direction * (root / nonzero * root), rest / nonzero);

    const auto zeros = sum_to(is_zero, to);
    const auto other_zeros = sum_to(where(is_zero, x, 0_c), to) - x;
    // With three or more zeros, the first two derivatives are 0. The third is not known.
    const auto beside_a_zero =
        where(zeros == 1_c, 1_c, where(zeros == 2_c, other_zeros, pow(other_zeros, 1.5_c)));
    const auto factor = where(is_zero, beside_a_zero, product_of(where(is_zero, x, 1_c)));
    return slopes(g * known_zero((factor == 0_c) & (rest == rest), factor * others), no_slope);
  }
};

template <>
struct array_slopes<array_kind::min> {
  /// A tie splits the derivative evenly. If the result is NaN, so is the derivative in each NaN.
  static constexpr auto pullback(auto g, auto result, auto x, auto to) {
    const auto ties = sum_to(where(x == result, ones_like(x), 0_c), to);
    return slopes(only_if((x == result) | (x != x), where(x == x, g / ties, x)), no_slope);
  }
};

template <>
struct array_slopes<array_kind::max> : array_slopes<array_kind::min> {};

template <>
struct array_slopes<array_kind::reshape> {
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto to) {
    return slopes(apply_array<array_kind::reshape>(pinned(g, to), x), no_slope);
  }
};

/// One axis, or several in braces. A negative one counts from the end.
struct axis_set {
  int code = several_axes;

  constexpr axis_set() = default;

  template <std::integral... Axes>
    requires(sizeof...(Axes) >= 1)
  constexpr axis_set(Axes... axes) {
    (add(index_value(weak_bits(axes), weak_dtype_of<Axes>), sizeof...(Axes) == 1), ...);
  }

  /// An axis that no array has takes the place of all, and is refused by the call.
  constexpr void add(std::int64_t axis, bool is_alone) {
    constexpr auto most = static_cast<std::int64_t>(max_rank);
    if (is_alone || axis < -most || axis >= most) {
      code = static_cast<int>(std::clamp(axis, -several_axes, several_axes - 1));
    } else if (code >= several_axes) {
      code |= 1 << (axis < 0 ? most - 1 - axis : axis);
    }
  }
};

struct keep_axes {};

/// A reduction that has kept its axes, or else the same without them.
constexpr auto keeping_or_dropping(auto kept, auto x, int axes, auto... keeps) {
  if constexpr (sizeof...(keeps) != 0) {
    return kept;
  } else {
    return apply_array<array_kind::reshape>(kept, apply_array<array_kind::dropped>(x, axes));
  }
}

template <array_kind Kind>
constexpr auto reduced(auto x, axis_set axes, auto... keeps) {
  return keeping_or_dropping(apply_array<Kind>(x, apply_array<array_kind::kept>(x, axes.code)), x,
                             axes.code, keeps...);
}

template <class... Tags>
concept keeping_axes = sizeof...(Tags) <= 1 && (std::same_as<Tags, keep_axes> && ...);

} // namespace detail

/// After the axes of a reduction: they stay, with extent 1, so that the result broadcasts.
inline constexpr detail::keep_axes keepdims{};

/// Integers widen to 64 bits. Floats are added pairwise.
template <expression X>
constexpr auto sum(X x) {
  return detail::apply_array<detail::array_kind::sum>(x, detail::no_axes{});
}

template <expression X, class... Keep>
  requires detail::keeping_axes<Keep...>
constexpr auto sum(X x, detail::axis_set axes, Keep... keep) {
  return detail::reduced<detail::array_kind::sum>(x, axes, keep...);
}

template <expression X>
constexpr auto prod(X x) {
  return detail::apply_array<detail::array_kind::prod>(x, detail::no_axes{});
}

template <expression X, class... Keep>
  requires detail::keeping_axes<Keep...>
constexpr auto prod(X x, detail::axis_set axes, Keep... keep) {
  return detail::reduced<detail::array_kind::prod>(x, axes, keep...);
}

template <expression X>
constexpr auto mean(X x) {
  return detail::apply_array<detail::array_kind::mean>(x, detail::no_axes{});
}

template <expression X, class... Keep>
  requires detail::keeping_axes<Keep...>
constexpr auto mean(X x, detail::axis_set axes, Keep... keep) {
  return detail::reduced<detail::array_kind::mean>(x, axes, keep...);
}

/// NaN if any element is. Without elements, the call throws.
template <expression X>
constexpr auto reduce_min(X x) {
  return detail::apply_array<detail::array_kind::min>(x, detail::no_axes{});
}

template <expression X, class... Keep>
  requires detail::keeping_axes<Keep...>
constexpr auto reduce_min(X x, detail::axis_set axes, Keep... keep) {
  return detail::reduced<detail::array_kind::min>(x, axes, keep...);
}

template <expression X>
constexpr auto reduce_max(X x) {
  return detail::apply_array<detail::array_kind::max>(x, detail::no_axes{});
}

template <expression X, class... Keep>
  requires detail::keeping_axes<Keep...>
constexpr auto reduce_max(X x, detail::axis_set axes, Keep... keep) {
  return detail::reduced<detail::array_kind::max>(x, axes, keep...);
}

template <expression X>
constexpr auto reduce_any(X x) {
  return detail::apply_array<detail::array_kind::any>(x, detail::no_axes{});
}

template <expression X, class... Keep>
  requires detail::keeping_axes<Keep...>
constexpr auto reduce_any(X x, detail::axis_set axes, Keep... keep) {
  return detail::reduced<detail::array_kind::any>(x, axes, keep...);
}

template <expression X>
constexpr auto reduce_all(X x) {
  return detail::apply_array<detail::array_kind::all>(x, detail::no_axes{});
}

template <expression X, class... Keep>
  requires detail::keeping_axes<Keep...>
constexpr auto reduce_all(X x, detail::axis_set axes, Keep... keep) {
  return detail::reduced<detail::array_kind::all>(x, axes, keep...);
}

/// The gradient of a cost that is one number. It has the shape of x.
template <expression E, expression X>
constexpr auto grad(E cost, X x) {
  static_assert(detail::voiced<detail::variable_of_derivative<detail::independent_variable<X>>>);
  return apply_op<detail::grad_op>(cost, x);
}

} // namespace sinter
