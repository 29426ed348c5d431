// From instructions on values, each written once, to a program on as few registers as that order
// allows.
#pragma once

#include <sinter/runtime/interpret/scalars.hpp>
#include <sinter/runtime/interpret/superinstructions.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// Until `finish`, a link has one of these for its place.
using value_index = std::uint32_t;

class assembler {
public:
  program& code;

  explicit assembler(program& target) : code(target) {}

  [[gnu::noinline]] value_index in_cell(dtype type, cell content) {
    code.cells.push_back(content);
    return fresh({.type = type, .at = new_place(cell_bank), .is_pinned = true, .is_single = true});
  }

  /// An array that the body finds at a place of its own.
  value_index incoming(dtype type) {
    return fresh({.type = type, .made = body, .at = new_place(block_bank), .is_pinned = true});
  }

  /// What an instruction is yet to write.
  value_index result(section where, dtype type) {
    return fresh({.type = type, .made = where, .is_pinned = where == setup});
  }

  void emit(section where, instruction what, std::span<const value_index> results,
            std::span<const value_index> operands) {
    what.first = static_cast<std::uint32_t>(code.links.size());
    what.results = static_cast<std::uint32_t>(results.size());
    what.operands = static_cast<std::uint32_t>(operands.size());
    code.sections[where].push_back(what);
    code.widest_instruction = std::max(code.widest_instruction, results.size() + operands.size());

    // A kernel loads a pack before it stores one. What is exact may still read after it has
    // written.
    const auto now = static_cast<std::uint32_t>(2 * code.sections[where].size());
    for (const value_index each : results) {
      values_[each].written = values_[each].last_read = what.is_exact ? now - 1 : now;
      values_[each].is_single = what.lanes != 0;
      add_link(each);
    }
    for (const value_index each : operands) {
      value_record& read = values_[each];
      read.last_read = now;
      read.is_pinned = read.is_pinned || read.made != where;
      add_link(each);
      code.links.back().is_number = read.made == prologue;
    }
  }

  /// The body's instructions between these two are skipped where the condition is false throughout.
  void begin_branch(value_index condition) {
    emit(body, {.is_exact = true, .skips = 1}, {}, {&condition, 1});
  }
  void end_branch() { emit(body, {.is_exact = true, .skips = 1}, {}, {}); }

  /// The dtype that a kernel holds the value in.
  [[nodiscard]] dtype type_of(value_index value) const { return values_[value].type; }
  [[nodiscard]] section made_in(value_index value) const { return values_[value].made; }
  /// Whether it is in the first lane only.
  [[nodiscard]] bool is_single(value_index value) const { return values_[value].is_single; }
  [[nodiscard]] bool has_place(value_index value) const { return values_[value].at != nowhere; }

  /// Gives a result of the body a place of its own, as an output.
  void send_out(value_index value, port& output) {
    values_[value].at = output.at = new_place(block_bank);
    values_[value].is_pinned = true;
    output.time = values_[value].written;
  }

  /// Once all that reads an input has been emitted.
  void take_in(value_index value, port& input) const {
    input.at = values_[value].at;
    input.time = values_[value].last_read;
  }

  [[nodiscard]] bool has_floats() const { return has_floats_; }

  void finish(std::size_t granule) {
    for (const section where : {prologue, setup, body}) {
      allocate(where);
      chainer(code).chain(code.sections[where]);
    }
    measure_branches();
    // So that any instruction can be read as if it had them all.
    for (std::size_t i = 0; i < max_arity; ++i) {
      add_link(0);
    }
    lay_out(granule);
  }

private:
  /// Places hold one element, a granule, or a block.
  enum bank : std::uint8_t { cell_bank, granule_bank, block_bank };

  static constexpr place nowhere = ~place{0};

  /// Larger registers crowd each other out of the first cache, and smaller ones spend more of their
  /// time between instructions.
  static constexpr std::size_t best_register = 2048;
  static constexpr std::size_t small_register = 512;
  static constexpr std::size_t second_cache = std::size_t{1} << 20;

