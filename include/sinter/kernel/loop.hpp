// The fused loop: one pass over the arguments for all the results.
#pragma once

#include <sinter/kernel/machine.hpp>

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

namespace sinter::detail {

/// How many registers of the widest type go through the tape together. A very long tape has
/// enough independent work of its own, and would only take longer to compile.
constexpr std::size_t interleaving(std::size_t instructions) { return instructions <= 256 ? 4 : 2; }

/// Inlining exp and its like saves a fifth of their time, and costs a copy of each to compile.
inline constexpr std::size_t most_inlined = 12;

/// The last, partial pack of an argument, padded with its last element: any other padding could
/// send a valid lane's neighbours down a slow path.
template <class Source, std::size_t Lanes>
struct padded {
  Source source;
  padded(Source number, std::size_t /*from*/, std::size_t /*count*/) : source(number) {}
};

template <class T, std::size_t Lanes>
struct padded<const T*, Lanes> {
  T lanes[Lanes];
  const T* source = lanes;

  // NOLINTNEXTLINE(*-member-init): filled below
  [[gnu::noinline]] padded(const T* all, std::size_t from, std::size_t count) {
    for (std::size_t i = 0; i < Lanes; ++i) {
      lanes[i] = all[from + (i < count ? i : count - 1)];
    }
  }
};

/// Room for the last pack of an output, whose valid lanes go to their place when it is destroyed.
template <class T, std::size_t Lanes>
class spill {
public:
  T lanes[Lanes];

  // NOLINTNEXTLINE(*-member-init): the loop fills it
  spill(T* target, std::size_t count) : target_(target), count_(count) {}
  spill(const spill&) = delete;
  spill& operator=(const spill&) = delete;
  ~spill() { std::memcpy(target_, lanes, count_ * sizeof(T)); }

private:
  T* target_;
  std::size_t count_;
};

/// A source is a number, or a pointer to the elements of an array. The roots are lowered.
template <class Roots, class Sources, class = std::make_index_sequence<mp_size<Roots>::value>>
class kernel;

template <class... Roots, class... Sources, std::size_t... R>
class kernel<mp_list<Roots...>, mp_list<Sources...>, std::index_sequence<R...>> {
  using program = plan<tape_of<Roots...>>;
  static constexpr const auto& before = program::layout.before;
  static constexpr const auto& inside = program::layout.inside;

  using sources = boost::hana::basic_tuple<Sources...>;
  using uniforms = banks_of<bool, float, double, before.slots[0], before.slots[1], before.slots[2]>;
  using scalars = scalar_machine<uniforms, sources>;

  template <class T>
  static constexpr bool has = inside.slots[bank_of(dtype_of<T>)] > 0 ||
                              (std::is_same_v<storage_t<Roots::info.type>, T> || ...);

  static constexpr std::size_t lanes =
      interleaving(inside.length) * simd::register_lanes<mp_if_c<has<double>, double, float>>;
  using format = lane_format<mp_if_c<has<float> || !has<double>, float, double>, lanes>;
  using vectors = vector_machine<format, (inside.lengthy > most_inlined), scalars, inside.slots[0],
                                 inside.slots[1], inside.slots[2]>;

  /// `count` is a multiple of `lanes`. The tail comes through here too, so there is one copy of the
  /// code, and an element's bits cannot depend on where it is. All loads precede all stores.
  [[gnu::noinline]] static void loop(const uniforms& known, std::size_t count, Sources... from,
                                     storage_t<Roots::info.type>*... to) {
    scalars local{sources(from...), known};
    for (std::size_t index = 0; index < count; index += lanes) {
      vectors machine(local, index);
      run_all(machine, typename program::body{});
      (machine.read(typename program::template result<R>{}).store(to + index), ...);
    }
  }

  static scalars prepare(Sources... from) {
    scalars machine{sources(from...)};
    run_all(machine, typename program::prologue{});
    return machine;
  }

public:
  /// When every source is a number.
  template <class Result>
  static Result evaluate(Sources... from) {
    scalars machine = prepare(from...);
    return Result(machine.read(typename program::template result<R>{})...);
  }

  static void run(std::size_t length, Sources... from, storage_t<Roots::info.type>*... to) {
    const uniforms known = prepare(from...).uniforms;
    const std::size_t rest = length % lanes;
    const std::size_t whole = length - rest;
    loop(known, whole, from..., to...);
    if (rest != 0) {
      loop(known, lanes, padded<Sources, lanes>(from, whole, rest).source...,
           spill<storage_t<Roots::info.type>, lanes>(to + whole, rest).lanes...);
    }
  }
};

} // namespace sinter::detail
