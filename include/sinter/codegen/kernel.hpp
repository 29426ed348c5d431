// The fused loop: one pass over the arguments for all the results.
#pragma once

#include <sinter/array/leaves.hpp>
#include <sinter/codegen/machine.hpp>
#include <sinter/codegen/remainder.hpp>
#include <sinter/simd/memory.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// The lanes of a loop that computes and stores values of these types.
struct loop_lanes {
  /// Four registers of the widest type go through the tape together, to hide latency. Integer ops
  /// have little to hide, and a complex op or a very long tape has independent work of its own, so
  /// those take two, and compile sooner.
  std::size_t wide = 0;
  /// A short tape on floats of one width has a second loop, of one register, for the ends of its
  /// arrays: padding a wide pack would take longer than its work.
  std::size_t narrow = 0;
  /// The width of all its numbers, or 0 if they have several.
  std::size_t only_width = 0;

  constexpr loop_lanes(const loop_section& inside, std::initializer_list<dtype> results) {
    std::size_t width = 1;
    kinds highest = booleans;
    bool is_mixed = false;
    bool is_short = inside.expensive == 0 && inside.length <= 24;
    const auto add = [&](dtype type) {
      const auto& held = about(about(type).held);
      is_short = is_short && (held.kind == booleans ||
                              (held.kind == reals && (width == 1 || width == held.width)));
      is_mixed = is_mixed || (held.kind != booleans && highest != booleans && width != held.width);
      width = std::max(width, held.width);
      highest = std::max(highest, held.kind);
    };
    std::for_each_n(inside.banks, inside.bank_count, add);
    std::for_each(results.begin(), results.end(), add);
    const std::size_t one = simd::register_lanes<std::uint8_t> / width;
    const std::size_t most = highest == reals && inside.length <= 256 ? 4 : 2;
    wide = std::min(most, registers_in_step(inside, simd::register_count)) * one;
    wide = std::max(wide, is_mixed ? 2 * one : 0);
    only_width = is_mixed ? 0 : width;
    narrow = is_short && highest == reals ? one : wide;
  }
};

/// Moves a pointer on. A number stays as it is.
template <class Source>
SINTER_INLINE Source advanced(Source source, [[maybe_unused]] std::size_t by) {
  if constexpr (std::is_pointer_v<Source>) {
    return source + by;
  } else {
    return source;
  }
}

/// Null for a number.
template <class Source>
SINTER_INLINE const void* address_in([[maybe_unused]] Source source) {
  if constexpr (std::is_pointer_v<Source>) {
    return source;
  } else {
    return nullptr;
  }
}

/// The element of an array at an index, or else the number.
template <class Source>
SINTER_INLINE auto element_in(Source source, [[maybe_unused]] std::size_t index) {
  if constexpr (std::is_pointer_v<Source>) {
    return source[index];
  } else {
    return source;
  }
}

template <class T, class Source>
inline constexpr bool is_source_of = !std::is_pointer_v<Source> || std::is_same_v<Source, const T*>;

/// A source is a number, or a pointer to the elements of an array. The roots are lowered.
template <class Roots, class Sources, class = std::make_index_sequence<mp_size<Roots>::value>>
class kernel;

template <class... Roots, class... Sources, std::size_t... R>
class kernel<mp_list<Roots...>, mp_list<Sources...>, std::index_sequence<R...>> {
  using tape = tape_of<Roots...>;
  using planned = plan<tape>;
  static constexpr const auto& inside = planned::program.sections[1];

  using sources = boost::hana::basic_tuple<Sources...>;

public:
  /// What is computed before the loop.
  using uniforms = banks_of<scalar_format, typename planned::template banks<false>>;

private:
  using scalars = scalar_machine<uniforms, sources>;

  static constexpr loop_lanes lanes{inside, {Roots::info.type...}};

  /// Among the spills of expensive ops, streaming stores cost more than they save.
  static constexpr bool can_stream =
      inside.expensive == 0 && (simd::streamable<storage_t<Roots::info.type>> && ...);

  template <class Source>
  SINTER_INLINE static void prefetch([[maybe_unused]] Source source, std::size_t index) {
    if constexpr (std::is_pointer_v<Source>) {
      simd::prefetch_after<lanes.wide>(source + index);
    }
  }

