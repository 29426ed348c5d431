// sigmoid and its inverse, and the logarithms of sums of exponentials. sigmoid and softplus lower
// to one exp(-|x|), which they share.
#pragma once

#include <sinter/math/logistic.hpp>
#include <sinter/ops/exponential.hpp>

namespace sinter {
namespace detail {

struct decay_op {
  static constexpr auto traits = elementary("exp_of_minus_abs");
  SINTER_INLINE static auto eval(const auto& x) { return math::exp_of_minus(abs(x)); }
};

struct log1p_of_fraction_op {
  static constexpr auto traits = elementary("log1p_of_fraction");
  SINTER_INLINE static auto eval(const auto& x) { return math::log1p_of_fraction(x); }
};

struct sigmoid_op {
  static constexpr auto traits = elementary("sigmoid");
  static constexpr behaviour behaves{op_class::positive, {0, 1}};
  static constexpr auto lower(auto x) {
    const auto small = apply_op<decay_op>(x);
    return apply_op<by_sign_op>(x, small, 1_c) / (1_c + small);
  }
  static constexpr wide fold(wide x) { return 1 / (1 + precise::exp(-x)); }
  static constexpr auto pullback(auto g, auto result, auto x) {
    return slopes(g * (result * sigmoid(-x)));
  }
  static constexpr auto difference(auto d, auto x, auto y) {
    return growing_difference(sigmoid(y) * sigmoid(-x), d);
  }
};

struct logit_op {
  static constexpr auto traits = special("logit");
  static constexpr behaviour behaves{op_class::smooth, {}, {0, 1}, true};
  static auto eval(const auto& p) { return math::logit(p); }
  static constexpr auto pullback(auto g, auto /*result*/, auto p) {
    return slopes(g / (p * (1_c - p)));
  }
};

struct softplus_op {
  static constexpr auto traits = elementary("softplus");
  static constexpr behaviour behaves{op_class::positive, nonnegative};
  static constexpr auto lower(auto x) {
    return apply_op<by_sign_op>(x, 0_c, x) + apply_op<log1p_of_fraction_op>(apply_op<decay_op>(x));
  }
  static constexpr wide fold(wide x) {
    return (x < 0 ? 0 : x) + precise::log1p(precise::exp(-abs(x)));
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return slopes(g * sigmoid(x)); }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return only_if(abs(d) < 0.5_c, log1p(sigmoid(y) * expm1(d)));
  }
};

struct log1mexp_op {
  static constexpr auto traits = elementary("log1mexp");
  static constexpr behaviour behaves{op_class::smooth, -nonnegative, -nonnegative, true};
  static auto eval(const auto& x) { return math::log1mexp(x); }
  static constexpr wide fold(wide x) { return precise::log1mexp(x); }
  /// With `abs`, the derivative is -inf at both zeros.
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(-(g * (exp(x) / abs(expm1(x)))));
  }
};

struct logaddexp_op {
  static constexpr auto traits = commutative(elementary("logaddexp", 2));
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& x, const auto& y) { return math::logaddexp(x, y); }
  static constexpr wide fold(wide x, wide y) { return precise::logaddexp(x, y); }
  /// Equal infinities split the derivative evenly, like any other tie.
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y) {
    const auto is_tie = (x == y) & (abs(x) == infinity);
    const auto gap = exact_sum(where(is_tie, 0_c, x), -where(is_tie, 0_c, y));
    return slopes(g * sigmoid(gap), g * sigmoid(-gap));
  }
  static constexpr auto difference(auto d, auto x, auto y, auto other) {
    return softplus_op::difference(d, x, exact_sum(y, -other));
  }
};

} // namespace detail

/// 1 / (1 + exp(-x))
template <expression X>
constexpr auto sigmoid(X x) {
  return apply_op<detail::sigmoid_op>(x);
}

template <class Op = detail::sigmoid_op>
constexpr auto sigmoid(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// log(p / (1 - p)), the inverse of sigmoid
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto logit(Xs... p) {
  return apply_op<detail::logit_op>(p...);
}

template <class Op = detail::logit_op>
constexpr auto logit(detail::plain p) {
  return apply_op<Op>(p.value);
}

/// log(1 + exp(x))
template <expression X>
constexpr auto softplus(X x) {
  return apply_op<detail::softplus_op>(x);
}

template <class Op = detail::softplus_op>
constexpr auto softplus(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// log(1 - exp(x)), for x <= 0
template <expression X>
constexpr auto log1mexp(X x) {
  return apply_op<detail::log1mexp_op>(x);
}

template <class Op = detail::log1mexp_op>
constexpr auto log1mexp(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// log(exp(x) + exp(y))
template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto logaddexp(X x, Y y) {
  return apply_op<detail::logaddexp_op>(x, y);
}

template <class Op = detail::logaddexp_op>
constexpr auto logaddexp(detail::plain x, detail::plain y) {
  return apply_op<Op>(x.value, y.value);
}

} // namespace sinter
