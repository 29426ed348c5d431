// Gives registers to the values of one function while its code is written, in one pass. When none
// is free, the value whose next use is furthest goes to memory.
#pragma once

#include <sinter/runtime/jit/liveness.hpp>
#include <sinter/runtime/jit/x86.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

class register_allocator {
public:
  /// Where the spills end.
  std::uint32_t state_size;

  register_allocator(x86_code& out, const std::vector<primitive>& code, std::uint32_t first_spill)
      : state_size(first_spill), out_(out), code_(code), uses_(code, out.is_avx512()),
        values_(code.size()) {
    holders_.fill(no_value);
    // k0 cannot be a predicate, and the edge keeps its own mask in k6 and k7.
    const std::uint64_t opmasks = out.format.kind == routine_kind::edge ? 0x3e : 0xfe;
    usable_ = out.is_avx512() ? opmasks << first_opmask | vectors : 0xffff;
    for (value_id id = 0; id < code.size(); ++id) {
      values_[id].next_use = uses_.of[id].first;
    }
  }

  /// Before a loop: loads the invariants that it uses most into the registers that it does not
  /// need.
  void load_invariants() {
    std::vector<value_id> wanted;
    for (value_id id = 0; id < code_.size(); ++id) {
      if (code_[id].code <= opcode::kept && uses_.of[id].common != 0 && class_of(id) == vectors) {
        wanted.push_back(id);
      }
    }
    std::ranges::sort(wanted, [&](value_id a, value_id b) {
      return std::pair(uses_.of[b].common, a) < std::pair(uses_.of[a].common, b);
    });
    const int spare = std::popcount(usable_ & vectors) - std::max(uses_.most_vectors + 2, 6);
    wanted.resize(std::min(wanted.size(), static_cast<std::size_t>(std::max(spare, 0))));
    for (const value_id id : wanted) {
      usable_ &= ~bit(fetch(id));
    }
  }

  /// Between these two, the code of one primitive is written.
  void begin(value_id id) {
    current_ = id;
    for_each_operand([&](value_id operand, std::size_t k) {
      values_[operand].next_use = uses_.of[id].later[k];
      locked_ |= is_in_register(operand) ? bit(values_[operand].at) : 0;
    });
  }

  void end() {
    for_each_operand([&](value_id operand, std::size_t /*k*/) { release_if_dead(operand); });
    release_if_dead(current_);
    locked_ = 0;
  }

  [[nodiscard]] bool is_in_register(value_id id) const { return values_[id].at != nowhere; }

  /// Whether the result may take this operand's register.
  [[nodiscard]] bool is_expiring(value_id id) const {
    return is_in_register(id) && values_[id].next_use == no_value &&
           (usable_ & bit(values_[id].at)) != 0;
  }

  [[nodiscard]] machine_register register_of(value_id id) { return named(fetch(id)); }

  /// For a value that is not in a register.
  Xbyak::Address address_of(value_id id) {
    return code_[id].is_in_memory() ? out_.address_of(code_[id]) : spill_of(id);
  }

  /// Whether an instruction should read it from memory. A value that is needed again at once is
  /// loaded instead, and so is an array's, which may be misaligned.
  [[nodiscard]] bool is_read_in_place(value_id id) const {
    const value_id next = values_[id].next_use;
    return !is_in_register(id) && (next == no_value || (next - current_ > usual_parts &&
                                                        code_[id].code != opcode::element));
  }

  /// A vector register that no operand has.
  int temporary() { return vacant(vectors); }

  /// A register for the result. It may be that of an operand, so they must all have been fetched.
  int result() {
    int own = nowhere;
    for_each_operand([&](value_id operand, std::size_t /*k*/) {
      own = is_expiring(operand) && class_of(operand) == class_of(current_) ? values_[operand].at
                                                                            : own;
    });
    return named(occupy(own != nowhere ? own : vacant(class_of(current_)), current_)).index;
  }

  /// A register for the result, which has the value of an operand. That operand may be read later.
  int result_from(value_id id) {
    const int own = is_expiring(id) ? values_[id].at : vacant(class_of(id));
    move(named(own), id);
    return named(occupy(own, current_)).index;
  }

  /// A variable that is in memory stays there.
  void assign(value_id variable, value_id source) {
    if (is_in_register(variable)) {
      move(named(values_[variable].at), source);
    }
    if (values_[variable].spill != 0) {
      out_.store(spill_of(variable), register_of(is_in_register(variable) ? variable : source));
    }
  }

  /// Room in the state for so many registers, which no value takes.
  std::uint32_t reserve(std::uint32_t registers = 1) {
    return std::exchange(state_size, state_size + registers * out_.register_size);
  }

  /// The registers are for the states, which are copies. Any other value is read from memory, so
  /// that no step has to store it. `leave_region` ends each step.
  void enter_loop() {
    for (std::uint64_t rest = occupied_ & usable_; rest != 0; rest &= rest - 1) {
      const value_id id = holder_at(std::countr_zero(rest));
      if (!code_[id].is_variable() && values_[id].next_use != no_value) {
        evict(std::countr_zero(rest));
      }
    }
    enter_region();
  }

  void enter_region() {
    std::uint64_t spilled = 0;
    for (int at = 0; at < count; ++at) {
      spilled |= holder_at(at) != no_value && values_[holder_at(at)].spill != 0 ? bit(at) : 0;
    }
    regions_.push_back({current_, holders_, spilled});
  }

