// IEEE 754 half precision, as a type for storage.
#pragma once

#include <bit>
#include <cstdint>

namespace sinter {

/// Converts to float exactly, and from any number to the nearest, ties to even.
class float16 {
public:
  float16() = default;

  constexpr explicit float16(double value) {
    const auto source = std::bit_cast<std::uint64_t>(value);
    const std::uint64_t fraction = source & (implicit_bit - 1);
    const int exponent = static_cast<int>((source >> 52) & 0x7ff) - 1023;
    std::uint64_t magnitude = 0;
    if (exponent > 15) {
      magnitude = exponent == 1024 && fraction != 0 ? 0x7e00 : 0x7c00;
    } else if (exponent >= -25) {
      // Rounding may carry into the exponent, and from there on to infinity.
      const int normal = exponent < -14 ? -14 : exponent;
      const int dropped = 42 + normal - exponent;
      const std::uint64_t digits = implicit_bit | fraction;
      const std::uint64_t nudge =
          (std::uint64_t{1} << (dropped - 1)) - 1 + ((digits >> dropped) & 1);
      magnitude = (static_cast<std::uint64_t>(normal + 14) << 10) + ((digits + nudge) >> dropped);
    }
    bits_ = static_cast<std::uint16_t>((source >> 63 << 15) | magnitude);
  }

  constexpr operator float() const {
    const std::uint32_t magnitude = bits_ & 0x7fffU;
    const std::uint32_t rebias = magnitude < 0x7c00 ? 127 - 15 : 255 - 31;
    const float size = magnitude < 0x400 ? static_cast<float>(magnitude) * 0x1p-24F
                                         : std::bit_cast<float>((magnitude << 13) + (rebias << 23));
    return bits_ == magnitude ? size : -size;
  }

private:
  static constexpr std::uint64_t implicit_bit = std::uint64_t{1} << 52;

  std::uint16_t bits_;
};

} // namespace sinter
