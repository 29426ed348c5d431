// Interval arithmetic for the primitives, in either kind of number.
//
// An interval whose ends are equal is exact, and one of two NaNs is NaN for certain. An end that is
// infinite, where the other is not, comes from an overflow, and stands for a huge number. There is
// no interval for a value that may be anything, such as a quotient whose divisor may be 0. A
// condition is an interval within [0, 1].
#pragma once

#include <sinter/accurate/extended.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace sinter::detail::accuracy {

template <class Arithmetic>
class interval_math {
public:
  using number = typename Arithmetic::number;
  using range = interval<number>;
  using maybe = std::optional<range>;

  explicit interval_math(Arithmetic numbers) : numbers_(numbers), zero_(numbers.of(0)) {}

  [[nodiscard]] range exactly(double x) const { return {numbers_.of(x), numbers_.of(x)}; }

  /// A value and its error in units of 2^-53, as the loop has bounded them.
  [[nodiscard]] maybe around(double value, double error) const {
    const double radius = error * 0x1.01p-53 + (value == 0 ? 0 : 0x1p-1071);
    if (std::isinf(value)) {
      // It may have overflowed, from just beyond the greatest double.
      const maybe edge =
          corners(primitive::mul, exactly(std::copysign(0x1p1023, value)), exactly(2));
      return hull(edge, exactly(value));
    }
    if (std::isnan(value) || !std::isfinite(radius)) {
      return std::isfinite(value) ? maybe() : exactly(value);
    }
    return corners(primitive::add, exactly(value), {numbers_.of(-radius), numbers_.of(radius)});
  }

  /// `are_same` says that the first two operands are one value.
  [[nodiscard]] maybe apply(primitive op, const maybe& x, const maybe& y, const maybe& z,
                            bool are_same) const {
    if (op == primitive::where) {
      if (x && is_point(*x)) {
        return x->low == zero_ ? z : y;
      }
      return hull(y, z);
    }
    if (!x || !y || !numbers_.has(op)) {
      return op >= primitive::less && op <= primitive::isfinite ? unknown_condition() : maybe();
    }
    return op >= primitive::less && op <= primitive::isfinite ? of_test(op, *x, *y, are_same)
                                                              : of_number(op, *x, *y, are_same);
  }

  static bool is_nan(const number& x) { return !(x == x); } // NOLINT(misc-redundant-expression)

private:
  static bool is_point(const range& x) { return x.low == x.high || is_nan(x.low); }
  [[nodiscard]] bool straddles_zero(const range& x) const {
    return x.low < zero_ && zero_ < x.high;
  }
  [[nodiscard]] bool may_be_zero(const range& x) const {
    return !is_point(x) && !(zero_ < x.low) && !(x.high < zero_);
  }
  [[nodiscard]] range unknown_condition() const { return {zero_, numbers_.of(1)}; }
  [[nodiscard]] range condition(bool holds) const { return exactly(holds ? 1 : 0); }
  static range negated(const range& x) { return {-x.high, -x.low}; }
  static bool is_negative(const number& x) { return std::signbit(Arithmetic::value_of(x)); }

  [[nodiscard]] range magnitude(const range& x) const {
    if (straddles_zero(x)) {
      return {zero_, std::max(-x.low, x.high)};
    }
    return is_negative(x.high) ? negated(x) : x;
  }

  /// An end at 0 gets the sign of the rest, which a quotient by it needs.
  [[nodiscard]] maybe hull(const maybe& x, const maybe& y) const {
    if (!x || !y || is_nan(x->low) != is_nan(y->low)) {
      return std::nullopt;
    }
    range both{std::min(x->low, y->low), std::max(x->high, y->high)};
    if (both.low < both.high && both.low == zero_) {
      both.low = zero_;
    }
    if (both.low < both.high && both.high == zero_) {
      both.high = -zero_;
    }
    return both;
  }

