// For each function of one operand, its own error, and how it passes on that of its operand.
#pragma once

#include <sinter/accurate/quantity.hpp>

namespace sinter::detail::accuracy {

/// How a function of one operand passes on an error.
struct sensitivity {
  /// A bound on the slope's magnitude. If it is absent, that is `factor` alone.
  quantity slope{};
  double factor = 1;
  /// The distance over which the slope changes much, as that to a pole. If it is absent, the bound
  /// holds everywhere.
  quantity scale{};
};

constexpr sensitivity sensitivity_of(primitive op, quantity x, quantity value, quantity one) {
  using enum primitive;
  switch (op) {
  case sqrt:
  case cbrt:
    return {(value / x).size(), 0.5, x.size()};
  case exp:
  case exp2:
  case cosh:
    return {value, 1, one};
  case expm1:
    return {value + 1, 1, one};
  case sinh:
    return {value.size() + 1, 1, one};
  case log1p:
    return {one / (x + 1), 1, x + 1};
  case tan:
    return {gathered(value, value, one), 1, one / (value.size() + 1)};
  case asin:
  case acos:
    return {one / (one - x.size()).with(sqrt), 1, one - x.size()};
  case atanh:
    return {one / (one - x.size()), 1, one - x.size()};
  case acosh:
    return {one / ((x - one).with(sqrt) * x.with(sqrt)), 1, x - one};
  case erfc:
    return {value * (x + x.size() + 1.42), 1, one};
  case erfcx:
    // Beyond this scale, the slope would underflow.
    return {value * (x.size() - x + 2 * (one / (x.size() + 1.41))), 1,
            x.with(max, one).with(min, 0x1p400 * one)};
  case lgamma:
    return {x.with(log).size() + one / x, 1, x};
  case tgamma:
    return {value * (x.with(log).size() + one / x), 1, x.with(min, one)};
  case digamma:
    return {(one / x + 1) / x, 1, x};
  default:
    return {.factor = op == erf ? 1.13 : 1};
  }
}

/// A bound on |x f'(x) / f(x)|, or 0 if there is none.
constexpr double condition_of(primitive op, const term& node) {
  using enum primitive;
  if (op == sqrt || op == cbrt) {
    return 0.5;
  }
  const bounds x = node.operands[0]->range;
  const bool is_concave = op == atan || op == tanh || op == asinh || op == erf ||
                          (op == log1p && x.low >= 0) || (op == expm1 && x.high <= 0);
  return is_concave ? 1 : 0;
}

/// Twice the bound in ULP that docs/math.md gives.
constexpr double own_error(primitive op) {
  using enum primitive;
  if (op == sqrt || op == tgamma) {
    return op == sqrt ? 1 : 16;
  }
  return op >= exp && op <= log1p ? 4 : 8;
}

} // namespace sinter::detail::accuracy
