// The arguments and outputs of a dense call. To make an `any_argument` of each would cost a third
// as much as a cheap loop on some thousand elements.
#pragma once

#include <sinter/runtime/compile/argument.hpp>
#include <sinter/runtime/compile/native_entry.hpp>

#include <cstdint>

namespace sinter::detail::runtime::exec {

template <class T>
concept flat_range = readable_array<T> && flat<T>;

inline flat_argument flat_number(dtype type, std::uint64_t bits, double imaginary) {
  flat_argument brief{flat_argument::form::number, type, false, {}, {}};
  brief.bits = bits;
  brief.imaginary = imaginary;
  return brief;
}

/// For a number, or an array whose axes merge into one of this length.
inline flat_argument flattened(const given& full, std::size_t length = 1) {
  using enum flat_argument::form;
  if (!full.is_range) {
    return flat_number(full.type, full.bits, full.imaginary);
  }
  return {full.where.extents.rank() == 0 ? single : range,
          full.type,
          full.is_writable,
          {full.where.data},
          {length}};
}

template <class T>
flat_argument flat_input(T& input) {
  if constexpr (flat_range<T>) {
    const auto all = elements_in(input);
    return {flat_argument::form::range,
            array_dtype<T>,
            writable_array<T>,
            {const_cast<void*>(static_cast<const void*>(all.data()))},
            {all.size()}};
  } else {
    return flat_number(weak_dtype_of<decltype(real_part(input))>, weak_bits(real_part(input)),
                       imaginary_part(input));
  }
}

template <class T>
flat_argument flat_output(T& output) {
  if constexpr (element<T>) {
    return {flat_argument::form::single, dtype_of<T>, true, {&output}, {}};
  } else {
    return flat_input(output);
  }
}

/// The `any_argument` for an output.
inline any_argument in_full(const flat_argument& brief) {
  const shape extents = brief.is == flat_argument::form::range ? shape{brief.length} : shape{};
  return brief.is_writable
             ? any_argument(brief.type, brief.data, extents)
             : any_argument(brief.type, static_cast<const void*>(brief.data), extents);
}

} // namespace sinter::detail::runtime::exec
