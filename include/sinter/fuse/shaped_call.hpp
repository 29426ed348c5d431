// Running a formula on arrays of any shape and strides, or with reductions, or on threads.
#pragma once

#include <sinter/array/adapt.hpp>
#include <sinter/array/array.hpp>
#include <sinter/fuse/stages.hpp>
#include <sinter/launch/launcher.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// What `into` takes, as it was passed.
template <class T>
concept writable = writable_array<std::remove_reference_t<T>> ||
                   (std::is_lvalue_reference_v<T> && element<std::remove_reference_t<T>>);

template <class T, std::size_t Rank>
struct strided_target {
  using element_type = T;
  fixed_region<Rank> where;

  /// It copies member by member. GCC would copy the whole in vector registers, and so wait for the
  /// narrower stores that have just made it.
  SINTER_INLINE explicit strided_target(const fixed_region<Rank>& from)
      : where{from.data, from.width, {}, {}, from.own_rank} {
#pragma GCC unroll 8
    for (std::size_t axis = 0; axis < fixed_region<Rank>::room; ++axis) {
      where.extents[axis] = from.extents[axis];
      where.strides[axis] = from.strides[axis];
    }
  }
  SINTER_INLINE strided_target(const strided_target& other) : strided_target(other.where) {}
  strided_target& operator=(const strided_target&) = default;
  ~strided_target() = default;
};

/// Where an array, a target or a number lies. A number has been converted to its held type.
template <class T>
SINTER_INLINE auto located(T& given) {
  if constexpr (number<std::remove_const_t<T>>) {
    return fixed_region<0>{as_bytes(&given), sizeof given};
  } else {
    return array_access<T>::locate(given);
  }
}

template <class T, std::size_t Rank>
SINTER_INLINE const fixed_region<Rank>& located(const strided_target<T, Rank>& target) {
  return target.where;
}

/// An output, as a span if it can be one.
template <class T>
SINTER_INLINE auto target_of(T& output) {
  if constexpr (flat<T>) {
    return span_of(output);
  } else if constexpr (number<T>) {
    return strided_target<T, 0>{located(output)};
  } else {
    return strided_target<element_of<T>, rank_of<T>()>{located(output)};
  }
}

template <std::size_t Rank>
struct result_rank {
  static_assert(Rank != any_rank,
                "sinter: an argument knows its rank only at run time, and so the result has no "
                "type; pass view_of<2>(x), or call into(...).");
  static_assert(Rank != bad_rank,
                "sinter: a reduction names an axis that its operand does not have.");
};

/// `Ranks` are those of the arguments.
template <class Arguments, class Roots, class Shapes, std::size_t... Ranks>
struct shaped_call {
  using stages = staged<stages_of<Arguments, Roots, Shapes>>;

  template <std::size_t Result>
  static constexpr std::size_t rank_at() {
    constexpr std::size_t ranks[] = {Ranks..., 0};
    constexpr std::size_t rank =
        ((Ranks == any_rank) || ...) ? any_rank : rank_of_result(stages::schedule, ranks, Result);
    return voiced<result_rank<rank>> && rank <= max_rank ? rank : 0;
  }

  template <std::size_t Result>
  static auto new_result(const shape& extents) {
    using T = storage_t<mp_at_c<Roots, Result>::info.type>;
    if constexpr (rank_at<Result>() == 0) {
      return T{};
    } else {
      return array<T, rank_at<Result>()>(ranked<rank_at<Result>()>(extents), for_overwrite{});
    }
  }

  /// `to` is a tuple of targets.
  template <class... Inputs>
  SINTER_INLINE static void into(const team& threads, const auto& to, const Inputs&... inputs) {
    if constexpr (can_be_dense) {
      if (threads.size == 1 && run_dense(to, positions{}, inputs...)) {
        return;
      }
    }
    launch(threads, outputs_of(to, positions{}), inputs...);
  }

  template <template <class...> class Result, class... Inputs>
  static auto results(const team& threads, const Inputs&... inputs) {
    if constexpr (can_be_dense) {
      merged_axes axes;
      (add_to(axes, inputs), ...);
      if (axes.is_dense) {
        return filled<Result>(
            [&](const auto& to) { into(threads, to, inputs...); },
            [&](std::size_t /*result*/) { return is_map ? axes.extents() : shape{}; }, positions{});
      }
    }
    const std::array<region, sizeof...(Inputs)> regions{located(inputs).full()...};
    launcher<> call(stages::schedule, stages::code, regions.data(), threads);
    return filled<Result>([&](const auto& to) { call.run(outputs_of(to, positions{})); },
                          [&](std::size_t result) { return call.shape_of(result); }, positions{});
  }

private:
  using positions = std::make_index_sequence<mp_size<Roots>::value>;

  static constexpr bool is_map = stages::schedule.is_map;
  static constexpr bool can_be_dense = can_run_dense(stages::schedule);

  using output_regions = std::array<output_region, mp_size<Roots>::value>;

  /// Inlined, it leaves the targets in registers for a dense call.
  template <std::size_t... I>
  SINTER_INLINE static output_regions outputs_of(const auto& to,
                                                 std::index_sequence<I...> /*results*/) {
    return {
        output_region{located(boost::hana::at_c<I>(to)).full(), mp_at_c<Roots, I>::info.type}...};
  }

  template <class... Inputs>
  [[gnu::noinline]] static void launch(const team& threads, const output_regions& outputs,
                                       const Inputs&... inputs) {
    const std::array<region, sizeof...(Inputs)> regions{located(inputs).full()...};
    launcher<>(stages::schedule, stages::code, regions.data(), threads).run(outputs);
  }

  /// Adds an array to the axes, and returns the address of the array or the number.
  template <class T>
  SINTER_INLINE static void* add_to(merged_axes& axes, const T& given) {
    const auto& where = located(given);
    if constexpr (!number<T>) {
      axes.add(where);
    }
    return where.data;
  }

  template <std::size_t... I>
  SINTER_INLINE static bool run_dense(const auto& to, std::index_sequence<I...> /*results*/,
                                      const auto&... inputs) {
    using boost::hana::at_c;
    merged_axes axes;
    void* const ports[] = {add_to(axes, inputs)...,
                           (is_map ? add_to(axes, at_c<I>(to)) : located(at_c<I>(to)).data)...};
    if (((Ranks > 1) || ...) && !axes.is_dense) {
      axes = merged_axes(true);
      (add_to(axes, inputs), ...);
      ((is_map ? add_to(axes, at_c<I>(to)) : nullptr), ...);
    }
    constexpr std::size_t on_stack =
        is_map ? whole_lines(1 + stages::kernels[0].state_size) : 32768;
    return axes.is_dense && (is_map || ((located(at_c<I>(to)).rank() == 0) && ...)) &&
           dense_call<on_stack>{stages::schedule, stages::code, ports, axes.length}.run();
  }

  template <template <class...> class Result, std::size_t... I>
  static auto filled(auto fill, auto shape_of, std::index_sequence<I...> /*results*/) {
    return [&]<class... Made>(Made... made) {
      fill(boost::hana::make_basic_tuple(target_of(made)...));
      return Result<Made...>(std::move(made)...);
    }(new_result<I>(shape_of(I))...);
  }
};

} // namespace sinter::detail::inline SINTER_ISA
