// A 128-bit hash of structure. Equal digests are taken to mean equal graphs.
#pragma once

#include <cstdint>
#include <string_view>

namespace sinter::detail {

struct digest {
  std::uint64_t high = 0x243f6a8885a308d3;
  std::uint64_t low = 0x13198a2e03707344;

  friend constexpr bool operator==(digest, digest) = default;
};

/// The finalizer of SplitMix64: a bijection in which every bit reaches every other.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// Permutes the state before the new part enters, so that order matters and nothing cancels.
constexpr digest absorb(digest state, digest part) {
  const std::uint64_t high = scramble(state.high + state.low) + part.high;
  const std::uint64_t low = scramble(state.low ^ high) + part.low;
  return {high + (low << 1), low};
}

constexpr digest absorb(digest state, std::uint64_t word) {
  return absorb(state, digest{word, scramble(word)});
}

constexpr digest digest_of(std::string_view text) {
  digest state;
  for (const char c : text) {
    state = absorb(state, static_cast<unsigned char>(c));
  }
  return state;
}

} // namespace sinter::detail
