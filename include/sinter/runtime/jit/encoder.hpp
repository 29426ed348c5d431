// The instructions of AVX2 or AVX-512 for each primitive.
#pragma once

#include <sinter/runtime/jit/control_flow.hpp>
#include <sinter/runtime/jit/memory_access.hpp>
#include <sinter/runtime/jit/unary.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

// NOLINTBEGIN(*-avoid-return-with-void-value): each case of a switch is one instruction
class encoder {
public:
  /// A `call` goes through the code at `caller`.
  encoder(x86_code& out, register_allocator& registers, const std::vector<primitive>& code,
          const Xbyak::Label& caller)
      : out_(out), registers_(registers), caller_(caller) {
    for (value_id id = 0; id < code.size(); ++id) {
      own_ = &code[id];
      registers_.begin(id);
      own_->has_effect() ? encode_effect() : encode_value();
      registers_.end();
    }
  }

private:
  using x86 = Xbyak::CodeGenerator;
  using xmm = const Xbyak::Xmm&;
  using any = const Xbyak::Operand&;
  using binary_float = void (x86::*)(xmm, any, any);
  using binary_vector = void (x86::*)(xmm, xmm, any);

  void encode_value() {
    switch (own_->code) {
    case opcode::parameter:
      return memory_access(out_, registers_, *own_).parameter();
    case opcode::load:
      return memory_access(out_, registers_, *own_).load();
    case opcode::add:
      return binary<binary_float>(&x86::vaddps, &x86::vaddpd, true);
    case opcode::subtract:
      return binary<binary_float>(&x86::vsubps, &x86::vsubpd, false);
    case opcode::multiply:
      return binary<binary_float>(&x86::vmulps, &x86::vmulpd, true);
    case opcode::divide:
      return binary<binary_float>(&x86::vdivps, &x86::vdivpd, false);
    case opcode::minimum:
      return binary<binary_float>(&x86::vminps, &x86::vminpd, false);
    case opcode::limit:
      return limit();
    case opcode::fma:
      return fma();
    case opcode::and_bits:
      return binary<binary_float>(&x86::vandps, &x86::vandpd, true);
    case opcode::or_bits:
      return binary<binary_float>(&x86::vorps, &x86::vorpd, true);
    case opcode::xor_bits:
      return binary<binary_float>(&x86::vxorps, &x86::vxorpd, true);
    case opcode::ternary_logic:
      return ternary_logic();
    case opcode::add_bits:
      return binary<binary_vector>(&x86::vpaddd, &x86::vpaddq, true);
    case opcode::subtract_bits:
      return binary<binary_vector>(&x86::vpsubd, &x86::vpsubq, false);
    case opcode::multiply_words:
      return binary<binary_vector>(&x86::vpmuludq, &x86::vpmuludq, true);
    case opcode::compare:
      return compare();
    case opcode::both:
      return out_.is_avx512() ? on_opmasks(&x86::kandw)
                              : binary<binary_float>(&x86::vandps, &x86::vandpd, true);
    case opcode::either:
      return out_.is_avx512() ? on_opmasks(&x86::korw)
                              : binary<binary_float>(&x86::vorps, &x86::vorpd, true);
    case opcode::select:
      return select();
    case opcode::join:
      return join();
    case opcode::restore:
      return flow_.encode(*own_);
    case opcode::copy:
      registers_.result_from(own_->operands[0]);
      return;
    default:
      if (!own_->is_in_memory()) {
        const int x = index_of(0);
        (own_->code <= opcode::invert ? encode_unary : encode_conversion)(out_, *own_,
                                                                          registers_.result(), x);
      }
    }
  }

  void encode_effect() {
    switch (own_->code) {
    case opcode::assign:
      return registers_.assign(own_->operands[0], own_->operands[1]);
    case opcode::store:
      return memory_access(out_, registers_, *own_).store();
    case opcode::accumulate:
      return memory_access(out_, registers_, *own_).accumulate();
    case opcode::keep:
      return out_.store(out_.ptr[out_.state + own_->home],
                        registers_.register_of(own_->operands[0]));
    case opcode::call:
      out_.mov(out_.qword[out_.state + offsetof(state_header, count)], own_->home);
      out_.mov(out_.rax, own_->immediate);
      return out_.call(caller_);
    default:
      return flow_.encode(*own_);
    }
  }

  [[nodiscard]] bool is_single() const { return own_->width == 4; }
  int index_of(std::size_t k) { return registers_.register_of(own_->operands[k]).index; }
  const Xbyak::Ymm& vector_of(value_id id) { return out_.whole(registers_.register_of(id).index); }
  const Xbyak::Ymm& result() { return out_.whole(registers_.result()); }

  /// The last operand of an instruction, which may be in memory. It is asked for after the others.
  const Xbyak::Operand& last(value_id id) {
    if (registers_.is_read_in_place(id)) {
      return address_ = registers_.address_of(id);
    }
    return vector_of(id);
  }

  /// Whether the first is better left in memory than the second.
  [[nodiscard]] bool is_better_last(value_id x, value_id y) const {
    return registers_.is_read_in_place(x) && !registers_.is_read_in_place(y);
  }

  /// Best is a register that is not needed again, and next a value that must be loaded anyway.
  [[nodiscard]] bool is_better_overwritten(value_id x, value_id y) const {
    const auto merit = [&](value_id id) {
      return (registers_.is_expiring(id) ? 2 : 0) + (registers_.is_in_register(id) ? 0 : 1);
    };
    return merit(x) > merit(y);
  }

