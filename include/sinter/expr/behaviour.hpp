// What the analyses know of an op: how its result follows its operands, and where it is defined.
// An op states this in its member `behaves`. Nothing is assumed of one that does not.
#pragma once

#include <cstdint>
#include <limits>

namespace sinter::detail {

inline constexpr float unbounded = std::numeric_limits<float>::infinity();

/// Closed bounds on a real value that is not NaN.
struct bounds {
  float low = -unbounded;
  float high = unbounded;

  [[nodiscard]] constexpr bool contains(bounds other) const {
    return low <= other.low && other.high <= high;
  }
  [[nodiscard]] constexpr bool has_zero() const { return low <= 0 && 0 <= high; }
};

enum class op_class : std::uint8_t {
  /// Nothing is known of it.
  opaque,
  sum,
  difference,
  /// A sum or a mean over axes.
  total,
  product,
  quotient,
  power,
  negation,
  /// abs and hypot.
  magnitude,
  // The result is one of the operands, or an element of one.
  choice,
  /// A choice by a condition that seldom holds.
  rare_choice,
  /// The second operand, or 0 in place of a NaN.
  known_zero,
  least,
  greatest,
  /// The result is the first operand.
  identity,
  /// The same, with the derivative of the second.
  twin,
  /// The same, with no derivative.
  frozen,
  /// It rises through the origin, and is at least min(x, 1) / 2 at a positive x.
  rising,
  /// It rises through (1, 0).
  logarithm,
  /// exp itself.
  exponential,
  /// It has no zero, though it may underflow.
  positive,
  /// It jumps where an operand changes its sign, as from -0 to +0.
  reads_sign,
  /// It jumps elsewhere, as a rounding or a remainder does.
  jumps,
  /// It asks only whether a value is NaN, infinite or out of range, which no rounding decides.
  range_test,
  /// That test, of whether it is a normal number.
  normal_test,
  /// Any other continuous function.
  smooth,
};

struct behaviour {
  op_class is = op_class::opaque;
  bounds image{};
  /// Of the first operand. At a finite end the derivative is infinite.
  bounds domain{};
  /// The value is infinite there too.
  bool has_pole = false;
};

inline constexpr bounds nonnegative{0, unbounded};
inline constexpr bounds within_one{-1, 1};

} // namespace sinter::detail
