// The instructions for regions, for loops, and for the checkpoints of core/checkpoints.hpp.
#pragma once

#include <sinter/core/checkpoints.hpp>
#include <sinter/runtime/jit/register_allocator.hpp>

#include <cstdint>
#include <deque>
#include <map>
#include <utility>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

// NOLINTBEGIN(*-avoid-return-with-void-value): each case of a switch is one call
class control_flow {
public:
  control_flow(x86_code& out, register_allocator& registers) : out_(out), registers_(registers) {}

  void encode(const primitive& own) {
    switch (own.code) {
    case opcode::begin_region:
      test_lanes(own);
      jump_if_all(region_ends_.emplace_back());
      return registers_.enter_region();
    case opcode::end_region:
      registers_.leave_region();
      out_.L(region_ends_.back());
      return region_ends_.pop_back();
    case opcode::begin_loop:
      return begin_loop(own);
    case opcode::end_loop:
      return end_loop(own);
    case opcode::seek:
      return seek(static_cast<seeking>(own.immediate));
    case opcode::save: {
      const machine_register from = registers_.register_of(own.operands[0]);
      return out_.store(checkpoint_for(own), from);
    }
    case opcode::restore: {
      const machine_register to{registers_.result(), own.is_mask && out_.is_avx512()};
      return out_.load(to, checkpoint_for(own));
    }
    default:
      return;
    }
  }

private:
  using x86 = Xbyak::CodeGenerator;

  /// A loop counts in the state, with an integer of 32 bits for each of these. Its replay shares
  /// them.
  enum counter : std::uint8_t {
    steps_left,
    all_steps,
    steps_to_replay,
    position,
    checkpoint_offset
  };

  struct open_loop {
    Xbyak::Label top;
    Xbyak::Label end;
    /// Where its counters are, or 0 if it goes through the elements.
    std::uint32_t counters = 0;
    counter left = steps_left;
  };

  [[nodiscard]] Xbyak::Address at(counter which) const {
    return out_.dword[out_.state + (loops_.back().counters + 4U * which)];
  }

  /// Sets the flags for `jump_if_all`, by whether a mask holds in every lane.
  void test_lanes(const primitive& own) {
    const int mask = registers_.register_of(own.operands[0]).index;
    if (out_.is_avx512()) {
      const Xbyak::Opmask k(mask);
      own.width == 4 ? out_.kortestw(k, k) : out_.kortestb(k, k);
    } else {
      out_.vmovmskps(out_.eax, Xbyak::Ymm(mask));
      out_.cmp(out_.eax, 0xff);
    }
  }

  void jump_if_all(const Xbyak::Label& to) {
    out_.is_avx512() ? out_.jc(to, x86::T_NEAR) : out_.je(to, x86::T_NEAR);
  }

  void begin_loop(const primitive& own) {
    const std::uint32_t outer = loops_.empty() ? 0 : loops_.back().counters;
    open_loop& loop = loops_.emplace_back();
    if (own.operands[0] != no_value) {
      out_.vcvttsd2si(out_.eax, Xbyak::Xmm(registers_.register_of(own.operands[0]).index));
      loop.counters = registers_.reserve();
      out_.mov(at(steps_left), out_.eax);
      out_.mov(at(all_steps), out_.eax);
    } else if (own.immediate != 0) {
      loop.counters = outer;
      loop.left = steps_to_replay;
    }
    registers_.enter_loop();
    if (loop.counters != 0) {
      out_.cmp(at(loop.left), 0);
      out_.je(loop.end, x86::T_NEAR);
    }
    out_.L(loop.top);
  }

  /// Moving registers back to their places changes no flag.
  void end_loop(const primitive& own) {
    open_loop& loop = loops_.back();
    const bool ends_early = own.operands[0] != no_value;
    if (ends_early) {
      test_lanes(own);
    }
    registers_.leave_region();
    if (ends_early) {
      jump_if_all(loop.end);
    }
    if (loop.counters != 0) {
      out_.sub(at(loop.left), 1);
    } else {
      out_.add(out_.index, 1);
      out_.cmp(out_.index, out_.end);
    }
    out_.jne(loop.top, x86::T_NEAR);
    out_.L(loop.end);
    loops_.pop_back();
  }

  /// Drops the digits of eax that are 0 from its lower end, and does something for each. It is not
  /// 0.
  void for_each_zero_digit(const auto& write) {
    Xbyak::Label top;
    Xbyak::Label done;
    out_.L(top);
    out_.test(out_.eax, greatest_checkpoint_digit);
    out_.jnz(done);
    out_.shr(out_.eax, checkpoint_digit_bits);
    write();
    out_.jmp(top);
    out_.L(done);
  }

  /// It is `restart_for`.
  void find_restart() {
    Xbyak::Label found;
    out_.mov(out_.eax, at(steps_left));
    out_.mov(at(steps_to_replay), out_.eax);
    out_.cmp(out_.eax, at(all_steps));
    out_.je(found);
    out_.mov(at(steps_to_replay), 1);
    for_each_zero_digit([&] { out_.shl(at(steps_to_replay), checkpoint_digit_bits); });
    out_.L(found);
    out_.mov(out_.eax, at(steps_left));
    out_.sub(out_.eax, at(steps_to_replay));
    out_.sub(at(steps_to_replay), 1);
  }

  /// Sets the position, and the offset of its `checkpoint_of`.
  void seek(seeking where) {
    if (where == to_start) {
      out_.xor_(out_.eax, out_.eax);
    } else if (where == to_restart) {
      find_restart();
    } else {
      out_.mov(out_.eax, at(position));
      out_.add(out_.eax, 1);
    }
    Xbyak::Label done;
    out_.mov(at(position), out_.eax);
    out_.mov(at(checkpoint_offset), 0);
    out_.test(out_.eax, out_.eax);
    out_.jz(done);
    for_each_zero_digit(
        [&] { out_.add(at(checkpoint_offset), greatest_checkpoint_digit * out_.register_size); });
    out_.and_(out_.eax, greatest_checkpoint_digit);
    out_.imul(out_.eax, out_.eax, static_cast<int>(out_.register_size));
    out_.add(at(checkpoint_offset), out_.eax);
    out_.L(done);
  }

  /// Each register of each state has its own checkpoints.
  Xbyak::Address checkpoint_for(const primitive& own) {
    const auto [entry, is_new] = checkpoints_.try_emplace({own.immediate, own.part});
    if (is_new) {
      entry->second = registers_.reserve(most_checkpoints);
    }
    out_.mov(out_.eax, at(checkpoint_offset));
    return out_.ptr[out_.state + out_.rax + entry->second];
  }

  x86_code& out_;
  register_allocator& registers_;
  std::deque<Xbyak::Label> region_ends_;
  std::deque<open_loop> loops_;
  std::map<std::pair<std::uint64_t, std::uint8_t>, std::uint32_t> checkpoints_;
};
// NOLINTEND(*-avoid-return-with-void-value)

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
