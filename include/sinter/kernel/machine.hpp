// What instructions run on. There is no machine at run time: every index is a constant, so the
// compiler turns the slots into registers.
#pragma once

#include <sinter/kernel/plan.hpp>
#include <sinter/simd/pack.hpp>

#include <boost/hana/basic_tuple.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sinter::detail {

/// How a kernel holds its values. They all have the same lanes, and all masks the width of one
/// `Carrier`, so only a kernel of mixed widths ever converts one.
template <class Carrier, std::size_t Lanes>
struct lane_format {
  static constexpr std::size_t lanes = Lanes;

  template <class T>
  using numbers = simd::pack<T, Lanes>;

  template <class T>
  using value = mp_eval_if<std::is_same<T, bool>, simd::mask<Carrier, Lanes>, numbers, T>;
};

template <class Value, std::size_t Slots>
struct bank {
  Value at[Slots > 0 ? Slots : 1];
};

template <class Bool, class Float, class Double, std::uint32_t... Slots>
struct banks_of;

template <class Bool, class Float, class Double, std::uint32_t B, std::uint32_t F, std::uint32_t D>
struct banks_of<Bool, Float, Double, B, F, D> : bank<Bool, B>, bank<Float, F>, bank<Double, D> {};

template <class Value, std::uint32_t Slot, std::size_t Slots>
SINTER_INLINE Value& slot_in(bank<Value, Slots>& values) {
  return values.at[Slot];
}

template <class Place>
struct held_type;

template <template <class, std::uint32_t> class Place, class T, std::uint32_t Slot>
struct held_type<Place<T, Slot>> {
  using type = T;
};

template <dtype Type, std::uint64_t Bits>
struct held_type<constant<Type, Bits>> {
  using type = storage_t<Type>;
};

/// By value, so that no slot has its address taken.
template <class Op, class... Packs>
[[gnu::noinline, gnu::flatten]] auto called(Packs... operands) {
  return Op::eval(operands...);
}

/// Runs the instructions before the loop. `Sources` has a number or a pointer for each argument.
template <class Uniforms, class Sources>
struct scalar_machine {
  Sources sources;
  Uniforms uniforms{};

  template <class T, std::uint32_t Slot>
  SINTER_INLINE T read(uniform_at<T, Slot> /*place*/) {
    return slot_in<T, Slot>(uniforms);
  }

  template <dtype Type, std::uint64_t Bits>
  SINTER_INLINE storage_t<Type> read(constant<Type, Bits> /*place*/) {
    constexpr auto value = static_cast<storage_t<Type>>(std::bit_cast<double>(Bits));
    return value;
  }

  template <std::size_t Position, class T, std::uint32_t Slot>
  SINTER_INLINE void run(fetch<Position, uniform_at<T, Slot>>* /*instruction*/) {
    slot_in<T, Slot>(uniforms) = boost::hana::at_c<Position>(sources);
  }

  /// By the same kernel as in the loop, so that a parameter and an element give the same bits.
  template <class Op, class T, std::uint32_t Slot, class... Operands>
  [[gnu::flatten]] void run(compute<Op, uniform_at<T, Slot>, Operands...>* /*instruction*/) {
    using types = mp_list<T, typename held_type<Operands>::type...>;
    using narrowest = mp_if<mp_contains<types, float>, float, double>;
    using format = lane_format<narrowest, simd::register_lanes<narrowest>>;
    slot_in<T, Slot>(uniforms) =
        simd::lanes_of(Op::eval(typename format::template value<typename held_type<Operands>::type>(
            read(Operands{}))...))[0];
  }
};

/// Runs the loop's instructions on the packs that start at element `index`.
/// If `Compact`, it calls lengthy ops instead of inlining them.
template <class Format, bool Compact, class Scalars, std::uint32_t... Slots>
struct vector_machine {
  template <class T>
  using value = typename Format::template value<T>;

  Scalars& scalars;
  std::size_t index;
  banks_of<value<bool>, value<float>, value<double>, Slots...> packs;

  // NOLINTNEXTLINE(*-member-init): a slot is written before it is read
  SINTER_INLINE vector_machine(Scalars& before, std::size_t at) : scalars(before), index(at) {}

  template <class T, std::uint32_t Slot>
  SINTER_INLINE const value<T>& read(varying_at<T, Slot> /*place*/) {
    return slot_in<value<T>, Slot>(packs);
  }

  template <class Place>
  SINTER_INLINE value<typename held_type<Place>::type> read(Place place) {
    return scalars.read(place);
  }

  template <std::size_t Position, class T, std::uint32_t Slot>
  SINTER_INLINE void run(fetch<Position, varying_at<T, Slot>>* /*instruction*/) {
    slot_in<value<T>, Slot>(packs) =
        value<T>::load(boost::hana::at_c<Position>(scalars.sources) + index);
  }

  template <class Op, class T, std::uint32_t Slot, class... Operands>
  [[gnu::flatten]] SINTER_INLINE void
  run(compute<Op, varying_at<T, Slot>, Operands...>* /*instruction*/) {
    if constexpr (Compact && Op::traits.lengthy) {
      slot_in<value<T>, Slot>(packs) = called<Op>(read(Operands{})...);
    } else {
      slot_in<value<T>, Slot>(packs) = Op::eval(read(Operands{})...);
    }
  }
};

/// In order. A braced list, since Clang allows a fold expression only 256 terms.
template <class Machine, class... Instructions>
SINTER_INLINE void run_all(Machine& machine, mp_list<Instructions...> /*program*/) {
  [[maybe_unused]] const bool done[] = {(machine.run(static_cast<Instructions*>(nullptr)), true)...,
                                        true};
}

} // namespace sinter::detail
