// A register program: what `compile` makes of a graph, and the layout of a call's scratch memory.
#pragma once

#include <sinter/array/region.hpp>
#include <sinter/runtime/graph/routine_entry.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// Where a value is: an index into a call's table of pointers.
using place = std::uint32_t;

/// A result or an operand of an instruction.
struct link {
  place at;
  /// The bytes of an element.
  std::uint32_t width;
  /// For an operand: only its first element counts.
  bool is_number = false;
  /// For a result: it is read later than by the next instruction.
  bool lasts = false;
};

/// Two functions of runtime/interpret/register_tiles.hpp, without their types.
struct step_code {
  void (*wide)();
  void (*narrow)();
};

struct chain_step {
  step_code code;
  place at[max_arity];
};

struct instruction {
  /// One of these two.
  block_kernel kernel = nullptr;
  const routine* called = nullptr;

  /// Its links start here: the results, and then the operands.
  std::uint32_t first = 0;
  std::uint32_t results = 0;
  std::uint32_t operands = 0;

  /// A chain has no links, but this many steps from `first` on.
  std::uint32_t steps = 0;
  /// In the prologue, a costly kernel may take fewer elements than the others.
  std::uint32_t lanes = 0;

  /// It is given no padding, and its results overlap nothing.
  bool is_exact = false;

  /// Until it is in a chain, an op that belongs in one has its `chain_number` and no kernel.
  std::uint8_t cheap_op = 0;
  bool commutes = false;
  /// If its operand is false throughout a block, so many instructions after it are skipped.
  std::uint32_t skips = 0;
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
struct alignas(16) cell {
  std::byte bytes[16];
};

/// An input or an output. Its place is a cell for a parameter, and otherwise a register, unless a
/// call points it at the caller's memory.
struct port {
  std::string name;
  digest name_id;
  dtype type{};
  bool is_array = true;
  /// For an output: whether a cast of its register is what a cast of the formula would be.
  bool converts = true;
  place at = 0;
  /// When the body last reads an input, or writes an output. An output may lie on an input that is
  /// not read later.
  std::uint32_t time = 0;
};

struct program {
  std::vector<port> inputs;
  std::vector<port> outputs;
  /// A hash table of the inputs' positions plus one. Its size is a power of two.
  std::vector<std::uint32_t> names;

  std::vector<instruction> sections[3];
  std::vector<link> links;
  std::vector<chain_step> steps;
  std::vector<std::shared_ptr<const routine>> routines;
  /// The most links that an instruction has.
  std::size_t widest_instruction = 0;

  /// Blocks are padded to a multiple of this many elements.
  std::size_t granule = 0;
  std::size_t block = 0;

  /// A call's data begins with a copy of the cells. The offsets say where in it each place is.
  std::vector<cell> cells;
  std::vector<std::size_t> offsets;
  std::size_t data_size = 0;

  program(std::size_t input_count, std::size_t output_count)
      : inputs(input_count), outputs(output_count), names(std::bit_ceil(2 * input_count)) {}

  /// Where in `names` this one is, or would be.
  [[nodiscard]] std::size_t entry_for(digest name) const {
    std::size_t at = name.low & (names.size() - 1);
    while (names[at] != 0 && inputs[names[at] - 1].name_id != name) {
      at = (at + 1) & (names.size() - 1);
    }
    return at;
  }
};

/// Up to this many bytes of scratch memory are on the stack.
inline constexpr std::size_t stack_scratch = std::size_t{64} << 10;

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
