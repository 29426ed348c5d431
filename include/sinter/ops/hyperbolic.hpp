// The hyperbolic functions and their inverses.
#pragma once

#include <sinter/math/complex_trigonometric.hpp>
#include <sinter/math/precise_trigonometric.hpp>
#include <sinter/ops/angles.hpp>
#include <sinter/ops/logistic.hpp>
#include <sinter/ops/trigonometric.hpp>

namespace sinter {
namespace detail {

/// As `sinusoid_difference`, for a sum of sinh and cosh.
constexpr auto hyperbolic_difference(auto d, auto y, auto value, auto slope) {
  const auto h = 0.5_c * d;
  const auto middle = apply_op<strict_op<add_op>>(slope * cosh(h), value * sinh(h));
  return only_if((abs(d) < 1_c) & (abs(y) < 80_c), 2_c * (middle * sinh(h)));
}

/// The difference of two hyperbolic angles, given the tanh of half of it.
constexpr auto angle_difference(auto ratio) {
  return only_if(abs(ratio) < 0.5_c, 2_c * atanh(ratio));
}

struct sinh_op {
  static constexpr auto traits = analytic("sinh");
  static constexpr behaviour behaves{op_class::rising};
  static auto eval(const auto& x) { return math::sinh(x); }
  static constexpr wide fold(wide x) { return precise::sinh(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return slopes(g * cosh(x)); }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return hyperbolic_difference(d, y, sinh(y), cosh(y));
  }
  static constexpr auto secant(auto x) { return only_if(abs(x) < 2_c, sinh_ratio(x)); }
};

struct cosh_op {
  static constexpr auto traits = analytic("cosh");
  static constexpr behaviour behaves{op_class::positive, {1, unbounded}};
  static auto eval(const auto& x) { return math::cosh(x); }
  static constexpr wide fold(wide x) { return precise::cosh(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return slopes(g * sinh(x)); }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return hyperbolic_difference(d, y, cosh(y), sinh(y));
  }
};

struct tanh_op {
  static constexpr auto traits = analytic("tanh");
  static constexpr behaviour behaves{op_class::rising, within_one};
  SINTER_INLINE static auto eval(const auto& x) { return math::tanh(x); }
  static constexpr wide fold(wide x) { return precise::tanh(x); }
  /// Not 1 - result^2, which cancels to 0.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g * (4_c * (sigmoid(2_c * x) * sigmoid(-(2_c * x)))));
  }
  static constexpr auto complex_pullback(auto g, auto /*result*/, auto z) {
    return slopes(g * sech_squared(z));
  }
  static constexpr auto difference(auto d, auto x, auto y) {
    return only_if(abs(d) < 1_c, sinh(d) / cosh(x) / cosh(y));
  }
  static constexpr auto secant(auto x) { return only_if(abs(x) < 1_c, sinh_ratio(x) / cosh(x)); }
};

/// 1 - tanh(x)^2, which the optimizer forms. Unlike its two factors, its derivative does not
/// cancel.
struct sech_squared_op {
  static constexpr auto traits = elementary("squared_sech_of");
  static constexpr behaviour behaves{op_class::positive, {0, 1}};
  static constexpr auto lower(auto x) { return 4_c * (sigmoid(2_c * x) * sigmoid(-(2_c * x))); }

  static constexpr auto pullback(auto g, auto result, auto x) {
    return slopes(-(g * (2_c * (result * tanh(x)))));
  }
};

struct asinh_op {
  static constexpr auto traits = analytic("asinh");
  static constexpr behaviour behaves{op_class::rising};
  static auto eval(const auto& x) { return math::asinh(x); }
  static constexpr wide fold(wide x) { return precise::asinh(x); }
  /// Not 1 + x^2, which overflows.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g / hypot(1_c, x));
  }
  static constexpr auto complex_pullback(auto g, auto result, auto z) {
    return asin_op::complex_pullback(g, result, make_complex(-imag(z), real(z)));
  }
  static constexpr auto difference(auto d, auto x, auto y) {
    return angle_difference(d / (hypot(1_c, x) + hypot(1_c, y)));
  }
  static constexpr auto secant(auto x) { return only_if(abs(x) < 2_c, 1_c / sinh_ratio(asinh(x))); }
};

struct acosh_op {
  static constexpr auto traits = analytic("acosh");
  static constexpr behaviour behaves{op_class::logarithm, nonnegative, {1, unbounded}};
  static auto eval(const auto& x) { return math::acosh(x); }
  static constexpr wide fold(wide x) { return precise::acosh(x); }
  /// Not x^2 - 1, which cancels and overflows; nor x + 1, which loses the sign of a complex zero.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g / (sqrt(x - 1_c) * sqrt(x - -1_c)));
  }
  static constexpr auto difference(auto d, auto x, auto y) {
    const auto sine = [](auto z) { return sqrt(z - 1_c) * sqrt(z + 1_c); };
    return angle_difference(d / (sine(x) + sine(y)));
  }
};

struct atanh_op {
  static constexpr auto traits = analytic("atanh");
  static constexpr behaviour behaves{op_class::rising, {}, within_one, true};
  static auto eval(const auto& x) { return math::atanh(x); }
  static constexpr wide fold(wide x) { return precise::atanh(x); }
  /// Not 1 - x^2, which cancels.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g / (1_c - x) / (1_c + x));
  }
  static constexpr auto difference(auto d, auto x, auto y) {
    return log_difference(2_c * d / ((1_c - x) * (1_c + y)), 0.5_c);
  }
  static constexpr auto secant(auto x) {
    return only_if(abs(x) < 0.75_c, cosh(atanh(x)) / sinh_ratio(atanh(x)));
  }
};

} // namespace detail

template <expression X>
constexpr auto sinh(X x) {
  return apply_op<detail::sinh_op>(x);
}

template <class Op = detail::sinh_op>
constexpr auto sinh(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto cosh(X x) {
  return apply_op<detail::cosh_op>(x);
}

template <class Op = detail::cosh_op>
constexpr auto cosh(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto tanh(X x) {
  return apply_op<detail::tanh_op>(x);
}

template <class Op = detail::tanh_op>
constexpr auto tanh(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto asinh(X x) {
  return apply_op<detail::asinh_op>(x);
}

template <class Op = detail::asinh_op>
constexpr auto asinh(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto acosh(X x) {
  return apply_op<detail::acosh_op>(x);
}

template <class Op = detail::acosh_op>
constexpr auto acosh(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto atanh(X x) {
  return apply_op<detail::atanh_op>(x);
}

template <class Op = detail::atanh_op>
constexpr auto atanh(detail::plain x) {
  return apply_op<Op>(x.value);
}

} // namespace sinter