  /// Beside a shortcut, the whole tape seldom runs, and so calls its expensive ops.
  template <class Format, class Plan = planned>
  using vectors = vector_machine<Format,
                                 (Plan::program.sections[1].expensive > most_inlined ||
                                  (has_shortcut<tape> && !Plan::is_shortcut)),
                                 scalars, typename Plan::template banks<true>>;

  /// `count` is a multiple of `Lanes`. Each op does the same to every lane, so an element's bits
  /// cannot depend on where it is. All loads precede all stores.
  /// Instructions run in a braced list, since Clang allows a fold expression only 256 terms.
  /// GCC keeps only a copy of the uniforms in registers, but the copy would delay a short call.
  /// It returns `count`, or where a shortcut has failed.
  template <class Plan, std::size_t Lanes, std::size_t... K>
  [[gnu::noinline]] SINTER_FLATTEN static std::size_t
  sweep(std::index_sequence<K...> /*body*/, uniforms& __restrict known, std::size_t count,
        [[maybe_unused]] bool streams, Sources... from, storage_t<Roots::info.type>*... to) {
    mp_if_c<Lanes == lanes.wide, uniforms, uniforms&> own = known;
    scalars local{sources(from...), own};
    for (std::size_t index = 0; index < count; index += Lanes) {
      if constexpr (Lanes == lanes.wide) {
        (prefetch(from, index), ...);
      }
      using format = lane_format<storage_t<Plan::program.carrier>, Lanes>;
      vectors<format, Plan> machine(local, index);
      [[maybe_unused]] const bool done[] = {
          (machine.run(typename Plan::template nth_instruction<true, K>{}), true)..., true};
      if constexpr (Plan::is_shortcut) {
        if (!all(passes_tests(machine, tests_of<Plan>{}))) {
          return index;
        }
      }
      if constexpr (Lanes == lanes.wide && can_stream) {
        if (streams) {
          (simd::stream(to + index, machine.read(typename Plan::template result<R>{})), ...);
          continue;
        }
      }
      if constexpr (Lanes == lanes.wide) {
        (prefetch(to, index), ...);
      }
      (simd::store(to + index, machine.read(typename Plan::template result<R>{})), ...);
    }
    return count;
  }

  /// Where a shortcut fails, the whole tape takes over for some packs, as more may follow. Each
  /// version has half the lanes, so that both take no longer to compile than one would.
  template <std::size_t Lanes>
  SINTER_INLINE static void loop(uniforms& known, std::size_t count, bool streams, Sources... from,
                                 storage_t<Roots::info.type>*... to) {
    if constexpr (has_shortcut<tape> && inside.length != 0) {
      constexpr std::size_t half = lanes.only_width == 0 ? Lanes : Lanes / 2;
      using quick = plan<tape, shortcut_of<tape>>;
      for (std::size_t done = 0; done != count;) {
        done += sweep<quick, half>(typename quick::body{}, known, count - done, streams,
                                   advanced(from, done)..., to + done...);
        done +=
            sweep<planned, half>(typename planned::body{}, known, std::min(count - done, 8 * Lanes),
                                 streams, advanced(from, done)..., to + done...);
      }
    } else {
      sweep<planned, Lanes>(typename planned::body{}, known, count, streams, from..., to...);
    }
  }

  template <std::size_t... K>
  SINTER_INLINE static void prepare(std::index_sequence<K...> /*prologue*/,
                                    [[maybe_unused]] scalars& machine) {
    [[maybe_unused]] const bool done[] = {
        (machine.run(typename planned::template nth_instruction<false, K>{}), true)..., true};
  }

