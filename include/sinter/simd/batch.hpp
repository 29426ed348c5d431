// One SIMD register, and everything about it that differs between xsimd's versions and targets.
#pragma once

#include <sinter/core/compiler.hpp>
#include <sinter/simd/extensions.hpp>

#include <xsimd/xsimd.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#if XSIMD_VERSION_MAJOR * 100 + XSIMD_VERSION_MINOR < 801
#error "sinter: xsimd 8.1 or later is needed."
#endif

// GCC 12 warns about its own AVX-512 intrinsics, wherever they are inlined.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

namespace sinter::detail::inline SINTER_ISA::simd {

template <class T>
using bits_t = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

/// Whether `muladd` rounds once.
#if defined(__FMA__) || defined(__AVX512F__) || defined(__aarch64__)
inline constexpr bool has_fma = true;
#else
inline constexpr bool has_fma = false;
#endif

/// Only x86 has registers of several sizes.
template <std::size_t Bytes>
using architecture =
    std::conditional_t<Bytes == sizeof(xsimd::batch<float>), xsimd::default_arch,
                       std::conditional_t<Bytes == 32, xsimd::avx2, xsimd::sse4_2>>;

/// The operations of an xsimd batch, on its bare register. There + - * / are the compiler's own, as
/// they are inside xsimd, which spares it three layers of inlining for each. The width is in
/// its name, so that a file links safely with a `sinter::runtime` for another instruction set.
template <class T, std::size_t Bytes = sizeof(xsimd::batch<T>)>
struct unit : avx512_extensions<T, Bytes>, word_extensions<Bytes> {
  using batch = xsimd::batch<T, architecture<Bytes>>;
  using integers = xsimd::batch<bits_t<T>, architecture<Bytes>>;
  using flags = typename batch::batch_bool_type;
  using vector = typename batch::register_type;
  using condition = typename flags::register_type;

  static constexpr std::size_t lanes = batch::size;

  SINTER_INLINE static vector broadcast(T value) { return value - vector{}; }
  SINTER_INLINE static vector load(const T* from) { return batch::load_unaligned(from).data; }
  SINTER_INLINE static void store(T* to, vector x) { batch(x).store_unaligned(to); }

  /// Keeps a product rounded. GCC would otherwise contract it into a later sum, at its discretion.
  SINTER_INLINE static vector rounded(vector product) {
#if defined(__aarch64__)
    asm("" : "+w"(product));
#elif defined(__FMA__) || defined(__FMA4__) || defined(__AVX512F__)
    asm("" : "+v"(product));
#elif !defined(__SSE2__)
    asm("" : "+m"(product));
#endif
    return product;
  }

  SINTER_INLINE static vector muladd(vector x, vector y, vector z) {
#if defined(__FMA__) || defined(__AVX512F__) // xsimd 8.1 fuses only in registers of 32 bytes.
    if constexpr (Bytes == 64 && sizeof(T) == 4) {
      return _mm512_fmadd_ps(x, y, z);
    } else if constexpr (Bytes == 64) {
      return _mm512_fmadd_pd(x, y, z);
    } else if constexpr (Bytes == 32 && sizeof(T) == 4) {
      return _mm256_fmadd_ps(x, y, z);
    } else if constexpr (Bytes == 32) {
      return _mm256_fmadd_pd(x, y, z);
    } else if constexpr (sizeof(T) == 4) {
      return _mm_fmadd_ps(x, y, z);
    } else {
      return _mm_fmadd_pd(x, y, z);
    }
#else
    if constexpr (has_fma) {
      return xsimd::fma(batch(x), batch(y), batch(z)).data;
    } else {
      return rounded(x * y) + z;
    }
#endif
  }

  SINTER_INLINE static vector sqrt(vector x) {
#if defined(__aarch64__) // xsimd 8.1 only estimates it there.
    if constexpr (sizeof(T) == 4) {
      return vsqrtq_f32(x);
    }
#endif
    return xsimd::sqrt(batch(x)).data;
  }
  SINTER_INLINE static vector abs(vector x) { return xsimd::abs(batch(x)).data; }
  // On SSE2, these four lose the sign of a zero.
  SINTER_INLINE static vector floor(vector x) { return xsimd::floor(batch(x)).data; }
  SINTER_INLINE static vector ceil(vector x) { return xsimd::ceil(batch(x)).data; }
  SINTER_INLINE static vector trunc(vector x) { return xsimd::trunc(batch(x)).data; }
  SINTER_INLINE static vector rint(vector x) { return xsimd::nearbyint(batch(x)).data; }
  SINTER_INLINE static vector min(vector x, vector y) {
    return xsimd::min(batch(x), batch(y)).data;
  }

  /// `x < y ? x : y`, which is what x86 means by a minimum.
  SINTER_INLINE static vector less_or_second(vector x, vector y) {
#if defined(__SSE2__)
    constexpr bool single = std::same_as<T, float>;
    if constexpr (sizeof(vector) == 64 && single) {
      return _mm512_min_ps(x, y);
    } else if constexpr (sizeof(vector) == 64) {
      return _mm512_min_pd(x, y);
    } else if constexpr (sizeof(vector) == 32 && single) {
      return _mm256_min_ps(x, y);
    } else if constexpr (sizeof(vector) == 32) {
      return _mm256_min_pd(x, y);
    } else if constexpr (single) {
      return _mm_min_ps(x, y);
    } else {
      return _mm_min_pd(x, y);
    }
#else
    return select(less(x, y), x, y);
#endif
  }

