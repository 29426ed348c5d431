// From the C++ types of a call's arguments to the dtypes and kinds that a formula is traced with.
#pragma once

#include <sinter/array/extent.hpp>
#include <sinter/expr/make.hpp>

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace sinter::detail {

template <class T>
concept call_argument = number<T> || readable_range<const T>;

template <class... Given>
constexpr bool check_arguments() {
  static_assert((call_argument<Given> && ...),
                "sinter: an argument must be a number, or a contiguous range of float, double or "
                "bool, such as a std::vector or a std::span.");
  return (call_argument<Given> && ...);
}

/// What a call's arguments are to the formula.
template <class... Given>
struct call_signature {
  template <class T>
  static constexpr bool has_range = ([] {
    if constexpr (number<Given>) {
      return false;
    } else {
      return std::is_same_v<const range_element_t<const Given>, const T>;
    }
  }() || ...);

  /// Beside arrays a number is weak. Among numbers, only an integer is.
  template <class T>
  static constexpr dtype type_of() {
    if constexpr (!number<T>) {
      return dtype_of<std::remove_const_t<range_element_t<const T>>>;
    } else if constexpr (std::is_same_v<T, bool> || ((number<Given> && ...) && element<T>)) {
      return dtype_of<T>;
    } else {
      // With no float to adopt, weak is float64, and saying so spares the graph its conversions.
      return has_range<float> || (std::is_same_v<Given, float> || ...) ? dtype::weak_real
                                                                       : dtype::float64;
    }
  }

  /// The dtype of a result that is made of plain numbers alone.
  static constexpr dtype default_real =
      ((type_of<Given>() == dtype::float32) || ...) && ((type_of<Given>() != dtype::float64) && ...)
          ? dtype::float32
          : dtype::float64;

  template <class Root>
  using result =
      converted<Root, Root::info.type == dtype::weak_real ? default_real : Root::info.type>;

  template <std::size_t... I>
  static auto number_them(std::index_sequence<I...>)
      -> mp_list<argument<I, type_of<Given>(), !number<Given>>...>;
  using arguments = decltype(number_them(std::index_sequence_for<Given...>{}));
};

/// An argument as a kernel takes it.
template <class Argument, class T>
auto input_of(const T& given) {
  using stored = storage_t<Argument::info.type>;
  if constexpr (number<T>) {
    return static_cast<stored>(given);
  } else {
    return std::span<const stored>(span_of(given));
  }
}

} // namespace sinter::detail
