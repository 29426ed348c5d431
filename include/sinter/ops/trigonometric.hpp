// sin, cos and tan, and degrees.
#pragma once

#include <sinter/math/complex_trigonometric.hpp>
#include <sinter/math/precise_trigonometric.hpp>
#include <sinter/ops/logic.hpp>
#include <sinter/ops/selection.hpp>
#include <sinter/ops/series.hpp>

#include <bit>
#include <cstdint>
#include <numbers>

namespace sinter {
namespace detail {

/// Whether a step is short, and starts where a rounding error is negligible beside the period.
constexpr auto is_short_turn(auto d, auto y) { return (abs(d) < 1_c) & (abs(y) < 65536_c); }

/// The difference of a sinusoid that has this value and slope at y. The midpoint would be rounded,
/// so the slope there comes from the addition formula.
constexpr auto sinusoid_difference(auto d, auto y, auto value, auto slope) {
  const auto h = 0.5_c * d;
  return only_if(is_short_turn(d, y),
                 2_c * (plain_difference(slope * cos(h), value * sin(h)) * sin(h)));
}

struct sin_op {
  static constexpr auto traits = analytic("sin");
  static constexpr behaviour behaves{op_class::smooth, within_one};
  SINTER_INLINE static auto eval(const auto& x) { return math::sin(x); }
  static constexpr bool can_fold(wide x) { return precise::is_reducible(x); }
  static constexpr wide fold(wide x) { return precise::sin(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return slopes(g * cos(x)); }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return sinusoid_difference(d, y, sin(y), cos(y));
  }
  static constexpr auto secant(auto x) { return only_if(abs(x) < 2_c, sin_ratio(x)); }
};

struct cos_op {
  static constexpr auto traits = analytic("cos");
  static constexpr behaviour behaves{op_class::smooth, within_one};
  SINTER_INLINE static auto eval(const auto& x) { return math::cos(x); }
  static constexpr bool can_fold(wide x) { return precise::is_reducible(x); }
  static constexpr wide fold(wide x) { return precise::cos(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return slopes(-(g * sin(x))); }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return sinusoid_difference(d, y, cos(y), -sin(y));
  }
};

/// 1 / cosh(z)^2 for a complex z, from an exponential that cannot overflow.
constexpr auto sech_squared(auto z) {
  const auto small = exp(where(real(z) < 0_c, z, -z));
  return square((small + small) / (1_c + square(small)));
}

struct tan_op {
  static constexpr auto traits = analytic("tan");
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& x) { return math::tan(x); }
  static constexpr bool can_fold(wide x) { return precise::is_reducible(x); }
  static constexpr wide fold(wide x) { return precise::sin(x) / precise::cos(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g / cos(x) / cos(x));
  }
  /// Not 1 + result^2, which cancels away from the real axis.
  static constexpr auto complex_pullback(auto g, auto /*result*/, auto z) {
    return slopes(g * sech_squared(make_complex(-imag(z), real(z))));
  }
  static constexpr auto difference(auto d, auto x, auto y) {
    return only_if(is_short_turn(d, y), sin(d) / (cos(x) * cos(y)));
  }
  static constexpr auto secant(auto x) { return only_if(abs(x) < 1_c, sin_ratio(x) / cos(x)); }
};

/// One product. As an op, it makes a float of an integer as the other functions do.
template <label Name, std::uint64_t Bits>
struct scaling_op {
  static constexpr op_traits traits{.name = Name.view()};
  static constexpr behaviour behaves{op_class::smooth};
  template <class P>
  static P eval(const P& x) {
    return x * static_cast<math::scalar_t<P>>(std::bit_cast<double>(Bits));
  }
  static constexpr wide fold(wide x) { return x * std::bit_cast<double>(Bits); }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/) {
    return slopes(constant<dtype::weak_real, Bits>{} * g);
  }
};

using deg2rad_op = scaling_op<"deg2rad", constant_bits(std::numbers::pi / 180)>;
using rad2deg_op = scaling_op<"rad2deg", constant_bits(180 / std::numbers::pi)>;

} // namespace detail

template <expression X>
constexpr auto sin(X x) {
  return apply_op<detail::sin_op>(x);
}

template <class Op = detail::sin_op>
constexpr auto sin(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto cos(X x) {
  return apply_op<detail::cos_op>(x);
}

template <class Op = detail::cos_op>
constexpr auto cos(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto tan(X x) {
  return apply_op<detail::tan_op>(x);
}

template <class Op = detail::tan_op>
constexpr auto tan(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto deg2rad(X x) {
  return apply_op<detail::deg2rad_op>(x);
}

template <class Op = detail::deg2rad_op>
constexpr auto deg2rad(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto rad2deg(X x) {
  return apply_op<detail::rad2deg_op>(x);
}

template <class Op = detail::rad2deg_op>
constexpr auto rad2deg(detail::plain x) {
  return apply_op<Op>(x.value);
}

} // namespace sinter
