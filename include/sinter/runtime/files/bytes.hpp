// Integers and elements as the bytes of a file.
#pragma once

#include <sinter/array/any_array.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace sinter::detail::files {

static_assert(std::endian::native == std::endian::little,
              "sinter: files need a little-endian machine.");

/// The lowest `width` bytes, lowest first.
inline std::string little_endian(std::uint64_t value, std::size_t width) {
  return {std::bit_cast<std::array<char, 8>>(value).data(), width};
}

/// Of the first 8 bytes, or as many as there are.
inline std::uint64_t from_little_endian(std::string_view bytes) {
  std::array<char, 8> all{};
  bytes.copy(all.data(), all.size());
  return std::bit_cast<std::uint64_t>(all);
}

inline std::string_view bytes_in(const any_array& elements) {
  return {static_cast<const char*>(elements.data()), elements.size() * bytes_of(elements.type())};
}

inline std::span<char> writable_bytes(any_array& elements) {
  return {static_cast<char*>(elements.data()), bytes_in(elements).size()};
}

/// A `bool` whose byte is neither 0 nor 1 must not be read.
inline void normalize_conditions(any_array& elements) {
  if (elements.type() == dtype::boolean) {
    for (char& byte : writable_bytes(elements)) {
      byte = byte == 0 ? 0 : 1;
    }
  }
}

/// The parts of a complex number are reversed each in its place.
inline void reverse_byte_order(any_array& elements) {
  const std::size_t width = about(elements.type()).width;
  const std::span<char> all = writable_bytes(elements);
  for (std::size_t at = 0; at < all.size(); at += width) {
    std::ranges::reverse(all.subspan(at, width));
  }
}

} // namespace sinter::detail::files
