// An op's kernel on a block of elements, from memory to memory.
#pragma once

#include <sinter/simd/cast.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// Masks are as wide as the first of these types that is not bool.
template <class T = std::int8_t, class... Rest>
struct carrier : mp_identity<T> {};

template <class... Rest>
struct carrier<bool, Rest...> : carrier<Rest...> {};

template <class T, class... Rest>
struct carrier<std::complex<T>, Rest...> : mp_identity<T> {};

/// The lanes in so many registers of the widest type, but at least a whole register of floats if
/// there are any. Narrow integers count as floats, so that they do not lengthen every block's
/// padding.
template <class... Ts>
constexpr std::size_t lanes_in(std::size_t registers) {
  const bool has_floats = ((part_of(dtype_of<Ts>) == dtype::float32) || ...);
  const std::size_t each = ((about(dtype_of<Ts>).width == 8) || ...) ? simd::register_lanes<double>
                                                                     : simd::register_lanes<float>;
  return std::max(registers * each, has_floats ? simd::register_lanes<float> : 0);
}

/// Repeats element `count - 1` up to `padded`. Any other padding could send a pack down a slow
/// path.
inline void pad(void* block, std::size_t width, std::size_t count, std::size_t padded) {
  std::byte* const last = static_cast<std::byte*>(block) + (count - 1) * width;
  const std::size_t wanted = (padded - count + 1) * width;
  for (std::size_t done = width; done < wanted; done *= 2) {
    std::memcpy(last + done, last, std::min(done, wanted - done));
  }
}

template <class Op, std::size_t Lanes, class Positions, class Result, class... Operands>
struct pack_loop;

template <class Op, std::size_t Lanes, std::size_t... I, class Result, class... Operands>
struct pack_loop<Op, Lanes, std::index_sequence<I...>, Result, Operands...> {
  template <class T>
  using pack = typename simd::holder<T, Lanes, typename carrier<Operands..., Result>::type>::type;

  /// `count` is a multiple of `Lanes`, and not 0. A pack is loaded before it is stored.
  static void run(void* result, const void* const* operands, std::size_t count) {
    const void* const from[] = {operands[I]...};
    std::size_t i = 0;
    do {
      const pack<Result> done =
          Op::eval(pack<Operands>::load(static_cast<const Operands*>(from[I]) + i)...);
      done.store(static_cast<Result*>(result) + i);
    } while ((i += Lanes) != count);
  }
};

template <class Op, std::size_t Lanes, class Result, class... Operands>
using on_packs = pack_loop<Op, Lanes, std::index_sequence_for<Operands...>, Result, Operands...>;

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
