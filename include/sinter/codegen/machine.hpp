// What instructions run on. There is no machine at run time: every index is a constant, so the
// compiler turns the slots into registers.
#pragma once

#include <sinter/codegen/repetition.hpp>
#include <sinter/codegen/results.hpp>
#include <sinter/core/numbers.hpp>
#include <sinter/expr/conversion.hpp>
#include <sinter/simd/cast.hpp>

#include <boost/hana/basic_tuple.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sinter::detail::inline SINTER_ISA {

/// How a kernel holds its values. They all have the same lanes, and all masks the width of one
/// `Carrier`, so only a kernel of mixed widths ever converts one.
template <class Carrier, std::size_t Lanes>
struct lane_format {
  template <class T>
  using value = typename simd::holder<T, Lanes, Carrier>::type;

  template <class P, class T>
  SINTER_INLINE static P load(const T* from) {
    return simd::load<P>(from);
  }
};

/// Four registers of floats, whose elements in memory are `Gap` apart.
template <class T, std::size_t Gap>
struct spaced_format : lane_format<T, 4 * simd::register_lanes<T>> {
  template <class P>
  SINTER_INLINE static P load(const T* from) {
    using one = typename P::one;
    return {one::load(from), one::load(from + Gap), one::load(from + 2 * Gap),
            one::load(from + 3 * Gap)};
  }
};

struct scalar_format {
  template <class T>
  using value = T;
};

template <class Value, std::size_t Slots>
struct bank {
  Value at[Slots];
};

template <class Format, class Banks>
struct banks_of;

template <class Format, class... Ts, std::uint32_t... Slots>
struct banks_of<Format, mp_list<slots_of<Ts, Slots>...>>
    : bank<typename Format::template value<Ts>, Slots>... {};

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
  using type = held_t<Type>;
};

template <class Place>
using held_at = typename held_type<Place>::type;

template <class Op>
struct op_without_kernel {
  static_assert(sizeof(Op) == 0, "sinter: the op named in op_without_kernel<...> has no `lower`, "
                                 "and no `eval` that takes operands of these types.");
};

/// By value, so that no slot has its address taken.
template <class Op, class Result, class... Packs>
[[gnu::noinline, gnu::flatten]] Result called(Packs... operands) {
  if constexpr (evaluates<Op, Packs...>) {
    return Op::eval(operands...);
  } else if constexpr (evaluates<Op, typename Packs::value_type...>) {
    return simd::lane_by_lane<Result>(
        [](auto... lanes) { return as_result<typename Result::value_type>(Op::eval(lanes...)); },
        operands...);
  } else {
    static_assert(voiced<op_without_kernel<Op>>);
    return {};
  }
}

/// The same for a call, whose `eval` runs once for all its results.
template <class Op, class Result, class... Packs>
[[gnu::noinline, gnu::flatten]] result_array<Op, Result> called_for_all(Packs... operands) {
  if constexpr (evaluates<Op, Packs...>) {
    return as_results<Op, Result>(Op::eval(operands...));
  } else if constexpr (evaluates<Op, typename Packs::value_type...>) {
    using lane = typename Result::value_type;
    lane values[Op::traits.results][Result::lanes];
    [&](const auto&... lanes) {
      for (std::size_t i = 0; i < Result::lanes; ++i) {
        const auto all = as_results<Op, lane>(Op::eval(lanes[i]...));
        for (std::size_t k = 0; k < all.size(); ++k) {
          values[k][i] = all[k];
        }
      }
    }(simd::lanes_of(operands)...);
    result_array<Op, Result> all; // NOLINT(*-member-init): filled below
    for (std::size_t k = 0; k < all.size(); ++k) {
      all[k] = Result::load(values[k]);
    }
    return all;
  } else {
    static_assert(voiced<op_without_kernel<Op>>);
    return {};
  }
}

template <class T>
using narrow_format = lane_format<T, simd::narrow_bytes / sizeof(T)>;

template <class... Ts>
inline constexpr bool fit_lanes_of_doubles = (mp_contains<mp_list<double, bool>, Ts>::value && ...);

/// One narrow register, of doubles if these types are all doubles or conditions.
template <class... Ts>
using format_for_numbers = narrow_format<mp_if_c<fit_lanes_of_doubles<Ts...>, double, float>>;

/// Most parameters need this cast, which is quicker on a number than on a pack.
template <class Op, class... Operands>
inline constexpr bool changes_precision = false;

template <std::floating_point T>
inline constexpr bool changes_precision<cast_op<dtype::float32>, T> = true;

/// Where a test of a shortcut has failed: the condition holds, or the number is NaN.
template <class Place>
SINTER_INLINE auto failure_in(auto& machine, Place place) {
  if constexpr (std::is_same_v<held_at<Place>, bool>) {
    return machine.read(place);
  } else {
    return machine.read(place) != machine.read(place);
  }
}

