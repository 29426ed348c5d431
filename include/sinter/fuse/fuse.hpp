// `fuse`, which puts the parts together: trace, optimize, lower, and launch.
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
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// A formula and an optimizer, for arguments of certain dtypes and kinds.
template <class F, class Optimizer, class Signature,
          class = decltype(arguments_for<F, Signature>())>
struct compilation;

template <class F, class Optimizer, class Signature, class... Arguments>
struct compilation<F, Optimizer, Signature, mp_list<Arguments...>> {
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
    if constexpr ((Roots::info.shaped || ...)) {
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
      shaped_call<mp_list<Arguments...>, lowered_roots<Roots>, shapes, rank_of<Given>()...>;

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
      static_assert(sizeof...(Targets) == sizeof...(Roots) || !formula::is_accepted,
                    "sinter: into(...) needs one range for each output of the formula.");
    } else {
      static_assert(
          (is_storable(Roots::info.type, dtype_of<typename Targets::element_type>) && ...) ||
              !formula::is_accepted,
          "sinter: into(...) would lose part of a result; say how it becomes an integer "
          "or a condition, with cast<T>(x) or a comparison.");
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
};

template <class F, class Optimizer, class... Given>
using compiled = compilation<F, Optimizer, call_signature<Given...>>;

/// In place of a `team`, when a call has not asked for threads.
struct this_thread {
  constexpr operator team() const { return {}; }
};

/// A fused function, bound to the memory for its results.
template <class F, class Optimizer, class Threads, class... Targets>
struct [[nodiscard]] destination {
  [[no_unique_address]] Threads threads;
  boost::hana::basic_tuple<Targets...> to;

  template <class... Given>
  SINTER_INLINE void operator()(const Given&... given) const {
    if constexpr ((call_argument<Given> && ...)) {
      using code = compiled<F, Optimizer, Given...>;
      code::write(typename code::formula::roots{}, threads, to,
                  std::index_sequence_for<Targets...>{}, given...);
    } else {
      with_stand_ins(std::index_sequence_for<Given...>{}, *this, given...);
    }
  }
};

template <class T>
using is_indirect = mp_bool<indirect_array<T>>;

/// A fused function, and the threads that it runs on.
template <class F, class Optimizer, class Threads>
struct [[nodiscard]] caller {
  [[no_unique_address]] Threads threads;

  template <class... Given>
  [[nodiscard]] auto operator()(const Given&... given) const {
    if constexpr ((call_argument<Given> && ...)) {
      return compiled<F, Optimizer, Given...>::call(threads, given...);
    } else {
      return with_stand_ins(std::index_sequence_for<Given...>{}, *this, given...);
    }
  }

  template <class... Outputs>
  [[nodiscard]] auto into(Outputs&&... outputs) const {
    if constexpr ((indirect_array<std::remove_reference_t<Outputs>> || ...)) {
      using unusable = mp_filter<is_indirect, mp_list<std::remove_reference_t<Outputs>...>>;
      static_assert(voiced<unusable_array<mp_front<unusable>>>);
    } else {
      static_assert((writable<Outputs> && ...),
                    "sinter: into(...) needs arrays of numbers, or variables for single numbers, "
                    "that are not const.");
    }
    if constexpr ((writable<Outputs> && ...)) {
      return destination<F, Optimizer, Threads, decltype(target_of(outputs))...>{
          threads, boost::hana::make_basic_tuple(target_of(outputs)...)};
    } else {
      return [](const auto&...) {};
    }
  }
};

} // namespace sinter::detail::inline SINTER_ISA

namespace sinter::inline SINTER_ISA {

/// A formula that compiles, for each combination of argument types, to one SIMD loop.
/// It has no state, and any number of threads may call it.
template <class F, optimizer Optimizer>
class fused {
public:
  /// Arrays from ranges, and numbers from numbers; a tuple of them if the formula returns
  /// `outputs`.
  template <class... Given>
    requires(!(expression<Given> || ...))
  [[nodiscard]] auto operator()(const Given&... given) const {
    return detail::caller<F, Optimizer, detail::this_thread>{}(given...);
  }

  /// Expressions from expressions: the formula, as a part of another.
  template <detail::compile_time_expression... Xs>
    requires(expression<Xs> || ...)
  [[nodiscard]] constexpr auto operator()(Xs... xs) const {
    return detail::compose<F, Optimizer>(std::index_sequence_for<Xs...>{}, xs...);
  }

  /// Values of a runtime graph from such values: one node, which an optimizer flattens.
  template <operand... Xs>
    requires((detail::domain_of<Xs> == detail::domain::runtime) || ...)
  [[nodiscard]] auto operator()(Xs... xs) const {
    return detail::runtime_composition<F, Optimizer>::call(xs...);
  }

  /// `f.into(outputs...)(arguments...)` writes the results to the caller's memory. The effect is
  /// that of reading all arguments first, however they overlap the outputs.
  template <class... Outputs>
  [[nodiscard]] auto into(Outputs&&... outputs) const {
    return detail::caller<F, Optimizer, detail::this_thread>{}.into(
        std::forward<Outputs>(outputs)...);
  }

  /// `f.on(sinter::threads())` is called like f, and gives the same bits.
  [[nodiscard]] detail::caller<F, Optimizer, detail::team> on(detail::team threads) const {
    return {threads};
  }

  /// The optimized graph for arguments of these types, and the rules that fired.
  template <class... Given>
  [[nodiscard]] std::string explain([[maybe_unused]] const Given&... given) const {
    if constexpr ((detail::call_argument<Given> && ...)) {
      using code = detail::compiled<F, Optimizer, Given...>;
      using result = detail::optimized<typename code::results, Optimizer, true>;
      return code::explain(typename result::roots{},
                           detail::mp_filter<detail::is_name, typename result::notes>{});
    } else {
      return detail::with_stand_ins(
          std::index_sequence_for<Given...>{}, [&](const auto&... all) { return explain(all...); },
          given...);
    }
  }
};

/// `formula` is a generic lambda that captures nothing, and returns an expression or `outputs`.
template <class F, optimizer Optimizer = detail::stable_optimizer>
constexpr auto fuse(F /*formula*/, Optimizer /*optimizer*/ = {}) {
  static_assert(detail::stateless<F>,
                "sinter: a formula must be a lambda that captures nothing, as it runs during "
                "compilation; pass values as arguments, and make helpers static constexpr.");
  return fused<F, Optimizer>{};
}

} // namespace sinter::inline SINTER_ISA
