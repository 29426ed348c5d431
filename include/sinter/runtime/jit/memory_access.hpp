// The instructions that read a loop's inputs and write its results. At the edge they touch no byte
// beyond the last element, and the lanes past it repeat the first: any other padding could send a
// pack down a slow path.
#pragma once

#include <sinter/runtime/jit/register_allocator.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

// NOLINTBEGIN(*-avoid-return-with-void-value): each case of a switch is one instruction
class memory_access {
public:
  memory_access(x86_code& out, register_allocator& registers, const primitive& own)
      : out_(out), registers_(registers), own_(own),
        size_(out.register_size / own.width * own.stride) {}

  void parameter() {
    out_.mov(out_.rax, out_.ptr[out_.ports + 8 * own_.immediate]);
    broadcast(registers_.result(), out_.rax);
  }

  void load() {
    const int to = registers_.result();
    if (out_.format.kind != routine_kind::edge && !is_in_order()) {
      const Xbyak::Address from = out_.ptr[out_.elements_of(own_)];
      size_ == 8 ? out_.vmovq(Xbyak::Xmm(to), from) : out_.vmovups(x86_code::low(to, size_), from);
      return;
    }
    broadcast(to, first_element());
    if (is_in_order()) {
      return;
    }
    if (out_.is_avx512()) {
      move_masked(x86_code::low(to, size_) | opmask(), out_.ptr[out_.elements_of(own_)]);
    } else if (own_.stride >= 4) {
      const Xbyak::Ymm mask = vector_mask();
      const Xbyak::Ymm read(registers_.temporary());
      out_.vmaskmovps(read, mask, out_.ptr[out_.elements_of(own_)]);
      out_.vblendvps(Xbyak::Ymm(to), Xbyak::Ymm(to), read, mask);
    } else {
      lane_by_lane([&, all = Xbyak::Xmm(to)](const Xbyak::Address& from, std::uint8_t lane) {
        own_.stride == 1 ? out_.vpinsrb(all, all, from, lane) : out_.vpinsrw(all, all, from, lane);
      });
    }
  }

  void store() {
    const Xbyak::Ymm& from = x86_code::low(registers_.register_of(own_.operands[0]).index, size_);
    if (is_in_order()) {
      store_one(Xbyak::Xmm(from.getIdx()));
    } else if (out_.format.kind == routine_kind::streaming) {
      out_.vmovntps(out_.ptr[out_.elements_of(own_)], from);
    } else if (out_.format.kind != routine_kind::edge) {
      const Xbyak::Address to = out_.ptr[out_.elements_of(own_)];
      size_ == 8 ? out_.vmovq(to, from) : out_.vmovups(to, from);
    } else if (out_.is_avx512()) {
      move_masked(out_.ptr[out_.elements_of(own_)] | opmask(), from);
    } else if (own_.stride >= 4) {
      const Xbyak::Ymm mask = vector_mask();
      out_.vmaskmovps(out_.ptr[out_.elements_of(own_)], mask, from);
    } else {
      lane_by_lane(
          [&](const Xbyak::Address& to, std::uint8_t lane) { out_.vpextrb(to, from, lane); });
    }
  }

  void accumulate() {
    const Xbyak::Ymm& sums = out_.whole(registers_.result_from(own_.operands[0]));
    const Xbyak::Address at = out_.ptr[out_.start_of(own_.immediate) + out_.counter * own_.stride];
    own_.width == 4 ? out_.vaddps(sums, sums, at) : out_.vaddpd(sums, sums, at);
    out_.vmovups(at, sums);
  }

private:
  [[nodiscard]] bool is_in_order() const { return out_.format.kind == routine_kind::in_order; }

  Xbyak::RegExp first_element() { return out_.start_of(own_.immediate) + out_.index * own_.stride; }

  void store_one(const Xbyak::Xmm& from) {
    const Xbyak::Address to = out_.ptr[first_element()];
    if (own_.stride == 1) {
      out_.vpextrb(to, from, 0);
    } else {
      own_.stride == 4 ? out_.vmovss(to, from) : out_.vmovsd(to, from);
    }
  }

  void broadcast(int to, const Xbyak::RegExp& from) {
    const Xbyak::Ymm& all = out_.whole(to);
    switch (own_.stride) {
    case 1:
      return out_.vpbroadcastb(all, out_.ptr[from]);
    case 2:
      return out_.vpbroadcastw(all, out_.ptr[from]);
    case 4:
      return out_.vbroadcastss(all, out_.ptr[from]);
    default:
      return out_.vbroadcastsd(all, out_.ptr[from]);
    }
  }

  void move_masked(const auto& to, const auto& from) {
    switch (own_.stride) {
    case 1:
      return out_.vmovdqu8(to, from);
    case 2:
      return out_.vmovdqu16(to, from);
    case 4:
      return out_.vmovdqu32(to, from);
    default:
      return out_.vmovdqu64(to, from);
    }
  }

  [[nodiscard]] Xbyak::Opmask opmask() const { return Xbyak::Opmask(7 - own_.part); }

  /// Ones in the lanes that have elements, read across the end of the table's ones.
  Xbyak::Ymm vector_mask() {
    const Xbyak::Ymm mask(registers_.temporary());
    out_.vmovups(mask, out_.ptr[out_.pool + out_.counter * own_.width +
                                (x86_code::mask_table + own_.part * out_.register_size)]);
    return mask;
  }

  /// AVX2 has no masks for narrow elements.
  void lane_by_lane(const auto& move) {
    const Xbyak::RegExp first = out_.elements_of(own_);
    Xbyak::Label done;
    for (std::uint8_t lane = 0; lane < 8; ++lane) {
      out_.cmp(out_.counter, static_cast<std::uint32_t>(-lane));
      out_.jge(done, x86_code::T_NEAR);
      move(out_.ptr[first + std::size_t{lane} * own_.stride], lane);
    }
    out_.L(done);
  }

  x86_code& out_;
  register_allocator& registers_;
  const primitive& own_;
  /// The bytes in memory of a register's elements.
  std::uint32_t size_;
};
// NOLINTEND(*-avoid-return-with-void-value)

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
