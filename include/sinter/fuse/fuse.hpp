// `fuse`, which puts the parts together: trace, optimize, lower, and launch.
#pragma once

#include <sinter/fuse/compilation.hpp>
#include <sinter/fuse/vector_call.hpp>

#include <boost/hana/basic_tuple.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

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
    if constexpr (needs_vector_call<F, Given...>) {
      vector_call<F, Optimizer, Given...>::into(threads, to, given...);
    } else if constexpr ((call_argument<Given> && ...)) {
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
    if constexpr (needs_vector_call<F, Given...>) {
      return vector_call<F, Optimizer, Given...>::results(threads, given...);
    } else if constexpr ((call_argument<Given> && ...)) {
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
    requires(!((expression<Given> || detail::tensor<Given>) || ...))
  [[nodiscard]] auto operator()(const Given&... given) const {
    return detail::caller<F, Optimizer, detail::this_thread>{}(given...);
  }

  /// Expressions from expressions: the formula, as a part of another.
  template <detail::compile_time_expression... Xs>
    requires(expression<Xs> || ...)
  [[nodiscard]] constexpr auto operator()(Xs... xs) const {
    if constexpr (detail::takes_or_gives_tensors<F>) {
      return detail::nested_call<F, Optimizer>(xs...);
    } else {
      return detail::compose<F, Optimizer>(std::index_sequence_for<Xs...>{}, xs...);
    }
  }

  /// The same from `var`s, vecs and mats.
  template <detail::one_output... Xs>
    requires(detail::recorded_parameter<Xs> || ...)
  [[nodiscard]] constexpr auto operator()(const Xs&... xs) const {
    return detail::nested_call<F, Optimizer>(xs...);
  }

  /// Values of a runtime graph from such values: one node, which an optimizer flattens.
  template <operand... Xs>
    requires(detail::runtime_value<Xs> || ...) && (!(detail::recorded<Xs> || ...))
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
    if constexpr (detail::needs_vector_call<F, Given...>) {
      return detail::vector_call<F, Optimizer, Given...>::code::explain();
    } else if constexpr ((detail::call_argument<Given> && ...)) {
      return detail::compiled<F, Optimizer, Given...>::explain();
    } else {
      return detail::with_stand_ins(
          std::index_sequence_for<Given...>{}, [&](const auto&... all) { return explain(all...); },
          given...);
    }
  }
};

/// `formula` is a lambda that captures nothing, and returns an expression or `outputs`. Its
/// parameters are all `auto`, or all `var`, `vec`, `mat` and `table`.
template <class F, optimizer Optimizer = detail::stable_optimizer>
constexpr auto fuse(F /*formula*/, Optimizer /*optimizer*/ = {}) {
  static_assert(detail::stateless<F>,
                "sinter: a formula must be a lambda that captures nothing, as it runs during "
                "compilation; pass values as arguments, and make helpers static constexpr.");
  return fused<F, Optimizer>{};
}

} // namespace sinter::inline SINTER_ISA
