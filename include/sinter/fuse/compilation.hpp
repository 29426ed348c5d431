// A formula for arguments of certain types: traced, optimized and lowered, and how it is called.
#pragma once

#include <sinter/fuse/flat_call.hpp>
#include <sinter/fuse/shaped_call.hpp>
#include <sinter/fuse/signature.hpp>
#include <sinter/rewrite/print.hpp>
#include <sinter/rules/optimizers.hpp>
#include <sinter/typed/compose.hpp>
#include <sinter/typed/optimize.hpp>
#include <sinter/typed/trace.hpp>

#include <boost/hana/basic_tuple.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

template <bool AreCounted>
struct counted_targets {
  static_assert(AreCounted, "sinter: into(...) needs one range for each output of the formula.");
};

template <bool Fit>
struct fitting_targets {
  static_assert(Fit, "sinter: into(...) would lose part of a result; say how it becomes an integer "
                     "or a condition, with cast<T>(x) or a comparison.");
};

/// A formula and an optimizer, for arguments of certain dtypes and kinds.
template <class F, class Optimizer, class Signature,
          class = decltype(arguments_for<F, Signature>())>
struct compilation;

template <class F, class Optimizer, class Signature, class... Arguments>
struct compilation<F, Optimizer, Signature, mp_list<Arguments...>> {
  using arguments = mp_list<Arguments...>;
  using formula = traced<F, Arguments...>;
  using results = mp_transform<Signature::template result, typename formula::roots>;

  template <class... Roots>
  using lower = within_limit<typename optimized<
      mp_list<Roots...>,
      mp_if_c<(Roots::info.unexpanded || ...), expanding_optimizer, lowering_optimizer>>::roots>;

  template <class Roots>
  using lowered_roots = mp_apply<lower, typename optimized<Roots, Optimizer>::roots>;

  template <class... Roots>
  static auto shapes_of(mp_list<Roots...> /*roots*/) {
    if constexpr ((Roots::info.shaped || ...) || mp_contains<parameters_of<F>, table>::value) {
      return mp_identity<mp_list<shape_as_written<Roots>...>>{};
    } else {
      return mp_identity<void>{};
    }
  }
  /// Void, if the formula is a map: one without array ops.
  using shapes = typename decltype(shapes_of(typename formula::roots{}))::type;

  template <class Threads, class... Given>
  static constexpr bool is_one_flat_loop = std::is_void_v<shapes> && std::is_empty_v<Threads> &&
                                           ((number<Given> || flat<const Given>) && ...);

  template <class Roots, class... Given>
  using flat_code =
      flat_call<lowered_roots<Roots>, decltype(input_of<Arguments>(std::declval<Given>()))...>;

  template <class Roots, class... Given>
  using shaped_code =
      shaped_call<mp_list<Arguments...>, lowered_roots<Roots>, shapes, rank_of<const Given>()...>;

  template <class... Ts>
  using returned = mp_if_c<formula::is_single, mp_front<mp_list<Ts...>>, std::tuple<Ts...>>;

  template <class Threads, class... Given>
  static auto call([[maybe_unused]] const Threads& threads, const Given&... given) {
    if constexpr (is_one_flat_loop<Threads, Given...>) {
      return flat_code<results, Given...>::template results<returned>(
          input_of<Arguments>(given)...);
    } else {
      return shaped_code<results, Given...>::template results<returned>(
          threads, held_argument<Arguments>(given)...);
    }
  }

  template <class... Roots, class Threads, class... Targets, std::size_t... I, class... Given>
  SINTER_INLINE static void
  write(mp_list<Roots...> /*roots*/, [[maybe_unused]] const Threads& threads,
        const boost::hana::basic_tuple<Targets...>& to,
        [[maybe_unused]] std::index_sequence<I...> positions, const Given&... given) {
    using boost::hana::at_c;
    if constexpr (sizeof...(Targets) != sizeof...(Roots)) {
      static_assert(voiced<counted_targets<!formula::is_accepted>>);
    } else {
      constexpr bool fit =
          (is_storable(Roots::info.type, dtype_of<typename Targets::element_type>) && ...);
      static_assert(voiced<fitting_targets<fit || !formula::is_accepted>>);
      using stored = mp_list<converted<Roots, dtype_of<typename Targets::element_type>>...>;
      if constexpr (is_one_flat_loop<Threads, Given..., Targets...>) {
        flat_code<stored, Given...>::into(input_of<Arguments>(given)..., at_c<I>(to)...);
      } else {
        shaped_code<stored, Given...>::into(positions, threads, to,
                                            held_argument<Arguments>(given)...);
      }
    }
  }

  template <class... Roots, class... Fired>
  static std::string explain(mp_list<Roots...> /*roots*/, mp_list<Fired...> /*fired*/) {
    return explained(std::array<const term*, sizeof...(Arguments)>{&Arguments::info...},
                     std::array{&Roots::info...},
                     std::array<std::string_view, sizeof...(Fired)>{Fired::value...});
  }

  static std::string explain() {
    using result = optimized<results, Optimizer, true>;
    return explain(typename result::roots{}, mp_filter<is_name, typename result::notes>{});
  }
};

template <class F, class Optimizer, class... Given>
using compiled = compilation<F, Optimizer, call_signature<Given...>>;

} // namespace sinter::detail::inline SINTER_ISA
