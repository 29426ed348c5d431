// The user's own xsimd batches, as arguments and results of a fused function.
#pragma once

#include <sinter/core/numbers.hpp>
#include <sinter/simd/batch.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <type_traits>

namespace sinter::detail::inline SINTER_ISA::simd {

/// For a batch: its `element` type and its number of `lanes`, and the way to and from memory.
template <class Batch>
struct user_batch {};

template <class T, class Architecture>
struct user_batch<xsimd::batch<T, Architecture>> {
  using element = T;
  static constexpr std::size_t lanes = xsimd::batch<T, Architecture>::size;

  SINTER_INLINE static std::array<T, lanes> lanes_in(const xsimd::batch<T, Architecture>& x) {
    std::array<T, lanes> all; // NOLINT(*-member-init): filled below
    x.store_unaligned(all.data());
    return all;
  }

  using part = decltype(real_part(T{}));

  /// Whether a batch of the same architecture holds as many of these.
  template <class U>
  static constexpr bool holds =
      std::is_same_v<U, bool> || (!half<U> && sizeof(real_part(U{})) == sizeof(part));

  template <class U>
  SINTER_INLINE static auto batch_of(const std::array<U, lanes>& all) {
    if constexpr (std::is_same_v<U, bool>) {
      using real = xsimd::batch<part, Architecture>;
      std::array<part, lanes> numbers; // NOLINT(*-member-init): filled below
      std::copy(all.begin(), all.end(), numbers.begin());
      return real::load_unaligned(numbers.data()) == real(part{1});
    } else {
      return xsimd::batch<U, Architecture>::load_unaligned(all.data());
    }
  }
};

template <class T, class Architecture>
struct user_batch<xsimd::batch_bool<T, Architecture>> : user_batch<xsimd::batch<T, Architecture>> {
  using element = bool;
  using numbers = xsimd::batch<T, Architecture>;

  SINTER_INLINE static auto lanes_in(const xsimd::batch_bool<T, Architecture>& x) {
    const auto ones = user_batch<numbers>::lanes_in(xsimd::select(x, numbers(T{1}), numbers(T{0})));
    std::array<bool, numbers::size> all; // NOLINT(*-member-init): filled below
    std::copy(ones.begin(), ones.end(), all.begin());
    return all;
  }
};

template <class T>
concept is_user_batch = requires { typename user_batch<T>::element; };

} // namespace sinter::detail::inline SINTER_ISA::simd
