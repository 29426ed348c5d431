// The gamma function and its relatives. They do not fold: on a constant they are computed once,
// before the loop.
#pragma once

#include <sinter/math/beta.hpp>
#include <sinter/math/polygamma.hpp>
#include <sinter/ops/exponential.hpp>

namespace sinter {
namespace detail {

struct polygamma_op;

/// polygamma(n, y + d) - polygamma(n, y)
struct polygamma_rise_op {
  static constexpr auto traits = elementary("polygamma_rise", 3);
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& n, const auto& y, const auto& d) {
    return in_doubles([](const auto&... x) { return math::polygamma_rise(x...); }, n, y, d);
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto n, auto y, auto d) {
    return slopes(no_slope, g * apply_op<polygamma_rise_op>(n + 1_c, y, d),
                  g * apply_op<polygamma_op>(n + 1_c, y + d));
  }
};

/// The difference of a polygamma function, over a step that stays clear of its poles.
constexpr auto polygamma_difference(auto n, auto d, auto y) {
  return only_if(2_c * abs(d) < y, apply_op<polygamma_rise_op>(n, y, d));
}

struct polygamma_op {
  static constexpr auto traits = special("polygamma", 2);
  static constexpr double error_in_ulp = 8;
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& n, const auto& x) {
    return in_doubles([](const auto&... y) { return math::polygamma(y...); }, n, x);
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto n, auto x) {
    return slopes(no_slope, g * apply_op<polygamma_op>(n + 1_c, x));
  }
  static constexpr auto difference(auto d, auto /*x*/, auto y, auto n) {
    return slopes(no_slope, polygamma_difference(n, d, y));
  }
};

struct trigamma_op {
  static constexpr auto traits = elementary("trigamma");
  static constexpr double error_in_ulp = 8;
  static constexpr behaviour behaves{op_class::smooth, {}, nonnegative, true};
  static auto eval(const auto& x) { return math::trigamma(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g * apply_op<polygamma_op>(2_c, x));
  }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return polygamma_difference(1_c, d, y);
  }
};

struct digamma_op {
  static constexpr auto traits = elementary("digamma");
  static constexpr behaviour behaves{op_class::smooth, {}, nonnegative, true};
  static auto eval(const auto& x) { return math::digamma(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g * apply_op<trigamma_op>(x));
  }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return polygamma_difference(0_c, d, y);
  }
};

/// lgamma(y + d) - lgamma(y). It is NaN unless y > 0 and d > -y / 2.
struct lgamma_rise_op {
  static constexpr auto traits = elementary("lgamma_rise", 2);
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& y, const auto& d) {
    return in_doubles([](const auto&... x) { return math::lgamma_rise(x...); }, y, d);
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto y, auto d) {
    return slopes(g * apply_op<polygamma_rise_op>(0_c, y, d), g * apply_op<digamma_op>(y + d));
  }
};

struct lgamma_op {
  static constexpr auto traits = elementary("lgamma");
  static constexpr behaviour behaves{op_class::smooth, {}, nonnegative, true};
  static auto eval(const auto& x) { return math::lgamma(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g * apply_op<digamma_op>(x));
  }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return only_if(2_c * abs(d) < y, apply_op<lgamma_rise_op>(y, d));
  }
};

struct tgamma_op {
  static constexpr auto traits = special("tgamma");
  static constexpr behaviour behaves{op_class::smooth, {}, nonnegative, true};
  static auto eval(const auto& x) {
    return in_doubles([](const auto& y) { return math::tgamma(y); }, x);
  }
  static constexpr auto pullback(auto g, auto result, auto x) {
    return slopes(g * (result * apply_op<digamma_op>(x)));
  }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    const auto growth = apply_op<lgamma_rise_op>(y, d);
    return only_if((2_c * abs(d) < y) & (abs(growth) < 1_c),
                   apply_op<tgamma_op>(y) * expm1(growth));
  }
};

struct lbeta_op {
  static constexpr auto traits = commutative(special("lbeta", 2));
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& a, const auto& b) {
    return in_doubles([](const auto&... x) { return math::lbeta(x...); }, a, b);
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto a, auto b) {
    return slopes(-(g * apply_op<polygamma_rise_op>(0_c, a, b)),
                  -(g * apply_op<polygamma_rise_op>(0_c, b, a)));
  }
  /// It is a second difference of lgamma, with the steps d and b. The shorter one is taken first.
  static constexpr auto difference(auto d, auto x, auto y, auto b) {
    const auto is_shorter = abs(d) < b;
    const auto step = where(is_shorter, d, b);
    return plain_difference(apply_op<lgamma_rise_op>(y, step),
                            apply_op<lgamma_rise_op>(where(is_shorter, y + b, x), step));
  }
};

} // namespace detail

/// log |gamma(x)|
template <expression X>
constexpr auto lgamma(X x) {
  return apply_op<detail::lgamma_op>(x);
}

template <class Op = detail::lgamma_op>
constexpr auto lgamma(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// The derivative of lgamma.
template <expression X>
constexpr auto digamma(X x) {
  return apply_op<detail::digamma_op>(x);
}

template <class Op = detail::digamma_op>
constexpr auto digamma(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// The nth derivative of digamma.
template <class... Xs>
  requires detail::so_many_operands<2, Xs...>
constexpr auto polygamma(Xs... n_x) {
  return apply_op<detail::polygamma_op>(n_x...);
}

template <class Op = detail::polygamma_op>
constexpr auto polygamma(detail::plain n, detail::plain x) {
  return apply_op<Op>(n.value, x.value);
}

/// The gamma function.
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto tgamma(Xs... x) {
  return apply_op<detail::tgamma_op>(x...);
}

template <class Op = detail::tgamma_op>
constexpr auto tgamma(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// log |beta(a, b)|
template <class... Xs>
  requires detail::so_many_operands<2, Xs...>
constexpr auto lbeta(Xs... a_b) {
  return apply_op<detail::lbeta_op>(a_b...);
}

template <class Op = detail::lbeta_op>
constexpr auto lbeta(detail::plain a, detail::plain b) {
  return apply_op<Op>(a.value, b.value);
}

} // namespace sinter
