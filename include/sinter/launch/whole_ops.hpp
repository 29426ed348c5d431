// The function for each stage that takes whole arrays, in either engine. Each runs on one thread,
// in the order of its elements. If it throws, it has written nothing.
#pragma once

#include <sinter/launch/indexed.hpp>
#include <sinter/launch/tables.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sinter::detail::inline SINTER_ISA {

template <class Index = std::int64_t>
void number_elements(const whole_arrays& all) {
  const run positions{all.result.data, sizeof(Index)};
  for (Index i = 0, size = static_cast<Index>(all.result.extents.size()); i < size; ++i) {
    positions.set(i, i);
  }
}

/// `Type` is that of the first operand. It is null if the op does not take that, or only copies.
template <array_kind Kind, dtype Type>
constexpr whole_op whole_op_for() {
  using T = storage_t<Type>;
  if constexpr (Kind == array_kind::gather) {
    return indexed_elements<>::gather<std::array<std::byte, sizeof(T)>>;
  } else if constexpr (Kind == array_kind::scatter && Type != dtype::float16) {
    // Unsigned integers wrap.
    return indexed_elements<>::scatter<mp_eval_if_c<!is_integer(Type), T, std::make_unsigned_t, T>>;
  } else if constexpr (Kind == array_kind::positions) {
    return number_elements<>;
  } else if constexpr (is_search(Kind) && std::is_arithmetic_v<T> &&
                       (std::is_floating_point_v<T> || sizeof(T) == 8)) {
    return sorted_table < T, Kind == array_kind::search_right > ::search;
  } else if constexpr (Kind == array_kind::spline && std::is_floating_point_v<T>) {
    return solve_spline<T>;
  } else {
    return nullptr;
  }
}

} // namespace sinter::detail::inline SINTER_ISA
