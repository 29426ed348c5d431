// Packs and masks: a fixed number of lanes, in as many registers as they take.
//
// Every value in a kernel has the same number of lanes, whatever its width, so a pack of doubles
// holds twice the registers of a pack of floats, and a pack of bytes may be part of one. Each
// operation goes through all the registers before the next begins, which interleaves independent
// work and hides latency.
#pragma once

#include <sinter/simd/batch.hpp>
#include <sinter/simd/resize.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <utility>

namespace sinter::detail::inline SINTER_ISA::simd {

template <class T>
inline constexpr std::size_t register_lanes = sizeof(typename unit<float>::vector) / sizeof(T);

#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr std::size_t register_count = 32;
#else
inline constexpr std::size_t register_count = 16;
#endif

/// Single numbers are computed in the smallest registers that round as the largest do, since those
/// have the least latency.
#if defined(__AVX512F__) && !defined(__FMA__)
inline constexpr std::size_t narrow_bytes = 64;
#else
inline constexpr std::size_t narrow_bytes = 16;
#endif

template <class T, std::size_t Lanes>
struct unit_for {
  using type = unit<T, std::gcd(Lanes, register_lanes<T>) * sizeof(T)>;
};

template <std::integral T, std::size_t Lanes>
struct unit_for<T, Lanes> {
  using type = integer_unit<T, std::gcd(Lanes, register_lanes<T>)>;
};

template <class T, std::size_t Lanes>
using parts_of = std::make_index_sequence<Lanes / unit_for<T, Lanes>::type::lanes>;

template <class T, std::size_t Lanes, class = parts_of<T, Lanes>>
struct pack;

/// The result of comparing packs of T.
template <class T, std::size_t Lanes, class = parts_of<T, Lanes>>
struct mask;

template <class T, std::size_t Lanes, std::size_t... I>
struct pack<T, Lanes, std::index_sequence<I...>> {
  using value_type = T;
  using mask_type = mask<T, Lanes>;
  using one = typename unit_for<T, Lanes>::type;
  using self = const pack&;
  static constexpr std::size_t lanes = Lanes;
  static_assert(Lanes == sizeof...(I) * one::lanes, "a pack of floats is whole registers");

  typename one::vector part[sizeof...(I)];

  pack() = default;
  ~pack() = default;

  // GCC would copy the whole in halves of registers, and the next load would wait for them.
  SINTER_INLINE pack(self other) : part{other.part[I]...} {}
  SINTER_INLINE pack& operator=(self other) {
    ((part[I] = other.part[I]), ...);
    return *this;
  }

  SINTER_INLINE pack(T value) : pack(one::broadcast(value), std::true_type{}) {}
  SINTER_INLINE pack(decltype(void(I), typename one::vector{})... parts) : part{parts...} {}

  SINTER_INLINE static pack load(const T* from) { return {one::load(from + I * one::lanes)...}; }
  SINTER_INLINE void store(T* to) const { (one::store(to + I * one::lanes, part[I]), ...); }

  /// Each lane as by static_cast, so a float must be within the range of an integer U.
  template <class U>
  [[nodiscard]] SINTER_INLINE pack<U, Lanes> to() const {
    if constexpr (std::same_as<T, U>) {
      return *this;
    } else {
      return pack<decltype(next_on_the_way<T, U>()), Lanes>::after(*this).template to<U>();
    }
  }

  template <class P>
  SINTER_INLINE static pack after(const P& step) {
    return {typename one::vector(resized<typename P::value_type, T, I>(
        step.part, std::make_index_sequence<one::lanes>{}))...};
  }

  /// The same bits, as lanes of another type of the same width.
  template <class U>
  [[nodiscard]] SINTER_INLINE pack<U, Lanes> as() const {
    return {typename pack<U, Lanes>::one::vector(part[I])...};
  }

  SINTER_INLINE friend pack operator-(self x) { return {-x.part[I]...}; }
  SINTER_INLINE friend pack operator+(self x, self y) { return {x.part[I] + y.part[I]...}; }
  SINTER_INLINE friend pack operator-(self x, self y) { return {x.part[I] - y.part[I]...}; }
  SINTER_INLINE friend pack operator*(self x, self y) {
    return {one::rounded(x.part[I] * y.part[I])...};
  }
  SINTER_INLINE friend pack operator/(self x, self y) { return {x.part[I] / y.part[I]...}; }

  /// x * y + z, rounded once where the target can.
  SINTER_INLINE friend pack muladd(self x, self y, self z) {
    return {one::muladd(x.part[I], y.part[I], z.part[I])...};
  }
  SINTER_INLINE friend pack sqrt(self x) { return {one::sqrt(x.part[I])...}; }
  SINTER_INLINE friend pack abs(self x) { return {one::abs(x.part[I])...}; }

