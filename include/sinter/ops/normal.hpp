// The standard normal distribution and its quantile, and the inverses of erf and erfc.
#pragma once

#include <sinter/math/normal.hpp>
#include <sinter/ops/erf.hpp>

#include <numbers>

namespace sinter {
namespace detail {

inline constexpr auto sqrt_of_two_pi = real_constant<constant_bits(2.5066282746310007)>;
inline constexpr auto sqrt_of_half = real_constant<constant_bits(std::numbers::sqrt2 / 2)>;

/// exp(-x^2 / 2) / sqrt(2 pi)
struct normal_density_op {
  static constexpr auto traits = special("normal_density");
  static constexpr behaviour behaves{op_class::positive, {0, 1}};
  template <class P>
  static P eval(const P& x) {
    constexpr double peak = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    return math::gaussian(x, P(static_cast<math::scalar_t<P>>(peak)));
  }
  static constexpr auto pullback(auto g, auto result, auto x) {
    return slopes(-(g * known_zero(result == 0_c, x * result)));
  }
};

struct ndtr_op {
  static constexpr auto traits = special("ndtr");
  static constexpr behaviour behaves{op_class::positive, {0, 1}};
  static auto eval(const auto& x) { return math::ndtr(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g * apply_op<normal_density_op>(x));
  }
  static constexpr auto difference(auto d, auto x, auto y) {
    const auto fall = [=](auto t) { return exp(-(t * (y + 0.5_c * t))); };
    return where(abs(d) * (1_c + abs(y)) < 0.25_c,
                 d * (apply_op<normal_density_op>(y) * mean_up_to(d, fall)),
                 plain_difference(apply_op<ndtr_op>(where(y < 0_c, x, -y)),
                                  apply_op<ndtr_op>(where(y < 0_c, y, -x))));
  }
};

struct log_ndtr_op {
  static constexpr auto traits = special("log_ndtr");
  static constexpr behaviour behaves{op_class::smooth, -nonnegative};
  static auto eval(const auto& x) { return math::log_ndtr(x); }
  /// Below 0, the density and the probability would both underflow.
  static constexpr auto hazard(auto x) {
    return where(x < 0_c, (2_c / sqrt_of_two_pi) / erfcx(-(sqrt_of_half * x)),
                 apply_op<normal_density_op>(x) / apply_op<ndtr_op>(x));
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return slopes(g * hazard(x)); }
  /// ndtr(x) / ndtr(y) - 1 is the hazard at y, times the integral of the density relative to that
  /// at y. Over a longer step in the lower tail, the two squares are subtracted first.
  static constexpr auto difference(auto d, auto x, auto y) {
    const auto fall = [=](auto t) { return exp(-(t * (y + 0.5_c * t))); };
    const auto is_short = abs(d) * (1_c + abs(y)) < 0.25_c;
    const auto scaled = [](auto z) { return erfcx(-(sqrt_of_half * z)); };
    const auto ratio = apply_op<strict_op<div_op>>(scaled(x), scaled(y));
    return only_if(is_short | (max(x, y) < -1_c),
                   where(is_short, log1p(d * (hazard(y) * mean_up_to(d, fall))),
                         plain_difference(log(ratio), d * (0.5_c * (x + y)))));
  }
};

struct ndtri_op {
  static constexpr auto traits = special("ndtri");
  static constexpr double error_in_ulp = 4;
  static constexpr behaviour behaves{op_class::smooth, {}, {0, 1}, true};
  SINTER_INLINE static auto eval(const auto& p) { return math::ndtri(p); }
  static constexpr auto pullback(auto g, auto result, auto /*p*/) {
    return slopes(g * (sqrt_of_two_pi * exp(0.5_c * (result * result))));
  }
};

struct erfinv_op {
  static constexpr auto traits = special("erfinv");
  static constexpr double error_in_ulp = 8;
  static constexpr behaviour behaves{op_class::rising, {}, within_one, true};
  static auto eval(const auto& y) { return math::erfinv(y); }
  static constexpr auto pullback(auto g, auto result, auto /*y*/) {
    return slopes(g * (exp(result * result) / two_over_sqrt_pi{}));
  }
};

struct erfcinv_op {
  static constexpr auto traits = special("erfcinv");
  static constexpr double error_in_ulp = 8;
  static constexpr behaviour behaves{op_class::smooth, {}, {0, 2}, true};
  static auto eval(const auto& q) { return math::erfcinv(q); }
  static constexpr auto pullback(auto g, auto result, auto q) {
    return erfinv_op::pullback(-g, result, q);
  }
};

} // namespace detail

/// The standard normal distribution function.
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto ndtr(Xs... x) {
  return apply_op<detail::ndtr_op>(x...);
}

template <class Op = detail::ndtr_op>
constexpr auto ndtr(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// log(ndtr(x))
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto log_ndtr(Xs... x) {
  return apply_op<detail::log_ndtr_op>(x...);
}

template <class Op = detail::log_ndtr_op>
constexpr auto log_ndtr(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// The inverse of ndtr.
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto ndtri(Xs... p) {
  return apply_op<detail::ndtri_op>(p...);
}

template <class Op = detail::ndtri_op>
constexpr auto ndtri(detail::plain p) {
  return apply_op<Op>(p.value);
}

/// The inverse of erf.
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto erfinv(Xs... y) {
  return apply_op<detail::erfinv_op>(y...);
}

template <class Op = detail::erfinv_op>
constexpr auto erfinv(detail::plain y) {
  return apply_op<Op>(y.value);
}

/// The inverse of erfc.
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto erfcinv(Xs... q) {
  return apply_op<detail::erfcinv_op>(q...);
}

template <class Op = detail::erfcinv_op>
constexpr auto erfcinv(detail::plain q) {
  return apply_op<Op>(q.value);
}

} // namespace sinter