  /// Puts each value from before the region where it would be if the region had been skipped.
  void leave_region() {
    const region before = regions_.back();
    regions_.pop_back();
    const auto wanted_in = [&](int at) {
      const value_id id = before.holders[static_cast<std::size_t>(at)];
      return id != no_value && values_[id].next_use != no_value && (usable_ & bit(at)) != 0
                 ? id
                 : no_value;
    };
    for (std::uint64_t rest = occupied_ & usable_; rest != 0; rest &= rest - 1) {
      const int at = std::countr_zero(rest);
      const value_id id = holder_at(at);
      const bool is_new = id > before.start && !code_[id].is_in_memory();
      if (wanted_in(at) != (is_new ? no_value : id)) {
        evict(at);
      }
    }
    for (int at = 0; at < count; ++at) {
      if (const value_id id = wanted_in(at); id != no_value) {
        move(named(at), id);
        occupy(at, id);
        if ((before.spilled & bit(at)) == 0) {
          release_spill(id);
        }
      }
    }
  }

private:
  // The vector registers are numbered first, and then the opmasks.
  static constexpr int nowhere = -1;
  static constexpr int first_opmask = 32;
  static constexpr int count = first_opmask + 8;
  static constexpr std::uint64_t vectors = 0xffff'ffff;

  struct entry {
    int at = nowhere;
    /// Its place in the state, if it has been stored there.
    std::uint32_t spill = 0;
    value_id next_use = no_value;
  };

  struct region {
    value_id start;
    std::array<value_id, count> holders;
    std::uint64_t spilled;
  };

  static std::uint64_t bit(int at) { return std::uint64_t{1} << at; }
  static machine_register named(int at) { return {at % first_opmask, at >= first_opmask}; }
  value_id& holder_at(int at) { return holders_[static_cast<std::size_t>(at)]; }
  Xbyak::Address spill_of(value_id id) { return out_.ptr[out_.state + values_[id].spill]; }

  [[nodiscard]] std::uint64_t class_of(value_id id) const {
    return code_[id].is_mask && out_.is_avx512() ? ~vectors : vectors;
  }

  void for_each_operand(const auto& visit) const {
    for (std::size_t k = 0; k < 3 && code_[current_].operands[k] != no_value; ++k) {
      visit(code_[current_].operands[k], k);
    }
  }

  int fetch(value_id id) {
    if (!is_in_register(id)) {
      const int at = vacant(class_of(id));
      move(named(at), id);
      occupy(at, id);
    }
    return values_[id].at;
  }

  void move(machine_register to, value_id id) {
    if (!is_in_register(id)) {
      out_.load(to, address_of(id));
    } else if (named(values_[id].at).index != to.index) {
      out_.copy(to, named(values_[id].at));
    }
  }

  /// An operand that had the register still knows it, until `end`.
  int occupy(int at, value_id id) {
    occupied_ |= bit(at);
    holder_at(at) = id;
    return values_[id].at = at;
  }

  /// A value that is in memory too costs only a load, and so counts as twice as far.
  int vacant(std::uint64_t wanted) {
    const std::uint64_t candidates = usable_ & wanted & ~locked_;
    int best = std::countr_zero(candidates & ~occupied_);
    if (best >= count) {
      std::uint64_t furthest = 0;
      for (std::uint64_t rest = candidates; rest != 0; rest &= rest - 1) {
        const value_id id = holder_at(std::countr_zero(rest));
        const std::uint64_t distance = std::uint64_t{values_[id].next_use - current_}
                                       << (is_stored(id) ? 1 : 0);
        best = distance >= furthest ? std::countr_zero(rest) : best;
        furthest = std::max(furthest, distance);
      }
      evict(best);
    }
    locked_ |= bit(best);
    return best;
  }

  [[nodiscard]] bool is_stored(value_id id) const {
    return code_[id].is_in_memory() || values_[id].spill != 0;
  }

  void evict(int at) {
    const value_id id = holder_at(at);
    if (!is_stored(id)) {
      if (free_spills_.empty()) {
        free_spills_.push_back(reserve());
      }
      values_[id].spill = free_spills_.back();
      free_spills_.pop_back();
      out_.store(spill_of(id), named(at));
    }
    release_register(id);
  }

  void release_register(value_id id) {
    if (const int at = std::exchange(values_[id].at, nowhere);
        at != nowhere && holder_at(at) == id) {
      holder_at(at) = no_value;
      occupied_ &= ~bit(at);
    }
  }

  void release_spill(value_id id) {
    if (values_[id].spill != 0) {
      free_spills_.push_back(std::exchange(values_[id].spill, 0));
    }
  }

  void release_if_dead(value_id id) {
    if (values_[id].next_use == no_value) {
      release_register(id);
      release_spill(id);
    }
  }

  x86_code& out_;
  const std::vector<primitive>& code_;
  liveness uses_;
  std::vector<entry> values_;
  value_id current_ = 0;

  std::array<value_id, count> holders_{};
  // Sets of registers. One that holds an invariant for the whole loop is not usable.
  std::uint64_t usable_ = 0;
  std::uint64_t occupied_ = 0;
  std::uint64_t locked_ = 0;

  std::vector<std::uint32_t> free_spills_;
  std::vector<region> regions_;
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
