// The arguments and outputs of a dense call, which the caller checks inline. To make an
// `any_argument` of each would cost a third as much as a cheap loop on some thousand elements.
#pragma once

#include <sinter/array/merged_axes.hpp>
#include <sinter/runtime/compile/argument.hpp>

#include <cstdint>

namespace sinter::detail::runtime::exec {

/// What a port is, and its dtype, in one byte. That of a number is weak.
enum class port_form : std::uint8_t { number = 0, input = 32, output = 64, total = 96, none = 128 };

constexpr port_form operator+(port_form is, dtype type) {
  return static_cast<port_form>(static_cast<std::size_t>(is) + index_of(type));
}

constexpr bool is_number(port_form form) { return form < port_form::input; }

/// The forms of a call's arguments, and then those of its outputs.
struct call_forms {
  bare_span<const port_form> all;
  /// The same in one word, so that one comparison checks them; or 0 if they are too many.
  std::uint64_t key = 1;

  constexpr call_forms(bare_span<const port_form> forms) : all(forms) {
    for (const port_form each : forms) {
      key = key << 8U | static_cast<std::uint8_t>(each);
    }
    key = forms.size() < sizeof key ? key : 0;
  }
};

template <class T>
constexpr port_form argument_form() {
  if constexpr (number<T>) {
    return port_form::number + weak_dtype_of<T>;
  } else {
    return port_form::input + array_dtype<const T>;
  }
}

/// A number as a `given_number`, or else the array.
template <class T>
SINTER_INLINE decltype(auto) dense_argument(const T& given) {
  if constexpr (number<T>) {
    return given_number(given);
  } else {
    return given; // NOLINT(*-return-const-ref-from-parameter): it outlives the call
  }
}

} // namespace sinter::detail::runtime::exec
