// For each op of the library and each type of operands, the function that records its primitives.
#pragma once

#include <sinter/runtime/interpret/library_kernels.hpp>
#include <sinter/runtime/jit/recording.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <utility>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

/// Adds to the list of the current `recorder`, and returns the result.
using trace = value_id (*)(const value_id* operands);

template <class Op, class Positions, class... Packs>
struct op_trace;

template <class Op, std::size_t... I, class... Packs>
struct op_trace<Op, std::index_sequence<I...>, Packs...> {
  static value_id record(const value_id* operands) {
    if constexpr (std::same_as<Op, fma_op>) {
      // Where the build has no FMA, `eval` would call the C library.
      return recording().fma(operands[I]...);
    } else {
      return Op::eval(Packs{recorded{operands[I]}}...).part[0].id;
    }
  }
};

/// A recorded mask knows its own width, so one type serves for those of an op on conditions.
template <dtype Operand, dtype Computed>
using recorded_as = mp_if_c<Operand == dtype::boolean,
                            recorded_mask<mp_if_c<Computed == dtype::float64, double, float>>,
                            recorded_pack<mp_if_c<Computed == dtype::float64, double, float>>>;

inline constexpr dtype traced_types[] = {dtype::float64, dtype::float32, dtype::boolean};

template <class Op, dtype Type, std::size_t... I>
constexpr trace trace_in(std::index_sequence<I...> /*operands*/) {
  constexpr typing::signature typed = exec::signature_for(Op::traits, {Type, Type});
  if constexpr (exec::computes_in(Op::traits, {Type, Type}, true) && !is_complex(typed.result)) {
    return op_trace<Op, std::index_sequence<I...>, recorded_as<typed.operands[I], Type>...>::record;
  } else {
    return nullptr;
  }
}

template <class Op>
constexpr std::array<trace, 3> traces_of() {
  if constexpr (exec::has_library_kernels<Op> && op_of<Op>.loop != loop_part::count) {
    constexpr std::make_index_sequence<Op::traits.arity> operands;
    return {trace_in<Op, traced_types[0]>(operands), trace_in<Op, traced_types[1]>(operands),
            trace_in<Op, traced_types[2]>(operands)};
  } else {
    return {};
  }
}

/// Null for a cast, for an op that is not the library's, and for operands that are not held as
/// floats, doubles or conditions.
inline trace trace_for(const op_entry& op, const dtype* held) {
  static constexpr auto table = []<class... Ops>(mp_list<Ops...>) {
    return std::array{traces_of<Ops>()...};
  }(library_ops{});
  for (std::size_t column = 0; op.position != library_size && column < 3; ++column) {
    if (exec::last_two(held, op.arity) == std::pair(traced_types[column], traced_types[column])) {
      return table[op.position][column];
    }
  }
  return nullptr;
}

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
