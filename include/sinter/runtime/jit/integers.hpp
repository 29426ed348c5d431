// The primitives for 64-bit integers, as far as the counters of random numbers need them.
#pragma once

#include <sinter/runtime/jit/traces.hpp>

#include <bit>
#include <cstdint>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

constexpr bool is_long(dtype type) { return has_integer_bits(type) && about(type).width == 8; }

template <opcode Code>
value_id on_bits(const value_id* operands) {
  return recording().apply(Code, operands[0], operands[1]);
}

/// The upper halves only add to the upper half of the product.
inline value_id long_product(const value_id* operands) {
  const recorded x{operands[0]};
  const recorded y{operands[1]};
  const auto times = [](recorded a, recorded b) { return a.with(opcode::multiply_words, b); };
  const recorded left = times(x.by(opcode::shift_right, 32), y);
  const recorded cross = left.with(opcode::add_bits, times(x, y.by(opcode::shift_right, 32)));
  return cross.by(opcode::shift_left, 32).with(opcode::add_bits, times(x, y)).id;
}

/// For an op whose operands are all 64-bit integers; null if there is none.
inline trace long_trace_for(const op_entry& op) {
  using words = recorded_pack<std::uint64_t>;
  switch (op.position) {
  case library_position<add_op>:
    return on_bits<opcode::add_bits>;
  case library_position<sub_op>:
    return on_bits<opcode::subtract_bits>;
  case library_position<mul_op>:
    return long_product;
  case library_position<and_op>:
    return on_bits<opcode::and_bits>;
  case library_position<or_op>:
    return on_bits<opcode::or_bits>;
  case library_position<xor_op>:
    return on_bits<opcode::xor_bits>;
  case library_position<philox_op>:
    return op_trace<philox_op, std::make_index_sequence<3>, words, words, words>::record;
  case library_position<unit_interval_op>:
    return op_trace<unit_interval_op, std::make_index_sequence<1>, words>::record;
  default:
    return nullptr;
  }
}

/// A whole number that is held as a double, to an int64. It assumes that the number is below 2^51,
/// so that a sum leaves it in the lowest bits.
inline value_id whole_to_long(const value_id* operands) {
  constexpr double rounder = math::format<double>::rounder;
  const recorded_pack<double> x{recorded{operands[0]}};
  (void)all(abs(x) < 0x1p51);
  return add_bits(x + rounder, -std::bit_cast<std::uint64_t>(rounder)).part[0].id;
}

/// AVX2 has no instruction for it. Each half of the bits becomes the fraction of a double, and only
/// their sum rounds.
inline value_id long_to_double(primitive_list& list, value_id x, bool is_signed) {
  const double bias = 0x1p84 + (is_signed ? 0x1p63 : 0);
  const value_id upper = list.apply(
      opcode::xor_bits, list.apply(opcode::shift_right, x, no_value, 32), list.number(8, bias));
  const value_id lower =
      list.apply(opcode::or_bits, list.apply(opcode::and_bits, x, list.constant(8, 0xffff'ffff)),
                 list.number(8, 0x1p52));
  return list.apply(opcode::add, list.apply(opcode::subtract, upper, list.number(8, bias + 0x1p52)),
                    lower);
}

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
