// The instructions for the primitives of one operand, from one register into another.
#pragma once

#include <sinter/runtime/jit/x86.hpp>

#include <cstdint>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

// NOLINTBEGIN(*-avoid-return-with-void-value): each case of a switch is one instruction
inline void encode_unary(x86_code& out, const primitive& own, int into, int from) {
  const bool is_single = own.width == 4;
  const Xbyak::Ymm& to = out.whole(into);
  const Xbyak::Ymm& x = out.whole(from);
  const auto immediate = static_cast<std::uint8_t>(own.immediate);
  switch (own.code) {
  case opcode::square_root:
    return is_single ? out.vsqrtps(to, x) : out.vsqrtpd(to, x);
  case opcode::exponent:
    return is_single ? out.vgetexpps(to, x) : out.vgetexppd(to, x);
  case opcode::sign_mask:
    return is_single ? out.vpmovd2m(Xbyak::Opmask(into), x) : out.vpmovq2m(Xbyak::Opmask(into), x);
  case opcode::round:
    if (out.is_avx512()) {
      return is_single ? out.vrndscaleps(to, x, immediate) : out.vrndscalepd(to, x, immediate);
    }
    return is_single ? out.vroundps(to, x, immediate) : out.vroundpd(to, x, immediate);
  case opcode::shift_left:
    return is_single ? out.vpslld(to, x, immediate) : out.vpsllq(to, x, immediate);
  case opcode::shift_right:
    return is_single ? out.vpsrld(to, x, immediate) : out.vpsrlq(to, x, immediate);
  default:
    return out.is_avx512() ? out.knotw(Xbyak::Opmask(into), Xbyak::Opmask(from))
                           : out.vxorps(to, x, out.ptr[out.pool]);
  }
}

inline void encode_extend(x86_code& out, const primitive& own, const Xbyak::Xmm& to,
                          const Xbyak::Xmm& from) {
  if (own.immediate != 0) {
    own.stride == 1 ? out.vpmovsxbd(to, from) : out.vpmovsxwd(to, from);
  } else {
    own.stride == 1 ? out.vpmovzxbd(to, from) : out.vpmovzxwd(to, from);
  }
}

inline void encode_conversion(x86_code& out, const primitive& own, int into, int from) {
  const Xbyak::Ymm& to = out.whole(into);
  const Xbyak::Ymm& x = out.whole(from);
  switch (own.code) {
  case opcode::widen:
    if (own.immediate == int32_to_int64) {
      return out.vpmovsxdq(to, out.half(from));
    }
    return own.immediate == from_int32 ? out.vcvtdq2pd(to, out.half(from))
                                       : out.vcvtps2pd(to, out.half(from));
  case opcode::narrow:
    return out.vcvtpd2ps(out.half(into), x);
  case opcode::upper_half:
    return out.is_avx512() ? out.vextractf32x8(out.half(into), Xbyak::Zmm(from), 1)
                           : out.vextractf128(out.half(into), x, 1);
  case opcode::int32_to_float:
    return out.vcvtdq2ps(to, x);
  case opcode::extend:
    return encode_extend(out, own, to, x86_code::low(from, out.register_size / 4 * own.stride));
  default:
    if (out.is_avx512()) {
      return out.vpmovdb(Xbyak::Xmm(into), x);
    }
    // Each half packs by itself.
    out.vpackssdw(to, x, x);
    out.vpermq(to, to, 0b10'00);
    return out.vpacksswb(to, to, to);
  }
}
// NOLINTEND(*-avoid-return-with-void-value)

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
