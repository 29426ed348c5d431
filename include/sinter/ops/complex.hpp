// Making complex numbers, and taking them apart. A real number counts as one too.
//
// The adjoint of z = x + iy is d/dx - i d/dy, which a holomorphic op only multiplies by its
// derivative.
#pragma once

#include <sinter/ops/angles.hpp>
#include <sinter/ops/trigonometric.hpp>

namespace sinter {
namespace detail {

struct complex_op {
  static constexpr auto traits = exact("complex", 2, typing::from_parts);
  static auto eval(const auto& x, const auto& y) { return from_parts(x, y); }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto /*y*/) {
    return slopes(g, make_complex(-imag(g), real(g)));
  }
};

struct real_op {
  static constexpr auto traits = not_holomorphic(exact("real", 1, typing::to_part));
  static auto eval(const auto& z) { return math::real(z); }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*z*/) { return slopes(g); }
};

struct imag_op : stepwise {
  static constexpr auto traits = not_holomorphic(exact("imag", 1, typing::to_part));
  static auto eval(const auto& z) { return math::imag(z); }
  static constexpr auto complex_pullback(auto g, auto /*result*/, auto /*z*/) {
    return slopes(make_complex(0_c, -g));
  }
};

struct conj_op {
  static constexpr auto traits = not_holomorphic(exact("conj", 1, typing::at_least_integer));
  static auto eval(const auto& z) { return math::conj(z); }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/) { return slopes(g); }
  static constexpr auto complex_pullback(auto g, auto /*result*/, auto /*z*/) {
    return slopes(conj(g));
  }
};

struct angle_op : stepwise {
  static constexpr typing::signature to_real(typing::operand_types given) {
    const dtype type = typing::to_inexact(given).result;
    return {{type}, part_of(type)};
  }
  static constexpr auto traits =
      not_holomorphic(op_traits{.name = "angle", .typing = to_real, .lengthy = true});
  static constexpr auto lower(auto z) { return atan2(imag(z), real(z)); }
  /// It is the imaginary part of log(z).
  static constexpr auto complex_pullback(auto g, auto /*result*/, auto z) {
    return slopes(make_complex(0_c, -g) / z);
  }
};

} // namespace detail

/// x + iy
template <operand X, operand Y>
constexpr auto make_complex(X x, Y y) {
  return apply_op<detail::complex_op>(x, y);
}

template <operand Radius, operand Angle>
constexpr auto complex_from_polar(Radius radius, Angle angle) {
  return make_complex(radius * cos(angle), radius * sin(angle));
}

template <expression X>
constexpr auto real(X x) {
  return apply_op<detail::real_op>(x);
}

template <expression X>
constexpr auto imag(X x) {
  return apply_op<detail::imag_op>(x);
}

template <expression X>
constexpr auto conj(X x) {
  return apply_op<detail::conj_op>(x);
}

/// From -pi to pi.
template <expression X>
constexpr auto angle(X x) {
  return apply_op<detail::angle_op>(x);
}

} // namespace sinter
