// The functions of a loop in machine code: their frames, and the loops around their bodies.
#pragma once

#include <sinter/runtime/jit/encoder.hpp>
#include <sinter/simd/memory.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <iterator>
#include <span>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

/// Runs one of the library's kernels on the buffers in a state.
inline void call_on_buffers(std::byte* state, block_kernel kernel) {
  const void* const operands[] = {state + call_buffer(1), state + call_buffer(2),
                                  state + call_buffer(3)};
  kernel(state + call_buffer(0), operands, reinterpret_cast<const state_header*>(state)->count);
}

class loop_writer {
public:
  explicit loop_writer(std::uint32_t register_size) : out_(register_size) { write_caller(); }

  /// Writes the pool of a loop, whose functions follow.
  void begin(const loop_layout& loop) {
    out_.loop = &loop;
    state_size_ = loop.state_size;
    out_.align(64);
    out_.L(pools_.emplace_back());
    const auto repeat = [&](std::uint64_t bits, std::uint32_t size) {
      for (std::uint32_t done = 0; done < size; done += 8) {
        out_.dq(bits);
      }
    };
    if (!out_.is_avx512()) {
      repeat(~std::uint64_t{0}, x86_code::mask_table);
      repeat(0, x86_code::mask_table);
    }
    for (const std::uint64_t bits : loop.constants) {
      repeat(bits, out_.is_avx512() ? 8 : out_.register_size);
    }
  }

  /// Returns where the function starts. A pack of it has this many elements.
  std::size_t write(routine_kind kind, std::uint32_t lanes) {
    out_.format = {kind, out_.register_size, lanes};
    const unroller body(*out_.loop, out_.format);
    register_allocator registers(out_, body.code, out_.loop->state_size);
    const std::size_t pointers =
        kind == routine_kind::prologue ? 0 : std::min(out_.loop->arrays.size(), most_pointers);

    out_.align(16);
    const std::size_t start = out_.getSize();
    enter(pointers);
    if (kind > routine_kind::edge) {
      registers.load_invariants();
      out_.align(32);
    }
    Xbyak::Label top;
    out_.L(top);
    begin_pack();
    (void)encoder(out_, registers, body.code, caller_);
    end_pack(top);
    leave(pointers);
    state_size_ = std::max(state_size_, registers.state_size);
    return start;
  }

  /// What the functions of the current loop need.
  [[nodiscard]] std::size_t state_size() const { return state_size_; }

  std::span<const std::uint8_t> finish() {
    out_.ready();
    return {out_.getCode(), out_.getSize()};
  }

private:
  static constexpr std::size_t unsaved_pointers = 2;

#if defined(_WIN32)
  static constexpr bool is_for_windows = true;
#else
  static constexpr bool is_for_windows = false;
#endif
  /// Windows has a function preserve rdi, rsi, and the lowest 16 bytes of these vector registers.
  static constexpr int first_preserved = 6;
  static constexpr int preserved_count = 10;

  [[nodiscard]] Xbyak::Address preserved_place(int i) const {
    return out_.ptr[out_.rsp + static_cast<std::size_t>(i) * 16];
  }

  /// Saves what System V does not preserve, and moves the arguments to where it has them.
  void enter_from_windows() {
    out_.push(out_.rdi);
    out_.push(out_.rsi);
    out_.sub(out_.rsp, 16 * preserved_count);
    for (int i = 0; i < preserved_count; ++i) {
      out_.vmovups(preserved_place(i), Xbyak::Xmm(first_preserved + i));
    }
    out_.mov(out_.state, out_.rcx);
    out_.mov(out_.ports, out_.rdx);
    out_.mov(out_.index, out_.r8);
    out_.mov(out_.end, out_.r9);
  }

  void leave_to_windows() {
    for (int i = 0; i < preserved_count; ++i) {
      out_.vmovups(Xbyak::Xmm(first_preserved + i), preserved_place(i));
    }
    out_.add(out_.rsp, 16 * preserved_count);
    out_.pop(out_.rsi);
    out_.pop(out_.rdi);
  }

  void enter(std::size_t pointers) {
    out_.endbr64();
    if constexpr (is_for_windows) {
      enter_from_windows();
    }
    for (std::size_t i = 0; i < pointers; ++i) {
      if (i >= unsaved_pointers) {
        out_.push(out_.pointers[i]);
      }
      out_.mov(out_.pointers[i],
               out_.ptr[out_.ports + std::size_t{8} * out_.loop->arrays[i].position]);
    }
    out_.lea(out_.pool, out_.ptr[out_.rip + pools_.back()]);
    out_.xor_(out_.counter, out_.counter);
  }

  void leave(std::size_t pointers) {
    for (std::size_t i = pointers; i-- > unsaved_pointers;) {
      out_.pop(out_.pointers[i]);
    }
    if constexpr (is_for_windows) {
      leave_to_windows();
    }
    out_.vzeroupper();
    out_.ret();
  }

  /// The step of a scan has its loop among its primitives.
  [[nodiscard]] bool has_packs() const {
    return out_.format.kind != routine_kind::prologue && out_.format.kind != routine_kind::in_order;
  }

