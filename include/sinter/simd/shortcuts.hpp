// Operations that the vector math gets from one instruction on some targets, and from several, with
// the same bits, on the others.
#pragma once

#include <sinter/simd/pack.hpp>

#include <concepts>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>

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

/// A pack, spelt so that the indices of its registers are deduced.
template <class T, std::size_t Lanes, std::size_t... I>
using indexed_pack = pack<T, Lanes, std::index_sequence<I...>>;

/// The bits of a positive number's exponent, less their bias. So an infinity has a finite one.
template <real_pack P>
SINTER_INLINE P exponent_field(const P& x) {
  using T = typename P::value_type;
  // They become the lowest bits of a number whose last place is 1.
  constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  constexpr auto whole = static_cast<T>(bits_t<T>{1} << fraction_bits);
  return ((x >> fraction_bits) | whole) - (whole + (std::numeric_limits<T>::max_exponent - 1));
}

/// The same, for a positive normal number.
template <class T, std::size_t Lanes, std::size_t... I>
SINTER_INLINE pack<T, Lanes> exponent_of(const indexed_pack<T, Lanes, I...>& x) {
  using one = typename pack<T, Lanes>::one;
  if constexpr (requires { one::has_extensions(); }) {
    if (one::has_extensions()) {
      return {one::exponent(x.part[I])...};
    }
  }
  return exponent_field(x);
}

/// x, moved in to within a limit of 0. What becomes of a NaN depends on the target.
template <class T, std::size_t Lanes, std::size_t... I>
SINTER_INLINE pack<T, Lanes> limited(const indexed_pack<T, Lanes, I...>& x,
                                     std::type_identity_t<T> limit) {
  using one = typename pack<T, Lanes>::one;
  if constexpr (requires { one::has_extensions(); }) {
    if (one::has_extensions()) {
      return {one::limited(x.part[I], one::broadcast(limit))...};
    }
  }
  return at_most(abs(x), limit) | (x & -T{0});
}

// Positive floats are in the order of their bits. So a test of a pack's range can first merge its
// registers, by integer operations, and then needs only one comparison. The lower 32 bits of a
// double get mixed up by that, so those of a limit must be 0.

template <class P>
concept merges_registers = (P::lanes > P::one::lanes) &&
                           requires(const P& x) { P::one::greater_words(x.part[0], x.part[0]); };

/// The greatest or the least of a pack's registers.
template <bool Greatest, class T, std::size_t Lanes, std::size_t... I>
SINTER_INLINE auto merged(const indexed_pack<T, Lanes, 0, I...>& x) {
  using one = typename pack<T, Lanes>::one;
  auto best = x.part[0];
  ((best = Greatest ? one::greater_words(best, x.part[I]) : one::lesser_words(best, x.part[I])),
   ...);
  return pack<T, one::lanes>(best);
}

/// all(size < limit), for numbers that are not negative. A NaN with its sign bit set may pass.
template <real_pack P>
SINTER_INLINE bool all_below(const P& size, typename P::value_type limit) {
  if constexpr (merges_registers<P>) {
    return all(merged<true>(size) < limit);
  } else {
    return all(size < limit);
  }
}

/// all(low <= x & x < high), for positive limits.
template <real_pack P>
SINTER_INLINE bool all_between(const P& x, typename P::value_type low,
                               typename P::value_type high) {
  if constexpr (merges_registers<P>) {
    return all((merged<false>(x) >= low) & (merged<true>(x) < high));
  } else {
    return all((x >= low) & (x < high));
  }
}

/// After calls that passed whole registers: code for SSE is slow while their upper parts are in
/// use.
SINTER_INLINE void release_registers() {
#if defined(__AVX__)
  _mm256_zeroupper();
#endif
}

} // namespace sinter::detail::inline SINTER_ISA::simd
