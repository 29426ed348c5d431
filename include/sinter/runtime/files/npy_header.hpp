// The header of a .npy file: a Python dictionary with the dtype, the order and the shape.
#pragma once

#include <sinter/array/shape.hpp>
#include <sinter/core/dtype.hpp>
#include <sinter/runtime/files/file.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace sinter::detail::files {

struct npy_header {
  dtype type{};
  bool is_big_endian = false;
  bool is_column_major = false;
  shape extents{};
};

/// NumPy's code for a dtype: a letter for its kind and then its size in bytes, as in f8.
inline std::string type_code(dtype type) {
  const auto letter = [&] {
    if (is_integer(type)) {
      return is_unsigned(type) ? 'u' : 'i';
    }
    if (is_inexact(type)) {
      return is_complex(type) ? 'c' : 'f';
    }
    return 'b';
  };
  return letter() + std::to_string(bytes_of(type));
}

/// The header's dictionary for little-endian elements in row-major order.
inline std::string npy_dictionary(dtype type, const shape& extents) {
  return std::string("{'descr': '") + (bytes_of(type) == 1 ? '|' : '<') + type_code(type) +
         "', 'fortran_order': False, 'shape': " + shape_text(extents).text + ", }";
}

/// Whether the word is a NumPy alias of the dtype, with the sizes of 64-bit Linux and macOS.
inline bool is_alias_of(dtype type, std::string_view word) {
  using enum dtype;
  constexpr std::pair<dtype, std::string_view> aliases[] = {
      {boolean, " ? bool_ bool8 "},
      {int8, " b byte "},
      {int16, " h short "},
      {int32, " i intc "},
      {int64, " l q p n int int_ intp long longlong "},
      {uint8, " B ubyte "},
      {uint16, " H ushort "},
      {uint32, " I uintc "},
      {uint64, " L Q P N uint uintp ulong ulonglong "},
      {dtype::float16, " e half "},
      {float32, " f single "},
      {float64, " d float float_ double "},
      {complex64, " F csingle "},
      {complex128, " D complex complex_ cdouble cfloat "}};
  const std::string spaced = std::string(1, ' ').append(word) + ' ';
  return word.find(' ') == std::string_view::npos &&
         std::ranges::any_of(aliases, [&](const auto& row) {
           return row.first == type && row.second.find(spaced) != std::string_view::npos;
         });
}

/// Describes an unsupported type code, for an error message.
inline std::string_view foreign_kind(std::string_view code) {
  constexpr std::pair<std::string_view, std::string_view> kinds[] = {
      {"O", "Python objects"},        {"S", "strings"},        {"U", "strings"},
      {"V", "raw records"},           {"M", "dates"},          {"m", "time spans"},
      {"f12", "long doubles"},        {"f16", "long doubles"}, {"c24", "complex long doubles"},
      {"c32", "complex long doubles"}};
  for (const auto& [start, name] : kinds) {
    if (code.starts_with(start)) {
      return name;
    }
  }
  return "elements of an unknown dtype";
}

class npy_header_parser {
public:
  npy_header_parser(const input_file& file, std::string_view text) : file_(file), rest_(text) {}

  /// The keys may come in any order. Throws `argument_error` for more axes than an array has.
  npy_header parse() {
    unsigned seen = 0;
    expect("{");
    items_until("}", [&] {
      const std::string_view key = quoted();
      expect(":");
      if (key == "descr" && (seen & 1) == 0) {
        seen |= 1;
        read_type();
      } else if (key == "fortran_order" && (seen & 2) == 0) {
        seen |= 2;
        read_order();
      } else if (key == "shape" && (seen & 4) == 0) {
        seen |= 4;
        expect("(");
        items_until(")", [&] { read_extent(); });
      } else {
        malformed("the key '" + printable(key) + "' is unknown or repeated");
      }
    });
    if (seen != 7) {
      malformed("it needs 'descr', 'fortran_order' and 'shape'");
    }
    if (skip_spaces(); !rest_.empty()) {
      missing("its end");
    }
    return header_;
  }

private:
  [[noreturn]] void malformed(const std::string& cause) const {
    file_.refuse("its header is malformed: " + cause);
  }

  [[noreturn]] void missing(std::string_view wanted) const {
    malformed("expected " + std::string(wanted) + " before \"" + printable(rest_.substr(0, 16)) +
              '"');
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool take(std::string_view token) {
    skip_spaces();
    const bool is_next = rest_.starts_with(token);
    rest_.remove_prefix(is_next ? token.size() : 0);
    return is_next;
  }

  void expect(std::string_view token) {
    if (!take(token)) {
      missing(token);
    }
  }

  /// Reads comma-separated items up to `closer`. A trailing comma is allowed.
  void items_until(std::string_view closer, const auto& read_item) {
    while (!take(closer)) {
      read_item();
      if (!take(",")) {
        expect(closer);
        return;
      }
    }
  }

  std::string_view quoted() {
    skip_spaces();
    const bool opens = rest_.starts_with('\'') || rest_.starts_with('"');
    const std::size_t end = opens ? rest_.find(rest_[0], 1) : std::string_view::npos;
    if (end == std::string_view::npos) {
      missing("a string");
    }
    return std::exchange(rest_, rest_.substr(end + 1)).substr(1, end - 1);
  }

  void read_type() {
    constexpr const char* advice = "; an array needs one of the 14 dtypes from bool to complex128";
    if (take("[") || take("(")) {
      file_.refuse(std::string("it holds a structured dtype") + advice);
    }
    const std::string_view whole = quoted();
    const std::string_view code = whole.substr(whole.find_first_of("<>|=") == 0 ? 1 : 0);
    header_.is_big_endian = whole.starts_with('>');
    for (std::size_t i = 0; i < strong_dtypes; ++i) {
      header_.type = static_cast<dtype>(i);
      if (code == type_code(header_.type) || code == name_of(header_.type) ||
          is_alias_of(header_.type, code)) {
        return;
      }
    }
    file_.refuse("it holds " + std::string(foreign_kind(code)) + " ('" + printable(whole) + "')" +
                 advice);
  }

  void read_order() {
    header_.is_column_major = take("True");
    if (!header_.is_column_major && !take("False")) {
      missing("True or False");
    }
  }

  void read_extent() {
    std::size_t extent = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
    if (error != std::errc{} || extent > most_elements) {
      missing("an extent that an array can have");
    }
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    take("L"); // Python 2 wrote this after a long integer.
    header_.extents.push_back(extent);
  }

  const input_file& file_;
  std::string_view rest_;
  npy_header header_;
};

} // namespace sinter::detail::files
