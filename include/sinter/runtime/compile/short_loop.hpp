// What runtime/interpret/interpreter.hpp would do for a short loop, as calls of kernels with their
// addresses.
#pragma once

#include <sinter/runtime/compile/scheduled_code.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

class action_list {
public:
  void add(block_kernel kernel, void* result, const void* first = nullptr, std::size_t count = 0,
           const void* second = nullptr, const void* third = nullptr) {
    actions_.push_back({kernel, result, {first, second, third}, count});
  }

  void copy_bytes(void* to, const void* from, std::size_t bytes) {
    if (bytes != 0 && to != from) {
      add(movers_of(dtype::uint8).copies, to, from, bytes);
    }
  }

  /// It gets its own steps, and a table of just their places.
  void add_chain(block_kernel kernel, std::span<const chain_step> steps, void* const* places,
                 std::size_t count) {
    chain& own = chains_.emplace_back(chain{{steps.begin(), steps.end()}, {}});
    for (chain_step& step : own.steps) {
      for (place& at : step.at) {
        own.places.push_back(places[std::exchange(at, static_cast<place>(own.places.size()))]);
      }
    }
    add(kernel, static_cast<void*>(own.places.data()), own.steps.data(), count);
  }

  void play() const {
    for (const action& each : actions_) {
      each.kernel(each.result, each.operands, each.count);
    }
  }

private:
  struct action {
    block_kernel kernel;
    void* result;
    const void* operands[max_arity];
    std::size_t count;
  };

  struct chain {
    std::vector<chain_step> steps;
    std::vector<void*> places;
  };

  std::vector<action> actions_;
  std::vector<chain> chains_;
};

class short_loop {
public:
  /// The slots have their addresses.
  short_loop(const model& all, const call_layout<>& layout, const stage& own)
      : layout_(layout), own_(own), operands_(layout.route.operands_of(own)),
        sinks_(layout.route.sinks_of(own)),
        code_(static_cast<const program*>(
            all.kernels[static_cast<std::size_t>(&own - layout.route.stages.data())].code)) {}

  /// Whether the stage is a loop of a few blocks, from and to dense arrays of one shape. A
  /// reduction counts if it has nothing to add up, as that of a gradient mostly has not.
  [[nodiscard]] bool is_short() const {
    if (code_ == nullptr) {
      return false;
    }
    const shape& domain = layout_.domain_of(sinks_[0]);
    const auto is_plain = [&](slot_index slot) {
      return layout_.route.slots[slot].type != dtype::float16 && layout_.is_dense(where(slot));
    };
    const auto is_read = [&](const stage_port& port) {
      return is_plain(port.slot) && (where(port.slot).extents == domain || repeats(port));
    };
    const auto is_written = [&](const sink& each) {
      return is_plain(each.slot) && layout_.domain_of(each) == domain &&
             where(each.slot).extents.size() == domain.size();
    };
    const auto has_exact = [](const std::vector<instruction>& section) {
      return std::ranges::any_of(section, &instruction::is_exact);
    };
    return domain.size() != 0 && domain.size() <= most_blocks * code_->block &&
           std::ranges::none_of(code_->sections, has_exact) &&
           std::ranges::all_of(operands_, is_read) && std::ranges::all_of(sinks_, is_written);
  }

  void add_to(action_list& actions, std::uint8_t* registers) {
    out_ = &actions;
    registers_ = registers;
    for (place at = 0; at < code_->offsets.size(); ++at) {
      const std::size_t index = code_->offsets[at] / sizeof(cell);
      places_.push_back(index < code_->cells.size() ? const_cast<cell*>(&code_->cells[index])
                                                    : home_of(at));
    }
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      const port& input = code_->inputs[i];
      places_[input.at] = where(operands_[i].slot).data;
      last_read_ = std::max(last_read_, input.is_array ? input.time : 0);
    }
    const std::size_t size = layout_.domain_of(sinks_[0]).size();
    add_section(prologue, 1);
    add_section(setup, std::min(size, code_->block));
    for (std::size_t start = 0; start < size; start += code_->block) {
      add_block(start, std::min(code_->block, size - start));
    }
  }

private:
  /// A loop with more makes up for its sweep.
  static constexpr std::size_t most_blocks = 8;

  [[nodiscard]] const region& where(slot_index slot) const { return layout_.slots[slot].where; }
  [[nodiscard]] bool repeats(const stage_port& port) const {
    return where(port.slot).extents.size() == 1;
  }
  [[nodiscard]] void* home_of(place at) const { return registers_ + code_->offsets[at]; }

  [[nodiscard]] std::size_t padded(std::size_t count) const {
    return (count + code_->granule - 1) / code_->granule * code_->granule;
  }

  [[nodiscard]] const port& port_of(const sink& each) const {
    return each.port < own_.operands ? code_->inputs[each.port]
                                     : code_->outputs[each.port - own_.operands];
  }

  void add_block(std::size_t start, std::size_t count) {
    const auto block_of = [&](slot_index slot) {
      return where(slot).data + start * where(slot).width;
    };
    const auto store = [&](bool of_results) {
      for (const sink& each : sinks_) {
        if ((each.port >= own_.operands) == of_results) {
          out_->copy_bytes(block_of(each.slot), places_[port_of(each).at],
                           count * where(each.slot).width);
        }
      }
    };
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (const stage_port& each = operands_[i]; each.is_array) {
        fetch(code_->inputs[i], repeats(each) ? where(each.slot).data : block_of(each.slot),
              repeats(each) ? 0 : count, padded(count));
      }
    }
    // The body may overwrite an operand.
    store(false);
    for (const sink& each : sinks_) {
      if (const port& output = port_of(each); each.port >= own_.operands) {
        const bool waits = count != padded(count) ||
                           (output.time < last_read_ && layout_.lies_on_operand(each.slot, own_));
        places_[output.at] = waits ? home_of(output.at) : block_of(each.slot);
      }
    }
    add_section(body, count);
    store(true);
  }

  /// A block that lacks some lanes goes through its register, where its first element fills them.
  void fetch(const port& input, std::byte* first, std::size_t count, std::size_t lanes) {
    places_[input.at] = count == lanes ? first : home_of(input.at);
    if (count != lanes) {
      out_->add(movers_of(input.type).spreads, places_[input.at], first, lanes);
      out_->copy_bytes(places_[input.at], first, count * bytes_of(input.type));
    }
  }

  void add_section(section which, std::size_t count) const {
    for (const instruction& each : code_->sections[which]) {
      if (each.steps != 0) {
        out_->add_chain(each.kernel, {&code_->steps[each.first], each.steps}, places_.data(),
                        padded(count));
        continue;
      }
      const link* const own = &code_->links[each.first];
      out_->add(each.kernel, places_[own[0].at], places_[own[1].at],
                each.lanes != 0 ? each.lanes : padded(count), places_[own[2].at],
                places_[own[3].at]);
    }
  }

  const call_layout<>& layout_;
  const stage& own_;
  const_span<stage_port> operands_;
  const_span<sink> sinks_;
  const program* code_;

  action_list* out_ = nullptr;
  std::uint8_t* registers_ = nullptr;
  std::vector<void*> places_;
  std::uint32_t last_read_ = 0;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
