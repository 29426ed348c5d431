// The checkpoints by which a loop goes through the states of another from the last to the first.
//
// Write a position in base 16. It is saved under its lowest digit that is not 0, and the place of
// that digit. To go back one step, the forward loop runs again from the nearest saved position. So
// each step is computed once for each digit of the count, and the memory is fixed.
#pragma once

#include <sinter/core/limits.hpp>

#include <bit>
#include <cstdint>

namespace sinter::detail {

inline constexpr int checkpoint_digit_bits = 4;
inline constexpr std::uint32_t greatest_checkpoint_digit = (1U << checkpoint_digit_bits) - 1;

constexpr std::uint32_t checkpoint_of(std::uint32_t position) {
  if (position == 0) {
    return 0;
  }
  const int place = std::countr_zero(position) / checkpoint_digit_bits;
  return static_cast<std::uint32_t>(place) * greatest_checkpoint_digit +
         (position >> place * checkpoint_digit_bits & greatest_checkpoint_digit);
}

/// How many a loop of this count needs.
constexpr std::uint32_t checkpoints_for(std::uint32_t count) {
  const auto bits = static_cast<std::uint32_t>(std::bit_width(count));
  return 1 + (bits + checkpoint_digit_bits - 1) / checkpoint_digit_bits * greatest_checkpoint_digit;
}

inline constexpr std::uint32_t most_checkpoints = checkpoints_for(max_steps);

/// The saved position from which to reach the one before `left`. At first, that is the start.
constexpr std::uint32_t restart_for(std::uint32_t left, std::uint32_t count) {
  const int place = std::countr_zero(left) / checkpoint_digit_bits;
  return left == count ? 0 : left - (1U << place * checkpoint_digit_bits);
}

} // namespace sinter::detail
