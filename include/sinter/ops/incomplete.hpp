// The regularized incomplete gamma and beta functions, and their derivatives. Those in a shape are
// ops of their own, which have no further derivative in a shape.
#pragma once

#include <sinter/math/incomplete.hpp>
#include <sinter/ops/gamma.hpp>

namespace sinter {
namespace detail {

/// An op whose kernel is `Kernel::of`, on doubles.
template <class Kernel>
struct in_doubles_op {
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto&... operands) {
    return in_doubles([](const auto&... x) { return Kernel::of(x...); }, operands...);
  }
};

/// A density times the derivative of its logarithm, which may be infinite where the density is 0.
constexpr auto times_density(auto density, auto log_slope) {
  return known_zero(density == 0_c, density * log_slope);
}

/// The derivative of xlogy(power, x) in x.
constexpr auto power_slope(auto power, auto x) { return known_zero(power == 0_c, power / x); }

struct gamma_density_op : in_doubles_op<gamma_density_op> {
  static constexpr auto traits = special("gamma_density", 2);
  static auto of(const auto& a, const auto& x) { return math::gamma_density(a, x); }
  static constexpr auto pullback(auto g, auto result, auto a, auto x) {
    return slopes(g * times_density(result, log(x) - digamma(a)),
                  g * times_density(result, power_slope(a - 1_c, x) - 1_c));
  }
};

struct gammainc_slope_op : in_doubles_op<gammainc_slope_op> {
  static constexpr auto traits = elementary("gammainc_slope_in_a", 2);
  static auto of(const auto& a, const auto& x) {
    return math::incomplete_gamma<true>(a, x).lower_slope();
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto a, auto x) {
    return slopes(missing_slope,
                  g * times_density(apply_op<gamma_density_op>(a, x), log(x) - digamma(a)));
  }
};

template <label Name, bool Upper>
struct gamma_side_op : in_doubles_op<gamma_side_op<Name, Upper>> {
  static constexpr auto traits = special(Name.view(), 2);
  static constexpr behaviour behaves{op_class::smooth, {0, 1}};
  static auto of(const auto& a, const auto& x) {
    return math::incomplete_gamma<false>(a, x).probability(Upper);
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto a, auto x) {
    const auto lower = [=] {
      if constexpr (Upper) {
        return -g;
      } else {
        return g;
      }
    }();
    return slopes(lower * apply_op<gammainc_slope_op>(a, x),
                  lower * apply_op<gamma_density_op>(a, x));
  }
};

using gammainc_op = gamma_side_op<"gammainc", false>;
using gammaincc_op = gamma_side_op<"gammaincc", true>;

// The logarithm of gammainc, or of gammaincc if the last operand is 1, and its two derivatives. The
// optimizer forms them. They stay finite where the probability underflows.

struct log_gamma_side_slope_op;

struct gamma_hazard_op : in_doubles_op<gamma_hazard_op> {
  static constexpr auto traits = elementary("log_gamma_side_slope_in_x", 3);
  static auto of(const auto& a, const auto& x, const auto& upper) {
    return math::gamma_hazard(a, x, upper == 1);
  }
  static constexpr auto in_shape(auto result, auto a, auto x, auto upper) {
    return times_density(result,
                         log(x) - digamma(a) - apply_op<log_gamma_side_slope_op>(a, x, upper));
  }
  static constexpr auto pullback(auto g, auto result, auto a, auto x, auto upper) {
    return slopes(g * in_shape(result, a, x, upper),
                  g * times_density(result, power_slope(a - 1_c, x) - 1_c - result), no_slope);
  }
};

struct log_gamma_side_slope_op : in_doubles_op<log_gamma_side_slope_op> {
  static constexpr auto traits = elementary("log_gamma_side_slope_in_a", 3);
  static auto of(const auto& a, const auto& x, const auto& upper) {
    return math::incomplete_gamma<true>(a, x).log_slope(upper == 1);
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto a, auto x, auto upper) {
    const auto hazard = apply_op<gamma_hazard_op>(a, x, upper);
    return slopes(missing_slope, g * gamma_hazard_op::in_shape(hazard, a, x, upper), no_slope);
  }
};

struct log_gamma_side_op : in_doubles_op<log_gamma_side_op> {
  static constexpr auto traits = elementary("log_gamma_side", 3);
  static auto of(const auto& a, const auto& x, const auto& upper) {
    return math::incomplete_gamma<false>(a, x).log_probability(upper == 1);
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto a, auto x, auto upper) {
    return slopes(g * apply_op<log_gamma_side_slope_op>(a, x, upper),
                  g * apply_op<gamma_hazard_op>(a, x, upper), no_slope);
  }
};

struct beta_density_op : in_doubles_op<beta_density_op> {
  static constexpr auto traits = special("beta_density", 3);
  static auto of(const auto& a, const auto& b, const auto& x) {
    return math::beta_density(a, b, x);
  }

