// Copying a small matrix into its transpose, by squares that are turned in registers.
#pragma once

#include <sinter/simd/pack.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace sinter::detail::inline SINTER_ISA {

/// The elements of each row lie side by side.
struct rows_in_memory {
  std::byte* first;
  std::ptrdiff_t step;

  [[nodiscard]] SINTER_INLINE rows_in_memory from(std::ptrdiff_t row, std::ptrdiff_t bytes) const {
    return {first + row * step + bytes, step};
  }
};

template <class Bits, std::ptrdiff_t Side>
SINTER_INLINE void transpose_square(rows_in_memory to, rows_in_memory from) {
  // MinGW cannot compile a variable of the second type without optimization.
  using row [[gnu::vector_size(Side * sizeof(Bits))]] = Bits;
  using stored [[gnu::vector_size(Side * sizeof(Bits)), gnu::aligned(1), gnu::may_alias]] = Bits;
  const auto at = [](rows_in_memory all, std::ptrdiff_t i) { return all.first + i * all.step; };
  const row a = *reinterpret_cast<const stored*>(at(from, 0));
  if constexpr (Side == 1) {
    *reinterpret_cast<stored*>(at(to, 0)) = a;
  } else if constexpr (const row b = *reinterpret_cast<const stored*>(at(from, 1)); Side == 2) {
    *reinterpret_cast<stored*>(at(to, 0)) = __builtin_shufflevector(a, b, 0, 2);
    *reinterpret_cast<stored*>(at(to, 1)) = __builtin_shufflevector(a, b, 1, 3);
  } else {
    const row c = *reinterpret_cast<const stored*>(at(from, 2));
    const row d = *reinterpret_cast<const stored*>(at(from, 3));
    const row even_ab = __builtin_shufflevector(a, b, 0, 4, 2, 6);
    const row odd_ab = __builtin_shufflevector(a, b, 1, 5, 3, 7);
    const row even_cd = __builtin_shufflevector(c, d, 0, 4, 2, 6);
    const row odd_cd = __builtin_shufflevector(c, d, 1, 5, 3, 7);
    *reinterpret_cast<stored*>(at(to, 0)) = __builtin_shufflevector(even_ab, even_cd, 0, 1, 4, 5);
    *reinterpret_cast<stored*>(at(to, 1)) = __builtin_shufflevector(odd_ab, odd_cd, 0, 1, 4, 5);
    *reinterpret_cast<stored*>(at(to, 2)) = __builtin_shufflevector(even_ab, even_cd, 2, 3, 6, 7);
    *reinterpret_cast<stored*>(at(to, 3)) = __builtin_shufflevector(odd_ab, odd_cd, 2, 3, 6, 7);
  }
}

/// The source has so many rows and columns, and does not overlap the target. The last square in
/// each direction may overlap the one before.
template <class Bits, std::ptrdiff_t Side = simd::register_lanes<Bits> < 4 ? 2 : 4>
void transpose_into(rows_in_memory to, rows_in_memory from, std::ptrdiff_t rows,
                    std::ptrdiff_t columns) {
  if constexpr (Side != 1) {
    if (std::min(rows, columns) < Side) {
      transpose_into<Bits, Side / 2>(to, from, rows, columns);
      return;
    }
  }
  constexpr std::ptrdiff_t width = sizeof(Bits);
  for (std::ptrdiff_t i = 0; i < rows; i += Side) {
    const std::ptrdiff_t row = std::min(i, rows - Side);
    for (std::ptrdiff_t j = 0; j < columns; j += Side) {
      const std::ptrdiff_t column = std::min(j, columns - Side);
      transpose_square<Bits, Side>(to.from(column, row * width), from.from(row, column * width));
    }
  }
}

} // namespace sinter::detail::inline SINTER_ISA
