// A call with vecs, mats, tables or xsimd batches. The formula is compiled for the components of
// its arguments, and the components of its results are put together again.
#pragma once

#include <sinter/fuse/compilation.hpp>
#include <sinter/fuse/components.hpp>

#include <boost/hana/basic_tuple.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <tuple>
#include <type_traits>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

template <class F, class... Given>
concept needs_vector_call =
    (made_of_batches<Given> || ...) ||
    ((takes_or_gives_tensors<F> || mp_contains<parameters_of<F>, table>::value) &&
     (call_argument<Given> && ...));

/// To the formula, a batch is an array.
template <class T>
extern T as_seen;

template <simd::is_user_batch T>
extern bare_span<const typename simd::user_batch<T>::element> as_seen<T>;

template <class T>
using is_batch = mp_bool<simd::is_user_batch<T>>;

template <class Model, class T>
concept goes_with = number<T> || simd::user_batch<T>::lanes == Model::lanes;

template <class T>
SINTER_INLINE auto lanes_or_number(const T& given) {
  if constexpr (number<T>) {
    return given;
  } else {
    return simd::user_batch<T>::lanes_in(given);
  }
}

template <class F>
using listed_results = listed<result_of<F>>;

template <bool AreAlone, bool Fit>
struct call_on_batches {
  static_assert(AreAlone, "sinter: xsimd batches go only with numbers and with batches of as many "
                          "lanes, in a plain call of a formula that has no array ops.");
  static_assert(Fit, "sinter: no xsimd batch has a result's type and the lanes of the arguments; "
                     "cast the result to a type of their width.");
};

/// `Components` are the types of the arguments' components.
template <class F, class Optimizer, class Components>
struct component_call;

template <class F, class Optimizer, class... Components>
struct component_call<F, Optimizer, mp_list<Components...>> {
  using signature = call_signature<decltype(as_seen<Components>)...>;
  using code = compilation<F, Optimizer, signature>;
  using roots = typename code::formula::roots;

  /// A list with a vec, a mat or any other type for each output.
  using outputs =
      typename mp_if_c<recorded_formula<F>, mp_defer<listed_results, F>, mp_identity<roots>>::type;
  static constexpr const auto& places = places_in<outputs>;
  using each_output = std::make_index_sequence<mp_size<outputs>::value>;
  using each_root = std::make_index_sequence<mp_size<roots>::value>;

  template <std::size_t I>
  using output_at = mp_at_c<outputs, I>;

  static constexpr bool has_batches = (simd::is_user_batch<Components> || ...);
  static constexpr bool is_one_value =
      std::is_void_v<typename code::shapes> && (number<Components> && ...);

  /// The components of one output have one dtype.
  template <class... Roots>
  static constexpr dtype common_type(std::size_t output, mp_list<Roots...> /*all*/) {
    constexpr dtype types[] = {Roots::info.type...};
    dtype type = types[places.first[output]];
    for (std::size_t k = places.first[output]; k < places.first[output + 1]; ++k) {
      type = promote(type, types[k]);
    }
    return stored_as(type, signature::default_real);
  }

  template <std::size_t I>
  using element_at = storage_t<common_type(I, roots{})>;

  /// The roots, each in the element type of its output.
  template <class Elements, std::size_t... K>
  static auto stored_in(std::index_sequence<K...>)
      -> mp_list<converted<mp_at_c<roots, K>, dtype_of<mp_at_c<Elements, places.owner[K]>>>...>;

  template <class... Elements>
  using stored = decltype(stored_in<mp_list<Elements...>>(each_root{}));

  template <std::size_t... I>
  SINTER_INLINE static auto results(std::index_sequence<I...> /*outputs*/,
                                    [[maybe_unused]] const team& threads,
                                    const Components&... given) {
    using wanted = stored<element_at<I>...>;
    if constexpr (has_batches) {
      return on_batches<wanted>(each_output{}, each_root{}, typename code::arguments{}, given...);
    } else if constexpr (is_one_value) {
      return as_values(each_output{}, on_numbers<wanted>(typename code::arguments{}, given...));
    } else {
      return launch<wanted>(
          typename code::arguments{}, threads,
          [](auto& call) {
            return [&]<class... Made>(Made... made) {
              run(call, target_of(made)...);
              return typename code::template returned<Made...>(std::move(made)...);
            }(new_result<wanted, I>(call)...);
          },
          given...);
    }
  }