  template <class Instruction>
  void binary(Instruction on_floats, Instruction on_doubles, bool commutes) {
    auto [x, y, none] = own_->operands;
    if (commutes && is_better_last(x, y)) {
      std::swap(x, y);
    }
    const Xbyak::Ymm& first = vector_of(x);
    const Xbyak::Operand& second = last(y);
    (out_.*(is_single() ? on_floats : on_doubles))(result(), first, second);
  }

  void limit() {
    constexpr std::uint8_t least_magnitude = 2;
    const Xbyak::Ymm& x = vector_of(own_->operands[0]);
    const Xbyak::Operand& most = last(own_->operands[1]);
    is_single() ? out_.vrangeps(result(), x, most, least_magnitude)
                : out_.vrangepd(result(), x, most, least_magnitude);
  }

  /// The result overwrites an operand, and there is a form for each choice of that one and of the
  /// one in memory.
  void fma() {
    static constexpr binary_vector forms[2][4][3] = {
        {{&x86::vfmadd231ps, &x86::vfmadd213ps, &x86::vfmadd132ps},
         {&x86::vfmsub231ps, &x86::vfmsub213ps, &x86::vfmsub132ps},
         {&x86::vfnmadd231ps, &x86::vfnmadd213ps, &x86::vfnmadd132ps},
         {&x86::vfnmsub231ps, &x86::vfnmsub213ps, &x86::vfnmsub132ps}},
        {{&x86::vfmadd231pd, &x86::vfmadd213pd, &x86::vfmadd132pd},
         {&x86::vfmsub231pd, &x86::vfmsub213pd, &x86::vfmsub132pd},
         {&x86::vfnmadd231pd, &x86::vfnmadd213pd, &x86::vfnmadd132pd},
         {&x86::vfnmsub231pd, &x86::vfnmsub213pd, &x86::vfnmsub132pd}}};
    auto [x, y, z] = own_->operands;
    if (is_better_overwritten(y, x)) {
      std::swap(x, y);
    }
    std::size_t form = 1;
    if (!is_better_overwritten(x, z)) {
      form = 0;
      std::swap(x, z);
    }
    if (is_better_last(y, z)) {
      form *= 2;
      std::swap(y, z);
    }
    const Xbyak::Ymm& second = vector_of(y);
    const Xbyak::Operand& third = last(z);
    (out_.*forms[is_single() ? 0 : 1][own_->immediate][form])(out_.whole(registers_.result_from(x)),
                                                              second, third);
  }

  /// The result overwrites the first operand. Changing the order of the operands permutes the
  /// table.
  void ternary_logic() {
    auto [x, y, z] = own_->operands;
    std::uint64_t table = own_->immediate;
    if (is_better_overwritten(y, x)) {
      std::swap(x, y);
      table = (table & 0xc3) | (table & 0x30) >> 2 | (table & 0x0c) << 2;
    }
    const Xbyak::Ymm& second = vector_of(y);
    const Xbyak::Operand& third = last(z);
    const Xbyak::Ymm& to = out_.whole(registers_.result_from(x));
    const auto bits = static_cast<std::uint8_t>(table);
    is_single() ? out_.vpternlogd(to, second, third, bits)
                : out_.vpternlogq(to, second, third, bits);
  }

  void compare() {
    auto [x, y, also] = own_->operands;
    const Xbyak::Opmask given(also == no_value ? 0 : index_of(2));
    auto how = static_cast<std::uint8_t>(own_->immediate);
    if (is_better_last(x, y)) {
      std::swap(x, y);
      how = how % 4 == is_equal ? how : how ^ 0xf;
    }
    const Xbyak::Ymm& first = vector_of(x);
    const Xbyak::Operand& second = last(y);
    const auto into = [&](const auto& to) {
      is_single() ? out_.vcmpps(to, first, second, how) : out_.vcmppd(to, first, second, how);
    };
    out_.is_avx512() ? into(Xbyak::Opmask(registers_.result()) | given) : into(result());
  }

  void on_opmasks(void (x86::*instruction)(const Xbyak::Opmask&, const Xbyak::Opmask&,
                                           const Xbyak::Opmask&)) {
    const Xbyak::Opmask x(index_of(0));
    const Xbyak::Opmask y(index_of(1));
    (out_.*instruction)(Xbyak::Opmask(registers_.result()), x, y);
  }

  void select() {
    const int mask = index_of(0);
    const Xbyak::Ymm& otherwise = vector_of(own_->operands[2]);
    const Xbyak::Operand& chosen = last(own_->operands[1]);
    if (!out_.is_avx512()) {
      is_single() ? out_.vblendvps(result(), otherwise, chosen, Xbyak::Ymm(mask))
                  : out_.vblendvpd(result(), otherwise, chosen, Xbyak::Ymm(mask));
    } else if (is_single()) {
      out_.vblendmps(result() | Xbyak::Opmask(mask), otherwise, chosen);
    } else {
      out_.vblendmpd(result() | Xbyak::Opmask(mask), otherwise, chosen);
    }
  }

  void join() {
    const int lower = index_of(0);
    const Xbyak::Ymm& upper = out_.half(index_of(1));
    const int to = registers_.result();
    out_.is_avx512() ? out_.vinsertf32x8(Xbyak::Zmm(to), Xbyak::Zmm(lower), upper, 1)
                     : out_.vinsertf128(Xbyak::Ymm(to), Xbyak::Ymm(lower), upper, 1);
  }

  x86_code& out_;
  register_allocator& registers_;
  const Xbyak::Label& caller_;
  const primitive* own_ = nullptr;
  control_flow flow_{out_, registers_};
  /// What `last` returns for a value in memory.
  Xbyak::Address address_ = out_.ptr[out_.rax];
};
// NOLINTEND(*-avoid-return-with-void-value)

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
