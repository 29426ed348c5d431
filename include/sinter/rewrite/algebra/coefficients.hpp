// Arithmetic on the coefficients of a polynomial, which are 64 bits each.
//
// An integer wraps, and is held with a sign even if its dtype has none, so that x - y is a
// difference in any dtype. A real is held as a double, and rounded when it becomes a constant.
#pragma once

#include <sinter/core/constant.hpp>
#include <sinter/rewrite/algebra/cells.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace sinter::detail {

template <class Pool>
class coefficients {
public:
  using bits = std::uint64_t;

  dtype type;
  bool is_whole = type < dtype::float16;
  bits one = is_whole ? 1 : 0x3ff0000000000000;

  constexpr coefficients(Pool& pool, dtype of) : type(of), pool_(&pool) {}

  [[nodiscard]] constexpr bool is_zero(bits x) const { return (is_whole ? x : x << 1) == 0; }

  /// The least integer is its own negation, and so is not negative.
  [[nodiscard]] constexpr bool is_negative(bits x) const { return x >= sign && negated(x) != x; }

  [[nodiscard]] constexpr bits negated(bits x) const {
    return is_whole ? wrapped(0 - x) : x ^ sign;
  }

  [[nodiscard]] constexpr bits plus(bits x, bits y) const {
    return is_whole ? wrapped(x + y) : checked(value(x) + value(y));
  }

  [[nodiscard]] constexpr bits times(bits x, bits y) const {
    if (is_whole) {
      return wrapped(x * y);
    }
    return (x & ~sign) == one ? y ^ (x & sign) : checked(value(x) * value(y));
  }

  [[nodiscard]] constexpr bits over(bits x, bits y) const {
    return y == one ? x : checked(value(x) / value(y));
  }

  /// floor(log2 |x|), of a real.
  static constexpr int exponent(bits x) { return static_cast<int>(x >> 52 & 0x7ff) - 1023; }

  /// The cell for a coefficient. A real that is not a normal number sets `spoiled`, since it would
  /// overflow or has lost digits.
  [[nodiscard]] constexpr cell_index constant(bits x) const {
    if (is_whole) {
      return pool_->constant(type, wrapped_bits(x, type));
    }
    const int most = type < dtype::float64 ? 126 : 1022;
    if (!is_zero(x) && (exponent(x) > most || exponent(x) < -most)) {
      pool_->spoiled = true;
    }
    const bool is_rounded = type >= dtype::float64 || x << 35 == 0;
    return pool_->constant(type, is_rounded ? x : result_bits(value(x), type));
  }

  /// The real constant `halves / 2`.
  [[nodiscard]] constexpr cell_index half_of(int halves) const {
    return constant(std::bit_cast<bits>(0.5 * halves));
  }

private:
  static constexpr bits sign = bits{1} << 63;

  static constexpr wide value(bits x) { return std::bit_cast<double>(x); }

  [[nodiscard]] constexpr bits wrapped(bits x) const {
    const std::size_t spare = 64 - 8 * about(type).width;
    return static_cast<bits>(static_cast<std::int64_t>(x << spare) >> spare);
  }

  [[nodiscard]] constexpr bits checked(wide x) const {
    pool_->work += 4;
    if (!x.is_zero() && (x.exponent() > 1022 || x.exponent() < -1022)) {
      pool_->spoiled = true;
    }
    return constant_bits(x.rounded(dtype::float64));
  }

  Pool* pool_;
};

} // namespace sinter::detail
