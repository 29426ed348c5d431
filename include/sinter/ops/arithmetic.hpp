// The four operations, negation, the square root and fused products. Integers wrap.
#pragma once

#include <sinter/math/complex.hpp>
#include <sinter/ops/prelude.hpp>

#include <cstdint>
#include <string_view>

namespace sinter {
namespace detail {

struct add_op {
  static constexpr auto traits = commutative(written("add", "+", precedence::sum, typing::numeric));
  static constexpr behaviour behaves{op_class::sum};
  static auto eval(const auto& x, const auto& y) { return x + y; }
  static constexpr wide fold(wide x, wide y) { return x + y; }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto /*y*/) {
    return slopes(g, g);
  }
  static constexpr auto difference(auto d, auto /*x*/, auto /*y*/, auto /*other*/) { return d; }
};

struct sub_op {
  static constexpr auto traits = written("sub", "-", precedence::sum, typing::numeric);
  static constexpr behaviour behaves{op_class::difference};
  static auto eval(const auto& x, const auto& y) { return x - y; }
  static constexpr wide fold(wide x, wide y) { return x - y; }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto /*y*/) {
    return slopes(g, -g);
  }
  static constexpr auto difference(auto d, auto /*x*/, auto /*y*/, auto /*other*/) {
    return slopes(d, -d);
  }
};

struct mul_op {
  static constexpr auto traits =
      commutative(written("mul", "*", precedence::product, typing::product));
  static constexpr behaviour behaves{op_class::product};
  static auto eval(const auto& x, const auto& y) { return x * y; }
  static constexpr wide fold(wide x, wide y) { return x * y; }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y) {
    return slopes(g * y, g * x);
  }
  static constexpr auto difference(auto d, auto /*x*/, auto /*y*/, auto other) { return d * other; }
};

struct div_op {
  static constexpr auto traits = written("div", "/", precedence::product, typing::true_division);
  static constexpr behaviour behaves{op_class::quotient};
  static auto eval(const auto& x, const auto& y) { return x / y; }
  static constexpr wide fold(wide x, wide y) { return x / y; }
  /// Not -g x / y^2, whose square overflows.
  static constexpr auto pullback(auto g, auto result, auto /*x*/, auto y) {
    return slopes(g / y, -(g / y * result));
  }
  static constexpr auto difference(auto d, auto x, auto y, auto other) {
    return slopes(d / other, -(other / x * (d / y)));
  }
};

struct neg_op {
  static constexpr auto traits = written("neg", "-", precedence::prefix, typing::negation);
  static constexpr behaviour behaves{op_class::negation};
  static auto eval(const auto& x) { return -x; }
  static constexpr wide fold(wide x) { return -x; }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/) { return slopes(-g); }
  static constexpr auto difference(auto d, auto /*x*/, auto /*y*/) { return -d; }
};

struct sqrt_op {
  static constexpr auto traits = exact("sqrt", 1, typing::to_inexact);
  static constexpr behaviour behaves{op_class::rising, nonnegative, nonnegative};
  static auto eval(const auto& x) { return math::square_root(x); }
  static constexpr wide fold(wide x) { return sqrt(x); }
  static constexpr auto pullback(auto g, auto result, auto /*x*/) {
    return slopes(g / (2_c * result));
  }
  static constexpr auto difference(auto d, auto x, auto y) { return d / (sqrt(x) + sqrt(y)); }
};

/// Rounds once on every target, however slowly.
struct fma_op {
  static constexpr auto traits = commutative(exact("fma", 3));
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& x, const auto& y, const auto& z) { return math::fma(x, y, z); }
  static constexpr wide fold(wide x, wide y, wide z) { return x * y + z; }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y, auto /*z*/) {
    return slopes(g * y, g * x, g);
  }
};

// Only the optimizer forms the next three. They round once on a target with FMA and twice on any
// other, where an exact emulation would be slower than the formula as written.

constexpr op_traits contracted(std::string_view name) {
  return {.name = name, .arity = 3, .commutative = true};
}

/// x * y + z
struct muladd_op {
  static constexpr auto traits = contracted("muladd");
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& x, const auto& y, const auto& z) { return muladd(x, y, z); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y, auto /*z*/) {
    return slopes(g * y, g * x, g);
  }
};

/// x * y - z
struct mulsub_op {
  static constexpr auto traits = contracted("mulsub");
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& x, const auto& y, const auto& z) { return muladd(x, y, -z); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y, auto /*z*/) {
    return slopes(g * y, g * x, -g);
  }
};

/// z - x * y
struct negmuladd_op {
  static constexpr auto traits = contracted("negmuladd");
  static constexpr behaviour behaves{op_class::smooth};
  static auto eval(const auto& x, const auto& y, const auto& z) { return muladd(-x, y, z); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y, auto /*z*/) {
    return slopes(-(g * y), -(g * x), g);
  }
};

/// x - y, for a rule's replacement: the optimizer cancels the terms that two sums have in common.
struct gap_op : sub_op {
  static constexpr auto traits = exact("difference_of_sums", 2);
  static constexpr auto lower(auto x, auto y) { return x - y; }
};

template <class Op>
constexpr auto chain(auto first) {
  return first;
}

template <class Op>
constexpr auto chain(auto first, auto second, auto... rest) {
  return chain<Op>(apply_op<Op>(first, second), rest...);
}

} // namespace detail

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator+(X x, Y y) {
  return apply_op<detail::add_op>(x, y);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator-(X x, Y y) {
  return apply_op<detail::sub_op>(x, y);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator*(X x, Y y) {
  return apply_op<detail::mul_op>(x, y);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator/(X x, Y y) {
  return apply_op<detail::div_op>(x, y);
}

template <expression X>
constexpr X operator+(X x) {
  return x;
}

template <expression X>
constexpr auto operator-(X x) {
  return apply_op<detail::neg_op>(x);
}

/// `-1_c` is a constant, as `-1` is a number.
template <dtype Type, std::uint64_t Bits>
  requires(detail::is_weak(Type))
constexpr auto operator-(detail::constant<Type, Bits> /*x*/) {
  constexpr detail::wide value = detail::exact_value(Bits, Type);
  constexpr bool is_whole = detail::is_integer(Type);
  constexpr detail::literal negated = detail::as_literal(is_whole ? 0 - value : -value, is_whole);
  return detail::constant<negated.type, negated.bits>{};
}

/// From left to right.
template <class... Xs>
  requires detail::operands<Xs...>
constexpr auto add(Xs... xs) {
  return detail::chain<detail::add_op>(xs...);
}

template <class... Xs>
  requires detail::operands<Xs...>
constexpr auto multiply(Xs... xs) {
  return detail::chain<detail::mul_op>(xs...);
}

template <expression X>
constexpr auto square(X x) {
  return x * x;
}

/// By true division, for integers too.
template <expression X>
constexpr auto reciprocal(X x) {
  return 1_c / x;
}

/// x * y + z, rounded once.
template <class X, class Y, class Z>
  requires detail::operands<X, Y, Z>
constexpr auto fma(X x, Y y, Z z) {
  return apply_op<detail::fma_op>(x, y, z);
}

template <class Op = detail::fma_op>
constexpr auto fma(detail::plain x, detail::plain y, detail::plain z) {
  return apply_op<Op>(x.value, y.value, z.value);
}

template <expression X>
constexpr auto sqrt(X x) {
  return apply_op<detail::sqrt_op>(x);
}

template <class Op = detail::sqrt_op>
constexpr auto sqrt(detail::plain x) {
  return apply_op<Op>(x.value);
}

} // namespace sinter
