// Products and quotients that take their limit where the formula is 0 times infinity, or 0 / 0.
#pragma once

#include <sinter/math/trigonometric.hpp>
#include <sinter/ops/exponential.hpp>

#include <numbers>

namespace sinter {
namespace detail {

inline constexpr auto half_turn = real_constant<constant_bits(std::numbers::pi)>;

struct cos_pi_op;

struct sin_pi_op {
  static constexpr auto traits = elementary("sin_of_pi_times");
  static constexpr behaviour behaves{op_class::smooth, within_one};
  static auto eval(const auto& x) { return math::sin_pi(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g * (half_turn * apply_op<cos_pi_op>(x)));
  }
};

struct cos_pi_op {
  static constexpr auto traits = elementary("cos_of_pi_times");
  static constexpr behaviour behaves{op_class::smooth, within_one};
  static auto eval(const auto& x) { return math::cos_pi(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(-(g * (half_turn * apply_op<sin_pi_op>(x))));
  }
};

struct sinc_op {
  static constexpr auto traits = special("sinc");
  static constexpr behaviour behaves{op_class::smooth, within_one};
  static constexpr auto lower(auto x) {
    return where(x == 0_c, 1_c, apply_op<sin_pi_op>(x) / (half_turn * x));
  }
  static constexpr auto pullback(auto g, auto result, auto x) {
    constexpr auto quarter = real_constant<constant_bits(-std::numbers::pi * std::numbers::pi / 4)>;
    constexpr auto third = real_constant<constant_bits(-std::numbers::pi * std::numbers::pi / 3)>;
    return slopes(g * where(abs(x) < 0.625_c,
                            third * x * apply_op<hyp0f1_op>(2.5_c, quarter * (x * x)),
                            (apply_op<cos_pi_op>(x) - result) / x));
  }
};

struct exprel_op {
  static constexpr auto traits = special("exprel");
  static constexpr behaviour behaves{op_class::positive, nonnegative};
  /// exp(x) overflows a little sooner than the result.
  static constexpr auto lower(auto x) {
    const auto quotient = expm1(x) / x;
    const auto root = exp(0.5_c * x);
    return rarely((x == 0_c) | (x > 64_c), where(isinf(root) | (x == 0_c), root, root / x * root),
                  quotient);
  }
  static constexpr auto pullback(auto g, auto result, auto x) {
    const auto far =
        where(x < 0_c, plain_difference(exp(x), result) / x, result * (1_c - 1_c / x) + 1_c / x);
    return slopes(g * where(abs(x) < 1_c, apply_op<exp_moment_op>(2_c, x), far));
  }
};

/// x Log(y), where the derivative of Log is 1 / (Offset + y).
template <label Name, class Log, class Offset>
struct weighted_log_op {
  static constexpr auto traits = special(Name.view(), 2);
  static constexpr behaviour behaves{op_class::smooth};
  static constexpr auto lower(auto x, auto y) {
    return where((x == 0_c) & (y == y), 0_c, x * apply_op<Log>(y));
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y) {
    return slopes(g * apply_op<Log>(y), g * known_zero((x == 0_c) & (y == y), x / (Offset{} + y)));
  }
};

using xlogy_op = weighted_log_op<"xlogy", log_op, decltype(0_c)>;
using xlog1py_op = weighted_log_op<"xlog1py", log1p_op, decltype(1_c)>;

} // namespace detail

/// sin(pi x) / (pi x), and 1 at 0
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto sinc(Xs... x) {
  return apply_op<detail::sinc_op>(x...);
}

template <class Op = detail::sinc_op>
constexpr auto sinc(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// (exp(x) - 1) / x, and 1 at 0
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto exprel(Xs... x) {
  return apply_op<detail::exprel_op>(x...);
}

template <class Op = detail::exprel_op>
constexpr auto exprel(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// x log(y), and 0 where x is
template <class... Xs>
  requires detail::so_many_operands<2, Xs...>
constexpr auto xlogy(Xs... x_y) {
  return apply_op<detail::xlogy_op>(x_y...);
}

template <class Op = detail::xlogy_op>
constexpr auto xlogy(detail::plain x, detail::plain y) {
  return apply_op<Op>(x.value, y.value);
}

/// x log1p(y), and 0 where x is
template <class... Xs>
  requires detail::so_many_operands<2, Xs...>
constexpr auto xlog1py(Xs... x_y) {
  return apply_op<detail::xlog1py_op>(x_y...);
}

template <class Op = detail::xlog1py_op>
constexpr auto xlog1py(detail::plain x, detail::plain y) {
  return apply_op<Op>(x.value, y.value);
}

} // namespace sinter