  /// The sign of a zero may be lost.
  SINTER_INLINE friend pack floor(self x) { return {one::floor(x.part[I])...}; }
  SINTER_INLINE friend pack ceil(self x) { return {one::ceil(x.part[I])...}; }
  SINTER_INLINE friend pack trunc(self x) { return {one::trunc(x.part[I])...}; }
  SINTER_INLINE friend pack rint(self x) { return {one::rint(x.part[I])...}; }

  /// Either operand may come out of a tie or a NaN: xsimd's versions disagree.
  SINTER_INLINE friend pack lesser(self x, self y) { return {one::min(x.part[I], y.part[I])...}; }

  SINTER_INLINE friend mask_type operator<(self x, self y) {
    return {one::less(x.part[I], y.part[I])...};
  }
  SINTER_INLINE friend mask_type operator<=(self x, self y) {
    return {one::less_equal(x.part[I], y.part[I])...};
  }
  SINTER_INLINE friend mask_type operator==(self x, self y) {
    return {one::equal(x.part[I], y.part[I])...};
  }
  SINTER_INLINE friend mask_type operator>(self x, self y) { return y < x; }
  SINTER_INLINE friend mask_type operator>=(self x, self y) { return y <= x; }
  /// xsimd 8.1's own != is false for NaN.
  SINTER_INLINE friend mask_type operator!=(self x, self y) { return ~(x == y); }

  SINTER_INLINE friend pack select(const mask_type& c, self x, self y) {
    return {one::select(c.part[I], x.part[I], y.part[I])...};
  }
  /// x where `sign` has its sign bit set, and y elsewhere.
  SINTER_INLINE friend pack select_by_sign(self sign, self x, self y) {
    return {one::select_by_sign(sign.part[I], x.part[I], y.part[I])...};
  }

  // The rest treats each lane as its bits.
  SINTER_INLINE friend pack operator~(self x) { return {~x.part[I]...}; }
  SINTER_INLINE friend pack operator&(self x, self y) {
    return {one::and_bits(x.part[I], y.part[I])...};
  }
  SINTER_INLINE friend pack operator|(self x, self y) {
    return {one::or_bits(x.part[I], y.part[I])...};
  }
  SINTER_INLINE friend pack operator^(self x, self y) {
    return {one::xor_bits(x.part[I], y.part[I])...};
  }
  SINTER_INLINE friend pack operator<<(self x, int n) { return {one::shift_left(x.part[I], n)...}; }
  SINTER_INLINE friend pack operator>>(self x, int n) {
    return {one::shift_right(x.part[I], n)...};
  }
  SINTER_INLINE friend pack operator<<(self x, self n) {
    return {one::shift_left(x.part[I], n.part[I])...};
  }
  SINTER_INLINE friend pack operator>>(self x, self n) {
    return {one::shift_right(x.part[I], n.part[I])...};
  }
  SINTER_INLINE friend pack add_bits(self x, bits_t<T> n) {
    return {one::add_bits(x.part[I], n)...};
  }
  /// For lanes of 64 bits: the whole product of their lower 32 bits and a number.
  SINTER_INLINE friend pack word_product(self x, std::uint32_t n) {
    return {one::word_product(x.part[I], n)...};
  }

private:
  SINTER_INLINE pack(typename one::vector each, std::true_type /*repeated*/)
      : part{(void(I), each)...} {}
};

template <class T, std::size_t Lanes, std::size_t... I>
struct mask<T, Lanes, std::index_sequence<I...>> {
  using value_type = bool;
  using mask_type = mask;
  using numbers = pack<T, Lanes>;
  using one = typename numbers::one;
  using self = const mask&;
  static constexpr std::size_t lanes = Lanes;

  typename one::condition part[sizeof...(I)];

  mask() = default;
  SINTER_INLINE mask(std::same_as<bool> auto value) : mask(numbers(value ? 1 : 0) > 0) {}
  SINTER_INLINE mask(decltype(void(I), typename one::condition{})... parts) : part{parts...} {}

  SINTER_INLINE static mask load(const bool* from) {
    return of_flags(-pack<std::int8_t, Lanes>::load(reinterpret_cast<const std::int8_t*>(from)));
  }
  SINTER_INLINE void store(bool* into) const {
    (-flags().template to<std::int8_t>()).store(reinterpret_cast<std::int8_t*>(into));
  }

  /// As integers: -1 where it holds, and 0 elsewhere.
  [[nodiscard]] SINTER_INLINE auto flags() const {
    return numbers(one::flags_of(part[I])...).template as<signed_t<sizeof(T)>>();
  }
  SINTER_INLINE static mask of_flags(const auto& given) {
    const numbers resized = given.template to<signed_t<sizeof(T)>>().template as<T>();
    return {one::condition_of(resized.part[I])...};
  }

  /// The same lanes, as wide as a U.
  template <class U, class Parts>
  SINTER_INLINE operator mask<U, Lanes, Parts>() const {
    return mask<U, Lanes>::of_flags(flags());
  }

