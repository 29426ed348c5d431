// The framing, limits and primitive encodings of a graph file. docs/files.md has the format.
#pragma once

#include <sinter/runtime/files/bytes.hpp>
#include <sinter/runtime/files/file.hpp>
#include <sinter/runtime/files/output_file.hpp>

#include <boost/crc.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter::detail::files {

/// A transfer in text mode would corrupt the first byte or the last, and so be detected.
inline constexpr std::string_view graph_magic = "\x89SINTER\n";
inline constexpr std::uint32_t graph_version = 1;

/// The deepest nesting of functions. It is limited because optimizers and destructors recurse on
/// it.
inline constexpr std::size_t max_nesting = 64;
/// The most nested functions in a file, and the most operands or results of each. It is limited
/// because a few bytes describe a function whose arena takes tens of kilobytes.
inline constexpr std::size_t max_nested = 4096;

// The numeric values of these three enums and the order of `stored_dtypes` are part of the format.

enum class record : std::uint8_t { input, parameter, table, constant, operation, call, output };
enum class routine_kind : std::uint8_t { nested, pure, effect };
enum op_flags : std::uint8_t { strict_flag = 1, user_flag = 2 };

inline constexpr dtype stored_dtypes[] = {
    dtype::boolean,    dtype::int8,       dtype::int16,        dtype::int32,
    dtype::int64,      dtype::uint8,      dtype::uint16,       dtype::uint32,
    dtype::uint64,     dtype::float16,    dtype::float32,      dtype::float64,
    dtype::complex64,  dtype::complex128, dtype::weak_integer, dtype::weak_uint64,
    dtype::weak_int64, dtype::weak_real,  dtype::weak_complex};
static_assert(std::size(stored_dtypes) == std::size(dtypes), "A new dtype goes at the end.");

class encoder {
public:
  /// Writes unsigned LEB128: seven bits to a byte, lowest first, with the top bit set if more
  /// follow.
  void number(std::uint64_t value) {
    for (; value >= 128; value >>= 7) {
      bytes_ += static_cast<char>(value % 128 + 128);
    }
    bytes_ += static_cast<char>(value);
  }

  void tag(auto value) { number(static_cast<std::uint64_t>(value)); }
  void type(dtype value) { tag(std::ranges::find(stored_dtypes, value) - +stored_dtypes); }
  void raw(std::string_view bytes) { bytes_ += bytes; }

  void text(std::string_view value) {
    number(value.size());
    raw(value);
  }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

private:
  std::string bytes_;
};

[[noreturn]] inline void malformed(const std::string& cause) {
  throw argument_error("sinter: it is malformed: " + cause);
}

/// Reads and validates what an `encoder` wrote. Each `what` names the item in an error message.
class decoder {
public:
  explicit decoder(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::size_t left() const { return rest_.size(); }

  std::string_view raw(std::uint64_t size) {
    if (size > rest_.size()) {
      malformed("a part of it goes on past its end");
    }
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const std::uint64_t byte = static_cast<unsigned char>(raw(1)[0]);
      if (shift == 63 && byte > 1) {
        malformed("a number has more than 64 bits");
      }
      value |= byte % 128 << shift;
      if (byte < 128) {
        return value;
      }
    }
  }

  std::size_t below(std::uint64_t limit, const char* what) {
    const std::uint64_t value = number();
    if (value >= limit) {
      // GCC 12 warns falsely of an overrun where `+` moves a short literal's string.
      malformed(std::string(what).append(" is out of range (" + std::to_string(value) + ')'));
    }
    return value;
  }

  template <class Enum>
  Enum tag(Enum last, const char* what) {
    return static_cast<Enum>(below(static_cast<std::uint64_t>(last) + 1, what));
  }

  /// Reads a count of items that take at least a byte each, so the remaining size bounds it.
  std::size_t count(const char* what) { return below(rest_.size(), what); }

  dtype type() { return stored_dtypes[below(std::size(stored_dtypes), "a dtype")]; }
  std::string_view text() { return raw(number()); }

private:
  std::string_view rest_;
};

/// The CRC-32, as in zip and PNG, of the concatenated parts.
inline std::uint32_t checksum(std::span<const std::string_view> parts) {
  boost::crc_32_type sum;
  for (const std::string_view part : parts) {
    sum.process_bytes(part.data(), part.size());
  }
  return sum.checksum();
}

inline void write_frame(const std::filesystem::path& path,
                        std::initializer_list<std::string_view> contents) {
  std::uint64_t length = 0;
  for (const std::string_view part : contents) {
    length += part.size();
  }
  const std::string header =
      std::string(graph_magic) + little_endian(graph_version, 4) + little_endian(length, 8);
  std::vector<std::string_view> parts(contents);
  parts.insert(parts.begin(), header);

  output_file file(path);
  for (const std::string_view part : parts) {
    file.write(part);
  }
  file.write(little_endian(checksum(parts), 4));
  file.commit();
}

/// Checks the frame and returns its contents. The version is checked first, since a later version
/// may change everything after it.
inline std::string read_frame(input_file& file) {
  const std::string magic = file.bytes(graph_magic.size(), "the header");
  if (magic != graph_magic) {
    file.refuse("it is not a saved graph");
  }
  const std::string version = file.bytes(4, "the header");
  if (const std::uint64_t number = from_little_endian(version); number != graph_version) {
    file.refuse("it has version " + std::to_string(number) +
                " of the format, and this release reads version " + std::to_string(graph_version) +
                (number > graph_version ? "; it needs a newer Sinter" : ""));
  }
  const std::string length = file.bytes(8, "the header");
  std::string contents = file.bytes(from_little_endian(length), "the graph");
  const std::uint64_t sum = from_little_endian(file.bytes(4, "the checksum"));
  if (file.left() != 0) {
    file.refuse("it is corrupt: it has " + std::to_string(file.left()) + " bytes after its end");
  }
  if (const std::string_view parts[] = {magic, version, length, contents}; sum != checksum(parts)) {
    file.refuse("it is corrupt: its checksum is wrong");
  }
  return contents;
}

} // namespace sinter::detail::files
