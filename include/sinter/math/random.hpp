// The counter-based generator Philox4x32-10 of Salmon, Moraes, Dror and Shaw, on packs.
#pragma once

#include <sinter/math/basics.hpp>

#include <bit>
#include <cstdint>

namespace sinter::detail::inline SINTER_ISA::math {

/// Each word is the lower half of a 64-bit lane. The upper half means nothing.
template <class P>
struct philox_words {
  P at[4];
};

/// The key is two words, and the counter four, each with its lower word first.
template <class P>
SINTER_INLINE philox_words<P> philox(const P& key, const P& low, const P& high) {
  philox_words<P> state{{low, low >> 32, high, high >> 32}};
  const P upper_key = key >> 32;
#pragma GCC unroll 10
  for (std::uint32_t round = 0; round < 10; ++round) {
    const P first = word_product(state.at[0], 0xd251'1f53);
    const P second = word_product(state.at[2], 0xcd9e'8d57);
    state.at[0] = second >> 32 ^ (state.at[1] ^ add_bits(key, round * 0x9e37'79b9U));
    state.at[1] = second;
    state.at[2] = first >> 32 ^ (state.at[3] ^ add_bits(upper_key, round * 0xbb67'ae85U));
    state.at[3] = first;
  }
  return state;
}

/// The first two words of that, as one number.
template <class P>
SINTER_INLINE P random_bits(const P& key, const P& low, const P& high) {
  const philox_words<P> words = philox(key, low, high);
  return (words.at[0] & 0xffff'ffff) | words.at[1] << 32;
}

/// The middle of one of 2^52 equal parts of (0, 1), which the highest bits choose.
template <class P>
SINTER_INLINE auto unit_interval(const P& bits) {
  return (bits >> 12 | std::bit_cast<std::uint64_t>(1.0)).template as<double>() - (1 - 0x1p-53);
}

} // namespace sinter::detail::inline SINTER_ISA::math
