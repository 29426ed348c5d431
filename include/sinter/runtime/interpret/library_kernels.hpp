// The kernels of the library's ops. All of them are compiled, whichever a graph will use, so there
// are no more than it takes: narrow integers and conditions compute in a wider type, with the same
// bits, and only the frequent ops on float and double go several registers at a time.
#pragma once

#include <sinter/runtime/interpret/blocks.hpp>
#include <sinter/runtime/interpret/register_tiles.hpp>
#include <sinter/runtime/registry/op_entry.hpp>

#include <array>
#include <cstddef>
#include <iterator>
#include <utility>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// Registers that go through a kernel together, to hide latency.
inline constexpr std::size_t interleaved = narrow_tile;

/// The ops that most formulas spend their time in. Interleaving all would double the time that a
/// file takes to compile.
using frequent_ops =
    mp_list<less_op, less_equal_op, where_op, rarely_op, where_nan_op, is_normal_op, exp_op,
            expm1_op, log_op, log1p_op, sin_op, cos_op, asin_op, tanh_op, erf_op, erfc_factor_op,
            exp_of_minus_op, decay_op, log1p_of_fraction_op>;

/// The types of an op's last two operands, or twice that of its only one.
using operand_pair = std::pair<dtype, dtype>;

inline constexpr operand_pair kernel_types[] = {
    {dtype::float64, dtype::float64},       {dtype::float32, dtype::float32},
    {dtype::boolean, dtype::boolean},       {dtype::int32, dtype::int32},
    {dtype::int64, dtype::int64},           {dtype::uint64, dtype::uint64},
    {dtype::int64, dtype::uint64},          {dtype::uint64, dtype::int64},
    {dtype::complex128, dtype::complex128}, {dtype::complex64, dtype::complex64},
};

constexpr operand_pair last_two(const dtype* operands, std::size_t arity) {
  return {operands[arity < 2 ? 0 : arity - 2], operands[arity - 1]};
}

constexpr typing::signature signature_for(const op_traits& op, operand_pair types) {
  const dtype given[] = {types.first, op.arity == 2 ? types.second : types.first, types.second};
  return op.typing({given, op.arity});
}

/// Whether the op needs a kernel for these types. Only logical ops have one for conditions.
constexpr bool computes_in(const op_traits& op, operand_pair types, bool is_logic) {
  const typing::signature typed = signature_for(op, types);
  return typed.error == type_error::none && last_two(typed.operands, op.arity) == types &&
         (types.first != dtype::boolean || is_logic);
}

template <class Op, std::size_t Column, std::size_t... I>
constexpr block_kernel kernel_in(std::index_sequence<I...> /*operands*/) {
  constexpr dtype type = kernel_types[Column].first;
  constexpr bool is_logic = mp_contains<mp_list<and_op, or_op, xor_op, not_op>, Op>::value;
  constexpr bool is_in_tiles = about(type).kind == reals && mp_contains<tile_ops, Op>::value;
  if constexpr (!is_in_tiles && computes_in(Op::traits, kernel_types[Column], is_logic)) {
    constexpr typing::signature typed = signature_for(Op::traits, kernel_types[Column]);
    constexpr std::size_t registers =
        about(type).kind == reals && mp_contains<frequent_ops, Op>::value ? interleaved : 1;
    return on_packs<Op, lanes_in<held_t<type>>(registers), held_t<typed.result>,
                    held_t<typed.operands[I]>...>::run;
  } else {
    return nullptr;
  }
}

/// The others are casts, become simpler ops, or do not work element by element.
template <class Op>
inline constexpr bool has_library_kernels = !op_of<Op>.is_cast && !mp_valid<lowered, Op>::value &&
                                            library_position<Op> < library_position<diff_op>;

template <class Op, std::size_t... Columns>
constexpr auto kernels_of(std::index_sequence<Columns...> /*columns*/) {
  using row = std::array<block_kernel, sizeof...(Columns)>;
  if constexpr (has_library_kernels<Op>) {
    return row{kernel_in<Op, Columns>(std::make_index_sequence<Op::traits.arity>{})...};
  } else {
    return row{};
  }
}

template <class... Ops>
constexpr auto kernel_table(mp_list<Ops...> /*ops*/) {
  return std::array{kernels_of<Ops>(std::make_index_sequence<std::size(kernel_types)>{})...};
}

/// Null if the op has none for operands of these held types.
inline block_kernel library_kernel(const op_entry& op, const dtype* operands) {
  static constexpr auto table = kernel_table(library_ops{});
  for (std::size_t column = 0; column < std::size(kernel_types); ++column) {
    if (kernel_types[column] == last_two(operands, op.arity)) {
      return table[op.position][column];
    }
  }
  return nullptr;
}

/// The fewest elements that an expensive kernel of one register takes; 0 for any other kernel.
inline std::uint32_t least_lanes(const op_entry& op, dtype type) {
  if (!op.lengthy || about(type).kind != reals || position_among(op, frequent_ops{}) != 0) {
    return 0;
  }
  return type == dtype::float32 ? lanes_in<float>(1) : lanes_in<double>(1);
}

/// Every kernel's count is a multiple of this, in a program that holds floats or one that does not.
constexpr std::size_t granule_of(bool has_floats) {
  return has_floats ? lanes_in<float>(interleaved) : lanes_in<double>(interleaved);
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
