// What the interpreter runs for a loop: instructions on blocks, and the layout of their registers.
#pragma once

#include <sinter/array/region.hpp>
#include <sinter/runtime/graph/routine_entry.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// Where a value is: an index into a call's table of pointers.
using place = std::uint32_t;

inline constexpr place nowhere = ~place{0};

/// A value while a program is being written.
struct location {
  place at = nowhere;
  /// The dtype that kernels hold it in.
  dtype type{};
  /// It depends on no array, so its first element stands for all.
  bool is_number = false;
  /// Only that first element has been written.
  bool is_single = false;
  std::uint32_t uses = 0;
};

/// A result or an operand of an instruction.
struct link {
  place at;
  /// The bytes of an element.
  std::uint32_t width;
};

/// Two functions of register_tiles.hpp, without their types.
struct step_code {
  void (*wide)();
  void (*narrow)();
};

/// A step of a superinstruction.
struct tile_step {
  step_code code;
  place at[max_arity];
};

/// The `steps` of each say how many instructions it leaves out, or goes back over.
enum class jump : std::uint8_t {
  none,
  /// Forwards, unless its operand is `wanted` for some element of the block.
  unless_any,
  /// Forwards if its operand, a double, is 0. Otherwise it takes 1 from that.
  count_down,
  back,
};

struct instruction {
  /// It has one of these two, unless it is a jump.
  block_kernel kernel = nullptr;
  const routine* called = nullptr;

  /// Its links start here: the results, and then the operands.
  std::uint32_t first = 0;
  std::uint32_t results = 0;
  std::uint32_t operands = 0;

  /// A superinstruction has no links, but this many steps from `first` on.
  std::uint32_t steps = 0;
  /// In the prologue, an expensive kernel may take fewer elements than the others.
  std::uint32_t lanes = 0;

  /// It is given the block's own elements, without padding.
  bool is_exact = false;
  jump jumps = jump::none;
  bool wanted = false;
};

/// The parts of a program, in the order in which they run.
enum section : std::uint8_t {
  /// On one element: all that depends on no array.
  prologue,
  /// Once, on a block: repeats such values for the body.
  setup,
  /// On each block.
  body,
};

/// One number of any dtype: a constant, or a parameter.
struct alignas(16) scalar {
  std::byte bytes[16];
};

/// An input or an output. Its place is a scalar for a parameter, and otherwise a register, unless a
/// call points it at the caller's memory.
struct port {
  dtype type{};
  /// A float16 is held as a float, so it always goes through its register.
  bool is_converted = false;
  /// For an output: some input is read after it is written.
  bool is_early = false;
  /// The bytes of an element in the caller's memory.
  std::uint32_t width = 0;
  /// Its position among the kernel's ports.
  std::uint32_t position = 0;
  place at = 0;
  /// When the body last reads an input, or writes an output.
  std::uint32_t time = 0;
  /// Where its scalar or register is in a call's data.
  std::size_t home = 0;
  /// For an array that is read: the kernel that pads its last block.
  block_kernel spreads = nullptr;
};

struct program {
  std::vector<port> parameters;
  std::vector<port> arrays;
  std::vector<port> outputs;

  std::vector<instruction> sections[3];
  std::vector<link> links;
  std::vector<tile_step> steps;
  std::vector<std::shared_ptr<const routine>> routines;
  /// The most links that an instruction has.
  std::size_t widest_instruction = 0;

  /// Blocks are padded to a multiple of this many elements.
  std::size_t granule = 0;
  std::size_t block = 0;

  /// A call's data begins with a copy of the scalars. The offsets say where in it each place is.
  std::vector<scalar> scalars;
  std::vector<std::size_t> offsets;
  std::size_t data_size = 0;
};

/// Up to this many bytes of scratch memory are on the stack.
inline constexpr std::size_t stack_scratch = std::size_t{64} << 10;

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
