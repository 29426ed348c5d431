// The four operations, negation and the square root.
#pragma once

#include <sinter/ops/prelude.hpp>
#include <sinter/simd/pack.hpp>

#include <bit>
#include <cstdint>
#include <string_view>

namespace sinter {
namespace detail {

struct add_op {
  static constexpr op_traits traits = commutative(written("add", "+", precedence::sum));
  static auto eval(const auto& x, const auto& y) { return x + y; }
  static constexpr wide fold(wide x, wide y) { return x + y; }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto /*y*/) {
    return list(g, g);
  }
};

struct sub_op {
  static constexpr op_traits traits = written("sub", "-", precedence::sum);
  static auto eval(const auto& x, const auto& y) { return x - y; }
  static constexpr wide fold(wide x, wide y) { return x - y; }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto /*y*/) {
    return list(g, -g);
  }
};

struct mul_op {
  static constexpr op_traits traits = commutative(written("mul", "*", precedence::product));
  static auto eval(const auto& x, const auto& y) { return x * y; }
  static constexpr wide fold(wide x, wide y) { return x * y; }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y) {
    return list(g * y, g * x);
  }
};

struct div_op {
  static constexpr op_traits traits = written("div", "/", precedence::product);
  static auto eval(const auto& x, const auto& y) { return x / y; }
  static constexpr wide fold(wide x, wide y) { return x / y; }
  /// Not -g x / y^2, whose square overflows.
  static constexpr auto pullback(auto g, auto result, auto /*x*/, auto y) {
    return list(g / y, -(g / y * result));
  }
};

struct neg_op {
  static constexpr op_traits traits = written("neg", "-", precedence::prefix);
  static auto eval(const auto& x) { return -x; }
  static constexpr wide fold(wide x) { return -x; }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/) { return list(-g); }
};

struct sqrt_op {
  static constexpr op_traits traits = exact("sqrt");
  static auto eval(const auto& x) { return sqrt(x); }
  static constexpr wide fold(wide x) { return sqrt(x); }
  static constexpr auto pullback(auto g, auto result, auto /*x*/) {
    return list(g / (2_c * result));
  }
};

// Only the optimizer forms the next three. They round once on a target with FMA and twice on any
// other, where an exact emulation would be slower than the formula as written.

constexpr op_traits contracted(std::string_view name) {
  return {.name = name, .arity = 3, .typing = typing::arithmetic, .commutative = true};
}

/// x * y + z
struct muladd_op {
  static constexpr op_traits traits = contracted("muladd");
  static auto eval(const auto& x, const auto& y, const auto& z) { return muladd(x, y, z); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y, auto /*z*/) {
    return list(g * y, g * x, g);
  }
};

/// x * y - z
struct mulsub_op {
  static constexpr op_traits traits = contracted("mulsub");
  static auto eval(const auto& x, const auto& y, const auto& z) { return muladd(x, y, -z); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y, auto /*z*/) {
    return list(g * y, g * x, -g);
  }
};

/// z - x * y
struct negmuladd_op {
  static constexpr op_traits traits = contracted("negmuladd");
  static auto eval(const auto& x, const auto& y, const auto& z) { return muladd(-x, y, z); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x, auto y, auto /*z*/) {
    return list(-(g * y), -(g * x), g);
  }
};

} // namespace detail

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator+(X x, Y y) {
  return detail::apply_op<detail::add_op>(x, y);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator-(X x, Y y) {
  return detail::apply_op<detail::sub_op>(x, y);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator*(X x, Y y) {
  return detail::apply_op<detail::mul_op>(x, y);
}

template <class X, class Y>
  requires detail::operands<X, Y>
constexpr auto operator/(X x, Y y) {
  return detail::apply_op<detail::div_op>(x, y);
}

template <expression X>
constexpr X operator+(X x) {
  return x;
}

template <expression X>
constexpr auto operator-(X x) {
  return detail::apply_op<detail::neg_op>(x);
}

/// `-1_c` is a constant, as `-1` is a number.
template <std::uint64_t Bits>
constexpr auto operator-(detail::constant<dtype::weak_real, Bits> /*x*/) {
  return detail::constant<dtype::weak_real, detail::constant_bits(-std::bit_cast<double>(Bits))>{};
}

template <expression X>
constexpr auto sqrt(X x) {
  return detail::apply_op<detail::sqrt_op>(x);
}

template <class Op = detail::sqrt_op>
constexpr auto sqrt(detail::plain x) {
  return detail::apply_op<Op>(x.value);
}

} // namespace sinter
