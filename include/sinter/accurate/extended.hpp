// The primitives in long double. It settles most doubts in a fraction of MPFR's time.
#pragma once

#include <sinter/accurate/primitives.hpp>
#include <sinter/math/c_library.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace sinter::detail::accuracy {

template <class Number>
struct interval {
  Number low;
  Number high;
};

/// It encloses the exact value of a primitive between two of its numbers. The C library's functions
/// are taken to be within 8 ULP.
struct extended_arithmetic {
  using number = long double;

  static constexpr bool is_usable =
      c_library::is_accurate && std::numeric_limits<number>::digits >= 64;

  static number of(double x) { return x; }
  static long double value_of(number x) { return x; }
  static bool has(primitive op) { return op < primitive::erfcx || op > primitive::digamma; }

  /// Nothing for an infinity, which may be an overflow.
  static std::optional<interval<number>> enclose(primitive op, number x, number y) {
    using limits = std::numeric_limits<number>;
    const number value = nearest(op, x, y);
    if (std::isinf(value)) {
      return std::nullopt;
    }
    const bool is_exact_zero =
        value == 0 && (op <= primitive::sub || x == 0 || (op == primitive::mul && y == 0));
    if (is_exact_zero || op >= primitive::floor) {
      return interval<number>{value, value};
    }
    const number ulps = op <= primitive::div || op == primitive::sqrt ? 1 : 8;
    const number radius = std::abs(value) * (ulps * limits::epsilon()) + limits::min();
    return interval<number>{value - radius, value + radius};
  }

  static number nearest(primitive op, number x, number y) {
    switch (op) {
      // clang-format off
    case primitive::add:   return x + y;
    case primitive::sub:   return x - y;
    case primitive::mul:   return x * y;
    case primitive::div:   return x / y;
    case primitive::pow:   return std::pow(x, y);
    case primitive::hypot: return std::hypot(x, y);
    case primitive::atan2: return std::atan2(x, y);
    case primitive::sqrt:  return std::sqrt(x);
    case primitive::cbrt:  return std::cbrt(x);
    case primitive::exp:   return std::exp(x);
    case primitive::exp2:  return std::exp2(x);
    case primitive::expm1: return std::expm1(x);
    case primitive::log:   return std::log(x);
    case primitive::log2:  return std::log2(x);
    case primitive::log10: return std::log10(x);
    case primitive::log1p: return std::log1p(x);
    case primitive::sin:   return std::sin(x);
    case primitive::cos:   return std::cos(x);
    case primitive::tan:   return std::tan(x);
    case primitive::asin:  return std::asin(x);
    case primitive::acos:  return std::acos(x);
    case primitive::atan:  return std::atan(x);
    case primitive::sinh:  return std::sinh(x);
    case primitive::cosh:  return std::cosh(x);
    case primitive::tanh:  return std::tanh(x);
    case primitive::asinh: return std::asinh(x);
    case primitive::acosh: return std::acosh(x);
    case primitive::atanh: return std::atanh(x);
    case primitive::erf:   return std::erf(x);
    case primitive::erfc:  return std::erfc(x);
    case primitive::floor: return std::floor(x);
    case primitive::ceil:  return std::ceil(x);
    case primitive::trunc: return std::trunc(x);
    case primitive::rint:  return std::rint(x);
    default:               return std::round(x);
      // clang-format on
    }
  }
};

/// Each primitive once, on numbers in place of intervals. The loop's own bound tells the error.
struct point_math {
  using maybe = long double;

  /// Its error over that of the loop: it has 11 more bits, and the C library's functions may have 4
  /// times as many ULP. The ratio is the same for a wider long double. A smaller one would accept
  /// elements for which the loop has no correct digit, and there the loop's bound does not hold.
  static constexpr double error_ratio = 4 * 0x1p-11;

  static long double exactly(double x) { return x; }
  static long double around(double x, double /*error*/) { return x; }

  static long double apply(primitive op, long double x, long double y, long double z,
                           bool /*are_same*/) {
    switch (op) {
      // clang-format off
    case primitive::neg:        return -x;
    case primitive::abs:        return std::abs(x);
    case primitive::same:       return x;
    case primitive::min:        return std::isnan(y) ? y : std::min(x, y);
    case primitive::max:        return std::isnan(y) ? y : std::max(x, y);
    case primitive::where:      return x != 0 ? y : z;
    case primitive::copysign:   return std::copysign(x, y);
    case primitive::sign:       return std::isnan(x) ? x : number_of(x > 0) - number_of(x < 0);
    case primitive::less:       return number_of(x < y);
    case primitive::less_equal: return number_of(x <= y);
    case primitive::equal:      return number_of(x == y);
    case primitive::differ:
    case primitive::not_equal:  return number_of(x != y);
    case primitive::both:       return x * y;
    case primitive::either:     return std::max(x, y);
    case primitive::negation:   return 1 - x;
    case primitive::isinf:      return number_of(std::isinf(x));
    case primitive::isfinite:   return number_of(std::isfinite(x));
    case primitive::to_bool:    return number_of(x != 0);
    case primitive::to_float:   return static_cast<float>(x);
    case primitive::to_half:    return static_cast<float>(float16(static_cast<double>(x)));
    default:                    return extended_arithmetic::nearest(op, x, y);
      // clang-format on
    }
  }

private:
  static long double number_of(bool holds) { return holds ? 1 : 0; }
};

} // namespace sinter::detail::accuracy
