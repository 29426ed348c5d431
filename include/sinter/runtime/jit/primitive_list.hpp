// A list of primitives while it is being made. It merges equal ones, and converts between widths.
#pragma once

#include <sinter/runtime/jit/primitives.hpp>

#include <bit>
#include <cstdint>
#include <vector>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

class primitive_list {
public:
  std::vector<primitive> all;
  bool is_avx512;

  explicit primitive_list(std::uint32_t register_size) : is_avx512(register_size == 64) {
    all.reserve(256);
  }

  const primitive& operator[](value_id id) const { return all[id]; }

  value_id add(const primitive& made) {
    all.push_back(made);
    return static_cast<value_id>(all.size() - 1);
  }

  /// For a primitive without an effect. It varies if an operand does.
  [[gnu::noinline]] value_id merged(primitive made) {
    for (const value_id operand : made.operands) {
      made.varying = made.varying || (operand != no_value && all[operand].varying);
    }
    value_id& known = recent_like(made);
    return known != no_value && all[known] == made ? known : known = add(made);
  }

  value_id constant(std::uint8_t width, std::uint64_t bits) {
    const std::uint64_t twice = (bits & 0xffff'ffff) * 0x1'0000'0001;
    return merged(
        {.code = opcode::constant, .width = width, .immediate = width == 4 ? twice : bits});
  }

  [[gnu::noinline]] value_id number(std::uint8_t width, double x) {
    return constant(width, width == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(x))
                                      : std::bit_cast<std::uint64_t>(x));
  }

  /// The result has the width of x.
  [[gnu::noinline]] value_id apply(opcode code, value_id x, value_id y = no_value,
                                   std::uint64_t immediate = 0) {
    return merged({code, all[x].width, {x, y, no_value}, immediate});
  }

  [[gnu::noinline]] value_id negate(value_id x) {
    const value_id sign = number(all[x].width, -0.0);
    return all[x].code == opcode::constant
               ? constant(all[x].width, all[x].immediate ^ all[sign].immediate)
               : apply(opcode::xor_bits, x, sign);
  }

  /// The processor negates the operands itself.
  [[gnu::noinline]] value_id fma(value_id x, value_id y, value_id z) {
    primitive made{opcode::fma, all[x].width, {x, y, z}};
    const std::uint64_t sign = all[number(made.width, -0.0)].immediate;
    for (value_id& each : made.operands) {
      if (all[each].code == opcode::xor_bits && is_constant(all[each].operands[1], sign)) {
        each = all[each].operands[0];
        made.immediate ^= &each == &made.operands[2] ? negates_addend : negates_product;
      }
    }
    return merged(made);
  }

  [[gnu::noinline]] value_id compare(predicate how, value_id x, value_id y) {
    return merged({opcode::compare, all[x].width, {x, y, no_value}, how, true});
  }

  [[gnu::noinline]] value_id invert(value_id mask) {
    primitive made = all[mask];
    if (made.code == opcode::compare) {
      made.immediate ^= 4;
      return merged(made);
    }
    return made.code == opcode::invert
               ? made.operands[0]
               : merged({opcode::invert, made.width, {mask, no_value, no_value}, 0, true});
  }

  /// `both` or `either`. A mask that varies keeps its width.
  [[gnu::noinline]] value_id combine(opcode code, value_id x, value_id y) {
    const std::uint8_t width = all[all[x].varying ? x : y].width;
    return merged({code, width, {resized(x, width), resized(y, width), no_value}, 0, true});
  }

  [[gnu::noinline]] value_id select(value_id mask, value_id x, value_id y) {
    return merged({opcode::select, all[x].width, {resized(mask, all[x].width), x, y}});
  }

  [[gnu::noinline]] value_id select_by_sign(value_id sign, value_id x, value_id y) {
    const primitive mask{opcode::sign_mask, all[sign].width, {sign, no_value, no_value}, 0, true};
    return select(is_avx512 ? merged(mask) : sign, x, y);
  }

  /// A mask as ones and zeros.
  value_id indicator(value_id mask, std::uint8_t width) {
    const std::uint8_t own = all[mask].width;
    return resized(select(mask, number(own, 1), number(own, 0)), width);
  }

  /// A real number or a mask in another width.
  [[gnu::noinline]] value_id resized(value_id x, std::uint8_t width) {
    if (all[x].width == width) {
      return x;
    }
    return all[x].is_mask
               ? compare(is_less, number(width, 0), indicator(x, width))
               : merged(
                     {width == 8 ? opcode::widen : opcode::narrow, width, {x, no_value, no_value}});
  }

  /// `earlier` is the result of another such call. A mask of a few comparisons is taken apart,
  /// since a chain of those needs only one register.
  [[gnu::noinline]] value_id across(value_id mask, value_id earlier = no_value, int depth = 3) {
    primitive made = all[mask];
    if (made.code == opcode::compare) {
      made.code = opcode::compare_across;
      made.operands[2] = earlier;
      return merged(made);
    }
    if (made.code == opcode::both && depth != 0) {
      return across(made.operands[1], across(made.operands[0], earlier, depth - 1), depth - 1);
    }
    if (made.code == opcode::invert && all[made.operands[0]].code == opcode::either && depth != 0) {
      const auto [x, y, none] = all[made.operands[0]].operands;
      return across(combine(opcode::both, invert(x), invert(y)), earlier, depth);
    }
    return merged({opcode::across, made.width, {mask, earlier, no_value}, 0, true});
  }

  /// Adds what `fill` adds, as a region of the body or of the prologue. `mask` is from `across`.
  void region(value_id mask, bool is_rare, bool varying, const auto& fill) {
    const std::uint64_t kind = is_rare ? 1 : 0;
    const value_id first = add(
        {opcode::begin_region, all[mask].width, {mask, no_value, no_value}, kind, false, varying});
    fill();
    forget_since(first, varying);
    add({.code = opcode::end_region, .immediate = kind, .varying = varying});
  }

  /// Adds what `fill` adds, as a loop. `fill` returns the mask from `across` that ends it early, or
  /// `no_value`. A replay has no count.
  void loop(value_id count, bool varying, const auto& fill) {
    const value_id first = add({opcode::begin_loop,
                                8,
                                {count, no_value, no_value},
                                count == no_value ? 1U : 0U,
                                false,
                                varying});
    const value_id ended = fill();
    forget_since(first, varying);
    add({opcode::end_loop,
         ended == no_value ? std::uint8_t{8} : all[ended].width,
         {ended, no_value, no_value},
         0,
         false,
         varying});
  }

private:
  /// Nothing later may rely on a value of this section that may not have been computed.
  void forget_since(value_id first, bool varying) {
    for (value_id i = first; i < all.size(); ++i) {
      if (value_id& known = recent_like(all[i]); known == i && all[i].varying == varying) {
        known = no_value;
      }
    }
  }

  [[nodiscard]] bool is_constant(value_id id, std::uint64_t bits) const {
    return all[id].code == opcode::constant && all[id].immediate == bits;
  }

  /// A collision only leaves two equal primitives apart.
  value_id& recent_like(const primitive& made) {
    std::uint64_t key =
        made.immediate + (std::uint64_t{made.width} << 8) + std::uint64_t(made.code);
    for (const value_id operand : made.operands) {
      key = (key ^ key >> 32 ^ operand) * 0x9e37'79b9'7f4a'7c15;
    }
    return recent_[key >> 52];
  }

  std::vector<value_id> recent_ = std::vector(4096, no_value);
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