template <class... Places>
SINTER_INLINE auto passes_tests(auto& machine, type_list<Places...>* /*tests*/) {
  using mask = decltype(machine.read(constant<dtype::boolean, 0>{}));
  mask failed(false);
  [[maybe_unused]] const bool done[] = {
      (failed = failed | mask(failure_in(machine, Places{})), true)..., true};
  if constexpr (std::is_same_v<mask, bool>) {
    return !failed;
  } else {
    return ~failed;
  }
}

/// Runs the instructions before the loop. `Sources` has a number or a pointer for each argument.
template <class Uniforms, class Sources>
struct scalar_machine {
  Sources sources;
  Uniforms& uniforms;

  template <class T, std::uint32_t Slot>
  SINTER_INLINE T read(uniform_at<T, Slot> /*place*/) {
    return slot_in<T, Slot>(uniforms);
  }

  template <dtype Type, std::uint64_t Bits>
  SINTER_INLINE held_t<Type> read(constant<Type, Bits> /*place*/) {
    constexpr auto value = held_value<Type>(Bits);
    return value;
  }

  template <class T, std::uint32_t Slot>
  SINTER_INLINE void write(uniform_at<T, Slot> /*place*/, T value) {
    slot_in<T, Slot>(uniforms) = value;
  }

  template <bool Value, class Place>
  SINTER_INLINE bool is_everywhere(Place condition) {
    return read(condition) == Value;
  }

  template <class Count, class Going, class Carries, class... Instructions>
  [[gnu::flatten]] void run(repeat_while<Count, Going, Carries, Instructions...>* loop) {
    run_loop(*this, static_cast<std::uint32_t>(read(Count{})), loop);
  }

  template <std::size_t Position, class T, std::uint32_t Slot>
  SINTER_INLINE void run(fetch<Position, uniform_at<T, Slot>>* /*instruction*/) {
    slot_in<T, Slot>(uniforms) = boost::hana::at_c<Position>(sources);
  }

  template <dtype From, dtype To, class T, std::uint32_t Slot, class Operand>
  SINTER_INLINE void run(admit<From, To, uniform_at<T, Slot>, Operand>* /*instruction*/) {
    slot_in<T, Slot>(uniforms) = checked_plain<From, To>(read(Operand{}));
  }

  /// By the same kernel as in the loop, so that a parameter and an element give the same bits.
  template <class Op, class T, std::uint32_t Slot, class... Operands>
  [[gnu::flatten]] void run(compute<Op, uniform_at<T, Slot>, Operands...>* /*instruction*/) {
    using format = format_for_numbers<T, held_at<Operands>...>;
    using result = typename format::template value<T>;
    if constexpr (changes_precision<Op, held_at<Operands>...>) {
      slot_in<T, Slot>(uniforms) = static_cast<T>(read(Operands{}...));
    } else if constexpr (evaluates<Op, typename format::template value<held_at<Operands>>...>) {
      slot_in<T, Slot>(uniforms) = simd::any_lane<result>(
          Op::eval(typename format::template value<held_at<Operands>>(read(Operands{}))...));
    } else if constexpr (evaluates<Op, held_at<Operands>...>) {
      slot_in<T, Slot>(uniforms) = as_result<T>(Op::eval(read(Operands{})...));
    } else {
      static_assert(voiced<op_without_kernel<Op>>);
    }
  }

  template <class Op, class T, std::size_t... K, std::uint32_t... Slot, class... Operands>
  [[gnu::flatten]] void
  run(compute_all<Op, T, type_list<result_at<K, Slot>...>, Operands...>* /*instruction*/) {
    using format = format_for_numbers<T, held_at<Operands>...>;
    if constexpr (evaluates<Op, typename format::template value<held_at<Operands>>...>) {
      const auto all = as_results<Op, typename format::template value<T>>(
          Op::eval(typename format::template value<held_at<Operands>>(read(Operands{}))...));
      ((slot_in<T, Slot>(uniforms) = simd::any_lane(all[K])), ...);
    } else if constexpr (evaluates<Op, held_at<Operands>...>) {
      const auto all = as_results<Op, T>(Op::eval(read(Operands{})...));
      ((slot_in<T, Slot>(uniforms) = all[K]), ...);
    } else {
      static_assert(voiced<op_without_kernel<Op>>);
    }
  }
};

/// Inlining an expensive op such as exp saves a fifth of its time, and costs a copy to compile. A
/// section with more of them than this calls them.
inline constexpr std::size_t most_inlined = 12;

/// Runs the loop's instructions on the packs that start at element `index`.
template <class Format, bool CallsExpensiveOps, class Scalars, class Banks>
struct vector_machine {
  template <class T>
  using value = typename Format::template value<T>;

  Scalars& scalars;
  std::size_t index;
  banks_of<Format, Banks> packs;

  // NOLINTNEXTLINE(*-member-init): a slot is written before it is read
  SINTER_INLINE vector_machine(Scalars& before, std::size_t at) : scalars(before), index(at) {}

  template <class T, std::uint32_t Slot>
  SINTER_INLINE const value<T>& read(varying_at<T, Slot> /*place*/) {
    return slot_in<value<T>, Slot>(packs);
  }

