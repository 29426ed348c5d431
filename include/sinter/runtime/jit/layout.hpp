// Where the values of a loop's machine code are when they are not in registers: the pool of its
// constants, and the state of a call.
#pragma once

#include <sinter/runtime/interpret/library_kernels.hpp>
#include <sinter/runtime/jit/primitives.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

/// The registers that a value of the widest type takes in a wide loop. They go through each op
/// together, to hide its latency. A long chain of ops, with little else alive, takes more.
inline constexpr std::uint32_t usual_parts = 4;
inline constexpr std::uint32_t most_parts = 8;

/// The state begins with this. Then come the buffers of calls, if there are any, the values of the
/// prologue that the body reads, and the spills.
struct alignas(64) state_header {
  const void* loop;
  /// The elements in the buffers of a call.
  std::uint64_t count;
};

inline constexpr std::uint32_t call_buffer_size = most_parts * 64;

/// Buffer 0 takes the result of a call, and the others have its operands.
constexpr std::uint32_t call_buffer(std::uint64_t index) {
  return static_cast<std::uint32_t>(sizeof(state_header) + index * call_buffer_size);
}

/// An input or a result that is an array.
struct array_port {
  std::uint32_t position;
  std::uint32_t stride;
  bool is_result;
};

/// This many arrays have their addresses in registers.
inline constexpr std::size_t most_pointers = 8;

struct loop_layout {
  std::vector<primitive> primitives;
  /// Whether a primitive has an effect, or leads to one.
  std::vector<bool> is_live;
  std::vector<std::uint64_t> constants;
  std::vector<array_port> arrays;
  /// Where the spills begin.
  std::uint32_t state_size = sizeof(state_header);
  /// Of the lanes in the body.
  std::uint8_t least_width = 8;
  std::uint8_t greatest_width = 4;
  /// The primitives in the body, and the most of their values that are alive at once.
  std::uint32_t body_length = 0;
  std::uint32_t most_live = 0;
  bool has_prologue = false;

  loop_layout(std::vector<primitive> all, std::uint32_t register_size)
      : primitives(std::move(all)), is_live(primitives.size()) {
    if (std::ranges::any_of(primitives,
                            [](const primitive& each) { return each.code == opcode::call; })) {
      state_size = call_buffer(1 + max_arity);
    }
    for (std::size_t i = primitives.size(); i-- > 0;) {
      if (is_live[i] || primitives[i].has_effect()) {
        is_live[i] = true;
        if (register_size == 64) {
          fuse_logic(primitives[i]);
        }
        place(primitives[i]);
        pass_to_operands(primitives[i], register_size);
      }
    }
    std::ranges::reverse(arrays);
  }

  /// Which of those registers an array has, or `most_pointers`.
  [[nodiscard]] std::size_t pointer_to(std::uint64_t position) const {
    std::size_t i = 0;
    while (i < most_pointers && arrays[i].position != position) {
      ++i;
    }
    return i;
  }

private:
  /// Makes one primitive of an `or` or an `xor` with an `and`, as in copying a sign, or with an
  /// `xor`.
  void fuse_logic(primitive& each) const {
    if (each.code != opcode::or_bits && each.code != opcode::xor_bits) {
      return;
    }
    for (std::size_t k = 0; k < 2; ++k) {
      if (const primitive& inner = primitives[each.operands[k]];
          (inner.code == opcode::and_bits || inner.code == opcode::xor_bits) &&
          inner.varying == each.varying) {
        constexpr unsigned x = 0xf0;
        const unsigned rest = inner.code == opcode::and_bits ? 0xcc & 0xaa : 0xcc ^ 0xaa;
        each.immediate = each.code == opcode::or_bits ? x | rest : x ^ rest;
        each.operands = {each.operands[1 - k], inner.operands[0], inner.operands[1]};
        each.code = opcode::ternary_logic;
        return;
      }
    }
  }

  void place(primitive& each) {
    if (each.code == opcode::constant) {
      each.home = static_cast<std::uint32_t>(constants.size());
      constants.push_back(each.immediate);
      return;
    }
    has_prologue = has_prologue || !each.varying;
    if (each.varying && each.code < opcode::begin_region) {
      least_width = std::min(least_width, each.width);
      greatest_width = std::max(greatest_width, each.width);
      ++body_length;
      most_live = std::max(most_live, live_);
      live_ -= each.has_effect() ? 0 : 1;
    }
    if (each.code == opcode::load || each.code == opcode::store) {
      arrays.push_back(
          {static_cast<std::uint32_t>(each.immediate), each.stride, each.has_effect()});
    }
  }

  void pass_to_operands(const primitive& user, std::uint32_t register_size) {
    for (const value_id id : user.operands) {
      if (id == no_value) {
        continue;
      }
      live_ += !is_live[id] && primitives[id].varying ? 1 : 0;
      is_live[id] = true;
      if (primitive& operand = primitives[id]; user.varying && !operand.varying &&
                                               operand.code != opcode::constant &&
                                               operand.home == 0) {
        operand.home = std::exchange(state_size, state_size + register_size);
      }
    }
  }

  std::uint32_t live_ = 0;
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