  SINTER_INLINE static condition less(vector x, vector y) { return (batch(x) < batch(y)).data; }
  SINTER_INLINE static condition less_equal(vector x, vector y) {
    return (batch(x) <= batch(y)).data;
  }
  SINTER_INLINE static condition equal(vector x, vector y) { return (batch(x) == batch(y)).data; }
  SINTER_INLINE static vector select(condition c, vector x, vector y) {
    return xsimd::select(flags(c), batch(x), batch(y)).data;
  }

  /// x where `sign` has its sign bit set, and y elsewhere.
  SINTER_INLINE static vector select_by_sign(vector sign, vector x, vector y) {
    const auto bits = reinterpret_cast<vector_t<std::make_signed_t<bits_t<T>>, lanes>>(sign);
#if defined(__AVX2__) || defined(__aarch64__)
    return bits < 0 ? x : y;
#elif defined(__SSE4_1__)
    return select(reinterpret_cast<condition>(bits), x, y); // It reads only the sign bits.
#else
    return select(reinterpret_cast<condition>(bits >> (8 * sizeof(T) - 1)), x, y);
#endif
  }

  SINTER_INLINE static condition invert(condition c) { return (~flags(c)).data; }
  SINTER_INLINE static condition both(condition c, condition d) {
    return (flags(c) & flags(d)).data;
  }
  SINTER_INLINE static condition either(condition c, condition d) {
#if defined(__clang__) && defined(__AVX512F__)
    // LLVM 19 never finishes compiling an `or` of two mask registers that also select.
    if constexpr (sizeof(condition) != sizeof(vector)) {
      asm("" : "+k"(c), "+k"(d));
    }
#endif
    return (flags(c) | flags(d)).data;
  }
  SINTER_INLINE static bool all(condition c, auto... rest) {
    ((c = both(c, rest)), ...);
    return xsimd::all(flags(c));
  }

  /// All ones or all zeros in each lane, and back. On AVX-512 a condition is a bit for each lane.
  SINTER_INLINE static vector flags_of(condition c) {
    if constexpr (sizeof(condition) == sizeof(vector)) {
      return reinterpret_cast<vector>(c);
    } else {
      return select(c, real(integers(~bits_t<T>{0})), vector{});
    }
  }
  SINTER_INLINE static condition condition_of(vector x) {
    if constexpr (sizeof(condition) == sizeof(vector)) {
      return reinterpret_cast<condition>(x);
    } else {
      return invert(equal(x, vector{}));
    }
  }

  SINTER_INLINE static vector and_bits(vector x, vector y) { return (batch(x) & batch(y)).data; }
  SINTER_INLINE static vector or_bits(vector x, vector y) { return (batch(x) | batch(y)).data; }
  SINTER_INLINE static vector xor_bits(vector x, vector y) { return (batch(x) ^ batch(y)).data; }
  SINTER_INLINE static vector add_bits(vector x, bits_t<T> y) {
    return real(whole(x) + integers(y));
  }
  SINTER_INLINE static vector shift_left(vector x, int count) { return real(whole(x) << count); }
  SINTER_INLINE static vector shift_right(vector x, int count) { return real(whole(x) >> count); }

private:
  // xsimd's bitwise_cast has changed its signature; the registers have not.
  SINTER_INLINE static integers whole(vector x) {
    return reinterpret_cast<typename integers::register_type>(x);
  }
  SINTER_INLINE static vector real(const integers& x) { return reinterpret_cast<vector>(x.data); }
};

#if defined(__F16C__) || defined(__aarch64__)
inline constexpr bool converts_halves = true;
#else
inline constexpr bool converts_halves = false;
#endif

/// A register of floats from as many float16s, and back. Only if the target `converts_halves`.
template <class Half, class = unit<float>>
SINTER_INLINE auto load_half_register([[maybe_unused]] const Half* from) {
#if defined(__F16C__) && defined(__AVX512F__)
  return _mm512_cvtph_ps(_mm256_loadu_si256(reinterpret_cast<const __m256i_u*>(from)));
#elif defined(__F16C__)
  return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i_u*>(from)));
#elif defined(__aarch64__)
  return vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(reinterpret_cast<const std::uint8_t*>(from))));
#endif
}

template <class Half, class Vector>
SINTER_INLINE void store_half_register([[maybe_unused]] Half* to, [[maybe_unused]] Vector x) {
#if defined(__F16C__) && defined(__AVX512F__)
  _mm256_storeu_si256(reinterpret_cast<__m256i_u*>(to),
                      _mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
#elif defined(__F16C__)
  _mm_storeu_si128(reinterpret_cast<__m128i_u*>(to), _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
#elif defined(__aarch64__)
  vst1_u8(reinterpret_cast<std::uint8_t*>(to), vreinterpret_u8_f16(vcvt_f16_f32(x)));
#endif
}

} // namespace sinter::detail::inline SINTER_ISA::simd

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