  /// The additions are those of `folds::by_packs`.
  template <class T, std::size_t... K>
  SINTER_FLATTEN static void sum_leaves(std::index_sequence<K...> /*body*/, uniforms known,
                                        std::size_t count, Sources... from, T* to) {
    constexpr std::size_t one = simd::register_lanes<T>;
    using sums = simd::pack<T, one>;
    scalars local{sources(from...), known};
    for (std::size_t leaf = 0; leaf < count; leaf += leaf_length, to += leaf_lanes) {
#pragma GCC unroll 1
      for (std::size_t lane = 0; lane < leaf_lanes; lane += one) {
        sums total = -T{0};
#pragma GCC unroll 1
        for (std::size_t row = 0; row < leaf_length; row += 4 * leaf_lanes) {
          (prefetch(from, leaf + row + 4 * lane), ...);
          vectors<spaced_format<T, leaf_lanes>> machine(local, leaf + row + lane);
          [[maybe_unused]] const bool done[] = {
              (machine.run(typename planned::template nth_instruction<true, K>{}), true)..., true};
          const auto terms = machine.read(typename planned::template result<0>{});
          total = total + sums((terms.part[0] + terms.part[1]) + (terms.part[2] + terms.part[3]));
        }
        total.store(to + lane);
      }
    }
  }

  /// Each element is repeated in the lanes of a narrow register. The first sources are the states,
  /// and those that are floats stay in their registers.
  template <std::size_t... K, std::size_t... S>
  SINTER_FLATTEN static void
  scan(std::index_sequence<K...> /*body*/, std::index_sequence<S...> /*sources*/, uniforms known,
       std::size_t count, Sources... from, storage_t<Roots::info.type>*... to) {
    using boost::hana::at_c;
    constexpr std::size_t narrow = simd::narrow_bytes / (lanes.only_width == 8 ? 8 : 4);
    using format = lane_format<storage_t<planned::program.carrier>, narrow>;
    using elements = boost::hana::basic_tuple<
        mp_if_c<(S < sizeof...(R) && std::is_floating_point_v<std::remove_pointer_t<Sources>>),
                simd::pack<mp_if<std::is_same<Sources, const float*>, float, double>, narrow>,
                decltype(element_in(from, 0))>...>;
    scalar_machine<uniforms, elements> local{elements(element_in(from, 0)...), known};
    const auto keep = []<class T, class State, class Next>(T& element, State& state,
                                                           const Next& next) {
      element = T(simd::any_lane(next));
      if constexpr (std::is_same_v<State, Next>) {
        state = next;
      } else {
        state = element;
      }
    };
    for (std::size_t index = 0; index < count; ++index) {
      ((S < sizeof...(R) ? void() : void(at_c<S>(local.sources) = element_in(from, index))), ...);
      vector_machine<format, (inside.expensive > most_inlined), decltype(local),
                     typename planned::template banks<true>>
          machine(local, 0);
      [[maybe_unused]] const bool done[] = {
          (machine.run(typename planned::template nth_instruction<true, K>{}), true)..., true};
      (keep(to[index], at_c<R>(local.sources),
            machine.read(typename planned::template result<R>{})),
       ...);
    }
  }

  /// Runs on fewer elements than a narrow pack has, from `start` on, through padded buffers.
  [[gnu::noinline]] static void run_padded(uniforms& known, std::size_t start, std::size_t count,
                                           Sources... from, storage_t<Roots::info.type>*... to) {
    [&](auto&&... results) {
      loop<lanes.narrow>(known, lanes.narrow, false,
                         padded<Sources, lanes.narrow>(advanced(from, start), count).source...,
                         results.lanes...);
      (copy_bytes(to + start, results.lanes, count * sizeof *to), ...);
    }(spill<storage_t<Roots::info.type>, lanes.narrow>()...);
  }

  /// Runs the elements from `start` to `end` in narrow packs. The last pack may overlap other
  /// elements of the arrays and compute them again, unless the call is in place.
  [[gnu::noinline]] static void run_edge(uniforms& known, std::size_t start, std::size_t end,
                                         std::size_t length, bool in_place, Sources... from,
                                         storage_t<Roots::info.type>*... to) {
    const std::size_t whole = (end - start) / lanes.narrow * lanes.narrow;
    if (whole != 0) {
      loop<lanes.narrow>(known, whole, false, advanced(from, start)..., to + start...);
      start += whole;
    }
    if (start != end && (in_place || length < lanes.narrow)) {
      run_padded(known, start, end - start, from..., to...);
    } else if (start != end) {
      start = std::min(start, length - lanes.narrow);
      loop<lanes.narrow>(known, lanes.narrow, false, advanced(from, start)..., to + start...);
    }
  }

