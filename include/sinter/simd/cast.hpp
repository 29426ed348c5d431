// Packs of every dtype: which class holds them, how they get to and from memory, and casts.
#pragma once

#include <sinter/core/dtype.hpp>
#include <sinter/simd/complex.hpp>
#include <sinter/simd/half.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace sinter::detail::inline SINTER_ISA::simd {

/// Conditions are masks as wide as a `Carrier`.
template <class T, std::size_t Lanes, class Carrier>
struct holder {
  using type = pack<T, Lanes>;
};

template <std::size_t Lanes, class Carrier>
struct holder<bool, Lanes, Carrier> {
  using type = mask<Carrier, Lanes>;
};

template <class T, std::size_t Lanes, class Carrier>
struct holder<std::complex<T>, Lanes, Carrier> {
  using type = complex_pack<pack<T, Lanes>>;
};

template <class P, class T>
SINTER_INLINE P load(const T* from) {
  if constexpr (std::same_as<T, float16>) {
    return load_halves<P::lanes>(from);
  } else {
    return P::load(from);
  }
}

template <class T, class P>
SINTER_INLINE void store(T* to, const P& x) {
  if constexpr (std::same_as<T, float16>) {
    store_halves(to, x);
  } else {
    x.store(to);
  }
}

/// Whether the target has an instruction that converts a register of doubles to int64.
#if defined(__AVX512DQ__) || defined(__aarch64__)
inline constexpr bool converts_longs = true;
#else
inline constexpr bool converts_longs = false;
#endif

/// Towards zero, to the nearest integer that U has. NaN becomes 0.
template <std::integral U, real_pack P>
SINTER_INLINE pack<U, P::lanes> saturate(const P& x) {
  using T = typename P::value_type;
  using limits = std::numeric_limits<U>;
  constexpr auto least = static_cast<T>(limits::min());
  constexpr T beyond = 2 * static_cast<T>(std::uint64_t{1} << (limits::digits - 1));

  if constexpr (std::same_as<T, double> && std::same_as<U, std::int64_t> && !converts_longs) {
    // A sum leaves a small whole number in the lowest bits.
    constexpr double rounder = 0x1.8p52;
    if (all(abs(x) < 0x1p51)) {
      return (trunc(x) + rounder).template as<U>() - std::bit_cast<U>(rounder);
    }
  }
  P above = select(x > least, x, least);
  if constexpr (limits::is_signed) {
    above = select(x == x, above, 0);
  }
  if constexpr (limits::digits <= std::numeric_limits<T>::digits) {
    return lesser(above, beyond - 1).template to<U>();
  } else {
    const auto fits = above < beyond;
    return select(fits, select(fits, above, 0).template to<U>(), limits::max());
  }
}

/// The kernel of a cast to the storage type U.
template <class P, class U>
SINTER_INLINE auto cast_lanes(const P& x, std::type_identity<U> /*to*/) {
  using T = typename P::value_type;
  if constexpr (std::same_as<U, bool>) {
    return x != P(T{});
  } else if constexpr (is_std_complex<U>) {
    using part = pack<typename U::value_type, P::lanes>;
    if constexpr (complex_valued<P>) {
      return from_parts(x.re.template to<typename U::value_type>(),
                        x.im.template to<typename U::value_type>());
    } else {
      return from_parts(x.template to<typename U::value_type>(), part(0));
    }
  } else if constexpr (complex_valued<P>) {
    return cast_lanes(x.re, std::type_identity<U>{}); // Already refused; this ends the errors.
  } else if constexpr (std::same_as<U, float16> && real_pack<P>) {
    return rounded_to_half(x).template to<float>();
  } else if constexpr (std::same_as<U, float16>) {
    const auto exact_or_too_large = x.template to<float>();
    return sizeof(T) == 1 ? exact_or_too_large : rounded_to_half(exact_or_too_large);
  } else if constexpr (std::integral<U> && real_pack<P>) {
    return saturate<U>(x);
  } else {
    return x.template to<U>();
  }
}

} // namespace sinter::detail::inline SINTER_ISA::simd

namespace sinter::detail {

/// Whether an op has a kernel for these packs, or for these numbers.
template <class Op, class... Operands>
concept evaluates = requires(const Operands&... x) { Op::eval(x...); };

} // namespace sinter::detail
