// A formula on numbers alone. Its program has a prologue, and no loop.
#pragma once

#include <sinter/codegen/machine.hpp>

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

template <class Float, class Place>
inline constexpr bool is_float_or_condition =
    std::is_same_v<held_at<Place>, Float> || std::is_same_v<held_at<Place>, bool>;

/// Whether an instruction can run on narrow packs of one type of float.
template <class Float, class Instruction>
inline constexpr bool runs_in_packs = false;

template <class Float, std::size_t Position, class Result>
inline constexpr bool runs_in_packs<Float, fetch<Position, Result>*> =
    is_float_or_condition<Float, Result>;

template <class Float, class Op, class Result, class... Operands>
  requires is_float_or_condition<Float, Result> && (is_float_or_condition<Float, Operands> && ...)
inline constexpr bool runs_in_packs<Float, compute<Op, Result, Operands...>*> =
    evaluates<Op, typename narrow_format<Float>::template value<held_at<Operands>>...>;

template <class Roots, class Sources, class = std::make_index_sequence<mp_size<Roots>::value>>
class evaluation;

template <class... Roots, class... Sources, std::size_t... R>
class evaluation<mp_list<Roots...>, mp_list<Sources...>, std::index_sequence<R...>> {
public:
  template <class Result>
  static Result of(Sources... from) {
    return [&](storage_t<Roots::info.type>... to) {
      if constexpr (has_shortcut<tape>) {
        if (!run<shortcut_of<tape>>(from..., to...)) [[unlikely]] {
          in_numbers<plan<tape>>(from..., to...);
        }
      } else {
        run<whole_version<tape>>(from..., to...);
      }
      return Result(to...);
    }(storage_t<Roots::info.type>{}...);
  }

private:
  using tape = tape_of<Roots...>;
  using sources = boost::hana::basic_tuple<Sources...>;
  using real = mp_if_c<((Roots::info.type == dtype::float32) || ...), float, double>;

  /// It stays in packs if it can, as each op on a number needs a shuffle. It returns false if a
  /// shortcut has failed.
  template <class Version>
  SINTER_INLINE static bool run(Sources... from, storage_t<Roots::info.type>&... to) {
    using packed = plan<tape, Version, true>;
    if constexpr (fits_packs<packed>(typename packed::prologue{})) {
      return in_packs<packed>(from..., to...);
    } else {
      return in_numbers<plan<tape, Version>>(from..., to...);
    }
  }

  template <class Plan, std::size_t... K>
  static constexpr bool fits_packs(std::index_sequence<K...> /*prologue*/) {
    return std::min({runs_in_packs<real, typename Plan::template nth_instruction<false, K>>...,
                     is_float_or_condition<real, typename Plan::template result<R>>...});
  }

  template <class Plan>
  SINTER_FLATTEN static bool in_packs(Sources... from, storage_t<Roots::info.type>&... to) {
    banks_of<scalar_format, mp_list<>> none;
    scalar_machine<decltype(none), sources> numbers{sources(from...), none};
    vector_machine<narrow_format<real>, (Plan::program.sections[0].expensive > most_inlined),
                   decltype(numbers), typename Plan::template banks<false>>
        machine(numbers, 0);
    return on<Plan>(typename Plan::prologue{}, machine, to...);
  }

  template <class Plan>
  static bool in_numbers(Sources... from, storage_t<Roots::info.type>&... to) {
    banks_of<scalar_format, typename Plan::template banks<false>> known{};
    scalar_machine<decltype(known), sources> machine{sources(from...), known};
    return on<Plan>(typename Plan::prologue{}, machine, to...);
  }

  template <class Plan, std::size_t... K>
  SINTER_INLINE static bool on(std::index_sequence<K...> /*prologue*/, auto& machine,
                               storage_t<Roots::info.type>&... to) {
    [[maybe_unused]] const bool done[] = {
        (machine.run(typename Plan::template nth_instruction<false, K>{}), true)..., true};
    ((to = storage_t<Roots::info.type>(
          number_in<Plan>(machine.read(typename Plan::template result<R>{})))),
     ...);
    if constexpr (Plan::is_shortcut) {
      return number_in<Plan>(passes_tests(machine, tests_of<Plan>{}));
    } else {
      return true;
    }
  }

  template <class Plan>
  SINTER_INLINE static auto number_in(const auto& held) {
    if constexpr (Plan::is_in_packs) {
      return simd::any_lane(held);
    } else {
      return held;
    }
  }
};

} // namespace sinter::detail::inline SINTER_ISA
