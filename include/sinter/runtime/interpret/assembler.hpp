// Writes the instructions of an interpreter's program, and lays out the registers that they name.
#pragma once

#include <sinter/codegen/loop_program.hpp>
#include <sinter/core/checkpoints.hpp>
#include <sinter/runtime/interpret/scalars.hpp>
#include <sinter/runtime/interpret/superinstructions.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

class assembler {
public:
  explicit assembler(program& code) : code_(code), cheap_ops_(code) {}

  [[gnu::noinline]] location constant(dtype type, scalar content) {
    code_.scalars.push_back(content);
    return at(new_place(scalar_size), type, prologue, true);
  }

  /// A register of the body that nothing else uses.
  location reserved(dtype type) { return at(new_place(block_size), type, body); }

  /// Room for all the checkpoints of one state.
  location checkpoints(dtype type) { return at(new_place(checkpoints_size), type, body); }

  /// Adds the next of the kernel's ports, which are its inputs and then its outputs.
  location add_port(std::vector<port>& kind, dtype type) {
    const bool is_number = &kind == &code_.parameters;
    const location own = is_number ? constant(type, {}) : reserved(type);
    const auto width = is_number ? held_size(type) : static_cast<std::uint32_t>(bytes_of(type));
    kind.push_back({type, type == dtype::float16, false, width, ports_++, own.at, 0, 0,
                    movers_of(type).spreads});
    return own;
  }

  /// The register for a slot of the loop program.
  location in_slot(section where, dtype type, std::uint32_t slot) {
    return at(nth_of(slots_[where == body ? 1 : 0][bank_of(type)], slot, where), type, where);
  }

  /// A register that is free again after `end_statement`.
  location temporary(section where, dtype type) {
    return at(nth_of(temporaries_[where == body ? 1 : 0], in_use_++, where), type, where);
  }
  void end_statement() { in_use_ = 0; }

  [[gnu::noinline]] void emit(section where, instruction what, std::span<const location> results,
                              std::span<const location> operands) {
    end_superinstruction();
    what.first = static_cast<std::uint32_t>(code_.links.size());
    what.results = static_cast<std::uint32_t>(results.size());
    what.operands = static_cast<std::uint32_t>(operands.size());
    code_.sections[where].push_back(what);
    code_.widest_instruction = std::max(code_.widest_instruction, results.size() + operands.size());
    for (const std::span<const location> some : {results, operands}) {
      for (const location& each : some) {
        code_.links.push_back({each.at, held_size(each.type)});
      }
    }
    record_accesses(what.is_exact, results, operands);
  }

  /// For one of the `tile_ops`.
  void emit_cheap(section where, const op_entry& op, const location& result,
                  std::span<const location> operands) {
    cheap_ops_.add(code_.sections[where], op, result, operands);
    record_accesses(false, {&result, 1}, operands);
  }

  void end_superinstruction() { cheap_ops_.finish(); }

  /// A jump forwards, whose end `land` sets. Returns its position.
  std::size_t emit_jump(section where, jump kind, const location& operand, bool wanted = true) {
    emit(where, {.is_exact = true, .jumps = kind, .wanted = wanted}, {}, {&operand, 1});
    return code_.sections[where].size() - 1;
  }

  void land(section where, std::size_t from) {
    end_superinstruction();
    std::vector<instruction>& all = code_.sections[where];
    all[from].steps = static_cast<std::uint32_t>(all.size() - from - 1);
  }

  void emit_jump_back(section where, std::size_t to, const location& any) {
    const std::size_t own = emit_jump(where, jump::back, any);
    code_.sections[where][own].steps = static_cast<std::uint32_t>(own - to);
  }

  /// `granule_of` says how far blocks are padded, given whether the program has any floats.
  void finish(std::size_t (*granule_of)(bool)) {
    end_superinstruction();
    // So that any instruction can be read as if it had them all.
    code_.links.resize(code_.links.size() + max_arity);
    lay_out(granule_of(has_floats_));
    std::uint32_t last_read = 0;
    for (port& input : code_.parameters) {
      input.home = code_.offsets[input.at];
    }
    for (port& input : code_.arrays) {
      input.home = code_.offsets[input.at];
      input.time = places_[input.at].last_read;
      last_read = std::max(last_read, input.time);
    }
    for (port& output : code_.outputs) {
      output.home = code_.offsets[output.at];
      output.time = places_[output.at].written;
      output.is_early = output.time < last_read;
    }
  }

private:
  /// A place holds one element, a granule of the prologue, a block, or the checkpoints of one.
  enum capacity : std::uint8_t { scalar_size, granule_size, block_size, checkpoints_size };

  /// Larger registers crowd each other out of the first cache, and smaller ones spend more of their
  /// time between instructions.
  static constexpr std::size_t best_register = 2048;
  static constexpr std::size_t small_register = 512;
  static constexpr std::size_t second_cache = std::size_t{1} << 20;

  struct place_record {
    capacity holds;
    std::uint32_t written = 0;
    std::uint32_t last_read = 0;
  };

  location at(place where, dtype type, section made, bool is_single = false) {
    const dtype held = about(type).held;
    widest_ = std::max<std::size_t>(widest_, held_size(held));
    has_floats_ = has_floats_ || held == dtype::float32;
    return {where, held, made == prologue, is_single};
  }

  [[gnu::noinline]] place new_place(capacity holds) {
    places_.push_back({holds});
    registers_ += holds == block_size ? 1 : 0;
    return static_cast<place>(places_.size() - 1);
  }

  /// A register is made when it is first asked for.
  [[gnu::noinline]] place nth_of(std::vector<place>& pool, std::size_t index, section where) {
    pool.resize(std::max(pool.size(), index + 1), nowhere);
    if (pool[index] == nowhere) {
      pool[index] = new_place(where == prologue ? granule_size : block_size);
    }
    return pool[index];
  }

  /// A kernel loads a pack before it stores one, but an exact one may read after it has written.
  void record_accesses(bool is_exact, std::span<const location> results,
                       std::span<const location> operands) {
    now_ += 2;
    for (const location& each : results) {
      places_[each.at].written = is_exact ? now_ - 1 : now_;
    }
    for (const location& each : operands) {
      places_[each.at].last_read = now_;
    }
  }

  void lay_out(std::size_t granule) {
    std::size_t bytes = std::max(best_register, granule * widest_);
    const auto room = [&] { return bytes > small_register ? stack_scratch * 3 / 4 : second_cache; };
    while (bytes > granule * widest_ && registers_ * bytes > room()) {
      bytes /= 2;
    }
    code_.granule = granule;
    code_.block = bytes / widest_;

    // The extra line keeps the same element of different registers out of one set of the cache.
    const std::size_t sizes[] = {sizeof(scalar), whole_lines(granule * widest_),
                                 code_.block * widest_ + 64,
                                 most_checkpoints * code_.block * widest_};
    std::size_t ends[] = {0, whole_lines(code_.scalars.size() * sizeof(scalar))};
    for (const place_record& each : places_) {
      std::size_t& end = ends[each.holds == scalar_size ? 0 : 1];
      code_.offsets.push_back(std::exchange(end, end + sizes[each.holds]));
    }
    code_.data_size = ends[1];
  }

  program& code_;
  superinstruction_writer cheap_ops_;
  std::vector<place_record> places_;
  std::vector<place> slots_[2][strong_dtypes];
  std::vector<place> temporaries_[2];
  std::size_t in_use_ = 0;
  std::uint32_t ports_ = 0;
  std::uint32_t now_ = 0;
  std::size_t registers_ = 0;
  std::size_t widest_ = sizeof(float);
  bool has_floats_ = false;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
