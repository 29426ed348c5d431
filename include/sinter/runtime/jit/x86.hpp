// Xbyak's assembler, with the registers and addresses that a loop's functions agree on.
//
// Each function is `void(state, ports, index, end)`. Its body has those where System V passes them.
#pragma once

#include <sinter/array/leaves.hpp>
#include <sinter/runtime/jit/unroller.hpp>

#include <xbyak/xbyak.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

/// Code is written to ordinary memory. It refers to itself only by distances, so it can be copied.
struct ordinary_memory : Xbyak::Allocator {
  [[nodiscard]] bool useProtect() const override { return false; }
};

/// A register of the processor, for vectors or for AVX-512's masks.
struct machine_register {
  int index;
  bool is_opmask;
};

class x86_code : ordinary_memory, public Xbyak::CodeGenerator {
public:
  const Xbyak::Reg64 state = rdi;
  const Xbyak::Reg64 ports = rsi;
  const Xbyak::Reg64 index = rdx;
  const Xbyak::Reg64 end = rcx;
  const Xbyak::Reg64 pool = r8;
  /// At the edge, minus the elements in the pack. In a sum, the index of the partial sums.
  const Xbyak::Reg64 counter = r9;
  /// The first arrays have their addresses in these. All but two must be saved.
  const Xbyak::Reg64 pointers[most_pointers] = {r10, r11, rbx, rbp, r12, r13, r14, r15};

  /// On AVX2, the pool begins with this many bytes of ones, and as many of zeros.
  static constexpr std::uint32_t mask_table = 64;

  const std::uint32_t register_size;
  /// Those of the function that is being written.
  loop_format format{};
  const loop_layout* loop = nullptr;

  explicit x86_code(std::uint32_t bytes)
      : CodeGenerator(std::size_t{16} << 10, Xbyak::AutoGrow, this), register_size(bytes) {}

  [[nodiscard]] bool is_avx512() const { return register_size == 64; }

  /// The lowest bytes of a vector register. To construct one would take longer than its
  /// instruction.
  static const Xbyak::Ymm& low(int which, std::uint32_t bytes) {
    static const auto all = [] {
      std::array<std::array<Xbyak::Ymm, 32>, 3> made;
      for (std::size_t i = 0; i < 32; ++i) {
        made[0][i] = Xbyak::Ymm(static_cast<int>(i), Xbyak::Operand::XMM, 128);
        made[1][i] = Xbyak::Ymm(static_cast<int>(i), Xbyak::Operand::YMM, 256);
        made[2][i] = Xbyak::Ymm(static_cast<int>(i), Xbyak::Operand::ZMM, 512);
      }
      return made;
    }();
    return all[bytes / 32][static_cast<std::size_t>(which)];
  }
  [[nodiscard]] const Xbyak::Ymm& whole(int which) const { return low(which, register_size); }
  [[nodiscard]] const Xbyak::Ymm& half(int which) const { return low(which, register_size / 2); }

  /// AVX-512 repeats a constant as it reads it.
  [[nodiscard]] Xbyak::RegExp constant_at(std::uint32_t which) const {
    return pool + (is_avx512() ? 8 * which : 2 * mask_table + register_size * which);
  }

  /// The start of an array. It may have to be read into rax.
  Xbyak::Reg64 start_of(std::uint64_t position) {
    if (const std::size_t own = loop->pointer_to(position); own != most_pointers) {
      return pointers[own];
    }
    mov(rax, ptr[ports + 8 * position]);
    return rax;
  }

  /// The elements that a primitive reads or writes.
  Xbyak::RegExp elements_of(const primitive& access) {
    const std::size_t apart =
        format.kind == routine_kind::sums ? leaf_lanes : register_size / access.width;
    return start_of(access.immediate) + index * access.stride + apart * access.part * access.stride;
  }

  /// Of a value that `is_in_memory`.
  Xbyak::Address address_of(const primitive& own) {
    if (own.code == opcode::constant) {
      return (is_avx512() ? ptr_b : ptr)[constant_at(own.home)];
    }
    return ptr[own.code == opcode::element ? elements_of(own) : state + own.home];
  }

  void load(machine_register to, const Xbyak::Address& from) {
    if (to.is_opmask) {
      kmovw(Xbyak::Opmask(to.index), from);
    } else if (from.isBroadcast()) {
      vbroadcastsd(whole(to.index), ptr[from.getRegExp()]);
    } else {
      vmovups(whole(to.index), from);
    }
  }

  void store(const Xbyak::Address& to, machine_register from) {
    if (from.is_opmask) {
      kmovw(to, Xbyak::Opmask(from.index));
    } else {
      vmovups(to, whole(from.index));
    }
  }

  void copy(machine_register to, machine_register from) {
    if (to.is_opmask) {
      kmovw(Xbyak::Opmask(to.index), Xbyak::Opmask(from.index));
    } else {
      vmovaps(whole(to.index), whole(from.index));
    }
  }
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