  void begin_pack() {
    if (out_.format.kind == routine_kind::edge) {
      count_elements();
    } else if (has_packs()) {
      for (const array_port& each : out_.loop->arrays) {
        if (!each.is_result || out_.format.kind == routine_kind::wide) {
          prefetch(each);
        }
      }
    }
  }

  void count_elements() {
    out_.mov(out_.counter, out_.end);
    out_.sub(out_.counter, out_.index);
    out_.mov(out_.eax, out_.format.lanes);
    out_.cmp(out_.counter, out_.rax);
    out_.cmova(out_.counter, out_.rax);
    if (out_.is_avx512()) {
      out_.mov(out_.eax, 0xffff);
      out_.bzhi(out_.rax, out_.rax, out_.counter);
      out_.kmovw(out_.k7, out_.eax);
      out_.kshiftrw(out_.k6, out_.k7, 8);
    } else {
      out_.neg(out_.counter);
    }
  }

  void prefetch(const array_port& array) {
    const Xbyak::RegExp at =
        out_.start_of(array.position) + out_.index * static_cast<int>(array.stride);
    // The registers of a sum are apart, and each has its own line.
    const std::size_t step =
        out_.format.kind == routine_kind::sums ? leaf_lanes * array.stride : simd::line_bytes;
    const std::size_t size = out_.format.kind == routine_kind::sums
                                 ? usual_parts * step
                                 : std::size_t{out_.format.lanes} * array.stride;
    for (std::size_t offset = 0; offset < size; offset += step) {
      out_.prefetcht0(out_.ptr[at + (simd::prefetch_distance + offset)]);
    }
  }

  void end_pack(const Xbyak::Label& top) {
    if (!has_packs()) {
      return;
    }
    if (out_.format.kind == routine_kind::sums) {
      next_in_leaf(top);
    } else {
      out_.add(out_.index, out_.format.lanes);
    }
    out_.cmp(out_.index, out_.end);
    out_.jb(top);
  }

  /// A leaf is rows of `leaf_lanes` elements. The loop goes along four rows at once, and then on to
  /// the next four.
  void next_in_leaf(const Xbyak::Label& top) {
    const std::uint32_t one = out_.format.lanes / usual_parts;
    out_.add(out_.index, one);
    out_.add(out_.counter, one);
    out_.test(out_.counter, leaf_lanes - 1);
    out_.jnz(top);
    out_.add(out_.index, (usual_parts - 1) * leaf_lanes);
    out_.sub(out_.counter, leaf_lanes);
    out_.test(out_.index, leaf_length - 1);
    out_.jnz(top);
    out_.add(out_.counter, leaf_lanes);
  }

  void call_with_state_and_rax(std::uintptr_t function) {
    if constexpr (is_for_windows) {
      constexpr std::uint32_t shadow_space = 32;
      out_.mov(out_.rcx, out_.state);
      out_.mov(out_.rdx, out_.rax);
      out_.mov(out_.rax, function);
      out_.sub(out_.rsp, shadow_space);
      out_.call(out_.rax);
      out_.add(out_.rsp, shadow_space);
    } else {
      out_.mov(out_.rsi, out_.rax);
      out_.mov(out_.rax, function);
      out_.call(out_.rax);
    }
  }

  /// A subroutine that runs the kernel in rax, and changes no other register.
  void write_caller() {
    const Xbyak::Reg64 saved[] = {out_.rdi, out_.rsi, out_.rdx, out_.rcx,
                                  out_.r8,  out_.r9,  out_.r10, out_.r11};
    const int vectors = out_.is_avx512() ? 32 : 16;
    const int all = vectors + (out_.is_avx512() ? 8 : 0);
    const auto nth = [&](int i) { return machine_register{i % vectors, i >= vectors}; };
    const auto place = [&](int i) {
      return out_.ptr[out_.rsp + static_cast<std::size_t>(i) * out_.register_size];
    };
    out_.L(caller_);
    out_.push(out_.rbp);
    out_.mov(out_.rbp, out_.rsp);
    std::ranges::for_each(saved, [&](const Xbyak::Reg64& each) { out_.push(each); });
    out_.sub(out_.rsp, static_cast<std::uint32_t>(all) * out_.register_size);
    out_.and_(out_.rsp, ~std::uint32_t{63});
    for (int i = 0; i < all; ++i) {
      out_.store(place(i), nth(i));
    }
    out_.vzeroupper();
    call_with_state_and_rax(reinterpret_cast<std::uintptr_t>(&call_on_buffers));
    for (int i = 0; i < all; ++i) {
      out_.load(nth(i), place(i));
    }
    out_.lea(out_.rsp, out_.ptr[out_.rbp - 8 * std::size(saved)]);
    std::for_each(std::rbegin(saved), std::rend(saved),
                  [&](const Xbyak::Reg64& each) { out_.pop(each); });
    out_.pop(out_.rbp);
    out_.ret();
  }

  x86_code out_;
  Xbyak::Label caller_;
  std::deque<Xbyak::Label> pools_;
  std::uint32_t state_size_ = 0;
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
