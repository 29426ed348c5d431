// All that a program and the native code that it loads know of each other. It is plain data, and no
// exception passes through it: one would need its class from a library that unwinding may unload.
#pragma once

#include <cstddef>

namespace sinter::detail {

/// Goes up with each change to this file or to its meaning.
inline constexpr int native_interface = 3;

/// With the null character that ends it.
inline constexpr std::size_t longest_complaint = 256;

/// One loop. Its ports are those of a `loop_kernel`, and a result may lie exactly on an operand.
struct native_loop {
  std::size_t state_size = 0;
  /// False if it refuses a number. Then it has written why.
  bool (*prepare)(std::byte* state, void* const* ports, char* complaint) = nullptr;
  void (*run)(std::byte* state, void* const* ports, std::size_t count) = nullptr;
  void (*sum_leaves)(std::byte* state, void* const* ports, std::size_t count) = nullptr;
};

/// A library exports an array of them under this name, with one for each stage.
inline constexpr const char* native_symbol = "sinter_native_code";

} // namespace sinter::detail
