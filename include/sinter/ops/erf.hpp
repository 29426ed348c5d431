// The error function and its complement.
#pragma once

#include <sinter/math/erf.hpp>
#include <sinter/ops/exponential.hpp>

namespace sinter {
namespace detail {

struct erf_op {
  static constexpr op_traits traits = elementary("erf");
  static auto eval(const auto& x) { return math::erf(x); }
  static constexpr wide fold(wide x) { return precise::erf(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    using two_over_sqrt_pi =
        constant<dtype::weak_real, constant_bits(2 * std::numbers::inv_sqrtpi)>;
    return list(g * (two_over_sqrt_pi{} * exp(-(x * x))));
  }
};

struct erfc_factor_op {
  static constexpr op_traits traits = elementary("erfc_factor");
  static auto eval(const auto& x) { return math::erfc_factor(x); }
};

struct erfc_op {
  static constexpr op_traits traits = elementary("erfc");
  /// erfc(x) and erfc(-x) share their tail, and its exp with their slopes.
  static constexpr auto lower(auto x) {
    const auto tail = exp(-(x * x)) * apply_op<erfc_factor_op>(abs(x));
    return where(x < 0_c, 2_c - tail, tail);
  }
  static constexpr wide fold(wide x) { return precise::erfc(x); }
  static constexpr auto pullback(auto g, auto result, auto x) {
    return erf_op::pullback(-g, result, x);
  }
};

} // namespace detail

template <expression X>
constexpr auto erf(X x) {
  return detail::apply_op<detail::erf_op>(x);
}

template <class Op = detail::erf_op>
constexpr auto erf(detail::plain x) {
  return detail::apply_op<Op>(x.value);
}

/// 1 - erf(x)
template <expression X>
constexpr auto erfc(X x) {
  return detail::apply_op<detail::erfc_op>(x);
}

template <class Op = detail::erfc_op>
constexpr auto erfc(detail::plain x) {
  return detail::apply_op<Op>(x.value);
}

} // namespace sinter
