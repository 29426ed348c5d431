// Packs and masks: a fixed number of lanes, in as many registers as they take.
//
// Every value in a kernel has the same number of lanes, whatever its width, so a pack of doubles
// holds twice the registers of a pack of floats. Each operation goes through all the registers
// before the next begins, which interleaves independent work and hides latency.
#pragma once

#include <sinter/simd/batch.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <utility>

namespace sinter::detail::simd {

template <class T>
inline constexpr std::size_t register_lanes = unit<T>::lanes;

template <class T, std::size_t Lanes, class = std::make_index_sequence<Lanes / register_lanes<T>>>
struct pack;

/// The result of comparing packs of T.
template <class T, std::size_t Lanes, class = std::make_index_sequence<Lanes / register_lanes<T>>>
struct mask;

template <class T, std::size_t Lanes, std::size_t... I>
struct pack<T, Lanes, std::index_sequence<I...>> {
  static_assert(Lanes == sizeof...(I) * register_lanes<T>, "a pack is whole registers");

  using value_type = T;
  using mask_type = mask<T, Lanes>;
  using one = unit<T>;
  using self = const pack&;
  static constexpr std::size_t lanes = Lanes;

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

  /// Each lane converted to U. Compilers vectorize this copy better than xsimd converts.
  template <class U>
  [[nodiscard]] SINTER_INLINE auto to() const {
    if constexpr (std::same_as<T, U>) {
      return *this;
    } else if constexpr (std::same_as<U, bool>) {
      return *this != 0;
    } else {
      T from[Lanes];
      U converted[Lanes];
      store(from);
#pragma GCC unroll 128
      for (std::size_t i = 0; i < Lanes; ++i) {
        converted[i] = static_cast<U>(from[i]);
      }
      return pack<U, Lanes>::load(converted);
    }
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

  // The rest treats each lane as its bits.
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
  SINTER_INLINE friend pack add_bits(self x, bits_t<T> n) {
    return {one::add_bits(x.part[I], n)...};
  }

private:
  SINTER_INLINE pack(typename one::vector each, std::true_type /*repeated*/)
      : part{(void(I), each)...} {}
};

template <class T, std::size_t Lanes, std::size_t... I>
struct mask<T, Lanes, std::index_sequence<I...>> {
  using value_type = bool;
  using numbers = pack<T, Lanes>;
  using one = unit<T>;
  using self = const mask&;
  static constexpr std::size_t lanes = Lanes;

  typename one::condition part[sizeof...(I)];

  mask() = default;
  SINTER_INLINE mask(std::same_as<bool> auto value) : mask(numbers(value ? 1 : 0) > 0) {}
  SINTER_INLINE mask(decltype(void(I), typename one::condition{})... parts) : part{parts...} {}

  SINTER_INLINE static mask load(const bool* from) {
    T values[Lanes];
    std::copy_n(from, Lanes, values);
    return numbers::load(values) > 0;
  }
  SINTER_INLINE void store(bool* into) const {
    T values[Lanes];
    to<T>().store(values);
    std::transform(values, values + Lanes, into, [](T value) { return value > 0; });
  }

  /// Ones and zeros.
  template <class U>
  [[nodiscard]] SINTER_INLINE pack<U, Lanes> to() const {
    return select(*this, numbers(1), numbers(0)).template to<U>();
  }

  /// The same lanes, as wide as a U.
  template <class U, class Parts>
  SINTER_INLINE operator mask<U, Lanes, Parts>() const {
    return to<U>() > 0;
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
};

template <class P>
concept real_pack = std::floating_point<typename P::value_type>;

template <class P>
SINTER_INLINE auto lanes_of(const P& x) {
  std::array<typename P::value_type, P::lanes> values; // NOLINT(*-member-init): filled below
  x.store(values.data());
  return values;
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

/// `result`, with the lanes that are not `common` recomputed one by one as scalar(operands...).
template <real_pack P, class Scalar, std::same_as<P>... Operands>
[[gnu::noinline]] P mend_lanes(const P& result, const typename P::mask_type& common, Scalar scalar,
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

} // namespace sinter::detail::simd