  struct value_record {
    dtype type{};
    section made = prologue;
    place at = nowhere;
    /// Its place is never given to another.
    bool is_pinned = false;
    bool is_single = false;
    std::uint32_t written = 0;
    std::uint32_t last_read = 0;
  };

  [[gnu::noinline]] value_index fresh(value_record value) {
    value.type = about(value.type).held;
    widest_ = std::max<std::size_t>(widest_, held_size(value.type));
    has_floats_ = has_floats_ || value.type == dtype::float32;
    values_.push_back(value);
    return static_cast<value_index>(values_.size() - 1);
  }

  [[gnu::noinline]] void add_link(value_index value) {
    code.links.push_back({value, held_size(values_[value].type)});
  }

  /// Until `lay_out`, a place has its bank for its offset.
  [[gnu::noinline]] place new_place(std::size_t kind) {
    code.offsets.push_back(kind);
    registers_ += kind == block_bank ? 1 : 0;
    return static_cast<place>(code.offsets.size() - 1);
  }

  /// The register that was vacated last is taken first, as it is still in the cache.
  void allocate(section where) {
    std::vector<place> vacant;
    std::uint32_t now = 0;
    for (const instruction& each : code.sections[where]) {
      now += 2;
      const std::span links(code.links.data() + each.first, each.results + each.operands);
      const auto vacate = [&](std::span<const link> some, std::uint32_t least_width) {
        for (const link used : some) {
          value_record& value = values_[used.at];
          if (!value.is_pinned && value.last_read <= now && used.width >= least_width) {
            vacant.push_back(value.at);
            value.is_pinned = true;
          }
        }
      };
      // A wider result would overtake the reading of an operand in the same register.
      if (!each.is_exact) {
        vacate(links.subspan(1), links[0].width);
      }
      for (link& written : links.first(each.results)) {
        written.lasts = values_[written.at].is_pinned || values_[written.at].last_read > now + 2;
        if (place& at = values_[written.at].at; at == nowhere && vacant.empty()) {
          at = new_place(where == prologue ? granule_bank : block_bank);
        } else if (at == nowhere) {
          at = vacant.back();
          vacant.pop_back();
        }
      }
      vacate(links, 0);
      for (link& used : links) {
        used.at = values_[used.at].at;
      }
    }
  }

  /// Once chains have been made, the end of a branch has served its purpose.
  void measure_branches() {
    std::vector<instruction>& kept = code.sections[body];
    std::size_t start = 0;
    for (const instruction& each : std::exchange(kept, {})) {
      if (each.skips == 0 || each.operands != 0) {
        start = each.skips == 0 ? start : kept.size();
        kept.push_back(each);
      } else if (start + 1 == kept.size()) {
        kept.pop_back();
      } else {
        kept[start].skips = static_cast<std::uint32_t>(kept.size() - start - 1);
      }
    }
  }

  void lay_out(std::size_t granule) {
    std::size_t bytes = std::max(best_register, granule * widest_);
    const auto room = [&] { return bytes > small_register ? stack_scratch * 3 / 4 : second_cache; };
    while (bytes > granule * widest_ && registers_ * bytes > room()) {
      bytes /= 2;
    }
    code.granule = granule;
    code.block = bytes / widest_;

    // The extra line keeps the same element of different registers out of one set of the cache.
    const std::size_t sizes[] = {sizeof(cell), whole_lines(granule * widest_),
                                 code.block * widest_ + 64};
    std::size_t ends[] = {0, whole_lines(code.cells.size() * sizeof(cell))};
    for (std::size_t& offset : code.offsets) {
      std::size_t& end = ends[offset == cell_bank ? 0 : 1];
      offset = std::exchange(end, end + sizes[offset]);
    }
    code.data_size = ends[1];
  }

  std::vector<value_record> values_;
  std::size_t registers_ = 0;
  std::size_t widest_ = sizeof(float);
  bool has_floats_ = false;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