  /// A store that straddles two lines costs as much as two, so the wide loop starts where the first
  /// output meets a line, if it is long enough to gain by that. Large outputs that all do so go
  /// past the caches, unless their lines are there anyway.
  [[gnu::noinline]] static void run_long(uniforms& known, std::size_t length, Sources... from,
                                         storage_t<Roots::info.type>*... to) {
    constexpr std::size_t least_aligned = lanes.narrow == lanes.wide ? 65536 : 1024;
    const auto is_input = [&]([[maybe_unused]] const void* output) {
      return ((address_in(from) == output) || ...);
    };
    const bool in_place = (is_input(to) || ...);
    const std::size_t heads[] = {simd::short_of_a_line(to) / sizeof *to...};
    const std::size_t head = length >= least_aligned ? heads[0] : 0;
    const std::size_t count = (length - head) / lanes.wide * lanes.wide;
    const bool streams = can_stream && length * (sizeof *to + ...) >= simd::least_streamed &&
                         !in_place && ((simd::short_of_a_line(to + head) == 0) && ...);
    if (head != 0) {
      run_edge(known, 0, head, length, in_place, from..., to...);
    }
    loop<lanes.wide>(known, count, streams, advanced(from, head)..., to + head...);
    if (streams) {
      simd::end_streaming();
    }
    if (head + count != length) {
      run_edge(known, head + count, length, length, in_place, from..., to...);
    }
  }

public:
  static void run_prologue(uniforms& known, Sources... from) {
    scalars machine{sources(from...), known};
    prepare(typename planned::prologue{}, machine);
  }

  SINTER_INLINE static void run(uniforms& known, std::size_t length, Sources... from,
                                storage_t<Roots::info.type>*... to) {
    if (length <= 2 * lanes.wide && length % lanes.narrow == 0) {
      loop<lanes.narrow>(known, length, false, from..., to...);
    } else {
      run_long(known, length, from..., to...);
    }
  }

  /// The prologue and the body on the lanes of one of the caller's registers, inline.
  template <std::size_t Lanes>
  SINTER_FLATTEN static void run_register(Sources... from, storage_t<Roots::info.type>*... to) {
    uniforms known{};
    scalars local{sources(from...), known};
    prepare(typename planned::prologue{}, local);
    if constexpr (Lanes * lanes.only_width >= simd::narrow_bytes) {
      vectors<lane_format<storage_t<planned::program.carrier>, Lanes>> machine(local, 0);
      [&]<std::size_t... K>(std::index_sequence<K...>) {
        [[maybe_unused]] const bool done[] = {
            (machine.run(typename planned::template nth_instruction<true, K>{}), true)..., true};
      }(typename planned::body{});
      (simd::store(to, machine.read(typename planned::template result<R>{})), ...);
    } else {
      run(known, Lanes, from..., to...);
    }
  }

  /// For the step of a scan; see `loop_kernel::run_in_order`.
  static void run_in_order(uniforms& known, std::size_t count, Sources... from,
                           storage_t<Roots::info.type>*... to) {
    scan(typename planned::body{}, std::index_sequence_for<Sources...>{}, known, count, from...,
         to...);
  }

  /// Whether the tape is short, and has one result of the type of all its arrays.
  static constexpr bool can_sum_leaves =
      sizeof...(Roots) == 1 && lanes.narrow != lanes.wide &&
      (std::is_floating_point_v<storage_t<Roots::info.type>> && ...) &&
      (is_source_of<storage_t<mp_front<mp_list<Roots...>>::info.type>, Sources> && ...);

  /// For a sum of the result: writes `leaf_lanes` partial sums for each whole leaf, and no single
  /// term.
  static void sum_leaves(uniforms& known, std::size_t count, Sources... from,
                         storage_t<Roots::info.type>*... to) {
    sum_leaves<storage_t<Roots::info.type>...>(typename planned::body{}, known, count, from...,
                                               to...);
  }
};

} // namespace sinter::detail::inline SINTER_ISA