  template <class Place>
  SINTER_INLINE value<held_at<Place>> read(Place place) {
    return scalars.read(place);
  }

  template <std::size_t Position, class T, std::uint32_t Slot>
  SINTER_INLINE void run(fetch<Position, varying_at<T, Slot>>* /*instruction*/) {
    const auto& source = boost::hana::at_c<Position>(scalars.sources);
    if constexpr (std::is_pointer_v<std::remove_reference_t<decltype(source)>>) {
      slot_in<value<T>, Slot>(packs) = Format::template load<value<T>>(source + index);
    } else if constexpr (std::is_same_v<decltype(source), const value<T>&>) {
      slot_in<value<T>, Slot>(packs) = source;
    } else {
      slot_in<value<T>, Slot>(packs) = T(source);
    }
  }

  /// An expensive op gets copies. If it is not inlined, the address of one slot would keep them all
  /// in memory.
  template <class Op, class T, std::uint32_t Slot, class... Operands>
  [[gnu::flatten]] SINTER_INLINE void
  run(compute<Op, varying_at<T, Slot>, Operands...>* /*instruction*/) {
    if constexpr ((CallsExpensiveOps && Op::traits.lengthy) ||
                  !evaluates<Op, value<held_at<Operands>>...>) {
      slot_in<value<T>, Slot>(packs) = called<Op, value<T>>(read(Operands{})...);
    } else if constexpr (behaviour_of<Op>.is == op_class::rare_choice) {
      choose_rarely(slot_in<value<T>, Slot>(packs), Operands{}...);
    } else if constexpr (Op::traits.lengthy) {
      slot_in<value<T>, Slot>(packs) = Op::eval(value<held_at<Operands>>(read(Operands{}))...);
    } else {
      slot_in<value<T>, Slot>(packs) = Op::eval(read(Operands{})...);
    }
  }

  template <class Op, class T, std::size_t... K, std::uint32_t... Slot, class... Operands>
  [[gnu::flatten]] SINTER_INLINE void
  run(compute_all<Op, T, type_list<result_at<K, Slot>...>, Operands...>* /*instruction*/) {
    if constexpr ((CallsExpensiveOps && Op::traits.lengthy) ||
                  !evaluates<Op, value<held_at<Operands>>...>) {
      const auto all = called_for_all<Op, value<T>>(read(Operands{})...);
      ((slot_in<value<T>, Slot>(packs) = all[K]), ...);
    } else {
      const auto all =
          as_results<Op, value<T>>(Op::eval(value<held_at<Operands>>(read(Operands{}))...));
      ((slot_in<value<T>, Slot>(packs) = all[K]), ...);
    }
  }

  template <class Condition, bool Wanted, class... Instructions>
  SINTER_INLINE void run(only_where<Condition, Wanted, Instructions...>* /*region*/) {
    if (is_everywhere<!Wanted>(Condition{})) {
      [[maybe_unused]] const bool done[] = {(skip(Instructions{}), true)...};
    } else {
      [[maybe_unused]] const bool done[] = {(run(Instructions{}), true)...};
    }
  }

  template <class Count, class Going, class Carries, class... Instructions>
  SINTER_INLINE void run(repeat_while<Count, Going, Carries, Instructions...>* loop) {
    run_loop(*this, static_cast<std::uint32_t>(scalars.read(Count{})), loop);
  }

  template <class T, std::uint32_t Slot>
  SINTER_INLINE void write(varying_at<T, Slot> /*place*/, const value<T>& given) {
    slot_in<value<T>, Slot>(packs) = given;
  }

  /// Whether a condition has this value in every lane.
  template <bool Value, std::uint32_t Slot>
  SINTER_INLINE bool is_everywhere(varying_at<bool, Slot> condition) {
    return all(Value ? read(condition) : ~read(condition));
  }

  template <bool Value, class Place>
  SINTER_INLINE bool is_everywhere(Place condition) {
    return scalars.read(condition) == Value;
  }

private:
  /// The compiler merges this test with that of the region before it, so the usual case has no
  /// blend.
  template <class Result>
  SINTER_INLINE void choose_rarely(Result& result, auto condition, auto rare, auto usual) {
    if (is_everywhere<false>(condition)) [[likely]] {
      result = read(usual);
    } else {
      result = select(read(condition), read(rare), read(usual));
    }
  }

  /// The choice after a region reads its result, though no lane takes it.
  template <class Op, class T, std::uint32_t Slot, class... Operands>
  SINTER_INLINE void skip(compute<Op, varying_at<T, Slot>, Operands...>* /*instruction*/) {
    slot_in<value<T>, Slot>(packs) = T{};
  }

  template <class Op, class T, std::size_t... K, std::uint32_t... Slot, class... Operands>
  SINTER_INLINE void
  skip(compute_all<Op, T, type_list<result_at<K, Slot>...>, Operands...>* /*instruction*/) {
    ((slot_in<value<T>, Slot>(packs) = T{}), ...);
  }

  SINTER_INLINE void skip(const void* /*region*/) {}
};

} // namespace sinter::detail::inline SINTER_ISA
