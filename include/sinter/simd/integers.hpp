// One register of integers, or a part of one, on the compiler's own vector types.
//
// xsimd's integer batches only come as whole registers, which would give a kernel of bytes and
// doubles eight registers for each double; and what they do on overflow varies by target.
#pragma once

#include <sinter/core/compiler.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace sinter::detail::inline SINTER_ISA::simd {

template <class T, std::size_t Lanes>
struct vector_of {
  typedef T type __attribute__((vector_size(Lanes * sizeof(T)))); // NOLINT(*-use-using): for GCC
};

template <class T, std::size_t Lanes>
using vector_t = typename vector_of<T, Lanes>::type;

/// It has the members of `unit`. The lanes are unsigned, so that arithmetic wraps.
template <std::integral T, std::size_t Lanes>
struct integer_unit {
  using lane = std::make_unsigned_t<T>;
  using vector = vector_t<lane, Lanes>;
  using natural = vector_t<T, Lanes>;
  using condition = vector;

  static constexpr std::size_t lanes = Lanes;

  SINTER_INLINE static vector broadcast(T value) { return static_cast<lane>(value) - vector{}; }
  SINTER_INLINE static vector load(const T* from) {
    vector x;
    std::memcpy(&x, from, sizeof x);
    return x;
  }
  SINTER_INLINE static void store(T* to, vector x) { std::memcpy(to, &x, sizeof x); }

  SINTER_INLINE static vector rounded(vector product) { return product; }
  SINTER_INLINE static vector abs(vector x) { return select(less(x, vector{}), -x, x); }
  SINTER_INLINE static vector min(vector x, vector y) { return natural(x) < natural(y) ? x : y; }

  SINTER_INLINE static condition less(vector x, vector y) {
    return vector(natural(x) < natural(y));
  }
  SINTER_INLINE static condition less_equal(vector x, vector y) { return ~less(y, x); }
  SINTER_INLINE static condition equal(vector x, vector y) { return vector(x == y); }
  SINTER_INLINE static vector select(condition c, vector x, vector y) { return (c & x) | (~c & y); }

  SINTER_INLINE static condition invert(condition c) { return ~c; }
  SINTER_INLINE static condition both(condition c, condition d) { return c & d; }
  SINTER_INLINE static condition either(condition c, condition d) { return c | d; }
  SINTER_INLINE static bool all(condition c, auto... rest) {
    const vector failed = ~(c & ... & rest);
    const vector none{};
    return std::memcmp(&failed, &none, sizeof none) == 0; // NOLINT(*-memory-comparison)
  }
  SINTER_INLINE static vector flags_of(condition c) { return c; }
  SINTER_INLINE static condition condition_of(vector x) { return x; }

  SINTER_INLINE static vector and_bits(vector x, vector y) { return x & y; }
  SINTER_INLINE static vector or_bits(vector x, vector y) { return x | y; }
  SINTER_INLINE static vector xor_bits(vector x, vector y) { return x ^ y; }
  SINTER_INLINE static vector add_bits(vector x, lane y) { return x + y; }

  /// GCC does not find x86's instruction for it.
  SINTER_INLINE static vector word_product(vector x, std::uint32_t word) {
    const vector y = broadcast(word);
#if defined(__AVX512F__)
    if constexpr (sizeof x == 64) {
      return vector(_mm512_maskz_mul_epu32(0xff, __m512i(x), __m512i(y)));
    }
#endif
#if defined(__AVX2__)
    if constexpr (sizeof x == 32) {
      return vector(_mm256_mul_epu32(__m256i(x), __m256i(y)));
    }
#endif
#if defined(__SSE2__)
    if constexpr (sizeof x == 16) {
      return vector(_mm_mul_epu32(__m128i(x), __m128i(y)));
    }
#endif
    return (x & 0xffff'ffff) * y;
  }

  // A count is below the width of a lane.
  SINTER_INLINE static vector shift_left(vector x, int count) { return x << count; }
  SINTER_INLINE static vector shift_left(vector x, vector counts) { return x << counts; }
  SINTER_INLINE static vector shift_right(vector x, int count) {
    return vector(natural(x) >> count);
  }
  SINTER_INLINE static vector shift_right(vector x, vector counts) {
    return vector(natural(x) >> natural(counts));
  }
};

} // namespace sinter::detail::inline SINTER_ISA::simd
