// The types a value can have, and how two of them combine.
#pragma once

#include <boost/mp11/algorithm.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace sinter {

enum class dtype : std::uint8_t {
  boolean,
  float32,
  float64,
  /// A plain number. It is computed as a double, and adopts the type of any float it meets.
  weak_real,
};

namespace detail {

using namespace boost::mp11;

using storage_types = mp_list<bool, float, double, double>;

/// The C++ type that holds a value of this dtype.
template <dtype Type>
using storage_t = mp_at_c<storage_types, static_cast<std::size_t>(Type)>;

template <class T>
concept element = mp_contains<storage_types, T>::value;

template <class T>
concept number = std::is_arithmetic_v<T>;

template <element T>
inline constexpr dtype dtype_of = static_cast<dtype>(mp_find<storage_types, T>::value);

template <number T>
inline constexpr dtype weak_dtype_of = std::same_as<T, bool> ? dtype::boolean : dtype::weak_real;

/// NumPy 2's promotion.
constexpr dtype promote(dtype a, dtype b) {
  if (a == b) {
    return a;
  }
  const dtype low = a < b ? a : b;
  const dtype high = a < b ? b : a;
  if (high != dtype::weak_real) {
    return high;
  }
  return low == dtype::boolean ? dtype::float64 : low;
}

constexpr std::string_view name_of(dtype type) {
  constexpr std::string_view names[] = {"bool", "float32", "float64", "number"};
  return names[static_cast<std::size_t>(type)];
}

} // namespace detail
} // namespace sinter
