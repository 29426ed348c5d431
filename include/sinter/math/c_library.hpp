// The scalar functions that rare lanes take from the C library, where libraries differ in them.
#pragma once

#include <sinter/core/dtype.hpp>
#include <sinter/core/wide.hpp>

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>

#if defined(__MINGW32__)
extern "C" long double __lgammal_r(long double, int*);
#elif defined(__APPLE__)
// <math.h> declares it only under _REENTRANT.
extern "C" long double lgammal_r(long double, int*);
#endif

namespace sinter::detail::c_library {

/// MinGW's functions are the x87's instructions. They know only 66 bits of pi, so they are wrong
/// for large angles, and those in long double lose several digits.
#if defined(__MINGW32__)
inline constexpr bool is_accurate = false;
#else
inline constexpr bool is_accurate = true;
#endif

/// Plain `lgamma` would write the global `signgam`.
inline long double lgamma(long double x) {
  int sign = 0;
#if defined(__MINGW32__)
  return __lgammal_r(x, &sign);
#else
  return lgammal_r(x, &sign);
#endif
}

/// MinGW's `fma` rounds more than once, so there the 128-bit float computes it.
template <std::floating_point T>
T fma(T x, T y, T z) {
  if constexpr (is_accurate) {
    return std::fma(x, y, z);
  } else {
    return static_cast<T>((wide(x) * wide(y) + wide(z)).rounded(dtype_of<T>));
  }
}

/// MinGW's `pow` finds an integer power by repeated multiplication, which loses digits. There it
/// gives only the sign and the special cases, and the size is computed in long double.
template <std::floating_point T>
T pow(T x, T y) {
  const T rough = std::pow(x, y);
  if (is_accurate || x == 0 || !std::isfinite(x) || !std::isfinite(y) || std::isnan(rough)) {
    return rough;
  }
  const long double size = std::exp2(y * std::log2(static_cast<long double>(std::abs(x))));
  return std::copysign(static_cast<T>(size), rough);
}

/// The binary digits of 2/pi, of which the first word has those before the point.
inline constexpr std::uint64_t two_over_pi[] = {0,
                                                0xA2F9836E4E441529,
                                                0xFC2757D1F534DDC0,
                                                0xDB6295993C439041,
                                                0xFE5163ABDEBBC561,
                                                0xB7246E3A424DD2E0,
                                                0x06492EEA09D1921C,
                                                0xFE1DEB1CB129A73E,
                                                0xE88235F52EBB4484,
                                                0xE99C7026B45F7E41,
                                                0x3991D639835339F4,
                                                0x9C845F8BBDF9283B,
                                                0x1FF897FFDE05980F,
                                                0xEF2F118B5A0A6D1F,
                                                0x6D367ECF27CB09B7,
                                                0x4F463F669E5FEA2D,
                                                0x7527BAC7EBE5F17B,
                                                0x3D0739F78A5292EA,
                                                0x6BFB5FB11F8D5D08,
                                                0x56033046FC7B6BAB};

/// sin(x + quarter_turns * pi/2) for a finite x with |x| >= 1, by Payne and Hanek's reduction. The
/// earlier digits of 2/pi only add whole turns, so x is multiplied by the 192 that follow them.
inline long double shifted_sin(double x, unsigned quarter_turns) {
  int exponent = 0;
  const auto digits = static_cast<std::uint64_t>(std::frexp(std::abs(x), &exponent) * 0x1p53);
  const std::size_t first = static_cast<std::size_t>(exponent) + 64 - 53 - 2;
  const auto product = [&](std::size_t i) {
    const std::uint64_t* const word = two_over_pi + first / 64 + i;
    const uint128 both = uint128{word[0]} << 64 | word[1];
    return uint128{digits} * static_cast<std::uint64_t>(both >> (64 - first % 64));
  };
  const uint128 size = (product(0) << 64) + product(1) + (product(2) >> 64);
  const uint128 turns = x < 0 ? -size : size; // 2^128 is a whole turn.
  const auto quadrant = static_cast<unsigned>((turns + (uint128{1} << 125)) >> 126) + quarter_turns;
  // NOLINTNEXTLINE(modernize-use-std-numbers): libc++ has only the digits of a double
  constexpr long double pi = 3.14159265358979323846264L;
  const long double rest =
      static_cast<long double>(static_cast<int128>(turns << 2)) * 0x1p-129L * pi;
  const long double value = quadrant % 2 == 0 ? std::sin(rest) : std::cos(rest);
  return quadrant % 4 < 2 ? value : -value;
}

inline bool reduces_well(double x) { return is_accurate || !std::isfinite(x) || std::abs(x) < 1; }

template <std::floating_point T>
T sin(T x) {
  return reduces_well(x) ? std::sin(x) : static_cast<T>(shifted_sin(x, 0));
}

template <std::floating_point T>
T cos(T x) {
  return reduces_well(x) ? std::cos(x) : static_cast<T>(shifted_sin(x, 1));
}

template <std::floating_point T>
T tan(T x) {
  return reduces_well(x) ? std::tan(x) : static_cast<T>(shifted_sin(x, 0) / shifted_sin(x, 1));
}

} // namespace sinter::detail::c_library
