// Packs that record primitives instead of computing. On them, the `eval` of an op writes its own
// machine code, so no function of math/ is written twice.
#pragma once

#include <sinter/runtime/jit/primitive_list.hpp>
#include <sinter/simd/pack.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

/// One op while it is being recorded.
struct recorder {
  primitive_list& list;
  /// That of the op's operands.
  std::uint8_t width = 0;
  /// In a branch of a choice, the lanes that take the other one. They may have any result.
  value_id unneeded = no_value;
  /// What the op has asked with `all`. The answer is always yes, which is the common case, so the
  /// primitives are right only for packs in which this mask holds.
  value_id assumed = no_value;

  /// A pack that is made from a number has no other way to the list.
  static inline thread_local recorder* current = nullptr;
};

inline primitive_list& recording() { return recorder::current->list; }

/// It stands for a register. Inlining what records would only make each op slower to compile.
struct recorded {
  value_id id = no_value;

  [[nodiscard, gnu::noinline]] recorded with(opcode code, recorded other) const {
    return {recording().apply(code, id, other.id)};
  }
  [[nodiscard, gnu::noinline]] recorded by(opcode code, std::uint64_t immediate = 0) const {
    return {recording().apply(code, id, no_value, immediate)};
  }

  friend recorded operator-(recorded x) { return {recording().negate(x.id)}; }
  friend recorded operator+(recorded x, recorded y) { return x.with(opcode::add, y); }
  friend recorded operator-(recorded x, recorded y) { return x.with(opcode::subtract, y); }
  friend recorded operator*(recorded x, recorded y) { return x.with(opcode::multiply, y); }
  friend recorded operator/(recorded x, recorded y) { return x.with(opcode::divide, y); }
};

/// No register has so many lanes. The real number is chosen when the code is written.
inline constexpr std::size_t recorded_lanes = 3;

/// It has the members of `simd::unit` that compute.
template <class T>
struct recording_unit {
  using vector = recorded;
  using condition = recorded;
  using bits = simd::bits_t<T>;

  static constexpr std::size_t lanes = recorded_lanes;

  static vector broadcast(T value) { return with_bits(std::bit_cast<bits>(value)); }
  static vector rounded(vector product) { return product; }

  /// A build without FMA rounds twice, and so must its machine code on any processor.
  [[gnu::noinline]] static vector muladd(vector x, vector y, vector z) {
    return simd::has_fma ? vector{recording().fma(x.id, y.id, z.id)} : x * y + z;
  }

  static vector sqrt(vector x) { return x.by(opcode::square_root); }
  static vector abs(vector x) { return and_bits(x, with_bits(~bits{0} >> 1)); }
  static vector floor(vector x) { return x.by(opcode::round, downwards); }
  static vector ceil(vector x) { return x.by(opcode::round, upwards); }
  static vector trunc(vector x) { return x.by(opcode::round, towards_zero); }
  static vector rint(vector x) { return x.by(opcode::round, to_nearest); }
  static vector min(vector x, vector y) { return less_or_second(x, y); }
  static vector less_or_second(vector x, vector y) { return x.with(opcode::minimum, y); }

  static condition less(vector x, vector y) { return {recording().compare(is_less, x.id, y.id)}; }
  static condition less_equal(vector x, vector y) {
    return {recording().compare(is_less_or_equal, x.id, y.id)};
  }
  static condition equal(vector x, vector y) { return {recording().compare(is_equal, x.id, y.id)}; }
  static vector select(condition c, vector x, vector y) {
    return {recording().select(c.id, x.id, y.id)};
  }
  static vector select_by_sign(vector sign, vector x, vector y) {
    return {recording().select_by_sign(sign.id, x.id, y.id)};
  }

  static bool has_extensions() { return recording().is_avx512; }
  static vector exponent(vector x) { return x.by(opcode::exponent); }
  static vector limited(vector x, vector limit) { return x.with(opcode::limit, limit); }

  static condition invert(condition c) { return {recording().invert(c.id)}; }
  static condition both(condition c, condition d) {
    return {recording().combine(opcode::both, c.id, d.id)};
  }
  static condition either(condition c, condition d) {
    return {recording().combine(opcode::either, c.id, d.id)};
  }
  [[gnu::noinline]] static bool all(condition c) {
    recorder& op = *recorder::current;
    const condition enough = op.unneeded == no_value ? c : either(c, {op.unneeded});
    op.assumed = op.list.across(op.list.resized(enough.id, op.width), op.assumed);
    return true;
  }

  static vector and_bits(vector x, vector y) { return x.with(opcode::and_bits, y); }
  static vector or_bits(vector x, vector y) { return x.with(opcode::or_bits, y); }
  static vector xor_bits(vector x, vector y) { return x.with(opcode::xor_bits, y); }
  static vector add_bits(vector x, bits y) { return x.with(opcode::add_bits, with_bits(y)); }
  static vector word_product(vector x, std::uint32_t y) {
    return x.with(opcode::multiply_words, with_bits(y));
  }
  static vector shift_left(vector x, int count) {
    return x.by(opcode::shift_left, static_cast<unsigned>(count));
  }
  static vector shift_right(vector x, int count) {
    return x.by(opcode::shift_right, static_cast<unsigned>(count));
  }

private:
  [[gnu::noinline]] static vector with_bits(bits value) {
    return {recording().constant(sizeof(T), value)};
  }
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA

template <std::floating_point T>
struct sinter::detail::simd::unit_for<T, sinter::detail::runtime::jit::recorded_lanes> {
  using type = runtime::jit::recording_unit<T>;
};

/// Only the operations on its bits mean anything.
template <>
struct sinter::detail::simd::unit_for<std::uint64_t, sinter::detail::runtime::jit::recorded_lanes> {
  using type = runtime::jit::recording_unit<std::uint64_t>;
};

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

/// What `pack::to` calls.
template <std::floating_point T, std::floating_point U, std::size_t Part>
recorded resized(const recorded (&from)[1], std::make_index_sequence<recorded_lanes> /*lanes*/) {
  return {recording().resized(from[0].id, sizeof(U))};
}

template <class T>
using recorded_pack = simd::pack<T, recorded_lanes>;

template <class T>
using recorded_mask = simd::mask<T, recorded_lanes>;

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA

// The rare cases of an op must compile on these packs too, but they never run.
namespace sinter::detail::inline SINTER_ISA::simd {

template <class T>
auto register_by_register(runtime::jit::recorded_pack<T> x, auto /*function*/) {
  return x;
}

/// Such a function has no common case, so the code always calls the interpreter's kernel.
template <class T>
auto in_doubles(auto /*function*/, const runtime::jit::recorded_pack<T>& x,
                const auto&... /*others*/) {
  (void)all(x < x);
  return x;
}

template <class T>
auto recompute_lanes(const runtime::jit::recorded_pack<T>& result, const auto&... /*rest*/) {
  return result;
}

} // namespace sinter::detail::inline SINTER_ISA::simd
