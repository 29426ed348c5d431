// Single numbers in a program: their bits, repeating one over a block, and the check on plain
// integers.
#pragma once

#include <sinter/array/any_array.hpp>
#include <sinter/core/numbers.hpp>
#include <sinter/runtime/interpret/blocks.hpp>
#include <sinter/runtime/interpret/program.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

constexpr std::uint32_t held_size(dtype type) {
  return static_cast<std::uint32_t>(bytes_of(about(type).held));
}

/// A constant's bits, and an imaginary part, as a kernel holds them. An integer starts with its low
/// bytes, so it is the same in every width.
inline scalar scalar_of(dtype type, std::uint64_t bits, double imaginary = 0) {
  const auto real = std::bit_cast<double>(bits);
  const auto both = []<class T>(T first, T second) {
    const T parts[sizeof(scalar) / sizeof(T)]{first, second};
    return std::bit_cast<scalar>(parts);
  };
  if (type == dtype::boolean || has_integer_bits(type)) {
    return both(type == dtype::boolean ? std::uint64_t{bits != 0} : bits, std::uint64_t{0});
  }
  return about(type).width == 8 ? both(real, imaginary)
                                : both(static_cast<float>(real), static_cast<float>(imaginary));
}

/// A copy of a constant size is one instruction.
SINTER_INLINE void copy_number(void* to, const void* from, std::size_t size) {
  if (size == sizeof(double)) {
    std::memcpy(to, from, sizeof(double));
  } else if (size == sizeof(float)) {
    std::memcpy(to, from, sizeof(float));
  } else {
    std::memcpy(to, from, size);
  }
}

/// Repeats its operand's first element.
template <class T>
void spread(void* result, const void* const* operands, std::size_t count) {
  using pack = typename simd::holder<T, lanes_in<T>(2), T>::type;
  T element;
  std::memcpy(&element, operands[0], sizeof element);
  const pack each = element;
  for (std::size_t i = 0; i < count; i += pack::lanes) {
    each.store(static_cast<T*>(result) + i);
  }
}

template <class T>
void copy(void* result, const void* const* operands, std::size_t count) {
  std::memmove(result, operands[0], count * sizeof(T));
}

template <class T>
void copy_first(void* result, const void* const* operands, std::size_t /*count*/) {
  std::memcpy(result, operands[0], sizeof(T));
}

/// The kernels that move elements of one width.
struct movers {
  block_kernel spreads;
  block_kernel copies;
};

template <class T>
inline constexpr movers movers_for{spread<T>, copy<T>};

inline const movers& movers_of(dtype type) {
  static constexpr movers by_width[] = {movers_for<std::int8_t>, movers_for<std::int16_t>,
                                        movers_for<std::int32_t>, movers_for<std::int64_t>,
                                        movers_for<std::complex<double>>};
  return by_width[std::countr_zero(held_size(type))];
}

/// Throws unless a plain integer fits. Its dtype and the wanted one are the next two operands.
inline void admit(void* /*result*/, const void* const* operands, std::size_t /*count*/) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, operands[0], sizeof bits);
  const dtype from{*static_cast<const std::uint8_t*>(operands[1])};
  const dtype to{*static_cast<const std::uint8_t*>(operands[2])};
  if (!is_in_range(bits, from, to)) {
    throw_misfit(bits, from, to);
  }
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