  /// For an op that is monotonic in each operand over these intervals.
  [[nodiscard]] maybe corners(primitive op, const range& x, const range& y) const {
    const auto along = [&](const number& first) {
      const maybe low = numbers_.enclose(op, first, y.low);
      return is_point(y) ? low : hull(low, numbers_.enclose(op, first, y.high));
    };
    const maybe low = along(x.low);
    return hull(low, is_point(x) ? low : along(x.high));
  }

  [[nodiscard]] maybe corners(primitive op, const range& x) const {
    return corners(op, x, {zero_, zero_});
  }

  /// A sum needs only two of its corners.
  [[nodiscard]] maybe sum(const range& x, const range& y) const {
    const maybe low = numbers_.enclose(primitive::add, x.low, y.low);
    return is_point(x) && is_point(y) ? low
                                      : hull(low, numbers_.enclose(primitive::add, x.high, y.high));
  }

  [[nodiscard]] maybe product(const range& x, const range& y, bool are_same) const {
    if (are_same) {
      const range size = magnitude(x);
      const maybe low = numbers_.enclose(primitive::mul, size.low, size.low);
      return hull(low, numbers_.enclose(primitive::mul, size.high, size.high));
    }
    const auto vanishes = [&](const range& factor, const range& other) {
      return factor.low == zero_ && factor.high == zero_ && !is_point(other);
    };
    if (vanishes(x, y) || vanishes(y, x)) {
      return exactly(is_negative(x.low) == is_negative(y.low) ? 0.0 : -0.0);
    }
    return corners(primitive::mul, x, y);
  }

  /// Whether an interval that is not a point has a whole number in it.
  [[nodiscard]] bool has_integer(const range& x) const {
    const maybe top = numbers_.enclose(primitive::floor, x.high, zero_);
    return !is_point(x) && (!top || !(top->high < x.low));
  }

  [[nodiscard]] maybe power(const range& x, const range& y) const {
    // Even beside a NaN, a base of 1 or an exponent of 0 gives 1.
    const bool may_hide_nan = is_nan(y.low) ? has_integer(x) : is_nan(x.low) && may_be_zero(y);
    if (may_hide_nan || (x.low < zero_ && has_integer(y))) {
      return std::nullopt;
    }
    maybe at_ends = corners(primitive::pow, x, y);
    if (!straddles_zero(x)) {
      return at_ends;
    }
    return y.low < zero_ ? maybe() : hull(at_ends, corners(primitive::pow, {zero_, zero_}, y));
  }

  /// sin and cos change no faster than their operand, and tan rises between its poles.
  [[nodiscard]] maybe of_angle(primitive op, const range& x) const {
    if (is_point(x)) {
      return corners(op, x);
    }
    const maybe width = numbers_.enclose(primitive::sub, x.high, x.low);
    if (!width || !(width->high < numbers_.of(1))) {
      return op == primitive::tan ? maybe() : range{numbers_.of(-1), numbers_.of(1)};
    }
    const maybe low = numbers_.enclose(op, x.low, zero_);
    if (!low || op != primitive::tan) {
      return low ? sum(*low, {-width->high, width->high}) : low;
    }
    const maybe high = numbers_.enclose(op, x.high, zero_);
    return high && high->high < zero_ && zero_ < low->low ? maybe() : hull(low, high);
  }

  /// They are monotonic between the poles, but for where digamma is 0.
  [[nodiscard]] maybe of_gamma(primitive op, const range& x) const {
    if (!(zero_ < x.low) && has_integer(x)) {
      return std::nullopt;
    }
    if (op != primitive::digamma && !is_point(x) && x.low < numbers_.of(2)) {
      const maybe slope = corners(primitive::digamma, x);
      if (!slope || may_be_zero(*slope)) {
        return std::nullopt;
      }
    }
    return corners(op, x);
  }

  /// A step function of a double. Rounding outwards first keeps the exact value inside.
  [[nodiscard]] range narrowed(primitive op, const range& x) const {
    const auto at = [&](const number& end, double away) {
      auto value = static_cast<double>(Arithmetic::value_of(end));
      const bool is_inside = away < 0 ? end < numbers_.of(value) : numbers_.of(value) < end;
      value = is_inside ? std::nextafter(value, away) : value;
      return numbers_.of(op == primitive::to_half ? static_cast<float>(float16(value))
                                                  : static_cast<float>(value));
    };
    constexpr double far = std::numeric_limits<double>::infinity();
    return {at(x.low, -far), at(x.high, far)};
  }

