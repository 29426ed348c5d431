// Converts integers and array elements to and from the bytes of a file.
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

/// Decodes the first 8 bytes, or all of them if there are fewer.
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

/// Sets each nonzero byte of a boolean array to 1, since reading any other `bool` is undefined.
inline void normalize_conditions(any_array& elements) {
  if (elements.type() == dtype::boolean) {
    for (char& byte : writable_bytes(elements)) {
      byte = byte == 0 ? 0 : 1;
    }
  }
}

/// Swaps the bytes of each element. The two parts of a complex number are swapped separately.
inline void reverse_byte_order(any_array& elements) {
  const std::size_t width = about(elements.type()).width;
  const std::span<char> all = writable_bytes(elements);
  for (std::size_t at = 0; at < all.size(); at += width) {
    std::ranges::reverse(all.subspan(at, width));
  }
}

} // namespace sinter::detail::files
