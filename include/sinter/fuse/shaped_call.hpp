// Running a formula on arrays of any shape and strides, or with reductions, or on threads.
#pragma once

#include <sinter/array/array.hpp>
#include <sinter/array/merged_axes.hpp>
#include <sinter/array/target.hpp>
#include <sinter/fuse/stages.hpp>
#include <sinter/launch/launcher.hpp>

#include <array>
#include <cstddef>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// Where an array, a target or a number lies. A number has been converted to its held type.
template <class T>
SINTER_INLINE region located(const T& given) {
  if constexpr (number<T>) {
    return {as_bytes(&given), sizeof given};
  } else if constexpr (counting<T>) {
    return given.located();
  } else {
    return port_of(given).full();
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

  template <std::size_t... I, class... Targets, class... Inputs>
  SINTER_INLINE static void into(std::index_sequence<I...> /*results*/, const team& threads,
                                 const boost::hana::basic_tuple<Targets...>& to,
                                 const Inputs&... inputs) {
    using boost::hana::at_c;
    if constexpr (can_be_dense && !(counting<Inputs> || ...)) {
      if (threads.size == 1 && try_dense(port_of(inputs)..., port_of(at_c<I>(to))...)) [[likely]] {
        return;
      }
    }
    launch<Inputs...>(threads, inputs..., Targets(at_c<I>(to))...);
  }

  template <template <class...> class Result, class... Inputs>
  static auto results(const team& threads, const Inputs&... inputs) {
    if constexpr (can_be_dense && !(counting<Inputs> || ...)) {
      // New arrays are row-major, and totals take either order.
      const merged_axes axes = merge_axes<!is_map>(port_of(inputs)...);
      if (threads.size == 1 && axes.length() != 0) {
        return filled<Result>(
            [&](const auto&... to) {
              void* const ports[] = {port_of(inputs).data..., port_of(to).data...};
              run_dense(ports, axes.length());
            },
            [&](std::size_t /*result*/) { return is_map ? axes.extents() : shape{}; }, positions{});
      }
    }
    return with_launcher(
        threads,
        [](auto& call) {
          return filled<Result>([&](const auto&... to) { call.run(outputs_of(Roots{}, to...)); },
                                [&](std::size_t result) { return call.shape_of(result); },
                                positions{});
        },
        inputs...);
  }

  /// Calls `use` on a launcher that knows the shapes of the results.
  static auto with_launcher(const team& threads, const auto& use, const auto&... inputs) {
    const std::array<region, sizeof...(inputs)> regions{located(inputs)...};
    launcher<> call(stages::schedule, stages::code, regions.data(), threads);
    return use(call);
  }

private:
  using positions = std::make_index_sequence<mp_size<Roots>::value>;

  static constexpr bool is_map = stages::schedule.is_map;
  static constexpr bool can_be_dense = can_run_dense(stages::schedule);

  using output_regions = std::array<output_region, mp_size<Roots>::value>;

  template <class... Root>
  static output_regions outputs_of(mp_list<Root...> /*roots*/, const auto&... to) {
    return {output_region{located(to), Root::info.type}...};
  }

  /// The targets are copies, so that a dense call can leave its own in registers.
  template <class... Inputs>
  [[gnu::noinline]] static void launch(team threads, const Inputs&... inputs, const auto&... to) {
    const std::array<region, sizeof...(Inputs)> regions{located(inputs)...};
    const output_regions outputs = outputs_of(Roots{}, to...);
    launcher<>(stages::schedule, stages::code, regions.data(), threads).run(outputs);
  }

  /// False, with nothing written, if it is a case for the general launcher.
  SINTER_INLINE static bool try_dense(const auto&... all) {
    const std::size_t length =
        dense_length<sizeof...(Ranks), !is_map>(std::make_index_sequence<sizeof...(all)>{}, all...);
    if (length != 0) {
      void* const ports[] = {all.data...};
      run_dense(ports, length);
    }
    return length != 0;
  }

  SINTER_INLINE static void run_dense(void* const* ports, std::size_t length) {
    if constexpr (is_map) {
      constexpr loop_kernel kernel = stages::kernels[0];
      alignas(64) std::byte state[kernel.state_size];
      run_whole(kernel, state, ports, length);
    } else {
      run_totals(ports, length);
    }
  }

  static void run_totals(void* const* ports, std::size_t length) {
    dense_totals<32768>{stages::schedule, stages::code, ports, length}.run();
  }

  template <template <class...> class Result, std::size_t... I>
  static auto filled(auto fill, auto shape_of, std::index_sequence<I...> /*results*/) {
    return [&]<class... Made>(Made... made) {
      fill(target_of(made)...);
      return Result<Made...>(std::move(made)...);
    }(new_result<I>(shape_of(I))...);
  }
};

} // namespace sinter::detail::inline SINTER_ISA
