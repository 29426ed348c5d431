// Operations that the vector math gets from one instruction on some targets, and from several, with
// the same bits, on the others.
#pragma once

#include <sinter/simd/pack.hpp>

#include <concepts>

// GCC 12 warns about its own AVX-512 intrinsics, wherever they are inlined.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

namespace sinter::detail::inline SINTER_ISA::simd {

/// The lesser of x and a limit that is a number. NaN stays NaN.
template <real_pack P>
SINTER_INLINE P at_most(P x, typename P::value_type limit) {
#pragma GCC unroll 16
  for (auto& part : x.part) {
    part = P::one::less_or_second(P::one::broadcast(limit), part);
  }
  return x;
}

/// After calls that passed whole registers: code for SSE is slow while their upper parts are in
/// use.
SINTER_INLINE void release_registers() {
#if defined(__AVX__)
  _mm256_zeroupper();
#endif
}

} // namespace sinter::detail::inline SINTER_ISA::simd

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
