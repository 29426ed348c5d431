// The inverse trigonometric functions.
#pragma once

#include <sinter/math/complex_trigonometric.hpp>
#include <sinter/math/precise_trigonometric.hpp>
#include <sinter/ops/roots.hpp>
#include <sinter/ops/trigonometric.hpp>

namespace sinter {
namespace detail {

struct asin_op {
  static constexpr auto traits = analytic("asin");
  static constexpr behaviour behaves{op_class::rising, {-2, 2}, within_one};
  SINTER_INLINE static auto eval(const auto& x) { return math::asin(x); }
  static constexpr wide fold(wide x) { return precise::asin(x); }
  /// Not 1 - x^2, which cancels.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g / (sqrt(1_c - x) * sqrt(1_c + x)));
  }
  /// Only subtracting a real number from z keeps the sign of its zero, and so its side of a cut.
  static constexpr auto complex_pullback(auto g, auto /*result*/, auto z) {
    return slopes(g / (sqrt(-(z - 1_c)) * sqrt(z - -1_c)));
  }
  static constexpr auto difference(auto d, auto x, auto y) {
    const auto cosine = [](auto z) { return sqrt((1_c - z) * (1_c + z)); };
    return 2_c * atan(d / (cosine(x) + cosine(y)));
  }
  static constexpr auto secant(auto x) {
    return only_if(abs(x) < 0.75_c, 1_c / sin_ratio(asin(x)));
  }
};

struct acos_op {
  static constexpr auto traits = analytic("acos");
  static constexpr behaviour behaves{op_class::smooth, {0, 4}, within_one};
  static auto eval(const auto& x) { return math::acos(x); }
  static constexpr wide fold(wide x) { return precise::acos(x); }
  static constexpr auto pullback(auto g, auto result, auto x) {
    return asin_op::pullback(-g, result, x);
  }
  static constexpr auto complex_pullback(auto g, auto result, auto z) {
    return asin_op::complex_pullback(-g, result, z);
  }
  static constexpr auto difference(auto d, auto x, auto y) { return asin_op::difference(-d, x, y); }
};

struct atan_op {
  static constexpr auto traits = analytic("atan");
  static constexpr behaviour behaves{op_class::rising, {-2, 2}};
  static auto eval(const auto& x) { return math::atan(x); }
  static constexpr wide fold(wide x) { return precise::atan(x); }
  /// A large x is not squared.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(where(abs(x) > 1_c, g / x / (x + 1_c / x), g / (1_c + x * x)));
  }
  static constexpr auto difference(auto d, auto x, auto y) {
    return only_if(-0.5_c < x * y, atan(d / (1_c + x * y)));
  }
  static constexpr auto secant(auto x) {
    return only_if(abs(x) < 1_c, cos(atan(x)) / sin_ratio(atan(x)));
  }
};

struct atan2_op {
  static constexpr auto traits = elementary("atan2", 2);
  static constexpr behaviour behaves{op_class::reads_sign, {-4, 4}};
  static auto eval(const auto& y, const auto& x) { return math::atan2(y, x); }
  static constexpr wide fold(wide y, wide x) { return precise::atan2(y, x); }
  /// Not x^2 + y^2, which overflows and underflows.
  static constexpr auto pullback(auto g, auto /*result*/, auto y, auto x) {
    const auto radius = hypot(x, y);
    return slopes(g * (x / radius / radius), -(g * (y / radius / radius)));
  }
};

} // namespace detail

template <expression X>
constexpr auto asin(X x) {
  return apply_op<detail::asin_op>(x);
}

template <class Op = detail::asin_op>
constexpr auto asin(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto acos(X x) {
  return apply_op<detail::acos_op>(x);
}

template <class Op = detail::acos_op>
constexpr auto acos(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto atan(X x) {
  return apply_op<detail::atan_op>(x);
}

template <class Op = detail::atan_op>
constexpr auto atan(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// The angle of the point (x, y), from -pi to pi.
template <class Y, class X>
  requires detail::operands<Y, X>
constexpr auto atan2(Y y, X x) {
  return apply_op<detail::atan2_op>(y, x);
}

template <class Op = detail::atan2_op>
constexpr auto atan2(detail::plain y, detail::plain x) {
  return apply_op<Op>(y.value, x.value);
}

} // namespace sinter