  template <std::size_t... I, class... Targets>
  SINTER_INLINE static void
  into(std::index_sequence<I...> /*outputs*/, [[maybe_unused]] const team& threads,
       const boost::hana::basic_tuple<Targets...>& to, const Components&... given) {
    using boost::hana::at_c;
    static_assert(voiced<fitting_targets<(
                      is_storable(common_type(I, roots{}), array_dtype<const Targets>) && ...)>>);
    using wanted = stored<typename Targets::element_type...>;
    (require_inner_axes<output_at<I>>(port_of(at_c<I>(to)), "output", I + 1), ...);
    if constexpr (is_one_value && ((rank_of<const Targets>() == inner_rank<output_at<I>>) && ...)) {
      require_apart(port_of(at_c<I>(to))...);
      store(each_root{}, on_numbers<wanted>(typename code::arguments{}, given...), to);
    } else {
      launch<wanted>(
          typename code::arguments{}, threads, [&](auto& call) { run(call, at_c<I>(to)...); },
          given...);
    }
  }

private:
  // One value

  template <class Roots, class... Arguments>
  SINTER_INLINE static auto on_numbers(mp_list<Arguments...> /*arguments*/,
                                       const Components&... given) {
    return code::template flat_code<Roots, Components...>::template results<
        boost::hana::basic_tuple>(input_of<Arguments>(given)...);
  }

  template <std::size_t I, std::size_t... K>
  SINTER_INLINE static auto as_value(std::index_sequence<K...> /*components*/, const auto& all) {
    using element = std::remove_cvref_t<decltype(boost::hana::at_c<places.first[I]>(all))>;
    typename fixed_value<output_at<I>, element>::type value;
    ((nested<decltype(value)>::at(value, K) = boost::hana::at_c<places.first[I] + K>(all)), ...);
    return value;
  }

  template <std::size_t... I>
  SINTER_INLINE static auto as_values(std::index_sequence<I...> /*outputs*/, const auto& all) {
    return []<class... Values>(const Values&... values) {
      return typename code::template returned<Values...>(values...);
    }(as_value<I>(std::make_index_sequence<components_in<output_at<I>>>{}, all)...);
  }

  template <std::size_t... K>
  SINTER_INLINE static void store(std::index_sequence<K...> /*roots*/, const auto& all,
                                  const auto& to) {
    using boost::hana::at_c;
    (std::memcpy(component_at<K>(to).data, &at_c<K>(all), sizeof at_c<K>(all)), ...);
  }

  template <std::size_t K>
  SINTER_INLINE static auto component_at(const auto& to) {
    constexpr std::size_t owner = places.owner[K];
    return component_in<output_at<owner>>(port_of(boost::hana::at_c<owner>(to)),
                                          K - places.first[owner]);
  }

  // Batches

  template <class Roots, std::size_t... I, std::size_t... K, class... Arguments>
  SINTER_INLINE static auto
  on_batches(std::index_sequence<I...> /*outputs*/, std::index_sequence<K...> /*roots*/,
             mp_list<Arguments...> /*arguments*/, const Components&... given) {
    using model = simd::user_batch<mp_front<mp_filter<is_batch, mp_list<Components...>>>>;
    constexpr bool are_alone =
        std::is_void_v<typename code::shapes> && (goes_with<model, Components> && ...);
    constexpr bool fit = (model::template holds<element_at<I>> && ...);
    if constexpr (voiced<call_on_batches<are_alone, fit || !are_alone>> && are_alone && fit) {
      using loop = typename code::template flat_code<Roots, decltype(as_seen<Components>)...>::code;
      return [](const auto&... lanes) {
        // NOLINTNEXTLINE(*-member-init): filled below
        boost::hana::basic_tuple<std::array<element_at<places.owner[K]>, model::lanes>...> made;
        loop::template run_register<model::lanes>(source_of(input_of<Arguments>(lanes))...,
                                                  boost::hana::at_c<K>(made).data()...);
        return as_values(each_output{}, boost::hana::make_basic_tuple(
                                            model::batch_of(boost::hana::at_c<K>(made))...));
      }(lanes_or_number(given)...);
    } else {
      return as_values(each_output{}, boost::hana::make_basic_tuple((K * 0.0)...));
    }
  }

  // Arrays

  template <class Roots>
  using shaped_code = typename code::template shaped_code<Roots, decltype(as_seen<Components>)...>;

  template <class Roots, class... Arguments>
  static auto launch(mp_list<Arguments...> /*arguments*/, const team& threads, auto use,
                     const Components&... given) {
    return shaped_code<Roots>::with_launcher(threads, use, held_argument<Arguments>(given)...);
  }

