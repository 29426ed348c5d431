// Casts between blocks. A few have a kernel, and the others are sequences of those in which only
// one step rounds, saturates or wraps.
#pragma once

#include <sinter/array/any_array.hpp>
#include <sinter/runtime/interpret/blocks.hpp>
#include <sinter/runtime/registry/op_entry.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// A step without a kernel changes no bit.
struct cast_step {
  dtype from;
  dtype to;
  block_kernel kernel;
};

template <dtype From, dtype To>
inline constexpr cast_step direct_cast{
    From, To,
    on_packs<cast_op<To>, lanes_in<held_t<From>, held_t<To>>(1), held_t<To>, held_t<From>>::run};

/// The kernel for a cast, or null if the cast takes several steps.
inline const cast_step* direct_step(dtype from, dtype to) {
  using enum dtype;
  // clang-format off
  static constexpr cast_step steps[] = {
      direct_cast<float32, float64>, direct_cast<float64, float32>,
      direct_cast<boolean, float32>, direct_cast<boolean, float64>, direct_cast<boolean, int32>,
      direct_cast<int32, float32>,   direct_cast<int32, float64>,
      direct_cast<int64, float32>,   direct_cast<int64, float64>,
      direct_cast<uint64, float32>,  direct_cast<uint64, float64>,

      direct_cast<int8, int32>,  direct_cast<int16, int32>,  direct_cast<int32, int64>,
      direct_cast<uint8, int32>, direct_cast<uint16, int32>, direct_cast<uint32, int64>,
      direct_cast<int32, int8>,  direct_cast<int32, int16>,  direct_cast<int64, int32>,

      direct_cast<float32, int32>,
      direct_cast<float64, int8>,   direct_cast<float64, int16>,
      direct_cast<float64, int32>,  direct_cast<float64, int64>,
      direct_cast<float64, uint8>,  direct_cast<float64, uint16>,
      direct_cast<float64, uint32>, direct_cast<float64, uint64>,

      direct_cast<int32, boolean>,   direct_cast<int64, boolean>,
      direct_cast<float64, boolean>, direct_cast<complex128, boolean>,

      direct_cast<float32, dtype::float16>, direct_cast<float64, dtype::float16>,
      direct_cast<float32, complex64>,      direct_cast<float64, complex128>,
      direct_cast<complex64, complex128>,   direct_cast<complex128, complex64>,
  };
  // clang-format on
  for (const cast_step& step : steps) {
    if (step.from == from && step.to == to) {
      return &step;
    }
  }
  return nullptr;
}

/// The next type with kernels of its own, which has all the values of this one.
constexpr dtype wider(dtype type) {
  if (is_inexact(type)) {
    return is_complex(type) ? dtype::complex128 : dtype::float64;
  }
  return about(type).width < 4 ? dtype::int32 : dtype::int64;
}

/// The first step from a held type to another dtype that is not weak.
inline cast_step step_towards(dtype from, dtype to) {
  if (const cast_step* step = direct_step(from, to)) {
    return *step;
  }
  if (is_complex(to) || to == dtype::float16) {
    return step_towards(from, about(part_of(to)).held);
  }
  if (is_integer(from) && is_integer(to) && about(from).width == about(to).width) {
    return {from, to, nullptr};
  }
  if (!is_inexact(from) && is_unsigned(to)) {
    return step_towards(from, at_least(dtype::int8, about(to).width));
  }
  return step_towards(from, from == dtype::int64 ? dtype::int32 : wider(from));
}

/// Copies any number of the caller's elements to a register, in their held type.
inline void fetch(void* to, const std::byte* from, dtype type, std::size_t count) {
  if (type != dtype::float16) {
    std::memcpy(to, from, count * bytes_of(type));
    return;
  }
  constexpr std::size_t lanes = simd::register_lanes<float>;
  for (std::size_t i = 0; i < count; i += lanes) {
    float16 halves[lanes]{};
    std::memcpy(halves, from + i * sizeof(float16), std::min(lanes, count - i) * sizeof(float16));
    simd::load_halves<lanes>(halves).store(static_cast<float*>(to) + i);
  }
}

/// Casts any number of a padded register's elements, and writes them to the caller's memory.
inline void deliver(std::byte* to, dtype wanted, const std::byte* from, dtype type,
                    std::size_t count) {
  if (type == wanted && type != dtype::float16) {
    std::memcpy(to, from, count * bytes_of(type));
    return;
  }
  using floats = simd::pack<float, simd::register_lanes<float>>;
  constexpr std::size_t stretch = 256;
  for (std::size_t start = 0; start < count; start += stretch) {
    const std::size_t valid = std::min(stretch, count - start);
    const std::size_t lanes = (valid + floats::lanes - 1) / floats::lanes * floats::lanes;
    alignas(64) std::byte turns[2][stretch * sizeof(std::complex<double>)];
    const void* current = from + start * bytes_of(about(type).held);
    const auto other = [&] { return turns[current == turns[0] ? 1 : 0]; };
    for (dtype reached = about(type).held; reached != wanted;) {
      const cast_step next = step_towards(reached, wanted);
      if (next.kernel != nullptr) {
        next.kernel(other(), &current, lanes);
        current = other();
      }
      reached = next.to;
    }
    if (wanted == dtype::float16) {
      for (std::size_t i = 0; i < lanes; i += floats::lanes) {
        simd::store_halves(reinterpret_cast<float16*>(other()) + i,
                           floats::load(static_cast<const float*>(current) + i));
      }
      current = other();
    }
    std::memcpy(to + start * bytes_of(wanted), current, valid * bytes_of(wanted));
  }
}

/// A `block_converter`.
inline void convert_block(std::byte* to, dtype wanted, const std::byte* from, dtype type,
                          std::size_t count) {
  constexpr std::size_t stretch = 256;
  alignas(64) std::byte held[stretch * sizeof(std::complex<double>)]{};
  for (std::size_t start = 0; start < count; start += stretch) {
    const std::size_t valid = std::min(stretch, count - start);
    fetch(held, from + start * bytes_of(type), type, valid);
    deliver(to + start * bytes_of(wanted), wanted, held, type, valid);
  }
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
