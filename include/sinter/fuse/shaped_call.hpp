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

/// A number has been converted to its held type, and an array is itself.
template <class T>
region region_for(T& given) {
  if constexpr (number<std::remove_const_t<T>>) {
    return region::dense(&given, sizeof given, {});
  } else {
    return region_of(given);
  }
}

/// What `into` takes, as it was passed.
template <class T>
concept writable = writable_array<std::remove_reference_t<T>> ||
                   (std::is_lvalue_reference_v<T> && element<std::remove_reference_t<T>>);

template <class T>
struct strided_target {
  using element_type = T;
  region where;
};

/// An output, as a span if it can be one.
template <class T>
auto target_of(T& output) {
  if constexpr (flat<T>) {
    return span_of(output);
  } else if constexpr (number<T>) {
    return strided_target<T>{region_for(output)};
  } else {
    return strided_target<element_of<T>>{region_of(output)};
  }
}

template <class Target>
output_region output_of(const Target& target) {
  if constexpr (flat<Target>) {
    return {region_of(target), dtype_of<typename Target::element_type>};
  } else {
    return {target.where, dtype_of<typename Target::element_type>};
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

  template <class... Inputs>
  SINTER_INLINE static void into(const team& threads, bare_span<const output_region> outputs,
                                 const Inputs&... inputs) {
    if constexpr (can_be_dense) {
      if (threads.size == 1 && run_dense(outputs.data(), positions{}, inputs...)) {
        return;
      }
    }
    launch(threads, outputs, inputs...);
  }

  template <template <class...> class Result, class... Inputs>
  static auto results(const team& threads, const Inputs&... inputs) {
    if constexpr (can_be_dense) {
      if (const merged_axes axes = merged(inputs...); axes.is_dense()) {
        return filled<Result>(
            [&](auto outputs) { into(threads, outputs, inputs...); },
            [&](std::size_t /*result*/) { return is_map ? axes.extents : shape{}; }, positions{});
      }
    }
    const std::array<region, sizeof...(Inputs)> regions{region_for(inputs)...};
    launcher<> call(stages::schedule, stages::code, regions.data(), threads);
    return filled<Result>([&](auto outputs) { call.run(outputs); },
                          [&](std::size_t result) { return call.shape_of(result); }, positions{});
  }

private:
  using positions = std::make_index_sequence<mp_size<Roots>::value>;

  static constexpr bool is_map = stages::schedule.is_map;
  static constexpr bool can_be_dense = is_map || has_only_totals(stages::schedule);

  template <class... Inputs>
  [[gnu::noinline]] static void launch(const team& threads, bare_span<const output_region> outputs,
                                       const Inputs&... inputs) {
    const std::array<region, sizeof...(Inputs)> regions{region_for(inputs)...};
    launcher<>(stages::schedule, stages::code, regions.data(), threads).run(outputs);
  }

  /// Returns the address of the input. Once inlined, the loops over its axes are unrolled.
  template <class Input>
  [[gnu::flatten]] SINTER_INLINE static void* add_to(merged_axes& axes, const Input& input) {
    const region all = region_for(input);
    if constexpr (!number<Input>) {
      axes.add(all);
    }
    return all.data;
  }

  static merged_axes merged(const auto&... inputs) {
    merged_axes axes;
    (add_to(axes, inputs), ...);
    return axes;
  }

  template <std::size_t... I>
  SINTER_INLINE static bool run_dense(const output_region* outputs,
                                      std::index_sequence<I...> /*results*/,
                                      const auto&... inputs) {
    merged_axes axes;
    void* const ports[] = {add_to(axes, inputs)..., outputs[I].where.data...};
    if constexpr (is_map) {
      (axes.add(outputs[I].where), ...);
    }
    constexpr std::size_t on_stack =
        is_map ? whole_lines(1 + stages::kernels[0].state_size) : 32768;
    return axes.is_dense() && (is_map || ((outputs[I].where.extents.rank() == 0) && ...)) &&
           dense_call<on_stack>{stages::schedule, stages::code, ports, axes.length}.run();
  }

  template <template <class...> class Result, std::size_t... I>
  static auto filled(auto fill, auto shape_of, std::index_sequence<I...> /*results*/) {
    return [&]<class... Made>(Made... made) {
      const output_region outputs[] = {{region_for(made), mp_at_c<Roots, I>::info.type}...};
      fill(bare_span<const output_region>(outputs));
      return Result<Made...>(std::move(made)...);
    }(new_result<I>(shape_of(I))...);
  }
};

} // namespace sinter::detail::inline SINTER_ISA