  /// The components of an output broadcast to one shape.
  static shape outer_shape(const auto& call, std::size_t output) {
    shape all;
    for (std::size_t k = places.first[output]; k < places.first[output + 1]; ++k) {
      all = broadcast(all, call.shape_of(k));
    }
    return all;
  }

  template <class Roots, std::size_t I>
  static auto new_result([[maybe_unused]] const auto& call) {
    constexpr std::size_t outer = []<std::size_t... K>(std::index_sequence<K...>) {
      return std::max({shaped_code<Roots>::template rank_at<places.first[I] + K>()...});
    }(std::make_index_sequence<components_in<output_at<I>>>{});
    if constexpr (constexpr std::size_t rank = outer + inner_rank<output_at<I>>; outer == 0) {
      return typename fixed_value<output_at<I>, element_at<I>>::type{};
    } else {
      return array<element_at<I>, rank>(
          ranked<rank>(with_inner_axes<output_at<I>>(outer_shape(call, I))), for_overwrite{});
    }
  }

  /// The outputs are checked whole, which is quicker and gives their own numbers in an error.
  template <class... Targets>
  static void run(auto& call, const Targets&... targets) {
    const boost::hana::basic_tuple<Targets...> to(targets...);
    [&]<std::size_t... I, std::size_t... K>(std::index_sequence<I...>, std::index_sequence<K...>) {
      const shape shapes[] = {with_inner_axes<output_at<I>>(outer_shape(call, I))...};
      require_fit({located(targets)...}, shapes, call.layout.schedule.fills_outputs);
      const output_region parts[] = {
          {component_at<K>(to).full(),
           array_dtype<const mp_at_c<mp_list<Targets...>, places.owner[K]>>}...};
      call.run_checked(parts);
    }(each_output{}, each_root{});
  }
};

/// `Given` are the types of the arguments.
template <class F, class Optimizer, class... Given>
struct vector_call {
  using wanted = parameters_of<F, sizeof...(Given)>;
  static constexpr bool is_counted = mp_size<wanted>::value == sizeof...(Given);

  template <class... Ps>
  static auto split(mp_list<Ps...>) -> boost::hana::basic_tuple<split_argument<Ps, Given>...>;

  /// After an error, each argument is one component.
  using parameters = mp_if_c<voiced<argument_count<is_counted>> && is_counted, wanted,
                             mp_repeat_c<mp_list<var>, sizeof...(Given)>>;
  using arguments = decltype(split(parameters{}));
  static constexpr const auto& places = places_in<parameters>;
  using each = std::make_index_sequence<components_in<parameters>>;

  template <std::size_t K>
  SINTER_INLINE static auto component(const arguments& all) {
    return boost::hana::at_c<places.owner[K]>(all).get(K - places.first[places.owner[K]]);
  }

  template <std::size_t... K>
  static auto types_of(std::index_sequence<K...>)
      -> mp_list<decltype(component<K>(std::declval<arguments>()))...>;

  using flat = component_call<F, Optimizer, decltype(types_of(each{}))>;
  using code = typename flat::code;

  template <std::size_t... I, std::size_t... K>
  SINTER_INLINE static auto with_components(std::index_sequence<I...> /*arguments*/,
                                            std::index_sequence<K...> /*components*/,
                                            const auto& use, const Given&... given) {
    const arguments all{split_argument<mp_at_c<parameters, I>, Given>(given, I + 1)...};
    return use(component<K>(all)...);
  }

  SINTER_INLINE static auto results(const team& threads, const Given&... given) {
    return with_components(
        std::index_sequence_for<Given...>{}, each{},
        [&](const auto&... all) {
          return flat::results(typename flat::each_output{}, threads, all...);
        },
        given...);
  }

  template <class... Targets>
  SINTER_INLINE static void
  into(const team& threads, const boost::hana::basic_tuple<Targets...>& to, const Given&... given) {
    constexpr bool is_complete = sizeof...(Targets) == mp_size<typename flat::outputs>::value;
    if constexpr (voiced<call_on_batches<!flat::has_batches, true>> &&
                  voiced<counted_targets<is_complete || !code::formula::is_accepted>> &&
                  is_complete && !flat::has_batches) {
      with_components(
          std::index_sequence_for<Given...>{}, each{},
          [&](const auto&... all) {
            flat::into(typename flat::each_output{}, threads, to, all...);
          },
          given...);
    }
  }
};

} // namespace sinter::detail::inline SINTER_ISA
