// The cheapest ops on floats, as threaded code. A tile of elements stays in the processor's
// registers, as the arguments with which each step jumps to the next. Through memory, such an op
// would spend twice as long on its store as on its work.
#pragma once

#include <sinter/runtime/interpret/program.hpp>
#include <sinter/runtime/registry/op_entry.hpp>
#include <sinter/simd/shortcuts.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

using tile_ops = mp_list<add_op, sub_op, mul_op, div_op, neg_op, abs_op, sqrt_op, muladd_op,
                         mulsub_op, negmuladd_op, min_op, max_op, by_sign_op>;

/// The registers in a tile, and in the one that may end a block.
inline constexpr std::size_t wide_tile = 8;
inline constexpr std::size_t narrow_tile = 4;

/// Where a step finds an operand.
enum class taken : std::uint8_t { held, from_block, as_number };

template <class T, std::size_t Registers, class = std::make_index_sequence<Registers>>
struct register_tile;

template <class T, std::size_t Registers, std::size_t... R>
struct register_tile<T, Registers, std::index_sequence<R...>> {
  using one = simd::pack<T, simd::register_lanes<T>>;
  using vector = typename one::one::vector;
  static constexpr std::size_t lanes = Registers * one::lanes;

  SINTER_INLINE static void enter(const tile_step* step, void* const* places, std::size_t start,
                                  decltype(void(R), vector{})... held) {
    const auto code = Registers == wide_tile ? step->code.wide : step->code.narrow;
    reinterpret_cast<decltype(&enter)>(code)(step, places, start, held...);
  }

  template <taken How>
  SINTER_INLINE static one operand(const void* at, std::size_t index, vector held) {
    if constexpr (How == taken::held) {
      return {held};
    } else if constexpr (How == taken::as_number) {
      return *static_cast<const T*>(at);
    } else {
      return one::load(static_cast<const T*>(at) + index);
    }
  }

  template <class Op, taken... How, std::size_t... I>
  SINTER_INLINE static vector result(std::index_sequence<I...> /*operands*/, const void* const* at,
                                     std::size_t index, vector held) {
    return Op::eval(operand<How>(at[I], index, held)...).part[0];
  }

  template <class Op, taken... How>
  [[gnu::flatten]] static void compute(const tile_step* step, void* const* places,
                                       std::size_t start, decltype(void(R), vector{})... held) {
    const void* const at[] = {places[step->at[0]], places[step->at[1]], places[step->at[2]]};
    ((held = result<Op, How...>(std::make_index_sequence<sizeof...(How)>{}, at,
                                start + R * one::lanes, held)),
     ...);
    enter(step + 1, places, start, held...);
  }

  template <bool IsLast>
  static void store(const tile_step* step, void* const* places, std::size_t start,
                    decltype(void(R), vector{})... held) {
    T* const to = static_cast<T*>(places[step->at[0]]) + start;
    (one(held).store(to + R * one::lanes), ...);
    if constexpr (!IsLast) {
      enter(step + 1, places, start, held...);
    }
  }

  SINTER_INLINE static void run(const tile_step* first, void* const* places, std::size_t start) {
    enter(first, places, start, (void(R), vector{})...);
  }
};

/// The steps that a superinstruction on floats of one type is made of.
template <class T>
struct tile_steps {
  using wide = register_tile<T, wide_tile>;
  using narrow = register_tile<T, narrow_tile>;

  /// It has the signature of a kernel, with the table of places for its result and the first step
  /// for its operand.
  static void run(void* places, const void* const* operands, std::size_t count) {
    const auto* const first = static_cast<const tile_step*>(operands[0]);
    std::size_t start = 0;
    for (; start + wide::lanes <= count; start += wide::lanes) {
      wide::run(first, static_cast<void* const*>(places), start);
    }
    if (start != count) {
      narrow::run(first, static_cast<void* const*>(places), start);
    }
    simd::release_registers();
  }

  static step_code erased(auto* for_wide, auto* for_narrow) {
    return {reinterpret_cast<void (*)()>(for_wide), reinterpret_cast<void (*)()>(for_narrow)};
  }

  template <class Op, taken... How>
  static step_code computing() {
    return erased(wide::template compute<Op, How...>, narrow::template compute<Op, How...>);
  }

  template <bool IsLast>
  static step_code storing() {
    return erased(wide::template store<IsLast>, narrow::template store<IsLast>);
  }

  /// The code for these kinds of operands. Exactly one is held, and not the second if the first
  /// could be.
  template <class Op, taken... Known>
  static step_code code_for(const taken* how) {
    constexpr std::size_t next = sizeof...(Known);
    constexpr bool has_held = ((Known == taken::held) || ...);
    constexpr std::size_t last_held =
        Op::traits.arity == 2 && Op::traits.commutative ? 0 : Op::traits.arity - 1;
    if constexpr (next == Op::traits.arity) {
      return computing<Op, Known...>();
    } else if constexpr (!has_held && next == last_held) {
      return code_for<Op, Known..., taken::held>(how);
    } else {
      if constexpr (!has_held && !(next == 1 && Op::traits.commutative)) {
        if (how[next] == taken::held) {
          return code_for<Op, Known..., taken::held>(how);
        }
      }
      return how[next] == taken::as_number ? code_for<Op, Known..., taken::as_number>(how)
                                           : code_for<Op, Known..., taken::from_block>(how);
    }
  }

  struct itself {
    SINTER_INLINE static auto eval(const auto& x) { return x; }
  };
};

/// The steps for one type of float, behind pointers.
struct tile_kit {
  block_kernel run;
  step_code load[2];
  step_code square;
  step_code store[2];
  std::array<step_code (*)(const taken*), mp_size<tile_ops>::value> ops;
};

template <class T, class... Ops>
tile_kit make_kit(mp_list<Ops...> /*ops*/) {
  using own = tile_steps<T>;
  return {own::run,
          {own::template computing<typename own::itself, taken::from_block>(),
           own::template computing<typename own::itself, taken::as_number>()},
          own::template computing<mul_op, taken::held, taken::held>(),
          {own::template storing<false>(), own::template storing<true>()},
          {own::template code_for<Ops>...}};
}

inline const tile_kit& kit_for(dtype type) {
  static const tile_kit kits[] = {make_kit<float>(tile_ops{}), make_kit<double>(tile_ops{})};
  return kits[type == dtype::float64 ? 1 : 0];
}

/// One more than the op's place among these, or else 0.
template <class... Ops>
constexpr std::uint8_t position_among(const op_entry& op, mp_list<Ops...> /*ops*/) {
  std::uint8_t number = 0;
  return ((++number, op.position == library_position<Ops>) || ...) ? number : std::uint8_t{0};
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
