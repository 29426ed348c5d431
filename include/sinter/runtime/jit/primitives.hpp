// The primitives that machine code is made from. Each is about one instruction of the processor.
#pragma once

#include <sinter/core/isa.hpp>

#include <array>
#include <compare>
#include <cstdint>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

/// The index of a primitive in its list.
using value_id = std::uint32_t;

inline constexpr value_id no_value = ~value_id{0};

enum class opcode : std::uint8_t {
  // These stay in memory until they are needed.
  constant,
  /// A value of the prologue, as the body sees it.
  kept,
  /// The result of a `call`.
  returned,
  /// Elements of an input.
  element,

  // These read an input: its one number, or those of its elements that the loop has reached.
  parameter,
  load,

  add,
  subtract,
  multiply,
  divide,
  /// x < y ? x : y
  minimum,
  /// The lesser of two magnitudes, with the sign of the first. Only AVX-512 has it.
  limit,
  square_root,
  /// That of a normal number, as a float. Only AVX-512 has it.
  exponent,
  /// To an integer, in the direction of a `rounding`.
  round,
  /// x y + z, rounded once, with the signs of `negates_product` and `negates_addend`.
  fma,

  and_bits,
  or_bits,
  xor_bits,
  /// Any function of three bits, whose table is in `immediate`. Only AVX-512 has it.
  ternary_logic,
  add_bits,
  subtract_bits,
  /// The lower halves of 64-bit lanes, to their whole product.
  multiply_words,
  shift_left,
  shift_right,

  /// By a `predicate`. On AVX-512, a third operand is a mask that must hold too.
  compare,
  /// The sign bits as a mask, on AVX-512. On AVX2 a `select` reads no other bits anyway.
  sign_mask,
  invert,
  both,
  either,
  /// One register that holds in a lane if every register of a mask does, and an earlier result.
  across,
  /// The same for the mask of a comparison, which is made on the way.
  compare_across,
  select,

  /// A float to a double; or by a `widening`, an int32 to a double or to an int64.
  widen,
  narrow,
  upper_half,
  /// The lower halves of two registers.
  join,
  int32_to_float,
  /// Integers of `stride` bytes to int32s. They are signed if `immediate` is 1.
  extend,
  /// Int32s that are 0 or 1 to bytes.
  pack_bytes,

  /// A new value, which an `assign` may change.
  copy,
  /// The same, from the checkpoint at the current position. `immediate` tells the states apart.
  restore,

  // The rest have effects, and no value.
  assign,
  store,
  /// Adds to the partial sums of a leaf.
  accumulate,
  /// Stores to the state.
  keep,
  /// The inverse of `restore`.
  save,
  /// Gives a `call` its operand number `immediate`.
  pass,
  /// Calls the `block_kernel` at `immediate`.
  call,
  /// What follows, up to its `end_region`, is skipped if its operand holds in every lane. Both have
  /// 1 in `immediate` if that is the usual case.
  begin_region,
  end_region,
  /// What follows, up to its `end_loop`, runs as many times as its operand says, which is a double.
  /// Without an operand, it runs for one element after another, or if `immediate` is 1 for the
  /// steps
  /// that the last `seek` has found.
  begin_loop,
  /// If it has an operand, the loop also ends once that holds in every lane.
  end_loop,
  /// It does nothing, but keeps a value from before a loop alive until the end of that.
  hold,
  /// Sets the position of the checkpoints of the loop around it, by a `seeking`.
  seek,
};

enum seeking : std::uint8_t { to_start, to_restart, to_next };

enum widening : std::uint8_t { from_float, from_int32, int32_to_int64 };

// These two have the numbers that x86 has for them.
enum rounding : std::uint8_t { to_nearest = 8, downwards, upwards, towards_zero };
enum predicate : std::uint8_t { is_equal = 0, is_less = 0x11, is_less_or_equal = 0x12 };

enum fma_signs : std::uint8_t { negates_addend = 1, negates_product = 2 };

struct primitive {
  opcode code{};
  /// The bytes of a lane, 4 or 8. For a mask, it is those of the numbers that it chooses between.
  std::uint8_t width = 0;
  std::array<value_id, 3> operands{no_value, no_value, no_value};
  /// The bits of a constant, repeated to fill it; the position of a port; or as the opcode says.
  std::uint64_t immediate = 0;
  bool is_mask = false;
  /// If not, it runs in the prologue.
  bool varying = false;
  /// The bytes of an element in its array.
  std::uint8_t stride = 0;

  /// Once the loop is unrolled: which of a value's registers this is.
  std::uint8_t part = 0;
  /// Where a constant is in the pool, or another value in the state.
  std::uint32_t home = 0;

  [[nodiscard]] bool has_effect() const { return code >= opcode::assign; }
  [[nodiscard]] bool is_variable() const { return code == opcode::copy || code == opcode::restore; }
  [[nodiscard]] bool is_in_memory() const { return code <= opcode::element; }

  auto operator<=>(const primitive&) const = default;
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
