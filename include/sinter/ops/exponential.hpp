// Exponentials, logarithms and powers.
#pragma once

#include <sinter/math/complex_exp.hpp>
#include <sinter/math/integer.hpp>
#include <sinter/math/pow.hpp>
#include <sinter/math/precise.hpp>
#include <sinter/ops/safeguards.hpp>
#include <sinter/ops/selection.hpp>
#include <sinter/ops/series.hpp>

#include <cstdint>
#include <numbers>

namespace sinter {
namespace detail {

inline constexpr auto ln2 = real_constant<constant_bits(std::numbers::ln2)>;
inline constexpr auto log2_e = real_constant<constant_bits(std::numbers::log2e)>;
inline constexpr auto log10_e = real_constant<constant_bits(std::numbers::log10e)>;

/// The difference of a function whose value grows by the factor exp(exponent).
constexpr auto growing_difference(auto value, auto exponent) {
  return only_if(abs(exponent) < 1_c, value * expm1(exponent));
}

/// The difference of scale log(x), where x grows by the factor 1 + ratio.
constexpr auto log_difference(auto ratio, auto scale) {
  return only_if(-0.5_c < ratio, scale * log1p(ratio));
}

/// The difference of a power, whose base grows by the factor 1 + ratio.
constexpr auto power_difference(auto power, auto ratio, auto exponent) {
  return only_if((abs(ratio) < 0.5_c) & (abs(exponent * ratio) < 1_c),
                 power * expm1(exponent * log1p(ratio)));
}

struct exp_op {
  static constexpr auto traits = analytic("exp");
  static constexpr behaviour behaves{op_class::exponential};
  SINTER_INLINE static auto eval(const auto& x) { return math::exp(x); }
  static constexpr wide fold(wide x) { return precise::exp(x); }
  static constexpr auto pullback(auto g, auto result, auto /*x*/) { return slopes(g * result); }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return growing_difference(exp(y), d);
  }
};

/// exp(-x), for an x that is known not to be negative.
struct exp_of_minus_op {
  static constexpr auto traits = elementary("exp_of_minus");
  SINTER_INLINE static auto eval(const auto& x) { return math::exp_of_minus(x); }
};

struct exp2_op {
  static constexpr auto traits = analytic("exp2");
  static constexpr behaviour behaves{op_class::positive, nonnegative};
  static auto eval(const auto& x) { return math::exp2(x); }
  static constexpr wide fold(wide x) { return precise::exp(x * precise::ln2); }
  static constexpr auto pullback(auto g, auto result, auto /*x*/) {
    return slopes(g * (ln2 * result));
  }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return growing_difference(exp2(y), ln2 * d);
  }
};

struct expm1_op {
  static constexpr auto traits = analytic("expm1");
  static constexpr behaviour behaves{op_class::rising, {-1, unbounded}};
  SINTER_INLINE static auto eval(const auto& x) { return math::expm1(x); }
  static constexpr wide fold(wide x) { return precise::expm1(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return slopes(g * exp(x)); }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return growing_difference(exp(y), d);
  }
  static constexpr auto secant(auto x) { return only_if(abs(x) < 1_c, expm1_ratio(x)); }
};

struct log_op {
  static constexpr auto traits = analytic("log");
  static constexpr behaviour behaves{op_class::logarithm, {}, nonnegative, true};
  SINTER_INLINE static auto eval(const auto& x) { return math::log(x); }
  static constexpr wide fold(wide x) { return precise::log(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return slopes(g / x); }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return log_difference(d / y, 1_c);
  }
};

struct log2_op {
  static constexpr auto traits = analytic("log2");
  static constexpr behaviour behaves{op_class::logarithm, {}, nonnegative, true};
  static auto eval(const auto& x) { return math::log2(x); }
  static constexpr wide fold(wide x) { return precise::log(x) / precise::ln2; }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g * (log2_e / x));
  }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return log_difference(d / y, log2_e);
  }
};

struct log10_op {
  static constexpr auto traits = analytic("log10");
  static constexpr behaviour behaves{op_class::logarithm, {}, nonnegative, true};
  static auto eval(const auto& x) { return math::log10(x); }
  static constexpr wide fold(wide x) { return precise::log(x) / precise::ln10; }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) {
    return slopes(g * (log10_e / x));
  }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return log_difference(d / y, log10_e);
  }
};

struct log1p_op {
  static constexpr auto traits = analytic("log1p");
  static constexpr behaviour behaves{op_class::rising, {}, {-1, unbounded}, true};
  SINTER_INLINE static auto eval(const auto& x) { return math::log1p(x); }
  static constexpr wide fold(wide x) { return precise::log1p(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return slopes(g / (1_c + x)); }
  static constexpr auto difference(auto d, auto /*x*/, auto y) {
    return log_difference(d / (1_c + y), 1_c);
  }
  static constexpr auto secant(auto x) {
    return only_if(abs(x) < 0.5_c, 1_c / expm1_ratio(log1p(x)));
  }
};

/// Power(x, y) Log(x), which is 0 where the power is. As an op, it has that limit in its
/// derivatives too.
template <label Name, class Power, class Log>
struct power_log_op {
  static constexpr op_traits traits{
      .name = Name.view(), .arity = 2, .typing = typing::power, .lengthy = true};
  static constexpr behaviour behaves{op_class::smooth, {}, Log::behaves.domain};

