// The interpreter's instructions for a loop with rewound states; see core/checkpoints.hpp. They
// change the scalars that are their operands.
#pragma once

#include <sinter/array/region.hpp>
#include <sinter/core/bare_span.hpp>
#include <sinter/core/checkpoints.hpp>
#include <sinter/core/isa.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

template <class T>
T& scalar_at(const void* operand) {
  return *reinterpret_cast<T*>(as_bytes(operand));
}

inline void to_start(void* /*result*/, const void* const* position, std::size_t /*count*/) {
  scalar_at<std::uint32_t>(*position) = 0;
}

inline void to_next_position(void* /*result*/, const void* const* position, std::size_t /*count*/) {
  ++scalar_at<std::uint32_t>(*position);
}

/// Given the count and the position that is wanted, it sets the steps to replay and where they
/// start.
inline void to_restart(void* /*result*/, const void* const* operands, std::size_t /*count*/) {
  const auto wanted = static_cast<std::uint32_t>(scalar_at<double>(operands[1]));
  const std::uint32_t start =
      restart_for(wanted + 1, static_cast<std::uint32_t>(scalar_at<double>(operands[0])));
  scalar_at<double>(operands[2]) = wanted - start;
  scalar_at<std::uint32_t>(operands[3]) = start;
}

/// The operands are a state, its checkpoints, a position, and the bytes of an element.
inline bare_span<std::byte> checkpoint_in(const void* const* operands, std::size_t count) {
  const std::size_t size = count * scalar_at<std::uint32_t>(operands[3]);
  return {as_bytes(operands[1]) + checkpoint_of(scalar_at<std::uint32_t>(operands[2])) * size,
          size};
}

inline void save_checkpoint(void* state, const void* const* operands, std::size_t count) {
  const bare_span<std::byte> own = checkpoint_in(operands, count);
  std::memcpy(own.data(), state, own.size());
}

inline void load_checkpoint(void* state, const void* const* operands, std::size_t count) {
  const bare_span<std::byte> own = checkpoint_in(operands, count);
  std::memcpy(state, own.data(), own.size());
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