  [[nodiscard]] number sign_of(const number& x) const {
    if (x == zero_ || is_nan(x)) {
      return is_nan(x) ? x : zero_;
    }
    return numbers_.of(x < zero_ ? -1 : 1);
  }

  [[nodiscard]] maybe of_number(primitive op, const range& x, const range& y, bool are_same) const {
    using enum primitive;
    switch (op) {
    case add:
      return sum(x, y);
    case sub:
      return are_same && !is_point(x) ? exactly(0) : sum(x, negated(y));
    case mul:
      return product(x, y, are_same);
    case div:
      return straddles_zero(y) ? maybe() : corners(op, x, y);
    case neg:
      return negated(x);
    case abs:
      return magnitude(x);
    case same:
      return x;
    case min:
      return is_nan(y.low) ? y : range{std::min(x.low, y.low), std::min(x.high, y.high)};
    case max:
      return is_nan(y.low) ? y : range{std::max(x.low, y.low), std::max(x.high, y.high)};
    case copysign:
      if (straddles_zero(y)) {
        return hull(magnitude(x), negated(magnitude(x)));
      }
      return is_negative(y.high) ? negated(magnitude(x)) : magnitude(x);
    case pow:
      return power(x, y);
    case hypot:
    case cosh:
      return corners(op, magnitude(x), magnitude(y));
    case atan2:
      return straddles_zero(x) && !(zero_ < y.low) ? maybe() : corners(op, x, y);
    case sin:
    case cos:
    case tan:
      return of_angle(op, x);
    case lgamma:
    case tgamma:
    case digamma:
      return of_gamma(op, x);
    case sign:
      return range{sign_of(x.low), sign_of(x.high)};
    case to_float:
    case to_half:
      return narrowed(op, x);
    case to_bool:
      return of_test(not_equal, x, {zero_, zero_}, false);
    default: {
      // Both ends may be outside a domain that lies between them.
      maybe result = corners(op, x);
      return result && is_nan(result->low) && straddles_zero(x) ? maybe() : result;
    }
    }
  }

  [[nodiscard]] range of_comparison(primitive op, const range& x, const range& y,
                                    bool are_same) const {
    using enum primitive;
    if (is_nan(x.low) || is_nan(y.low)) {
      return condition(op == not_equal);
    }
    if (are_same || (is_point(x) && is_point(y) && x.low == y.low)) {
      return condition(op == equal || op == less_equal);
    }
    // An end that stands for a huge number is not an infinity.
    const auto is_below = [](const range& first, const range& second) {
      const bool meet_at_infinity =
          first.high == second.low && std::isinf(Arithmetic::value_of(first.high));
      return first.high < second.low || meet_at_infinity;
    };
    if (is_below(x, y) || (op == less_equal && x.high == y.low)) {
      return condition(op != equal);
    }
    if (is_below(y, x) || (op == less && y.high == x.low)) {
      return condition(op == not_equal);
    }
    return unknown_condition();
  }

  [[nodiscard]] range of_test(primitive op, const range& x, const range& y, bool are_same) const {
    using enum primitive;
    const bool is_infinite = is_point(x) && std::isinf(Arithmetic::value_of(x.low));
    switch (op) {
    case both:
      return {std::min(x.low, y.low), std::min(x.high, y.high)};
    case either:
      return {std::max(x.low, y.low), std::max(x.high, y.high)};
    case negation:
      return is_point(x) ? condition(x.low == zero_) : x;
    case isinf:
      return condition(is_infinite);
    case isfinite:
      return condition(!is_infinite && !is_nan(x.low));
    default:
      return of_comparison(op == differ ? not_equal : op, x, y, are_same);
    }
  }

  Arithmetic numbers_;
  number zero_;
};

} // namespace sinter::detail::accuracy