  static constexpr auto lower(auto x, auto y) {
    const auto power = apply_op<Power>(x, y);
    return known_zero(power == 0_c, power * apply_op<Log>(x));
  }

  static constexpr auto pullback(auto g, auto result, auto x, auto y) {
    return slopes(g * (y * apply_op<power_log_op>(x, y - 1_c) + apply_op<Power>(x, y - 1_c)),
                  g * known_zero(result == 0_c, result * apply_op<Log>(x)));
  }
};

struct pow_op;
struct pow1p_op;
using pow_log_op = power_log_op<"pow_times_log", pow_op, log_op>;
using pow1p_log_op = power_log_op<"pow1p_times_log1p", pow1p_op, log1p_op>;

struct pow_op {
  static constexpr op_traits traits{
      .name = "pow", .arity = 2, .typing = typing::power, .lengthy = true};
  static constexpr behaviour behaves{op_class::power};
  static auto eval(const auto& x, const auto& y) { return math::pow(x, y); }
  static constexpr wide fold(wide x, wide y) { return precise::pow(x, y); }
  static constexpr int128 fold_integers(int128 x, int128 y) {
    std::uint64_t power = y < 0 && x != 1 && x != -1 ? 0 : 1;
    auto base = static_cast<std::uint64_t>(x);
    for (int128 rest = y < 0 ? y & 1 : y; rest != 0; rest >>= 1, base *= base) {
      power *= (rest & 1) != 0 ? base : 1;
    }
    return power;
  }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y) {
    return slopes(g * known_zero(y == 0_c, y * pow(x, y - 1_c)), g * apply_op<pow_log_op>(x, y));
  }
  static constexpr auto difference(auto d, auto /*x*/, auto y, auto other) {
    return slopes(power_difference(pow(y, other), d / y, other),
                  growing_difference(pow(other, y), d * log(other)));
  }
};

/// (1 + x)^y, which the optimizer forms.
struct pow1p_op {
  static constexpr auto traits = elementary("pow1p", 2);
  static constexpr behaviour behaves{op_class::smooth, {}, {-1, unbounded}};
  /// The power of the rounded sum, times that of what the rounding lost. So it is exact wherever
  /// the written form is.
  static constexpr auto lower(auto x, auto y) {
    const auto base = 1_c + x;
    const auto rough = pow(base, y);
    const auto mended = rough * exp(y * ((x - (base - 1_c)) / base));
    return where((mended == mended) & (abs(y) < infinity), mended, rough);
  }
  static constexpr wide fold(wide x, wide y) { return precise::pow(1 + x, y); }
  static constexpr bool can_fold(wide x, wide /*y*/) { return x.exponent() > -64; }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y) {
    return slopes(g * known_zero(y == 0_c, y * apply_op<pow1p_op>(x, y - 1_c)),
                  g * apply_op<pow1p_log_op>(x, y));
  }
  static constexpr auto difference(auto d, auto /*x*/, auto y, auto other) {
    return slopes(power_difference(apply_op<pow1p_op>(y, other), d / (1_c + y), other),
                  growing_difference(apply_op<pow1p_op>(other, y), d * log1p(other)));
  }
};

} // namespace detail

template <expression X>
constexpr auto exp(X x) {
  return apply_op<detail::exp_op>(x);
}

template <class Op = detail::exp_op>
constexpr auto exp(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto exp2(X x) {
  return apply_op<detail::exp2_op>(x);
}

template <class Op = detail::exp2_op>
constexpr auto exp2(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// exp(x) - 1
template <expression X>
constexpr auto expm1(X x) {
  return apply_op<detail::expm1_op>(x);
}

template <class Op = detail::expm1_op>
constexpr auto expm1(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto log(X x) {
  return apply_op<detail::log_op>(x);
}

template <class Op = detail::log_op>
constexpr auto log(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto log2(X x) {
  return apply_op<detail::log2_op>(x);
}

template <class Op = detail::log2_op>
constexpr auto log2(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <expression X>
constexpr auto log10(X x) {
  return apply_op<detail::log10_op>(x);
}

template <class Op = detail::log10_op>
constexpr auto log10(detail::plain x) {
  return apply_op<Op>(x.value);
}

/// log(1 + x)
template <expression X>
constexpr auto log1p(X x) {
  return apply_op<detail::log1p_op>(x);
}

template <class Op = detail::log1p_op>
constexpr auto log1p(detail::plain x) {
  return apply_op<Op>(x.value);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto pow(X x, Y y) {
  return apply_op<detail::pow_op>(x, y);
}

template <class Op = detail::pow_op>
constexpr auto pow(detail::plain x, detail::plain y) {
  return apply_op<Op>(x.value, y.value);
}

} // namespace sinter
