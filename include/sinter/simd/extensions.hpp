// The operations on one register that only some targets have an instruction for. simd/shortcuts.hpp
// uses those that a `unit` has, and gets the same bits from ordinary operations elsewhere.
#pragma once

#include <sinter/core/compiler.hpp>
#include <sinter/simd/integers.hpp>

#include <cstddef>
#include <cstdint>

#if defined(__AVX512DQ__)
#include <immintrin.h>
#endif

// GCC 12 warns about its own AVX-512 intrinsics, wherever they are inlined.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

namespace sinter::detail::inline SINTER_ISA::simd {

/// A base of `unit`.
template <class T, std::size_t Bytes>
struct avx512_extensions {
#if defined(__AVX512DQ__) && defined(__AVX512VL__)
  /// A unit that records machine code learns this only at run time.
  static constexpr bool has_extensions() { return true; }

  /// The exponent of a positive normal number.
  template <class Vector>
  SINTER_INLINE static Vector exponent(Vector x) {
    if constexpr (Bytes == 64 && sizeof(T) == 4) {
      return _mm512_getexp_ps(x);
    } else if constexpr (Bytes == 64) {
      return _mm512_getexp_pd(x);
    } else if constexpr (Bytes == 32 && sizeof(T) == 4) {
      return _mm256_getexp_ps(x);
    } else if constexpr (Bytes == 32) {
      return _mm256_getexp_pd(x);
    } else if constexpr (sizeof(T) == 4) {
      return _mm_getexp_ps(x);
    } else {
      return _mm_getexp_pd(x);
    }
  }

  /// The lesser of the two magnitudes, with the sign of x. A quiet NaN counts as an infinity.
  template <class Vector>
  SINTER_INLINE static Vector limited(Vector x, Vector limit) {
    constexpr int least_magnitude = 2;
    if constexpr (Bytes == 64 && sizeof(T) == 4) {
      return _mm512_maskz_range_ps(0xffff, x, limit, least_magnitude);
    } else if constexpr (Bytes == 64) {
      return _mm512_maskz_range_pd(0xff, x, limit, least_magnitude);
    } else if constexpr (Bytes == 32 && sizeof(T) == 4) {
      return _mm256_maskz_range_ps(0xff, x, limit, least_magnitude);
    } else if constexpr (Bytes == 32) {
      return _mm256_maskz_range_pd(0xf, x, limit, least_magnitude);
    } else if constexpr (sizeof(T) == 4) {
      return _mm_maskz_range_ps(0xf, x, limit, least_magnitude);
    } else {
      return _mm_maskz_range_pd(0x3, x, limit, least_magnitude);
    }
  }
#endif
};

/// Another base of `unit`. Each 32 bits of a register are compared as a signed integer.
template <std::size_t Bytes>
struct word_extensions {
#if defined(__AVX2__) || defined(__aarch64__)
  using words = vector_t<std::int32_t, Bytes / 4>;

  template <class Vector>
  SINTER_INLINE static Vector greater_words(Vector x, Vector y) {
    const auto a = reinterpret_cast<words>(x);
    const auto b = reinterpret_cast<words>(y);
    return reinterpret_cast<Vector>(a < b ? b : a);
  }

  template <class Vector>
  SINTER_INLINE static Vector lesser_words(Vector x, Vector y) {
    const auto a = reinterpret_cast<words>(x);
    const auto b = reinterpret_cast<words>(y);
    return reinterpret_cast<Vector>(a < b ? a : b);
  }
#endif
};

} // namespace sinter::detail::inline SINTER_ISA::simd

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