  /// Ones and zeros.
  template <class U>
  [[nodiscard]] SINTER_INLINE pack<U, Lanes> to() const {
    return select(*this, pack<U, Lanes>(1), 0);
  }

  SINTER_INLINE friend mask operator~(self c) { return {one::invert(c.part[I])...}; }
  SINTER_INLINE friend mask operator&(self c, self d) {
    return {one::both(c.part[I], d.part[I])...};
  }
  SINTER_INLINE friend mask operator|(self c, self d) {
    return {one::either(c.part[I], d.part[I])...};
  }
  SINTER_INLINE friend mask operator^(self c, self d) { return select(c, ~d, d); }
  SINTER_INLINE friend mask select(self c, self x, self y) { return (c & x) | (~c & y); }
  SINTER_INLINE friend bool all(self c) { return one::all(c.part[I]...); }

  // As the numbers 0 and 1, with sums that stop at 1.
  SINTER_INLINE friend mask operator+(self c, self d) { return c | d; }
  SINTER_INLINE friend mask operator*(self c, self d) { return c & d; }
  SINTER_INLINE friend mask operator<(self c, self d) { return ~c & d; }
  SINTER_INLINE friend mask operator<=(self c, self d) { return ~c | d; }
  SINTER_INLINE friend mask operator==(self c, self d) { return ~(c ^ d); }
  SINTER_INLINE friend mask operator!=(self c, self d) { return c ^ d; }
  SINTER_INLINE friend mask abs(self c) { return c; }
  SINTER_INLINE friend mask lesser(self c, self d) { return c & d; }
};

template <class P>
concept real_pack = std::floating_point<typename P::value_type>;

/// Of integers, or of conditions.
template <class P>
concept discrete_pack = std::integral<typename P::value_type>;

template <class P>
concept integer_pack = discrete_pack<P> && !std::same_as<typename P::value_type, bool>;

template <class P>
SINTER_INLINE auto lanes_of(const P& x) {
  std::array<typename P::value_type, P::lanes> values; // NOLINT(*-member-init): filled below
  x.store(values.data());
  return values;
}

/// The value of a pack or a mask whose lanes are all the same.
template <class P>
SINTER_INLINE typename P::value_type any_lane(const P& x) {
  if constexpr (std::same_as<typename P::value_type, bool>) {
    return all(x);
  } else {
    return lanes_of(x)[0];
  }
}

/// `function` of each register in turn. For rare paths, where interleaving would only be more code.
template <real_pack P>
[[gnu::noinline]] P register_by_register(P x, auto function) {
  using single = pack<typename P::value_type, P::one::lanes>;
#pragma GCC unroll 1
  for (auto& part : x.part) {
    part = function(single(part)).part[0];
  }
  return x;
}

/// `function` of the operands as doubles, one register at a time. For long functions, and those
/// that loop: a program has one copy of each, whatever the types and widths of its kernels.
template <real_pack P>
[[gnu::noinline]] P in_doubles(auto function, const P& x, const auto&... others) {
  using doubles = pack<double, P::lanes>;
  using single = pack<double, doubles::one::lanes>;
  const auto each = [function](doubles first, const auto&... rest) {
#pragma GCC unroll 1
    for (std::size_t i = 0; i < P::lanes / single::lanes; ++i) {
      first.part[i] = function(single(first.part[i]), single(rest.part[i])...).part[0];
    }
    return first;
  };
  return each(x.template to<double>(), others.template to<double>()...)
      .template to<typename P::value_type>();
}

/// `result`, with the lanes that are not `common` recomputed one by one as scalar(operands...).
/// That is a pointer, so that all functions on one type of pack share one loop.
template <class P, class... Operands>
[[gnu::noinline]] P recompute_lanes(
    const P& result, const typename P::mask_type& common,
    std::type_identity_t<typename P::value_type (*)(typename Operands::value_type...)> scalar,
    const Operands&... operands) {
  auto values = lanes_of(result);
  const auto keep = lanes_of(common);
  [&](const auto&... lanes) {
    for (std::size_t i = 0; i < P::lanes; ++i) {
      values[i] = keep[i] ? values[i] : scalar(lanes[i]...);
    }
  }(lanes_of(operands)...);
  return P::load(values.data());
}

/// scalar(operands...) of every lane.
template <class P, class Scalar, class... Operands>
P lane_by_lane(Scalar scalar, const Operands&... operands) {
  std::array<typename P::value_type, P::lanes> values; // NOLINT(*-member-init): filled below
  [&](const auto&... lanes) {
    for (std::size_t i = 0; i < P::lanes; ++i) {
      values[i] = scalar(lanes[i]...);
    }
  }(lanes_of(operands)...);
  return P::load(values.data());
}

} // namespace sinter::detail::inline SINTER_ISA::simd