  /// Its derivative in b, or else in a.
  template <bool InB>
  static constexpr auto in_shape(auto result, auto a, auto b, auto x) {
    if constexpr (InB) {
      return times_density(result, log1p(-x) + apply_op<polygamma_rise_op>(0_c, b, a));
    } else {
      return times_density(result, log(x) + apply_op<polygamma_rise_op>(0_c, a, b));
    }
  }

  static constexpr auto pullback(auto g, auto result, auto a, auto b, auto x) {
    return slopes(
        g * in_shape<false>(result, a, b, x), g * in_shape<true>(result, a, b, x),
        g * times_density(result, power_slope(a - 1_c, x) - power_slope(b - 1_c, 1_c - x)));
  }
};

template <label Name, bool InB>
struct betainc_slope_op : in_doubles_op<betainc_slope_op<Name, InB>> {
  static constexpr auto traits = elementary(Name.view(), 3);
  static auto of(const auto& a, const auto& b, const auto& x) {
    return math::incomplete_beta<true>(a, b, x, InB ? 0 : 1).lower_slope();
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto a, auto b, auto x) {
    return slopes(missing_slope, missing_slope,
                  g * beta_density_op::in_shape<InB>(apply_op<beta_density_op>(a, b, x), a, b, x));
  }
};

using betainc_in_a_op = betainc_slope_op<"betainc_slope_in_a", false>;
using betainc_in_b_op = betainc_slope_op<"betainc_slope_in_b", true>;

struct betainc_op : in_doubles_op<betainc_op> {
  static constexpr auto traits = special("betainc", 3);
  static constexpr behaviour behaves{op_class::smooth, {0, 1}};
  static auto of(const auto& a, const auto& b, const auto& x) {
    return math::incomplete_beta<false>(a, b, x).probability(false);
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto a, auto b, auto x) {
    return slopes(g * apply_op<betainc_in_a_op>(a, b, x), g * apply_op<betainc_in_b_op>(a, b, x),
                  g * apply_op<beta_density_op>(a, b, x));
  }
};

} // namespace detail

/// The probability that a gamma variable of shape a is below x.
template <class... Xs>
  requires detail::so_many_operands<2, Xs...>
constexpr auto gammainc(Xs... a_x) {
  return apply_op<detail::gammainc_op>(a_x...);
}

template <class Op = detail::gammainc_op>
constexpr auto gammainc(detail::plain a, detail::plain x) {
  return apply_op<Op>(a.value, x.value);
}

/// 1 - gammainc(a, x)
template <class... Xs>
  requires detail::so_many_operands<2, Xs...>
constexpr auto gammaincc(Xs... a_x) {
  return apply_op<detail::gammaincc_op>(a_x...);
}

template <class Op = detail::gammaincc_op>
constexpr auto gammaincc(detail::plain a, detail::plain x) {
  return apply_op<Op>(a.value, x.value);
}

/// The probability that a beta variable of shapes a and b is below x.
template <class... Xs>
  requires detail::so_many_operands<3, Xs...>
constexpr auto betainc(Xs... a_b_x) {
  return apply_op<detail::betainc_op>(a_b_x...);
}

template <class Op = detail::betainc_op>
constexpr auto betainc(detail::plain a, detail::plain b, detail::plain x) {
  return apply_op<Op>(a.value, b.value, x.value);
}

} // namespace sinter
