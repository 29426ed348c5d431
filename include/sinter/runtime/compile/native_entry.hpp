// All that a program and the native code that it loads know of each other. It is plain data, and no
// exception passes through it: one would need its class from a library that unwinding may unload.
#pragma once

#include <sinter/core/bare_span.hpp>
#include <sinter/core/dtype.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// Goes up with each change to this file or to its meaning.
inline constexpr int native_interface = 2;

/// With the null character that ends it.
inline constexpr std::size_t longest_complaint = 256;

/// One loop. Its ports are those of a `loop_kernel`, and a result may lie exactly on an operand.
struct native_loop {
  std::size_t state_size = 0;
  /// False if it refuses a number. Then it has written why.
  bool (*prepare)(std::byte* state, void* const* ports, char* complaint) = nullptr;
  void (*run)(std::byte* state, void* const* ports, std::size_t count) = nullptr;
};

/// A number or a contiguous range, as an argument or an output.
struct flat_argument {
  /// A `single` is an array without axes.
  enum class form : std::uint8_t { number, range, single };

  form is{};
  /// That of an array's elements, or the weak one of a number's real part.
  dtype type{};
  bool is_writable = false;
  union {
    void* data = nullptr;
    std::uint64_t bits;
  };
  union {
    std::size_t length = 0;
    double imaginary;
  };
};

using flat_list = bare_span<const flat_argument>;

/// A whole function. False if it does not take these, for whatever reason; then it has written
/// nothing.
using native_function = bool (*)(flat_list arguments, flat_list outputs);

inline constexpr const char* native_symbol = "sinter_native_code";

/// What a library exports under that name.
struct native_exports {
  const native_loop* loops = nullptr;
  native_function whole = nullptr;
};

} // namespace sinter::detail
