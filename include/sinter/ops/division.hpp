// Floor division and the two remainders. On integers, a divisor of 0 gives 0.
#pragma once

#include <sinter/math/division.hpp>
#include <sinter/ops/arithmetic.hpp>
#include <sinter/ops/rounding.hpp>

namespace sinter {
namespace detail {

inline constexpr typing::rule divisible = real_only<typing::at_least_integer>;

struct fmod_op {
  static constexpr auto traits = lengthy(exact("fmod", 2, divisible));
  static constexpr behaviour behaves{op_class::jumps};
  static auto eval(const auto& x, const auto& y) { return math::fmod(x, y); }

  /// Larger quotients, and special values, are left to the kernel.
  static constexpr bool can_fold(wide x, wide y) { return y.is_finite() && abs(x / y) < 0x1p50; }
  static constexpr wide fold(wide x, wide y) {
    return (x - (x / y).truncated() * y).with_sign(x.is_negative());
  }
  static constexpr int128 fold_integers(int128 x, int128 y) { return y == 0 ? 0 : x % y; }

  /// The quotient is found from the remainder, so that the two agree next to a jump.
  static constexpr auto pullback(auto g, auto result, auto x, auto y) {
    return slopes(g, g * rint(result / y - x / y));
  }
};

struct floor_div_op : stepwise {
  static constexpr auto traits = lengthy(exact("floor_div", 2, divisible));
  static auto eval(const auto& x, const auto& y) { return math::floor_div(x, y); }

  /// Beyond this, the kernel's quotient in float may be rounded.
  static constexpr bool can_fold(wide x, wide y) { return y.is_finite() && abs(x / y) < 0x1p20; }
  static constexpr wide fold(wide x, wide y) { return floor_op::fold(x / y); }
  static constexpr int128 fold_integers(int128 x, int128 y) {
    return y == 0 ? 0 : x / y - (x % y != 0 && (x < 0) != (y < 0) ? 1 : 0);
  }
};

struct mod_op : fmod_op {
  static constexpr auto traits = lengthy(written("mod", "%", precedence::product, divisible));
  static auto eval(const auto& x, const auto& y) { return math::mod(x, y); }
  static constexpr wide fold(wide x, wide y) {
    return (x - floor_div_op::fold(x, y) * y).with_sign(y.is_negative());
  }
  static constexpr int128 fold_integers(int128 x, int128 y) {
    return y == 0 ? 0 : x - floor_div_op::fold_integers(x, y) * y;
  }
};

} // namespace detail

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto floor_div(X x, Y y) {
  return apply_op<detail::floor_div_op>(x, y);
}

template <class Op = detail::floor_div_op>
constexpr auto floor_div(detail::plain x, detail::plain y) {
  return apply_op<Op>(x.value, y.value);
}

/// What `floor_div` leaves: it has the sign of y.
template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator%(X x, Y y) {
  return apply_op<detail::mod_op>(x, y);
}

/// C's remainder: it has the sign of x.
template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto fmod(X x, Y y) {
  return apply_op<detail::fmod_op>(x, y);
}

template <class Op = detail::fmod_op>
constexpr auto fmod(detail::plain x, detail::plain y) {
  return apply_op<Op>(x.value, y.value);
}

} // namespace sinter
