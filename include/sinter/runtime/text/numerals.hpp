// Reads numbers in text. Each becomes the plain number that the same C++ literal would, in any
// locale.
#pragma once

#include <sinter/expr/literals.hpp>
#include <sinter/runtime/text/characters.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>

namespace sinter::detail::runtime::io {

/// Types an integer as the first of int, int64 and uint64 that holds it.
constexpr literal whole_literal(std::uint64_t value) {
  if (value <= std::numeric_limits<std::int32_t>::max()) {
    return {dtype::weak_integer, constant_bits(static_cast<double>(value))};
  }
  return {value >> 63 == 0 ? dtype::weak_int64 : dtype::weak_uint64, value};
}

/// Whether a minus sign before a constant of this dtype is folded into the constant.
constexpr bool absorbs_minus(dtype type) { return is_weak(type) && !is_complex(type); }

constexpr literal negated(literal x) {
  if (!has_integer_bits(x.type)) {
    const auto value = std::bit_cast<double>(x.bits);
    return {x.type, constant_bits(value == 0 && is_integer(x.type) ? 0 : -value)};
  }
  const literal result = as_literal(0 - exact_value(x.bits, x.type), true);
  return result.type == dtype::weak_integer ? literal{dtype::weak_int64, 0 - x.bits} : result;
}

/// Reads the number at the start of a text. The text must start with a digit, or a point and a
/// digit.
class numeral {
public:
  literal value{};
  /// The length of the numeral in bytes.
  std::size_t size = 0;

  explicit numeral(std::string_view text) : text_(text) {
    const int radix = take_radix();
    take_digits(digits_, radix);
    const std::size_t whole_digits = digits_.size();
    const std::size_t whole_size = size;
    if (radix == 10 && at(size) == '.') {
      ++size;
      take_digits(digits_, radix);
    }
    const std::int64_t exponent = radix == 10 ? take_exponent() : 0;

    std::uint64_t whole = 0;
    const char* first = digits_.data();
    if (size == whole_size &&
        std::from_chars(first, first + whole_digits, whole, radix).ec == std::errc{}) {
      value = whole_literal(whole);
    } else if (radix != 10) {
      value = {dtype::boolean, 0};
    } else {
      // strtod rounds correctly, and does not depend on the locale if there is no decimal point.
      const auto decimals = static_cast<std::int64_t>(digits_.size() - whole_digits);
      append(digits_, {"e", std::to_string(exponent - decimals)});
      value = {dtype::weak_real, constant_bits(std::strtod(digits_.c_str(), nullptr))};
    }
  }

  /// Whether a hexadecimal or binary number has more than 64 bits.
  [[nodiscard]] bool is_too_wide() const { return value.type == dtype::boolean; }

private:
  [[nodiscard]] char at(std::size_t index) const {
    return index < text_.size() ? lowercase(text_[index]) : '\0';
  }

  [[nodiscard]] bool is_digit_at(std::size_t index, int radix) const {
    const char c = at(index);
    return is_digit(c) ? c - '0' < radix : c >= 'a' && c - 'a' + 10 < radix;
  }

  int take_radix() {
    const int radix = at(1) == 'x' ? 16 : 2;
    const bool is_marked = at(0) == '0' && (at(1) == 'x' || at(1) == 'b') && is_digit_at(2, radix);
    size = is_marked ? 2 : 0;
    return is_marked ? radix : 10;
  }

  /// Reads digits, and skips a single underscore between two of them.
  void take_digits(std::string& digits, int radix) {
    while (is_digit_at(size, radix)) {
      digits += text_[size++];
      size += at(size) == '_' && is_digit_at(size + 1, radix) ? 1U : 0U;
    }
  }

  std::int64_t take_exponent() {
    const char sign = at(size + 1);
    const std::size_t first = size + (sign == '+' || sign == '-' ? 2 : 1);
    if (at(size) != 'e' || !is_digit(at(first))) {
      return 0;
    }
    // Clamping is safe, since no text has enough digits to offset a larger exponent.
    constexpr std::int64_t largest = 1'000'000'000;
    std::int64_t exponent = 0;
    for (size = first; is_digit(at(size)); ++size) {
      exponent = std::min(10 * exponent + (at(size) - '0'), largest);
    }
    return sign == '-' ? -exponent : exponent;
  }

  std::string_view text_;
  std::string digits_;
};

} // namespace sinter::detail::runtime::io
